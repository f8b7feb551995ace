format: 1
name: dgx-a100
description: DGX A100, or any HGX A100 board with a 200 Gb/s NIC per GPU
aliases: [hgx-a100]

accelerator:
  model: A100 SXM 80 GB
  count: 8
  sm: 80
  memory_bandwidth: 2039 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 300 GB/s
host:
  cpu: amd
  sockets: 2
  pcie_bandwidth: 31.5 GB/s
  accelerators_per_switch: 2
  nested_switches: true
network:
  kind: infiniband
  nics: 8
  bandwidth: 200 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  host.accelerators_per_switch: assumed
  host.nested_switches: assumed
  network: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.28.9"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, oci-hpc-oke)"
    rows: 283
    error: {median: 4.36%, p90: 12.9%}
    held_out_error: {median: 4.84%, p90: 13.4%}
    latency_spread: 17.4%
    bandwidth_spread: 18%
    tie_margin: 6.84%
    fitted:
      launch: 8.4147 us
      launch.simple: 15.572 us
      scale_up.hop.ll: 0.86812 us
      scale_up.hop.ll128: 4.0631 us
      scale_up.hop.simple: 8.5333 us
      scale_up.efficiency: 0.68409
      scale_up.skew: 9.5724 us
      ring.rate.ll: 7.264 GB/s
      p2p.launch: 11.187 us
      p2p.simple: 1.8223 us
      p2p.rate: 30.51 GB/s
      net.ramp.ll: 10.176 us
      tree.hop.ll: 1.423 us
    inherited:
      nvls.latency: 4.2818 us
      nvls.efficiency: 0.68028
      p2p.peer: 0.16733 us
      launch.net: 5.1251 us
      net.hop: 0.55478
      net.hop.ll128: 2.2419 us
      net.hop.simple: 5.632 us
      net.credit.ll: 0.39957
      net.credit.ll128: 0.93299
      net.credit.simple: 0.64992
      net.ramp.ll128: 6.0809 us
      net.ramp.simple: 20.854 us
      net.ramp_size: 27.823 KiB
      net.rendezvous: 0.0070497
      net.message.ll: 1.0616 us
      net.message.ll128: 2.0189 us
      net.message.simple: 1.8237 us
      net.queueing: 0.063631
      net.posting: 0.075348
      net.efficiency: 1
      net.host_rate: 83.694 GB/s
      ring.net_rate.ll: 7.8226 GB/s
      ring.net_rate.ll128: 29.706 GB/s
      ring.net_rate.simple: 22.425 GB/s
      ring.contention: 1.8522
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 12.006 GB/s
      tree.rate.simple: 34.736 GB/s
      tree.hop.ll128: 2.2237 us
      tree.hop.simple: 2.4618 us
      tree.fan: 0.47473
      tree.chain_rate: 26.809 GB/s
      tree.level: 0.10412 us
      tree.efficiency: 1
      tree.contention: 0.94478
      nvls_tree.latency: 2.7341 us
      p2p.net_chunk: 3.469 us
      p2p.net_efficiency: 0.89487
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 1 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 2 MiB..16 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 16 MiB..64 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 128 MiB..8 GiB}

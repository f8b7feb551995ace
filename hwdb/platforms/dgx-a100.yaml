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
    error: {median: 4.46%, p90: 13.8%}
    held_out_error: {median: 5.22%, p90: 13.8%}
    latency_spread: 17.6%
    bandwidth_spread: 18.2%
    tie_margin: 7.39%
    fitted:
      launch: 8.3789 us
      launch.simple: 15.53 us
      scale_up.hop.ll: 0.87661 us
      scale_up.hop.simple: 8.5782 us
      scale_up.efficiency: 0.72448
      scale_up.skew: 11.564 us
      ring.rate.ll: 6.7203 GB/s
      ring.rate.ll128: 8 GB/s
      ring.rate.simple: 14.646 GB/s
      p2p.launch: 11.14 us
      p2p.simple: 1.8371 us
      p2p.rate: 29.188 GB/s
      net.hop.ll: 4.6163 us
      net.hop.ll128: 3.2944 us
      net.ramp.ll: 10.365 us
      net.ramp.ll128: 3.245 us
      ring.net_rate.ll128: 14.13 GB/s
    inherited:
      scale_up.hop.ll128: 2.4287 us
      nvls.latency: 6.9226 us
      nvls.rate: 28.246 GB/s
      nvls.efficiency: 0.70054
      p2p.peer: 0.16186 us
      net.latency_share: 0.24933
      net.hop.simple: 15.412 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.simple: 13.374 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 1.6085 us
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.efficiency: 0.99714
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.simple: 22.993 GB/s
      ring.contention: 0.14277
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 35.51 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
      tree.level: 1.1542 us
      tree.efficiency: 0.99995
      tree.contention: 0.19456
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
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

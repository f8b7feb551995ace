format: 1
name: dgx-a100
description: DGX A100, or any HGX A100 board with a 200 Gb/s NIC per GPU
aliases: [hgx-a100]

accelerator:
  model: A100 SXM 80 GB
  count: 8
  sm: 80
  memory_bandwidth: 2039 GB/s
  memory: 80 GiB
  bf16_flops: 312 TFLOP/s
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
    error: {median: 4.34%, p90: 12.9%}
    held_out_error: {median: 4.86%, p90: 13.4%}
    latency_spread: 17.4%
    bandwidth_spread: 18%
    tie_margin: 6.88%
    fitted:
      launch: 8.4197 us
      launch.simple: 15.597 us
      scale_up.hop.ll: 0.86718 us
      scale_up.hop.ll128: 4.0641 us
      scale_up.hop.simple: 8.5211 us
      scale_up.efficiency: 0.68377
      scale_up.skew: 9.4993 us
      ring.rate.ll: 7.2603 GB/s
      p2p.launch: 11.198 us
      p2p.simple: 1.8275 us
      p2p.rate: 30.536 GB/s
      net.ramp.ll: 9.9855 us
      tree.hop.ll: 1.4163 us
    inherited:
      nvls.latency: 4.0438 us
      nvls.efficiency: 0.68198
      p2p.peer: 0.1648 us
      launch.net: 5.8463 us
      net.hop: 0.4457
      net.hop.ll128: 1.3758 us
      net.hop.simple: 5.5753 us
      net.credit.ll: 0.34561
      net.credit.ll128: 0.91862
      net.credit.simple: 0.65206
      net.ramp.ll128: 5.684 us
      net.ramp.simple: 20.457 us
      net.ramp_size: 27.018 KiB
      net.rendezvous: 0.0080998
      net.message.ll: 0.9751 us
      net.message.ll128: 2.1091 us
      net.message.simple: 1.8235 us
      net.queueing: 0.070494
      net.posting: 0.069379
      net.efficiency: 0.9996
      net.host_rate: 83.907 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 29.563 GB/s
      ring.net_rate.simple: 21.794 GB/s
      ring.contention: 1.8606
      tree.rate.ll: 3.4036 GB/s
      tree.rate.ll128: 12.095 GB/s
      tree.rate.simple: 34.714 GB/s
      tree.hop.ll128: 2.3517 us
      tree.hop.simple: 2.4464 us
      tree.fan: 0.48285
      tree.chain_rate: 26.757 GB/s
      tree.level: 0.10614 us
      tree.efficiency: 1
      tree.contention: 0.96932
      nvls_tree.latency: 2.6214 us
      p2p.net_chunk: 3.4685 us
      p2p.net_efficiency: 0.8928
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

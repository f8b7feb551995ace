format: 1
name: dgx-h100
description: DGX H100, or any 8-GPU HGX H100 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h100]

accelerator:
  model: H100 SXM
  count: 8
  sm: 90
  memory_bandwidth: 3350 GB/s
  memory: 80 GiB
  bf16_flops: 989 TFLOP/s
  fp8_flops: 1979 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 450 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 8
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: NVIDIA DGX BasePOD reference architecture
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX BasePOD reference architecture
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published + p5en:2026"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, nccl-tests-cluster, dgxc-benchmarking, together, nccl-tests-309, nccl-tests-322, dstack, orcd)"
    rows: 773
    error: {median: 3.38%, p90: 13.3%}
    held_out_error: {median: 3.45%, p90: 14.1%}
    latency_spread: 19.8%
    bandwidth_spread: 11.5%
    tie_margin: 5%
    fitted:
      launch.net: 5.8463 us
      net.hop: 0.4457
      net.hop.ll128: 1.3758 us
      net.ramp.ll: 5.4267 us
      net.ramp.simple: 20.457 us
      net.message.ll: 0.9751 us
      net.message.ll128: 2.1091 us
      net.efficiency: 0.9996
      ring.net_rate.simple: 21.794 GB/s
      tree.rate.simple: 34.714 GB/s
      tree.hop.ll: 1.0571 us
      tree.hop.ll128: 2.3517 us
      tree.efficiency: 1
      p2p.net_chunk: 3.4685 us
      p2p.net_efficiency: 0.8928
    inherited:
      launch: 4.8763 us
      launch.simple: 10.126 us
      scale_up.hop.ll: 0.74731 us
      scale_up.efficiency: 0.78803
      scale_up.skew: 4.4285 us
      nvls.latency: 4.0438 us
      nvls.efficiency: 0.68198
      p2p.peer: 0.1648 us
      p2p.simple: 3.6877 us
      p2p.rate: 19.952 GB/s
      net.hop.simple: 5.5753 us
      net.credit.ll: 0.34561
      net.credit.ll128: 0.91862
      net.credit.simple: 0.65206
      net.ramp.ll128: 5.684 us
      net.ramp_size: 27.018 KiB
      net.rendezvous: 0.0080998
      net.message.simple: 1.8235 us
      net.queueing: 0.070494
      net.posting: 0.069379
      net.host_rate: 83.907 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 29.563 GB/s
      ring.contention: 1.8606
      tree.rate.ll: 3.4036 GB/s
      tree.rate.ll128: 12.095 GB/s
      tree.hop.simple: 2.4464 us
      tree.fan: 0.48285
      tree.chain_rate: 26.757 GB/s
      tree.level: 0.10614 us
      tree.contention: 0.96932
      nvls_tree.latency: 2.6214 us
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 8 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..128, ranks_per_node: 1..8, bytes: 1 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..10, ranks_per_node: 1..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..10, ranks_per_node: 4..8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33553920 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 32 MiB..16 GiB}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 32 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..4, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..4, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 1..2, bytes: 8 B..512 KiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 2, bytes: 128 MiB..8 GiB}

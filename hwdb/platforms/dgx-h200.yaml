format: 1
name: dgx-h200
description: DGX H200, or any 8-GPU HGX H200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h200]

accelerator:
  model: H200 SXM
  count: 8
  sm: 90
  memory_bandwidth: 4800 GB/s
  memory: 141 GiB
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
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: single-node.csv (aiconfigurator)
    rows: 252
    error: {median: 3.98%, p90: 11.5%}
    held_out_error: {median: 4.17%, p90: 12.1%}
    latency_spread: 14.6%
    bandwidth_spread: 20.5%
    tie_margin: 5.89%
    fitted:
      launch: 4.6034 us
      scale_up.hop.ll: 0.83929 us
      scale_up.efficiency: 0.73521
      scale_up.skew: 2.5447 us
      nvls.latency: 2.481 us
      nvls.efficiency: 0.62425
      p2p.peer: 0.31328 us
      p2p.simple: 2.8182 us
    inherited:
      launch.simple: 10.126 us
      p2p.rate: 19.952 GB/s
      launch.net: 5.8463 us
      net.hop: 0.4457
      net.hop.ll128: 1.3758 us
      net.hop.simple: 5.5753 us
      net.credit.ll: 0.34561
      net.credit.ll128: 0.91862
      net.credit.simple: 0.65206
      net.ramp.ll: 5.4267 us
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
      tree.hop.ll: 1.0571 us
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
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..512 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}

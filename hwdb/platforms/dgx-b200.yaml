format: 1
name: dgx-b200
description: DGX B200, or any HGX B200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-b200]

accelerator:
  model: B200
  count: 8
  sm: 100
  memory_bandwidth: 7700 GB/s
  memory: 179 GiB
  bf16_flops: 2250 TFLOP/s
  fp8_flops: 4500 TFLOP/s
  fp4_flops: 9000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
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
  host: NVIDIA DGX B200 user guide
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX B200 user guide
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, b200-ranks.csv, infiniband.csv (aiconfigurator, aicr, dstack, cluster-toolkit, together)"
    rows: 527
    error: {median: 3.44%, p90: 10.5%}
    held_out_error: {median: 3.98%, p90: 12.2%}
    latency_spread: 15.1%
    bandwidth_spread: 13.3%
    tie_margin: 5.62%
    fitted:
      launch: 7.2456 us
      launch.simple: 6.4634 us
      scale_up.hop.ll: 1.2434 us
      scale_up.hop.simple: 10.645 us
      ring.rate.simple: 26.706 GB/s
      ring.chain_exposed: 0.025078
      nvls.latency: 11.815 us
      nvls.efficiency: 0.57064
      p2p.launch: 8.9675 us
      p2p.peer: 0.33163 us
      launch.net: 7.8981 us
      net.message.ll: 0.74067 us
      net.message.ll128: 2.1103 us
      net.message.simple: 1.1441 us
      net.efficiency: 0.85738
      ring.net_rate.ll: 11.59 GB/s
      ring.net_rate.simple: 22.867 GB/s
      tree.rate.ll128: 12.088 GB/s
      tree.rate.simple: 17.864 GB/s
      tree.hop.ll: 1.2772 us
      tree.hop.ll128: 3.2151 us
      tree.fan: 0.87206
      tree.efficiency: 0.78258
      tree.contention: 0.49173
    inherited:
      scale_up.efficiency: 0.78804
      scale_up.skew: 4.4288 us
      p2p.simple: 3.6876 us
      p2p.rate: 19.952 GB/s
      net.hop: 0.44516
      net.hop.ll128: 1.3756 us
      net.hop.simple: 5.5749 us
      net.credit.ll: 0.34386
      net.credit.ll128: 0.91876
      net.credit.simple: 0.65224
      net.ramp.ll: 5.4175 us
      net.ramp.ll128: 5.6583 us
      net.ramp.simple: 20.417 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.queueing: 0.070037
      net.posting: 0.069365
      net.host_rate: 83.908 GB/s
      ring.net_rate.ll128: 29.609 GB/s
      ring.contention: 1.865
      tree.rate.ll: 3.4015 GB/s
      tree.hop.simple: 2.4449 us
      tree.chain_rate: 26.748 GB/s
      tree.level: 0.10639 us
      nvls_tree.latency: 2.6216 us
      p2p.net_chunk: 3.4685 us
      p2p.net_efficiency: 0.89286
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 6..8, bytes: 4 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: reduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: broadcast, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 16 MiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 1 KiB..512 KiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..32 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 64 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 32..64, ranks_per_node: 8, bytes: 2 GiB..4 GiB}

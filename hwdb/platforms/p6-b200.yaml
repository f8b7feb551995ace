format: 1
name: p6-b200
description: AWS p6-b200.48xlarge, 8 B200 with 3200 Gb/s of EFA v4
aliases: [p6-b200.48xlarge]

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
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 8
  bandwidth: 400 Gb/s
  latency: 18 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 35 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  min_nodes: 3
  allreduce: [1, 8]
  allgather: [1, 8]
  reducescatter: [1, 8]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl, src/platform-aws.cpp
  host.pcie_bandwidth: assumed PCIe 5 x16, as on other B200 boards
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-b200:published + p5en:2026"
    library: "2.30.7"
    fitted_to: "aws-other.csv (gauge-2026, awsome-distributed)"
    rows: 86
    error: {median: 3.37%, p90: 8.28%}
    held_out_error: {median: 4.07%, p90: 11.6%}
    latency_spread: 18.8%
    bandwidth_spread: 10.8%
    tie_margin: 5.75%
    fitted:
      net.message.ll128: 1.7395 us
      net.message.simple: 1.0707 us
      net.efficiency: 0.95304
      net.host_rate: 66.73 GB/s
      ring.net_rate.ll128: 39.737 GB/s
      tree.efficiency: 0.8688
    inherited:
      launch: 7.2456 us
      launch.simple: 6.4634 us
      scale_up.hop.ll: 1.2434 us
      scale_up.hop.simple: 10.645 us
      scale_up.efficiency: 0.78804
      scale_up.skew: 4.4288 us
      ring.rate.simple: 26.706 GB/s
      ring.chain_exposed: 0.025078
      nvls.latency: 11.815 us
      nvls.efficiency: 0.57064
      p2p.launch: 8.9675 us
      p2p.peer: 0.33163 us
      p2p.simple: 3.6876 us
      p2p.rate: 19.952 GB/s
      launch.net: 5.4044 us
      net.hop: 0.77634
      net.hop.ll128: 2.311 us
      net.hop.simple: 5.5749 us
      net.credit.ll: 0.34386
      net.credit.ll128: 0.91876
      net.credit.simple: 0.65224
      net.ramp.ll: 2.7363 us
      net.ramp.ll128: 5.6583 us
      net.ramp.simple: 12.93 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.message.ll: 3.1754 us
      net.queueing: 0.070037
      net.posting: 0.069365
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.simple: 29.395 GB/s
      ring.contention: 1.865
      tree.rate.ll: 3.4015 GB/s
      tree.rate.ll128: 12.088 GB/s
      tree.rate.simple: 16.061 GB/s
      tree.hop.ll: 0.89111 us
      tree.hop.ll128: 1.0874 us
      tree.hop.simple: 2.4449 us
      tree.fan: 0.4823
      tree.chain_rate: 26.748 GB/s
      tree.level: 0.10639 us
      tree.contention: 0.96802
      nvls_tree.latency: 2.6216 us
    coverage:
      - {collective: allgather, algorithm: pat, protocol: simple, nodes: 16, ranks_per_node: 1, bytes: 512 KiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..128 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..128 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 1 MiB..128 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 4..16, ranks_per_node: 8, bytes: 2 MiB..256 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 8, bytes: 8 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 256 KiB..128 MiB}

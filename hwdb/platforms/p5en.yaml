format: 1
name: p5en
description: AWS p5en.48xlarge, 8 H200 with 3200 Gb/s of EFA v3
aliases: [p5en.48xlarge]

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
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 16
  bandwidth: 200 Gb/s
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
  host.pcie_bandwidth: AWS CDK instance class notes, PCIe 5 x16
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: "2026"
profiles:
  "2026":
    model: 1
    parent: "p5en:2025"
    library: "2.30.7"
    fitted_to: "p5en-channels.csv, aws-other.csv (gauge-2026, efa-validation, ml-engineering)"
    rows: 2616
    error: {median: 2.93%, p90: 9.73%}
    held_out_error: {median: 2.95%, p90: 9.77%}
    latency_spread: 12.7%
    bandwidth_spread: 12.5%
    tie_margin: 4.09%
    fitted:
      launch.net: 5.4044 us
      net.hop: 0.77634
      net.hop.ll128: 2.311 us
      net.hop.simple: 5.5749 us
      net.credit.ll128: 0.91876
      net.credit.simple: 0.65224
      net.ramp.ll: 2.7363 us
      net.ramp.simple: 12.93 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.message.ll: 3.1754 us
      net.message.ll128: 1.4824 us
      net.message.simple: 1.823 us
      net.queueing: 0.070037
      net.posting: 0.069365
      net.efficiency: 0.92074
      net.host_rate: 83.908 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 29.609 GB/s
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
    inherited:
      launch: 4.8763 us
      launch.simple: 10.126 us
      scale_up.hop.ll: 0.74731 us
      scale_up.efficiency: 0.78804
      scale_up.skew: 4.4288 us
      nvls.latency: 4.0424 us
      nvls.efficiency: 0.68196
      p2p.peer: 0.16479 us
      p2p.simple: 3.6876 us
      p2p.rate: 19.952 GB/s
      net.credit.ll: 0.34386
      net.ramp.ll128: 5.6583 us
      tree.efficiency: 0.94011
      nvls_tree.latency: 2.6216 us
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..4, ranks_per_node: 8, bytes: 128 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4, ranks_per_node: 8, bytes: 4 GiB..4 GiB}
  "2025":
    model: 1
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: "p5en-forced.csv, aws-other.csv (gauge-2025, efa-validation, ml-engineering)"
    rows: 2166
    error: {median: 2.6%, p90: 8.44%}
    held_out_error: {median: 2.7%, p90: 8.65%}
    latency_spread: 16%
    bandwidth_spread: 7.29%
    tie_margin: 4.79%
    fitted:
      net.hop: 1.0169
      net.hop.simple: 7.8487 us
      net.credit.ll: 0.34386
      net.credit.ll128: 0.70266
      net.credit.simple: 0.40135
      net.ramp.ll: 1.6739 us
      net.ramp.simple: 68.725 us
      net.ramp_size: 265.17 KiB
      net.message.ll: 3.8188 us
      net.message.ll128: 3.4992 us
      net.message.simple: 3.4576 us
      net.queueing: 0.10244
      net.posting: 0.32184
      net.efficiency: 0.87996
      net.host_rate: 72.059 GB/s
      ring.net_rate.ll: 3.7366 GB/s
      ring.net_rate.ll128: 33.316 GB/s
      ring.net_rate.simple: 100.61 GB/s
      ring.contention: 1.4812
      tree.rate.ll: 2.4773 GB/s
      tree.rate.ll128: 11.039 GB/s
      tree.rate.simple: 20.215 GB/s
      tree.hop.ll: 0.79556 us
      tree.hop.ll128: 1.3373 us
      tree.hop.simple: 1.834 us
      tree.fan: 0.25393
      tree.chain_rate: 37.299 GB/s
      tree.contention: 0.11778
      nvls_tree.latency: 2.6216 us
    inherited:
      launch: 4.8763 us
      launch.simple: 10.126 us
      scale_up.hop.ll: 0.74731 us
      scale_up.efficiency: 0.78804
      scale_up.skew: 4.4288 us
      nvls.latency: 4.0424 us
      nvls.efficiency: 0.68196
      p2p.peer: 0.16479 us
      p2p.simple: 3.6876 us
      p2p.rate: 19.952 GB/s
      net.ramp.ll128: 5.6583 us
      net.rendezvous: 0.011678
      tree.level: 0.20871 us
      tree.efficiency: 0.94011
    coverage:
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}

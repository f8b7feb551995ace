format: 1
name: p5en
description: AWS p5en.48xlarge, 8 H200 with 3200 Gb/s of EFA v3
aliases: [p5en.48xlarge]

accelerator:
  model: H200 SXM
  count: 8
  sm: 90
  memory_bandwidth: 4800 GB/s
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
    error: {median: 2.9%, p90: 9.84%}
    held_out_error: {median: 2.97%, p90: 10.1%}
    latency_spread: 12.8%
    bandwidth_spread: 12%
    tie_margin: 8.03%
    fitted:
      scale_up.hop.ll: 1.0852 us
      scale_up.hop.ll128: 1.1819 us
      scale_up.hop.simple: 3.0276 us
      net.hop.ll: 9.1265 us
      net.hop.ll128: 11.458 us
      net.hop.simple: 15.412 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.ll: 2.4812 us
      net.ramp.ll128: 5.0312 us
      net.ramp.simple: 13.374 us
      net.ramp_size: 26.635 KiB
      net.message.ll: 2.8303 us
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.efficiency: 0.96527
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 28.285 GB/s
      ring.net_rate.simple: 30.682 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 16.852 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
      tree.efficiency: 0.9257
      tree.contention: 0.42122
    inherited:
      launch: 9.1273 us
      launch.simple: 1.9877 us
      scale_up.efficiency: 0.92517
      scale_up.skew: 6.6261 us
      ring.rate.ll: 8.7531 GB/s
      ring.rate.ll128: 23.335 GB/s
      ring.rate.simple: 33.802 GB/s
      nvls.latency: 9.0246 us
      nvls.rate: 99.695 GB/s
      nvls.efficiency: 0.71465
      p2p.rate: 18.761 GB/s
      net.latency_share: 0.24933
      net.credit.ll: 1.1533 us
      net.rendezvous: 0.016367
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
    error: {median: 2.24%, p90: 8.79%}
    held_out_error: {median: 2.45%, p90: 9.01%}
    latency_spread: 16.5%
    bandwidth_spread: 6.27%
    tie_margin: 6.59%
    fitted:
      launch.simple: 1.9877 us
      scale_up.hop.ll: 0.76384 us
      scale_up.hop.ll128: 0.9327 us
      scale_up.hop.simple: 1.0026 us
      scale_up.efficiency: 0.92517
      scale_up.skew: 6.6261 us
      ring.rate.ll: 8.7531 GB/s
      ring.rate.ll128: 23.335 GB/s
      ring.rate.simple: 33.802 GB/s
      nvls.latency: 9.0246 us
      nvls.rate: 99.695 GB/s
      nvls.efficiency: 0.71465
      net.latency_share: 0.24933
      net.hop.simple: 18.013 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 13.707 us
      net.credit.simple: 2.8526 us
      net.ramp.ll: 1.3123 us
      net.ramp.ll128: 6.5203 us
      net.ramp.simple: 45.135 us
      net.ramp_size: 176.82 KiB
      net.rendezvous: 0.016367
      net.message.ll: 3.7478 us
      net.message.ll128: 3.1924 us
      net.message.simple: 3.2275 us
      net.queueing: 0.80562
      net.efficiency: 0.99996
      net.host_rate: 74.588 GB/s
      ring.net_rate.ll: 8.1881 GB/s
      ring.net_rate.ll128: 39.816 GB/s
      ring.net_rate.simple: 93.645 GB/s
      ring.contention: 0.94973
      tree.rate.ll: 2.4617 GB/s
      tree.rate.ll128: 10.632 GB/s
      tree.rate.simple: 17.051 GB/s
      tree.fan: 0.19967
      tree.chain_rate: 33.217 GB/s
      tree.level: 11.635 us
      tree.efficiency: 0.86289
      tree.contention: 0.12643
    inherited:
      launch: 9.1273 us
      p2p.rate: 18.761 GB/s
      net.hop.ll: 3.7371 us
      net.hop.ll128: 6.2375 us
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

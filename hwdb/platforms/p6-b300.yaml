format: 1
name: p6-b300
description: AWS p6-b300.48xlarge, 8 B300 with 6400 Gb/s of EFA v4
aliases: [p6-b300.48xlarge]

accelerator:
  model: B300
  count: 8
  sm: 103
  memory_bandwidth: 7750 GB/s
  memory: 275040 MiB
  bf16_flops: 2250 TFLOP/s
  fp8_flops: 4500 TFLOP/s
  fp4_flops: 14000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 16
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
  rules: p6-b300
  min_nodes: 3
  allreduce: [1, 8]
  allgather: [1, 8]
  reducescatter: [1, 8]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: assumed
  host.pcie_bandwidth: assumed PCIe 6 x16, which 800 Gb/s per GPU needs
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp

format: 1
name: p5e
description: AWS p5e.48xlarge, 8 H200 with 3200 Gb/s of EFA v2
aliases: [p5e.48xlarge]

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
  cpu: amd
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 32
  bandwidth: 100 Gb/s
  latency: 20 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 75 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  rules: p5
  min_nodes: 3
  allreduce: [1, 2, 8]
  allgather: [1]
  reducescatter: [1]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: assumed equal to p5's
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp

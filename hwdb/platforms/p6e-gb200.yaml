format: 1
name: p6e-gb200
description: AWS p6e-gb200.36xlarge in a 72-GPU UltraServer, 4 GB200 with 1600 Gb/s of EFA
aliases: [p6e-gb200.36xlarge]

accelerator:
  model: GB200
  count: 4
  sm: 100
  memory_bandwidth: 8000 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
  nodes: 18
host:
  cpu: arm
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 4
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

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.nodes: AWS EC2 instance and EFA documentation, as quoted by third parties
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: assumed; each Grace stands for the switch of its two GPUs and their NICs
  host.pcie_bandwidth: assumed, the NIC's PCIe 5 x16 link to Grace; the GPU's own C2C link is faster
  host.sockets: assumed, as on other GB200 trays
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.nics: AWS EC2 instance and EFA documentation, as quoted by third parties; EFA is limited to half the listed 3200 Gb/s
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp

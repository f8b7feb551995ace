format: 1
name: gb300-nvl72
description: GB300 NVL72, racks of 18 trays of 4 GPUs with an 800 Gb/s NIC per GPU
aliases: [gb300]

accelerator:
  model: GB300
  count: 4
  sm: 103
  memory_bandwidth: 8000 GB/s
  memory: 284208 MiB
  bf16_flops: 2500 TFLOP/s
  fp8_flops: 5000 TFLOP/s
  fp4_flops: 15000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
  nodes: 18
host:
  cpu: arm
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 4
  bandwidth: 800 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.nodes: NVIDIA NVL72 AI Factory reference architecture
  host: NVIDIA NVL72 AI Factory reference architecture
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  host.pcie_bandwidth: assumed, PCIe 6 x16 from each GPU straight to its ConnectX-8
  network: NVIDIA NVL72 AI Factory reference architecture
  network.kind: assumed; ConnectX-8 also runs RoCE
  network.latency: assumed, typical of InfiniBand through two switch levels

format: 1
name: gb200-nvl72
description: GB200 NVL72, racks of 18 trays of 4 GPUs with a 400 Gb/s NIC per GPU
aliases: [gb200]

accelerator:
  model: GB200
  count: 4
  sm: 100
  memory_bandwidth: 8000 GB/s
  memory: 189471 MiB
  bf16_flops: 2500 TFLOP/s
  fp8_flops: 5000 TFLOP/s
  fp4_flops: 10000 TFLOP/s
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
  kind: infiniband
  nics: 4
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.nodes: NVIDIA multi-node NVLink tuning guide
  host: NVIDIA multi-node NVLink tuning guide
  host.accelerators_per_switch: assumed; each Grace stands for the switch of its two GPUs and their NICs
  host.pcie_bandwidth: assumed, the NIC's PCIe 5 x16 link to Grace; the GPU's own C2C link is faster
  network: NVIDIA multi-node NVLink tuning guide
  network.latency: assumed, typical of InfiniBand through two switch levels

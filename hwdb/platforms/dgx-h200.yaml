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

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

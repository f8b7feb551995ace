format: 1
name: hgx-b300
description: HGX B300 with an 800 Gb/s NIC per GPU
aliases: [dgx-b300]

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
  kind: infiniband
  nics: 8
  bandwidth: 800 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: assumed; the host is the vendor's choice
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  host.pcie_bandwidth: ai-dynamo/aiconfigurator system files, PCIe 6 x16
  network: NVIDIA HGX AI Factory reference architecture
  network.kind: assumed; ConnectX-8 also runs RoCE
  network.latency: assumed, typical of InfiniBand through two switch levels

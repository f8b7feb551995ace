format: 1
name: pcie-l40s
description: An example of 8 L40S joined by PCIe alone

accelerator:
  model: L40S
  count: 8
  sm: 89
  memory_bandwidth: 864 GB/s
  memory: 48 GiB
  bf16_flops: 362 TFLOP/s
  fp8_flops: 733 TFLOP/s
scale_up:
  kind: pcie
  bandwidth: 31.5 GB/s
host:
  cpu: amd
  sockets: 2
  pcie_bandwidth: 31.5 GB/s
  accelerators_per_switch: 4
network:
  kind: infiniband
  nics: 2
  bandwidth: 200 Gb/s
  latency: 3 us

sources:
  accelerator: assumed, as an example to edit
  scale_up: assumed, PCIe 4 x16
  host: assumed, as an example to edit
  network: assumed, as an example to edit
  network.latency: assumed, typical of InfiniBand through two switch levels

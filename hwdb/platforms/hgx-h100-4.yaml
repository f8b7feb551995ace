format: 1
name: hgx-h100-4
description: An example of 4 H100 joined by direct NVLink, with no switch

accelerator:
  model: H100 SXM
  count: 4
  sm: 90
  memory_bandwidth: 3350 GB/s
  memory: 80 GiB
  bf16_flops: 989 TFLOP/s
  fp8_flops: 1979 TFLOP/s
scale_up:
  kind: nvlink
  bandwidth: 450 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 4
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  accelerator.count: assumed, as an example to edit
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.kind: assumed, as an example to edit
  host: assumed, as an example to edit
  network: assumed, as an example to edit
  network.latency: assumed, typical of InfiniBand through two switch levels

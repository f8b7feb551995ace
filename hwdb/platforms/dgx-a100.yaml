format: 1
name: dgx-a100
description: DGX A100, or any HGX A100 board with a 200 Gb/s NIC per GPU
aliases: [hgx-a100]

accelerator:
  model: A100 SXM 80 GB
  count: 8
  sm: 80
  memory_bandwidth: 2039 GB/s
  memory: 80 GiB
  bf16_flops: 312 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 300 GB/s
host:
  cpu: amd
  sockets: 2
  pcie_bandwidth: 31.5 GB/s
  accelerators_per_switch: 2
  nested_switches: true
network:
  kind: infiniband
  nics: 8
  bandwidth: 200 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  host.accelerators_per_switch: assumed
  host.nested_switches: assumed
  network: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  network.latency: assumed, typical of InfiniBand through two switch levels

format: 1
name: p4d
description: AWS p4d.24xlarge, 8 A100 with 400 Gb/s of EFA v1
aliases: [p4d.24xlarge]

accelerator:
  model: A100 SXM 40 GB
  count: 8
  sm: 80
  memory_bandwidth: 1555 GB/s
  memory: 40 GiB
  bf16_flops: 312 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 300 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 15.75 GB/s
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 4
  bandwidth: 100 Gb/s
  latency: 25 us
  ordered: false
nccl:
  net_latency: 75 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  accelerator.memory_bandwidth: assumed, the figure commonly given for the 40 GB part
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl, topology/p4d-24xl-topo.xml
  host.pcie_bandwidth: aws-ofi-nccl, topology/p4d-24xl-topo.xml
  host.sockets: aws-ofi-nccl, topology/p4d-24xl-topo.xml
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.latency: assumed, a quarter above EFA v2's; none is published
  network.ordered: aws-ofi-nccl issue 715, a log in which libfabric refuses in-order delivery
  nccl: aws-ofi-nccl, src/platform-aws.cpp

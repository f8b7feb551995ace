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
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-a100:published + p5:published"
    library: "2.28.9"
    fitted_to: aws-other.csv (awsome-distributed)
    rows: 29
    error: {median: 3.42%, p90: 11.5%}
    held_out_error: {median: 3.42%, p90: 11.5%}
    latency_spread: 18.3%
    bandwidth_spread: 26.5%
    tie_margin: 5%
    fitted:
      net.hop: 1.8739
      tree.rate.simple: 14.569 GB/s
    inherited:
      launch: 8.422 us
      launch.simple: 15.607 us
      scale_up.hop.ll: 0.86681 us
      scale_up.hop.ll128: 4.0639 us
      scale_up.hop.simple: 8.5157 us
      scale_up.efficiency: 0.68348
      scale_up.skew: 9.451 us
      ring.rate.ll: 7.2609 GB/s
      nvls.latency: 2.5274 us
      nvls.rate: 47.816 GB/s
      nvls.efficiency: 0.68667
      p2p.launch: 11.192 us
      p2p.peer: 0.16704 us
      p2p.simple: 1.8353 us
      p2p.rate: 30.576 GB/s
      launch.net: 2.6726 us
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.5949
      net.credit.ll128: 0.93733
      net.credit.simple: 0.24055
      net.ramp.ll: 2.5802 us
      net.ramp.ll128: 6.2237 us
      net.ramp.simple: 5.8827 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 3.1665 us
      net.message.ll128: 1.4785 us
      net.message.simple: 5.067 us
      net.queueing: 0.068961
      net.posting: 0.18353
      net.efficiency: 0.89642
      net.host_rate: 119.98 GB/s
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.ll128: 22.682 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.hop.ll: 0.40964 us
      tree.hop.ll128: 1.0951 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.72468
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.9397
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
      p2p.net_peer: 5.5943 us
      p2p.contention: 2.3977
    coverage:
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 B..2 GiB}

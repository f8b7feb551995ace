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
    error: {median: 4.1%, p90: 11.7%}
    held_out_error: {median: 4.15%, p90: 12%}
    latency_spread: 21%
    bandwidth_spread: 23%
    tie_margin: 5.87%
    fitted:
      net.hop: 1.9061
      tree.chain_rate: 34.881 GB/s
    inherited:
      launch: 8.4198 us
      launch.simple: 15.596 us
      scale_up.hop.ll: 0.86718 us
      scale_up.hop.ll128: 4.0616 us
      scale_up.hop.simple: 8.5187 us
      scale_up.efficiency: 0.68375
      scale_up.skew: 9.4963 us
      ring.rate.ll: 7.2625 GB/s
      nvls.latency: 4.0424 us
      nvls.efficiency: 0.68196
      p2p.launch: 11.198 us
      p2p.peer: 0.16479 us
      p2p.simple: 1.8279 us
      p2p.rate: 30.57 GB/s
      launch.net: 2.6613 us
      net.hop.ll128: 2.311 us
      net.hop.simple: 5.5749 us
      net.credit.ll: 0.60242
      net.credit.ll128: 0.91876
      net.credit.simple: 0.24062
      net.ramp.ll: 2.7363 us
      net.ramp.ll128: 5.6583 us
      net.ramp.simple: 5.4163 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.message.ll: 3.1754 us
      net.message.ll128: 1.4824 us
      net.message.simple: 4.795 us
      net.queueing: 0.070037
      net.posting: 0.3088
      net.efficiency: 0.89577
      net.host_rate: 217.14 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 22.504 GB/s
      ring.net_rate.simple: 29.395 GB/s
      ring.contention: 1.865
      tree.rate.ll: 3.4015 GB/s
      tree.rate.ll128: 12.088 GB/s
      tree.rate.simple: 16.061 GB/s
      tree.hop.ll: 0.41823 us
      tree.hop.ll128: 1.0874 us
      tree.hop.simple: 2.4449 us
      tree.fan: 0.69282
      tree.level: 0.10639 us
      tree.efficiency: 0.94011
      tree.contention: 0.96802
      nvls_tree.latency: 2.6216 us
      p2p.net_peer: 5.5928 us
      p2p.contention: 2.4948
    coverage:
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 B..2 GiB}

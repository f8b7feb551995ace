format: 1
name: p4d
description: AWS p4d.24xlarge, 8 A100 with 400 Gb/s of EFA v1
aliases: [p4d.24xlarge]

accelerator:
  model: A100 SXM 40 GB
  count: 8
  sm: 80
  memory_bandwidth: 1555 GB/s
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
    error: {median: 3.62%, p90: 16.4%}
    held_out_error: {median: 3.56%, p90: 16.4%}
    latency_spread: 21%
    bandwidth_spread: 33.3%
    tie_margin: 5.04%
    fitted:
      scale_up.hop.simple: 5.4861 us
      tree.rate.simple: 11.942 GB/s
    inherited:
      launch: 8.3789 us
      launch.simple: 15.53 us
      scale_up.hop.ll: 0.87661 us
      scale_up.hop.ll128: 2.4287 us
      scale_up.efficiency: 0.72448
      scale_up.skew: 11.564 us
      ring.rate.ll: 6.7203 GB/s
      ring.rate.ll128: 8 GB/s
      ring.rate.simple: 14.646 GB/s
      nvls.latency: 6.9226 us
      nvls.rate: 28.246 GB/s
      nvls.efficiency: 0.70054
      p2p.launch: 11.14 us
      p2p.peer: 0.16186 us
      p2p.simple: 1.8371 us
      p2p.rate: 29.188 GB/s
      launch.net: 1.4205 us
      net.latency_share: 0.40836
      net.hop.ll: 18.939 us
      net.hop.ll128: 19.662 us
      net.hop.simple: 21.338 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 2.2119 us
      net.ramp.ll: 2.4812 us
      net.ramp.ll128: 5.0312 us
      net.ramp.simple: 3.8982 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 2.8303 us
      net.message.ll128: 2.6724 us
      net.message.simple: 4.8783 us
      net.queueing: 0.63109
      net.efficiency: 0.99264
      net.host_rate: 335.75 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 30.114 GB/s
      ring.net_rate.simple: 30.682 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.fan: 0.77445
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
      tree.efficiency: 0.98532
      tree.contention: 0.21725
      p2p.net_peer: 4.2145 us
      p2p.net_efficiency: 0.86377
    coverage:
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 B..2 GiB}

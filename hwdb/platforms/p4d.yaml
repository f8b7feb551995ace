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
    held_out_error: {median: 3.95%, p90: 12%}
    latency_spread: 20.9%
    bandwidth_spread: 23%
    tie_margin: 5.59%
    fitted:
      net.hop: 1.9058
      tree.chain_rate: 34.882 GB/s
    inherited:
      launch: 8.4197 us
      launch.simple: 15.597 us
      scale_up.hop.ll: 0.86718 us
      scale_up.hop.ll128: 4.0641 us
      scale_up.hop.simple: 8.5211 us
      scale_up.efficiency: 0.68377
      scale_up.skew: 9.4993 us
      ring.rate.ll: 7.2603 GB/s
      nvls.latency: 4.0438 us
      nvls.efficiency: 0.68198
      p2p.launch: 11.198 us
      p2p.peer: 0.1648 us
      p2p.simple: 1.8275 us
      p2p.rate: 30.536 GB/s
      launch.net: 2.6547 us
      net.hop.ll128: 2.3115 us
      net.hop.simple: 5.5753 us
      net.credit.ll: 0.60239
      net.credit.ll128: 0.91862
      net.credit.simple: 0.24065
      net.ramp.ll: 2.7339 us
      net.ramp.ll128: 5.684 us
      net.ramp.simple: 5.4174 us
      net.ramp_size: 27.018 KiB
      net.rendezvous: 0.0080998
      net.message.ll: 3.1761 us
      net.message.ll128: 1.4819 us
      net.message.simple: 4.7927 us
      net.queueing: 0.070494
      net.posting: 0.30789
      net.efficiency: 0.89583
      net.host_rate: 217.15 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 22.502 GB/s
      ring.net_rate.simple: 29.392 GB/s
      ring.contention: 1.8606
      tree.rate.ll: 3.4036 GB/s
      tree.rate.ll128: 12.095 GB/s
      tree.rate.simple: 16.071 GB/s
      tree.hop.ll: 0.41874 us
      tree.hop.ll128: 1.0848 us
      tree.hop.simple: 2.4464 us
      tree.fan: 0.69277
      tree.level: 0.10614 us
      tree.efficiency: 0.9405
      tree.contention: 0.96932
      nvls_tree.latency: 2.6214 us
      p2p.net_peer: 5.5924 us
      p2p.contention: 2.4945
    coverage:
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 B..2 GiB}

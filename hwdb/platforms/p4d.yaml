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
    error: {median: 3.39%, p90: 10.4%}
    held_out_error: {median: 3.33%, p90: 10.5%}
    latency_spread: 20.1%
    bandwidth_spread: 20.7%
    tie_margin: 5%
    fitted:
      net.hop: 1.8693
      tree.rate.simple: 11.687 GB/s
    inherited:
      launch: 8.4147 us
      launch.simple: 15.572 us
      scale_up.hop.ll: 0.86812 us
      scale_up.hop.ll128: 4.0631 us
      scale_up.hop.simple: 8.5333 us
      scale_up.efficiency: 0.68409
      scale_up.skew: 9.5724 us
      ring.rate.ll: 7.264 GB/s
      nvls.latency: 4.2818 us
      nvls.efficiency: 0.68028
      p2p.launch: 11.187 us
      p2p.peer: 0.16733 us
      p2p.simple: 1.8223 us
      p2p.rate: 30.51 GB/s
      launch.net: 2.5641 us
      net.hop.ll128: 2.2419 us
      net.hop.simple: 5.632 us
      net.credit.ll: 0.60827
      net.credit.ll128: 0.93299
      net.credit.simple: 0.24073
      net.ramp.ll: 2.7213 us
      net.ramp.ll128: 6.0809 us
      net.ramp.simple: 6.1002 us
      net.ramp_size: 27.823 KiB
      net.rendezvous: 0.0070497
      net.message.ll: 3.1098 us
      net.message.ll128: 1.4773 us
      net.message.simple: 4.9973 us
      net.queueing: 0.063631
      net.posting: 0.25763
      net.efficiency: 0.98129
      net.host_rate: 215.76 GB/s
      ring.net_rate.ll: 7.8226 GB/s
      ring.net_rate.ll128: 22.194 GB/s
      ring.net_rate.simple: 29.393 GB/s
      ring.contention: 1.8522
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 12.006 GB/s
      tree.hop.ll: 0.43426 us
      tree.hop.ll128: 1.097 us
      tree.hop.simple: 2.4618 us
      tree.fan: 0.73442
      tree.chain_rate: 26.809 GB/s
      tree.level: 0.10412 us
      tree.efficiency: 0.87149
      tree.contention: 0.94478
      nvls_tree.latency: 2.7341 us
      p2p.net_peer: 5.5925 us
      p2p.net_efficiency: 0.84879
      p2p.contention: 2.4926
    coverage:
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 B..2 GiB}

format: 1
name: p6-b200
description: AWS p6-b200.48xlarge, 8 B200 with 3200 Gb/s of EFA v4
aliases: [p6-b200.48xlarge]

accelerator:
  model: B200
  count: 8
  sm: 100
  memory_bandwidth: 7700 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 8
  bandwidth: 400 Gb/s
  latency: 18 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 35 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  min_nodes: 3
  allreduce: [1, 8]
  allgather: [1, 8]
  reducescatter: [1, 8]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl, src/platform-aws.cpp
  host.pcie_bandwidth: assumed PCIe 5 x16, as on other B200 boards
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-b200:published + p5en:2026"
    library: "2.30.7"
    fitted_to: "aws-other.csv (gauge-2026, awsome-distributed)"
    rows: 86
    error: {median: 2.74%, p90: 7.9%}
    held_out_error: {median: 3.64%, p90: 9.99%}
    latency_spread: 17.5%
    bandwidth_spread: 9.69%
    tie_margin: 5.15%
    fitted:
      scale_up.hop.ll128: 2.1581 us
      net.latency_share: 0.28051
      net.message.simple: 0.91587 us
      net.host_rate: 71.341 GB/s
      ring.net_rate.ll128: 52.247 GB/s
      ring.net_rate.simple: 59.481 GB/s
      tree.efficiency: 0.866
      tree.contention: 0.27479
    inherited:
      launch: 7.1469 us
      launch.simple: 6.533 us
      scale_up.hop.ll: 1.2587 us
      scale_up.hop.simple: 11.374 us
      scale_up.efficiency: 0.83151
      scale_up.skew: 9.0279 us
      ring.rate.ll: 11.966 GB/s
      ring.rate.ll128: 9.4055 GB/s
      ring.rate.simple: 29.592 GB/s
      ring.chain_exposed: 0.021272
      nvls.latency: 6.9226 us
      nvls.step: 10.862 us
      nvls.rate: 28.29 GB/s
      nvls.efficiency: 0.70054
      p2p.launch: 8.9449 us
      p2p.peer: 0.30089 us
      p2p.simple: 3.5749 us
      p2p.rate: 20.127 GB/s
      net.hop.ll: 9.1265 us
      net.hop.ll128: 11.458 us
      net.hop.simple: 15.412 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.ll: 2.4812 us
      net.ramp.ll128: 5.0312 us
      net.ramp.simple: 13.374 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 2.8303 us
      net.message.ll128: 1.4195 us
      net.queueing: 0.10769
      net.efficiency: 0.96527
      ring.net_rate.ll: 8.3342 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 16.852 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
    coverage:
      - {collective: allgather, algorithm: pat, protocol: simple, nodes: 16, ranks_per_node: 1, bytes: 512 KiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..128 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..128 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 1, bytes: 1 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 1 MiB..128 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 4..16, ranks_per_node: 8, bytes: 2 MiB..256 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 8, bytes: 8 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 256 KiB..128 MiB}

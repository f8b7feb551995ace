format: 1
name: p6-b300
description: AWS p6-b300.48xlarge, 8 B300 with 6400 Gb/s of EFA v4
aliases: [p6-b300.48xlarge]

accelerator:
  model: B300
  count: 8
  sm: 103
  memory_bandwidth: 7750 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 16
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
  host.accelerators_per_switch: assumed
  host.pcie_bandwidth: assumed PCIe 6 x16, which 800 Gb/s per GPU needs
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
    parent: "hgx-b300:published + p6-b200:published"
    library: "2.30.7"
    fitted_to: "aws-other.csv (p6b300-testkit, awsome-distributed)"
    rows: 30
    error: {median: 4.9%, p90: 20.2%}
    held_out_error: {median: 5.12%, p90: 25.4%}
    latency_spread: 36.8%
    bandwidth_spread: 33.7%
    tie_margin: 7.24%
    fitted:
      scale_up.hop.ll128: 2.5464 us
      net.message.ll128: 2.1239 us
      p2p.net_peer: 1.723 us
    inherited:
      launch: 7.1469 us
      launch.simple: 6.533 us
      scale_up.hop.ll: 1.2587 us
      scale_up.hop.simple: 11.374 us
      scale_up.efficiency: 0.87079
      scale_up.skew: 9.0279 us
      ring.rate.ll: 11.966 GB/s
      ring.rate.ll128: 10.575 GB/s
      ring.rate.simple: 26.328 GB/s
      ring.chain_exposed: 0.021272
      nvls.latency: 6.9226 us
      nvls.step: 10.862 us
      nvls.rate: 28.29 GB/s
      nvls.efficiency: 0.70054
      p2p.launch: 8.9449 us
      p2p.peer: 0.30089 us
      p2p.simple: 3.5749 us
      p2p.rate: 20.127 GB/s
      net.latency_share: 0.28051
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
      net.message.simple: 0.91587 us
      net.queueing: 0.10769
      net.efficiency: 0.96527
      net.host_rate: 71.341 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 52.247 GB/s
      ring.net_rate.simple: 59.481 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 16.852 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
      tree.efficiency: 0.866
      tree.contention: 0.27479
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..16 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 256 MiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 64 KiB..64 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..1 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 16 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 1 GiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..32, ranks_per_node: 8, bytes: 1 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..16 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 256 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 8..32, ranks_per_node: 8, bytes: 16 GiB..16 GiB}

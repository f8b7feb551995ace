format: 1
name: p5e
description: AWS p5e.48xlarge, 8 H200 with 3200 Gb/s of EFA v2
aliases: [p5e.48xlarge]

accelerator:
  model: H200 SXM
  count: 8
  sm: 90
  memory_bandwidth: 4800 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 450 GB/s
host:
  cpu: amd
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 32
  bandwidth: 100 Gb/s
  latency: 20 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 75 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  min_nodes: 3
  allreduce: [1, 2, 8]
  allgather: [1]
  reducescatter: [1]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: assumed equal to p5's
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: published
profiles:
  published:
    model: 1
    parent: "p5:published"
    library: "2.28.9"
    fitted_to: aws-other.csv (localzone)
    rows: 62
    error: {median: 3.64%, p90: 12.6%}
    held_out_error: {median: 3.78%, p90: 14.4%}
    latency_spread: 21.2%
    bandwidth_spread: 9.24%
    tie_margin: 5.35%
    fitted:
      scale_up.skew: 5.6392 us
      net.latency_share: 0.28984
      net.hop.ll: 11.361 us
      net.hop.ll128: 14.593 us
      net.message.simple: 3.5738 us
    inherited:
      launch: 5.7519 us
      launch.simple: 1.9877 us
      scale_up.hop.ll: 0.65301 us
      scale_up.hop.ll128: 1.1819 us
      scale_up.hop.simple: 3.0276 us
      scale_up.efficiency: 0.78582
      ring.rate.ll: 16.296 GB/s
      ring.rate.ll128: 23.335 GB/s
      ring.rate.simple: 33.802 GB/s
      nvls.latency: 15.522 us
      nvls.rate: 28.073 GB/s
      nvls.efficiency: 0.71465
      p2p.launch: 6.5857 us
      p2p.peer: 0.13247 us
      p2p.simple: 1.1384 us
      p2p.rate: 24.836 GB/s
      launch.net: 1.4205 us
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
      net.queueing: 0.63109
      net.efficiency: 0.99264
      net.host_rate: 335.75 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 30.114 GB/s
      ring.net_rate.simple: 30.682 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 5.5017 GB/s
      tree.fan: 0.77445
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
      tree.efficiency: 0.98532
      tree.contention: 0.21725
      p2p.net_peer: 4.2145 us
      p2p.net_efficiency: 0.86377
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 8 B..1 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..4 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..64 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 128 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 16 MiB..32 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 64 MiB..16 GiB}

format: 1
name: p5
description: AWS p5.48xlarge, 8 H100 with 3200 Gb/s of EFA v2
aliases: [p5.48xlarge]

accelerator:
  model: H100 SXM
  count: 8
  sm: 90
  memory_bandwidth: 3350 GB/s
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
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
  host.pcie_bandwidth: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
  host.sockets: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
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
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: "p5-default.csv, aws-other.csv (smol-playbook, awsome-distributed)"
    rows: 460
    error: {median: 5.6%, p90: 17.3%}
    held_out_error: {median: 5.91%, p90: 18.6%}
    latency_spread: 26.4%
    bandwidth_spread: 12.5%
    tie_margin: 8.36%
    fitted:
      launch: 5.7519 us
      scale_up.hop.ll: 0.65301 us
      scale_up.efficiency: 0.78582
      scale_up.skew: 8.5029 us
      ring.rate.ll: 16.296 GB/s
      nvls.latency: 15.522 us
      nvls.rate: 28.073 GB/s
      p2p.launch: 6.5857 us
      p2p.peer: 0.13247 us
      p2p.simple: 1.1384 us
      p2p.rate: 24.836 GB/s
      launch.net: 1.4205 us
      net.latency_share: 0.40836
      net.hop.ll: 18.939 us
      net.hop.ll128: 19.662 us
      net.hop.simple: 21.338 us
      net.credit.simple: 2.2119 us
      net.ramp.simple: 3.8982 us
      net.message.ll128: 2.6724 us
      net.message.simple: 4.8783 us
      net.queueing: 0.63109
      net.efficiency: 0.99264
      net.host_rate: 335.75 GB/s
      ring.net_rate.ll128: 30.114 GB/s
      tree.rate.simple: 5.5017 GB/s
      tree.fan: 0.77445
      tree.efficiency: 0.98532
      tree.contention: 0.21725
      p2p.net_peer: 4.2145 us
      p2p.net_efficiency: 0.86377
    inherited:
      launch.simple: 1.9877 us
      scale_up.hop.ll128: 1.1819 us
      scale_up.hop.simple: 3.0276 us
      ring.rate.ll128: 23.335 GB/s
      ring.rate.simple: 33.802 GB/s
      nvls.efficiency: 0.71465
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.ramp.ll: 2.4812 us
      net.ramp.ll128: 5.0312 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 2.8303 us
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.simple: 30.682 GB/s
      ring.contention: 0.69742
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.chain_rate: 26.363 GB/s
      tree.level: 0.56659 us
    coverage:
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 128 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 256 KiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 256 B..2 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 512 KiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 8 B..1 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..16, ranks_per_node: 8, bytes: 128 KiB..64 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..8, ranks_per_node: 8, bytes: 16 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 128 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4, ranks_per_node: 8, bytes: 512 MiB..512 MiB}
      - {collective: sendrecv, algorithm: p2p, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 8 B..16 KiB}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 32 KiB..8 GiB}

format: 1
name: p5en
description: AWS p5en.48xlarge, 8 H200 with 3200 Gb/s of EFA v3
aliases: [p5en.48xlarge]

accelerator:
  model: H200 SXM
  count: 8
  sm: 90
  memory_bandwidth: 4800 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 450 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 16
  bandwidth: 200 Gb/s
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
  host.pcie_bandwidth: AWS CDK instance class notes, PCIe 5 x16
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: "2026"
profiles:
  "2026":
    model: 1
    parent: "p5en:2025"
    library: "2.30.7"
    fitted_to: "p5en-channels.csv, aws-other.csv (gauge-2026, efa-validation, ml-engineering)"
    rows: 2616
    error: {median: 2.96%, p90: 9.76%}
    held_out_error: {median: 2.99%, p90: 9.73%}
    latency_spread: 12.7%
    bandwidth_spread: 12.5%
    tie_margin: 4.1%
    fitted:
      launch.net: 5.1251 us
      net.hop: 0.77631
      net.hop.ll128: 2.2419 us
      net.hop.simple: 5.632 us
      net.credit.ll: 0.39957
      net.credit.ll128: 0.93299
      net.credit.simple: 0.64992
      net.ramp.ll: 2.7213 us
      net.ramp.ll128: 6.0809 us
      net.ramp.simple: 13.07 us
      net.ramp_size: 27.823 KiB
      net.rendezvous: 0.0070497
      net.message.ll: 3.1098 us
      net.message.ll128: 1.4773 us
      net.message.simple: 1.8237 us
      net.queueing: 0.063631
      net.posting: 0.075348
      net.efficiency: 0.92082
      net.host_rate: 83.694 GB/s
      ring.net_rate.ll: 7.8226 GB/s
      ring.net_rate.ll128: 29.706 GB/s
      ring.net_rate.simple: 29.393 GB/s
      ring.contention: 1.8522
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 12.006 GB/s
      tree.rate.simple: 15.932 GB/s
      tree.hop.ll: 0.96317 us
      tree.hop.ll128: 1.097 us
      tree.hop.simple: 2.4618 us
      tree.fan: 0.47473
      tree.chain_rate: 26.809 GB/s
      tree.level: 0.10412 us
      tree.efficiency: 0.93898
      tree.contention: 0.94478
    inherited:
      launch: 4.8599 us
      launch.simple: 10.075 us
      scale_up.hop.ll: 0.74767 us
      scale_up.efficiency: 0.78516
      scale_up.skew: 4.1223 us
      nvls.latency: 4.2818 us
      nvls.efficiency: 0.68028
      p2p.peer: 0.16733 us
      p2p.simple: 3.7234 us
      p2p.rate: 19.959 GB/s
      nvls_tree.latency: 2.7341 us
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..4, ranks_per_node: 8, bytes: 128 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4, ranks_per_node: 8, bytes: 4 GiB..4 GiB}
  "2025":
    model: 1
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: "p5en-forced.csv, aws-other.csv (gauge-2025, efa-validation, ml-engineering)"
    rows: 2166
    error: {median: 2.62%, p90: 8.43%}
    held_out_error: {median: 2.7%, p90: 8.79%}
    latency_spread: 16.2%
    bandwidth_spread: 7.47%
    tie_margin: 4.97%
    fitted:
      launch.net: 3.7253 us
      net.hop: 0.98977
      net.hop.simple: 8.4934 us
      net.credit.ll: 0.44804
      net.credit.ll128: 0.76744
      net.credit.simple: 0.3955
      net.ramp.ll: 1.7744 us
      net.ramp.ll128: 10.387 us
      net.ramp.simple: 71.662 us
      net.ramp_size: 271.56 KiB
      net.message.ll: 3.7926 us
      net.message.ll128: 3.484 us
      net.message.simple: 3.4682 us
      net.queueing: 0.095545
      net.posting: 0.32727
      net.efficiency: 0.99233
      net.host_rate: 71.926 GB/s
      ring.net_rate.ll: 3.7558 GB/s
      ring.net_rate.ll128: 34.225 GB/s
      ring.net_rate.simple: 108.92 GB/s
      ring.contention: 1.455
      tree.rate.ll: 2.4727 GB/s
      tree.rate.ll128: 11.053 GB/s
      tree.rate.simple: 20.249 GB/s
      tree.hop.ll: 1.0203 us
      tree.hop.ll128: 1.4775 us
      tree.hop.simple: 1.8753 us
      tree.fan: 0.25247
      tree.chain_rate: 37.175 GB/s
      tree.efficiency: 0.8324
      tree.contention: 0.11653
      nvls_tree.latency: 2.7341 us
    inherited:
      launch: 4.8599 us
      launch.simple: 10.075 us
      scale_up.hop.ll: 0.74767 us
      scale_up.efficiency: 0.78516
      scale_up.skew: 4.1223 us
      nvls.latency: 4.2818 us
      nvls.efficiency: 0.68028
      p2p.peer: 0.16733 us
      p2p.simple: 3.7234 us
      p2p.rate: 19.959 GB/s
      net.rendezvous: 0.011673
      tree.level: 0.20911 us
    coverage:
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}

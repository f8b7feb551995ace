format: 1
name: dgx-h100
description: DGX H100, or any 8-GPU HGX H100 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h100]

accelerator:
  model: H100 SXM
  count: 8
  sm: 90
  memory_bandwidth: 3350 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 450 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 8
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: NVIDIA DGX BasePOD reference architecture
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX BasePOD reference architecture
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h200:one-node + p5en:2026"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, nccl-tests-cluster, dgxc-benchmarking, together, nccl-tests-309, nccl-tests-322, dstack, orcd)"
    rows: 773
    error: {median: 3.37%, p90: 12.1%}
    held_out_error: {median: 3.62%, p90: 12.9%}
    latency_spread: 20%
    bandwidth_spread: 10.5%
    tie_margin: 5.12%
    fitted:
      launch: 4.8529 us
      launch.simple: 10.349 us
      scale_up.hop.ll: 0.75964 us
      scale_up.hop.ll128: 2.4287 us
      scale_up.efficiency: 0.83151
      scale_up.skew: 5.3691 us
      ring.rate.ll: 11.966 GB/s
      ring.rate.ll128: 16.86 GB/s
      nvls.rate: 28.246 GB/s
      nvls.efficiency: 0.70054
      p2p.peer: 0.16186 us
      p2p.simple: 3.5749 us
      net.hop.ll: 2.066 us
      net.hop.ll128: 6.2663 us
      net.ramp.ll: 5.6423 us
      net.message.ll: 1.6085 us
      net.efficiency: 0.99714
      ring.net_rate.ll128: 20.502 GB/s
      ring.net_rate.simple: 22.993 GB/s
      ring.contention: 0.14277
      tree.rate.simple: 35.51 GB/s
      tree.level: 1.1542 us
      tree.efficiency: 0.99995
      tree.contention: 0.19456
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
    inherited:
      scale_up.hop.simple: 5.1952 us
      ring.rate.simple: 21.637 GB/s
      nvls.latency: 6.9226 us
      p2p.rate: 18.761 GB/s
      net.latency_share: 0.24933
      net.hop.simple: 15.412 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.ll128: 5.0312 us
      net.ramp.simple: 13.374 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 8 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..128, ranks_per_node: 1..8, bytes: 1 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..10, ranks_per_node: 1..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..10, ranks_per_node: 4..8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33553920 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 32 MiB..16 GiB}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 32 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..4, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..4, ranks_per_node: 8, bytes: 256 KiB..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 1..2, bytes: 8 B..512 KiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 2, bytes: 128 MiB..8 GiB}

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
    parent: "dgx-h100:published + p5en:2026"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, nccl-tests-cluster, dgxc-benchmarking, together, nccl-tests-309, nccl-tests-322, dstack, orcd)"
    rows: 773
    error: {median: 3.39%, p90: 13%}
    held_out_error: {median: 3.43%, p90: 13.4%}
    latency_spread: 19.8%
    bandwidth_spread: 11.3%
    tie_margin: 5%
    fitted:
      net.hop: 0.55478
      net.ramp.ll: 5.4888 us
      net.ramp.simple: 20.854 us
      net.message.ll: 1.0616 us
      net.message.ll128: 2.0189 us
      net.efficiency: 1
      ring.net_rate.simple: 22.425 GB/s
      tree.rate.simple: 34.736 GB/s
      tree.hop.ll: 1.0451 us
      tree.hop.ll128: 2.2237 us
      tree.efficiency: 1
      p2p.net_chunk: 3.469 us
      p2p.net_efficiency: 0.89487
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
      launch.net: 5.1251 us
      net.hop.ll128: 2.2419 us
      net.hop.simple: 5.632 us
      net.credit.ll: 0.39957
      net.credit.ll128: 0.93299
      net.credit.simple: 0.64992
      net.ramp.ll128: 6.0809 us
      net.ramp_size: 27.823 KiB
      net.rendezvous: 0.0070497
      net.message.simple: 1.8237 us
      net.queueing: 0.063631
      net.posting: 0.075348
      net.host_rate: 83.694 GB/s
      ring.net_rate.ll: 7.8226 GB/s
      ring.net_rate.ll128: 29.706 GB/s
      ring.contention: 1.8522
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 12.006 GB/s
      tree.hop.simple: 2.4618 us
      tree.fan: 0.47473
      tree.chain_rate: 26.809 GB/s
      tree.level: 0.10412 us
      tree.contention: 0.94478
      nvls_tree.latency: 2.7341 us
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
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..4, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 1..2, bytes: 8 B..512 KiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 2, bytes: 128 MiB..8 GiB}

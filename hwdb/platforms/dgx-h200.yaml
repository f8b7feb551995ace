format: 1
name: dgx-h200
description: DGX H200, or any 8-GPU HGX H200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h200]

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
  one-node:
    model: 1
    parent: "dgx-h200:datasheet"
    library: "2.30.7"
    fitted_to: single-node.csv (aiconfigurator)
    rows: 252
    error: {median: 3.53%, p90: 9.17%}
    held_out_error: {median: 4.02%, p90: 10.3%}
    latency_spread: 14.3%
    bandwidth_spread: 12.5%
    tie_margin: 5.68%
    fitted:
      launch: 4.5612 us
      launch.simple: 9.1846 us
      scale_up.hop.ll: 0.82651 us
      scale_up.hop.ll128: 3.7692 us
      scale_up.hop.simple: 5.1952 us
      ring.rate.ll: 10.155 GB/s
      ring.rate.simple: 21.637 GB/s
      nvls.latency: 6.9226 us
      nvls.efficiency: 0.60918
      p2p.rate: 18.761 GB/s
      ring.contention: 0.18521
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..512 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: single-node.csv (aiconfigurator)
    rows: 252
    error: {median: 3.47%, p90: 9.38%}
    held_out_error: {median: 3.81%, p90: 10%}
    latency_spread: 14%
    bandwidth_spread: 11.8%
    tie_margin: 5.39%
    fitted:
      launch: 4.5896 us
      scale_up.hop.ll: 0.81527 us
      scale_up.hop.ll128: 2.8146 us
      scale_up.efficiency: 0.79906
      scale_up.skew: 3.5303 us
      ring.rate.ll: 9.6109 GB/s
      nvls.latency: 4.3572 us
      nvls.efficiency: 0.62382
      p2p.launch: 6.1467 us
      p2p.peer: 0.36203 us
      p2p.simple: 2.9249 us
    inherited:
      launch.simple: 10.349 us
      scale_up.hop.simple: 5.1952 us
      ring.rate.ll128: 16.86 GB/s
      ring.rate.simple: 21.637 GB/s
      nvls.rate: 28.246 GB/s
      p2p.rate: 18.761 GB/s
      net.latency_share: 0.24933
      net.hop.ll: 2.066 us
      net.hop.ll128: 6.2663 us
      net.hop.simple: 15.412 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.ll: 5.6423 us
      net.ramp.ll128: 5.0312 us
      net.ramp.simple: 13.374 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 1.6085 us
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.efficiency: 0.99714
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 20.502 GB/s
      ring.net_rate.simple: 22.993 GB/s
      ring.contention: 0.14277
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 35.51 GB/s
      tree.fan: 0.48811
      tree.chain_rate: 26.363 GB/s
      tree.level: 1.1542 us
      tree.efficiency: 0.99995
      tree.contention: 0.19456
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..512 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}

format: 1
name: dgx-b200
description: DGX B200, or any HGX B200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-b200]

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
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 8
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: NVIDIA DGX B200 user guide
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX B200 user guide
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, b200-ranks.csv, infiniband.csv (aiconfigurator, aicr, dstack, cluster-toolkit, together)"
    rows: 527
    error: {median: 3.26%, p90: 11.2%}
    held_out_error: {median: 3.63%, p90: 13.4%}
    latency_spread: 14.4%
    bandwidth_spread: 19.1%
    tie_margin: 6.21%
    fitted:
      launch: 7.1469 us
      launch.simple: 6.533 us
      scale_up.hop.ll: 1.2587 us
      scale_up.hop.ll128: 4.1987 us
      scale_up.hop.simple: 11.374 us
      scale_up.skew: 9.0279 us
      ring.rate.ll128: 9.4055 GB/s
      ring.rate.simple: 29.592 GB/s
      ring.chain_exposed: 0.021272
      nvls.step: 10.862 us
      nvls.rate: 28.29 GB/s
      p2p.launch: 8.9449 us
      p2p.peer: 0.30089 us
      p2p.rate: 20.127 GB/s
      net.ramp.simple: 11.216 us
      net.efficiency: 0.82668
      ring.net_rate.ll128: 26.427 GB/s
      ring.net_rate.simple: 35.285 GB/s
      tree.rate.simple: 19.399 GB/s
      tree.fan: 0.99999
      tree.efficiency: 0.84939
      tree.contention: 0.10745
    inherited:
      scale_up.efficiency: 0.83151
      ring.rate.ll: 11.966 GB/s
      nvls.latency: 6.9226 us
      nvls.efficiency: 0.70054
      p2p.simple: 3.5749 us
      net.latency_share: 0.24933
      net.hop.ll: 2.066 us
      net.hop.ll128: 6.2663 us
      net.hop.simple: 15.412 us
      net.credit.ll: 1.1533 us
      net.credit.ll128: 11.183 us
      net.credit.simple: 6.4618 us
      net.ramp.ll: 5.6423 us
      net.ramp.ll128: 5.0312 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 1.6085 us
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.contention: 0.14277
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.chain_rate: 26.363 GB/s
      tree.level: 1.1542 us
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 6..8, bytes: 16777152 B..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..6, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 6..8, bytes: 16777152 B..32 MiB}
      - {collective: reduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: broadcast, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..1 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 MiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 1 KiB..512 KiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..32 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 64 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..32, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 16..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}

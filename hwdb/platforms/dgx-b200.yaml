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
    error: {median: 3.42%, p90: 9.13%}
    held_out_error: {median: 3.74%, p90: 11%}
    latency_spread: 13.8%
    bandwidth_spread: 14.4%
    tie_margin: 5.29%
    fitted:
      launch: 7.238 us
      launch.simple: 7.0167 us
      scale_up.hop.ll: 1.2006 us
      scale_up.hop.simple: 10.842 us
      ring.rate.ll: 9.6825 GB/s
      ring.rate.simple: 26.516 GB/s
      ring.chain_exposed: 0.025698
      nvls.latency: 21.984 us
      nvls.efficiency: 0.58827
      p2p.launch: 8.8968 us
      p2p.peer: 0.34434 us
      net.hop: 0.5629
      net.message.ll128: 1.5411 us
      net.message.simple: 1.1544 us
      ring.net_rate.ll: 11.341 GB/s
      ring.net_rate.ll128: 23.201 GB/s
      ring.net_rate.simple: 20.899 GB/s
      ring.contention: 1.2011
      tree.rate.ll128: 23.097 GB/s
      tree.rate.simple: 20.364 GB/s
      tree.hop.ll: 1.4163 us
      tree.hop.ll128: 4.0669 us
      tree.fan: 0.99941
      tree.efficiency: 0.66977
    inherited:
      scale_up.efficiency: 0.78516
      scale_up.skew: 4.1223 us
      p2p.simple: 3.7234 us
      p2p.rate: 19.959 GB/s
      launch.net: 5.1251 us
      net.hop.ll128: 2.2419 us
      net.hop.simple: 5.632 us
      net.credit.ll: 0.39957
      net.credit.ll128: 0.93299
      net.credit.simple: 0.64992
      net.ramp.ll: 5.4888 us
      net.ramp.ll128: 6.0809 us
      net.ramp.simple: 20.854 us
      net.ramp_size: 27.823 KiB
      net.rendezvous: 0.0070497
      net.message.ll: 1.0616 us
      net.queueing: 0.063631
      net.posting: 0.075348
      net.efficiency: 1
      net.host_rate: 83.694 GB/s
      tree.rate.ll: 3.3744 GB/s
      tree.hop.simple: 2.4618 us
      tree.chain_rate: 26.809 GB/s
      tree.level: 0.10412 us
      tree.contention: 0.94478
      nvls_tree.latency: 2.7341 us
      p2p.net_chunk: 3.469 us
      p2p.net_efficiency: 0.89487
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 6..8, bytes: 4 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: reduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: broadcast, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 16 MiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 1 KiB..512 KiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..32 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 64 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 32..64, ranks_per_node: 8, bytes: 2 GiB..4 GiB}

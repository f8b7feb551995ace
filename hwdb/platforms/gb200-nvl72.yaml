format: 1
name: gb200-nvl72
description: GB200 NVL72, racks of 18 trays of 4 GPUs with a 400 Gb/s NIC per GPU
aliases: [gb200]

accelerator:
  model: GB200
  count: 4
  sm: 100
  memory_bandwidth: 8000 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
  nodes: 18
host:
  cpu: arm
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 2
network:
  kind: infiniband
  nics: 4
  bandwidth: 400 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.nodes: NVIDIA multi-node NVLink tuning guide
  host: NVIDIA multi-node NVLink tuning guide
  host.accelerators_per_switch: assumed; each Grace stands for the switch of its two GPUs and their NICs
  host.pcie_bandwidth: assumed, the NIC's PCIe 5 x16 link to Grace; the GPU's own C2C link is faster
  network: NVIDIA multi-node NVLink tuning guide
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-b200:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, nvl72.csv (aiconfigurator, ai-performance-engineering, coreweave)"
    rows: 311
    error: {median: 2.48%, p90: 10.2%}
    held_out_error: {median: 2.9%, p90: 10.9%}
    latency_spread: 13.1%
    bandwidth_spread: 19.5%
    tie_margin: 7.44%
    fitted:
      launch: 8.1034 us
      scale_up.skew: 5.8909 us
      ring.rate.ll128: 20.165 GB/s
      ring.rate.simple: 24.299 GB/s
      nvls.latency: 15.661 us
      nvls.step: 0.98249 us
      nvls.efficiency: 0.55724
      p2p.launch: 9.5728 us
      p2p.rate: 21.001 GB/s
      ring.contention: 0.54203
      tree.rate.simple: 13.082 GB/s
      tree.hop.ll128: 2.6508 us
      tree.chain_rate: 22.941 GB/s
      nvls_tree.rack_share: 0.29386
    inherited:
      launch.simple: 7.0167 us
      scale_up.hop.ll: 1.2006 us
      scale_up.hop.simple: 10.842 us
      scale_up.efficiency: 0.78516
      ring.rate.ll: 9.6825 GB/s
      ring.chain_exposed: 0.025698
      p2p.peer: 0.34434 us
      p2p.simple: 3.7234 us
      launch.net: 5.1251 us
      net.hop: 0.5629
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
      net.message.ll128: 1.5411 us
      net.message.simple: 1.1544 us
      net.queueing: 0.063631
      net.posting: 0.075348
      net.efficiency: 1
      net.host_rate: 83.694 GB/s
      ring.net_rate.ll: 11.341 GB/s
      ring.net_rate.ll128: 23.201 GB/s
      ring.net_rate.simple: 20.899 GB/s
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 23.097 GB/s
      tree.hop.ll: 1.4163 us
      tree.hop.simple: 2.4618 us
      tree.fan: 0.99941
      tree.level: 0.10412 us
      tree.efficiency: 0.66977
      tree.contention: 0.94478
      nvls_tree.latency: 2.7341 us
      p2p.net_chunk: 3.469 us
      p2p.net_efficiency: 0.89487
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..512 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..64 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..4 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 8 MiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 4, bytes: 1 KiB..4 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 2..18, ranks_per_node: 4, bytes: 1 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 4, bytes: 8 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 4, bytes: 1 KiB..512 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 4, bytes: 1 MiB..32 MiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..1 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..4 GiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 36..360, ranks_per_node: 4, bytes: 512 MiB..16 GiB}

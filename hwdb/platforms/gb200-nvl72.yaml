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
    error: {median: 2.88%, p90: 10.9%}
    held_out_error: {median: 3.33%, p90: 11.7%}
    latency_spread: 14.6%
    bandwidth_spread: 16.2%
    tie_margin: 9.21%
    fitted:
      launch: 7.8686 us
      scale_up.hop.ll: 1.3878 us
      scale_up.hop.ll128: 2.5064 us
      ring.rate.ll: 15.939 GB/s
      ring.rate.ll128: 16.816 GB/s
      ring.rate.simple: 27.639 GB/s
      nvls.latency: 6.5278 us
      nvls.step: 7.5203 us
      nvls.rate: 23.209 GB/s
      p2p.launch: 9.6624 us
      p2p.rate: 20.939 GB/s
      net.efficiency: 0.27515
      tree.rate.simple: 10.865 GB/s
      tree.chain_rate: 36.143 GB/s
    inherited:
      launch.simple: 6.533 us
      scale_up.hop.simple: 11.374 us
      scale_up.efficiency: 0.83151
      scale_up.skew: 9.0279 us
      ring.chain_exposed: 0.021272
      nvls.efficiency: 0.70054
      p2p.peer: 0.30089 us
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
      net.ramp.simple: 11.216 us
      net.ramp_size: 26.635 KiB
      net.rendezvous: 0.016367
      net.message.ll: 1.6085 us
      net.message.ll128: 1.4195 us
      net.message.simple: 1.7062 us
      net.queueing: 0.10769
      net.host_rate: 88.62 GB/s
      ring.net_rate.ll: 8.3342 GB/s
      ring.net_rate.ll128: 26.427 GB/s
      ring.net_rate.simple: 35.285 GB/s
      ring.contention: 0.14277
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.fan: 0.99999
      tree.level: 1.1542 us
      tree.efficiency: 0.84939
      tree.contention: 0.10745
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 8 MiB..16 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..64 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 4, bytes: 64 MiB..4 GiB}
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

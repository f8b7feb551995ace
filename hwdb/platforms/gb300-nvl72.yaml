format: 1
name: gb300-nvl72
description: GB300 NVL72, racks of 18 trays of 4 GPUs with an 800 Gb/s NIC per GPU
aliases: [gb300]

accelerator:
  model: GB300
  count: 4
  sm: 103
  memory_bandwidth: 8000 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
  nodes: 18
host:
  cpu: arm
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 4
  bandwidth: 800 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  scale_up.nodes: NVIDIA NVL72 AI Factory reference architecture
  host: NVIDIA NVL72 AI Factory reference architecture
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  host.pcie_bandwidth: assumed, PCIe 6 x16 from each GPU straight to its ConnectX-8
  network: NVIDIA NVL72 AI Factory reference architecture
  network.kind: assumed; ConnectX-8 also runs RoCE
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "gb200-nvl72:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, nvl72.csv (aiconfigurator, oci-quickstarts)"
    rows: 268
    error: {median: 3.5%, p90: 11.6%}
    held_out_error: {median: 4%, p90: 11.5%}
    latency_spread: 14.7%
    bandwidth_spread: 13.6%
    tie_margin: 5.65%
    fitted:
      launch: 7.5743 us
      scale_up.hop.ll: 1.194 us
      scale_up.efficiency: 0.77567
      scale_up.skew: 6.9461 us
      ring.rate.ll: 10.198 GB/s
      ring.rate.ll128: 13.284 GB/s
      nvls.latency: 31.516 us
      nvls.rate: 25.827 GB/s
      nvls.efficiency: 0.58338
      p2p.peer: 0.26183 us
      p2p.rate: 21.766 GB/s
      net.efficiency: 0.13345
      ring.contention: 0.0741
    inherited:
      launch.simple: 6.533 us
      scale_up.hop.ll128: 2.5064 us
      scale_up.hop.simple: 11.374 us
      ring.rate.simple: 27.639 GB/s
      ring.chain_exposed: 0.021272
      nvls.step: 7.5203 us
      p2p.launch: 9.6624 us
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
      tree.rate.ll: 3.5929 GB/s
      tree.rate.ll128: 12.632 GB/s
      tree.rate.simple: 10.865 GB/s
      tree.fan: 0.99999
      tree.chain_rate: 36.143 GB/s
      tree.level: 1.1542 us
      tree.efficiency: 0.84939
      tree.contention: 0.10745
      p2p.net_chunk: 3.0202 us
      p2p.net_efficiency: 0.90912
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 8 MiB..16 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..64 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 2..16, ranks_per_node: 4, bytes: 512 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 4, bytes: 512 KiB..2 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 32, ranks_per_node: 4, bytes: 1 GiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 16, ranks_per_node: 4, bytes: 512 KiB..1 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 4, bytes: 512 KiB..16 GiB}

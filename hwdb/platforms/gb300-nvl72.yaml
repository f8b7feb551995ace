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
    error: {median: 3.01%, p90: 10.9%}
    held_out_error: {median: 3.42%, p90: 12.5%}
    latency_spread: 15.2%
    bandwidth_spread: 14.3%
    tie_margin: 5%
    fitted:
      launch: 7.534 us
      scale_up.efficiency: 0.76385
      ring.rate.ll128: 16.943 GB/s
      nvls.latency: 35.9 us
      p2p.peer: 0.27042 us
      p2p.rate: 21.759 GB/s
      nvls_tree.rack_share: 0.13227
    inherited:
      launch.simple: 7.0167 us
      scale_up.hop.ll: 1.2006 us
      scale_up.hop.simple: 10.842 us
      scale_up.skew: 5.8909 us
      ring.rate.ll: 9.6825 GB/s
      ring.rate.simple: 24.299 GB/s
      ring.chain_exposed: 0.025698
      nvls.step: 0.98249 us
      nvls.efficiency: 0.55724
      p2p.launch: 9.5728 us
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
      ring.contention: 0.54203
      tree.rate.ll: 3.3744 GB/s
      tree.rate.ll128: 23.097 GB/s
      tree.rate.simple: 13.082 GB/s
      tree.hop.ll: 1.4163 us
      tree.hop.ll128: 2.6508 us
      tree.hop.simple: 2.4618 us
      tree.fan: 0.99941
      tree.chain_rate: 22.941 GB/s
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
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..64 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..4, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 2..16, ranks_per_node: 4, bytes: 512 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 4, bytes: 512 KiB..2 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 32, ranks_per_node: 4, bytes: 1 GiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 16, ranks_per_node: 4, bytes: 512 KiB..1 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 4, bytes: 512 KiB..16 GiB}

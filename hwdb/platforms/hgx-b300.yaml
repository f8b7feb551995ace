format: 1
name: hgx-b300
description: HGX B300 with an 800 Gb/s NIC per GPU
aliases: [dgx-b300]

accelerator:
  model: B300
  count: 8
  sm: 103
  memory_bandwidth: 7750 GB/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 8
  bandwidth: 800 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: assumed; the host is the vendor's choice
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  host.pcie_bandwidth: ai-dynamo/aiconfigurator system files, PCIe 6 x16
  network: NVIDIA HGX AI Factory reference architecture
  network.kind: assumed; ConnectX-8 also runs RoCE
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-b200:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, oci-quickstarts, nccl-ebpf)"
    rows: 269
    error: {median: 3.04%, p90: 7.83%}
    held_out_error: {median: 3.24%, p90: 8.17%}
    latency_spread: 12.2%
    bandwidth_spread: 12.2%
    tie_margin: 5%
    fitted:
      scale_up.hop.ll128: 1.6968 us
      scale_up.efficiency: 0.87079
      ring.rate.ll128: 10.575 GB/s
      ring.rate.simple: 26.328 GB/s
      net.efficiency: 0.96638
      p2p.net_efficiency: 0.99558
    inherited:
      launch: 7.1469 us
      launch.simple: 6.533 us
      scale_up.hop.ll: 1.2587 us
      scale_up.hop.simple: 11.374 us
      scale_up.skew: 9.0279 us
      ring.rate.ll: 11.966 GB/s
      ring.chain_exposed: 0.021272
      nvls.latency: 6.9226 us
      nvls.step: 10.862 us
      nvls.rate: 28.29 GB/s
      nvls.efficiency: 0.70054
      p2p.launch: 8.9449 us
      p2p.peer: 0.30089 us
      p2p.simple: 3.5749 us
      p2p.rate: 20.127 GB/s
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
      tree.rate.simple: 19.399 GB/s
      tree.fan: 0.99999
      tree.chain_rate: 26.363 GB/s
      tree.level: 1.1542 us
      tree.efficiency: 0.84939
      tree.contention: 0.10745
      p2p.net_chunk: 3.0202 us
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 16 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..8 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 16 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 GiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 GiB..8 GiB}

format: 1
name: dgx-a100
description: DGX A100, or any HGX A100 board with a 200 Gb/s NIC per GPU
aliases: [hgx-a100]

accelerator:
  model: A100 SXM 80 GB
  count: 8
  sm: 80
  memory_bandwidth: 2039 GB/s
  memory: 80 GiB
  bf16_flops: 312 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 300 GB/s
host:
  cpu: amd
  sockets: 2
  pcie_bandwidth: 31.5 GB/s
  accelerators_per_switch: 2
  nested_switches: true
network:
  kind: infiniband
  nics: 8
  bandwidth: 200 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  host.accelerators_per_switch: assumed
  host.nested_switches: assumed
  network: stas00/ml-engineering; ai-dynamo/aiconfigurator system files
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.28.9"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, oci-hpc-oke)"
    rows: 283
    error: {median: 4.35%, p90: 13%}
    held_out_error: {median: 4.88%, p90: 13.4%}
    latency_spread: 17.2%
    bandwidth_spread: 18.8%
    tie_margin: 6.91%
    fitted:
      launch: 8.422 us
      launch.simple: 15.607 us
      scale_up.hop.ll: 0.86681 us
      scale_up.hop.ll128: 4.0639 us
      scale_up.hop.simple: 8.5157 us
      scale_up.efficiency: 0.68348
      scale_up.skew: 9.451 us
      ring.rate.ll: 7.2609 GB/s
      p2p.launch: 11.192 us
      p2p.simple: 1.8353 us
      p2p.rate: 30.576 GB/s
      net.ramp.ll: 10.19 us
      tree.hop.ll: 1.4175 us
    inherited:
      nvls.latency: 2.5274 us
      nvls.rate: 47.816 GB/s
      nvls.efficiency: 0.68667
      p2p.peer: 0.16704 us
      launch.net: 5.8273 us
      net.hop: 0.44837
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll128: 6.2237 us
      net.ramp.simple: 24.817 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 0.98484 us
      net.message.ll128: 2.0249 us
      net.message.simple: 1.3283 us
      net.queueing: 0.068961
      net.posting: 0.069688
      net.efficiency: 0.99586
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.rate.simple: 36.141 GB/s
      tree.hop.ll128: 2.2406 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.48175
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.99995
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
      p2p.net_chunk: 3.4637 us
      p2p.net_efficiency: 0.89913
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 1 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 2 MiB..16 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 16 MiB..64 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 128 MiB..8 GiB}

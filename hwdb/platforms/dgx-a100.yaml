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
    error: {median: 4.34%, p90: 12.9%}
    held_out_error: {median: 4.87%, p90: 13.3%}
    latency_spread: 17.4%
    bandwidth_spread: 18%
    tie_margin: 6.88%
    fitted:
      launch: 8.4198 us
      launch.simple: 15.596 us
      scale_up.hop.ll: 0.86718 us
      scale_up.hop.ll128: 4.0616 us
      scale_up.hop.simple: 8.5187 us
      scale_up.efficiency: 0.68375
      scale_up.skew: 9.4963 us
      ring.rate.ll: 7.2625 GB/s
      p2p.launch: 11.198 us
      p2p.simple: 1.8279 us
      p2p.rate: 30.57 GB/s
      net.ramp.ll: 9.9622 us
      tree.hop.ll: 1.4161 us
    inherited:
      nvls.latency: 4.0424 us
      nvls.efficiency: 0.68196
      p2p.peer: 0.16479 us
      launch.net: 5.8503 us
      net.hop: 0.44516
      net.hop.ll128: 1.3756 us
      net.hop.simple: 5.5749 us
      net.credit.ll: 0.34386
      net.credit.ll128: 0.91876
      net.credit.simple: 0.65224
      net.ramp.ll128: 5.6583 us
      net.ramp.simple: 20.417 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.message.ll: 0.97322 us
      net.message.ll128: 2.1105 us
      net.message.simple: 1.823 us
      net.queueing: 0.070037
      net.posting: 0.069365
      net.efficiency: 0.99983
      net.host_rate: 83.908 GB/s
      ring.net_rate.ll: 7.7816 GB/s
      ring.net_rate.ll128: 29.609 GB/s
      ring.net_rate.simple: 21.799 GB/s
      ring.contention: 1.865
      tree.rate.ll: 3.4015 GB/s
      tree.rate.ll128: 12.088 GB/s
      tree.rate.simple: 34.714 GB/s
      tree.hop.ll128: 2.3523 us
      tree.hop.simple: 2.4449 us
      tree.fan: 0.4823
      tree.chain_rate: 26.748 GB/s
      tree.level: 0.10639 us
      tree.efficiency: 1
      tree.contention: 0.96802
      nvls_tree.latency: 2.6216 us
      p2p.net_chunk: 3.4685 us
      p2p.net_efficiency: 0.89286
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

format: 1
name: gb300-nvl72
description: GB300 NVL72, racks of 18 trays of 4 GPUs with an 800 Gb/s NIC per GPU
aliases: [gb300]

accelerator:
  model: GB300
  count: 4
  sm: 103
  memory_bandwidth: 8000 GB/s
  memory: 284208 MiB
  bf16_flops: 2500 TFLOP/s
  fp8_flops: 5000 TFLOP/s
  fp4_flops: 15000 TFLOP/s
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
    error: {median: 3.14%, p90: 11.2%}
    held_out_error: {median: 3.59%, p90: 12.6%}
    latency_spread: 15%
    bandwidth_spread: 15.9%
    tie_margin: 5.07%
    fitted:
      launch: 7.6714 us
      scale_up.hop.ll: 1.1752 us
      scale_up.efficiency: 0.76191
      nvls.latency: 27.94 us
      nvls.step: 10.424 us
      nvls.rate: 57.575 GB/s
      nvls.efficiency: 0.54697
      p2p.peer: 0.27063 us
      p2p.rate: 21.742 GB/s
      nvls_tree.rack_share: 0.24031
    inherited:
      launch.simple: 5.9567 us
      scale_up.hop.simple: 10.804 us
      scale_up.skew: 5.5475 us
      ring.rate.ll: 10.629 GB/s
      ring.rate.ll128: 20.961 GB/s
      ring.rate.simple: 24.239 GB/s
      ring.chain_exposed: 0.028493
      p2p.launch: 9.6169 us
      p2p.simple: 3.7196 us
      launch.net: 7.9145 us
      net.hop: 0.44837
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll: 5.5051 us
      net.ramp.ll128: 14.101 us
      net.ramp.simple: 24.817 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 0.75186 us
      net.message.ll128: 2.0225 us
      net.message.simple: 1.0357 us
      net.queueing: 0.068961
      net.posting: 0.069688
      net.efficiency: 0.50458
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll: 11.311 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.net_rate.simple: 23.036 GB/s
      ring.contention: 0.82035
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 15.976 GB/s
      tree.rate.simple: 13.109 GB/s
      tree.hop.ll: 1.4408 us
      tree.hop.ll128: 2.6258 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.99027
      tree.chain_rate: 22.792 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.77554
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
      p2p.net_chunk: 3.4637 us
      p2p.net_efficiency: 0.89913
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
  tactics:
    model: 1
    parent: "gb300-nvl72:datasheet"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 98
    error: {median: 4.85%, p90: 15.5%}
    held_out_error: {median: 5.57%, p90: 15.7%}
    latency_spread: 19.5%
    bandwidth_spread: 25.7%
    tie_margin: 7.87%
    fitted:
      oneshot.latency: 3.9996 us
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.latency: 15.941 us
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 512 KiB..16 MiB}
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..2 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..32 MiB}
  trtllm:
    model: 1
    parent: "gb300-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 31
    error: {median: 3.26%, p90: 6.14%}
    held_out_error: {median: 3.03%, p90: 6.2%}
    latency_spread: 13.3%
    bandwidth_spread: 38.6%
    tie_margin: 5%
    fitted:
      oneshot.latency: 4.3301 us
      oneshot.efficiency: 0.80285
    inherited:
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.latency: 15.941 us
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..4 MiB}
  vllm:
    model: 1
    parent: "gb300-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 33
    error: {median: 2.26%, p90: 9.52%}
    held_out_error: {median: 2.26%, p90: 9.52%}
    latency_spread: 15.4%
    bandwidth_spread: 32.6%
    tie_margin: 5%
    inherited:
      oneshot.latency: 3.9996 us
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.latency: 15.941 us
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..2 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..2 MiB}
  sglang:
    model: 1
    parent: "gb300-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 3.29%, p90: 11%}
    held_out_error: {median: 4.47%, p90: 12.5%}
    latency_spread: 18.9%
    bandwidth_spread: 37%
    tie_margin: 6.32%
    fitted:
      oneshot.latency: 3.529 us
      oneshot.efficiency: 0.605
      twoshot.latency: 11.378 us
    inherited:
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..16 MiB}
  vllm-eager:
    model: 1
    parent: "gb300-nvl72:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 33
    error: {median: 3.38%, p90: 6.88%}
    held_out_error: {median: 3.95%, p90: 13.9%}
    latency_spread: 19.3%
    bandwidth_spread: 48%
    tie_margin: 5.59%
    fitted:
      tactic.host: 47.85 us
      twoshot_symm_mem.latency: 64.723 us
      twoshot_symm_mem.efficiency: 1
    inherited:
      oneshot.latency: 3.9996 us
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.latency: 15.941 us
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..2 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..2 MiB}
  sglang-eager:
    model: 1
    parent: "gb300-nvl72:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 1.23%, p90: 8.79%}
    held_out_error: {median: 1.3%, p90: 9.01%}
    latency_spread: 15.3%
    bandwidth_spread: 48%
    tie_margin: 5%
    fitted:
      tactic.host: 72.862 us
    inherited:
      oneshot.latency: 3.529 us
      oneshot.efficiency: 0.605
      oneshot.rate: 2829 GB/s
      oneshot_pull.latency: 6.9225 us
      oneshot_pull.rate: 178.7 GB/s
      twoshot.latency: 11.378 us
      twoshot.efficiency: 1
      twoshot.rate: 2490.5 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..16 MiB}

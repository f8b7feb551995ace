format: 1
name: gb200-nvl72
description: GB200 NVL72, racks of 18 trays of 4 GPUs with a 400 Gb/s NIC per GPU
aliases: [gb200]

accelerator:
  model: GB200
  count: 4
  sm: 100
  memory_bandwidth: 8000 GB/s
  memory: 189471 MiB
  bf16_flops: 2500 TFLOP/s
  fp8_flops: 5000 TFLOP/s
  fp4_flops: 10000 TFLOP/s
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
    error: {median: 2.53%, p90: 10.2%}
    held_out_error: {median: 3.18%, p90: 11.2%}
    latency_spread: 12.8%
    bandwidth_spread: 17.7%
    tie_margin: 5.63%
    fitted:
      launch: 8.0685 us
      scale_up.skew: 5.5475 us
      ring.rate.ll: 10.629 GB/s
      ring.rate.ll128: 20.961 GB/s
      ring.rate.simple: 24.239 GB/s
      nvls.step: 9.8361 us
      nvls.rate: 25.948 GB/s
      p2p.launch: 9.6169 us
      p2p.rate: 20.966 GB/s
      net.efficiency: 0.50458
      ring.contention: 0.82035
      tree.rate.simple: 13.109 GB/s
      tree.hop.ll: 1.4408 us
      tree.chain_rate: 22.792 GB/s
    inherited:
      launch.simple: 5.9567 us
      scale_up.hop.ll: 1.2424 us
      scale_up.hop.simple: 10.804 us
      scale_up.efficiency: 0.78555
      ring.chain_exposed: 0.028493
      nvls.latency: 2.5274 us
      nvls.efficiency: 0.74753
      p2p.peer: 0.33509 us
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
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll: 11.311 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.net_rate.simple: 23.036 GB/s
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 15.976 GB/s
      tree.hop.ll128: 2.6258 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.99027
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
  tactics:
    model: 1
    parent: "gb200-nvl72:datasheet"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 99
    error: {median: 3.58%, p90: 11.3%}
    held_out_error: {median: 4.28%, p90: 12%}
    latency_spread: 15.5%
    bandwidth_spread: 33.4%
    tie_margin: 5.18%
    fitted:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.latency: 9.3623 us
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 512 KiB..16 MiB}
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
  trtllm:
    model: 1
    parent: "gb200-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 31
    error: {median: 3.49%, p90: 9.96%}
    held_out_error: {median: 5.09%, p90: 9.89%}
    latency_spread: 15.7%
    bandwidth_spread: 36.8%
    tie_margin: 7.2%
    fitted:
      tactic.peer: 0.21125 us
      oneshot.efficiency: 0.7801
      twoshot.latency: 14.71 us
    inherited:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..4 MiB}
  vllm:
    model: 1
    parent: "gb200-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 2.25%, p90: 14.4%}
    held_out_error: {median: 2.25%, p90: 14.4%}
    latency_spread: 21%
    bandwidth_spread: 34.2%
    tie_margin: 5%
    inherited:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.latency: 9.3623 us
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..1 MiB}
  sglang:
    model: 1
    parent: "gb200-nvl72:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 3.76%, p90: 7.38%}
    held_out_error: {median: 3.76%, p90: 7.38%}
    latency_spread: 13.9%
    bandwidth_spread: 32.6%
    tie_margin: 5.32%
    inherited:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.latency: 9.3623 us
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..16 MiB}
  vllm-eager:
    model: 1
    parent: "gb200-nvl72:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 3.35%, p90: 14%}
    held_out_error: {median: 3.96%, p90: 16.1%}
    latency_spread: 22.7%
    bandwidth_spread: 48%
    tie_margin: 5.59%
    fitted:
      tactic.host: 44.95 us
      twoshot_symm_mem.latency: 24.559 us
    inherited:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.latency: 9.3623 us
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..1 MiB}
  sglang-eager:
    model: 1
    parent: "gb200-nvl72:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 34
    error: {median: 1.71%, p90: 8.66%}
    held_out_error: {median: 1.94%, p90: 8.97%}
    latency_spread: 15.3%
    bandwidth_spread: 48%
    tie_margin: 5%
    fitted:
      tactic.host: 72.07 us
    inherited:
      oneshot.latency: 4.0315 us
      oneshot.rate: 2652.8 GB/s
      oneshot_pull.rate: 208.5 GB/s
      twoshot.latency: 9.3623 us
      twoshot.efficiency: 0.98945
      twoshot.rate: 1200 GB/s
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..16 MiB}

format: 1
name: dgx-h200
description: DGX H200, or any 8-GPU HGX H200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h200]

accelerator:
  model: H200 SXM
  count: 8
  sm: 90
  memory_bandwidth: 4800 GB/s
  memory: 141 GiB
  bf16_flops: 989 TFLOP/s
  fp8_flops: 1979 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 450 GB/s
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
  host: NVIDIA DGX BasePOD reference architecture
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX BasePOD reference architecture
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: single-node.csv (aiconfigurator)
    rows: 252
    error: {median: 3.96%, p90: 11.5%}
    held_out_error: {median: 4.19%, p90: 12.1%}
    latency_spread: 14.8%
    bandwidth_spread: 21.1%
    tie_margin: 5.93%
    fitted:
      launch: 4.6032 us
      scale_up.hop.ll: 0.83926 us
      scale_up.efficiency: 0.73486
      scale_up.skew: 2.5433 us
      nvls.efficiency: 0.63789
      p2p.peer: 0.31337 us
      p2p.simple: 2.8184 us
    inherited:
      launch.simple: 10.033 us
      nvls.latency: 2.5274 us
      nvls.rate: 47.816 GB/s
      p2p.rate: 19.958 GB/s
      launch.net: 5.8273 us
      net.hop: 0.44837
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll: 5.5051 us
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
      tree.hop.ll: 1.0601 us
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
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4, bytes: 4 MiB..8 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..512 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
  tactics:
    model: 1
    parent: "dgx-h200:datasheet"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 153
    error: {median: 3.51%, p90: 14.8%}
    held_out_error: {median: 3.76%, p90: 16.8%}
    latency_spread: 17.6%
    bandwidth_spread: 24.4%
    tie_margin: 5.32%
    fitted:
      oneshot.latency: 2.5434 us
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.latency: 6.2857 us
      twoshot.rate: 1177.6 GB/s
      twoshot_symm_mem.efficiency: 0.79906
      multimem.latency: 5.4345 us
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  trtllm:
    model: 1
    parent: "dgx-h200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 46
    error: {median: 3.31%, p90: 8.77%}
    held_out_error: {median: 3.94%, p90: 11.6%}
    latency_spread: 15.5%
    bandwidth_spread: 30.5%
    tie_margin: 5.57%
    fitted:
      oneshot.latency: 2.6074 us
      twoshot.latency: 14.064 us
    inherited:
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.rate: 1177.6 GB/s
      twoshot_symm_mem.efficiency: 0.79906
      multimem.latency: 5.4345 us
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 512 KiB..4 MiB}
  vllm:
    model: 1
    parent: "dgx-h200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 56
    error: {median: 1.86%, p90: 4.96%}
    held_out_error: {median: 1.86%, p90: 4.96%}
    latency_spread: 11.9%
    bandwidth_spread: 12.7%
    tie_margin: 5%
    inherited:
      oneshot.latency: 2.5434 us
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.latency: 6.2857 us
      twoshot.rate: 1177.6 GB/s
      twoshot_symm_mem.efficiency: 0.79906
      multimem.latency: 5.4345 us
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..4 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  sglang:
    model: 1
    parent: "dgx-h200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 3.31%, p90: 11.2%}
    held_out_error: {median: 4.91%, p90: 13.6%}
    latency_spread: 18.8%
    bandwidth_spread: 22%
    tie_margin: 6.94%
    fitted:
      tactic.peer: 0.1496 us
      oneshot.latency: 2.3197 us
      twoshot.latency: 4.161 us
    inherited:
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.rate: 1177.6 GB/s
      twoshot_symm_mem.efficiency: 0.79906
      multimem.latency: 5.4345 us
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}
  vllm-eager:
    model: 1
    parent: "dgx-h200:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 56
    error: {median: 1.59%, p90: 14%}
    held_out_error: {median: 1.93%, p90: 21.8%}
    latency_spread: 29.1%
    bandwidth_spread: 20.8%
    tie_margin: 5%
    fitted:
      tactic.memory_efficiency: 0.9966
      tactic.host: 20.885 us
      twoshot.efficiency: 0.51845
      twoshot_symm_mem.efficiency: 0.60372
      multimem.latency: 25.656 us
    inherited:
      oneshot.latency: 2.5434 us
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.latency: 6.2857 us
      twoshot.rate: 1177.6 GB/s
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..4 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  sglang-eager:
    model: 1
    parent: "dgx-h200:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 1.73%, p90: 12.5%}
    held_out_error: {median: 2.55%, p90: 12.5%}
    latency_spread: 18.1%
    bandwidth_spread: 32.6%
    tie_margin: 5%
    fitted:
      oneshot.efficiency: 0.56081
      twoshot.efficiency: 0.56309
    inherited:
      tactic.peer: 0.1496 us
      tactic.host: 30 us
      oneshot.latency: 2.3197 us
      oneshot.rate: 4215.9 GB/s
      oneshot_pull.latency: 4.2804 us
      oneshot_pull.rate: 375.26 GB/s
      twoshot.latency: 4.161 us
      twoshot.rate: 1177.6 GB/s
      twoshot_symm_mem.efficiency: 0.79906
      multimem.latency: 5.4345 us
      multimem.efficiency: 0.68395
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}

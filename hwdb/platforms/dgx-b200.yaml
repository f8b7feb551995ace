format: 1
name: dgx-b200
description: DGX B200, or any HGX B200 board with a 400 Gb/s NIC per GPU
aliases: [hgx-b200]

accelerator:
  model: B200
  count: 8
  sm: 100
  memory_bandwidth: 7700 GB/s
  memory: 179 GiB
  bf16_flops: 2250 TFLOP/s
  fp8_flops: 4500 TFLOP/s
  fp4_flops: 9000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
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
  host: NVIDIA DGX B200 user guide
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  network: NVIDIA DGX B200 user guide
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-h100:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, b200-ranks.csv, infiniband.csv (aiconfigurator, aicr, dstack, cluster-toolkit, together)"
    rows: 527
    error: {median: 3.42%, p90: 9.45%}
    held_out_error: {median: 3.6%, p90: 11.1%}
    latency_spread: 13.7%
    bandwidth_spread: 13.6%
    tie_margin: 5.09%
    fitted:
      launch: 7.2579 us
      launch.simple: 5.9567 us
      scale_up.hop.ll: 1.2424 us
      scale_up.hop.simple: 10.804 us
      ring.rate.simple: 26.63 GB/s
      ring.chain_exposed: 0.028493
      nvls.step: 12.735 us
      nvls.rate: 31.467 GB/s
      nvls.efficiency: 0.74753
      p2p.launch: 8.9588 us
      p2p.peer: 0.33509 us
      launch.net: 7.9145 us
      net.ramp.ll128: 14.101 us
      net.message.ll: 0.75186 us
      net.message.ll128: 2.0225 us
      net.message.simple: 1.0357 us
      net.efficiency: 0.86362
      ring.net_rate.ll: 11.311 GB/s
      ring.net_rate.simple: 23.036 GB/s
      tree.rate.ll128: 15.976 GB/s
      tree.rate.simple: 20.307 GB/s
      tree.hop.ll: 1.2701 us
      tree.hop.ll128: 2.6258 us
      tree.fan: 0.99027
      tree.efficiency: 0.77554
    inherited:
      scale_up.efficiency: 0.78555
      scale_up.skew: 4.1568 us
      nvls.latency: 2.5274 us
      p2p.simple: 3.7196 us
      p2p.rate: 19.958 GB/s
      net.hop: 0.44837
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll: 5.5051 us
      net.ramp.simple: 24.817 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.queueing: 0.068961
      net.posting: 0.069688
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.hop.simple: 2.4549 us
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
      p2p.net_chunk: 3.4637 us
      p2p.net_efficiency: 0.89913
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 6..8, bytes: 4 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..16 GiB}
      - {collective: reduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: broadcast, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 16 MiB..8 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 1 KiB..512 KiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..32 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 64 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 2 GiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 32..64, ranks_per_node: 8, bytes: 2 GiB..4 GiB}
  tactics:
    model: 1
    parent: "dgx-b200:datasheet"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 151
    error: {median: 4.33%, p90: 15.8%}
    held_out_error: {median: 4.89%, p90: 19.2%}
    latency_spread: 22.1%
    bandwidth_spread: 17.5%
    tie_margin: 6.92%
    fitted:
      tactic.peer: 0.13551 us
      oneshot.latency: 4.384 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.latency: 15.34 us
      twoshot.efficiency: 0.99996
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.latency: 17.797 us
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 KiB..16 MiB}
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..128 MiB}
  trtllm:
    model: 1
    parent: "dgx-b200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 46
    error: {median: 3.71%, p90: 8.85%}
    held_out_error: {median: 4.25%, p90: 10.4%}
    latency_spread: 15.9%
    bandwidth_spread: 48%
    tie_margin: 6.01%
    fitted:
      oneshot.latency: 4.6166 us
      oneshot.efficiency: 0.79417
      twoshot.latency: 23.248 us
    inherited:
      tactic.peer: 0.13551 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.efficiency: 0.99996
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.latency: 17.797 us
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 2 MiB..4 MiB}
  vllm:
    model: 1
    parent: "dgx-b200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 54
    error: {median: 2.64%, p90: 8.56%}
    held_out_error: {median: 2.64%, p90: 8.56%}
    latency_spread: 14.5%
    bandwidth_spread: 21.4%
    tie_margin: 5%
    inherited:
      tactic.peer: 0.13551 us
      oneshot.latency: 4.384 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.latency: 15.34 us
      twoshot.efficiency: 0.99996
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.latency: 17.797 us
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..1 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..128 MiB}
  sglang:
    model: 1
    parent: "dgx-b200:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 5.07%, p90: 12%}
    held_out_error: {median: 5.91%, p90: 12.6%}
    latency_spread: 17.2%
    bandwidth_spread: 28%
    tie_margin: 8.35%
    fitted:
      oneshot.latency: 4.0714 us
      oneshot.efficiency: 0.61778
      twoshot.latency: 10.697 us
      twoshot.efficiency: 0.85471
    inherited:
      tactic.peer: 0.13551 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.latency: 17.797 us
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 1 MiB..16 MiB}
  vllm-eager:
    model: 1
    parent: "dgx-b200:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 54
    error: {median: 5.46%, p90: 17.2%}
    held_out_error: {median: 5.79%, p90: 26.5%}
    latency_spread: 40.5%
    bandwidth_spread: 25.8%
    tie_margin: 8.19%
    fitted:
      tactic.host: 21.089 us
      twoshot.latency: 25.001 us
      twoshot_symm_mem.latency: 27.564 us
      multimem.latency: 22.56 us
    inherited:
      tactic.peer: 0.13551 us
      oneshot.latency: 4.384 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.efficiency: 0.99996
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..1 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 2 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..1 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..128 MiB}
  sglang-eager:
    model: 1
    parent: "dgx-b200:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 4.09%, p90: 53.6%}
    held_out_error: {median: 4.66%, p90: 53.6%}
    latency_spread: 116%
    bandwidth_spread: 48%
    tie_margin: 6.6%
    fitted:
      oneshot.efficiency: 0.48632
      twoshot.latency: 21.974 us
      twoshot.efficiency: 0.76734
    inherited:
      tactic.peer: 0.13551 us
      tactic.host: 30 us
      oneshot.latency: 4.0714 us
      oneshot.rate: 3096.6 GB/s
      oneshot_pull.latency: 6.6799 us
      oneshot_pull.rate: 195.77 GB/s
      twoshot.rate: 2499.1 GB/s
      twoshot_symm_mem.latency: 17.797 us
      twoshot_symm_mem.efficiency: 0.74554
      multimem.efficiency: 0.50658
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 1 MiB..16 MiB}

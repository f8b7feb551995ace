format: 1
name: dgx-h100
description: DGX H100, or any 8-GPU HGX H100 board with a 400 Gb/s NIC per GPU
aliases: [hgx-h100]

accelerator:
  model: H100 SXM
  count: 8
  sm: 90
  memory_bandwidth: 3350 GB/s
  memory: 80 GiB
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
    parent: "dgx-h100:published + p5en:2026"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, nccl-tests-cluster, dgxc-benchmarking, together, nccl-tests-309, nccl-tests-322, dstack, orcd)"
    rows: 773
    error: {median: 3.38%, p90: 13.4%}
    held_out_error: {median: 3.42%, p90: 14%}
    latency_spread: 19.7%
    bandwidth_spread: 10.9%
    tie_margin: 5%
    fitted:
      launch.net: 5.8273 us
      net.hop: 0.44837
      net.ramp.ll: 5.5051 us
      net.ramp.simple: 24.817 us
      net.message.ll: 0.98484 us
      net.message.ll128: 2.0249 us
      net.message.simple: 1.3283 us
      net.efficiency: 0.99586
      tree.rate.simple: 36.141 GB/s
      tree.hop.ll: 1.0601 us
      tree.hop.ll128: 2.2406 us
      tree.efficiency: 0.99995
      p2p.net_chunk: 3.4637 us
      p2p.net_efficiency: 0.89913
    inherited:
      launch: 4.8588 us
      launch.simple: 10.033 us
      scale_up.hop.ll: 0.74791 us
      scale_up.efficiency: 0.78555
      scale_up.skew: 4.1568 us
      nvls.latency: 2.5274 us
      nvls.rate: 47.816 GB/s
      nvls.efficiency: 0.68667
      p2p.peer: 0.16704 us
      p2p.simple: 3.7196 us
      p2p.rate: 19.958 GB/s
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll128: 6.2237 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.queueing: 0.068961
      net.posting: 0.069688
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.hop.simple: 2.4549 us
      tree.fan: 0.48175
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 8 B..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 2 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 4..8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 8 MiB..16 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..128, ranks_per_node: 1..8, bytes: 1 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..10, ranks_per_node: 1..8, bytes: 16 MiB..16 GiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..10, ranks_per_node: 4..8, bytes: 2 MiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33553920 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 33554400 B..17179869120 B}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 10, ranks_per_node: 2..8, bytes: 33553920 B..268435200 B}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 10, ranks_per_node: 1..8, bytes: 32 MiB..16 GiB}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 32 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..4, ranks_per_node: 8, bytes: 8 B..128 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..4, ranks_per_node: 8, bytes: 256 KiB..8 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2, ranks_per_node: 1..2, bytes: 8 B..512 KiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2, ranks_per_node: 2, bytes: 128 MiB..8 GiB}
  tactics:
    model: 1
    parent: "dgx-h100:datasheet"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 153
    error: {median: 2.98%, p90: 12.6%}
    held_out_error: {median: 3.26%, p90: 14%}
    latency_spread: 14.5%
    bandwidth_spread: 23.9%
    tie_margin: 5%
    fitted:
      oneshot.latency: 2.5833 us
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot.latency: 6.4627 us
      twoshot.rate: 1006.3 GB/s
      twoshot_symm_mem.efficiency: 0.83466
      multimem.latency: 6.0835 us
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  trtllm:
    model: 1
    parent: "dgx-h100:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 46
    error: {median: 3.08%, p90: 9.42%}
    held_out_error: {median: 4.3%, p90: 10.3%}
    latency_spread: 14.9%
    bandwidth_spread: 32.1%
    tie_margin: 6.08%
    fitted:
      oneshot.latency: 2.6451 us
      twoshot.latency: 11.933 us
      twoshot.efficiency: 0.4986
    inherited:
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot.rate: 1006.3 GB/s
      twoshot_symm_mem.efficiency: 0.83466
      multimem.latency: 6.0835 us
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 512 KiB..4 MiB}
  vllm:
    model: 1
    parent: "dgx-h100:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 56
    error: {median: 1.18%, p90: 4.9%}
    held_out_error: {median: 1.18%, p90: 4.9%}
    latency_spread: 12.3%
    bandwidth_spread: 13%
    tie_margin: 5%
    inherited:
      oneshot.latency: 2.5833 us
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot.latency: 6.4627 us
      twoshot.rate: 1006.3 GB/s
      twoshot_symm_mem.efficiency: 0.83466
      multimem.latency: 6.0835 us
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..4 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  sglang:
    model: 1
    parent: "dgx-h100:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 3.41%, p90: 8.7%}
    held_out_error: {median: 3.77%, p90: 11.1%}
    latency_spread: 15.7%
    bandwidth_spread: 21.9%
    tie_margin: 5.33%
    fitted:
      tactic.peer: 0.15534 us
      oneshot.latency: 2.3362 us
      twoshot.latency: 5.1075 us
      twoshot.rate: 1578.9 GB/s
    inherited:
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot_symm_mem.efficiency: 0.83466
      multimem.latency: 6.0835 us
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}
  vllm-eager:
    model: 1
    parent: "dgx-h100:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 56
    error: {median: 5.61%, p90: 10.6%}
    held_out_error: {median: 6.08%, p90: 17.7%}
    latency_spread: 26%
    bandwidth_spread: 22.6%
    tie_margin: 8.59%
    fitted:
      tactic.memory_efficiency: 0.93585
      tactic.host: 21.492 us
      twoshot.efficiency: 0.51506
      twoshot_symm_mem.efficiency: 0.59474
      multimem.latency: 30.213 us
    inherited:
      oneshot.latency: 2.5833 us
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot.latency: 6.4627 us
      twoshot.rate: 1006.3 GB/s
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..4 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 8 MiB..64 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4, bytes: 512 KiB..4 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..64 MiB}
  sglang-eager:
    model: 1
    parent: "dgx-h100:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 6.19%, p90: 13.6%}
    held_out_error: {median: 6.27%, p90: 13.8%}
    latency_spread: 20.2%
    bandwidth_spread: 33%
    tie_margin: 8.86%
    fitted:
      tactic.host: 31.769 us
      oneshot.efficiency: 0.53654
      twoshot.efficiency: 0.51954
    inherited:
      tactic.peer: 0.15534 us
      oneshot.latency: 2.3362 us
      oneshot.rate: 3723.7 GB/s
      oneshot_pull.latency: 4.2055 us
      oneshot_pull.efficiency: 0.69784
      oneshot_pull.rate: 461.18 GB/s
      twoshot.latency: 5.1075 us
      twoshot.rate: 1578.9 GB/s
      twoshot_symm_mem.efficiency: 0.83466
      multimem.latency: 6.0835 us
      multimem.efficiency: 0.71601
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..16 MiB}

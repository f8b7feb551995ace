format: 1
name: p5en
description: AWS p5en.48xlarge, 8 H200 with 3200 Gb/s of EFA v3
aliases: [p5en.48xlarge]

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
  accelerators_per_switch: 2
network:
  kind: efa
  nics: 16
  bandwidth: 200 Gb/s
  latency: 18 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 35 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  min_nodes: 3
  allreduce: [1, 8]
  allgather: [1, 8]
  reducescatter: [1, 8]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl, src/platform-aws.cpp
  host.pcie_bandwidth: AWS CDK instance class notes, PCIe 5 x16
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: "2026"
profiles:
  "2026":
    model: 1
    parent: "p5en:2025"
    library: "2.30.7"
    fitted_to: "p5en-channels.csv, aws-other.csv (gauge-2026, efa-validation, ml-engineering)"
    rows: 2616
    error: {median: 2.92%, p90: 9.71%}
    held_out_error: {median: 2.97%, p90: 9.71%}
    latency_spread: 12.7%
    bandwidth_spread: 12.5%
    tie_margin: 4.29%
    fitted:
      launch.net: 5.4391 us
      net.hop: 0.78298
      net.hop.simple: 5.4821 us
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll: 2.5802 us
      net.ramp.ll128: 6.2237 us
      net.ramp.simple: 13.058 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 3.1665 us
      net.message.ll128: 1.4785 us
      net.message.simple: 1.8239 us
      net.queueing: 0.068961
      net.posting: 0.069688
      net.efficiency: 0.92117
      net.host_rate: 83.873 GB/s
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.ll128: 29.701 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.rate.simple: 16.053 GB/s
      tree.hop.ll: 0.88912 us
      tree.hop.ll128: 1.0951 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.48175
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.9397
      tree.contention: 0.96551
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
      net.credit.ll: 0.2733
      nvls_tree.latency: 2.3747 us
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..4 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 4..16, ranks_per_node: 1..8, channels: 1..16, bytes: 1 KiB..1 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..4, ranks_per_node: 8, bytes: 128 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4, ranks_per_node: 8, bytes: 4 GiB..4 GiB}
  "2025":
    model: 1
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: "p5en-forced.csv, aws-other.csv (gauge-2025, efa-validation, ml-engineering)"
    rows: 2166
    error: {median: 2.61%, p90: 8.5%}
    held_out_error: {median: 2.65%, p90: 9.04%}
    latency_spread: 16.1%
    bandwidth_spread: 7.65%
    tie_margin: 4.9%
    fitted:
      net.hop: 1.0279
      net.hop.simple: 6.2821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.70068
      net.credit.simple: 0.45782
      net.ramp.ll: 1.7049 us
      net.ramp.ll128: 7.8802 us
      net.ramp.simple: 69.522 us
      net.ramp_size: 259.84 KiB
      net.message.ll: 3.8302 us
      net.message.ll128: 3.4762 us
      net.message.simple: 3.4711 us
      net.queueing: 0.11579
      net.posting: 0.33382
      net.efficiency: 0.93628
      net.host_rate: 72.026 GB/s
      ring.net_rate.ll: 3.8005 GB/s
      ring.net_rate.ll128: 34.442 GB/s
      ring.net_rate.simple: 118.09 GB/s
      ring.contention: 1.5588
      tree.rate.ll: 2.4681 GB/s
      tree.rate.ll128: 11.043 GB/s
      tree.rate.simple: 19.978 GB/s
      tree.hop.ll: 0.68483 us
      tree.hop.ll128: 1.2913 us
      tree.hop.simple: 2.1431 us
      tree.fan: 0.25243
      tree.chain_rate: 37.25 GB/s
      tree.efficiency: 0.88326
      tree.contention: 0.11893
      nvls_tree.latency: 2.3747 us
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
      net.rendezvous: 0.011682
      tree.level: 0.20888 us
    coverage:
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..256 MiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: simple, nodes: 2..64, ranks_per_node: 8, bytes: 8 KiB..16 GiB}
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..256 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 16, ranks_per_node: 8, bytes: 16 KiB..32 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 1 MiB..2 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 64 MiB..256 MiB}
  tactics:
    model: 1
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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

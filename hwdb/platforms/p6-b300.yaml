format: 1
name: p6-b300
description: AWS p6-b300.48xlarge, 8 B300 with 6400 Gb/s of EFA v4
aliases: [p6-b300.48xlarge]

accelerator:
  model: B300
  count: 8
  sm: 103
  memory_bandwidth: 7750 GB/s
  memory: 275040 MiB
  bf16_flops: 2250 TFLOP/s
  fp8_flops: 4500 TFLOP/s
  fp4_flops: 14000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 16
  bandwidth: 400 Gb/s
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
  host.accelerators_per_switch: assumed
  host.pcie_bandwidth: assumed PCIe 6 x16, which 800 Gb/s per GPU needs
  host.sockets: assumed, as on the other 8-GPU instances
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: published
profiles:
  published:
    model: 1
    parent: "hgx-b300:published + p6-b200:published"
    library: "2.30.7"
    fitted_to: "aws-other.csv (p6b300-testkit, awsome-distributed)"
    rows: 30
    error: {median: 9.73%, p90: 22.5%}
    held_out_error: {median: 13.4%, p90: 29.6%}
    latency_spread: 40.8%
    bandwidth_spread: 40.8%
    tie_margin: 18.9%
    fitted:
      net.hop: 1.2118
      net.message.ll128: 2.1899 us
      net.efficiency: 0.86458
    inherited:
      launch: 7.2579 us
      launch.simple: 5.9567 us
      scale_up.hop.ll: 1.2424 us
      scale_up.hop.simple: 10.804 us
      scale_up.efficiency: 0.78555
      scale_up.skew: 5.6004 us
      ring.rate.simple: 24.391 GB/s
      ring.chain_exposed: 0.028493
      nvls.latency: 2.5274 us
      nvls.step: 12.735 us
      nvls.rate: 31.467 GB/s
      nvls.efficiency: 0.74753
      p2p.launch: 8.9588 us
      p2p.peer: 0.33509 us
      p2p.simple: 3.7196 us
      p2p.rate: 20.98 GB/s
      launch.net: 5.4391 us
      net.hop.simple: 5.4821 us
      net.credit.ll: 0.2733
      net.credit.ll128: 0.93733
      net.credit.simple: 0.6514
      net.ramp.ll: 2.5802 us
      net.ramp.ll128: 6.2237 us
      net.ramp.simple: 13.058 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 3.1665 us
      net.message.simple: 1.0269 us
      net.queueing: 0.068961
      net.posting: 0.069688
      net.host_rate: 66.846 GB/s
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.ll128: 42.487 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 4.2209 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.rate.simple: 16.053 GB/s
      tree.hop.ll: 0.88912 us
      tree.hop.ll128: 1.0951 us
      tree.hop.simple: 2.4549 us
      tree.fan: 0.48175
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.86808
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..16 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 256 MiB..8 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 64 KiB..64 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..1 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 16 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 1 GiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..32, ranks_per_node: 8, bytes: 1 MiB..16 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll128, nodes: 2, ranks_per_node: 8, bytes: 1 MiB..16 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 256 MiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 8..32, ranks_per_node: 8, bytes: 16 GiB..16 GiB}
  tactics:
    model: 1
    borrowed: true
    parent: "hgx-b300:tactics"
    fitted_to: "allreduce-forced.csv (vllm-project/vllm#37756)"
    rows: 56
    error: {median: 3.62%, p90: 8.89%}
    held_out_error: {median: 6.23%, p90: 13.4%}
    latency_spread: 17.5%
    bandwidth_spread: 21.4%
    tie_margin: 8.82%
    fitted:
      tactic.memory_efficiency: 0.36264
      oneshot_pull.efficiency: 1
      oneshot_pull.rate: 273.79 GB/s
      twoshot.efficiency: 0.29264
      twoshot_symm_mem.latency: 15.926 us
    inherited:
      tactic.peer: 0.12189 us
      oneshot.latency: 4.2833 us
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      twoshot.latency: 16.51 us
      twoshot.rate: 2709.4 GB/s
      multimem.efficiency: 0.52902
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 16 KiB..128 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 16 KiB..128 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 16 KiB..128 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 16 KiB..128 MiB}
  trtllm:
    model: 1
    borrowed: true
    parent: "hgx-b300:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 46
    error: {median: 4.47%, p90: 9.62%}
    held_out_error: {median: 6.48%, p90: 10.4%}
    latency_spread: 15.5%
    bandwidth_spread: 38.6%
    tie_margin: 9.16%
    fitted:
      oneshot.latency: 4.4249 us
      oneshot.efficiency: 0.78757
      twoshot.efficiency: 0.4306
    inherited:
      tactic.peer: 0.12189 us
      tactic.memory_efficiency: 0.36264
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      oneshot_pull.efficiency: 1
      oneshot_pull.rate: 273.79 GB/s
      twoshot.latency: 16.51 us
      twoshot.rate: 2709.4 GB/s
      twoshot_symm_mem.latency: 15.926 us
      multimem.efficiency: 0.52902
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 2 MiB..4 MiB}
  vllm:
    model: 1
    borrowed: true
    parent: "hgx-b300:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 52
    error: {median: 2.78%, p90: 10.5%}
    held_out_error: {median: 3.15%, p90: 11.2%}
    latency_spread: 16.8%
    bandwidth_spread: 23.7%
    tie_margin: 5%
    fitted:
      tactic.memory_efficiency: 0.43867
      oneshot_pull.rate: 167.88 GB/s
      twoshot.efficiency: 0.37455
      twoshot_symm_mem.efficiency: 0.95042
      multimem.efficiency: 0.68006
    inherited:
      tactic.peer: 0.12189 us
      oneshot.latency: 4.2833 us
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      oneshot_pull.efficiency: 1
      twoshot.latency: 16.51 us
      twoshot.rate: 2709.4 GB/s
      twoshot_symm_mem.latency: 15.926 us
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..2 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..2 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..64 MiB}
  sglang:
    model: 1
    borrowed: true
    parent: "hgx-b300:tactics"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 5.01%, p90: 12.5%}
    held_out_error: {median: 5.34%, p90: 16.3%}
    latency_spread: 20%
    bandwidth_spread: 27.6%
    tie_margin: 7.55%
    fitted:
      oneshot.latency: 4.1051 us
      oneshot.efficiency: 0.6135
      twoshot.latency: 10.878 us
      twoshot.efficiency: 0.83835
    inherited:
      tactic.peer: 0.12189 us
      tactic.memory_efficiency: 0.36264
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      oneshot_pull.efficiency: 1
      oneshot_pull.rate: 273.79 GB/s
      twoshot.rate: 2709.4 GB/s
      twoshot_symm_mem.latency: 15.926 us
      multimem.efficiency: 0.52902
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..8 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 1 MiB..16 MiB}
  vllm-eager:
    model: 1
    borrowed: true
    parent: "hgx-b300:vllm"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 52
    error: {median: 3.7%, p90: 13.5%}
    held_out_error: {median: 4.28%, p90: 16.7%}
    latency_spread: 21.5%
    bandwidth_spread: 25.8%
    tie_margin: 6.05%
    fitted:
      tactic.memory_efficiency: 0.38085
      tactic.host: 20.703 us
      twoshot.latency: 24.528 us
      twoshot_symm_mem.latency: 21.738 us
      multimem.latency: 16.707 us
    inherited:
      tactic.peer: 0.12189 us
      oneshot.latency: 4.2833 us
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      oneshot_pull.efficiency: 1
      oneshot_pull.rate: 167.88 GB/s
      twoshot.efficiency: 0.37455
      twoshot.rate: 2709.4 GB/s
      twoshot_symm_mem.efficiency: 0.95042
      multimem.efficiency: 0.68006
    coverage:
      - {collective: allreduce, algorithm: oneshot_pull, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..2 MiB}
      - {collective: allreduce, algorithm: twoshot_symm_mem, protocol: simple, nodes: 1, ranks_per_node: 2..4, bytes: 4 MiB..32 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 256 KiB..2 MiB}
      - {collective: allreduce, algorithm: multimem, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..64 MiB}
  sglang-eager:
    model: 1
    borrowed: true
    parent: "hgx-b300:sglang"
    fitted_to: allreduce-auto.csv (aiconfigurator)
    rows: 51
    error: {median: 2.56%, p90: 5.58%}
    held_out_error: {median: 2.98%, p90: 10.2%}
    latency_spread: 15.4%
    bandwidth_spread: 48%
    tie_margin: 5%
    fitted:
      oneshot.efficiency: 0.50145
      twoshot.latency: 25.981 us
      twoshot.efficiency: 0.87368
    inherited:
      tactic.peer: 0.12189 us
      tactic.memory_efficiency: 0.36264
      tactic.host: 30 us
      oneshot.latency: 4.1051 us
      oneshot.rate: 2853.8 GB/s
      oneshot_pull.latency: 6.5652 us
      oneshot_pull.efficiency: 1
      oneshot_pull.rate: 273.79 GB/s
      twoshot.rate: 2709.4 GB/s
      twoshot_symm_mem.latency: 15.926 us
      multimem.efficiency: 0.52902
    coverage:
      - {collective: allreduce, algorithm: oneshot, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 256 B..16 MiB}
      - {collective: allreduce, algorithm: twoshot, protocol: simple, nodes: 1, ranks_per_node: 4..8, bytes: 1 MiB..16 MiB}

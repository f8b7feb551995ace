format: 1
name: p5
description: AWS p5.48xlarge, 8 H100 with 3200 Gb/s of EFA v2
aliases: [p5.48xlarge]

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
  cpu: amd
  sockets: 2
  pcie_bandwidth: 63 GB/s
  accelerators_per_switch: 1
network:
  kind: efa
  nics: 32
  bandwidth: 100 Gb/s
  latency: 20 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 75 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB
vendor_tuner:
  name: aws-ofi-nccl
  min_nodes: 3
  allreduce: [1, 2, 8]
  allgather: [1]
  reducescatter: [1]

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: AWS EC2 instance and EFA documentation, as quoted by third parties
  host.accelerators_per_switch: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
  host.pcie_bandwidth: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
  host.sockets: aws-ofi-nccl v1.13.0, topology/p5.48xl-topo.xml
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: aws-ofi-nccl, src/tuner/nccl_ofi_model.cpp
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp
  vendor_tuner: aws-ofi-nccl, src/tuner/nccl_ofi_regions.cpp
default_profile: published
profiles:
  published:
    model: 1
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: "p5-default.csv, aws-other.csv (smol-playbook, awsome-distributed)"
    rows: 460
    error: {median: 4.47%, p90: 17.3%}
    held_out_error: {median: 5.15%, p90: 18.8%}
    latency_spread: 23.1%
    bandwidth_spread: 15.1%
    tie_margin: 7.29%
    fitted:
      scale_up.efficiency: 0.75796
      scale_up.skew: 5.8709 us
      ring.rate.ll: 15.94 GB/s
      nvls.efficiency: 0.70149
      p2p.simple: 1.5736 us
      p2p.rate: 24.155 GB/s
      launch.net: 2.6726 us
      net.hop: 1.3801
      net.credit.ll: 0.5949
      net.credit.simple: 0.24055
      net.ramp.simple: 5.8827 us
      net.message.simple: 5.067 us
      net.posting: 0.18353
      net.efficiency: 0.89642
      net.host_rate: 119.98 GB/s
      ring.net_rate.ll128: 22.682 GB/s
      tree.rate.simple: 7.9176 GB/s
      tree.hop.ll: 0.40964 us
      tree.fan: 0.72468
      p2p.net_peer: 5.5943 us
      p2p.contention: 2.3977
    inherited:
      launch: 4.8588 us
      launch.simple: 10.033 us
      scale_up.hop.ll: 0.74791 us
      nvls.latency: 2.5274 us
      nvls.rate: 47.816 GB/s
      p2p.peer: 0.16704 us
      net.hop.simple: 5.4821 us
      net.credit.ll128: 0.93733
      net.ramp.ll: 2.5802 us
      net.ramp.ll128: 6.2237 us
      net.ramp_size: 27.787 KiB
      net.rendezvous: 0.0072579
      net.message.ll: 3.1665 us
      net.message.ll128: 1.4785 us
      net.queueing: 0.068961
      ring.net_rate.ll: 7.7636 GB/s
      ring.net_rate.simple: 29.412 GB/s
      ring.contention: 1.8671
      tree.rate.ll: 3.3977 GB/s
      tree.rate.ll128: 12.097 GB/s
      tree.hop.ll128: 1.0951 us
      tree.hop.simple: 2.4549 us
      tree.chain_rate: 26.813 GB/s
      tree.level: 0.10623 us
      tree.efficiency: 0.9397
      tree.contention: 0.96551
      nvls_tree.latency: 2.3747 us
    coverage:
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 128 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 256 KiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 256 B..2 MiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 512 KiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 8, bytes: 8 B..1 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 2 MiB..16 GiB}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 8 B..256 KiB}
      - {collective: allreduce, algorithm: tree, protocol: ll128, nodes: 2..16, ranks_per_node: 8, bytes: 128 KiB..32 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 2..8, ranks_per_node: 8, bytes: 16 MiB..256 MiB}
      - {collective: allreduce, algorithm: nvls_tree, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 64 MiB..16 GiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 4..16, ranks_per_node: 8, bytes: 512 MiB..8 GiB}
      - {collective: sendrecv, algorithm: p2p, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 8 B..16 KiB}
      - {collective: sendrecv, algorithm: p2p, protocol: simple, nodes: 2..16, ranks_per_node: 8, bytes: 32 KiB..8 GiB}
  tactics:
    model: 1
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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
    borrowed: true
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

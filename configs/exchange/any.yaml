# What each exchange's kernels need, in any framework. See docs/exchange.md.
# From deepseek-ai/DeepEP (dd758ca): README.md, csrc/kernels/legacy/{launch.cuh,internode_ll.cu};
# NVIDIA/TensorRT-LLM's moeAlltoAllKernels.h; and the reports of uccl-project/uccl,
# perplexityai/pplx-garden, awslabs/awsome-distributed-ai and whn09/ep-benchmarks-efa.
format: 1
limits:
  - backends: &kernels [deepep_normal, deepep_low_latency, deepep_v2, uccl_normal, uccl_low_latency,
                        pplx, nvlink_one_sided, nvlink_two_sided]
    unless: {sm: 90..}
    text: needs SM90 or later
  - {backends: *kernels, unless: {scale_up.kind: [nvswitch, nvlink]}, text: needs NVLink}
  - backends: [nvlink_one_sided, nvlink_two_sided]
    when: {domains: 2..}
    text: needs every rank in one NVLink domain
  - {backends: *kernels, when: {domains: 2.., network.kind: tcp}, text: needs RDMA between nodes}
  - backends: *kernels
    when: {domains: 2.., network.gpudirect: false}
    text: needs GPUDirect RDMA between nodes
  - backends: [deepep_normal, deepep_low_latency, deepep_v2, uccl_normal, uccl_low_latency,
               nvlink_two_sided]
    when: {even_experts: false}
    text: needs as many experts on every rank

  - backends: &normal [deepep_normal, uccl_normal]
    when: {nodes: 1}
    unless: {ranks: [2, 4, 8]}
    text: takes 2, 4 or 8 ranks in a node
  - backends: *normal
    when: {nodes: 2..}
    unless: {ranks_per_node: 8}
    text: needs 8 ranks in each of several nodes
  - backends: *normal
    unless: {nodes: [1..4, 6, 8, 12, 16, 18, 20]}
    text: takes 1, 2, 3, 4, 6, 8, 12, 16, 18 or 20 nodes

  - {backends: &low_latency [deepep_low_latency, uccl_low_latency], when: {topk: 12..},
     text: takes a topk of at most 11}
  - {backends: *low_latency, when: {hidden: 8193..}, text: takes a hidden size of at most 8192}
  - backends: [deepep_low_latency, uccl_low_latency, uccl_normal]
    when: {network.kind: efa, domains: 2.., ranks: 128..}
    text: failed at 128 ranks on EFA

  - {backends: deepep_v2, when: {ranks: 2049..}, text: takes at most 2048 ranks}
  - {backends: nvlink_one_sided, when: {topk: 23..}, text: takes a topk of at most 22}
  - {backends: nvlink_one_sided, when: {ranks: 257..}, text: takes at most 256 ranks}

# These hold only where no framework is named. A framework's file says what it does about them.
bare_limits:
  - backends: *low_latency
    unless: {hidden: [2048, 2560, 3072, 4096, 5120, 6144, 7168, 8192]}
    text: takes a hidden size of 2048, 2560, 3072, 4096, 5120, 6144, 7168 or 8192

environment:
  - backends: deepep_v2
    when: {network.kind: efa, domains: 2..}
    text: NCCL_GIN_TYPE=5 NCCL_SYM_GIN_KERNELS_ENABLE=0

notes:
  - backends: [deepep_normal, deepep_low_latency]
    when: {network.kind: efa, domains: 2..}
    text: On EFA it needs a patched NVSHMEM with a host proxy.
  - {backends: deepep_v2, text: It needs NCCL 2.30.4 or later.}
  - backends: deepep_v2
    when: {network.kind: efa, domains: 2..}
    text: On EFA it needs AWS's fork of DeepEP, and EFA installer 1.50.
  - backends: [uccl_normal, uccl_low_latency]
    text: Install UCCL-EP in place of the deep_ep package.
  - backends: pplx
    text: This is pplx-garden, which needs GDRCopy, and EFA or ConnectX-7 with a NIC for each GPU.
  - backends: nvlink_one_sided
    when: {ranks: 65..}
    text: Some versions take at most 64 ranks.

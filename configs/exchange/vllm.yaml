# From vllm/config/{parallel,compilation}.py, distributed/device_communicators/{all2all,
# cuda_communicator}.py and model_executor/layers/fused_moe/prepare_finalize/deepep_ll.py.
# Its alltoall_batched is refused on CUDA, and its pplx falls back to all-gather.
format: 1
version: vLLM 0.36.0
options:
  - backends: allgather_reducescatter
    text: --enable-expert-parallel --all2all-backend allgather_reducescatter
  - backends: &normal [deepep_normal, uccl_normal]
    text: --enable-expert-parallel --all2all-backend deepep_high_throughput
  - backends: &low_latency [deepep_low_latency, uccl_low_latency]
    text: --enable-expert-parallel --all2all-backend deepep_low_latency
  - {backends: deepep_v2, text: --enable-expert-parallel --all2all-backend deepep_v2}
  - backends: nvlink_one_sided
    text: --enable-expert-parallel --all2all-backend flashinfer_nvlink_one_sided
  - backends: nvlink_two_sided
    text: --enable-expert-parallel --all2all-backend flashinfer_nvlink_two_sided
  - {backends: *low_latency, when: {tokens: 257..}, text: "--max-num-batched-tokens {tokens}"}

environment:
  - backends: deepep_low_latency
    when: {nodes: 2.., domains: 1}
    text: VLLM_DEEPEP_LOW_LATENCY_USE_MNNVL=1

limits:
  - backends: [deepep_normal, uccl_normal, deepep_low_latency, uccl_low_latency, deepep_v2,
               nvlink_one_sided, nvlink_two_sided]
    when: {expert_tp: 2..}
    text: cannot split an expert among ranks
  - {backends: *normal, when: {trait: graph}, text: turns CUDA graphs off}
  - backends: *low_latency
    when: {tokens: 1025..}
    text: is not known to run with more than 1024 tokens a rank

notes:
  - backends: [allgather_reducescatter, deepep_normal, uccl_normal, deepep_low_latency,
               uccl_low_latency, deepep_v2, nvlink_one_sided, nvlink_two_sided]
    text: It needs --data-parallel-size above 1.
  - backends: allgather_reducescatter
    when: {expert_tp: 2..}
    text: With expert parallelism vLLM keeps each expert whole, so no setting gives this tp.
  - {backends: deepep_v2, text: "vLLM chooses its SM count, which may not be the one priced."}
  - {backends: *normal, text: vLLM then turns CUDA graphs off.}
  - backends: *low_latency
    unless: {hidden: [2048, 2560, 3072, 4096, 5120, 6144, 7168, 8192]}
    text: vLLM pads the hidden size to the next that the kernels take, which is not priced.

unquantized:
  - {backends: *normal, when: {dtype: nvfp4}}
  - {backends: *low_latency, when: {dtype: nvfp4}}

default:
  - {backends: nvlink_one_sided, when: {sm: 100..109, host.cpu: arm}}
  - {backends: nvlink_one_sided, when: {sm: [100, 103], nodes: 1}}
  - {backends: allgather_reducescatter}

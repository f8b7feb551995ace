# From sglang/srt/arg_groups/moe_hook.py, environ.py and layers/moe/token_dispatcher/.
# Its pplx loads the older pplx-kernels, which were not timed.
format: 1
version: SGLang 1.0.1
options:
  - {backends: allgather_reducescatter, text: "--moe-a2a-backend none --ep-size {ranks}"}
  - backends: &normal [deepep_normal, uccl_normal]
    text: --moe-a2a-backend deepep --deepep-mode normal
  - backends: &low_latency [deepep_low_latency, uccl_low_latency]
    text: --moe-a2a-backend deepep --deepep-mode low_latency
  - {backends: deepep_v2, text: --moe-a2a-backend deepep_v2}
  - {backends: deepep_v2, when: {domains: 2..}, text: --deepep-v2-mode hybrid}
  - {backends: nvlink_one_sided, text: --moe-a2a-backend flashinfer_nvlink_one_sided}

environment:
  - backends: *low_latency
    when: {tokens: 129..}
    text: SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK={tokens}
  - backends: deepep_v2
    when: {tokens: 129..}
    text: SGLANG_DEEPEP_V2_NUM_MAX_DISPATCH_TOKENS_PER_RANK={tokens}
  - {backends: deepep_v2, text: "SGLANG_DEEPEP_V2_NUM_SMS={sms}"}

limits:
  - backends: [deepep_normal, uccl_normal, deepep_low_latency, uccl_low_latency, deepep_v2,
               nvlink_one_sided]
    when: {expert_tp: 2..}
    text: cannot split an expert among ranks
  - {backends: *normal, when: {trait: graph}, text: turns CUDA graphs off}
  - {backends: *low_latency, when: {tokens: 1025..}, text: takes at most 1024 tokens a rank}
  - backends: *low_latency
    unless: {hidden: [2048, 2560, 3072, 4096, 5120, 6144, 7168, 8192]}
    text: takes a hidden size of 2048, 2560, 3072, 4096, 5120, 6144, 7168 or 8192

notes:
  - backends: allgather_reducescatter
    text: Without data-parallel attention SGLang gathers nothing, and sums by an all-reduce.
  - {backends: *normal, text: SGLang then turns CUDA graphs off.}
  - backends: deepep_v2
    text: SGLang allows it only with the deep_gemm runner, and for the models that it has validated.
  - backends: nvlink_one_sided
    text: It needs data-parallel attention, and a FlashInfer or deep_gemm runner.

unquantized:
  - {backends: *normal, when: {dtype: nvfp4}}
  - {backends: *low_latency, when: {dtype: nvfp4}}
  - {backends: allgather_reducescatter, unless: {dtype: nvfp4}}

default:
  - {backends: allgather_reducescatter}

# From tensorrt_llm/_torch/modules/fused_moe/communication/: communication_factory.py (03c36d62),
# deep_ep.py (0d2123af) and deep_ep_low_latency.py (089a489c). It carries its own copy of DeepEP.
format: 1
version: TensorRT-LLM 03c36d62
options:
  - backends: &all [allgather_reducescatter, deepep_normal, deepep_low_latency, nvlink_one_sided,
                    nvlink_two_sided]
    text: "enable_attention_dp: true"

environment:
  - {backends: allgather_reducescatter, text: TRTLLM_FORCE_COMM_METHOD=ALLGATHER}
  - {backends: deepep_normal, text: TRTLLM_FORCE_COMM_METHOD=DEEPEP}
  - backends: deepep_low_latency
    text: TRTLLM_FORCE_COMM_METHOD=DEEPEPLOWLATENCY TRTLLM_DEEP_EP_TOKEN_LIMIT={tokens}
  - {backends: nvlink_one_sided, text: TRTLLM_FORCE_COMM_METHOD=NVLINK_ONE_SIDED}
  - {backends: nvlink_two_sided, text: TRTLLM_FORCE_COMM_METHOD=NVLINK_TWO_SIDED}

limits:
  - backends: [deepep_normal, deepep_low_latency, nvlink_one_sided, nvlink_two_sided]
    when: {expert_tp: 2..}
    text: cannot split an expert among ranks
  - backends: &deepep [deepep_normal, deepep_low_latency]
    when: {network.kind: efa, domains: 2..}
    text: is TensorRT-LLM's own copy, which lacks the patches for EFA
  - {backends: *deepep, when: {nodes: 1}, unless: {ranks: [2, 4, 8]},
     text: "takes 2, 4 or 8 ranks in a node"}
  - backends: *deepep
    when: {nodes: 2..}
    unless: {nodes: [2, 4, 8, 16], ranks_per_node: 8}
    text: takes 2, 4, 8 or 16 nodes of 8 ranks
  - backends: deepep_low_latency
    unless: {hidden: [2048, 2560, 3584, 4096, 5120, 6144, 7168]}
    text: takes a hidden size of 2048, 2560, 3584, 4096, 5120, 6144 or 7168
  - backends: deepep_low_latency
    when: {tokens: 1025..}
    text: is not known to run with more than 1024 tokens a rank

notes:
  - {backends: *all, text: "Set moe_expert_parallel_size to {ranks}."}
  - backends: *deepep
    when: {domains: 2..}
    text: Left alone, TensorRT-LLM first tries NCCL-EP if that is installed, which is not modelled.

unquantized:
  - {backends: deepep_normal, unless: {dtype: nvfp4}}

default:
  - {backends: nvlink_one_sided}
  - {backends: nvlink_two_sided}
  - {backends: deepep_normal}
  - {backends: deepep_low_latency}
  - {backends: allgather_reducescatter}

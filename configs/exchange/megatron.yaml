# From megatron/core/transformer/transformer_config.py and moe/token_dispatcher.py.
# Its hybridep and ncclep are not modelled.
format: 1
version: Megatron-LM 0.20 (d98e8a64)
options:
  - {backends: allgather_reducescatter, text: --moe-token-dispatcher-type allgather}
  - {backends: nccl, text: --moe-token-dispatcher-type alltoall}
  - backends: [deepep_normal, uccl_normal]
    text: >-
      --moe-token-dispatcher-type flex --moe-flex-dispatcher-backend deepep
      --moe-flex-dispatcher-num-sms {sms} --moe-router-dtype fp32

limits:
  - backends: [allgather_reducescatter, nccl]
    when: {even_experts: false}
    text: needs as many experts on every rank

unquantized:
  - {backends: [allgather_reducescatter, nccl, deepep_normal, uccl_normal]}

default:
  - {backends: allgather_reducescatter}

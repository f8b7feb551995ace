# vLLM 0.24. From vllm-project/vllm: all_reduce_utils.py (00d618a), custom_all_reduce.py (016c25b),
# symm_mem.py, allreduce_rms_fusion.py and custom_all_reduce.cuh.
format: 1
tactics:
  - {tactic: nccl}
  - {tactic: nccl_symmetric, when: {ranks: [4, 8..]}, needs: "4 ranks, or 8 or more"}

  # FlashInfer's kernels, which the fusion pass inserts.
  - {tactic: oneshot, when: {trait: fused, sm: 90.., ranks: [2, 4, 8]}, workspace: 64M, fuses: true,
     needs: "a fusion, SM90 or later, and 2, 4 or 8 ranks"}
  - {tactic: twoshot, when: {trait: fused, sm: 90.., ranks: [2, 4, 8]}, workspace: 64M, fuses: true,
     splits_tokens: true}

  # Its own kernels take sizes strictly below 8 MiB.
  - {tactic: oneshot_pull, when: {ranks: [2, 4, 6, 8]}, workspace: 8388607,
     needs: "2, 4, 6 or 8 ranks"}
  - {tactic: twoshot, when: {ranks: [2, 4, 6, 8]}, workspace: 8388607, needs: "2, 4, 6 or 8 ranks"}

  # PyTorch's symmetric memory: the rank count decides which of the two kernels runs.
  - {tactic: multimem, when: {dtype: bf16, sm: 90, ranks: [4, 6, 8]}}
  - {tactic: multimem, when: {dtype: bf16, sm: [100, 103], ranks: [6, 8]},
     needs: "bf16, and 4, 6 or 8 ranks of SM90, or 6 or 8 of SM100 or SM103"}
  - {tactic: twoshot_symm_mem, when: {dtype: bf16, sm: 90, ranks: 2}}
  - {tactic: twoshot_symm_mem, when: {dtype: bf16, sm: [100, 103], ranks: [2, 4]},
     needs: "bf16, and 2 ranks of SM90, or 2 or 4 of SM100 or SM103"}

default_is: that of vLLM 0.24
default:
  - {tactic: oneshot, when: {sm: [90, 100, 103], ranks: 2, size: ..32M}}
  - {tactic: oneshot, when: {sm: 90, ranks: 4, size: ..2M}}
  - {tactic: oneshot, when: {sm: [100, 103], ranks: 4, size: ..4M}}
  - {tactic: oneshot, when: {sm: 90, ranks: 8, size: ..512K}}
  - {tactic: oneshot, when: {sm: 100, ranks: 8, size: ..1M}}
  - {tactic: oneshot, when: {sm: 103, ranks: 8, size: ..2M}}
  - {tactic: twoshot, when: {trait: fused, sm: [90, 100, 103], ranks: 2}}
  - {tactic: twoshot, when: {trait: fused, sm: 100, ranks: 4, size: ..32M}}
  - {tactic: twoshot, when: {trait: fused, sm: 103, ranks: 4}}

  - {tactic: oneshot_pull, when: {sm: 100, ranks: 2, size: ..<2M}}
  - {tactic: oneshot_pull, when: {sm: 103, ranks: 2, size: ..<4M}}
  - {tactic: oneshot_pull, when: {ranks: 2}, unless: {sm: [100, 103]}}
  - {tactic: oneshot_pull, when: {ranks: 4, size: ..<512K}}
  - {tactic: oneshot_pull, when: {ranks: [6, 8], size: ..<256K}}
  - {tactic: twoshot, when: {sm: 90, ranks: 4, size: ..<8M}}
  - {tactic: twoshot, when: {sm: 90, ranks: 6, size: ..<512K}}
  - {tactic: twoshot, when: {sm: 100, ranks: 4, size: ..<2M}}
  - {tactic: twoshot, when: {sm: 100, ranks: [6, 8], size: ..<1M}}
  - {tactic: twoshot, when: {sm: 103, ranks: [4, 8], size: ..<4M}}
  - {tactic: twoshot, when: {sm: 103, ranks: 6}}
  - {tactic: twoshot, when: {size: ..<8M}, unless: {sm: [90, 100, 103]}}

  - {tactic: twoshot_symm_mem, when: {sm: 90, size: ..64M}}
  - {tactic: twoshot_symm_mem, when: {sm: 100, ranks: 2, size: ..8M}}
  - {tactic: twoshot_symm_mem, when: {sm: 103, ranks: 2, size: ..4M}}
  - {tactic: twoshot_symm_mem, when: {ranks: 4, size: ..32M}}
  - {tactic: multimem, when: {size: ..32M}}
  - {tactic: multimem, when: {sm: 90, ranks: [6, 8], size: ..64M}}
  - {tactic: multimem, when: {sm: 100, size: ..128M}}
  - {tactic: multimem, when: {sm: 103, ranks: 8, size: ..64M}}

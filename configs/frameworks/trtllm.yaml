# TensorRT-LLM 1.3 with its autotuner off. From NVIDIA/TensorRT-LLM: allreduceOp.cpp,
# customAllReduceUtils.h (005b299), ops.py and symm_mem_allreduce.py (22abf4b).
format: 1
output_window: true
tactics:
  - {tactic: nccl}
  - {tactic: nccl_symmetric}
  - {tactic: oneshot, when: {ranks: 2}, workspace: 16000000, fuses: true}
  - {tactic: oneshot, when: {ranks: [4, 8, 16]}, workspace: 8000000, fuses: true,
     needs: "2, 4, 8 or 16 ranks"}
  - {tactic: twoshot, when: {ranks: 2}, workspace: 16000000, fuses: true, splits_tokens: true}
  - {tactic: twoshot, when: {ranks: [4, 8, 16]}, workspace: 8000000, fuses: true,
     splits_tokens: true, needs: "2, 4, 8 or 16 ranks"}
  - {tactic: multimem, when: {sm: 90, ranks: 4, size: ..<32M}, unless: {trait: fused}}
  - {tactic: multimem, when: {sm: 90, ranks: [6, 8], size: ..<64M}, unless: {trait: fused}}
  - {tactic: multimem, when: {sm: 100, ranks: [6, 8], size: ..<128M}, unless: {trait: fused},
     needs: "no fusion, and SM90 or SM100 with a rank count and size that SYMM_MEM lists"}
  - {tactic: mnnvl, when: {host.cpu: arm}, fuses: true, needs: an Arm host}

# Its table's cells are raw measurements; these are the crossovers of its unfused rows. Where the
# cells alternate (SM90, 4 ranks), this is its MIN_LATENCY rule.
default_is: that of TensorRT-LLM 1.3 with its autotuner off
default:
  - {tactic: mnnvl}
  - {tactic: nccl_symmetric, when: {hidden: 16384.., ranks: 2, size: ..16000000}}
  - {tactic: nccl_symmetric, when: {hidden: 16384.., size: ..8000000}}
  - {tactic: twoshot, when: {sm: ..99, ranks: 4, tokens: 129..}}
  - {tactic: twoshot, when: {sm: ..99, ranks: 8, size: 512K..}}
  - {tactic: twoshot, when: {sm: 100.., ranks: 4, size: 4M..}}
  - {tactic: twoshot, when: {sm: 100.., ranks: 8, size: 2M..}}
  - {tactic: oneshot}

# Keeps NCCL's symmetric kernels out of AUTO on SM103 (B300, GB300). Off by default.
format: 1
rules:
  - name: sm103-no-symmetric
    for: tactic
    when: {sm: 103}
    exclude: nccl_symmetric
    fallback: nccl
    forbid: symmetric_window
    overrides: trtllm-cache-miss
    reason: >-
      proposed for TensorRT-LLM on SM103; upstream closed the proposal as unnecessary, so this
      rule is off by default
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/18510

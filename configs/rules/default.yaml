# The rules that every choice follows, unless --rules has "none". See docs/rules.md.
format: 1
rules:
  - name: fp8-ring-precision
    when: {dtype: fp8, collective: [allreduce, reducescatter, reduce], ranks: 9..}
    exclude: ring
    fallback: ring
    reason: a long ring rounds an fp8 sum at every hop, so NCCL uses it only as a last resort
    source: NCCL 2.30.7, updateCollCostTable in src/enqueue.cc

  - name: nvls-data-types
    when: {dtype: [fp8, int8], collective: [allreduce, reducescatter]}
    exclude: [nvls, nvls_tree]
    reason: NCCL has no in-switch reduction for 8-bit types
    source: NCCL 2.30.7, ncclNvlsSupported in src/include/device.h

  - name: trtllm-cache-miss
    for: tactic
    unless: {framework: [vllm, sglang]}
    fallback: nccl_symmetric
    reason: TensorRT-LLM's AUTO runs NCCL_SYMMETRIC where its tuning cache has no entry
    source: NVIDIA/TensorRT-LLM, tensorrt_llm/_torch/custom_ops/torch_custom_ops.py

  - name: gb10-no-symmetric
    for: tactic
    when: {sm: 121}
    unless: {framework: [vllm, sglang]}
    exclude: nccl_symmetric
    fallback: nccl
    overrides: trtllm-cache-miss
    reason: TensorRT-LLM disables NCCL_SYMMETRIC on GB10
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/12902

  - name: vllm-batch-invariant
    for: tactic
    when: {framework: vllm, trait: batch_invariant}
    exclude: [nccl_symmetric, oneshot, twoshot_symm_mem, multimem]
    reason: VLLM_BATCH_INVARIANT turns off FlashInfer's all-reduce and symmetric memory
    source: vllm-project/vllm, vllm/distributed/device_communicators/{all_reduce_utils,symm_mem}.py

  # A refit reloads checkpoint-shaped weights into a live engine. See docs/moe.md.
  - name: refit-flashinfer-trtllm
    for: moe
    when: {trait: refit, framework: [vllm, sglang]}
    unless: {framework: vllm, framework_version: 0.21.., dtype: bf16}
    exclude: flashinfer_trtllm
    reason: it turns expert weights into 4-D blocks, so a refit fails; vLLM 0.21 is reported to fix that for bf16
    source: NVIDIA-NeMo/RL pull requests 2873 and 3296

  - name: refit-flashinfer-cutlass
    for: moe
    when: {trait: refit, framework: [vllm, sglang]}
    exclude: flashinfer_cutlass
    reason: it reorders expert weights, so after a refit the output is wrong, with no error; no fixed version is known
    source: NVIDIA-NeMo/RL issue 2618 and pull request 2873

  - name: refit-unproven
    for: moe
    when: {trait: refit, framework: [vllm, sglang]}
    exclude: [flashinfer_cutedsl, deepgemm]
    reason: assumed to break too, as they keep weights or scales in layouts of their own
    source: NVIDIA-NeMo/RL, nemo_rl/models/generation/vllm/refit_loader.py, which takes only Triton's layout

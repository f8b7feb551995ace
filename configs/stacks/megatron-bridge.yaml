description: NVIDIA's Megatron-Bridge, with its tuned recipes
source: assumed, after its recipes for performance, which reduce gradients in bf16
base: megatron-core
gradient_dtype: bf16
exchange: deepep_normal
# Its HybridEP is not modelled. These kernels also write each token straight to its ranks.
exchange_in_domain: nvlink_one_sided

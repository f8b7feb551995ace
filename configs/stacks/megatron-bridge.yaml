description: NVIDIA's Megatron-Bridge, with its tuned recipes
source: assumed, after its recipes for performance, which reduce gradients in bf16
base: megatron-core
gradient_dtype: bf16
exchange: deepep_normal

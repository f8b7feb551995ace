description: NVIDIA's Megatron-LM, with Transformer Engine
source: its defaults, which accumulate gradients in fp32 and dispatch tokens by all-to-all
base: megatron-core

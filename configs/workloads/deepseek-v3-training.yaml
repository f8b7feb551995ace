description: DeepSeek-V3 pre-training, 60 Mi tokens a step, on a multiple of 1,024 GPUs
source: assumed, after the layout and batch with which DeepSeek trained it on 2,048 GPUs
model: deepseek-v3
phase: training
sequence: 4096
batch: 15360
dispatch_dtype: fp8
recompute: selective
layout: {pp: 16, ep: 64, sharding: optimizer}

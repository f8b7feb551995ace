format: 1
model: model.yaml
phase: training
batch: 256
micro_batch: 2
sequence: 2048
sequence_parallel: false
dtype: fp32
weight_dtype: bf16
gradient_dtype: fp16
dispatch_dtype: fp8
layout: {tp: 2, pp: 3, ep: 4, dp: 8, sharding: optimizer}

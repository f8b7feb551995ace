description: Llama-3-70B pre-training, 16 Mi tokens a step
source: assumed; a layout and batch that are usual for this model in Megatron-LM
model: llama-3-70b
phase: training
sequence: 8192
batch: 2048
layout: {tp: 8, pp: 4, sharding: optimizer}

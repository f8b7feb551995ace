format: 1
model: mixtral-8x7b
batch: 64
sequence: 4096
stack: nanotron-0.4
precision: fp8
exchange: deepep_normal
layout: {tp: 2, pp: 4, vp: 2, cp: 2, ep: 8, hsdp: 4, recompute: selective, micro_batch: 2}

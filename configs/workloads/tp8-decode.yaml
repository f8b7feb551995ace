description: Llama-3-70B at TP=8, one new token for each of 64 sequences
source: assumed
model: llama-3-70b
phase: decode
batch: 64
layout: {tp: 8}

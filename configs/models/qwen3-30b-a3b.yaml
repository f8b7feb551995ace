name: Qwen3-30B-A3B
source: config.json of Qwen/Qwen3-30B-A3B, as quoted by third parties
dtype: bf16
layers: 48
hidden: 2048
vocabulary: 151936
heads: 32
kv_heads: 4
head_size: 128
experts: 128
topk: 8
expert_intermediate: 768

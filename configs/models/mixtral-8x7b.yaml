name: Mixtral-8x7B
source: config.json of mistralai/Mixtral-8x7B-v0.1, as copied in ai-dynamo/aiconfigurator
dtype: bf16
layers: 32
hidden: 4096
vocabulary: 32000
heads: 32
kv_heads: 8
head_size: 128
experts: 8
topk: 2
expert_intermediate: 14336

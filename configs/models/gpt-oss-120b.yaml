name: gpt-oss-120b
source: config.json of openai/gpt-oss-120b, as quoted by third parties
dtype: w4a16_mxfp4
layers: 36
hidden: 2880
vocabulary: 201088
heads: 64
kv_heads: 8
head_size: 64
experts: 128
topk: 4
expert_intermediate: 2880
window: 128
window_layers: 18

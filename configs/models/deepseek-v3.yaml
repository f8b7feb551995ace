name: DeepSeek-V3
source: config.json of deepseek-ai/DeepSeek-V3.1, which has V3's dimensions, as copied in ai-dynamo/aiconfigurator
dtype: fp8_block
layers: 61
hidden: 7168
vocabulary: 129280
heads: 128
kv_heads: 128
head_size: 128
query_rank: 1536
kv_rank: 512
rope_size: 64
intermediate: 18432
moe_layers: 58
experts: 256
topk: 8
shared_experts: 1
expert_intermediate: 2048

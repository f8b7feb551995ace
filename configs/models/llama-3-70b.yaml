name: Llama-3-70B
source: config.json of meta-llama/Llama-3.3-70B-Instruct, which has Llama 3's dimensions, as copied in ai-dynamo/aiconfigurator
dtype: bf16
layers: 80
hidden: 8192
vocabulary: 128256
heads: 64
kv_heads: 8
head_size: 128
intermediate: 28672

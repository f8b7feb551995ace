description: Hugging Face's nanotron
source: huggingface/nanotron, whose build_model() gives each stage an equal share of the weights
stages: weights

description: MosaicML's Composer, as llm-foundry runs it
source: assumed; llm-foundry's benchmarks reduce gradients in either precision
gradient_dtype: bf16

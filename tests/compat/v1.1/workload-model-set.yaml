format: 1
model: model-hybrid.yaml
model_set: {experts: 32}
sequence: 128
batch: 128

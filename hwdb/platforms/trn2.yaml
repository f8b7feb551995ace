format: 1
name: trn2
description: AWS trn2.48xlarge, 16 Trainium2 chips of 4 logical cores with 3200 Gb/s of EFA v3
aliases: [trn2.48xlarge]

accelerator:
  model: Trainium2
  count: 64
  cores: 4
  sm: 0
  memory_bandwidth: 2900 GB/s
  memory: 96 GiB
  bf16_flops: 667 TFLOP/s
  fp8_flops: 1299 TFLOP/s
scale_up:
  kind: torus
  bandwidth: 512 GB/s
network:
  kind: efa
  nics: 16
  bandwidth: 200 Gb/s
  latency: 15 us
runtime:
  kind: neuron

sources:
  accelerator: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), hardware pages
  scale_up: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), hardware pages
  runtime: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), collectives pages
  scale_up.bandwidth: assumed, reading the 1024 GB/s of NeuronLink v3 within an instance as both directions
  network: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), Trn2 architecture
  network.latency: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), collectives page

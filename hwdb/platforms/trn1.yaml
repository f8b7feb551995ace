format: 1
name: trn1
description: AWS trn1.32xlarge, 16 Trainium chips of 2 cores with 800 Gb/s of EFA v2
aliases: [trn1.32xlarge]

accelerator:
  model: Trainium
  count: 32
  cores: 2
  sm: 0
  memory_bandwidth: 880 GB/s
  memory: 32 GiB
  bf16_flops: 190 TFLOP/s
  fp8_flops: 190 TFLOP/s
scale_up:
  kind: torus
  bandwidth: 384 GB/s
network:
  kind: efa
  nics: 8
  bandwidth: 100 Gb/s
  latency: 20 us
runtime:
  kind: neuron
  flat_ring: true

sources:
  accelerator: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), hardware pages
  scale_up: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), hardware pages
  runtime: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), collectives pages
  scale_up.bandwidth: assumed, reading the 384 GB/s of NeuronLink v2 as one direction
  network: AWS Neuron documentation (aws-neuron/aws-neuron-sdk); AWS EFA documentation, as quoted by third parties
  network.latency: assumed, as EFA v2 on p5

format: 1
name: trn3
description: AWS Trn3 Gen1 UltraServer, 4 servers of 16 Trainium3 chips on one switched fabric
aliases: [trn3-ultra]

accelerator:
  model: Trainium3
  count: 64
  cores: 4
  sm: 0
  memory_bandwidth: 4900 GB/s
  memory: 144 GiB
  bf16_flops: 671 TFLOP/s
  fp8_flops: 2517 TFLOP/s
  fp4_flops: 2517 TFLOP/s
scale_up:
  kind: switch
  bandwidth: 1280 GB/s
  nodes: 4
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
  accelerator.count: assumed, 4 logical cores per chip as on Trainium2
  accelerator.cores: assumed, as on Trainium2
  scale_up.bandwidth: assumed, reading the 2560 GB/s of NeuronLink v4 as both directions
  network: assumed, the documented 12,800 Gb/s per UltraServer split as on trn2
  network.latency: assumed, as on trn2

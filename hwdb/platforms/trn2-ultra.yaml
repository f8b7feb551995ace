format: 1
name: trn2-ultra
description: AWS Trn2 UltraServer, 4 trn2u.48xlarge joined by NeuronLink in a 4 x 4 x 4 torus
aliases: [trn2u.48xlarge]
extends: trn2

scale_up:
  nodes: 4
  between_nodes: 128 GB/s

sources:
  scale_up.nodes: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), Trn2 architecture
  scale_up.between_nodes: assumed, reading the 256 GB/s between instances as both directions

format: 1
name: trn1n
description: AWS trn1n.32xlarge, as trn1 with 1600 Gb/s of EFA v2
aliases: [trn1n.32xlarge]
extends: trn1

network:
  nics: 16

sources:
  network.nics: AWS Neuron documentation (aws-neuron/aws-neuron-sdk), multi-node set-up

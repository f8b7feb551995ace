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
default_profile: published
profiles:
  published:
    model: 1
    parent: "trn2:published"
    fitted_to: trainium.csv (neuron-docs)
    rows: 39
    error: {median: 19.6%, p90: 56.8%}
    held_out_error: {median: 20.7%, p90: 55.3%}
    latency_spread: 61.7%
    bandwidth_spread: 42.7%
    tie_margin: 29.3%
    fitted:
      neuron.step: 12.212 us
      neuron.exchange: 15.968
      neuron.stream_efficiency: 0.28389
    inherited:
      neuron.reduce: 1.4774
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 1 KiB..16 MiB}
      - {collective: allreduce, algorithm: single_step_mesh, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 64 MiB..64 MiB}
      - {collective: allreduce, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 2, bytes: 256 MiB..1 GiB}
      - {collective: allreduce, algorithm: hier_mesh, protocol: simple, nodes: 2, ranks_per_node: 32, bytes: 8 B..1 GiB}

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
default_profile: published
profiles:
  published:
    model: 1
    parent: "trn2:datasheet"
    fitted_to: trainium.csv (xpu-perf)
    rows: 36
    error: {median: 3.25%, p90: 13.3%}
    held_out_error: {median: 6.1%, p90: 14.7%}
    latency_spread: 23.1%
    bandwidth_spread: 18.3%
    tie_margin: 8.62%
    fitted:
      neuron.step: 1.9951 us
      neuron.stream_efficiency: 0.79828
      neuron.reduce: 1.4774
    coverage:
      - {collective: allgather, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 1 MiB..1 MiB}
      - {collective: allgather, algorithm: rdh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 2 MiB..16 MiB}
      - {collective: allgather, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 32 MiB..2 GiB}
      - {collective: allreduce, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 1 MiB..1 MiB}
      - {collective: allreduce, algorithm: rdh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 2 MiB..16 MiB}
      - {collective: allreduce, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 32 MiB..2 GiB}
      - {collective: reducescatter, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 1 MiB..1 MiB}
      - {collective: reducescatter, algorithm: rdh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 2 MiB..16 MiB}
      - {collective: reducescatter, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 32 MiB..2 GiB}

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
default_profile: published
profiles:
  published:
    model: 1
    parent: "trn3:datasheet"
    fitted_to: trainium.csv (inferencex)
    rows: 210
    error: {median: 4.57%, p90: 21.4%}
    held_out_error: {median: 5.28%, p90: 23.8%}
    latency_spread: 30.3%
    bandwidth_spread: 15.9%
    tie_margin: 7.46%
    fitted:
      neuron.step: 0.98358 us
      neuron.launch: 5.8256
      neuron.exchange: 1.6288
      neuron.node_hop: 3.2606
      neuron.peer: 0.026173
      neuron.exchange_efficiency: 0.34183
      neuron.reduce: 1.2959
      neuron.link_efficiency: 0.35915
      neuron.alltoall_efficiency: 0.27589
    coverage:
      - {collective: allgather, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 512 B..16 MiB}
      - {collective: allgather, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 32 MiB..4 GiB}
      - {collective: allgather, algorithm: mesh, protocol: simple, nodes: 4, ranks_per_node: 64, bytes: 1 KiB..64 MiB}
      - {collective: allgather, algorithm: kangaring, protocol: simple, nodes: 4, ranks_per_node: 64, bytes: 128 MiB..4 GiB}
      - {collective: allreduce, algorithm: single_step_mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 8 B..4 KiB}
      - {collective: allreduce, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 8 KiB..8 MiB}
      - {collective: allreduce, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 16 MiB..4 GiB}
      - {collective: allreduce, algorithm: single_step_mesh, protocol: simple, nodes: 2..4, ranks_per_node: 64, bytes: 8 B..4 KiB}
      - {collective: allreduce, algorithm: mesh, protocol: simple, nodes: 2..4, ranks_per_node: 64, bytes: 4 KiB..32 MiB}
      - {collective: allreduce, algorithm: kangaring, protocol: simple, nodes: 2..4, ranks_per_node: 64, bytes: 32 MiB..4 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 512 B..4 GiB}
      - {collective: reducescatter, algorithm: mesh, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 128 B..8 MiB}
      - {collective: reducescatter, algorithm: kangaring, protocol: simple, nodes: 1, ranks_per_node: 64, bytes: 16 MiB..4 GiB}
      - {collective: reducescatter, algorithm: mesh, protocol: simple, nodes: 4, ranks_per_node: 64, bytes: 1 KiB..32 MiB}
      - {collective: reducescatter, algorithm: kangaring, protocol: simple, nodes: 4, ranks_per_node: 64, bytes: 64 MiB..4 GiB}

format: 1
name: lab
description: A made-up cluster
aliases: [lab.large]
accelerator: {model: G1, count: 8, cores: 1, sm: 90, memory_bandwidth: 3 TB/s, memory: 96 GiB,
  bf16_flops: 800 TFLOP/s, fp8_flops: 1600 TFLOP/s, fp4_flops: none}
scale_up: {kind: nvswitch, bandwidth: 400 GB/s, between_nodes: none, nodes: 1, reduces: false}
host: {cpu: amd, sockets: 4, pcie_bandwidth: 60 GB/s, accelerators_per_switch: 2, nested_switches: true}
network: {kind: roce, nics: 4, bandwidth: 400 Gb/s, oversubscription: 1.5, latency: 7 us,
  gpudirect: true, ordered: true, reduces: false, eager_limit: 4K, stripe_size: 64K}
runtime: {kind: nccl, flat_ring: false}
nccl: {net_latency: 11 us, buffer_size: 8M, p2p_chunk: 256K, nvls_chunk: 512K, nvls_tree_chunk: 1M}
vendor_tuner: {name: lab-tuner, min_nodes: 3, allreduce: [1, 8]}
sources:
  network.latency: assumed, as in the next rack
default_profile: winter
profiles:
  autumn: {}
  winter:
    model: 1
    parent: "p5en:2026"
    library: "2.28.9"
    fitted_to: winter.csv
    rows: 40
    error: {median: 2%, p90: 6%}
    held_out_error: {median: 3%, p90: 9%}
    latency_spread: 20%
    bandwidth_spread: 10%
    tie_margin: 4%
    borrowed: false
    fitted: {scale_up.efficiency: 0.75, ring.rate.ll: 16 GB/s}
    inherited: {launch.net: 2.5 us}
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2..16, ranks_per_node: 8, channels: 4..32, bytes: 8 B..1 GiB}

format: 1
name: hgx-b300
description: HGX B300 with an 800 Gb/s NIC per GPU
aliases: [dgx-b300]

accelerator:
  model: B300
  count: 8
  sm: 103
  memory_bandwidth: 7750 GB/s
  memory: 275040 MiB
  bf16_flops: 2250 TFLOP/s
  fp8_flops: 4500 TFLOP/s
  fp4_flops: 14000 TFLOP/s
scale_up:
  kind: nvswitch
  bandwidth: 900 GB/s
host:
  cpu: intel
  sockets: 2
  pcie_bandwidth: 121 GB/s
  accelerators_per_switch: 1
network:
  kind: infiniband
  nics: 8
  bandwidth: 800 Gb/s
  latency: 3 us

sources:
  accelerator: ai-dynamo/aiconfigurator system files; stas00/ml-engineering
  scale_up: stas00/ml-engineering, NVLink tables
  host: assumed; the host is the vendor's choice
  host.accelerators_per_switch: assumed, one NIC beside each GPU
  host.pcie_bandwidth: ai-dynamo/aiconfigurator system files, PCIe 6 x16
  network: NVIDIA HGX AI Factory reference architecture
  network.kind: assumed; ConnectX-8 also runs RoCE
  network.latency: assumed, typical of InfiniBand through two switch levels
default_profile: published
profiles:
  published:
    model: 1
    parent: "dgx-b200:published"
    library: "2.30.7"
    fitted_to: "single-node.csv, infiniband.csv (aiconfigurator, oci-quickstarts, nccl-ebpf)"
    rows: 269
    error: {median: 3.04%, p90: 7.86%}
    held_out_error: {median: 3.28%, p90: 9.16%}
    latency_spread: 12%
    bandwidth_spread: 16.3%
    tie_margin: 5%
    fitted:
      scale_up.skew: 6.5233 us
      ring.rate.simple: 24.65 GB/s
      nvls.efficiency: 0.5325
      p2p.rate: 21.059 GB/s
      net.efficiency: 0.97929
      ring.contention: 0.75526
      p2p.net_efficiency: 0.98541
    inherited:
      launch: 7.2456 us
      launch.simple: 6.4634 us
      scale_up.hop.ll: 1.2434 us
      scale_up.hop.simple: 10.645 us
      scale_up.efficiency: 0.78804
      ring.chain_exposed: 0.025078
      nvls.latency: 11.815 us
      p2p.launch: 8.9675 us
      p2p.peer: 0.33163 us
      p2p.simple: 3.6876 us
      launch.net: 7.8981 us
      net.hop: 0.44516
      net.hop.ll128: 1.3756 us
      net.hop.simple: 5.5749 us
      net.credit.ll: 0.34386
      net.credit.ll128: 0.91876
      net.credit.simple: 0.65224
      net.ramp.ll: 5.4175 us
      net.ramp.ll128: 5.6583 us
      net.ramp.simple: 20.417 us
      net.ramp_size: 26.928 KiB
      net.rendezvous: 0.0080736
      net.message.ll: 0.74067 us
      net.message.ll128: 2.1103 us
      net.message.simple: 1.1441 us
      net.queueing: 0.070037
      net.posting: 0.069365
      net.host_rate: 83.908 GB/s
      ring.net_rate.ll: 11.59 GB/s
      ring.net_rate.ll128: 29.609 GB/s
      ring.net_rate.simple: 22.867 GB/s
      tree.rate.ll: 3.4015 GB/s
      tree.rate.ll128: 12.088 GB/s
      tree.rate.simple: 17.864 GB/s
      tree.hop.ll: 1.2772 us
      tree.hop.ll128: 3.2151 us
      tree.hop.simple: 2.4449 us
      tree.fan: 0.87206
      tree.chain_rate: 26.748 GB/s
      tree.level: 0.10639 us
      tree.efficiency: 0.78258
      tree.contention: 0.49173
      nvls_tree.latency: 2.6216 us
      p2p.net_chunk: 3.4685 us
    coverage:
      - {collective: allgather, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: allgather, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..4 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 4 MiB..512 MiB}
      - {collective: allreduce, algorithm: nvls, protocol: simple, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..8 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..128 KiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 64 KiB..8 GiB}
      - {collective: reducescatter, algorithm: ring, protocol: ll, nodes: 1, ranks_per_node: 2..8, bytes: 512 B..8 MiB}
      - {collective: reducescatter, algorithm: ring, protocol: simple, nodes: 1, ranks_per_node: 2..8, bytes: 8 MiB..512 MiB}
      - {collective: allreduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 GiB..16 GiB}
      - {collective: alltoall, algorithm: p2p, protocol: simple, nodes: 2, ranks_per_node: 8, bytes: 8 GiB..8 GiB}
      - {collective: allreduce, algorithm: ring, protocol: ll128, nodes: 1, ranks_per_node: 8, bytes: 4 MiB..32 MiB}

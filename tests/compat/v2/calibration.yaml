format: 1
name: lab
extends: p5
profiles:
  spring:
    model: 2
    vendor_tuner: "1.21.1"
    rows: 40
    published: true
    latency_spread: 20%
    bandwidth_spread: 10%
    skew: 25%
    fitted: {launch.graph: 3 us}
    inherited: {pat.overlap: 0.5}
    coverage:
      - {collective: allreduce, algorithm: ring, protocol: ll, nodes: 2..16, ranks_per_node: 8, bytes: 8 B..1 GiB, unforced: true}
      - {collective: allreduce, algorithm: tree, protocol: ll, nodes: 2, ranks_per_node: 8, bytes: 8 B..1 GiB, settings: 1941826946}

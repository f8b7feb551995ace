format: 1
extends: p5en
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 90
    accelerator.memory_bandwidth: 4800 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 450 GB/s
    scale_up.nodes: 1
    network.kind: efa
    network.nics: 16
    network.bandwidth: 200 Gb/s
    network.oversubscription: 1
    network.latency: 18 us
  fitted_to: runs.csv
  profiles:
    pplx/combine/network:
      model: 1
      rows: 24
      error: {median: 2%, p90: 6%}
      held_out_error: {median: 3%, p90: 11%}
      fitted:
        floor: 20 us
        floor_growth: 0.25
        expert: 0.01 us
        warp_rate: 5 GB/s
        nvlink_efficiency: 0.8
        nvlink_crowding: 0.02
        copy_rate: 30 GB/s
        copy: 0.1 us
        pass_rate: 10 GB/s
        conversion: 1.5
        sm_crowding: 0.05
        sharpness: 3
        overlap: 1.25
        trips: 6
        trip_growth: 0.5
        peer: 0.4 us
        nic_efficiency: 0.9
        message: 0.06 us
        forwarding: 2
        forwarding_growth: 0.2
        nic_sharpness: 5
      coverage: {ranks: 16..32, tokens: 8..512, tokens_at_most_ranks: 8..64, copy_bytes: 8192, topk: 6}

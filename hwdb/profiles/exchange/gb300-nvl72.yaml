format: 1
name: gb300-nvl72
extends: gb300-nvl72
exchange:
  fitted_on:
    accelerator.count: 4
    accelerator.sm: 103
    accelerator.memory_bandwidth: 8000 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 900 GB/s
    scale_up.nodes: 18
    network.kind: infiniband
    network.nics: 4
    network.bandwidth: 800 Gb/s
    network.oversubscription: 1
    network.latency: 3 us
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch:
      model: 1
      rows: 72
      published: true
      error: {median: 7.55%, p90: 18.3%}
      held_out_error: {median: 8.93%, p90: 18.6%}
      fitted:
        floor: 37.44 us
        floor_growth: 0.1112
        expert: 0.001847 us
        warp_rate: 4.842 GB/s
        nvlink_efficiency: 0.9477
        nvlink_crowding: 0.03
        copy_rate: 47.88 GB/s
        copy: 0.2634 us
        pass_rate: 14.61 GB/s
        conversion: 0.9726
        sm_crowding: 0.06785
        sharpness: 2.493
        overlap: 0.9504
      inherited:
        trips: 8.759
        trip_growth: 0.9652
        peer: 0.2648 us
        nic_efficiency: 0.9465
        message: 0.02913 us
        forwarding: 1.355
        forwarding_growth: 0.1035
        nic_sharpness: 8.956
      coverage: {ranks: 4, tokens: 1..131072, tokens_at_most_ranks: 1..131072, copy_bytes: 2112..7392, topk: 1..22, sms: 4..24}
    deepep_normal/combine:
      model: 1
      rows: 72
      published: true
      error: {median: 4.87%, p90: 17.2%}
      held_out_error: {median: 5.03%, p90: 17.3%}
      fitted:
        floor: 28.57 us
        floor_growth: 0.1991
        expert: 0.008466 us
        warp_rate: 0.7228 GB/s
        nvlink_efficiency: 0.9999
        nvlink_crowding: 0.03
        copy_rate: 42.87 GB/s
        copy: 0.2727 us
        pass_rate: 7.87 GB/s
        conversion: 1
        sm_crowding: 0.105
        sharpness: 2.165
        overlap: 0.9466
      inherited:
        trips: 10.34
        trip_growth: 0.5627
        peer: 0.6 us
        nic_efficiency: 0.8388
        message: 0.0302 us
        forwarding: 1.821
        forwarding_growth: 0.1286
        nic_sharpness: 8.7
      coverage: {ranks: 4, tokens: 1..131072, tokens_at_most_ranks: 1..131072, copy_bytes: 4096..14336, topk: 1..22, sms: 4..24}
    deepep_low_latency/dispatch:
      model: 1
      rows: 110
      published: true
      error: {median: 3.13%, p90: 13%}
      held_out_error: {median: 3.18%, p90: 14.2%}
      fitted:
        floor: 13.35 us
        floor_growth: 0.5406
        expert: 0.02463 us
        warp_rate: 5.601 GB/s
        nvlink_efficiency: 0.8008
        nvlink_crowding: 0.03
        copy_rate: 4.974 GB/s
        copy: 0.1799 us
        pass_rate: 5.79 GB/s
        conversion: 1.28
        sm_crowding: 0.03421
        sharpness: 5.209
        overlap: 1.18
      inherited:
        trips: 3.892
        trip_growth: 0.492
        peer: 0.02911 us
        nic_efficiency: 0.9531
        message: 0.02602 us
        forwarding: 1.305
        forwarding_growth: 0.1
        nic_sharpness: 3.989
      coverage: {ranks: 4, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 2112..7392, topk: 1..10}
    deepep_low_latency/combine:
      model: 1
      rows: 110
      published: true
      error: {median: 4.27%, p90: 11.8%}
      held_out_error: {median: 4.34%, p90: 12%}
      fitted:
        floor: 13.94 us
        floor_growth: 0.4915
        expert: 0.01788 us
        warp_rate: 9.665 GB/s
        nvlink_efficiency: 0.6212
        nvlink_crowding: 0.03
        copy_rate: 37.52 GB/s
        copy: 0.02557 us
        pass_rate: 20.25 GB/s
        conversion: 1
        sm_crowding: 0.02847
        sharpness: 2.916
        overlap: 1.109
      inherited:
        trips: 4.269
        trip_growth: 0.2001
        peer: 0.01418 us
        nic_efficiency: 0.9343
        message: 0.03808 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.956
      coverage: {ranks: 4, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 4096..14336, topk: 1..10}

format: 1
name: dgx-b200
extends: dgx-b200
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 100
    accelerator.memory_bandwidth: 7700 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 900 GB/s
    scale_up.nodes: 1
    network.kind: infiniband
    network.nics: 8
    network.bandwidth: 400 Gb/s
    network.oversubscription: 1
    network.latency: 3 us
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch:
      model: 1
      rows: 72
      published: true
      error: {median: 4.59%, p90: 15%}
      held_out_error: {median: 5.48%, p90: 15%}
      fitted:
        floor: 32.49 us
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
      coverage: {ranks: 8, tokens: 1..131072, tokens_at_most_ranks: 1..131072, copy_bytes: 2112..7392, topk: 1..22, sms: 4..24}
    deepep_normal/combine:
      model: 1
      rows: 72
      published: true
      error: {median: 4.88%, p90: 12%}
      held_out_error: {median: 5.43%, p90: 13.3%}
      fitted:
        floor: 31.17 us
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
      coverage: {ranks: 8, tokens: 1..131072, tokens_at_most_ranks: 1..131072, copy_bytes: 4096..14336, topk: 1..22, sms: 4..24}
    deepep_low_latency/dispatch:
      model: 1
      rows: 110
      published: true
      error: {median: 2.48%, p90: 10.1%}
      held_out_error: {median: 2.86%, p90: 10.4%}
      fitted:
        floor: 13.87 us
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
      coverage: {ranks: 8, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 2112..7392, topk: 1..10}
    deepep_low_latency/combine:
      model: 1
      rows: 110
      published: true
      error: {median: 3.58%, p90: 9.78%}
      held_out_error: {median: 3.8%, p90: 9.8%}
      fitted:
        floor: 14.12 us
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
      coverage: {ranks: 8, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 4096..14336, topk: 1..10}

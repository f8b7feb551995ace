format: 1
name: gb200-nvl72
extends: gb200-nvl72
exchange:
  fitted_on:
    accelerator.count: 4
    accelerator.sm: 100
    accelerator.memory_bandwidth: 8000 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 900 GB/s
    scale_up.nodes: 18
    network.kind: infiniband
    network.nics: 4
    network.bandwidth: 400 Gb/s
    network.oversubscription: 1
    network.latency: 3 us
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch:
      model: 1
      rows: 72
      published: true
      error: {median: 4.99%, p90: 14.8%}
      held_out_error: {median: 5.77%, p90: 14.8%}
      fitted:
        floor: 34.2 us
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
      error: {median: 3.49%, p90: 16.5%}
      held_out_error: {median: 3.69%, p90: 19.5%}
      fitted:
        floor: 30.26 us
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
      error: {median: 2.58%, p90: 10.7%}
      held_out_error: {median: 2.78%, p90: 11.5%}
      fitted:
        floor: 13.63 us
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
      error: {median: 4.44%, p90: 9.71%}
      held_out_error: {median: 4.41%, p90: 10.5%}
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
    nvlink_one_sided/dispatch:
      model: 1
      rows: 158
      published: true
      error: {median: 3.96%, p90: 11.3%}
      held_out_error: {median: 4.11%, p90: 12.3%}
      fitted:
        floor: 16.08 us
        floor_growth: 0.1499
        expert: 0.004084 us
        warp_rate: 38.01 GB/s
        nvlink_efficiency: 0.74
        nvlink_crowding: 0.03506
        copy_rate: 17.43 GB/s
        copy: 0.13 us
        pass_rate: 12.4 GB/s
        conversion: 1.043
        sm_crowding: 0.03166
        sharpness: 3.994
        overlap: 1.12
      coverage: {ranks: 2..64, tokens: 1..65536, tokens_at_most_ranks: 1..2048, copy_bytes: 4032..14336, topk: 8}
    nvlink_one_sided/combine:
      model: 1
      rows: 156
      published: true
      error: {median: 4.08%, p90: 13.9%}
      held_out_error: {median: 4.57%, p90: 14.6%}
      fitted:
        floor: 21.22 us
        floor_growth: 0.2291
        expert: 0.002633 us
        warp_rate: 14.81 GB/s
        nvlink_efficiency: 0.7217
        nvlink_crowding: 0.01862
        copy_rate: 25.7 GB/s
        copy: 0.0498 us
        pass_rate: 14.47 GB/s
        conversion: 1
        sm_crowding: 0.03001
        sharpness: 4.012
        overlap: 1.239
      coverage: {ranks: 2..64, tokens: 1..65536, tokens_at_most_ranks: 1..2048, copy_bytes: 14336, topk: 8}
    nvlink_two_sided/dispatch:
      model: 1
      rows: 449
      published: true
      error: {median: 2.43%, p90: 6.14%}
      held_out_error: {median: 2.48%, p90: 6.27%}
      fitted:
        floor: 23.34 us
        floor_growth: 0.09275
        expert: 0.004459 us
        warp_rate: 16.1 GB/s
        nvlink_efficiency: 0.6566
        nvlink_crowding: 0.05535
        copy_rate: 41.78 GB/s
        copy: 0.6223 us
        pass_rate: 2.038 GB/s
        conversion: 0.7558
        sm_crowding: 0.03528
        sharpness: 2.979
        overlap: 1.013
      coverage: {ranks: 2..64, tokens: 1..65536, tokens_at_most_ranks: 1..65536, copy_bytes: 4032..14336, topk: 8}
    nvlink_two_sided/combine:
      model: 1
      rows: 294
      published: true
      error: {median: 3.37%, p90: 10.4%}
      held_out_error: {median: 3.63%, p90: 10%}
      fitted:
        floor: 14.06 us
        floor_growth: 0.1494
        expert: 0.004417 us
        warp_rate: 105.5 GB/s
        nvlink_efficiency: 0.7467
        nvlink_crowding: 0.08575
        copy_rate: 30.79 GB/s
        copy: 1.38 us
        pass_rate: 1.584 GB/s
        conversion: 1.808
        sm_crowding: 0.03789
        sharpness: 2.322
        overlap: 1.098
      coverage: {ranks: 2..64, tokens: 1..65536, tokens_at_most_ranks: 4..65536, copy_bytes: 4032..14336, topk: 8}

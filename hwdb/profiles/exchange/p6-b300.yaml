format: 1
name: p6-b300
extends: p6-b300
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 103
    accelerator.memory_bandwidth: 7750 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 900 GB/s
    scale_up.nodes: 1
    network.kind: efa
    network.nics: 16
    network.bandwidth: 400 Gb/s
    network.oversubscription: 1
    network.latency: 18 us
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch/network:
      model: 1
      rows: 3
      published: true
      error: {median: 1.6%, p90: 3.46%}
      held_out_error: {median: 10%, p90: 31%}
      fitted:
        floor: 34.08 us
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
        trips: 6.981
        trip_growth: 0.8838
        peer: 0.2847 us
        nic_efficiency: 0.8074
        message: 0.02966 us
        forwarding: 0.8337
        forwarding_growth: 0.1035
        nic_sharpness: 6.303
      coverage: {ranks: 16..128, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    deepep_normal/combine/network:
      model: 1
      rows: 2
      published: true
      error: {median: 3.42%, p90: 3.5%}
      held_out_error: {median: 49.4%, p90: 81.9%}
      fitted:
        floor: 30.04 us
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
        trips: 8.77
        trip_growth: 0.6796
        peer: 0.4222 us
        nic_efficiency: 0.722
        message: 0.0308 us
        forwarding: 0.9048
        forwarding_growth: 0.1286
        nic_sharpness: 6.084
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_normal/dispatch/network:
      model: 1
      rows: 2
      published: true
      error: {median: 1.06%, p90: 1.65%}
      held_out_error: {median: 0.706%, p90: 0.991%}
      fitted:
        floor: 30.05 us
        floor_growth: 0.1112
        expert: 0.001832 us
        warp_rate: 4.913 GB/s
        nvlink_efficiency: 0.9492
        nvlink_crowding: 0.03
        copy_rate: 57.17 GB/s
        copy: 0.4258 us
        pass_rate: 14.17 GB/s
        conversion: 0.987
        sm_crowding: 0.06773
        sharpness: 2.638
        overlap: 0.9802
        trips: 6.18
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.8674
        message: 0.02415 us
        forwarding: 1.396
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_normal/combine/network:
      model: 1
      rows: 2
      published: true
      error: {median: 1.63%, p90: 2.65%}
      held_out_error: {median: 9.72%, p90: 12.3%}
      fitted:
        floor: 28.11 us
        floor_growth: 0.1991
        expert: 0.008379 us
        warp_rate: 0.8058 GB/s
        nvlink_efficiency: 0.9973
        nvlink_crowding: 0.03
        copy_rate: 36.43 GB/s
        copy: 0.1888 us
        pass_rate: 6.71 GB/s
        conversion: 1
        sm_crowding: 0.1028
        sharpness: 2.47
        overlap: 1.011
        trips: 7.193
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8731
        message: 0.02558 us
        forwarding: 2.396
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}

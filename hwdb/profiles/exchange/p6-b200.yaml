format: 1
name: p6-b200
extends: p6-b200
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 100
    accelerator.memory_bandwidth: 7700 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 900 GB/s
    scale_up.nodes: 1
    network.kind: efa
    network.nics: 8
    network.bandwidth: 400 Gb/s
    network.oversubscription: 1
    network.latency: 18 us
  fitted_to: exchange.csv
  profiles:
    uccl_normal/dispatch:
      model: 1
      rows: 1
      published: true
      error: {median: 0.364%, p90: 0.364%}
      held_out_error: {median: 18.6%, p90: 18.6%}
      fitted:
        floor: 28.66 us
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
      inherited:
        trips: 6.257
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.8403
        message: 0.02483 us
        forwarding: 1.5
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 8, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 7392, topk: 8, sms: 24}
    uccl_normal/dispatch/network:
      model: 1
      rows: 2
      published: true
      error: {median: 0.42%, p90: 0.744%}
      held_out_error: {median: 9.15%, p90: 11.6%}
      fitted:
        floor: 28.66 us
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
        trips: 6.257
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.8403
        message: 0.02483 us
        forwarding: 1.5
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 16..24, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 7392, topk: 8, sms: 24}
    uccl_normal/combine:
      model: 1
      rows: 1
      published: true
      error: {median: 1.43%, p90: 1.43%}
      held_out_error: {median: 3.96%, p90: 3.96%}
      fitted:
        floor: 29.19 us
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
      inherited:
        trips: 7.249
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8574
        message: 0.02651 us
        forwarding: 2.382
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 8, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_normal/combine/network:
      model: 1
      rows: 2
      published: true
      error: {median: 0.81%, p90: 0.951%}
      held_out_error: {median: 4.81%, p90: 6.9%}
      fitted:
        floor: 29.19 us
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
        trips: 7.249
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8574
        message: 0.02651 us
        forwarding: 2.382
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 16..24, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_low_latency/dispatch/network:
      model: 1
      rows: 2
      published: true
      error: {median: 15.2%, p90: 16.3%}
      held_out_error: {median: 51.9%, p90: 60.3%}
      fitted:
        floor: 11.56 us
        floor_growth: 0.5406
        expert: 0.01929 us
        warp_rate: 5.871 GB/s
        nvlink_efficiency: 0.8009
        nvlink_crowding: 0.03
        copy_rate: 5.003 GB/s
        copy: 0.1796 us
        pass_rate: 5.79 GB/s
        conversion: 1.28
        sm_crowding: 0.0342
        sharpness: 5.21
        overlap: 1.262
        trips: 8.846
        trip_growth: 1
        peer: 0.1273 us
        nic_efficiency: 0.9186
        message: 0.08757 us
        forwarding: 1.298
        forwarding_growth: 0.09999
        nic_sharpness: 4.009
      coverage: {ranks: 16..24, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    uccl_low_latency/combine/network:
      model: 1
      rows: 2
      published: true
      error: {median: 13.2%, p90: 14.6%}
      held_out_error: {median: 35.3%, p90: 44.5%}
      fitted:
        floor: 12.78 us
        floor_growth: 0.4915
        expert: 0.01621 us
        warp_rate: 9.933 GB/s
        nvlink_efficiency: 0.6213
        nvlink_crowding: 0.03
        copy_rate: 37.52 GB/s
        copy: 0.02557 us
        pass_rate: 20.25 GB/s
        conversion: 1
        sm_crowding: 0.02847
        sharpness: 2.916
        overlap: 1.115
        trips: 4.713
        trip_growth: 1
        peer: 0.1344 us
        nic_efficiency: 0.9248
        message: 0.2425 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 16..24, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}

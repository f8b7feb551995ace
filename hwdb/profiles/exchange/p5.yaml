format: 1
name: p5
extends: p5
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 90
    accelerator.memory_bandwidth: 3350 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 450 GB/s
    scale_up.nodes: 1
    network.kind: efa
    network.nics: 32
    network.bandwidth: 100 Gb/s
    network.oversubscription: 1
    network.latency: 20 us
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch/network:
      model: 1
      rows: 2
      published: true
      error: {median: 0.893%, p90: 1.38%}
      held_out_error: {median: 16.7%, p90: 18.4%}
      fitted:
        floor: 23.24 us
        floor_growth: 0.1112
        expert: 0.001899 us
        warp_rate: 6.092 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 31.51 GB/s
        copy: 0.1204 us
        pass_rate: 17.98 GB/s
        conversion: 0.9726
        sm_crowding: 0.03197
        sharpness: 2.493
        overlap: 0.804
        trips: 7.222
        trip_growth: 0.8838
        peer: 0.2847 us
        nic_efficiency: 0.7463
        message: 0.02978 us
        forwarding: 1.02
        forwarding_growth: 0.1035
        nic_sharpness: 6.303
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    deepep_normal/combine/network:
      model: 1
      rows: 2
      published: true
      error: {median: 3.08%, p90: 3.82%}
      held_out_error: {median: 9.5%, p90: 12.8%}
      fitted:
        floor: 21.32 us
        floor_growth: 0.1991
        expert: 0.007349 us
        warp_rate: 0.7623 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 29.84 GB/s
        copy: 0.06315 us
        pass_rate: 8.209 GB/s
        conversion: 1
        sm_crowding: 0.02299
        sharpness: 2.165
        overlap: 0.7757
        trips: 9.008
        trip_growth: 0.6796
        peer: 0.4222 us
        nic_efficiency: 0.7374
        message: 0.03069 us
        forwarding: 1.214
        forwarding_growth: 0.1286
        nic_sharpness: 6.084
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    deepep_low_latency/dispatch/network:
      model: 1
      rows: 1
      published: true
      error: {median: 4.77%, p90: 4.77%}
      held_out_error: {median: 80.2%, p90: 80.2%}
      fitted:
        floor: 8.077 us
        floor_growth: 0.5406
        expert: 0.0152 us
        warp_rate: 6.724 GB/s
        nvlink_efficiency: 0.5542
        nvlink_crowding: 0.03
        copy_rate: 5.385 GB/s
        copy: 0.2847 us
        pass_rate: 4.557 GB/s
        conversion: 1.28
        sm_crowding: 0.03721
        sharpness: 5.209
        overlap: 1.081
        trips: 23.79
        trip_growth: 0.6171
        peer: 0.1275 us
        nic_efficiency: 0.8304
        message: 0.2272 us
        forwarding: 1.304
        forwarding_growth: 0.1
        nic_sharpness: 3.991
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    deepep_low_latency/combine/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.28%, p90: 0.28%}
      held_out_error: {median: 66%, p90: 66%}
      fitted:
        floor: 9.846 us
        floor_growth: 0.4915
        expert: 0.006584 us
        warp_rate: 12.51 GB/s
        nvlink_efficiency: 0.4692
        nvlink_crowding: 0.03
        copy_rate: 28.05 GB/s
        copy: 0.02693 us
        pass_rate: 19.01 GB/s
        conversion: 1
        sm_crowding: 0.02972
        sharpness: 2.916
        overlap: 1.132
        trips: 4.282
        trip_growth: 0.4459
        peer: 0.118 us
        nic_efficiency: 0.8858
        message: 0.9459 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.978
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}
    pplx/dispatch/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.579%, p90: 0.579%}
      held_out_error: {median: 53.6%, p90: 53.6%}
      fitted:
        floor: 19.28 us
        floor_growth: 0.15
        expert: 0.00513 us
        warp_rate: 7.944 GB/s
        nvlink_efficiency: 0.4541
        nvlink_crowding: 0.03
        copy_rate: 24.99 GB/s
        copy: 0.05 us
        pass_rate: 15 GB/s
        conversion: 1
        sm_crowding: 0.03
        sharpness: 3.999
        overlap: 1.121
        trips: 5.88
        trip_growth: 0.3394
        peer: 0.2792 us
        nic_efficiency: 0.9377
        message: 0.4012 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    pplx/combine/network:
      model: 1
      rows: 1
      published: true
      error: {median: 3.84%, p90: 3.84%}
      held_out_error: {median: 49.6%, p90: 49.6%}
      fitted:
        floor: 22.65 us
        floor_growth: 0.15
        expert: 0.005222 us
        warp_rate: 7.706 GB/s
        nvlink_efficiency: 0.6635
        nvlink_crowding: 0.03
        copy_rate: 24.99 GB/s
        copy: 0.05 us
        pass_rate: 15 GB/s
        conversion: 1
        sm_crowding: 0.03
        sharpness: 4
        overlap: 1.128
        trips: 3.722
        trip_growth: 0.5703
        peer: 0.6759 us
        nic_efficiency: 0.8658
        message: 0.488 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 4.007
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}
    uccl_normal/dispatch/network:
      model: 1
      rows: 4
      published: true
      error: {median: 5.92%, p90: 14.8%}
      held_out_error: {median: 34.6%, p90: 40.9%}
      fitted:
        floor: 19.99 us
        floor_growth: 0.1112
        expert: 0.001882 us
        warp_rate: 6.184 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 37.35 GB/s
        copy: 0.2167 us
        pass_rate: 17.44 GB/s
        conversion: 0.987
        sm_crowding: 0.03203
        sharpness: 2.638
        overlap: 0.8163
        trips: 6.901
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.6605
        message: 0.02842 us
        forwarding: 2.862
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 7392..14336, topk: 8, sms: 24}
    uccl_normal/combine/network:
      model: 1
      rows: 3
      published: true
      error: {median: 7.03%, p90: 10.5%}
      held_out_error: {median: 71.4%, p90: 72.5%}
      fitted:
        floor: 19.2 us
        floor_growth: 0.1991
        expert: 0.007248 us
        warp_rate: 0.8781 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 18.38 GB/s
        copy: 0.04707 us
        pass_rate: 6.969 GB/s
        conversion: 1
        sm_crowding: 0.02288
        sharpness: 2.47
        overlap: 0.8265
        trips: 7.517
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8543
        message: 0.0294 us
        forwarding: 7.65
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 16..64, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_low_latency/dispatch/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.407%, p90: 0.407%}
      held_out_error: {median: 89.1%, p90: 89.1%}
      fitted:
        floor: 6.671 us
        floor_growth: 0.5406
        expert: 0.01183 us
        warp_rate: 7.068 GB/s
        nvlink_efficiency: 0.5543
        nvlink_crowding: 0.03
        copy_rate: 5.421 GB/s
        copy: 0.2842 us
        pass_rate: 4.557 GB/s
        conversion: 1.28
        sm_crowding: 0.03719
        sharpness: 5.21
        overlap: 1.17
        trips: 9.491
        trip_growth: 1
        peer: 0.1273 us
        nic_efficiency: 0.9073
        message: 2.08 us
        forwarding: 1.298
        forwarding_growth: 0.09999
        nic_sharpness: 4.009
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    uccl_low_latency/combine/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.269%, p90: 0.269%}
      held_out_error: {median: 82.9%, p90: 82.9%}
      fitted:
        floor: 8.9 us
        floor_growth: 0.4915
        expert: 0.005981 us
        warp_rate: 12.86 GB/s
        nvlink_efficiency: 0.4693
        nvlink_crowding: 0.03
        copy_rate: 28.05 GB/s
        copy: 0.02693 us
        pass_rate: 19.01 GB/s
        conversion: 1
        sm_crowding: 0.02972
        sharpness: 2.916
        overlap: 1.14
        trips: 4.673
        trip_growth: 1
        peer: 0.1344 us
        nic_efficiency: 0.9198
        message: 2.343 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}

format: 1
name: p5en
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
  fitted_to: exchange.csv
  profiles:
    deepep_normal/dispatch/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.919%, p90: 0.919%}
      held_out_error: {median: 12.3%, p90: 12.3%}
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
        trips: 7.16
        trip_growth: 0.8838
        peer: 0.2847 us
        nic_efficiency: 0.7678
        message: 0.02974 us
        forwarding: 1.019
        forwarding_growth: 0.1035
        nic_sharpness: 6.303
      coverage: {ranks: 16, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    deepep_normal/combine/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.0186%, p90: 0.0186%}
      held_out_error: {median: 12.4%, p90: 12.4%}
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
        trips: 8.815
        trip_growth: 0.6796
        peer: 0.4222 us
        nic_efficiency: 0.7582
        message: 0.03059 us
        forwarding: 1.16
        forwarding_growth: 0.1286
        nic_sharpness: 6.084
      coverage: {ranks: 16, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    deepep_low_latency/dispatch/network:
      model: 1
      rows: 1
      published: true
      error: {median: 2.24%, p90: 2.24%}
      held_out_error: {median: 77.7%, p90: 77.7%}
      fitted:
        floor: 8.076 us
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
        trips: 22.21
        trip_growth: 0.6171
        peer: 0.1275 us
        nic_efficiency: 0.833
        message: 0.2191 us
        forwarding: 1.304
        forwarding_growth: 0.1
        nic_sharpness: 3.991
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    deepep_low_latency/combine/network:
      model: 1
      rows: 1
      published: true
      error: {median: 0.206%, p90: 0.206%}
      held_out_error: {median: 57.8%, p90: 57.8%}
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
        trips: 4.281
        trip_growth: 0.4459
        peer: 0.118 us
        nic_efficiency: 0.8859
        message: 0.6459 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.978
      coverage: {ranks: 16, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}
    deepep_v2/dispatch/network:
      model: 1
      rows: 7
      published: true
      error: {median: 3.08%, p90: 6.52%}
      held_out_error: {median: 19.2%, p90: 93.5%}
      fitted:
        floor: 21.37 us
        floor_growth: 0.1112
        expert: 0.001887 us
        warp_rate: 6.153 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 39.31 GB/s
        copy: 0.09953 us
        pass_rate: 18.53 GB/s
        conversion: 0.9667
        sm_crowding: 0.0316
        sharpness: 2.636
        overlap: 0.8469
        trips: 5.545
        trip_growth: 0.8838
        peer: 0.2637 us
        nic_efficiency: 0.9314
        message: 0.02414 us
        forwarding: 0.7711
        forwarding_growth: 0.1035
        nic_sharpness: 7.242
      coverage: {ranks: 16, tokens: 128..8192, tokens_at_most_ranks: 128..8192, copy_bytes: 7392, topk: 8, sms: 6..32}
    deepep_v2/combine/network:
      model: 1
      rows: 7
      published: true
      error: {median: 1.31%, p90: 3.02%}
      held_out_error: {median: 8.82%, p90: 65.7%}
      fitted:
        floor: 15.49 us
        floor_growth: 0.1991
        expert: 0.006573 us
        warp_rate: 1.244 GB/s
        nvlink_efficiency: 1
        nvlink_crowding: 0.03
        copy_rate: 27.31 GB/s
        copy: 0.06427 us
        pass_rate: 8.058 GB/s
        conversion: 1
        sm_crowding: 0.02288
        sharpness: 2.182
        overlap: 0.842
        trips: 3.607
        trip_growth: 0.6796
        peer: 0.2749 us
        nic_efficiency: 0.7477
        message: 0.03084 us
        forwarding: 1.269
        forwarding_growth: 0.1286
        nic_sharpness: 6.43
      coverage: {ranks: 16, tokens: 128..8192, tokens_at_most_ranks: 128..8192, copy_bytes: 14336, topk: 8, sms: 6..32}
    pplx/dispatch:
      model: 1
      rows: 4
      published: true
      error: {median: 0.898%, p90: 2.04%}
      held_out_error: {median: 17.4%, p90: 33.9%}
      fitted:
        floor: 19.31 us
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
      inherited:
        trips: 6.107
        trip_growth: 0.3394
        peer: 0.2792 us
        nic_efficiency: 0.9671
        message: 0.03369 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 8, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 7392, topk: 8}
    pplx/dispatch/network:
      model: 1
      rows: 12
      published: true
      error: {median: 2.03%, p90: 24.2%}
      held_out_error: {median: 20.8%, p90: 23.8%}
      fitted:
        floor: 19.31 us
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
        trips: 6.107
        trip_growth: 0.3394
        peer: 0.2792 us
        nic_efficiency: 0.9671
        message: 0.03369 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 16..128, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 7392, topk: 8}
    pplx/combine:
      model: 1
      rows: 4
      published: true
      error: {median: 0.511%, p90: 2.06%}
      held_out_error: {median: 5.18%, p90: 5.78%}
      fitted:
        floor: 22.56 us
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
      inherited:
        trips: 3.214
        trip_growth: 0.5703
        peer: 0.6759 us
        nic_efficiency: 1
        message: 0.05214 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 4.007
      coverage: {ranks: 8, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 14336, topk: 8}
    pplx/combine/network:
      model: 1
      rows: 12
      published: true
      error: {median: 3.19%, p90: 12.2%}
      held_out_error: {median: 6.02%, p90: 20.4%}
      fitted:
        floor: 22.56 us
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
        trips: 3.214
        trip_growth: 0.5703
        peer: 0.6759 us
        nic_efficiency: 1
        message: 0.05214 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 4.007
      coverage: {ranks: 16..128, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 14336, topk: 8}
    uccl_normal/dispatch:
      model: 1
      rows: 1
      published: true
      error: {median: 1.52%, p90: 1.52%}
      held_out_error: {median: 2.21%, p90: 2.21%}
      fitted:
        floor: 19.95 us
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
      inherited:
        trips: 6.214
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.8356
        message: 0.02323 us
        forwarding: 1.891
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 8, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 7392, topk: 8, sms: 24}
    uccl_normal/dispatch/network:
      model: 1
      rows: 5
      published: true
      error: {median: 1.39%, p90: 7.83%}
      held_out_error: {median: 11.1%, p90: 13.9%}
      fitted:
        floor: 19.95 us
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
        trips: 6.214
        trip_growth: 0.8504
        peer: 0.276 us
        nic_efficiency: 0.8356
        message: 0.02323 us
        forwarding: 1.891
        forwarding_growth: 0.1009
        nic_sharpness: 7.005
      coverage: {ranks: 16..24, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 7392..14336, topk: 8, sms: 24}
    uccl_normal/combine:
      model: 1
      rows: 1
      published: true
      error: {median: 5.07%, p90: 5.07%}
      held_out_error: {median: 5.87%, p90: 5.87%}
      fitted:
        floor: 19.17 us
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
      inherited:
        trips: 7.372
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8778
        message: 0.03006 us
        forwarding: 6.3
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 8, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_normal/combine/network:
      model: 1
      rows: 4
      published: true
      error: {median: 5.18%, p90: 12%}
      held_out_error: {median: 65.9%, p90: 67.1%}
      fitted:
        floor: 19.17 us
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
        trips: 7.372
        trip_growth: 0.5054
        peer: 0.3313 us
        nic_efficiency: 0.8778
        message: 0.03006 us
        forwarding: 6.3
        forwarding_growth: 0.0804
        nic_sharpness: 7.14
      coverage: {ranks: 16..24, tokens: 4096, tokens_at_most_ranks: 4096, copy_bytes: 14336, topk: 8, sms: 24}
    uccl_low_latency/dispatch/network:
      model: 1
      rows: 3
      published: true
      error: {median: 11.6%, p90: 12.3%}
      held_out_error: {median: 40.4%, p90: 52.4%}
      fitted:
        floor: 6.663 us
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
        trips: 7.946
        trip_growth: 1
        peer: 0.1273 us
        nic_efficiency: 0.9447
        message: 0.04152 us
        forwarding: 1.296
        forwarding_growth: 0.09999
        nic_sharpness: 4.009
      coverage: {ranks: 16..24, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    uccl_low_latency/combine/network:
      model: 1
      rows: 3
      published: true
      error: {median: 5.07%, p90: 22.3%}
      held_out_error: {median: 21.2%, p90: 43.4%}
      fitted:
        floor: 8.896 us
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
        trips: 4.676
        trip_growth: 1
        peer: 0.1344 us
        nic_efficiency: 0.9356
        message: 0.1508 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.983
      coverage: {ranks: 16..24, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 14336, topk: 8}

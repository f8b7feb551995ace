format: 1
name: dgx-h100
extends: dgx-h100
exchange:
  fitted_on:
    accelerator.count: 8
    accelerator.sm: 90
    accelerator.memory_bandwidth: 3350 GB/s
    scale_up.kind: nvswitch
    scale_up.bandwidth: 450 GB/s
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
      rows: 70
      published: true
      error: {median: 2.82%, p90: 6.76%}
      held_out_error: {median: 3.02%, p90: 7.02%}
      fitted:
        floor: 23.16 us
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
      inherited:
        trips: 9.918
        trip_growth: 0.9652
        peer: 0.2648 us
        nic_efficiency: 1
        message: 0.02865 us
        forwarding: 1.525
        forwarding_growth: 0.1035
        nic_sharpness: 8.956
      coverage: {ranks: 8, tokens: 1..65536, tokens_at_most_ranks: 1..65536, copy_bytes: 2112..7392, topk: 1..22, sms: 4..24}
    deepep_normal/dispatch/network:
      model: 1
      rows: 175
      published: true
      error: {median: 3.58%, p90: 7%}
      held_out_error: {median: 3.55%, p90: 6.96%}
      fitted:
        floor: 23.16 us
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
        trips: 9.918
        trip_growth: 0.9652
        peer: 0.2648 us
        nic_efficiency: 1
        message: 0.02865 us
        forwarding: 1.525
        forwarding_growth: 0.1035
        nic_sharpness: 8.956
      coverage: {ranks: 16..64, tokens: 1..131072, tokens_at_most_ranks: 1..32, copy_bytes: 7392, topk: 8, sms: 4..24}
    deepep_normal/combine:
      model: 1
      rows: 70
      published: true
      error: {median: 4.74%, p90: 12.6%}
      held_out_error: {median: 6.36%, p90: 14.2%}
      fitted:
        floor: 21.23 us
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
      inherited:
        trips: 11.43
        trip_growth: 0.5627
        peer: 0.6 us
        nic_efficiency: 0.8384
        message: 0.03014 us
        forwarding: 2.348
        forwarding_growth: 0.1286
        nic_sharpness: 8.7
      coverage: {ranks: 8, tokens: 1..65536, tokens_at_most_ranks: 1..65536, copy_bytes: 4096..14336, topk: 1..22, sms: 4..24}
    deepep_normal/combine/network:
      model: 1
      rows: 175
      published: true
      error: {median: 3.47%, p90: 9.88%}
      held_out_error: {median: 3.68%, p90: 10.2%}
      fitted:
        floor: 21.23 us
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
        trips: 11.43
        trip_growth: 0.5627
        peer: 0.6 us
        nic_efficiency: 0.8384
        message: 0.03014 us
        forwarding: 2.348
        forwarding_growth: 0.1286
        nic_sharpness: 8.7
      coverage: {ranks: 16..64, tokens: 1..131072, tokens_at_most_ranks: 1..32, copy_bytes: 14336, topk: 8, sms: 4..24}
    deepep_low_latency/dispatch:
      model: 1
      rows: 111
      published: true
      error: {median: 1.87%, p90: 6.52%}
      held_out_error: {median: 2.6%, p90: 8.92%}
      fitted:
        floor: 7.991 us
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
      inherited:
        trips: 2.638
        trip_growth: 0.492
        peer: 0.02911 us
        nic_efficiency: 1
        message: 0.01541 us
        forwarding: 1.306
        forwarding_growth: 0.1
        nic_sharpness: 3.989
      coverage: {ranks: 8, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 2112..7392, topk: 1..10}
    deepep_low_latency/dispatch/network:
      model: 1
      rows: 41
      published: true
      error: {median: 1.75%, p90: 5.27%}
      held_out_error: {median: 2.19%, p90: 6.48%}
      fitted:
        floor: 7.991 us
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
        trips: 2.638
        trip_growth: 0.492
        peer: 0.02911 us
        nic_efficiency: 1
        message: 0.01541 us
        forwarding: 1.306
        forwarding_growth: 0.1
        nic_sharpness: 3.989
      coverage: {ranks: 16..64, tokens: 2..256, tokens_at_most_ranks: 2..256, copy_bytes: 7392, topk: 8}
    deepep_low_latency/combine:
      model: 1
      rows: 111
      published: true
      error: {median: 2.67%, p90: 7.01%}
      held_out_error: {median: 2.88%, p90: 7.58%}
      fitted:
        floor: 9.778 us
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
      inherited:
        trips: 4.285
        trip_growth: 0.2001
        peer: 0.01418 us
        nic_efficiency: 0.963
        message: 0.02611 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.956
      coverage: {ranks: 8, tokens: 1..1024, tokens_at_most_ranks: 1..1024, copy_bytes: 4096..14336, topk: 1..10}
    deepep_low_latency/combine/network:
      model: 1
      rows: 41
      published: true
      error: {median: 2.86%, p90: 7.39%}
      held_out_error: {median: 3.64%, p90: 9.42%}
      fitted:
        floor: 9.778 us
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
        trips: 4.285
        trip_growth: 0.2001
        peer: 0.01418 us
        nic_efficiency: 0.963
        message: 0.02611 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.956
      coverage: {ranks: 16..64, tokens: 2..256, tokens_at_most_ranks: 2..256, copy_bytes: 14336, topk: 8}
    pplx/dispatch:
      model: 1
      rows: 1
      published: true
      error: {median: 0.687%, p90: 0.687%}
      held_out_error: {median: 0.182%, p90: 0.182%}
      fitted:
        floor: 19.25 us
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
        trips: 4.773
        trip_growth: 0.5145
        peer: 0.157 us
        nic_efficiency: 0.9933
        message: 0.0138 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.99
      coverage: {ranks: 8, tokens: 128, tokens_at_most_ranks: 128, copy_bytes: 7392, topk: 8}
    pplx/dispatch/network:
      model: 1
      rows: 4
      published: true
      error: {median: 1.32%, p90: 2.14%}
      held_out_error: {median: 3.58%, p90: 5.44%}
      fitted:
        floor: 19.25 us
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
        trips: 4.773
        trip_growth: 0.5145
        peer: 0.157 us
        nic_efficiency: 0.9933
        message: 0.0138 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 3.99
      coverage: {ranks: 16..64, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 7392, topk: 8}
    pplx/combine:
      model: 1
      rows: 2
      published: true
      error: {median: 1.55%, p90: 1.96%}
      held_out_error: {median: 6.33%, p90: 7.19%}
      fitted:
        floor: 22.7 us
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
        trips: 3.502
        trip_growth: 0.609
        peer: 0.242 us
        nic_efficiency: 1
        message: 0.02252 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 4.004
      coverage: {ranks: 8, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 14336, topk: 8}
    pplx/combine/network:
      model: 1
      rows: 3
      published: true
      error: {median: 1.41%, p90: 3.19%}
      held_out_error: {median: 1.89%, p90: 5.01%}
      fitted:
        floor: 22.7 us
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
        trips: 3.502
        trip_growth: 0.609
        peer: 0.242 us
        nic_efficiency: 1
        message: 0.02252 us
        forwarding: 1.3
        forwarding_growth: 0.1
        nic_sharpness: 4.004
      coverage: {ranks: 16..64, tokens: 128..4096, tokens_at_most_ranks: 128..4096, copy_bytes: 14336, topk: 8}

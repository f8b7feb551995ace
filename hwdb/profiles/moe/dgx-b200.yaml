format: 1
name: dgx-b200
extends: dgx-b200
moe:
  fitted_on:
    accelerator.sm: 100
    accelerator.memory_bandwidth: 7700 GB/s
    accelerator.bf16_flops: 2250 TFLOP/s
    accelerator.fp8_flops: 4500 TFLOP/s
    accelerator.fp4_flops: 9000 TFLOP/s
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 9.25%, p90: 30.1%}
  profiles:
    any:
      model: 2
      rows: 23608
      fitted:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    triton:
      model: 2
      rows: 7800
      fitted:
        inner_passes: 2.526
        sort_us: 0.4951
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        overlap: 2.418
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    flashinfer_trtllm:
      model: 2
      rows: 8160
      fitted:
        sort_us: 0.5482
        expert_us: 0.03645
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        least_tile: 16.96
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    flashinfer_cutedsl:
      model: 2
      rows: 1307
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    deepgemm:
      model: 2
      rows: 1200
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    trtllm_cutlass:
      model: 2
      rows: 3240
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    trtllm_gen:
      model: 2
      rows: 480
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    deepgemm_contiguous:
      model: 2
      rows: 217
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    deepgemm_masked:
      model: 2
      rows: 340
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    trtllm_cutlass_wideep:
      model: 2
      rows: 864
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        row_passes: 2.984
        padding: 0.4805
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
    trtllm/deepgemm/fp8_block:
      model: 2
      rows: 1200
      fitted:
        launch_us: 19.87
        row_passes: 4.804
        padding: 1.124
        tile_passes: 3.629
        depth_us: 1.019
        slot_passes: 0.5712
        inner_passes: 0.5182
        overlap: 5.905
        least_tile: 45.95
        expert_us: 0.2795
        walk_us: 0.3248
        rereads: 0.1115
        on_chip_share: 0.3428
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        sort_us: 0.408
        trim: 0.4838
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_cutlass/bf16:
      model: 2
      rows: 960
      fitted:
        launch_us: 18.15
        compute_efficiency: 0.9926
        row_passes: 10.43
        padding: 1.169
        tile_passes: 0.3461
        depth_us: 0.1932
        slot_passes: 0.5496
        inner_passes: 0.9538
        overlap: 1.675
        sort_us: 0.9043
        least_tile: 14.74
        walk_us: 0.5867
        rereads: 0.08052
        trim: 0.3198
      inherited:
        memory_efficiency: 0.8715
        expert_us: 0.0449
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_cutlass/fp8:
      model: 2
      rows: 960
      fitted:
        launch_us: 20.05
        compute_efficiency: 0.9998
        row_passes: 12.91
        padding: 0.9225
        tile_passes: 0.5407
        depth_us: 0.1508
        slot_passes: 0.8999
        inner_passes: 1.091
        overlap: 1.439
        sort_us: 0.6183
        least_tile: 20.96
        expert_us: 0.06624
        rereads: 0.07736
        trim: 0.2813
        on_chip_share: 0.3665
      inherited:
        memory_efficiency: 0.8715
        walk_us: 1.141
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_cutlass/nvfp4:
      model: 2
      rows: 1320
      fitted:
        launch_us: 23.94
        compute_efficiency: 0.4497
        row_passes: 7.072
        padding: 1.839
        tile_passes: 4.123
        depth_us: 0.4538
        slot_passes: 0.6567
        sort_us: 1.088
        least_tile: 45.74
        expert_us: 0.1159
        walk_us: 1.583
        rereads: 0.07346
        trim: 0.1779
        on_chip_share: 0.786
      inherited:
        memory_efficiency: 0.8715
        inner_passes: 2.028
        overlap: 2.418
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_gen/w4a16_mxfp4:
      model: 2
      rows: 240
      fitted:
        launch_us: 35.38
        memory_efficiency: 0.5957
        compute_efficiency: 0.2379
        padding: 0.2301
        overlap: 1.677
        least_tile: 20.71
        expert_us: 0.02742
        walk_us: 1.89
        unpack_passes: 2.439
      inherited:
        row_passes: 2.984
        tile_passes: 0.2782
        depth_us: 0.5216
        slot_passes: 1.608
        inner_passes: 2.028
        sort_us: 0.408
        rereads: 0.1272
        trim: 0.4838
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      model: 2
      rows: 240
      fitted:
        launch_us: 9.685
        compute_efficiency: 0.7855
        padding: 0.6876
        slot_passes: 1.078
        inner_passes: 1.264
        overlap: 1.506
        sort_us: 1.452
        expert_us: 0.02497
        walk_us: 1.846
        rereads: 0.4601
      inherited:
        memory_efficiency: 0.8715
        row_passes: 2.984
        tile_passes: 0.2782
        depth_us: 0.5216
        least_tile: 16.96
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 7700..8000}
    trtllm/trtllm_cutlass_wideep/nvfp4:
      model: 2
      rows: 864
      fitted:
        launch_us: 31.03
        compute_efficiency: 0.9623
        row_passes: 12.15
        tile_passes: 0.32
        depth_us: 3.071
        slot_passes: 0.4946
        overlap: 1.785
        sort_us: 0.9179
        least_tile: 29.54
        expert_us: 0.2001
        walk_us: 0.7568
        on_chip_share: 0.3474
      inherited:
        memory_efficiency: 0.8715
        padding: 0.4805
        inner_passes: 2.028
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
      coverage: {tokens: 64..16384, expert_size: 4718592..14680064, dispatched_ep: 2..256, memory_gb_per_s: 7700..8000}
    vllm/triton/bf16:
      model: 2
      rows: 1560
      fitted:
        launch_us: 12.43
        row_passes: 0.8564
        padding: 0.9114
        tile_passes: 0.4315
        slot_passes: 5.445
        inner_passes: 14.95
        overlap: 1.542
        sort_us: 2.498
        expert_us: 0.01068
        rereads: 0.3302
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        depth_us: 0.5216
        least_tile: 16.96
        walk_us: 1.141
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/triton/fp8:
      model: 2
      rows: 1560
      fitted:
        launch_us: 11.47
        row_passes: 0.6718
        padding: 1.243
        tile_passes: 1.43
        depth_us: 1.121
        slot_passes: 6.781
        inner_passes: 17.23
        sort_us: 2.246
        least_tile: 68.23
        expert_us: 0.005981
        walk_us: 2.092
        rereads: 0.3132
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        overlap: 2.418
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/triton/fp8_block:
      model: 2
      rows: 1500
      fitted:
        compute_efficiency: 0.1965
        row_passes: 1.134
        padding: 0.433
        tile_passes: 2.182
        depth_us: 0.6502
        slot_passes: 6.944
        inner_passes: 26.48
        overlap: 1
        sort_us: 2.526
        least_tile: 13.99
        expert_us: 0.02032
        walk_us: 4.728
        rereads: 0.9327
        on_chip_share: 0.2333
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        trim: 0.4838
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/flashinfer_trtllm/bf16:
      model: 2
      rows: 720
      fitted:
        launch_us: 8.265
        row_passes: 0.3301
        padding: 0.1754
        tile_passes: 0.1093
        depth_us: 0.1568
        slot_passes: 0.1683
        inner_passes: 3.146
        overlap: 1.186
        sort_us: 0.5467
        least_tile: 8.632
        expert_us: 0.01145
        walk_us: 0.7312
        rereads: 0.3417
        on_chip_share: 0.6524
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        trim: 0.4838
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/flashinfer_trtllm/fp8:
      model: 2
      rows: 720
      fitted:
        launch_us: 9.933
        row_passes: 1.54
        padding: 0.318
        tile_passes: 0.1826
        depth_us: 0.3085
        slot_passes: 0.8832
        inner_passes: 0.9187
        overlap: 1.05
        least_tile: 12.08
        expert_us: 0.008417
        walk_us: 0.7537
        rereads: 0.2604
        trim: 0.1556
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        sort_us: 0.5482
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/flashinfer_trtllm/fp8_block:
      model: 2
      rows: 720
      fitted:
        compute_efficiency: 0.216
        row_passes: 2.91
        depth_us: 0.5173
        inner_passes: 9.338
        overlap: 1.759
        sort_us: 2.401
        expert_us: 0.03523
        rereads: 0.2139
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        padding: 0.4805
        tile_passes: 0.2782
        slot_passes: 1.608
        least_tile: 16.96
        walk_us: 1.141
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/flashinfer_trtllm/nvfp4:
      model: 2
      rows: 2160
      fitted:
        compute_efficiency: 1
        tile_passes: 0.9954
        slot_passes: 0.8465
        inner_passes: 0.9656
        overlap: 1.229
        sort_us: 0.9854
        least_tile: 12.06
        expert_us: 0.01281
        walk_us: 0.481
        rereads: 0.6176
        trim: 0.9845
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        row_passes: 2.984
        padding: 0.4805
        depth_us: 0.5216
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      model: 2
      rows: 480
      fitted:
        launch_us: 9.494
        compute_efficiency: 0.3825
        row_passes: 8.623
        padding: 0.1414
        tile_passes: 0.3589
        depth_us: 0.6686
        sort_us: 2.053
        least_tile: 8.991
        expert_us: 0.02887
        walk_us: 2.63
      inherited:
        memory_efficiency: 0.8715
        slot_passes: 1.608
        inner_passes: 2.028
        overlap: 2.418
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/triton/bf16:
      model: 2
      rows: 1590
      fitted:
        compute_efficiency: 0.226
        tile_passes: 0.2892
        depth_us: 2.127
        inner_passes: 3.637
        sort_us: 2.56
        expert_us: 0.02381
        walk_us: 0.8865
        rereads: 0.8431
        trim: 0.7491
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        row_passes: 2.984
        padding: 0.4805
        slot_passes: 1.608
        overlap: 2.418
        least_tile: 16.96
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1, memory_gb_per_s: 7700..8000}
    sglang/triton/fp8_block:
      model: 2
      rows: 1590
      fitted:
        launch_us: 17.88
        compute_efficiency: 0.2505
        row_passes: 0.9734
        padding: 0.1687
        tile_passes: 6.633
        depth_us: 2.737
        slot_passes: 0.7053
        inner_passes: 5.366
        overlap: 1.673
        sort_us: 0.471
        least_tile: 51.03
        walk_us: 1.246
        rereads: 0.5759
        trim: 0.9995
        on_chip_share: 0.2917
      inherited:
        memory_efficiency: 0.8715
        expert_us: 0.0449
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1, memory_gb_per_s: 7700..8000}
    sglang/flashinfer_trtllm/bf16:
      model: 2
      rows: 840
      fitted:
        launch_us: 5.146
        row_passes: 2.568
        tile_passes: 0.7808
        depth_us: 0.2478
        slot_passes: 0.4916
        inner_passes: 1.777
        overlap: 3.9
        sort_us: 1.109
        expert_us: 0.013
        rereads: 0.3743
        trim: 0.1287
        on_chip_share: 0.3174
      inherited:
        memory_efficiency: 0.8715
        compute_efficiency: 0.6097
        padding: 0.4805
        least_tile: 16.96
        walk_us: 1.141
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/flashinfer_trtllm/fp8_block:
      model: 2
      rows: 840
      fitted:
        launch_us: 7.474
        compute_efficiency: 0.2444
        row_passes: 1.86
        padding: 0.1595
        depth_us: 2.724
        inner_passes: 7.369
        overlap: 1.172
        sort_us: 1.819
        least_tile: 9.692
        expert_us: 0.01134
        walk_us: 0.9293
        rereads: 0.9992
        trim: 0.09095
        on_chip_share: 0.3141
      inherited:
        memory_efficiency: 0.8715
        tile_passes: 0.2782
        slot_passes: 1.608
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      model: 2
      rows: 840
      fitted:
        launch_us: 8.723
        compute_efficiency: 0.3837
        row_passes: 8.233
        padding: 0.125
        tile_passes: 0.5196
        depth_us: 0.8924
        overlap: 2.59
        sort_us: 2.26
        least_tile: 9.033
        expert_us: 0.02212
        walk_us: 2.456
        rereads: 0.1909
        trim: 0.5477
        on_chip_share: 0.3483
      inherited:
        memory_efficiency: 0.8715
        slot_passes: 1.608
        inner_passes: 2.028
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      model: 2
      rows: 840
      fitted:
        launch_us: 3.852
        compute_efficiency: 0.9998
        row_passes: 0.7969
        padding: 0.5167
        tile_passes: 3.817
        slot_passes: 0.6798
        inner_passes: 0.9611
        overlap: 1.058
        sort_us: 2.271
        least_tile: 29.61
        expert_us: 0.03083
        walk_us: 3.38
        rereads: 0.07197
        trim: 0.9712
        on_chip_share: 0.364
      inherited:
        memory_efficiency: 0.8715
        depth_us: 0.5216
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/flashinfer_cutedsl/nvfp4:
      model: 2
      rows: 1307
      fitted:
        launch_us: 11.68
        compute_efficiency: 0.4238
        row_passes: 0.4214
        padding: 1.986
        tile_passes: 4.945
        depth_us: 0.9592
        slot_passes: 0.1055
        inner_passes: 0.1527
        overlap: 4.625
        sort_us: 0.06504
        least_tile: 33.73
        expert_us: 0.144
        walk_us: 0.6031
        rereads: 0.7003
        trim: 0.1474
        on_chip_share: 0.6841
      inherited:
        memory_efficiency: 0.8715
        unpack_passes: 0.7422
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 7700..8000}
    sglang/deepgemm_contiguous/fp8_block:
      model: 2
      rows: 217
      fitted:
        launch_us: 179.9
        memory_efficiency: 0.6583
        padding: 1.067
        slot_passes: 0.3963
        inner_passes: 0.8556
        rereads: 0.3888
      inherited:
        compute_efficiency: 0.6097
        row_passes: 2.984
        tile_passes: 0.2782
        depth_us: 0.5216
        overlap: 2.418
        sort_us: 0.408
        least_tile: 16.96
        expert_us: 0.0449
        walk_us: 1.141
        trim: 0.4838
        unpack_passes: 0.7422
        on_chip_share: 0.4644
      coverage: {tokens: 64..524288, expert_size: 14680064, dispatched_ep: 2..256, memory_gb_per_s: 7700..8000}
    sglang/deepgemm_masked/fp8_block:
      model: 2
      rows: 340
      fitted:
        compute_efficiency: 0.7453
        row_passes: 1.656
        padding: 1.895
        slot_passes: 0.3956
        inner_passes: 0.8516
        sort_us: 0.2899
        least_tile: 29.65
        expert_us: 0.8277
        walk_us: 0.299
        on_chip_share: 0.6141
      inherited:
        launch_us: 12.6
        memory_efficiency: 0.8715
        tile_passes: 0.2782
        depth_us: 0.5216
        overlap: 2.418
        rereads: 0.1272
        trim: 0.4838
        unpack_passes: 0.7422
      coverage: {tokens: 2..32768, expert_size: 14680064, dispatched_ep: 2..256, memory_gb_per_s: 7700..8000}

format: 1
name: gb200-nvl72
extends: gb200-nvl72
moe:
  fitted_on:
    accelerator.sm: 100
    accelerator.memory_bandwidth: 8000 GB/s
    accelerator.bf16_flops: 2500 TFLOP/s
    accelerator.fp8_flops: 5000 TFLOP/s
    accelerator.fp4_flops: 10000 TFLOP/s
  fitted_to: moe.csv
  held_out_error: {median: 9.4%, p90: 33.3%}
  profiles:
    any:
      model: 1
      rows: 5517
      fitted:
        launch_us: 16.21
        memory_efficiency: 0.8243
        compute_efficiency: 0.312
        row_passes: 4.641
        padding: 0.2086
        tile_passes: 0.5909
        depth_us: 0.829
        slot_passes: 1.717
        inner_passes: 1.241
        overlap: 1.542
        sort_us: 0.4362
    triton:
      model: 1
      rows: 1800
      fitted:
        launch_us: 25.95
        memory_efficiency: 1.009
        compute_efficiency: 0.2131
        row_passes: 3.558
        padding: 0.2259
        tile_passes: 0.7022
        depth_us: 1.367
        slot_passes: 3.895
        inner_passes: 1.712
        overlap: 1.356
        sort_us: 0.5767
    flashinfer_trtllm:
      model: 1
      rows: 2160
      fitted:
        launch_us: 14.28
        memory_efficiency: 1.152
        compute_efficiency: 0.3278
        row_passes: 2.55
        padding: 0.2416
        tile_passes: 0.6185
        depth_us: 0.4962
        slot_passes: 1.042
        inner_passes: 0.9879
        overlap: 1.326
        sort_us: 0.713
    flashinfer_cutedsl:
      model: 1
      rows: 327
      fitted:
        launch_us: 15.32
        memory_efficiency: 0.8501
        compute_efficiency: 0.4205
        row_passes: 3.96
        padding: 0.2191
        tile_passes: 1.563
        depth_us: 0.6935
        slot_passes: 1.269
        inner_passes: 1.027
        overlap: 1.851
        sort_us: 0.3603
    deepgemm:
      model: 1
      rows: 300
      fitted:
        launch_us: 23.44
        memory_efficiency: 0.7758
        compute_efficiency: 0.5815
        row_passes: 6.244
        padding: 0.2116
        tile_passes: 1.012
        depth_us: 0.759
        slot_passes: 1.506
        inner_passes: 1.11
        overlap: 2.02
        sort_us: 0.406
    trtllm_cutlass:
      model: 1
      rows: 810
      fitted:
        launch_us: 25.86
        memory_efficiency: 0.9869
        compute_efficiency: 0.8652
        row_passes: 9.152
        padding: 0.2047
        tile_passes: 1.645
        depth_us: 0.4834
        slot_passes: 1.572
        inner_passes: 1.335
        overlap: 1.507
        sort_us: 0.4414
    trtllm_gen:
      model: 1
      rows: 120
      fitted:
        launch_us: 13.71
        memory_efficiency: 1.19
        compute_efficiency: 0.176
        row_passes: 4.444
        padding: 0.3925
        tile_passes: 0.5647
        depth_us: 0.8038
        slot_passes: 1.635
        inner_passes: 1.198
        overlap: 2.231
        sort_us: 0.4202
    trtllm/deepgemm/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 25.1
        memory_efficiency: 0.9101
        compute_efficiency: 0.6401
        row_passes: 4.927
        padding: 0.3068
        tile_passes: 3.624
        depth_us: 0.8196
        slot_passes: 0.6738
        inner_passes: 0.7945
        overlap: 2.521
        sort_us: 0.2497
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 21.79
        memory_efficiency: 1.005
        compute_efficiency: 0.9965
        row_passes: 8.555
        padding: 0.235
        tile_passes: 1.025
        depth_us: 0.344
        slot_passes: 0.9099
        inner_passes: 0.9197
        overlap: 1.163
        sort_us: 0.3657
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 24.35
        memory_efficiency: 1.024
        compute_efficiency: 1
        row_passes: 11.27
        padding: 0.2134
        tile_passes: 1.176
        depth_us: 0.4164
        slot_passes: 1.078
        inner_passes: 1.027
        overlap: 1.081
        sort_us: 0.2997
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/nvfp4:
      model: 1
      rows: 330
      fitted:
        launch_us: 32.04
        memory_efficiency: 1.156
        compute_efficiency: 0.5818
        row_passes: 7.988
        padding: 0.2386
        tile_passes: 3.143
        depth_us: 2.715
        slot_passes: 0.9941
        inner_passes: 1.798
        overlap: 1.861
        sort_us: 0.3057
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_gen/w4a16_mxfp4:
      model: 1
      rows: 60
      fitted:
        launch_us: 36.1
        memory_efficiency: 1.194
        compute_efficiency: 0.1489
        row_passes: 4.45
        padding: 0.4389
        tile_passes: 0.5658
      inherited:
        depth_us: 0.8038
        slot_passes: 1.635
        inner_passes: 1.198
        overlap: 2.231
        sort_us: 0.4202
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 60
      fitted:
        launch_us: 14.29
        memory_efficiency: 1.179
        compute_efficiency: 0.5812
        row_passes: 3.765
        padding: 0.5729
        tile_passes: 0.5375
      inherited:
        depth_us: 0.8038
        slot_passes: 1.635
        inner_passes: 1.198
        overlap: 2.231
        sort_us: 0.4202
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 330
      fitted:
        launch_us: 13.98
        memory_efficiency: 1.229
        compute_efficiency: 0.5383
        row_passes: 1.474
        padding: 0.4043
        tile_passes: 0.8521
        depth_us: 0.919
        slot_passes: 4.455
        inner_passes: 14.24
        overlap: 1.011
        sort_us: 1.761
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 330
      fitted:
        launch_us: 14.35
        memory_efficiency: 1.037
        compute_efficiency: 0.5696
        row_passes: 1.586
        padding: 0.381
        tile_passes: 0.7597
        depth_us: 2.006
        slot_passes: 6.276
        inner_passes: 14.4
        overlap: 1.14
        sort_us: 1.676
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 17.95
        memory_efficiency: 1.5
        compute_efficiency: 0.137
        row_passes: 2.694
        padding: 0.1557
        tile_passes: 0.8529
        depth_us: 3.715
        slot_passes: 7.863
        inner_passes: 23.51
        overlap: 1
        sort_us: 0.9335
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/bf16:
      model: 1
      rows: 180
      fitted:
        launch_us: 9.425
        memory_efficiency: 1.056
        compute_efficiency: 0.4363
        row_passes: 1.133
        padding: 0.2358
        tile_passes: 0.423
        depth_us: 0.4017
        slot_passes: 0.4724
        inner_passes: 0.99
        overlap: 1.276
        sort_us: 0.7902
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8:
      model: 1
      rows: 180
      fitted:
        launch_us: 10.43
        memory_efficiency: 1.022
        compute_efficiency: 0.4461
        row_passes: 1.481
        padding: 0.2435
        tile_passes: 0.3533
        depth_us: 0.4319
        slot_passes: 0.7955
        inner_passes: 0.9258
        overlap: 1.176
        sort_us: 0.5515
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 180
      fitted:
        launch_us: 16.78
        memory_efficiency: 1.399
        compute_efficiency: 0.2041
        row_passes: 2.822
        padding: 0.311
        tile_passes: 0.69
        depth_us: 0.7157
        slot_passes: 1.673
        inner_passes: 7.464
        overlap: 1.427
        sort_us: 1.751
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/nvfp4:
      model: 1
      rows: 540
      fitted:
        launch_us: 13.62
        memory_efficiency: 1.177
        compute_efficiency: 0.4806
        row_passes: 2.86
        padding: 0.3
        tile_passes: 0.3931
        depth_us: 0.6142
        slot_passes: 0.9617
        inner_passes: 0.718
        overlap: 1.009
        sort_us: 0.841
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 15.76
        memory_efficiency: 1.431
        compute_efficiency: 0.2718
        row_passes: 5.403
        padding: 0.2023
        tile_passes: 1.081
        depth_us: 0.5634
        slot_passes: 1.44
        inner_passes: 1.088
        overlap: 1.554
        sort_us: 0.9222
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/triton/bf16:
      model: 1
      rows: 420
      fitted:
        launch_us: 17.13
        memory_efficiency: 1.5
        compute_efficiency: 0.1968
        row_passes: 1.614
        padding: 0.4075
        tile_passes: 0.4471
        depth_us: 2.113
        slot_passes: 1.698
        inner_passes: 1.571
        overlap: 1.47
        sort_us: 0.6973
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 420
      fitted:
        launch_us: 23.3
        memory_efficiency: 1.176
        compute_efficiency: 0.2121
        row_passes: 2.728
        padding: 0.3054
        tile_passes: 2.851
        depth_us: 2.46
        slot_passes: 2.929
        inner_passes: 1.815
        overlap: 1.34
        sort_us: 0.3174
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/flashinfer_trtllm/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 9.012
        memory_efficiency: 1.059
        compute_efficiency: 0.516
        row_passes: 2.207
        padding: 0.4521
        tile_passes: 0.5214
        depth_us: 0.4558
        slot_passes: 0.6968
        inner_passes: 0.8247
        overlap: 1.832
        sort_us: 0.7688
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.79
        memory_efficiency: 1.495
        compute_efficiency: 0.1599
        row_passes: 1.278
        padding: 0.3115
        tile_passes: 0.3065
        depth_us: 0.6781
        slot_passes: 1.94
        inner_passes: 4.935
        overlap: 1.468
        sort_us: 1.612
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.69
        memory_efficiency: 1.5
        compute_efficiency: 0.2741
        row_passes: 6.115
        padding: 0.2082
        tile_passes: 1.113
        depth_us: 0.6951
        slot_passes: 1.662
        inner_passes: 1.164
        overlap: 1.607
        sort_us: 0.996
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 13.1
        memory_efficiency: 1.153
        compute_efficiency: 0.6881
        row_passes: 3.584
        padding: 0.1862
        tile_passes: 1.14
        depth_us: 0.6074
        slot_passes: 0.9676
        inner_passes: 0.8388
        overlap: 1
        sort_us: 1.307
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_cutedsl/nvfp4:
      model: 1
      rows: 327
      fitted:
        launch_us: 15.65
        memory_efficiency: 1.497
        compute_efficiency: 0.3974
        row_passes: 2.583
        padding: 0.9858
        tile_passes: 2.945
        depth_us: 0.6957
        slot_passes: 0.4405
        inner_passes: 0.4369
        overlap: 2.258
        sort_us: 0.1664
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}

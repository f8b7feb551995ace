format: 1
name: hgx-b300
extends: hgx-b300
moe:
  fitted_on:
    accelerator.sm: 103
    accelerator.memory_bandwidth: 7750 GB/s
    accelerator.bf16_flops: 2250 TFLOP/s
    accelerator.fp8_flops: 4500 TFLOP/s
    accelerator.fp4_flops: 14000 TFLOP/s
  fitted_to: moe.csv
  held_out_error: {median: 8.87%, p90: 30.8%}
  profiles:
    any:
      model: 1
      rows: 5516
      fitted:
        launch_us: 15.5
        memory_efficiency: 0.8006
        compute_efficiency: 0.3003
        row_passes: 4.434
        padding: 0.1803
        tile_passes: 0.605
        depth_us: 0.8559
        slot_passes: 1.472
        inner_passes: 1.161
        overlap: 1.599
        sort_us: 0.4548
    triton:
      model: 1
      rows: 1800
      fitted:
        launch_us: 24.9
        memory_efficiency: 0.9585
        compute_efficiency: 0.2338
        row_passes: 3.686
        padding: 0.2016
        tile_passes: 0.7745
        depth_us: 1.348
        slot_passes: 3.873
        inner_passes: 1.593
        overlap: 1.417
        sort_us: 0.6149
    flashinfer_trtllm:
      model: 1
      rows: 2160
      fitted:
        launch_us: 13.47
        memory_efficiency: 1.038
        compute_efficiency: 0.2999
        row_passes: 2.861
        padding: 0.1896
        tile_passes: 0.6533
        depth_us: 0.5039
        slot_passes: 1.001
        inner_passes: 0.9887
        overlap: 1.468
        sort_us: 0.8323
    flashinfer_cutedsl:
      model: 1
      rows: 326
      fitted:
        launch_us: 15.04
        memory_efficiency: 0.8007
        compute_efficiency: 0.3179
        row_passes: 3.804
        padding: 0.1869
        tile_passes: 1.44
        depth_us: 0.7474
        slot_passes: 1.123
        inner_passes: 0.9824
        overlap: 1.881
        sort_us: 0.3757
    deepgemm:
      model: 1
      rows: 300
      fitted:
        launch_us: 23.09
        memory_efficiency: 0.7506
        compute_efficiency: 0.6098
        row_passes: 6.366
        padding: 0.1828
        tile_passes: 1.054
        depth_us: 0.7493
        slot_passes: 1.325
        inner_passes: 1.038
        overlap: 2.058
        sort_us: 0.4248
    trtllm_cutlass:
      model: 1
      rows: 810
      fitted:
        launch_us: 24.66
        memory_efficiency: 0.9459
        compute_efficiency: 0.9265
        row_passes: 9.396
        padding: 0.1704
        tile_passes: 1.61
        depth_us: 0.4927
        slot_passes: 1.268
        inner_passes: 1.31
        overlap: 1.602
        sort_us: 0.4648
    trtllm_gen:
      model: 1
      rows: 120
      fitted:
        launch_us: 13.55
        memory_efficiency: 1.15
        compute_efficiency: 0.1691
        row_passes: 4.271
        padding: 0.3477
        tile_passes: 0.5789
        depth_us: 0.834
        slot_passes: 1.419
        inner_passes: 1.127
        overlap: 2.271
        sort_us: 0.44
    trtllm/deepgemm/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 25.16
        memory_efficiency: 0.8659
        compute_efficiency: 0.6856
        row_passes: 5.455
        padding: 0.2667
        tile_passes: 3.406
        depth_us: 0.7413
        slot_passes: 0.6238
        inner_passes: 0.7227
        overlap: 2.426
        sort_us: 0.2671
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 20.63
        memory_efficiency: 0.9393
        compute_efficiency: 1
        row_passes: 8.61
        padding: 0.1822
        tile_passes: 0.8925
        depth_us: 0.3434
        slot_passes: 0.7519
        inner_passes: 0.8218
        overlap: 1.236
        sort_us: 0.4337
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 23.79
        memory_efficiency: 0.9603
        compute_efficiency: 1
        row_passes: 11.7
        padding: 0.1737
        tile_passes: 1.019
        depth_us: 0.4036
        slot_passes: 0.9182
        inner_passes: 0.9112
        overlap: 1.195
        sort_us: 0.3001
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/nvfp4:
      model: 1
      rows: 330
      fitted:
        launch_us: 30.17
        memory_efficiency: 1.088
        compute_efficiency: 0.4233
        row_passes: 6.587
        padding: 0.1598
        tile_passes: 2.897
        depth_us: 0.3977
        slot_passes: 0.7013
        inner_passes: 1.168
        overlap: 1.169
        sort_us: 0.5118
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_gen/w4a16_mxfp4:
      model: 1
      rows: 60
      fitted:
        launch_us: 35.14
        memory_efficiency: 1.162
        compute_efficiency: 0.1533
        row_passes: 4.261
        padding: 0.4333
        tile_passes: 0.5802
      inherited:
        depth_us: 0.834
        slot_passes: 1.419
        inner_passes: 1.127
        overlap: 2.271
        sort_us: 0.44
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 60
      fitted:
        launch_us: 13.61
        memory_efficiency: 1.245
        compute_efficiency: 0.6168
        row_passes: 3.363
        padding: 0.6392
        tile_passes: 0.5525
      inherited:
        depth_us: 0.834
        slot_passes: 1.419
        inner_passes: 1.127
        overlap: 2.271
        sort_us: 0.44
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 330
      fitted:
        launch_us: 13.33
        memory_efficiency: 1.076
        compute_efficiency: 0.576
        row_passes: 1.474
        padding: 0.3532
        tile_passes: 0.7069
        depth_us: 1.051
        slot_passes: 4.535
        inner_passes: 13.64
        overlap: 1.097
        sort_us: 1.654
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 330
      fitted:
        launch_us: 12.97
        memory_efficiency: 0.9736
        compute_efficiency: 0.6221
        row_passes: 1.547
        padding: 0.3157
        tile_passes: 0.8197
        depth_us: 1.982
        slot_passes: 6.234
        inner_passes: 13.91
        overlap: 1.168
        sort_us: 1.686
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 17.94
        memory_efficiency: 1.488
        compute_efficiency: 0.1481
        row_passes: 2.528
        padding: 0.1476
        tile_passes: 0.9958
        depth_us: 3.486
        slot_passes: 7.463
        inner_passes: 23.2
        overlap: 1
        sort_us: 1.312
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/bf16:
      model: 1
      rows: 180
      fitted:
        launch_us: 8.435
        memory_efficiency: 0.9952
        compute_efficiency: 0.4755
        row_passes: 1.204
        padding: 0.1826
        tile_passes: 0.4333
        depth_us: 0.3821
        slot_passes: 0.4564
        inner_passes: 0.9765
        overlap: 1.279
        sort_us: 0.8086
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8:
      model: 1
      rows: 180
      fitted:
        launch_us: 9.813
        memory_efficiency: 0.9722
        compute_efficiency: 0.5021
        row_passes: 1.577
        padding: 0.1817
        tile_passes: 0.3469
        depth_us: 0.4954
        slot_passes: 0.7571
        inner_passes: 0.9082
        overlap: 1.103
        sort_us: 0.5685
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 180
      fitted:
        launch_us: 16.2
        memory_efficiency: 1.195
        compute_efficiency: 0.2187
        row_passes: 2.768
        padding: 0.2463
        tile_passes: 0.6412
        depth_us: 0.6396
        slot_passes: 1.359
        inner_passes: 8.107
        overlap: 1.344
        sort_us: 1.723
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/nvfp4:
      model: 1
      rows: 540
      fitted:
        launch_us: 12.23
        memory_efficiency: 1.092
        compute_efficiency: 0.3355
        row_passes: 2.867
        padding: 0.2467
        tile_passes: 0.4092
        depth_us: 0.6983
        slot_passes: 0.9081
        inner_passes: 0.6844
        overlap: 1.013
        sort_us: 0.9185
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 15.2
        memory_efficiency: 1.263
        compute_efficiency: 0.2914
        row_passes: 5.801
        padding: 0.1854
        tile_passes: 1.109
        depth_us: 0.5898
        slot_passes: 1.277
        inner_passes: 1.064
        overlap: 1.592
        sort_us: 0.9854
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/triton/bf16:
      model: 1
      rows: 420
      fitted:
        launch_us: 16.65
        memory_efficiency: 1.455
        compute_efficiency: 0.2238
        row_passes: 2.16
        padding: 0.4157
        tile_passes: 0.5588
        depth_us: 2.123
        slot_passes: 2.231
        inner_passes: 1.474
        overlap: 1.493
        sort_us: 0.706
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 420
      fitted:
        launch_us: 23.36
        memory_efficiency: 1.051
        compute_efficiency: 0.2303
        row_passes: 2.886
        padding: 0.2467
        tile_passes: 3.11
        depth_us: 2.388
        slot_passes: 3.003
        inner_passes: 1.672
        overlap: 1.465
        sort_us: 0.331
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/flashinfer_trtllm/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 7.887
        memory_efficiency: 0.9987
        compute_efficiency: 0.5648
        row_passes: 2.185
        padding: 0.3912
        tile_passes: 0.509
        depth_us: 0.457
        slot_passes: 0.6679
        inner_passes: 0.8289
        overlap: 1.797
        sort_us: 0.8531
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.12
        memory_efficiency: 1.285
        compute_efficiency: 0.1771
        row_passes: 1.351
        padding: 0.298
        tile_passes: 0.3481
        depth_us: 0.6441
        slot_passes: 1.931
        inner_passes: 4.607
        overlap: 1.445
        sort_us: 1.515
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.07
        memory_efficiency: 1.347
        compute_efficiency: 0.2977
        row_passes: 6.411
        padding: 0.1982
        tile_passes: 1.129
        depth_us: 0.7653
        slot_passes: 1.346
        inner_passes: 1.097
        overlap: 1.632
        sort_us: 1.013
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 12.22
        memory_efficiency: 1.079
        compute_efficiency: 0.8173
        row_passes: 3.408
        padding: 0.1657
        tile_passes: 1.119
        depth_us: 0.6005
        slot_passes: 0.887
        inner_passes: 0.8169
        overlap: 1
        sort_us: 1.451
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_cutedsl/nvfp4:
      model: 1
      rows: 326
      fitted:
        launch_us: 15.11
        memory_efficiency: 1.436
        compute_efficiency: 0.2941
        row_passes: 2.228
        padding: 0.9713
        tile_passes: 2.767
        depth_us: 0.808
        slot_passes: 0.3959
        inner_passes: 0.4232
        overlap: 1.726
        sort_us: 0.1689
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}

format: 1
name: gb300-nvl72
extends: gb300-nvl72
moe:
  fitted_on:
    accelerator.sm: 103
    accelerator.memory_bandwidth: 8000 GB/s
    accelerator.bf16_flops: 2500 TFLOP/s
    accelerator.fp8_flops: 5000 TFLOP/s
    accelerator.fp4_flops: 15000 TFLOP/s
  fitted_to: moe.csv
  held_out_error: {median: 9.07%, p90: 30.7%}
  profiles:
    any:
      model: 1
      rows: 5517
      fitted:
        launch_us: 16.04
        memory_efficiency: 0.8144
        compute_efficiency: 0.2909
        row_passes: 4.283
        padding: 0.1904
        tile_passes: 0.6254
        depth_us: 0.7827
        slot_passes: 1.49
        inner_passes: 1.119
        overlap: 1.591
        sort_us: 0.4404
    triton:
      model: 1
      rows: 1800
      fitted:
        launch_us: 25.6
        memory_efficiency: 0.9765
        compute_efficiency: 0.2251
        row_passes: 3.502
        padding: 0.2128
        tile_passes: 0.7995
        depth_us: 1.259
        slot_passes: 3.856
        inner_passes: 1.539
        overlap: 1.417
        sort_us: 0.5914
    flashinfer_trtllm:
      model: 1
      rows: 2160
      fitted:
        launch_us: 13.79
        memory_efficiency: 1.015
        compute_efficiency: 0.2891
        row_passes: 2.79
        padding: 0.2095
        tile_passes: 0.6332
        depth_us: 0.4731
        slot_passes: 1.028
        inner_passes: 0.9386
        overlap: 1.559
        sort_us: 0.7572
    flashinfer_cutedsl:
      model: 1
      rows: 327
      fitted:
        launch_us: 14.81
        memory_efficiency: 0.8318
        compute_efficiency: 0.3392
        row_passes: 3.641
        padding: 0.1976
        tile_passes: 1.588
        depth_us: 0.6477
        slot_passes: 1.109
        inner_passes: 0.9308
        overlap: 1.815
        sort_us: 0.3612
    deepgemm:
      model: 1
      rows: 300
      fitted:
        launch_us: 23.47
        memory_efficiency: 0.7594
        compute_efficiency: 0.5909
        row_passes: 6.276
        padding: 0.1929
        tile_passes: 1.114
        depth_us: 0.722
        slot_passes: 1.347
        inner_passes: 1.003
        overlap: 2.033
        sort_us: 0.4076
    trtllm_cutlass:
      model: 1
      rows: 810
      fitted:
        launch_us: 24.83
        memory_efficiency: 0.9417
        compute_efficiency: 0.8976
        row_passes: 8.908
        padding: 0.181
        tile_passes: 1.639
        depth_us: 0.4753
        slot_passes: 1.308
        inner_passes: 1.264
        overlap: 1.587
        sort_us: 0.4523
    trtllm_gen:
      model: 1
      rows: 120
      fitted:
        launch_us: 14.42
        memory_efficiency: 1.177
        compute_efficiency: 0.1677
        row_passes: 4.114
        padding: 0.3624
        tile_passes: 0.5962
        depth_us: 0.7688
        slot_passes: 1.427
        inner_passes: 1.082
        overlap: 2.273
        sort_us: 0.4238
    trtllm/deepgemm/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 25.48
        memory_efficiency: 0.879
        compute_efficiency: 0.6601
        row_passes: 5.522
        padding: 0.2726
        tile_passes: 3.406
        depth_us: 0.7564
        slot_passes: 0.661
        inner_passes: 0.7142
        overlap: 2.425
        sort_us: 0.2425
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 21.25
        memory_efficiency: 0.937
        compute_efficiency: 1
        row_passes: 8.604
        padding: 0.2033
        tile_passes: 0.9122
        depth_us: 0.3152
        slot_passes: 0.8178
        inner_passes: 0.8201
        overlap: 1.254
        sort_us: 0.3544
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 23.83
        memory_efficiency: 0.9605
        compute_efficiency: 0.9999
        row_passes: 11.29
        padding: 0.1897
        tile_passes: 1.089
        depth_us: 0.4329
        slot_passes: 0.9515
        inner_passes: 0.9108
        overlap: 1.157
        sort_us: 0.2982
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/nvfp4:
      model: 1
      rows: 330
      fitted:
        launch_us: 30.86
        memory_efficiency: 1.097
        compute_efficiency: 0.4236
        row_passes: 6.507
        padding: 0.1695
        tile_passes: 2.838
        depth_us: 0.3929
        slot_passes: 0.7363
        inner_passes: 1.112
        overlap: 1.138
        sort_us: 0.4284
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_gen/w4a16_mxfp4:
      model: 1
      rows: 60
      fitted:
        launch_us: 36.02
        memory_efficiency: 1.189
        compute_efficiency: 0.1464
        row_passes: 4.11
        padding: 0.4375
        tile_passes: 0.5976
      inherited:
        depth_us: 0.7688
        slot_passes: 1.427
        inner_passes: 1.082
        overlap: 2.273
        sort_us: 0.4238
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 60
      fitted:
        launch_us: 14.25
        memory_efficiency: 1.107
        compute_efficiency: 0.6439
        row_passes: 3.232
        padding: 0.6364
        tile_passes: 0.5657
      inherited:
        depth_us: 0.7688
        slot_passes: 1.427
        inner_passes: 1.082
        overlap: 2.273
        sort_us: 0.4238
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 330
      fitted:
        launch_us: 14.03
        memory_efficiency: 1.097
        compute_efficiency: 0.5791
        row_passes: 1.456
        padding: 0.4484
        tile_passes: 0.8273
        depth_us: 0.8764
        slot_passes: 4.545
        inner_passes: 14.5
        overlap: 1.151
        sort_us: 1.478
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 330
      fitted:
        launch_us: 13.59
        memory_efficiency: 0.9535
        compute_efficiency: 0.6198
        row_passes: 1.541
        padding: 0.3369
        tile_passes: 0.8256
        depth_us: 1.913
        slot_passes: 6.099
        inner_passes: 14.82
        overlap: 1.262
        sort_us: 1.582
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 17.11
        memory_efficiency: 1.5
        compute_efficiency: 0.14
        row_passes: 2.422
        padding: 0.1528
        tile_passes: 1.003
        depth_us: 3.601
        slot_passes: 7.255
        inner_passes: 23.34
        overlap: 1
        sort_us: 1.192
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/bf16:
      model: 1
      rows: 180
      fitted:
        launch_us: 8.6
        memory_efficiency: 0.9836
        compute_efficiency: 0.453
        row_passes: 1.177
        padding: 0.2045
        tile_passes: 0.4171
        depth_us: 0.3995
        slot_passes: 0.4574
        inner_passes: 0.9342
        overlap: 1.31
        sort_us: 0.7266
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8:
      model: 1
      rows: 180
      fitted:
        launch_us: 10.16
        memory_efficiency: 0.9346
        compute_efficiency: 0.4694
        row_passes: 1.505
        padding: 0.215
        tile_passes: 0.3189
        depth_us: 0.4665
        slot_passes: 0.7498
        inner_passes: 0.8645
        overlap: 1.217
        sort_us: 0.4963
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 180
      fitted:
        launch_us: 16.65
        memory_efficiency: 1.211
        compute_efficiency: 0.207
        row_passes: 2.779
        padding: 0.2953
        tile_passes: 0.6641
        depth_us: 0.6524
        slot_passes: 1.463
        inner_passes: 7.508
        overlap: 1.47
        sort_us: 1.553
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/nvfp4:
      model: 1
      rows: 540
      fitted:
        launch_us: 13.53
        memory_efficiency: 1.043
        compute_efficiency: 0.3285
        row_passes: 2.885
        padding: 0.2896
        tile_passes: 0.3859
        depth_us: 0.5518
        slot_passes: 0.9447
        inner_passes: 0.684
        overlap: 1.138
        sort_us: 0.8005
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 16.2
        memory_efficiency: 1.225
        compute_efficiency: 0.2765
        row_passes: 5.62
        padding: 0.1959
        tile_passes: 1.086
        depth_us: 0.5488
        slot_passes: 1.298
        inner_passes: 0.9923
        overlap: 1.696
        sort_us: 0.8631
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/triton/bf16:
      model: 1
      rows: 420
      fitted:
        launch_us: 18.29
        memory_efficiency: 1.447
        compute_efficiency: 0.2176
        row_passes: 1.889
        padding: 0.4272
        tile_passes: 0.5254
        depth_us: 1.903
        slot_passes: 2.003
        inner_passes: 1.462
        overlap: 1.483
        sort_us: 0.8353
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 420
      fitted:
        launch_us: 23.32
        memory_efficiency: 1.144
        compute_efficiency: 0.2175
        row_passes: 2.679
        padding: 0.2993
        tile_passes: 2.939
        depth_us: 2.291
        slot_passes: 2.889
        inner_passes: 1.608
        overlap: 1.464
        sort_us: 0.3193
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/flashinfer_trtllm/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 8.444
        memory_efficiency: 0.9739
        compute_efficiency: 0.5258
        row_passes: 2.126
        padding: 0.3801
        tile_passes: 0.4983
        depth_us: 0.4472
        slot_passes: 0.667
        inner_passes: 0.7897
        overlap: 1.911
        sort_us: 0.7687
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.24
        memory_efficiency: 1.257
        compute_efficiency: 0.1655
        row_passes: 1.277
        padding: 0.3208
        tile_passes: 0.3145
        depth_us: 0.6401
        slot_passes: 1.985
        inner_passes: 4.41
        overlap: 1.598
        sort_us: 1.434
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 240
      fitted:
        launch_us: 14.09
        memory_efficiency: 1.378
        compute_efficiency: 0.2796
        row_passes: 5.967
        padding: 0.2124
        tile_passes: 1.125
        depth_us: 0.6634
        slot_passes: 1.488
        inner_passes: 1.07
        overlap: 1.78
        sort_us: 1.079
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 12.48
        memory_efficiency: 1.051
        compute_efficiency: 0.8111
        row_passes: 3.343
        padding: 0.1752
        tile_passes: 1.143
        depth_us: 0.5343
        slot_passes: 0.9318
        inner_passes: 0.7956
        overlap: 1
        sort_us: 1.276
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_cutedsl/nvfp4:
      model: 1
      rows: 327
      fitted:
        launch_us: 15.3
        memory_efficiency: 1.5
        compute_efficiency: 0.3216
        row_passes: 2.286
        padding: 1.007
        tile_passes: 2.831
        depth_us: 0.5945
        slot_passes: 0.4015
        inner_passes: 0.4027
        overlap: 1.549
        sort_us: 0.1632
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}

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
  fitted_to: moe.csv
  held_out_error: {median: 9.77%, p90: 31.8%}
  profiles:
    any:
      model: 1
      rows: 5637
      fitted:
        launch_us: 17.28
        memory_efficiency: 0.8533
        compute_efficiency: 0.3402
        row_passes: 4.721
        padding: 0.2149
        tile_passes: 0.6441
        depth_us: 0.8891
        slot_passes: 2.588
        inner_passes: 1.651
        overlap: 1.393
        sort_us: 0.4507
    triton:
      model: 1
      rows: 2400
      fitted:
        launch_us: 20.91
        memory_efficiency: 1.004
        compute_efficiency: 0.2542
        row_passes: 2.838
        padding: 0.219
        tile_passes: 0.6437
        depth_us: 1.508
        slot_passes: 6.382
        inner_passes: 5.907
        overlap: 1.272
        sort_us: 0.6321
    flashinfer_trtllm:
      model: 1
      rows: 1680
      fitted:
        launch_us: 14.49
        memory_efficiency: 1.187
        compute_efficiency: 0.3812
        row_passes: 2.426
        padding: 0.2377
        tile_passes: 0.574
        depth_us: 0.5767
        slot_passes: 1.271
        inner_passes: 1.245
        overlap: 1.137
        sort_us: 0.6362
    flashinfer_cutedsl:
      model: 1
      rows: 327
      fitted:
        launch_us: 15.47
        memory_efficiency: 0.8273
        compute_efficiency: 0.4571
        row_passes: 3.695
        padding: 0.225
        tile_passes: 1.494
        depth_us: 0.7643
        slot_passes: 1.608
        inner_passes: 1.297
        overlap: 1.764
        sort_us: 0.3684
    deepgemm:
      model: 1
      rows: 300
      fitted:
        launch_us: 24.35
        memory_efficiency: 0.783
        compute_efficiency: 0.6402
        row_passes: 5.808
        padding: 0.2185
        tile_passes: 1.152
        depth_us: 0.7687
        slot_passes: 2.111
        inner_passes: 1.42
        overlap: 1.914
        sort_us: 0.4172
    trtllm_cutlass:
      model: 1
      rows: 810
      fitted:
        launch_us: 27.05
        memory_efficiency: 0.99
        compute_efficiency: 0.8745
        row_passes: 8.421
        padding: 0.2103
        tile_passes: 1.936
        depth_us: 0.4959
        slot_passes: 2.078
        inner_passes: 1.709
        overlap: 1.528
        sort_us: 0.4421
    trtllm_gen:
      model: 1
      rows: 120
      fitted:
        launch_us: 14.53
        memory_efficiency: 1.162
        compute_efficiency: 0.1773
        row_passes: 4.563
        padding: 0.4087
        tile_passes: 0.6184
        depth_us: 0.8609
        slot_passes: 2.507
        inner_passes: 1.617
        overlap: 1.949
        sort_us: 0.4431
    trtllm/deepgemm/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 26.21
        memory_efficiency: 0.8968
        compute_efficiency: 0.686
        row_passes: 5.016
        padding: 0.3376
        tile_passes: 3.56
        depth_us: 0.7436
        slot_passes: 0.7396
        inner_passes: 0.8092
        overlap: 2.471
        sort_us: 0.2684
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 21.53
        memory_efficiency: 0.9913
        compute_efficiency: 0.9814
        row_passes: 8.245
        padding: 0.2496
        tile_passes: 1.05
        depth_us: 0.3711
        slot_passes: 1.065
        inner_passes: 1.034
        overlap: 1.19
        sort_us: 0.3925
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 25.19
        memory_efficiency: 1.025
        compute_efficiency: 0.9968
        row_passes: 11.55
        padding: 0.2155
        tile_passes: 1.187
        depth_us: 0.3909
        slot_passes: 1.03
        inner_passes: 1.119
        overlap: 1.112
        sort_us: 0.2875
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/nvfp4:
      model: 1
      rows: 330
      fitted:
        launch_us: 40.07
        memory_efficiency: 1.409
        compute_efficiency: 0.3635
        row_passes: 7.28
        padding: 1.731
        tile_passes: 2.733
        depth_us: 0.8501
        slot_passes: 0.8482
        inner_passes: 1.191
        overlap: 2.206
        sort_us: 0.353
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_gen/w4a16_mxfp4:
      model: 1
      rows: 60
      fitted:
        launch_us: 36.84
        memory_efficiency: 1.183
        compute_efficiency: 0.1547
        row_passes: 4.567
        padding: 0.4522
        tile_passes: 0.6194
      inherited:
        depth_us: 0.8609
        slot_passes: 2.507
        inner_passes: 1.617
        overlap: 1.949
        sort_us: 0.4431
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 60
      fitted:
        launch_us: 14.13
        memory_efficiency: 1.15
        compute_efficiency: 0.6182
        row_passes: 3.878
        padding: 0.4987
        tile_passes: 0.5825
      inherited:
        depth_us: 0.8609
        slot_passes: 2.507
        inner_passes: 1.617
        overlap: 1.949
        sort_us: 0.4431
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 570
      fitted:
        launch_us: 12
        memory_efficiency: 1.206
        compute_efficiency: 0.4941
        row_passes: 1.122
        padding: 0.3667
        tile_passes: 0.6282
        depth_us: 1.155
        slot_passes: 4.718
        inner_passes: 14.05
        overlap: 1.054
        sort_us: 1.753
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 570
      fitted:
        launch_us: 12.43
        memory_efficiency: 1.046
        compute_efficiency: 0.5226
        row_passes: 1.242
        padding: 0.3833
        tile_passes: 0.6826
        depth_us: 2.099
        slot_passes: 6.765
        inner_passes: 14.84
        overlap: 1.18
        sort_us: 1.653
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 600
      fitted:
        launch_us: 16.24
        memory_efficiency: 1.5
        compute_efficiency: 0.1453
        row_passes: 3.671
        padding: 0.1486
        tile_passes: 0.6838
        depth_us: 3.782
        slot_passes: 8.322
        inner_passes: 23.07
        overlap: 1
        sort_us: 1.491
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/bf16:
      model: 1
      rows: 180
      fitted:
        launch_us: 9.752
        memory_efficiency: 1.062
        compute_efficiency: 0.4748
        row_passes: 1.089
        padding: 0.219
        tile_passes: 0.3926
        depth_us: 0.4286
        slot_passes: 0.535
        inner_passes: 1.252
        overlap: 1.182
        sort_us: 0.6339
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8:
      model: 1
      rows: 180
      fitted:
        launch_us: 10.88
        memory_efficiency: 1.043
        compute_efficiency: 0.4969
        row_passes: 1.511
        padding: 0.2257
        tile_passes: 0.3511
        depth_us: 0.4853
        slot_passes: 0.8293
        inner_passes: 1.042
        overlap: 1.046
        sort_us: 0.4816
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 180
      fitted:
        launch_us: 16.51
        memory_efficiency: 1.349
        compute_efficiency: 0.2103
        row_passes: 2.952
        padding: 0.2824
        tile_passes: 0.6006
        depth_us: 0.7857
        slot_passes: 1.906
        inner_passes: 7.933
        overlap: 1.286
        sort_us: 1.747
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/nvfp4:
      model: 1
      rows: 540
      fitted:
        launch_us: 13.51
        memory_efficiency: 1.158
        compute_efficiency: 0.4913
        row_passes: 2.883
        padding: 0.254
        tile_passes: 0.3892
        depth_us: 0.6774
        slot_passes: 0.9615
        inner_passes: 0.7938
        overlap: 1
        sort_us: 0.9515
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 16.37
        memory_efficiency: 1.496
        compute_efficiency: 0.2843
        row_passes: 5.62
        padding: 0.1812
        tile_passes: 1.152
        depth_us: 0.65
        slot_passes: 1.718
        inner_passes: 1.3
        overlap: 1.329
        sort_us: 0.814
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/triton/bf16:
      model: 1
      rows: 330
      fitted:
        launch_us: 14.41
        memory_efficiency: 1.447
        compute_efficiency: 0.2092
        row_passes: 1.184
        padding: 0.4138
        tile_passes: 0.2546
        depth_us: 2.187
        slot_passes: 1.762
        inner_passes: 6.721
        overlap: 1.635
        sort_us: 0.8086
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 330
      fitted:
        launch_us: 25.95
        memory_efficiency: 1.099
        compute_efficiency: 0.231
        row_passes: 2.671
        padding: 0.3809
        tile_passes: 1.215
        depth_us: 1.693
        slot_passes: 5.619
        inner_passes: 7.413
        overlap: 1.325
        sort_us: 0.4889
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/flashinfer_trtllm/bf16:
      model: 1
      rows: 120
      fitted:
        launch_us: 8.859
        memory_efficiency: 1.047
        compute_efficiency: 0.586
        row_passes: 2.124
        padding: 0.3478
        tile_passes: 0.5637
        depth_us: 0.5178
        slot_passes: 0.7874
        inner_passes: 0.9923
        overlap: 1.539
        sort_us: 0.6808
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/fp8_block:
      model: 1
      rows: 120
      fitted:
        launch_us: 15.03
        memory_efficiency: 1.42
        compute_efficiency: 0.1662
        row_passes: 1.284
        padding: 0.2701
        tile_passes: 0.3755
        depth_us: 0.6687
        slot_passes: 2.286
        inner_passes: 2.743
        overlap: 1.273
        sort_us: 1.521
      coverage: {tokens: 1..16384, expert_size: 1572864, ep: 1..8}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 15.16
        memory_efficiency: 1.499
        compute_efficiency: 0.284
        row_passes: 5.605
        padding: 0.192
        tile_passes: 0.9995
        depth_us: 0.7258
        slot_passes: 1.698
        inner_passes: 1.29
        overlap: 1.423
        sort_us: 0.9632
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      model: 1
      rows: 120
      fitted:
        launch_us: 13.44
        memory_efficiency: 1.176
        compute_efficiency: 0.7382
        row_passes: 3.34
        padding: 0.2063
        tile_passes: 1.064
        depth_us: 0.6153
        slot_passes: 1.095
        inner_passes: 0.9698
        overlap: 1
        sort_us: 1.32
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    sglang/flashinfer_cutedsl/nvfp4:
      model: 1
      rows: 327
      fitted:
        launch_us: 15.38
        memory_efficiency: 1.497
        compute_efficiency: 0.4198
        row_passes: 2.279
        padding: 0.923
        tile_passes: 2.868
        depth_us: 0.8191
        slot_passes: 0.4633
        inner_passes: 0.4842
        overlap: 1.8
        sort_us: 0.1601
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}

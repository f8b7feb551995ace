format: 1
name: dgx-h100
extends: dgx-h100
moe:
  fitted_on:
    accelerator.sm: 90
    accelerator.memory_bandwidth: 3350 GB/s
    accelerator.bf16_flops: 989 TFLOP/s
    accelerator.fp8_flops: 1979 TFLOP/s
    accelerator.fp4_flops: none
  fitted_to: moe.csv
  held_out_error: {median: 6.81%, p90: 29.6%}
  profiles:
    any:
      model: 1
      rows: 3390
      fitted:
        launch_us: 25.27
        memory_efficiency: 1.18
        compute_efficiency: 0.5298
        row_passes: 2.711
        padding: 0.5795
        tile_passes: 0.208
        depth_us: 0.4522
        slot_passes: 2.393
        inner_passes: 3.426
        overlap: 1.358
        sort_us: 0.3179
    triton:
      model: 1
      rows: 2190
      fitted:
        launch_us: 24.28
        memory_efficiency: 1.5
        compute_efficiency: 0.4586
        row_passes: 1.689
        padding: 0.914
        tile_passes: 0.1778
        depth_us: 0.554
        slot_passes: 1.753
        inner_passes: 8.043
        overlap: 1.77
        sort_us: 0.3425
    triton_oai:
      model: 1
      rows: 150
      fitted:
        launch_us: 36.68
        memory_efficiency: 1.444
        compute_efficiency: 0.6831
        row_passes: 2.515
        padding: 0.4462
        tile_passes: 0.196
        depth_us: 0.4691
        slot_passes: 2.422
        inner_passes: 3.933
        overlap: 1.662
        sort_us: 0.3234
    flashinfer_cutlass:
      model: 1
      rows: 270
      fitted:
        launch_us: 27.42
        memory_efficiency: 1.069
        compute_efficiency: 0.1667
        row_passes: 4.182
        padding: 1.954
        tile_passes: 0.2254
        depth_us: 0.4313
        slot_passes: 2.145
        inner_passes: 2.723
        overlap: 1.001
        sort_us: 0.317
    trtllm_cutlass:
      model: 1
      rows: 780
      fitted:
        launch_us: 22.12
        memory_efficiency: 1.113
        compute_efficiency: 0.8625
        row_passes: 5.048
        padding: 0.5648
        tile_passes: 0.2476
        depth_us: 0.3686
        slot_passes: 1.776
        inner_passes: 2.167
        overlap: 1.15
        sort_us: 0.301
    trtllm/triton_oai/w4a16_mxfp4:
      model: 1
      rows: 30
      fitted:
        launch_us: 61.68
        memory_efficiency: 1.5
        compute_efficiency: 0.3741
      inherited:
        row_passes: 2.515
        padding: 0.4462
        tile_passes: 0.196
        depth_us: 0.4691
        slot_passes: 2.422
        inner_passes: 3.933
        overlap: 1.662
        sort_us: 0.3234
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 18.61
        memory_efficiency: 1.082
        compute_efficiency: 0.919
        row_passes: 5.466
        padding: 0.5257
        tile_passes: 0.162
        depth_us: 0.403
        slot_passes: 0.7766
        inner_passes: 0.9578
        overlap: 1.168
        sort_us: 0.2628
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 25.34
        memory_efficiency: 1.164
        compute_efficiency: 0.8871
        row_passes: 6.131
        padding: 0.6005
        tile_passes: 0.2623
        depth_us: 0.3207
        slot_passes: 0.8253
        inner_passes: 0.9374
        overlap: 1.144
        sort_us: 0.306
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 21.53
        memory_efficiency: 1.5
        compute_efficiency: 0.4356
        row_passes: 14
        padding: 0.6389
        tile_passes: 0.977
        depth_us: 0.3311
        slot_passes: 0.5908
        inner_passes: 0.8074
        overlap: 1.423
        sort_us: 0.2178
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 570
      fitted:
        launch_us: 17.03
        memory_efficiency: 1.216
        compute_efficiency: 0.6918
        row_passes: 1.023
        padding: 0.5963
        tile_passes: 0.1095
        depth_us: 0.8066
        slot_passes: 1.674
        inner_passes: 8.306
        overlap: 1.182
        sort_us: 0.7527
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 330
      fitted:
        launch_us: 16.91
        memory_efficiency: 1.108
        compute_efficiency: 0.7345
        row_passes: 1.328
        padding: 0.9691
        tile_passes: 0.1316
        depth_us: 1.746
        slot_passes: 2.56
        inner_passes: 7.532
        overlap: 1.746
        sort_us: 0.7601
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 420
      fitted:
        launch_us: 24.19
        memory_efficiency: 1.206
        compute_efficiency: 0.3748
        row_passes: 1.643
        padding: 0.5787
        tile_passes: 0.2461
        depth_us: 2.363
        slot_passes: 2.875
        inner_passes: 10.12
        overlap: 1.966
        sort_us: 0.3968
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton_oai/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 35.96
        memory_efficiency: 1.498
        compute_efficiency: 0.6787
        row_passes: 2.248
        padding: 0.4846
        tile_passes: 0.1536
        depth_us: 0.6105
        slot_passes: 1.843
        inner_passes: 2.944
        overlap: 2.675
        sort_us: 0.3609
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/flashinfer_cutlass/fp8:
      model: 1
      rows: 210
      fitted:
        launch_us: 29.02
        memory_efficiency: 1.372
        compute_efficiency: 0.1544
        row_passes: 3.413
        padding: 2
        tile_passes: 3.84
        depth_us: 0.4136
        slot_passes: 0.9097
        inner_passes: 1.522
        overlap: 1.343
        sort_us: 0.3216
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_cutlass/fp8_block:
      model: 1
      rows: 60
      fitted:
        launch_us: 22.4
        memory_efficiency: 1.5
        compute_efficiency: 0.6459
        row_passes: 5.633
        padding: 0.8475
        tile_passes: 0.2283
      inherited:
        depth_us: 0.4313
        slot_passes: 2.145
        inner_passes: 2.723
        overlap: 1.001
        sort_us: 0.317
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 8}
    sglang/triton/bf16:
      model: 1
      rows: 420
      fitted:
        launch_us: 9.323
        memory_efficiency: 1.274
        compute_efficiency: 0.6251
        row_passes: 1.239
        padding: 0.5324
        tile_passes: 0.1035
        depth_us: 1.544
        slot_passes: 1.275
        inner_passes: 3.346
        overlap: 1.037
        sort_us: 0.1975
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 360
      fitted:
        launch_us: 24.18
        memory_efficiency: 1.132
        compute_efficiency: 0.3826
        row_passes: 1.716
        padding: 0.5428
        tile_passes: 0.438
        depth_us: 1.429
        slot_passes: 1.783
        inner_passes: 5.722
        overlap: 1.924
        sort_us: 0.2805
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/w4a16_mxfp4:
      model: 1
      rows: 90
      fitted:
        launch_us: 18.07
        memory_efficiency: 1.208
        compute_efficiency: 0.3562
        row_passes: 1.114
        padding: 0.9019
        tile_passes: 0.1682
        depth_us: 0.5445
        slot_passes: 1.143
        inner_passes: 8.336
      inherited:
        overlap: 1.77
        sort_us: 0.3425
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1}

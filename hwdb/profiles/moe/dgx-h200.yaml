format: 1
name: dgx-h200
extends: dgx-h200
moe:
  fitted_on:
    accelerator.sm: 90
    accelerator.memory_bandwidth: 4800 GB/s
    accelerator.bf16_flops: 989 TFLOP/s
    accelerator.fp8_flops: 1979 TFLOP/s
    accelerator.fp4_flops: none
  fitted_to: moe.csv
  held_out_error: {median: 8.76%, p90: 27.5%}
  profiles:
    any:
      model: 1
      rows: 4200
      fitted:
        launch_us: 24.54
        memory_efficiency: 1.282
        compute_efficiency: 0.5891
        row_passes: 3.457
        padding: 0.6193
        tile_passes: 0.2589
        depth_us: 0.51
        slot_passes: 3.307
        inner_passes: 6.88
        overlap: 1.539
        sort_us: 0.3334
    triton:
      model: 1
      rows: 2970
      fitted:
        launch_us: 22.06
        memory_efficiency: 1.5
        compute_efficiency: 0.6164
        row_passes: 2.644
        padding: 0.9521
        tile_passes: 0.2523
        depth_us: 0.7097
        slot_passes: 2.387
        inner_passes: 15.28
        overlap: 2.12
        sort_us: 0.3444
    triton_oai:
      model: 1
      rows: 180
      fitted:
        launch_us: 38.57
        memory_efficiency: 1.461
        compute_efficiency: 0.6515
        row_passes: 3.209
        padding: 0.425
        tile_passes: 0.245
        depth_us: 0.5343
        slot_passes: 3.29
        inner_passes: 8.6
        overlap: 1.803
        sort_us: 0.3399
    flashinfer_cutlass:
      model: 1
      rows: 270
      fitted:
        launch_us: 28.61
        memory_efficiency: 0.828
        compute_efficiency: 0.1721
        row_passes: 4.645
        padding: 2
        tile_passes: 0.2776
        depth_us: 0.4865
        slot_passes: 2.854
        inner_passes: 4.802
        overlap: 1
        sort_us: 0.3348
    trtllm_cutlass:
      model: 1
      rows: 780
      fitted:
        launch_us: 23
        memory_efficiency: 1.227
        compute_efficiency: 0.9067
        row_passes: 6.934
        padding: 0.6028
        tile_passes: 0.3698
        depth_us: 0.3851
        slot_passes: 2.368
        inner_passes: 3.558
        overlap: 1.179
        sort_us: 0.3246
    trtllm/triton_oai/w4a16_mxfp4:
      model: 1
      rows: 60
      fitted:
        launch_us: 69.37
        memory_efficiency: 1.5
        compute_efficiency: 0.428
        row_passes: 3.331
        padding: 0.2232
        tile_passes: 0.2417
      inherited:
        depth_us: 0.5343
        slot_passes: 3.29
        inner_passes: 8.6
        overlap: 1.803
        sort_us: 0.3399
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    trtllm/trtllm_cutlass/bf16:
      model: 1
      rows: 240
      fitted:
        launch_us: 20.94
        memory_efficiency: 1.357
        compute_efficiency: 0.9643
        row_passes: 6.988
        padding: 0.5404
        tile_passes: 0.287
        depth_us: 0.4462
        slot_passes: 0.9478
        inner_passes: 1.389
        overlap: 1.042
        sort_us: 0.2975
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8:
      model: 1
      rows: 240
      fitted:
        launch_us: 25.47
        memory_efficiency: 1.399
        compute_efficiency: 0.9662
        row_passes: 8.156
        padding: 0.5647
        tile_passes: 0.6688
        depth_us: 0.3464
        slot_passes: 0.9359
        inner_passes: 1.252
        overlap: 1.016
        sort_us: 0.3761
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    trtllm/trtllm_cutlass/fp8_block:
      model: 1
      rows: 300
      fitted:
        launch_us: 21.37
        memory_efficiency: 1.5
        compute_efficiency: 0.5048
        row_passes: 18.4
        padding: 0.5912
        tile_passes: 1.86
        depth_us: 0.4042
        slot_passes: 0.823
        inner_passes: 1.241
        overlap: 1.69
        sort_us: 0.2384
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/bf16:
      model: 1
      rows: 810
      fitted:
        launch_us: 14.48
        memory_efficiency: 1.499
        compute_efficiency: 0.6963
        row_passes: 1.871
        padding: 0.7152
        tile_passes: 0.1429
        depth_us: 0.9908
        slot_passes: 2.621
        inner_passes: 10.49
        overlap: 1.416
        sort_us: 0.8485
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8:
      model: 1
      rows: 570
      fitted:
        launch_us: 14.68
        memory_efficiency: 1.35
        compute_efficiency: 0.7305
        row_passes: 1.942
        padding: 0.9117
        tile_passes: 0.2786
        depth_us: 1.825
        slot_passes: 3.354
        inner_passes: 9.734
        overlap: 1.857
        sort_us: 1.192
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton/fp8_block:
      model: 1
      rows: 720
      fitted:
        launch_us: 21.5
        memory_efficiency: 1.5
        compute_efficiency: 0.3582
        row_passes: 2.115
        padding: 0.5013
        tile_passes: 0.344
        depth_us: 2.972
        slot_passes: 3.999
        inner_passes: 13.41
        overlap: 2.262
        sort_us: 0.4877
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/triton_oai/w4a16_mxfp4:
      model: 1
      rows: 120
      fitted:
        launch_us: 35.43
        memory_efficiency: 1.5
        compute_efficiency: 0.6848
        row_passes: 2.638
        padding: 0.4646
        tile_passes: 0.1787
        depth_us: 0.7601
        slot_passes: 2.445
        inner_passes: 6.325
        overlap: 2.513
        sort_us: 0.3569
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8}
    vllm/flashinfer_cutlass/fp8:
      model: 1
      rows: 210
      fitted:
        launch_us: 29.09
        memory_efficiency: 0.4834
        compute_efficiency: 0.1948
        row_passes: 4.281
        padding: 2
        tile_passes: 5.164
        depth_us: 0.4513
        slot_passes: 1.2
        inner_passes: 2.148
        overlap: 1
        sort_us: 0.3525
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8}
    vllm/flashinfer_cutlass/fp8_block:
      model: 1
      rows: 60
      fitted:
        launch_us: 23.04
        memory_efficiency: 1.5
        compute_efficiency: 0.7388
        row_passes: 5.197
        padding: 0.6553
        tile_passes: 0.2906
      inherited:
        depth_us: 0.4865
        slot_passes: 2.854
        inner_passes: 4.802
        overlap: 1
        sort_us: 0.3348
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 8}
    sglang/triton/bf16:
      model: 1
      rows: 420
      fitted:
        launch_us: 14.03
        memory_efficiency: 1.5
        compute_efficiency: 0.6282
        row_passes: 2.242
        padding: 0.72
        tile_passes: 0.1968
        depth_us: 0.725
        slot_passes: 2.053
        inner_passes: 5.404
        overlap: 1.376
        sort_us: 0.2178
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/fp8_block:
      model: 1
      rows: 360
      fitted:
        launch_us: 18.66
        memory_efficiency: 1.5
        compute_efficiency: 0.4161
        row_passes: 2.196
        padding: 0.5454
        tile_passes: 0.9138
        depth_us: 2.321
        slot_passes: 2.013
        inner_passes: 7.54
        overlap: 1.832
        sort_us: 0.2275
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1}
    sglang/triton/w4a16_mxfp4:
      model: 1
      rows: 90
      fitted:
        launch_us: 19.06
        memory_efficiency: 1.425
        compute_efficiency: 0.4784
        row_passes: 1.556
        padding: 0.8464
        tile_passes: 0.234
        depth_us: 0.6975
        slot_passes: 1.458
        inner_passes: 16.5
      inherited:
        overlap: 2.12
        sort_us: 0.3444
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1}

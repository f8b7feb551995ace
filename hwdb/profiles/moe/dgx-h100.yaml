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
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 6.52%, p90: 30.6%}
  profiles:
    any:
      model: 2
      rows: 7975
      fitted:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    triton:
      model: 2
      rows: 5160
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    triton_oai:
      model: 2
      rows: 330
      fitted:
        unpack_passes: 0.5595
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        on_chip_share: 0.5429
    flashinfer_cutlass:
      model: 2
      rows: 540
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    trtllm_cutlass:
      model: 2
      rows: 1560
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    deepgemm_contiguous:
      model: 2
      rows: 71
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    deepgemm_masked:
      model: 2
      rows: 98
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    trtllm_cutlass_wideep:
      model: 2
      rows: 216
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
    trtllm/triton_oai/w4a16_mxfp4:
      model: 2
      rows: 90
      fitted:
        launch_us: 67.37
        padding: 0.3161
        slot_passes: 1.901
        inner_passes: 11.19
      inherited:
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        row_passes: 2.991
        tile_passes: 0.2247
        depth_us: 0.5224
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.5595
        on_chip_share: 0.5429
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 3350..4800}
    trtllm/trtllm_cutlass/bf16:
      model: 2
      rows: 480
      fitted:
        compute_efficiency: 0.9499
        row_passes: 6.99
        padding: 1.73
        tile_passes: 0.2981
        depth_us: 0.2882
        slot_passes: 0.3741
        inner_passes: 0.5044
        overlap: 1.944
        sort_us: 1.126
        trim: 0.8318
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        unpack_passes: 0.6748
        on_chip_share: 0.5429
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    trtllm/trtllm_cutlass/fp8:
      model: 2
      rows: 480
      fitted:
        launch_us: 21.9
        compute_efficiency: 0.9421
        row_passes: 7.012
        padding: 1.507
        tile_passes: 0.7169
        depth_us: 0.2258
        slot_passes: 0.5194
        inner_passes: 0.6054
        overlap: 2.061
        sort_us: 0.9218
        least_tile: 15.91
        expert_us: 0.0425
        rereads: 0.1762
        on_chip_share: 0.7954
      inherited:
        memory_efficiency: 0.9068
        walk_us: 1.087
        trim: 0.5286
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    trtllm/trtllm_cutlass/fp8_block:
      model: 2
      rows: 600
      fitted:
        row_passes: 17.8
        tile_passes: 0.2469
        slot_passes: 0.4462
        inner_passes: 0.6293
        least_tile: 15.17
        expert_us: 0.2633
        walk_us: 0.8073
        rereads: 0.8039
        on_chip_share: 0.7237
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        padding: 0.5182
        depth_us: 0.5224
        overlap: 2.415
        sort_us: 0.3597
        trim: 0.5286
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    trtllm/trtllm_cutlass_wideep/fp8_block:
      model: 2
      rows: 216
      fitted:
        launch_us: 28.16
        compute_efficiency: 0.4364
        row_passes: 4.027
        padding: 0.3034
        inner_passes: 2.936
        overlap: 1.349
        sort_us: 0.6726
        least_tile: 11.54
        rereads: 0.5057
      inherited:
        memory_efficiency: 0.9068
        tile_passes: 0.2247
        depth_us: 0.5224
        slot_passes: 1.367
        expert_us: 0.0464
        walk_us: 1.087
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
      coverage: {tokens: 64..16384, expert_size: 4718592..14680064, dispatched_ep: 2..256, memory_gb_per_s: 3350}
    vllm/triton/bf16:
      model: 2
      rows: 1380
      fitted:
        compute_efficiency: 0.7349
        row_passes: 2.168
        padding: 0.8019
        slot_passes: 1.866
        inner_passes: 8.806
        sort_us: 1.781
        least_tile: 14.26
        expert_us: 0.006178
        rereads: 0.2812
        trim: 0.9663
        on_chip_share: 0.7009
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        tile_passes: 0.2247
        depth_us: 0.5224
        overlap: 2.415
        walk_us: 1.087
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    vllm/triton/fp8:
      model: 2
      rows: 900
      fitted:
        row_passes: 1.004
        padding: 0.9433
        tile_passes: 0.4916
        slot_passes: 3.097
        inner_passes: 7.095
        overlap: 4.412
        sort_us: 1.878
        least_tile: 21.33
        expert_us: 0.008351
        walk_us: 2.77
        rereads: 0.2842
        on_chip_share: 0.7615
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        depth_us: 0.5224
        trim: 0.5286
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    vllm/triton/fp8_block:
      model: 2
      rows: 1140
      fitted:
        compute_efficiency: 0.3676
        row_passes: 1.625
        depth_us: 0.6994
        slot_passes: 3.336
        inner_passes: 10.76
        sort_us: 1.938
        least_tile: 9.565
        expert_us: 0.03093
        walk_us: 4.849
        rereads: 0.3475
        on_chip_share: 0.9649
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        padding: 0.5182
        tile_passes: 0.2247
        overlap: 2.415
        trim: 0.5286
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    vllm/triton_oai/w4a16_mxfp4:
      model: 2
      rows: 240
      fitted:
        launch_us: 4.8
        compute_efficiency: 0.9985
        padding: 1.377
        depth_us: 12.65
        slot_passes: 0.8685
        inner_passes: 0.8887
        overlap: 5.515
        sort_us: 2.229
        least_tile: 7.944
        expert_us: 0.01083
        walk_us: 5.51
        trim: 0.8604
      inherited:
        memory_efficiency: 0.9068
        row_passes: 2.991
        tile_passes: 0.2247
        rereads: 0.1152
        unpack_passes: 0.5595
        on_chip_share: 0.5429
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1..8, memory_gb_per_s: 3350..4800}
    vllm/flashinfer_cutlass/fp8:
      model: 2
      rows: 420
      fitted:
        launch_us: 21.9
        memory_efficiency: 0.6865
        compute_efficiency: 0.1631
        padding: 2
        tile_passes: 6.277
        depth_us: 0.7336
        slot_passes: 0.3658
        inner_passes: 0.6145
        overlap: 1.48
        sort_us: 0.871
        least_tile: 127.8
        expert_us: 0.06159
        walk_us: 0.7927
        trim: 0.4798
        on_chip_share: 0.7807
      inherited:
        row_passes: 2.991
        rereads: 0.1152
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1..8, memory_gb_per_s: 3350..4800}
    vllm/flashinfer_cutlass/fp8_block:
      model: 2
      rows: 120
      fitted:
        launch_us: 21.62
        row_passes: 18.45
        depth_us: 0.4108
        slot_passes: 0.61
        inner_passes: 1.677
        sort_us: 0.9036
        least_tile: 25.83
      inherited:
        memory_efficiency: 0.9068
        compute_efficiency: 0.6659
        padding: 0.5182
        tile_passes: 0.2247
        overlap: 2.415
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 8, memory_gb_per_s: 3350..4800}
    sglang/triton/bf16:
      model: 2
      rows: 840
      fitted:
        launch_us: 7.827
        compute_efficiency: 0.9928
        depth_us: 1.077
        inner_passes: 0.6759
        overlap: 1.22
        sort_us: 0.2722
        least_tile: 12.44
        expert_us: 0.07079
        walk_us: 0.639
        rereads: 0.4089
        trim: 0.9759
        on_chip_share: 0.7514
      inherited:
        memory_efficiency: 0.9068
        row_passes: 2.991
        padding: 0.5182
        tile_passes: 0.2247
        slot_passes: 1.367
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1, memory_gb_per_s: 3350..4800}
    sglang/triton/fp8_block:
      model: 2
      rows: 720
      fitted:
        compute_efficiency: 0.3768
        row_passes: 1.594
        padding: 0.3576
        tile_passes: 1.722
        depth_us: 2.099
        slot_passes: 0.9416
        sort_us: 0.5538
        least_tile: 26.11
        expert_us: 0.06583
        walk_us: 1.686
        rereads: 0.2378
        trim: 0.8712
        on_chip_share: 0.4115
      inherited:
        launch_us: 15.16
        memory_efficiency: 0.9068
        inner_passes: 1.794
        overlap: 2.415
        unpack_passes: 0.6748
      coverage: {tokens: 1..16384, expert_size: 1572864..58720256, ep: 1, memory_gb_per_s: 3350..4800}
    sglang/triton/w4a16_mxfp4:
      model: 2
      rows: 180
      fitted:
        memory_efficiency: 0.2532
        row_passes: 1.08
        tile_passes: 0.1833
        slot_passes: 0.7027
        overlap: 1.185
        trim: 0.99
        unpack_passes: 0.3556
      inherited:
        launch_us: 15.16
        compute_efficiency: 0.6659
        padding: 0.5182
        depth_us: 0.5224
        inner_passes: 1.794
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        on_chip_share: 0.5429
      coverage: {tokens: 1..16384, expert_size: 8294400, ep: 1, memory_gb_per_s: 3350..4800}
    sglang/deepgemm_contiguous/fp8_block:
      model: 2
      rows: 71
      fitted:
        launch_us: 22.42
        memory_efficiency: 0.589
        compute_efficiency: 1
        row_passes: 0.8091
        padding: 1.983
        tile_passes: 0.1646
      inherited:
        depth_us: 0.5224
        slot_passes: 1.367
        inner_passes: 1.794
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
      coverage: {tokens: 64..524288, expert_size: 14680064, dispatched_ep: 2..256, memory_gb_per_s: 3350}
    sglang/deepgemm_masked/fp8_block:
      model: 2
      rows: 98
      fitted:
        launch_us: 14.19
        compute_efficiency: 0.9997
        row_passes: 1.492
        slot_passes: 0.3063
        inner_passes: 0.6874
      inherited:
        memory_efficiency: 0.9068
        padding: 0.5182
        tile_passes: 0.2247
        depth_us: 0.5224
        overlap: 2.415
        sort_us: 0.3597
        least_tile: 15.2
        expert_us: 0.0464
        walk_us: 1.087
        rereads: 0.1152
        trim: 0.5286
        unpack_passes: 0.6748
        on_chip_share: 0.5429
      coverage: {tokens: 2..32768, expert_size: 14680064, dispatched_ep: 2..256, memory_gb_per_s: 3350}

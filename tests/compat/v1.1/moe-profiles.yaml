format: 1
extends: ../v1/platform.yaml
moe:
  fitted_on:
    accelerator.sm: 90
    accelerator.memory_bandwidth: 3000 GB/s
    accelerator.bf16_flops: 800 TFLOP/s
    accelerator.fp8_flops: 1600 TFLOP/s
    accelerator.fp4_flops: none
  fitted_to: layers.csv
  held_out_error: {median: 8%, p90: 25%}
  profiles:
    any:
      model: 1
      rows: 50
      fitted: {launch_us: 12}
    triton:
      borrowed: true
      model: 1
      rows: 30
      fitted: {launch_us: 13}
    vllm/triton/bf16:
      model: 1
      rows: 20
      fitted:
        launch_us: 14
        memory_efficiency: 0.9
      inherited:
        compute_efficiency: 0.5
        row_passes: 2
        padding: 0.25
        tile_passes: 1.5
        depth_us: 0.75
        slot_passes: 4
        inner_passes: 1.25
        overlap: 1.125
        sort_us: 0.625
      coverage: {tokens: 1..512, expert_size: 1000..9000, ep: 4}

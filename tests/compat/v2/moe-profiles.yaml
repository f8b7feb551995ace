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
  profiles:
    sglang/deepgemm_masked/fp8_block:
      model: 2
      rows: 70
      fitted:
        least_tile: 32
        expert_us: 0.25
        walk_us: 1.5
        rereads: 0.125
        trim: 0.75
        unpack_passes: 2
        on_chip_share: 0.375
      inherited:
        launch_us: 14
      coverage: {tokens: 1..512, expert_size: 1000..9000, dispatched_ep: 2..64, memory_gb_per_s: 3000}

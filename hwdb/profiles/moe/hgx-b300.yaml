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
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 8.95%, p90: 30.7%}
  profiles:

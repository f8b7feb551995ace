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
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 7.4%, p90: 25.4%}
  profiles:

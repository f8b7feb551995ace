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
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 8.73%, p90: 30.4%}
  profiles:

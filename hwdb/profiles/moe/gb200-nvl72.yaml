format: 1
name: gb200-nvl72
extends: gb200-nvl72
moe:
  fitted_on:
    accelerator.sm: 100
    accelerator.memory_bandwidth: 8000 GB/s
    accelerator.bf16_flops: 2500 TFLOP/s
    accelerator.fp8_flops: 5000 TFLOP/s
    accelerator.fp4_flops: 10000 TFLOP/s
  fitted_to: "moe.csv, experts.csv"
  held_out_error: {median: 9.4%, p90: 31.4%}
  profiles:

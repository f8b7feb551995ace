format: 1
extends: platform.yaml
moe:
  model: 1
  sm: 90
  gpu: {memory_gb_per_s: 3000, bf16_tflops: 800, fp8_tflops: 1600, fp4_tflops: 0}
  fitted_to: layers.csv
  held_out_error: {median_percent: 8, p90_percent: 25}
  kernels:
    any: {rows: 50, freed: 5, values: {launch_us: 12}}
    triton: {rows: 30, freed: 3, borrowed: true, values: {launch_us: 13}}
    vllm/triton/bf16:
      rows: 20
      freed: 2
      coverage: {min_tokens: 1, max_tokens: 512, min_expert: 1000, max_expert: 9000, min_ep: 1, max_ep: 4}
      values: {launch_us: 14, memory_efficiency: 0.9, compute_efficiency: 0.5, row_passes: 2,
        padding: 0.25, tile_passes: 1.5, depth_us: 0.75, slot_passes: 4, inner_passes: 1.25,
        overlap: 1.125, sort_us: 0.625}

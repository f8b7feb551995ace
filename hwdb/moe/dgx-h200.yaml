format: 1
name: dgx-h200
extends: dgx-h200
moe:
  model: 1
  sm: 90
  gpu: {memory_gb_per_s: 4800, bf16_tflops: 989, fp8_tflops: 1979, fp4_tflops: 0}
  fitted_to: moe.csv
  held_out_error: {median_percent: 8.11, p90_percent: 27.9}
  kernels:
    any:
      rows: 4200
      freed: 11
      values: {launch_us: 24.28, memory_efficiency: 1.499, compute_efficiency: 0.6379, row_passes: 3.915,
        padding: 0.6411, tile_passes: 0.4272, depth_us: 0.5331, slot_passes: 2.403,
        inner_passes: 9.996, overlap: 1.275, sort_us: 0.3324}
    triton:
      rows: 2970
      freed: 11
      values: {launch_us: 21.12, memory_efficiency: 1.5, compute_efficiency: 0.6378, row_passes: 3.105,
        padding: 1.024, tile_passes: 0.341, depth_us: 0.8563, slot_passes: 1.56,
        inner_passes: 18, overlap: 2.441, sort_us: 0.3794}
    triton_oai:
      rows: 180
      freed: 11
      values: {launch_us: 46.12, memory_efficiency: 1.498, compute_efficiency: 0.677, row_passes: 2.929,
        padding: 0.4003, tile_passes: 0.3172, depth_us: 0.6308, slot_passes: 2.043,
        inner_passes: 14.97, overlap: 1.789, sort_us: 0.3518}
    flashinfer_cutlass:
      rows: 270
      freed: 11
      values: {launch_us: 27.84, memory_efficiency: 0.4526, compute_efficiency: 0.1959, row_passes: 8.53,
        padding: 1.999, tile_passes: 0.8665, depth_us: 0.426, slot_passes: 1.3,
        inner_passes: 3.121, overlap: 1, sort_us: 0.3236}
    trtllm_cutlass:
      rows: 780
      freed: 11
      values: {launch_us: 22.25, memory_efficiency: 1.352, compute_efficiency: 0.9489, row_passes: 7.182,
        padding: 0.5104, tile_passes: 1.183, depth_us: 0.3765, slot_passes: 1.447,
        inner_passes: 2.792, overlap: 1.002, sort_us: 0.2676}
    trtllm/triton_oai/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 68.01, memory_efficiency: 1.5, compute_efficiency: 0.4963, row_passes: 3.006,
        padding: 0.2634, tile_passes: 0.3143, depth_us: 0.6308, slot_passes: 2.043,
        inner_passes: 14.97, overlap: 1.789, sort_us: 0.3518}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 20.34, memory_efficiency: 1.37, compute_efficiency: 0.981, row_passes: 6.375,
        padding: 0.5149, tile_passes: 0.7097, depth_us: 0.4599, slot_passes: 0.999,
        inner_passes: 1.769, overlap: 1.02, sort_us: 0.2515}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 24.91, memory_efficiency: 1.382, compute_efficiency: 0.9899, row_passes: 7.714,
        padding: 0.523, tile_passes: 0.9402, depth_us: 0.3882, slot_passes: 0.9937,
        inner_passes: 1.633, overlap: 1, sort_us: 0.2691}
    trtllm/trtllm_cutlass/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.35, memory_efficiency: 1.5, compute_efficiency: 0.515, row_passes: 17.86,
        padding: 0.5217, tile_passes: 1.966, depth_us: 0.3906, slot_passes: 0.9205,
        inner_passes: 1.631, overlap: 1.46, sort_us: 0.234}
    vllm/triton/bf16:
      rows: 810
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.93, memory_efficiency: 1.5, compute_efficiency: 0.7136, row_passes: 2.625,
        padding: 0.7584, tile_passes: 0.2347, depth_us: 0.9813, slot_passes: 1.851,
        inner_passes: 12.59, overlap: 1.461, sort_us: 0.5591}
    vllm/triton/fp8:
      rows: 570
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.05, memory_efficiency: 1.272, compute_efficiency: 0.7781, row_passes: 2.844,
        padding: 0.9695, tile_passes: 0.3378, depth_us: 1.728, slot_passes: 2.398,
        inner_passes: 12.42, overlap: 1.986, sort_us: 0.7671}
    vllm/triton/fp8_block:
      rows: 720
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 22.37, memory_efficiency: 1.5, compute_efficiency: 0.3686, row_passes: 3.085,
        padding: 0.5566, tile_passes: 0.354, depth_us: 2.787, slot_passes: 3,
        inner_passes: 15.77, overlap: 2.698, sort_us: 0.4286}
    vllm/triton_oai/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 35.67, memory_efficiency: 1.5, compute_efficiency: 0.7211, row_passes: 2.834,
        padding: 0.4638, tile_passes: 0.268, depth_us: 0.7027, slot_passes: 1.853,
        inner_passes: 9.704, overlap: 2.048, sort_us: 0.3536}
    vllm/flashinfer_cutlass/fp8:
      rows: 210
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 32.47, memory_efficiency: 0.4321, compute_efficiency: 0.1946, row_passes: 8.049,
        padding: 2, tile_passes: 2.104, depth_us: 0.4068, slot_passes: 1.004,
        inner_passes: 2.297, overlap: 1.001, sort_us: 0.336}
    vllm/flashinfer_cutlass/fp8_block:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 8, max_ep: 8}
      values: {launch_us: 22.04, memory_efficiency: 1.5, compute_efficiency: 0.6783, row_passes: 11.41,
        padding: 0.7161, tile_passes: 0.8926, depth_us: 0.426, slot_passes: 1.3,
        inner_passes: 3.121, overlap: 1, sort_us: 0.3236}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 13.61, memory_efficiency: 1.429, compute_efficiency: 0.6467, row_passes: 2.716,
        padding: 0.806, tile_passes: 0.2802, depth_us: 0.797, slot_passes: 1.452,
        inner_passes: 8.788, overlap: 1.615, sort_us: 0.2983}
    sglang/triton/fp8_block:
      rows: 360
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 21.05, memory_efficiency: 1.5, compute_efficiency: 0.4379, row_passes: 3.119,
        padding: 0.6911, tile_passes: 0.5548, depth_us: 1.746, slot_passes: 1.564,
        inner_passes: 11.55, overlap: 2.297, sort_us: 0.3115}
    sglang/triton/w4a16_mxfp4:
      rows: 90
      freed: 9
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 1}
      values: {launch_us: 18.78, memory_efficiency: 1.482, compute_efficiency: 0.5256, row_passes: 2.346,
        padding: 0.9302, tile_passes: 0.3256, depth_us: 0.8458, slot_passes: 1.331,
        inner_passes: 19.34, overlap: 2.441, sort_us: 0.3794}

format: 1
name: dgx-h200
extends: dgx-h200
moe:
  model: 1
  sm: 90
  gpu: {memory_gb_per_s: 4800, bf16_tflops: 989, fp8_tflops: 1979, fp4_tflops: 0}
  fitted_to: moe.csv
  held_out_error: {median_percent: 8.76, p90_percent: 27.5}
  kernels:
    any:
      rows: 4200
      freed: 11
      values: {launch_us: 24.54, memory_efficiency: 1.282, compute_efficiency: 0.5891, row_passes: 3.457,
        padding: 0.6193, tile_passes: 0.2589, depth_us: 0.51, slot_passes: 3.307,
        inner_passes: 6.88, overlap: 1.539, sort_us: 0.3334}
    triton:
      rows: 2970
      freed: 11
      values: {launch_us: 22.06, memory_efficiency: 1.5, compute_efficiency: 0.6164, row_passes: 2.644,
        padding: 0.9521, tile_passes: 0.2523, depth_us: 0.7097, slot_passes: 2.387,
        inner_passes: 15.28, overlap: 2.12, sort_us: 0.3444}
    triton_oai:
      rows: 180
      freed: 11
      values: {launch_us: 38.57, memory_efficiency: 1.461, compute_efficiency: 0.6515, row_passes: 3.209,
        padding: 0.425, tile_passes: 0.245, depth_us: 0.5343, slot_passes: 3.29,
        inner_passes: 8.6, overlap: 1.803, sort_us: 0.3399}
    flashinfer_cutlass:
      rows: 270
      freed: 11
      values: {launch_us: 28.61, memory_efficiency: 0.828, compute_efficiency: 0.1721, row_passes: 4.645,
        padding: 2, tile_passes: 0.2776, depth_us: 0.4865, slot_passes: 2.854,
        inner_passes: 4.802, overlap: 1, sort_us: 0.3348}
    trtllm_cutlass:
      rows: 780
      freed: 11
      values: {launch_us: 23, memory_efficiency: 1.227, compute_efficiency: 0.9067, row_passes: 6.934,
        padding: 0.6028, tile_passes: 0.3698, depth_us: 0.3851, slot_passes: 2.368,
        inner_passes: 3.558, overlap: 1.179, sort_us: 0.3246}
    trtllm/triton_oai/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 69.37, memory_efficiency: 1.5, compute_efficiency: 0.428, row_passes: 3.331,
        padding: 0.2232, tile_passes: 0.2417, depth_us: 0.5343, slot_passes: 3.29,
        inner_passes: 8.6, overlap: 1.803, sort_us: 0.3399}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 20.94, memory_efficiency: 1.357, compute_efficiency: 0.9643, row_passes: 6.988,
        padding: 0.5404, tile_passes: 0.287, depth_us: 0.4462, slot_passes: 0.9478,
        inner_passes: 1.389, overlap: 1.042, sort_us: 0.2975}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 25.47, memory_efficiency: 1.399, compute_efficiency: 0.9662, row_passes: 8.156,
        padding: 0.5647, tile_passes: 0.6688, depth_us: 0.3464, slot_passes: 0.9359,
        inner_passes: 1.252, overlap: 1.016, sort_us: 0.3761}
    trtllm/trtllm_cutlass/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.37, memory_efficiency: 1.5, compute_efficiency: 0.5048, row_passes: 18.4,
        padding: 0.5912, tile_passes: 1.86, depth_us: 0.4042, slot_passes: 0.823,
        inner_passes: 1.241, overlap: 1.69, sort_us: 0.2384}
    vllm/triton/bf16:
      rows: 810
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.48, memory_efficiency: 1.499, compute_efficiency: 0.6963, row_passes: 1.871,
        padding: 0.7152, tile_passes: 0.1429, depth_us: 0.9908, slot_passes: 2.621,
        inner_passes: 10.49, overlap: 1.416, sort_us: 0.8485}
    vllm/triton/fp8:
      rows: 570
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.68, memory_efficiency: 1.35, compute_efficiency: 0.7305, row_passes: 1.942,
        padding: 0.9117, tile_passes: 0.2786, depth_us: 1.825, slot_passes: 3.354,
        inner_passes: 9.734, overlap: 1.857, sort_us: 1.192}
    vllm/triton/fp8_block:
      rows: 720
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.5, memory_efficiency: 1.5, compute_efficiency: 0.3582, row_passes: 2.115,
        padding: 0.5013, tile_passes: 0.344, depth_us: 2.972, slot_passes: 3.999,
        inner_passes: 13.41, overlap: 2.262, sort_us: 0.4877}
    vllm/triton_oai/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 35.43, memory_efficiency: 1.5, compute_efficiency: 0.6848, row_passes: 2.638,
        padding: 0.4646, tile_passes: 0.1787, depth_us: 0.7601, slot_passes: 2.445,
        inner_passes: 6.325, overlap: 2.513, sort_us: 0.3569}
    vllm/flashinfer_cutlass/fp8:
      rows: 210
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 29.09, memory_efficiency: 0.4834, compute_efficiency: 0.1948, row_passes: 4.281,
        padding: 2, tile_passes: 5.164, depth_us: 0.4513, slot_passes: 1.2,
        inner_passes: 2.148, overlap: 1, sort_us: 0.3525}
    vllm/flashinfer_cutlass/fp8_block:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 8, max_ep: 8}
      values: {launch_us: 23.04, memory_efficiency: 1.5, compute_efficiency: 0.7388, row_passes: 5.197,
        padding: 0.6553, tile_passes: 0.2906, depth_us: 0.4865, slot_passes: 2.854,
        inner_passes: 4.802, overlap: 1, sort_us: 0.3348}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 14.03, memory_efficiency: 1.5, compute_efficiency: 0.6282, row_passes: 2.242,
        padding: 0.72, tile_passes: 0.1968, depth_us: 0.725, slot_passes: 2.053,
        inner_passes: 5.404, overlap: 1.376, sort_us: 0.2178}
    sglang/triton/fp8_block:
      rows: 360
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 18.66, memory_efficiency: 1.5, compute_efficiency: 0.4161, row_passes: 2.196,
        padding: 0.5454, tile_passes: 0.9138, depth_us: 2.321, slot_passes: 2.013,
        inner_passes: 7.54, overlap: 1.832, sort_us: 0.2275}
    sglang/triton/w4a16_mxfp4:
      rows: 90
      freed: 9
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 1}
      values: {launch_us: 19.06, memory_efficiency: 1.425, compute_efficiency: 0.4784, row_passes: 1.556,
        padding: 0.8464, tile_passes: 0.234, depth_us: 0.6975, slot_passes: 1.458,
        inner_passes: 16.5, overlap: 2.12, sort_us: 0.3444}

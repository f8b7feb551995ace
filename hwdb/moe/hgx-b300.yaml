format: 1
name: hgx-b300
extends: hgx-b300
moe:
  model: 1
  sm: 103
  gpu: {memory_gb_per_s: 7750, bf16_tflops: 2250, fp8_tflops: 4500, fp4_tflops: 14000}
  fitted_to: moe.csv
  held_out_error: {median_percent: 9.15, p90_percent: 32.1}
  kernels:
    any:
      rows: 5516
      freed: 11
      values: {launch_us: 14.15, memory_efficiency: 0.8653, compute_efficiency: 0.299, row_passes: 3.595,
        padding: 0.1187, tile_passes: 1.283, depth_us: 1.106, slot_passes: 1.146,
        inner_passes: 0.5984, overlap: 1.349, sort_us: 0.583}
    triton:
      rows: 1800
      freed: 11
      values: {launch_us: 20.51, memory_efficiency: 0.9975, compute_efficiency: 0.2382, row_passes: 1.523,
        padding: 0.2163, tile_passes: 1.14, depth_us: 1.761, slot_passes: 6.446,
        inner_passes: 1.554, overlap: 1.517, sort_us: 1.323}
    flashinfer_trtllm:
      rows: 2160
      freed: 11
      values: {launch_us: 13.38, memory_efficiency: 1.068, compute_efficiency: 0.2966, row_passes: 2.495,
        padding: 0.1689, tile_passes: 0.7202, depth_us: 0.3742, slot_passes: 0.8702,
        inner_passes: 0.5427, overlap: 1.362, sort_us: 1.114}
    flashinfer_cutedsl:
      rows: 326
      freed: 11
      values: {launch_us: 14.61, memory_efficiency: 0.9009, compute_efficiency: 0.3113, row_passes: 2.34,
        padding: 0.1394, tile_passes: 2.703, depth_us: 0.877, slot_passes: 0.6277,
        inner_passes: 0.4375, overlap: 1.85, sort_us: 0.3015}
    deepgemm:
      rows: 300
      freed: 11
      values: {launch_us: 23.81, memory_efficiency: 0.8669, compute_efficiency: 0.6688, row_passes: 4.842,
        padding: 0.1257, tile_passes: 3.366, depth_us: 0.8358, slot_passes: 0.8083,
        inner_passes: 0.5261, overlap: 2.092, sort_us: 0.4174}
    trtllm_cutlass:
      rows: 810
      freed: 11
      values: {launch_us: 24.93, memory_efficiency: 0.9893, compute_efficiency: 0.9982, row_passes: 9.061,
        padding: 0.1014, tile_passes: 2.357, depth_us: 0.3858, slot_passes: 0.8043,
        inner_passes: 1.491, overlap: 1.35, sort_us: 0.5002}
    trtllm_gen:
      rows: 120
      freed: 11
      values: {launch_us: 11.39, memory_efficiency: 1.416, compute_efficiency: 0.1724, row_passes: 3.148,
        padding: 0.444, tile_passes: 0.9158, depth_us: 1.04, slot_passes: 1.007,
        inner_passes: 0.5572, overlap: 2.798, sort_us: 0.4893}
    trtllm/deepgemm/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 24.68, memory_efficiency: 0.8763, compute_efficiency: 0.6794, row_passes: 4.995,
        padding: 0.1346, tile_passes: 3.687, depth_us: 0.7827, slot_passes: 0.6448,
        inner_passes: 0.5019, overlap: 2.301, sort_us: 0.3335}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 20.18, memory_efficiency: 0.9334, compute_efficiency: 1, row_passes: 8.243,
        padding: 0.1035, tile_passes: 1.223, depth_us: 0.358, slot_passes: 0.6698,
        inner_passes: 1.117, overlap: 1.259, sort_us: 0.4493}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 23.22, memory_efficiency: 0.9497, compute_efficiency: 1, row_passes: 11.5,
        padding: 0.1024, tile_passes: 1.223, depth_us: 0.4017, slot_passes: 0.7454,
        inner_passes: 1.149, overlap: 1.232, sort_us: 0.3791}
    trtllm/trtllm_cutlass/nvfp4:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 30.15, memory_efficiency: 1.059, compute_efficiency: 0.4475, row_passes: 6.941,
        padding: 0.09995, tile_passes: 2.898, depth_us: 0.3665, slot_passes: 0.6364,
        inner_passes: 1.419, overlap: 1.152, sort_us: 0.5048}
    trtllm/trtllm_gen/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 32.83, memory_efficiency: 1.417, compute_efficiency: 0.1511, row_passes: 3.155,
        padding: 0.4325, tile_passes: 0.9166, depth_us: 1.04, slot_passes: 1.007,
        inner_passes: 0.5572, overlap: 2.798, sort_us: 0.4893}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.98, memory_efficiency: 1.353, compute_efficiency: 0.5146, row_passes: 2.783,
        padding: 0.5773, tile_passes: 0.8699, depth_us: 1.04, slot_passes: 1.007,
        inner_passes: 0.5572, overlap: 2.798, sort_us: 0.4893}
    vllm/triton/bf16:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.46, memory_efficiency: 0.9851, compute_efficiency: 0.4833, row_passes: 1.01,
        padding: 0.2507, tile_passes: 0.8182, depth_us: 1.138, slot_passes: 6.301,
        inner_passes: 3.731, overlap: 1.293, sort_us: 1.956}
    vllm/triton/fp8:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.83, memory_efficiency: 0.9369, compute_efficiency: 0.5455, row_passes: 1.111,
        padding: 0.2504, tile_passes: 0.9002, depth_us: 2.019, slot_passes: 6.873,
        inner_passes: 10.89, overlap: 1.296, sort_us: 1.758}
    vllm/triton/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.94, memory_efficiency: 1.498, compute_efficiency: 0.1301, row_passes: 1.274,
        padding: 0.1497, tile_passes: 0.9671, depth_us: 3.569, slot_passes: 12.7,
        inner_passes: 2.334, overlap: 1.093, sort_us: 1.825}
    vllm/flashinfer_trtllm/bf16:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 8.702, memory_efficiency: 0.9913, compute_efficiency: 0.4723, row_passes: 1.55,
        padding: 0.1692, tile_passes: 0.5708, depth_us: 0.3684, slot_passes: 0.5836,
        inner_passes: 0.534, overlap: 1.329, sort_us: 0.9115}
    vllm/flashinfer_trtllm/fp8:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 9.887, memory_efficiency: 0.9504, compute_efficiency: 0.4932, row_passes: 1.624,
        padding: 0.1704, tile_passes: 0.4507, depth_us: 0.4076, slot_passes: 0.7688,
        inner_passes: 0.5402, overlap: 1.209, sort_us: 0.7198}
    vllm/flashinfer_trtllm/fp8_block:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.32, memory_efficiency: 1.152, compute_efficiency: 0.1989, row_passes: 2.699,
        padding: 0.1784, tile_passes: 0.706, depth_us: 0.5616, slot_passes: 1.945,
        inner_passes: 0.6693, overlap: 1.268, sort_us: 2.02}
    vllm/flashinfer_trtllm/nvfp4:
      rows: 540
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.45, memory_efficiency: 1.041, compute_efficiency: 0.3303, row_passes: 2.705,
        padding: 0.1853, tile_passes: 0.4653, depth_us: 0.5874, slot_passes: 0.9399,
        inner_passes: 0.5521, overlap: 1.034, sort_us: 0.9462}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.51, memory_efficiency: 1.198, compute_efficiency: 0.2776, row_passes: 3.415,
        padding: 0.1604, tile_passes: 0.9416, depth_us: 0.3895, slot_passes: 0.9745,
        inner_passes: 0.5502, overlap: 1.45, sort_us: 1.201}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 15.63, memory_efficiency: 1.206, compute_efficiency: 0.2258, row_passes: 1.216,
        padding: 0.3646, tile_passes: 0.7812, depth_us: 2.176, slot_passes: 3.424,
        inner_passes: 1.498, overlap: 1.635, sort_us: 1.128}
    sglang/triton/fp8_block:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 22.96, memory_efficiency: 0.9807, compute_efficiency: 0.2305, row_passes: 1.407,
        padding: 0.2367, tile_passes: 2.913, depth_us: 2.321, slot_passes: 4.894,
        inner_passes: 1.574, overlap: 1.581, sort_us: 0.7177}
    sglang/flashinfer_trtllm/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 8.375, memory_efficiency: 0.9748, compute_efficiency: 0.5552, row_passes: 2.02,
        padding: 0.2045, tile_passes: 0.5698, depth_us: 0.3499, slot_passes: 0.7184,
        inner_passes: 0.5203, overlap: 1.703, sort_us: 0.9093}
    sglang/flashinfer_trtllm/fp8_block:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.65, memory_efficiency: 1.178, compute_efficiency: 0.1657, row_passes: 1.459,
        padding: 0.1945, tile_passes: 0.4403, depth_us: 0.4046, slot_passes: 1.734,
        inner_passes: 0.6587, overlap: 1.299, sort_us: 1.674}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.74, memory_efficiency: 1.229, compute_efficiency: 0.2851, row_passes: 4.594,
        padding: 0.1679, tile_passes: 0.998, depth_us: 0.4109, slot_passes: 1.044,
        inner_passes: 0.555, overlap: 1.47, sort_us: 1.206}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.74, memory_efficiency: 1.08, compute_efficiency: 0.7438, row_passes: 3.178,
        padding: 0.1617, tile_passes: 1.003, depth_us: 0.3911, slot_passes: 0.8898,
        inner_passes: 0.517, overlap: 1, sort_us: 1.509}
    sglang/flashinfer_cutedsl/nvfp4:
      rows: 326
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.88, memory_efficiency: 0.9159, compute_efficiency: 0.3033, row_passes: 1.908,
        padding: 0.1746, tile_passes: 2.945, depth_us: 0.8518, slot_passes: 0.4295,
        inner_passes: 0.3435, overlap: 1.912, sort_us: 0.2039}

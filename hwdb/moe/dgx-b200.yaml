format: 1
name: dgx-b200
extends: dgx-b200
moe:
  model: 1
  sm: 100
  gpu: {memory_gb_per_s: 7700, bf16_tflops: 2250, fp8_tflops: 4500, fp4_tflops: 9000}
  fitted_to: moe.csv
  held_out_error: {median_percent: 10.1, p90_percent: 33}
  kernels:
    any:
      rows: 5637
      freed: 11
      values: {launch_us: 15.81, memory_efficiency: 0.9209, compute_efficiency: 0.345, row_passes: 3.599,
        padding: 0.143, tile_passes: 1.288, depth_us: 1.13, slot_passes: 2.59,
        inner_passes: 1.073, overlap: 1.189, sort_us: 0.5825}
    triton:
      rows: 2400
      freed: 11
      values: {launch_us: 18.91, memory_efficiency: 1.043, compute_efficiency: 0.3119, row_passes: 2.294,
        padding: 0.2273, tile_passes: 0.97, depth_us: 1.647, slot_passes: 3.874,
        inner_passes: 22.64, overlap: 1.167, sort_us: 0.9049}
    flashinfer_trtllm:
      rows: 1680
      freed: 11
      values: {launch_us: 14.32, memory_efficiency: 1.281, compute_efficiency: 0.3799, row_passes: 2.003,
        padding: 0.2066, tile_passes: 0.6577, depth_us: 0.4626, slot_passes: 1.001,
        inner_passes: 0.6821, overlap: 1, sort_us: 0.8967}
    flashinfer_cutedsl:
      rows: 327
      freed: 11
      values: {launch_us: 14.98, memory_efficiency: 0.9218, compute_efficiency: 0.4447, row_passes: 2.248,
        padding: 0.1755, tile_passes: 2.745, depth_us: 0.8825, slot_passes: 0.9622,
        inner_passes: 0.6631, overlap: 1.797, sort_us: 0.2907}
    deepgemm:
      rows: 300
      freed: 11
      values: {launch_us: 24.88, memory_efficiency: 0.8952, compute_efficiency: 0.6864, row_passes: 4.26,
        padding: 0.1513, tile_passes: 3.45, depth_us: 0.8359, slot_passes: 1.259,
        inner_passes: 0.7986, overlap: 2.08, sort_us: 0.413}
    trtllm_cutlass:
      rows: 810
      freed: 11
      values: {launch_us: 27, memory_efficiency: 1.039, compute_efficiency: 0.9825, row_passes: 7.617,
        padding: 0.1352, tile_passes: 3.319, depth_us: 0.3616, slot_passes: 1.325,
        inner_passes: 1.803, overlap: 1.302, sort_us: 0.4663}
    trtllm_gen:
      rows: 120
      freed: 11
      values: {launch_us: 11.99, memory_efficiency: 1.464, compute_efficiency: 0.171, row_passes: 3.209,
        padding: 0.4734, tile_passes: 0.9462, depth_us: 1.048, slot_passes: 2.252,
        inner_passes: 1.008, overlap: 2.411, sort_us: 0.5303}
    trtllm/deepgemm/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 25.72, memory_efficiency: 0.9049, compute_efficiency: 0.6871, row_passes: 4.488,
        padding: 0.1634, tile_passes: 3.84, depth_us: 0.7812, slot_passes: 0.8394,
        inner_passes: 0.6811, overlap: 2.336, sort_us: 0.3303}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.06, memory_efficiency: 0.9758, compute_efficiency: 1, row_passes: 7.673,
        padding: 0.1411, tile_passes: 1.481, depth_us: 0.3773, slot_passes: 1.029,
        inner_passes: 1.355, overlap: 1.194, sort_us: 0.4073}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 24.55, memory_efficiency: 1.004, compute_efficiency: 1, row_passes: 11.03,
        padding: 0.1368, tile_passes: 1.47, depth_us: 0.3845, slot_passes: 1.013,
        inner_passes: 1.344, overlap: 1.148, sort_us: 0.3534}
    trtllm/trtllm_cutlass/nvfp4:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 41.38, memory_efficiency: 0.5686, compute_efficiency: 0.395, row_passes: 6.992,
        padding: 0.1473, tile_passes: 3.307, depth_us: 0.4517, slot_passes: 0.884,
        inner_passes: 1.431, overlap: 1.858, sort_us: 0.3971}
    trtllm/trtllm_gen/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 34.39, memory_efficiency: 1.467, compute_efficiency: 0.1524, row_passes: 3.218,
        padding: 0.4539, tile_passes: 0.9468, depth_us: 1.048, slot_passes: 2.252,
        inner_passes: 1.008, overlap: 2.411, sort_us: 0.5303}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.45, memory_efficiency: 1.364, compute_efficiency: 0.5327, row_passes: 2.85,
        padding: 0.5499, tile_passes: 0.8885, depth_us: 1.048, slot_passes: 2.252,
        inner_passes: 1.008, overlap: 2.411, sort_us: 0.5303}
    vllm/triton/bf16:
      rows: 570
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.25, memory_efficiency: 1.103, compute_efficiency: 0.5105, row_passes: 1.54,
        padding: 0.2817, tile_passes: 0.8541, depth_us: 1.167, slot_passes: 3.89,
        inner_passes: 16.77, overlap: 1.073, sort_us: 1.499}
    vllm/triton/fp8:
      rows: 570
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.7, memory_efficiency: 0.9867, compute_efficiency: 0.5527, row_passes: 1.674,
        padding: 0.2801, tile_passes: 0.8343, depth_us: 2.088, slot_passes: 6.001,
        inner_passes: 16.81, overlap: 1.165, sort_us: 1.502}
    vllm/triton/fp8_block:
      rows: 600
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.97, memory_efficiency: 1.5, compute_efficiency: 0.1459, row_passes: 2.945,
        padding: 0.1479, tile_passes: 0.8197, depth_us: 3.679, slot_passes: 7.823,
        inner_passes: 24.66, overlap: 1, sort_us: 1.341}
    vllm/flashinfer_trtllm/bf16:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 9.834, memory_efficiency: 1.083, compute_efficiency: 0.4776, row_passes: 1.343,
        padding: 0.2078, tile_passes: 0.5339, depth_us: 0.4314, slot_passes: 0.6623,
        inner_passes: 0.6764, overlap: 1.16, sort_us: 0.7601}
    vllm/flashinfer_trtllm/fp8:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 10.72, memory_efficiency: 1.045, compute_efficiency: 0.4941, row_passes: 1.471,
        padding: 0.2134, tile_passes: 0.46, depth_us: 0.462, slot_passes: 0.849,
        inner_passes: 0.6655, overlap: 1.074, sort_us: 0.6337}
    vllm/flashinfer_trtllm/fp8_block:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 17.01, memory_efficiency: 1.382, compute_efficiency: 0.1955, row_passes: 2.232,
        padding: 0.2143, tile_passes: 0.6711, depth_us: 0.7159, slot_passes: 2.926,
        inner_passes: 0.8694, overlap: 1.116, sort_us: 1.838}
    vllm/flashinfer_trtllm/nvfp4:
      rows: 540
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.62, memory_efficiency: 1.135, compute_efficiency: 0.4857, row_passes: 2.664,
        padding: 0.2167, tile_passes: 0.4564, depth_us: 0.6259, slot_passes: 1.021,
        inner_passes: 0.6425, overlap: 1.001, sort_us: 0.9598}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.68, memory_efficiency: 1.499, compute_efficiency: 0.2697, row_passes: 2.764,
        padding: 0.1613, tile_passes: 0.9287, depth_us: 0.4766, slot_passes: 1.164,
        inner_passes: 0.6911, overlap: 1.194, sort_us: 1.01}
    sglang/triton/bf16:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 14.18, memory_efficiency: 1.178, compute_efficiency: 0.2272, row_passes: 1.322,
        padding: 0.3487, tile_passes: 0.4592, depth_us: 2.205, slot_passes: 1.791,
        inner_passes: 18.41, overlap: 1.608, sort_us: 0.8603}
    sglang/triton/fp8_block:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 24.83, memory_efficiency: 0.9555, compute_efficiency: 0.2676, row_passes: 2.696,
        padding: 0.3326, tile_passes: 1.3, depth_us: 1.761, slot_passes: 5.335,
        inner_passes: 19.59, overlap: 1.323, sort_us: 0.6857}
    sglang/flashinfer_trtllm/bf16:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 9.322, memory_efficiency: 1.057, compute_efficiency: 0.5781, row_passes: 1.878,
        padding: 0.234, tile_passes: 0.6155, depth_us: 0.4272, slot_passes: 0.823,
        inner_passes: 0.6425, overlap: 1.384, sort_us: 0.7856}
    sglang/flashinfer_trtllm/fp8_block:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.5, memory_efficiency: 1.452, compute_efficiency: 0.1626, row_passes: 1.662,
        padding: 0.2018, tile_passes: 0.516, depth_us: 0.489, slot_passes: 1.574,
        inner_passes: 0.7741, overlap: 1.066, sort_us: 1.527}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.61, memory_efficiency: 1.5, compute_efficiency: 0.2699, row_passes: 2.696,
        padding: 0.1654, tile_passes: 0.8575, depth_us: 0.4907, slot_passes: 1.16,
        inner_passes: 0.6927, overlap: 1.219, sort_us: 1.099}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.86, memory_efficiency: 1.19, compute_efficiency: 0.6473, row_passes: 2.828,
        padding: 0.1995, tile_passes: 0.9563, depth_us: 0.4704, slot_passes: 1.035,
        inner_passes: 0.6356, overlap: 1, sort_us: 1.323}
    sglang/flashinfer_cutedsl/nvfp4:
      rows: 327
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.19, memory_efficiency: 0.9475, compute_efficiency: 0.4292, row_passes: 1.873,
        padding: 0.245, tile_passes: 3.038, depth_us: 0.8614, slot_passes: 0.5755,
        inner_passes: 0.4732, overlap: 1.884, sort_us: 0.1945}

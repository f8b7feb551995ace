format: 1
name: gb300-nvl72
extends: gb300-nvl72
moe:
  model: 1
  sm: 103
  gpu: {memory_gb_per_s: 8000, bf16_tflops: 2500, fp8_tflops: 5000, fp4_tflops: 15000}
  fitted_to: moe.csv
  held_out_error: {median_percent: 9.37, p90_percent: 31.9}
  kernels:
    any:
      rows: 5517
      freed: 11
      values: {launch_us: 14.65, memory_efficiency: 0.881, compute_efficiency: 0.2895, row_passes: 3.44,
        padding: 0.1286, tile_passes: 1.308, depth_us: 1.04, slot_passes: 1.15,
        inner_passes: 0.5616, overlap: 1.346, sort_us: 0.5427}
    triton:
      rows: 1800
      freed: 11
      values: {launch_us: 21.2, memory_efficiency: 1.044, compute_efficiency: 0.2292, row_passes: 1.436,
        padding: 0.2526, tile_passes: 1.142, depth_us: 1.677, slot_passes: 6.315,
        inner_passes: 1.501, overlap: 1.523, sort_us: 1.268}
    flashinfer_trtllm:
      rows: 2160
      freed: 11
      values: {launch_us: 13.64, memory_efficiency: 1.035, compute_efficiency: 0.2847, row_passes: 2.45,
        padding: 0.1923, tile_passes: 0.6796, depth_us: 0.3614, slot_passes: 0.9214,
        inner_passes: 0.4716, overlap: 1.487, sort_us: 1.041}
    flashinfer_cutedsl:
      rows: 327
      freed: 11
      values: {launch_us: 14.63, memory_efficiency: 0.9284, compute_efficiency: 0.3409, row_passes: 2.284,
        padding: 0.1514, tile_passes: 2.788, depth_us: 0.7067, slot_passes: 0.6317,
        inner_passes: 0.4091, overlap: 1.733, sort_us: 0.2801}
    deepgemm:
      rows: 300
      freed: 11
      values: {launch_us: 24.1, memory_efficiency: 0.8798, compute_efficiency: 0.6417, row_passes: 4.849,
        padding: 0.136, tile_passes: 3.376, depth_us: 0.8476, slot_passes: 0.847,
        inner_passes: 0.5017, overlap: 2.082, sort_us: 0.3824}
    trtllm_cutlass:
      rows: 810
      freed: 11
      values: {launch_us: 25.11, memory_efficiency: 0.9873, compute_efficiency: 1, row_passes: 8.627,
        padding: 0.1114, tile_passes: 2.351, depth_us: 0.3834, slot_passes: 0.8412,
        inner_passes: 1.46, overlap: 1.326, sort_us: 0.4835}
    trtllm_gen:
      rows: 120
      freed: 11
      values: {launch_us: 12.33, memory_efficiency: 1.489, compute_efficiency: 0.1745, row_passes: 2.986,
        padding: 0.4714, tile_passes: 0.9151, depth_us: 0.9956, slot_passes: 0.9935,
        inner_passes: 0.5201, overlap: 2.566, sort_us: 0.4468}
    trtllm/deepgemm/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 24.96, memory_efficiency: 0.8897, compute_efficiency: 0.6525, row_passes: 5.06,
        padding: 0.1454, tile_passes: 3.684, depth_us: 0.8042, slot_passes: 0.6865,
        inner_passes: 0.4817, overlap: 2.304, sort_us: 0.3001}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 20.59, memory_efficiency: 0.9312, compute_efficiency: 0.9999, row_passes: 8.234,
        padding: 0.1147, tile_passes: 1.245, depth_us: 0.3373, slot_passes: 0.7149,
        inner_passes: 1.107, overlap: 1.281, sort_us: 0.4044}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 23.42, memory_efficiency: 0.9465, compute_efficiency: 1, row_passes: 11.1,
        padding: 0.1131, tile_passes: 1.277, depth_us: 0.4198, slot_passes: 0.7809,
        inner_passes: 1.157, overlap: 1.196, sort_us: 0.3722}
    trtllm/trtllm_cutlass/nvfp4:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 30.74, memory_efficiency: 1.065, compute_efficiency: 0.4463, row_passes: 6.809,
        padding: 0.1097, tile_passes: 2.838, depth_us: 0.3666, slot_passes: 0.6674,
        inner_passes: 1.379, overlap: 1.137, sort_us: 0.4549}
    trtllm/trtllm_gen/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 33.81, memory_efficiency: 1.492, compute_efficiency: 0.1445, row_passes: 2.998,
        padding: 0.4372, tile_passes: 0.9159, depth_us: 0.9956, slot_passes: 0.9935,
        inner_passes: 0.5201, overlap: 2.566, sort_us: 0.4468}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.64, memory_efficiency: 1.271, compute_efficiency: 0.5496, row_passes: 2.606,
        padding: 0.6251, tile_passes: 0.8631, depth_us: 0.9956, slot_passes: 0.9935,
        inner_passes: 0.5201, overlap: 2.566, sort_us: 0.4468}
    vllm/triton/bf16:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.1, memory_efficiency: 0.9906, compute_efficiency: 0.4849, row_passes: 0.9732,
        padding: 0.3111, tile_passes: 0.8796, depth_us: 0.9718, slot_passes: 6.439,
        inner_passes: 4.653, overlap: 1.365, sort_us: 1.785}
    vllm/triton/fp8:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.36, memory_efficiency: 0.9408, compute_efficiency: 0.5453, row_passes: 1.072,
        padding: 0.2963, tile_passes: 0.902, depth_us: 1.955, slot_passes: 6.766,
        inner_passes: 11.82, overlap: 1.375, sort_us: 1.672}
    vllm/triton/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.27, memory_efficiency: 1.5, compute_efficiency: 0.1216, row_passes: 1.212,
        padding: 0.1701, tile_passes: 0.9618, depth_us: 3.653, slot_passes: 12.53,
        inner_passes: 2.233, overlap: 1.191, sort_us: 1.726}
    vllm/flashinfer_trtllm/bf16:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 8.866, memory_efficiency: 0.975, compute_efficiency: 0.4469, row_passes: 1.516,
        padding: 0.1932, tile_passes: 0.5382, depth_us: 0.3785, slot_passes: 0.6004,
        inner_passes: 0.4647, overlap: 1.389, sort_us: 0.8556}
    vllm/flashinfer_trtllm/fp8:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 10.16, memory_efficiency: 0.9166, compute_efficiency: 0.4622, row_passes: 1.554,
        padding: 0.1979, tile_passes: 0.4181, depth_us: 0.3891, slot_passes: 0.7812,
        inner_passes: 0.4681, overlap: 1.338, sort_us: 0.6541}
    vllm/flashinfer_trtllm/fp8_block:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.88, memory_efficiency: 1.132, compute_efficiency: 0.1894, row_passes: 2.674,
        padding: 0.2082, tile_passes: 0.6858, depth_us: 0.5527, slot_passes: 2.181,
        inner_passes: 0.5608, overlap: 1.369, sort_us: 1.801}
    vllm/flashinfer_trtllm/nvfp4:
      rows: 540
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.55, memory_efficiency: 1.002, compute_efficiency: 0.3226, row_passes: 2.697,
        padding: 0.2178, tile_passes: 0.445, depth_us: 0.4874, slot_passes: 0.999,
        inner_passes: 0.4959, overlap: 1.165, sort_us: 0.8518}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.4, memory_efficiency: 1.17, compute_efficiency: 0.2636, row_passes: 3.378,
        padding: 0.1771, tile_passes: 0.8952, depth_us: 0.3751, slot_passes: 1.036,
        inner_passes: 0.4761, overlap: 1.598, sort_us: 1.099}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 17.39, memory_efficiency: 1.26, compute_efficiency: 0.2198, row_passes: 1.115,
        padding: 0.3941, tile_passes: 0.7451, depth_us: 1.959, slot_passes: 3.115,
        inner_passes: 1.463, overlap: 1.616, sort_us: 1.221}
    sglang/triton/fp8_block:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 22.99, memory_efficiency: 1.056, compute_efficiency: 0.2177, row_passes: 1.317,
        padding: 0.2948, tile_passes: 2.752, depth_us: 2.208, slot_passes: 4.65,
        inner_passes: 1.518, overlap: 1.592, sort_us: 0.6843}
    sglang/flashinfer_trtllm/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 8.903, memory_efficiency: 0.9626, compute_efficiency: 0.5161, row_passes: 1.961,
        padding: 0.2303, tile_passes: 0.5443, depth_us: 0.344, slot_passes: 0.7367,
        inner_passes: 0.4529, overlap: 1.834, sort_us: 0.8364}
    sglang/flashinfer_trtllm/fp8_block:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.77, memory_efficiency: 1.17, compute_efficiency: 0.1549, row_passes: 1.396,
        padding: 0.2243, tile_passes: 0.402, depth_us: 0.3954, slot_passes: 1.796,
        inner_passes: 0.5569, overlap: 1.448, sort_us: 1.588}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.61, memory_efficiency: 1.242, compute_efficiency: 0.2674, row_passes: 4.393,
        padding: 0.1846, tile_passes: 0.974, depth_us: 0.3898, slot_passes: 1.147,
        inner_passes: 0.485, overlap: 1.617, sort_us: 1.25}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 12.88, memory_efficiency: 1.063, compute_efficiency: 0.7308, row_passes: 3.12,
        padding: 0.1805, tile_passes: 0.9926, depth_us: 0.3715, slot_passes: 0.9641,
        inner_passes: 0.4555, overlap: 1, sort_us: 1.37}
    sglang/flashinfer_cutedsl/nvfp4:
      rows: 327
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.06, memory_efficiency: 0.9436, compute_efficiency: 0.3353, row_passes: 1.885,
        padding: 0.1898, tile_passes: 3.01, depth_us: 0.6412, slot_passes: 0.4353,
        inner_passes: 0.3224, overlap: 1.749, sort_us: 0.1902}

format: 1
name: gb200-nvl72
extends: gb200-nvl72
moe:
  model: 1
  sm: 100
  gpu: {memory_gb_per_s: 8000, bf16_tflops: 2500, fp8_tflops: 5000, fp4_tflops: 10000}
  fitted_to: moe.csv
  held_out_error: {median_percent: 9.76, p90_percent: 33.9}
  kernels:
    any:
      rows: 5517
      freed: 11
      values: {launch_us: 14.81, memory_efficiency: 0.9128, compute_efficiency: 0.3123, row_passes: 3.558,
        padding: 0.1345, tile_passes: 1.337, depth_us: 1.123, slot_passes: 1.459,
        inner_passes: 0.6905, overlap: 1.238, sort_us: 0.4993}
    triton:
      rows: 1800
      freed: 11
      values: {launch_us: 22.49, memory_efficiency: 1.165, compute_efficiency: 0.2383, row_passes: 2.03,
        padding: 0.2786, tile_passes: 1.232, depth_us: 1.709, slot_passes: 3.675,
        inner_passes: 13.34, overlap: 1.287, sort_us: 0.9359}
    flashinfer_trtllm:
      rows: 2160
      freed: 11
      values: {launch_us: 14.13, memory_efficiency: 1.228, compute_efficiency: 0.3237, row_passes: 2.039,
        padding: 0.2102, tile_passes: 0.7232, depth_us: 0.394, slot_passes: 0.8806,
        inner_passes: 0.4973, overlap: 1.163, sort_us: 0.9527}
    flashinfer_cutedsl:
      rows: 327
      freed: 11
      values: {launch_us: 15.08, memory_efficiency: 0.9689, compute_efficiency: 0.433, row_passes: 2.404,
        padding: 0.1659, tile_passes: 2.91, depth_us: 0.7932, slot_passes: 0.7448,
        inner_passes: 0.4823, overlap: 1.755, sort_us: 0.2706}
    deepgemm:
      rows: 300
      freed: 11
      values: {launch_us: 23.72, memory_efficiency: 0.9106, compute_efficiency: 0.6287, row_passes: 4.271,
        padding: 0.1418, tile_passes: 3.582, depth_us: 0.911, slot_passes: 0.945,
        inner_passes: 0.6054, overlap: 2.077, sort_us: 0.3642}
    trtllm_cutlass:
      rows: 810
      freed: 11
      values: {launch_us: 26.03, memory_efficiency: 1.052, compute_efficiency: 0.9827, row_passes: 8.443,
        padding: 0.1277, tile_passes: 2.598, depth_us: 0.3919, slot_passes: 1.178,
        inner_passes: 1.528, overlap: 1.224, sort_us: 0.4369}
    trtllm_gen:
      rows: 120
      freed: 11
      values: {launch_us: 11.5, memory_efficiency: 1.482, compute_efficiency: 0.1793, row_passes: 3.074,
        padding: 0.4823, tile_passes: 0.9265, depth_us: 1.045, slot_passes: 1.22,
        inner_passes: 0.6296, overlap: 2.526, sort_us: 0.4176}
    trtllm/deepgemm/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 24.48, memory_efficiency: 0.9245, compute_efficiency: 0.6367, row_passes: 4.313,
        padding: 0.1516, tile_passes: 4.016, depth_us: 0.8745, slot_passes: 0.7266,
        inner_passes: 0.5782, overlap: 2.344, sort_us: 0.2932}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.19, memory_efficiency: 0.989, compute_efficiency: 0.9995, row_passes: 8.057,
        padding: 0.1326, tile_passes: 1.369, depth_us: 0.3649, slot_passes: 0.9281,
        inner_passes: 1.186, overlap: 1.181, sort_us: 0.3764}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 23.91, memory_efficiency: 1.003, compute_efficiency: 0.9996, row_passes: 10.93,
        padding: 0.1297, tile_passes: 1.385, depth_us: 0.4173, slot_passes: 1.024,
        inner_passes: 1.227, overlap: 1.112, sort_us: 0.346}
    trtllm/trtllm_cutlass/nvfp4:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 37.12, memory_efficiency: 1.093, compute_efficiency: 0.587, row_passes: 7.76,
        padding: 0.1325, tile_passes: 2.867, depth_us: 1.04, slot_passes: 0.9649,
        inner_passes: 2.014, overlap: 1.445, sort_us: 0.3794}
    trtllm/trtllm_gen/w4a16_mxfp4:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 33.67, memory_efficiency: 1.483, compute_efficiency: 0.1468, row_passes: 3.089,
        padding: 0.4381, tile_passes: 0.9272, depth_us: 1.045, slot_passes: 1.22,
        inner_passes: 0.6296, overlap: 2.526, sort_us: 0.4176}
    trtllm/trtllm_gen/w4a8_mxfp4_mxfp8:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.61, memory_efficiency: 1.406, compute_efficiency: 0.4923, row_passes: 2.781,
        padding: 0.5607, tile_passes: 0.8761, depth_us: 1.045, slot_passes: 1.22,
        inner_passes: 0.6296, overlap: 2.526, sort_us: 0.4176}
    vllm/triton/bf16:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.17, memory_efficiency: 1.163, compute_efficiency: 0.5539, row_passes: 1.523,
        padding: 0.3427, tile_passes: 1.153, depth_us: 0.9692, slot_passes: 3.853,
        inner_passes: 16.83, overlap: 1.029, sort_us: 1.463}
    vllm/triton/fp8:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 14.81, memory_efficiency: 1.028, compute_efficiency: 0.5789, row_passes: 1.602,
        padding: 0.3393, tile_passes: 0.9791, depth_us: 1.994, slot_passes: 5.769,
        inner_passes: 15.7, overlap: 1.142, sort_us: 1.494}
    vllm/triton/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 18.05, memory_efficiency: 1.5, compute_efficiency: 0.1393, row_passes: 2.139,
        padding: 0.1562, tile_passes: 1.115, depth_us: 3.596, slot_passes: 6.949,
        inner_passes: 26.23, overlap: 1, sort_us: 1.029}
    vllm/flashinfer_trtllm/bf16:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 9.632, memory_efficiency: 1.061, compute_efficiency: 0.4386, row_passes: 1.36,
        padding: 0.2133, tile_passes: 0.5805, depth_us: 0.3938, slot_passes: 0.5988,
        inner_passes: 0.4937, overlap: 1.258, sort_us: 0.8537}
    vllm/flashinfer_trtllm/fp8:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 10.38, memory_efficiency: 1.02, compute_efficiency: 0.4435, row_passes: 1.445,
        padding: 0.2184, tile_passes: 0.472, depth_us: 0.4029, slot_passes: 0.8191,
        inner_passes: 0.5021, overlap: 1.204, sort_us: 0.6701}
    vllm/flashinfer_trtllm/fp8_block:
      rows: 180
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 17.28, memory_efficiency: 1.363, compute_efficiency: 0.1881, row_passes: 2.314,
        padding: 0.2202, tile_passes: 0.7591, depth_us: 0.6076, slot_passes: 2.172,
        inner_passes: 0.5955, overlap: 1.226, sort_us: 1.926}
    vllm/flashinfer_trtllm/nvfp4:
      rows: 540
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.71, memory_efficiency: 1.128, compute_efficiency: 0.4724, row_passes: 2.606,
        padding: 0.2329, tile_passes: 0.4718, depth_us: 0.5489, slot_passes: 1.026,
        inner_passes: 0.5193, overlap: 1.014, sort_us: 0.8663}
    vllm/flashinfer_trtllm/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 16.01, memory_efficiency: 1.427, compute_efficiency: 0.2582, row_passes: 2.719,
        padding: 0.1754, tile_passes: 0.9593, depth_us: 0.4082, slot_passes: 1.016,
        inner_passes: 0.5071, overlap: 1.339, sort_us: 1.083}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 16.56, memory_efficiency: 1.419, compute_efficiency: 0.208, row_passes: 1.402,
        padding: 0.4005, tile_passes: 0.7494, depth_us: 2.155, slot_passes: 2.109,
        inner_passes: 10.1, overlap: 1.486, sort_us: 0.8836}
    sglang/triton/fp8_block:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 23.07, memory_efficiency: 1.21, compute_efficiency: 0.2417, row_passes: 2.056,
        padding: 0.3602, tile_passes: 2.761, depth_us: 2.371, slot_passes: 3.761,
        inner_passes: 12.86, overlap: 1.314, sort_us: 0.5585}
    sglang/flashinfer_trtllm/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 9.389, memory_efficiency: 1.037, compute_efficiency: 0.5081, row_passes: 1.948,
        padding: 0.2596, tile_passes: 0.6089, depth_us: 0.373, slot_passes: 0.7592,
        inner_passes: 0.478, overlap: 1.651, sort_us: 0.8091}
    sglang/flashinfer_trtllm/fp8_block:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 1572864, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.37, memory_efficiency: 1.455, compute_efficiency: 0.1498, row_passes: 1.303,
        padding: 0.2225, tile_passes: 0.4186, depth_us: 0.4356, slot_passes: 1.817,
        inner_passes: 0.5899, overlap: 1.257, sort_us: 1.715}
    sglang/flashinfer_trtllm/w4a16_mxfp4:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.18, memory_efficiency: 1.481, compute_efficiency: 0.2601, row_passes: 3.755,
        padding: 0.1777, tile_passes: 1.04, depth_us: 0.4282, slot_passes: 1.144,
        inner_passes: 0.5155, overlap: 1.365, sort_us: 1.145}
    sglang/flashinfer_trtllm/w4a8_mxfp4_mxfp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 13.57, memory_efficiency: 1.182, compute_efficiency: 0.6264, row_passes: 3.202,
        padding: 0.1913, tile_passes: 1.064, depth_us: 0.4168, slot_passes: 0.9924,
        inner_passes: 0.4864, overlap: 1, sort_us: 1.347}
    sglang/flashinfer_cutedsl/nvfp4:
      rows: 327
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 15.44, memory_efficiency: 0.9922, compute_efficiency: 0.4237, row_passes: 2.032,
        padding: 0.2282, tile_passes: 3.154, depth_us: 0.7403, slot_passes: 0.4991,
        inner_passes: 0.3703, overlap: 1.826, sort_us: 0.1872}

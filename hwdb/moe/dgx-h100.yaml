format: 1
name: dgx-h100
extends: dgx-h100
moe:
  model: 1
  sm: 90
  gpu: {memory_gb_per_s: 3350, bf16_tflops: 989, fp8_tflops: 1979, fp4_tflops: 0}
  fitted_to: moe.csv
  held_out_error: {median_percent: 6.74, p90_percent: 32.4}
  kernels:
    any:
      rows: 3390
      freed: 11
      values: {launch_us: 25.56, memory_efficiency: 1.44, compute_efficiency: 0.5977, row_passes: 2.968,
        padding: 0.6247, tile_passes: 0.2321, depth_us: 0.3928, slot_passes: 1.828,
        inner_passes: 5.718, overlap: 1.047, sort_us: 0.3044}
    triton:
      rows: 2190
      freed: 11
      values: {launch_us: 23.24, memory_efficiency: 1.5, compute_efficiency: 0.4832, row_passes: 1.863,
        padding: 1.015, tile_passes: 0.1625, depth_us: 0.664, slot_passes: 1.124,
        inner_passes: 11.5, overlap: 1.928, sort_us: 0.4253}
    triton_oai:
      rows: 150
      freed: 11
      values: {launch_us: 42.1, memory_efficiency: 1.499, compute_efficiency: 0.8112, row_passes: 2.446,
        padding: 0.4679, tile_passes: 0.1877, depth_us: 0.4392, slot_passes: 1.761,
        inner_passes: 10.6, overlap: 1.649, sort_us: 0.3249}
    flashinfer_cutlass:
      rows: 270
      freed: 11
      values: {launch_us: 28.03, memory_efficiency: 1.436, compute_efficiency: 0.1614, row_passes: 7.057,
        padding: 1.999, tile_passes: 0.348, depth_us: 0.3297, slot_passes: 1.003,
        inner_passes: 2.179, overlap: 1.03, sort_us: 0.2954}
    trtllm_cutlass:
      rows: 780
      freed: 11
      values: {launch_us: 22.34, memory_efficiency: 1.196, compute_efficiency: 0.9174, row_passes: 5.835,
        padding: 0.5464, tile_passes: 0.4193, depth_us: 0.2758, slot_passes: 1.069,
        inner_passes: 1.983, overlap: 1, sort_us: 0.2467}
    trtllm/triton_oai/w4a16_mxfp4:
      rows: 30
      freed: 3
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 8, max_ep: 8}
      values: {launch_us: 65.72, memory_efficiency: 1.428, compute_efficiency: 0.5217, row_passes: 2.446,
        padding: 0.4679, tile_passes: 0.1877, depth_us: 0.4392, slot_passes: 1.761,
        inner_passes: 10.6, overlap: 1.649, sort_us: 0.3249}
    trtllm/trtllm_cutlass/bf16:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 18.81, memory_efficiency: 1.104, compute_efficiency: 0.9383, row_passes: 5.274,
        padding: 0.5402, tile_passes: 0.2936, depth_us: 0.3223, slot_passes: 0.7658,
        inner_passes: 1.304, overlap: 1.124, sort_us: 0.232}
    trtllm/trtllm_cutlass/fp8:
      rows: 240
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 25.3, memory_efficiency: 1.182, compute_efficiency: 0.9152, row_passes: 5.975,
        padding: 0.5806, tile_passes: 0.3692, depth_us: 0.2808, slot_passes: 0.7887,
        inner_passes: 1.275, overlap: 1.092, sort_us: 0.2434}
    trtllm/trtllm_cutlass/fp8_block:
      rows: 300
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 21.76, memory_efficiency: 1.5, compute_efficiency: 0.4459, row_passes: 13.99,
        padding: 0.6177, tile_passes: 0.8328, depth_us: 0.2668, slot_passes: 0.6618,
        inner_passes: 1.152, overlap: 1.321, sort_us: 0.217}
    vllm/triton/bf16:
      rows: 570
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 17.53, memory_efficiency: 1.222, compute_efficiency: 0.7029, row_passes: 1.479,
        padding: 0.6511, tile_passes: 0.1302, depth_us: 0.7747, slot_passes: 1.201,
        inner_passes: 9.575, overlap: 1.214, sort_us: 0.564}
    vllm/triton/fp8:
      rows: 330
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 18.63, memory_efficiency: 1.115, compute_efficiency: 0.772, row_passes: 1.899,
        padding: 1.038, tile_passes: 0.1417, depth_us: 1.47, slot_passes: 1.875,
        inner_passes: 9.267, overlap: 1.724, sort_us: 0.5299}
    vllm/triton/fp8_block:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 26.25, memory_efficiency: 1.318, compute_efficiency: 0.3878, row_passes: 2.411,
        padding: 0.6652, tile_passes: 0.18, depth_us: 1.788, slot_passes: 1.973,
        inner_passes: 12.12, overlap: 1.858, sort_us: 0.4373}
    vllm/triton_oai/w4a16_mxfp4:
      rows: 120
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 8}
      values: {launch_us: 36.33, memory_efficiency: 1.5, compute_efficiency: 0.7579, row_passes: 2.467,
        padding: 0.494, tile_passes: 0.1711, depth_us: 0.4701, slot_passes: 1.589,
        inner_passes: 6.725, overlap: 2.045, sort_us: 0.3328}
    vllm/flashinfer_cutlass/fp8:
      rows: 210
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 8}
      values: {launch_us: 34.48, memory_efficiency: 1.481, compute_efficiency: 0.1523, row_passes: 7.209,
        padding: 2, tile_passes: 0.53, depth_us: 0.3153, slot_passes: 0.7831,
        inner_passes: 1.705, overlap: 1.115, sort_us: 0.3071}
    vllm/flashinfer_cutlass/fp8_block:
      rows: 60
      freed: 6
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 8, max_ep: 8}
      values: {launch_us: 22.06, memory_efficiency: 1.5, compute_efficiency: 0.5997, row_passes: 9.993,
        padding: 0.9329, tile_passes: 0.3474, depth_us: 0.3297, slot_passes: 1.003,
        inner_passes: 2.179, overlap: 1.03, sort_us: 0.2954}
    sglang/triton/bf16:
      rows: 420
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 11.46, memory_efficiency: 1.256, compute_efficiency: 0.637, row_passes: 1.502,
        padding: 0.6259, tile_passes: 0.1227, depth_us: 1.198, slot_passes: 0.9774,
        inner_passes: 5.82, overlap: 1.123, sort_us: 0.3112}
    sglang/triton/fp8_block:
      rows: 360
      freed: 11
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 1572864, max_expert: 58720256, min_ep: 1, max_ep: 1}
      values: {launch_us: 26.11, memory_efficiency: 1.259, compute_efficiency: 0.4026, row_passes: 2.311,
        padding: 0.6985, tile_passes: 0.221, depth_us: 0.9229, slot_passes: 1.265,
        inner_passes: 8.568, overlap: 1.861, sort_us: 0.3843}
    sglang/triton/w4a16_mxfp4:
      rows: 90
      freed: 9
      coverage: {min_tokens: 1, max_tokens: 16384, min_expert: 8294400, max_expert: 8294400, min_ep: 1, max_ep: 1}
      values: {launch_us: 18.16, memory_efficiency: 1.426, compute_efficiency: 0.3823, row_passes: 1.533,
        padding: 0.9817, tile_passes: 0.1594, depth_us: 0.6527, slot_passes: 0.9908,
        inner_passes: 12.03, overlap: 1.928, sort_us: 0.4253}

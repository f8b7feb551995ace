format: 1
name: trainer
extends: p5
step:
  fitted_on:
    accelerator.sm: 90
    accelerator.memory_bandwidth: 3350 GB/s
    accelerator.bf16_flops: 989 TFLOP/s
    accelerator.fp8_flops: 1979 TFLOP/s
    accelerator.fp4_flops: none
    scale_up.bandwidth: 450 GB/s
    scale_up.nodes: 1
    network.nics: 32
    network.bandwidth: 100 Gb/s
    network.oversubscription: 1
  fitted_to: runs.csv
  profiles:
    ours-1.0:
      model: 1
      parent: any
      rows: 12
      error: {median: 2%, p90: 4%}
      held_out_error: {median: 3%, p90: 7%}
      fitted:
        matmul.sm90: 0.75
        launch: 2500 us
        logit_bytes: 8 B
      inherited:
        exposed.dp: 1.25
      coverage: {sm: 90, bits: 8..16, accelerators: 16..128, hidden: 4096, sequence: 2048..8192, tp: 1..8, pp: 1..4, ep: 1}

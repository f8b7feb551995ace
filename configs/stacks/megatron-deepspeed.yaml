description: Microsoft's Megatron-DeepSpeed
source: assumed, after the runs that VIA-Research/vTrain published
sequence_parallel: false

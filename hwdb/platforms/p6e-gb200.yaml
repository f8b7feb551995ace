format: 1
name: p6e-gb200
description: AWS p6e-gb200.36xlarge in a 72-GPU UltraServer, 4 GB200 with 1600 Gb/s of EFA
aliases: [p6e-gb200.36xlarge]
extends: gb200-nvl72

network:
  kind: efa
  nics: 4
  bandwidth: 400 Gb/s
  latency: 18 us
  eager_limit: 8 KiB
  stripe_size: 128 KiB
nccl:
  net_latency: 35 us
  buffer_size: 8 MiB
  p2p_chunk: 512 KiB
  nvls_chunk: 512 KiB
  nvls_tree_chunk: 512 KiB

sources:
  network: AWS EC2 instance and EFA documentation, as quoted by third parties
  network.eager_limit: aws-ofi-nccl, OFI_NCCL_EAGER_MAX_SIZE
  network.latency: assumed equal to EFA v3's; none is published
  network.nics: AWS EC2 instance and EFA documentation, as quoted by third parties; EFA is limited to half the listed 3200 Gb/s
  network.stripe_size: aws-ofi-nccl, OFI_NCCL_MIN_STRIPE_SIZE
  nccl: aws-ofi-nccl, src/platform-aws.cpp

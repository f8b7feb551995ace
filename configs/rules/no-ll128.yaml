# For a cluster that has shown wrong values, or whose links are not known to keep 128-byte stores
# whole. Off by default: LL128 is already left out wherever NCCL's own test fails.
format: 1
rules:
  - name: no-ll128
    exclude: ll128
    reason: LL128 corrupts data silently if a link splits its 128-byte stores
    source: https://github.com/NVIDIA/nccl/issues/1261 and https://github.com/NVIDIA/nccl/issues/831

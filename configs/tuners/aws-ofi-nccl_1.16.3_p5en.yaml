# What the tuner of aws-ofi-nccl 1.16.3 decides on p5en.48xlarge.
# The figures are Amazon's (Apache-2.0), from src/tuner/nccl_ofi_regions.cpp at tag v1.16.3 of
# github.com/aws/aws-ofi-nccl. docs/reference/vendor-tuners.md describes the format.
scale: linear
min_nodes: 3
regions:
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll
    corners: [[0, 16], [262144, 16], [262144, 1024], [262144, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll128
    corners: [[262144, 1048576], [262144, 1024], [262144, 16], [14680064, 16], [150994944, 128],
              [251658240, 1024], [107374182400, 954517.333333333]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[150994944, 128], [14680064, 16], [33554432, 16], [536870912, 32], [536870912, 128]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: nvls_tree
    protocol: simple
    corners: [[107374182400, 954517.333333333], [251658240, 1024], [150994944, 128],
              [536870912, 128], [536870912, 32], [6442450944, 256], [17179869184, 768],
              [107374182400, 5068.8]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 5068.8], [17179869184, 768], [6442450944, 256], [536870912, 32],
              [33554432, 16], [1073741824, 16], [107374182400, 16]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [131072, 16], [262144, 32], [8388608, 256], [33554432, 1024],
              [34359738368, 1048576], [0, 1048576]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[34359738368, 1048576], [33554432, 1024], [8388608, 256], [262144, 32], [131072, 16],
              [268435456, 16], [2147483648, 128], [8589934592, 512], [17179869184, 1024],
              [107374182400, 6400]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 6400], [17179869184, 1024], [8589934592, 512], [268435456, 16],
              [17179869184, 16], [107374182400, 16]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [131072, 16], [262144, 32], [8388608, 256], [33554432, 1024],
              [34359738368, 1048576], [0, 1048576]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[34359738368, 1048576], [33554432, 1024], [8388608, 256], [262144, 32], [131072, 16],
              [268435456, 16], [2147483648, 128], [8589934592, 512], [17179869184, 1024],
              [107374182400, 6400]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 6400], [17179869184, 1024], [8589934592, 512], [268435456, 16],
              [17179869184, 16], [107374182400, 16]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll
    corners: [[0, 2], [65536, 2], [65536, 64], [65536, 1048576]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll128
    corners: [[65536, 1048576], [65536, 64], [65536, 2], [262144, 2], [524288, 8], [1048576, 96],
              [6247701783.27273, 1048576]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: simple
    corners: [[6247701783.27273, 1048576], [1048576, 96], [524288, 8], [262144, 2], [8388608, 32],
              [33554432, 128], [107374182400, 409600]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 409600], [33554432, 128], [8388608, 32], [262144, 2], [6291456, 2],
              [50331648, 16], [301989888, 128], [107374182400, 47780.2666666667]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 47780.2666666667], [301989888, 128], [50331648, 16], [6291456, 2],
              [107374182400, 2]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 2], [1048576, 2], [16777216, 32], [50331648, 64], [117440512, 128],
              [107374182400, 102416], [107374182400, 1048576], [65536, 1048576], [0, 1048576]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 102416], [117440512, 128], [50331648, 64], [16777216, 32],
              [1048576, 2], [4194304, 2], [50331648, 16], [301989888, 128],
              [107374182400, 47780.2666666667]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 47780.2666666667], [301989888, 128], [50331648, 16], [4194304, 2],
              [107374182400, 2]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 2], [1048576, 2], [16777216, 32], [50331648, 64], [117440512, 128],
              [107374182400, 102416], [107374182400, 1048576], [65536, 1048576], [0, 1048576]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 102416], [117440512, 128], [50331648, 64], [16777216, 32],
              [1048576, 2], [4194304, 2], [50331648, 16], [301989888, 128],
              [107374182400, 47780.2666666667]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 47780.2666666667], [301989888, 128], [50331648, 16], [4194304, 2],
              [107374182400, 2]]

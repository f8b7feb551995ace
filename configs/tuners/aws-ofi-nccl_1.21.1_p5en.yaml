# What the tuner of aws-ofi-nccl 1.21.1 decides on p5en.48xlarge.
# The figures are Amazon's (Apache-2.0), from src/tuner/nccl_ofi_regions.cpp at tag v1.21.1 of
# github.com/aws/aws-ofi-nccl. docs/reference/vendor-tuners.md describes the format.
scale: logarithmic
min_nodes: 3
regions:
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll
    corners: [[0, 16], [196608, 16], [196608, 1024], [196608, 1048576], [0, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll128
    corners: [[196608, 1048576], [196608, 1024], [196608, 16], [13107200, 16], [129499136, 127],
              [218103808, 1024], [1231635364.98922, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[129499136, 127], [13107200, 16], [29884416, 16], [293601280, 32], [589299712, 64],
              [549453824, 128]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: nvls_tree
    protocol: simple
    corners: [[1231635364.98922, 1048576], [218103808, 1024], [129499136, 127], [549453824, 128],
              [589299712, 64], [293601280, 32], [29884416, 16], [107374182400, 16], [509607936, 32],
              [7516192768, 256], [17179869184, 448], [107374182400, 1548.97667735942]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 1548.97667735942], [17179869184, 448], [7516192768, 256],
              [509607936, 32], [107374182400, 16]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [786432, 16], [4718592, 128], [13630464, 384], [19922944, 512],
              [28305408, 768], [33554432, 1024], [2022280472.21924, 1048576], [0, 1048576]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[2022280472.21924, 1048576], [33554432, 1024], [28305408, 768], [19922944, 512],
              [13630464, 384], [4718592, 128], [786432, 16], [236978176, 16], [956301312, 64],
              [7247754240, 384], [17179865088, 896], [107374182400, 5415.83236044101]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 5415.83236044101], [17179865088, 896], [7247754240, 384],
              [956301312, 64], [494927872, 32], [236978176, 16], [107374182400, 16]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [786432, 16], [4718592, 128], [7340032, 256], [18874368, 512],
              [107374182400, 291817.724434133], [0, 1048576]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 291817.724434133], [18874368, 512], [7340032, 256], [4718592, 128],
              [786432, 16], [291504128, 16], [589299712, 32], [2415919104, 128], [7247757312, 256],
              [17179869184, 640], [107374182400, 4478.79076909782]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 4478.79076909782], [17179869184, 640], [7247757312, 256],
              [2415919104, 128], [589299712, 32], [291504128, 16], [107374182400, 16]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll
    corners: [[0, 2], [65536, 2], [65536, 64], [65536, 1048576]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll128
    corners: [[65536, 1048576], [65536, 64], [65536, 2], [262144, 2], [1048576, 4], [4194304, 8],
              [16777216, 16], [33554432, 32], [1048576, 32], [1048576, 96],
              [14030178.9666731, 1048576]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: simple
    corners: [[14030178.9666731, 1048576], [1048576, 96], [1048577, 32], [33554431, 32],
              [33554432, 128], [107374182400, 409600]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 409600], [33554432, 128], [33554433, 32], [16777217, 16], [4194305, 8],
              [1048577, 4], [262144, 2], [6291456, 2], [50331648, 16], [301989888, 128],
              [107374182400, 116865.713697503]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 116865.713697503], [301989888, 128], [50331648, 16], [6291456, 2],
              [107374182400, 2]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 2], [1048576, 2], [8388608, 8], [16777216, 16], [16777216, 32],
              [50331648, 64], [117440512, 128], [107374182400, 33851.354154649],
              [107374182400, 1048576], [65536, 1048576], [0, 1048576]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 33851.354154649], [117440512, 128], [50331648, 64], [16777216, 32],
              [16777217, 16], [8388609, 8], [1048576, 2], [4194304, 2], [50331648, 16],
              [301989888, 128], [107374182400, 116865.713697503]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 116865.713697503], [301989888, 128], [50331648, 16], [4194304, 2],
              [107374182400, 2]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 2], [1048576, 2], [16777216, 32], [50331648, 64], [117440512, 128],
              [107374182400, 33851.354154649], [107374182400, 1048576], [65536, 1048576],
              [0, 1048576]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 33851.354154649], [117440512, 128], [50331648, 64], [16777216, 32],
              [1048576, 2], [4194304, 2], [50331648, 16], [301989888, 128],
              [107374182400, 116865.713697503]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 116865.713697503], [301989888, 128], [50331648, 16], [4194304, 2],
              [107374182400, 2]]

# What the tuner of aws-ofi-nccl 1.21.1 decides on p5.48xlarge and p5e.48xlarge.
# The figures are Amazon's (Apache-2.0), from src/tuner/nccl_ofi_regions.cpp at tag v1.21.1 of
# github.com/aws/aws-ofi-nccl. docs/reference/vendor-tuners.md describes the format.
scale: logarithmic
min_nodes: 3
regions:
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll128
    corners: [[0, 16], [31457280, 16], [37748736, 32], [117440512, 64], [301989888, 128],
              [301989888, 256], [335544320, 512], [536870912, 1024], [402653184, 2048],
              [402653184, 4096], [402653184, 1048576], [0, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: nvls_tree
    protocol: simple
    corners: [[31457281, 16], [107374182400, 16], [31457281, 16]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[31457280, 17], [1073741824, 17], [2147483648, 64], [2147483648, 128],
              [1342177280, 160], [2147483648, 256], [1074790400, 256], [444596224, 160],
              [301989888, 128], [117440512, 64], [37748736, 32]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: nvls_tree
    protocol: simple
    corners: [[2147483648, 128], [6442450944, 128], [8053063680, 160], [9663676416, 192],
              [107374182400, 2133.3333333332], [402653184, 1048576], [402653184, 4096],
              [402653184, 2048], [536870912, 1024], [335544320, 512], [301989888, 256],
              [310378496, 160], [444596224, 160], [1074790400, 256], [2684354560, 256],
              [2147483648, 224], [1342177280, 160]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[1073741824, 17], [107374182400, 17], [107374182400, 2133.3333333332],
              [9663676416, 192], [8053063680, 160], [2684354560, 64], [1610612736, 32]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: tree
    protocol: ll128
    corners: [[0, 4], [1314816, 4], [1051648, 8], [1051648, 12], [2367488, 16], [5525504, 32],
              [9473024, 64], [88160256, 128], [178163712, 256], [107374182400, 140354.713793944],
              [0, 140354.713793944]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: ring
    protocol: ll128
    corners: [[1314816, 4], [19736576, 4], [41842688, 8], [296747008, 64], [257114112, 128],
              [269484032, 256], [178163712, 256], [88160256, 128], [9473024, 64], [5525504, 32],
              [2367488, 16], [1051648, 12], [1051648, 8], [1314816, 4]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: nvls_tree
    protocol: simple
    corners: [[19736576, 4], [81844224, 4], [275775488, 8], [275775488, 48], [296747008, 64],
              [41842688, 8]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: tree
    protocol: ll128
    corners: [[81844224, 4], [269484032, 4], [81844224, 4]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: tree
    protocol: simple
    corners: [[269484032, 4], [107374182400, 4], [269484032, 4]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: ring
    protocol: simple
    corners: [[81844224, 5], [107374182400, 5], [107374182400, 32], [1073741824, 40],
              [1073741824, 128], [787480576, 128], [296747008, 64], [275775488, 48], [275775488, 8],
              [81844224, 5]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: tree
    protocol: simple
    corners: [[296747008, 64], [787480576, 128], [1073741824, 256], [44342492939.7062, 1048576],
              [473607430.441679, 1048576], [269484032, 256], [257114112, 128]]
  - collective: allreduce
    ranks_per_node: 2
    algorithm: nvls_tree
    protocol: simple
    corners: [[44342492939.7062, 1048576], [1073741824, 256], [787480576, 128], [1073741824, 128],
              [1073741824, 40], [107374182400, 32]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll128
    corners: [[0, 16], [2367488, 16], [9999360, 64], [119477248, 128],
              [107374182400, 856.108295048835], [0, 1048576]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[0, 2], [4736000, 2], [269484032, 128], [107374182400, 60705.027664447],
              [107374182400, 856.108295048835], [119477248, 128], [9999360, 64], [2367488, 16],
              [0, 16]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[4736000, 2], [107374182400, 2], [107374182400, 60705.027664447], [269484032, 128]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[4194304, 2], [107374182400, 2], [107374182400, 20347.9599060937], [8589934592, 2048]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[8388608, 2], [107374182400, 2], [107374182400, 25600], [4294967296, 1024]]

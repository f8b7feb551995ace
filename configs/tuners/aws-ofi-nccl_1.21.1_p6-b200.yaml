# What the tuner of aws-ofi-nccl 1.21.1 decides on p6-b200.48xlarge.
# The figures are Amazon's (Apache-2.0), from src/tuner/nccl_ofi_regions.cpp at tag v1.21.1 of
# github.com/aws/aws-ofi-nccl. docs/reference/vendor-tuners.md describes the format.
scale: logarithmic
min_nodes: 3
regions:
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll
    corners: [[0, 16], [393216, 16], [393216, 1048576], [0, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: tree
    protocol: ll128
    corners: [[393216, 1048576], [393216, 16], [4718592, 16], [18350080, 32], [40370176, 64],
              [57147392, 128], [72876032, 256], [96993280, 1024], [106430464, 2048],
              [245462267.132607, 1048576]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[90701824, 128], [50855936, 64], [18350080, 32], [133693440, 32], [120061952, 64]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: nvls_tree
    protocol: simple
    corners: [[245462267.132607, 1048576], [106430464, 2048], [96993280, 1024], [72876032, 256],
              [57147392, 128], [40370176, 64], [18350080, 32], [50855936, 64], [90701824, 128],
              [120061952, 64], [133693440, 32], [18350080, 32], [4718592, 16], [107374182400, 16],
              [435159040, 32], [1072693248, 64], [10737418240, 512], [34359738368, 1500],
              [107374182400, 4299.26404180294]]
  - collective: allreduce
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 4299.26404180294], [10737418240, 512], [1072693248, 64],
              [435159040, 32], [107374182400, 16]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [786432, 16], [1572864, 32], [2621440, 64], [4718592, 128], [17301504, 256],
              [74973184, 1024], [213385216, 2048], [107374182400, 126394.536400952], [0, 1048576]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 126394.536400952], [213385216, 2048], [74973184, 1024],
              [17301504, 256], [4718592, 128], [2621440, 64], [1572864, 32], [786432, 16],
              [198705152, 16], [456130560, 32], [871366656, 64], [8321499136, 512],
              [32212254720, 2048], [107374182400, 7028.71427712382]]
  - collective: allgather
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 7028.71427712382], [32212254720, 2048], [8321499136, 512],
              [871366656, 64], [456130560, 32], [198705152, 16], [107374182400, 16]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll
    corners: [[0, 16], [786432, 16], [1572864, 32], [2621440, 64], [4718592, 128], [17301504, 256],
              [35127296, 512], [73924608, 1024], [209190912, 2048],
              [107374182400, 131038.692062324], [0, 1048576]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: ll128
    corners: [[107374182400, 131038.692062324], [209190912, 2048], [73924608, 1024],
              [35127296, 512], [17301504, 256], [4718592, 128], [2621440, 64], [1572864, 32],
              [786432, 16], [219676672, 16], [508559360, 32], [592445440, 64], [4294967296, 256],
              [8589934592, 512], [107374182400, 6399.99999999999]]
  - collective: reducescatter
    ranks_per_node: 8
    algorithm: ring
    protocol: simple
    corners: [[107374182400, 6399.99999999999], [8589934592, 512], [4294967296, 256],
              [592445440, 64], [508559360, 32], [219676672, 16], [107374182400, 16]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll
    corners: [[0, 2], [32768, 2], [32768, 128], [32768, 131072], [0, 131072]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: ll128
    corners: [[32768, 2], [131072, 2], [8388608, 128], [8589934592, 131072], [32768, 131072],
              [32768, 128]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[131072, 2], [3145728, 2], [297795584, 128], [107374182400, 45916],
              [107374182400, 59831], [164626432, 128], [20971520, 48], [3145728, 48]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: tree
    protocol: simple
    corners: [[3145728, 48], [20971520, 48], [164626432, 128], [107374182400, 59831],
              [107374182400, 131072], [8589934592, 131072]]
  - collective: allreduce
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[3145728, 2], [107374182400, 2], [107374182400, 45916], [297795584, 128]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: ll
    corners: [[0, 2], [65536, 2], [65536, 4]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 4], [1048576, 4], [4194305, 16], [12582912, 48], [88080384, 48],
              [248512512, 128], [34359738368, 17137], [0, 131072]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[65536, 2], [2097152, 2], [16777216, 8], [291504128, 128], [34359738368, 15008],
              [34359738368, 17137], [248512512, 128], [88080384, 48], [12582912, 48], [4194305, 16],
              [1048576, 4], [65536, 4]]
  - collective: allgather
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[2097152, 2], [34359738368, 2], [34359738368, 15008], [291504128, 128], [16777216, 8]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: ll
    corners: [[0, 2], [65536, 2], [65536, 4]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: pat
    protocol: simple
    corners: [[0, 2], [65536, 4], [1048576, 4], [3345192, 8], [19065019, 16], [67108864, 48],
              [106954752, 48], [274877906944, 121928], [0, 131072]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: ll128
    corners: [[65536, 2], [2097152, 2], [16777216, 8], [106954752, 48], [67108864, 48],
              [19065019, 16], [3345192, 8], [1048576, 4], [65536, 4]]
  - collective: reducescatter
    ranks_per_node: 1
    algorithm: ring
    protocol: simple
    corners: [[2097152, 2], [274877906944, 2], [274877906944, 121928], [106954752, 48],
              [16777216, 8]]
channels:
  - {algorithm: pat, protocol: simple, ranks_per_node: 1, max_bytes: 32 MiB,
     bytes_per_node: true, up_to: [[65536, 1], [131072, 2]]}
  # The tuner takes whichever of 16, 24 and 32 channels gives NCCL's largest chunk. That depends on
  # the tree's depth, so it is worked out here for each depth.
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 3,
     up_to: [[4194303, 0], [5183999, 16], [6911999, 24], [10367999, 16], [13823999, 24],
             [33554432, 32]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 7,
     up_to: [[4194303, 0], [4607999, 32], [6911999, 16], [9215999, 24], [13823999, 16],
             [18431999, 24], [33554432, 32]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 15,
     up_to: [[4194303, 0], [5759999, 32], [8639999, 16], [11519999, 24], [17279999, 16],
             [23039999, 24], [33554432, 32]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 31,
     up_to: [[4194303, 0], [6911999, 32], [10367999, 16], [13823999, 24], [20735999, 16],
             [27647999, 24], [33554432, 32]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 63,
     up_to: [[4194303, 0], [8063999, 32], [12095999, 16], [16127999, 24], [24191999, 16],
             [32255999, 24], [33554432, 32]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 127,
     up_to: [[4194303, 0], [9215999, 32], [13823999, 16], [18431999, 24], [27647999, 16],
             [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 255,
     up_to: [[4194303, 0], [10367999, 32], [15551999, 16], [20735999, 24], [31103999, 16],
             [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 511,
     up_to: [[4194303, 0], [11519999, 32], [17279999, 16], [23039999, 24], [33554432, 16]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 1023,
     up_to: [[4194303, 0], [12671999, 32], [19007999, 16], [25343999, 24], [33554432, 16]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 2047,
     up_to: [[4194303, 0], [13823999, 32], [20735999, 16], [27647999, 24], [33554432, 16]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 4095,
     up_to: [[4194303, 0], [14975999, 32], [22463999, 16], [29951999, 24], [33554432, 16]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 8191,
     up_to: [[4194303, 0], [16127999, 32], [24191999, 16], [32255999, 24], [33554432, 16]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 16383,
     up_to: [[4194303, 0], [17279999, 32], [25919999, 16], [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 32767,
     up_to: [[4194303, 0], [18431999, 32], [27647999, 16], [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 65535,
     up_to: [[4194303, 0], [19583999, 32], [29375999, 16], [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 131071,
     up_to: [[4194303, 0], [20735999, 32], [31103999, 16], [33554432, 24]]}
  - {algorithm: tree, protocol: ll128, ranks_per_node: 8, max_nodes: 262143,
     up_to: [[4194303, 0], [21887999, 32], [32831999, 16], [33554432, 24]]}

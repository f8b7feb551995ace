/* A double of libnccl.so.2, on the double of CUDA. It loads plugins as NCCL does, and chooses
 * from a tuner's answer as its version does.
 *
 * Ranks in different processes trade data through files in the folder NCCL_DOUBLE_FOLDER. Without
 * that variable no data moves, and each rank runs as if the others kept up. */
#ifndef COLLPLAN_TESTS_GPU_DOUBLES_NCCL_H
#define COLLPLAN_TESTS_GPU_DOUBLES_NCCL_H

#include "tests/gpu/doubles/cuda.h"

/* It allows tree, ring and, for all-reduce, nvls; never ll128. Left alone it picks ring/simple. */
typedef struct {
    int version;
    int channels, nodes;
    bool symmetric_kernels;
    bool obeys_tuner, reports_to_profiler;
    bool hangs, loses_a_peer;
    bool found_no_tuner;  /* and so never looks again */
    bool net_starts_once; /* the network plugin fails for every communicator but the first */

    void *net_plugin; /* any library that loads counts as aws-ofi-nccl */
    bool lost_net_plugin;
    const char *network; /* of the last communicator */
    int communicators_made;
    int last_algorithm, last_protocol, profiled_calls;
} double_library;

extern double_library double_nccl;

void double_nccl_reset(void);

#endif

/* Every rank's workspace for one shape of all-reduce. One thread makes and destroys them all. */
#ifndef COLLPLAN_EXEC_BACKENDS_CUDA_WORKSPACE_H
#define COLLPLAN_EXEC_BACKENDS_CUDA_WORKSPACE_H

#include "exec/backends/cuda/group.h"

/* Physical memory, or a multicast object, and its address. Each is 0 until it is made. */
typedef struct {
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address;
    bool mapped, bound;
} cp_gpu_mapping;

typedef struct {
    const cp_gpu_group *group;
    cp_gpu_call call;                                 /* all but the rank and its buffers */
    size_t bytes;                                     /* on each rank */
    cp_gpu_mapping own[CP_GPU_MAX_RANKS], everywhere; /* only for multimem */
} cp_gpu_workspace;

/* The group supplies shape.ranks, and shape.blocks if that is 0. It gives CP_ERR_UNAVAILABLE if
 * these GPUs cannot run the shape, and changes the calling thread's device. A failure leaves
 * nothing behind. */
cp_status cp_gpu_workspace_create(cp_gpu_workspace *workspace, const cp_gpu_group *group,
                                  cp_gpu_shape shape, cp_error *err);

/* No rank's kernel may still be running. A workspace that is zeroed or destroyed is left alone. */
void cp_gpu_workspace_destroy(cp_gpu_workspace *workspace);

#endif

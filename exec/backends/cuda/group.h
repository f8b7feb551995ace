/* The GPUs of one process's ranks, set up to reach each other's memory. */
#ifndef COLLPLAN_EXEC_BACKENDS_CUDA_GROUP_H
#define COLLPLAN_EXEC_BACKENDS_CUDA_GROUP_H

#include "exec/backends/gpu/driver.h"
#include "exec/backends/gpu/runtime.h"
#include "kernels/cuda/kernels.h"

typedef struct {
    int ranks;
    int devices;      /* in use; fewer than ranks if they share */
    int most_blocks;  /* blocks that every rank can have running at once */
    bool whole_lines; /* 128-byte stores between the GPUs arrive whole */
    bool multicast;
    cp_driver driver; /* loaded if there is multicast */
    uint32_t *status; /* the status word of all kernels, in host memory */
    uint64_t timeout_ns;
    cp_option_names names;
} cp_gpu_group;

static inline int cp_gpu_group_device(const cp_gpu_group *group, int rank)
{
    return rank % group->devices;
}

/* Sets up the GPUs, and changes the calling thread's device. It must be the process's first use of
 * CUDA if ranks are to share a GPU. Closing is safe after a failure, but no kernel may still be
 * running. */
cp_status cp_gpu_group_open(cp_gpu_group *group, int ranks, const cp_run_job *job, cp_error *err);
void cp_gpu_group_close(cp_gpu_group *group);

/* Returns why this kernel cannot run here, or NULL if it can. */
const char *cp_gpu_group_obstacle(const cp_gpu_group *group, cp_gpu_kernel kernel);

/* Fails if any kernel has given up waiting. */
cp_status cp_gpu_group_check(const cp_gpu_group *group, cp_error *err);

/* Makes every kernel, running or to come, give up. */
void cp_gpu_group_cancel(const cp_gpu_group *group);

#endif

/* The CUDA runtime's errors, and the GPUs that it finds. */
#ifndef COLLPLAN_EXEC_BACKENDS_GPU_RUNTIME_H
#define COLLPLAN_EXEC_BACKENDS_GPU_RUNTIME_H

#include <cuda_runtime_api.h>

#include "exec/backend.h"

/* Makes a call of the runtime, and names it if it fails. Running out of memory gives
 * CP_ERR_UNAVAILABLE, so that a sweep can refuse the one case and go on. */
#define CP_CUDA(err, function, ...) cp_cuda_status(function(__VA_ARGS__), #function, err)

static inline cp_status cp_cuda_status(cudaError_t result, const char *call, cp_error *err)
{
    if (result == cudaSuccess)
        return CP_OK;
    return cp_fail(err, result == cudaErrorMemoryAllocation ? CP_ERR_UNAVAILABLE : CP_ERR_FAILED,
                   "%s: %s", call, cudaGetErrorString(result));
}

/* Turns CP_ERR_UNAVAILABLE into the outcome's refusal and CP_OK. Returns any other status. */
cp_status cp_gpu_refuse_unavailable(cp_status status, cp_outcome *outcome, const cp_error *err);

void cp_gpu_refuse(cp_outcome *outcome, const char *format, ...) CP_PRINTF(2, 3);

/* Counts the GPUs. It gives CP_ERR_UNAVAILABLE, with the reason, unless there is at least one. */
cp_status cp_gpu_count(int *count, cp_error *err);

/* Fills in device, devices and sm. */
cp_status cp_gpu_describe(int device, cp_setup *setup, cp_error *err);

#endif

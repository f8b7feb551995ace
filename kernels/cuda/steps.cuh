/* The local steps of a schedule: a sum of two buffers, and a copy. */
#ifndef COLLPLAN_KERNELS_CUDA_STEPS_CUH
#define COLLPLAN_KERNELS_CUDA_STEPS_CUH

#include "kernels/cuda/values.cuh"

struct Step {
    void *to;
    const void *a, *b;
    size_t bytes;
    size_t head; /* bytes that come before the packs, so that those are aligned; under 16 */
};

/* Sets each pack of the result to value(offset, end). */
template <class Value> DEVICE void fill(const Step &step, Value value)
{
    size_t thread = size_t(blockIdx.x) * THREADS + threadIdx.x;
    size_t stride = size_t(gridDim.x) * THREADS * PACK_BYTES;

    if (thread == 0 && step.head != 0)
        write_pack(step.to, 0, step.head, value(0, step.head));
    for (size_t offset = step.head + thread * PACK_BYTES; offset < step.bytes; offset += stride)
        write_pack(step.to, offset, step.bytes, value(offset, step.bytes));
}

template <class T> STREAMING_KERNEL void reduce_step(ARGUMENT Step step)
{
    fill(step, [&](size_t offset, size_t end) {
        return add(T(), read_pack(step.a, offset, end), read_pack(step.b, offset, end));
    });
}

static STREAMING_KERNEL void copy_step(ARGUMENT Step step)
{
    fill(step, [&](size_t offset, size_t end) { return read_pack(step.a, offset, end); });
}

#endif

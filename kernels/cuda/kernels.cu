/* Checks a request, and launches its kernel. All kernels are instantiated here, once. */
#include "kernels/cuda/kernels.h"

#include "kernels/cuda/direct.cuh"
#include "kernels/cuda/ring.cuh"
#include "kernels/cuda/steps.cuh"

namespace
{

using Allreduce = void (*)(cp_gpu_call);
using Local = void (*)(Step);

/* The kernels of one type are in the order of cp_gpu_kernel. */
template <class T>
const Allreduce allreduces_of[CP_GPU_KERNEL_COUNT] = {
    pull<T>, lamport<T>, twoshot<T>, multimem<T>, ring<T, LL>, ring<T, LL128>, ring<T, Simple>};

/* The types are in the order of cp_element. */
const Allreduce *const allreduces[] = {allreduces_of<Fp32>, allreduces_of<Fp16>,
                                       allreduces_of<Bf16>};
const Local reduces[CP_ELEMENT_COUNT] = {reduce_step<Fp32>, reduce_step<Fp16>, reduce_step<Bf16>,
                                         reduce_step<Int32>};

bool is_ring(const cp_gpu_shape &shape)
{
    return shape.kernel >= CP_GPU_RING_LL;
}

bool is_valid(const cp_gpu_call &call)
{
    const cp_gpu_shape &shape = call.shape;

    if (shape.hidden != 0 && (is_ring(shape) || shape.count % shape.hidden != 0 || !call.residual ||
                              !call.residual_out || !call.weight))
        return false;
    return shape.kernel < CP_GPU_KERNEL_COUNT && shape.element < CP_ELEMENT_INT32 &&
           call.rank >= 0 && call.rank < shape.ranks && shape.ranks <= CP_GPU_MAX_RANKS &&
           shape.blocks >= 1 && shape.blocks <= CP_GPU_MAX_BLOCKS && call.status &&
           (shape.kernel != CP_GPU_MULTIMEM || call.multicast);
}

cudaError_t launch_step(Local kernel, Step step, size_t element_bytes, cudaStream_t stream)
{
    /* This many blocks keep any GPU full; beyond that, threads loop. */
    constexpr size_t MOST_BLOCKS = 64 * THREADS;
    size_t to_boundary = -uintptr_t(step.to) % PACK_BYTES;

    if (step.bytes == 0)
        return cudaSuccess;
    step.head = to_boundary % element_bytes == 0 ? smaller(to_boundary, step.bytes) : 0;
    return launch(kernel,
                  unsigned(smaller(divide_up(step.bytes, THREADS * PACK_BYTES), MOST_BLOCKS)), step,
                  stream);
}

template <class Kernel> void load(Kernel kernel, cudaError_t &result)
{
    cudaFuncAttributes unused;

    if (result == cudaSuccess)
        result = cudaFuncGetAttributes(&unused, reinterpret_cast<const void *>(kernel));
}

} // namespace

int cp_gpu_useful_blocks(const cp_gpu_shape *shape)
{
    size_t blocks = divide_up(Rows(*shape).count, is_ring(*shape) ? size_t(shape->ranks) : 1);

    return blocks == 0 ? 1 : int(smaller(blocks, CP_GPU_MAX_BLOCKS));
}

size_t cp_gpu_workspace_bytes(const cp_gpu_shape *shape)
{
    size_t packs = Rows(*shape).packs();

    if (is_ring(*shape))
        packs = size_t(shape->blocks) * RING_SLOTS * SLOT_PACKS;
    else if (shape->kernel == CP_GPU_LAMPORT)
        packs *= 2 * size_t(shape->ranks);
    return CP_GPU_CONTROL_BYTES + packs * PACK_BYTES;
}

cudaError_t cp_gpu_load_kernels(void)
{
    cudaError_t result = cudaSuccess;

    for (const Allreduce *kernels : allreduces) {
        for (int i = 0; i < CP_GPU_KERNEL_COUNT; i++)
            load(kernels[i], result);
    }
    for (Local kernel : reduces)
        load(kernel, result);
    load(copy_step, result);
    return result;
}

cudaError_t cp_gpu_allreduce(const cp_gpu_call *call, cudaStream_t stream)
{
    if (!is_valid(*call))
        return cudaErrorInvalidValue;
    return launch(allreduces[call->shape.element][call->shape.kernel], unsigned(call->shape.blocks),
                  *call, stream);
}

cudaError_t cp_gpu_reduce(cp_element element, void *sum, const void *a, const void *b, size_t count,
                          cudaStream_t stream)
{
    size_t size = cp_element_size(element);

    if (element >= CP_ELEMENT_COUNT)
        return cudaErrorInvalidValue;
    return launch_step(reduces[element], {sum, a, b, count * size, 0}, size, stream);
}

cudaError_t cp_gpu_copy(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    return launch_step(copy_step, {to, from, nullptr, bytes, 0}, 1, stream);
}

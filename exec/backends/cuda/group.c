#include "exec/backends/cuda/group.h"

#include <stdlib.h>

static cp_status connect_pair(cp_gpu_group *group, int device, int peer, cp_error *err)
{
    int reachable = 0, atomics = 0;
    cp_status status = CP_CUDA(err, cudaDeviceCanAccessPeer, &reachable, device, peer);

    if (status == CP_OK && !reachable)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "GPU %d has no peer access to GPU %d; choose GPUs that have with "
                       "CUDA_VISIBLE_DEVICES, or use %s",
                       device, peer, cp_name_or(group->names.nccl_backend, "the nccl backend"));
    /* CUDA does not name the link, but only NVLink carries atomics between GPUs. */
    if (status == CP_OK)
        status = CP_CUDA(err, cudaDeviceGetP2PAttribute, &atomics,
                         cudaDevP2PAttrNativeAtomicSupported, device, peer);
    if (status != CP_OK)
        return status;
    group->whole_lines &= atomics != 0;

    cudaError_t result = cudaDeviceEnablePeerAccess(peer, 0);

    if (result == cudaErrorPeerAccessAlreadyEnabled)
        return CP_OK;
    return cp_cuda_status(result, "cudaDeviceEnablePeerAccess", err);
}

static cp_status set_up_device(cp_gpu_group *group, int device, int *sm, cp_error *err)
{
    struct cudaDeviceProp properties;
    int sharers = (group->ranks + group->devices - 1) / group->devices;
    cp_status status = CP_CUDA(err, cudaGetDeviceProperties, &properties, device);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaSetDevice, device);
    if (status != CP_OK)
        return status;
    *sm = 10 * properties.major + properties.minor;
    if (properties.multiProcessorCount / sharers < group->most_blocks)
        group->most_blocks = properties.multiProcessorCount / sharers;
    if (group->most_blocks == 0)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "GPU %d is too small for %d ranks", device,
                       sharers);

    cudaError_t loaded = cp_gpu_load_kernels();

    if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "this build has no kernels for GPU %d, which is sm_%d; they need sm_80 or "
                       "later, listed in COLLPLAN_CUDA_ARCHITECTURES",
                       device, *sm);
    status = cp_cuda_status(loaded, "loading the kernels", err);
    for (int peer = 0; peer < group->devices && status == CP_OK; peer++) {
        if (peer != device)
            status = connect_pair(group, device, peer, err);
    }
    return status;
}

static bool has_multicast(cp_gpu_group *group)
{
    cp_error ignored;

    if (group->ranks < 2 || group->devices < group->ranks ||
        cp_driver_load(&group->driver, &ignored) != CP_OK)
        return false;
    for (int device = 0; device < group->devices; device++) {
        int supported = 0;

        if (group->driver.cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
                                               device) != CUDA_SUCCESS ||
            !supported)
            return false;
    }
    return true;
}

cp_status cp_gpu_group_open(cp_gpu_group *group, int ranks, const cp_run_job *job, cp_error *err)
{
    int count = 0, first_sm = 0;

    *group = (cp_gpu_group){.ranks = ranks,
                            .most_blocks = CP_GPU_MAX_BLOCKS,
                            .whole_lines = true,
                            .timeout_ns = (uint64_t)(job->timeout_us * 1e3),
                            .names = job->names};
    if (ranks < 1 || ranks > CP_GPU_MAX_RANKS)
        return cp_fail(err, CP_ERR_INPUT, "the cuda backend takes 1 to %d ranks, not %d",
                       CP_GPU_MAX_RANKS, ranks);
    /* Streams that shared a hardware queue would run in turn, and wait for each other for ever. */
    (void)setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1);

    cp_status status = cp_gpu_count(&count, err);

    group->devices = count < ranks ? count : ranks;
    for (int device = 0; device < group->devices && status == CP_OK; device++) {
        int sm = 0;

        status = set_up_device(group, device, &sm, err);
        if (device == 0)
            first_sm = sm;
        group->whole_lines &= sm == first_sm;
    }
    if (status == CP_OK)
        status = CP_CUDA(err, cudaHostAlloc, (void **)&group->status, sizeof *group->status,
                         cudaHostAllocMapped | cudaHostAllocPortable);
    if (status != CP_OK)
        return status;
    *group->status = CP_GPU_RUNNING;
    group->multicast = has_multicast(group);
    return CP_OK;
}

void cp_gpu_group_close(cp_gpu_group *group)
{
    if (group->status)
        (void)cudaFreeHost(group->status);
    group->status = NULL;
}

const char *cp_gpu_group_obstacle(const cp_gpu_group *group, cp_gpu_kernel kernel)
{
    if (kernel == CP_GPU_MULTIMEM && !group->multicast)
        return "multimem needs multicast: a GPU for each of two or more ranks, sm_90 or later, and "
               "an NVSwitch";
    if (kernel == CP_GPU_RING_LL128 && !group->whole_lines)
        return "ll128 is safe only between GPUs of one kind over NVLink";
    return NULL;
}

cp_status cp_gpu_group_check(const cp_gpu_group *group, cp_error *err)
{
    uint32_t status = __atomic_load_n(group->status, __ATOMIC_RELAXED);

    if (status == CP_GPU_RUNNING)
        return CP_OK;
    if (status == CP_GPU_CANCELLED)
        return cp_fail(err, CP_ERR_FAILED, "another rank cancelled the kernels");
    return cp_fail(err, CP_ERR_FAILED, "a kernel gave up on rank %u after waiting %.0f ms",
                   status - CP_GPU_LOST_RANK, (double)group->timeout_ns / 1e6);
}

void cp_gpu_group_cancel(const cp_gpu_group *group)
{
    uint32_t running = CP_GPU_RUNNING;

    if (group->status)
        (void)__atomic_compare_exchange_n(group->status, &running, CP_GPU_CANCELLED, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

#include "exec/backends/cuda/workspace.h"

static void *pointer_to(const cp_gpu_mapping *mapping)
{
    return (void *)(uintptr_t)mapping->address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Gives the mapping an address that every GPU of the group may use. */
static cp_status map(const cp_gpu_workspace *workspace, cp_gpu_mapping *mapping, size_t alignment,
                     cp_error *err)
{
    const cp_gpu_group *group = workspace->group;
    const cp_driver *driver = &group->driver;
    CUmemAccessDesc access[CP_GPU_MAX_RANKS];
    cp_status status = CP_DRIVER(err, driver, cuMemAddressReserve, &mapping->address,
                                 workspace->bytes, alignment, 0, 0);

    if (status == CP_OK)
        status = CP_DRIVER(err, driver, cuMemMap, mapping->address, workspace->bytes, 0,
                           mapping->handle, 0);
    if (status != CP_OK)
        return status;
    mapping->mapped = true;
    for (int device = 0; device < group->devices; device++)
        access[device] =
            (CUmemAccessDesc){.location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device},
                              .flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    return CP_DRIVER(err, driver, cuMemSetAccess, mapping->address, workspace->bytes, access,
                     (size_t)group->devices);
}

static void unmap(const cp_gpu_workspace *workspace, const cp_gpu_mapping *mapping)
{
    const cp_driver *driver = &workspace->group->driver;

    if (mapping->mapped)
        (void)driver->cuMemUnmap(mapping->address, workspace->bytes);
    if (mapping->address)
        (void)driver->cuMemAddressFree(mapping->address, workspace->bytes);
    if (mapping->handle)
        (void)driver->cuMemRelease(mapping->handle);
}

static cp_status bind_memory(cp_gpu_workspace *workspace, int device, size_t granule, cp_error *err)
{
    const cp_driver *driver = &workspace->group->driver;
    cp_gpu_mapping *own = &workspace->own[device];
    CUmemAllocationProp kind = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    cp_status status = CP_CUDA(err, cudaSetDevice, device);

    if (status == CP_OK)
        status = CP_DRIVER(err, driver, cuMemCreate, &own->handle, workspace->bytes, &kind, 0);
    if (status == CP_OK)
        status = CP_DRIVER(err, driver, cuMulticastBindMem, workspace->everywhere.handle, 0,
                           own->handle, 0, workspace->bytes, 0);
    own->bound = status == CP_OK;
    if (status == CP_OK)
        status = map(workspace, own, granule, err);
    workspace->call.workspaces[device] = pointer_to(own);
    return status;
}

/* Here each rank has the GPU of its own number. All must join before any memory is bound. */
static cp_status allocate_multicast(cp_gpu_workspace *workspace, cp_error *err)
{
    const cp_gpu_group *group = workspace->group;
    const cp_driver *driver = &group->driver;
    CUmulticastObjectProp kind = {.numDevices = (unsigned)group->devices,
                                  .size = workspace->bytes,
                                  .handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR};
    size_t granule = 1;
    cp_status status = CP_DRIVER(err, driver, cuMulticastGetGranularity, &granule, &kind,
                                 CU_MULTICAST_GRANULARITY_RECOMMENDED);

    if (status != CP_OK)
        return status;
    kind.size = workspace->bytes = (workspace->bytes + granule - 1) / granule * granule;
    status = CP_DRIVER(err, driver, cuMulticastCreate, &workspace->everywhere.handle, &kind);
    for (int device = 0; device < group->devices && status == CP_OK; device++)
        status = CP_DRIVER(err, driver, cuMulticastAddDevice, workspace->everywhere.handle, device);
    for (int device = 0; device < group->devices && status == CP_OK; device++)
        status = bind_memory(workspace, device, granule, err);
    if (status == CP_OK)
        status = map(workspace, &workspace->everywhere, granule, err);
    workspace->call.multicast = pointer_to(&workspace->everywhere);
    return status;
}

static void free_multicast(const cp_gpu_workspace *workspace)
{
    const cp_gpu_group *group = workspace->group;

    for (int device = 0; device < group->devices; device++) {
        if (workspace->own[device].bound)
            (void)group->driver.cuMulticastUnbind(workspace->everywhere.handle, device, 0,
                                                  workspace->bytes);
        unmap(workspace, &workspace->own[device]);
    }
    unmap(workspace, &workspace->everywhere);
}

static cp_status set_up_rank(cp_gpu_workspace *workspace, int rank, cp_error *err)
{
    void **memory = &workspace->call.workspaces[rank];
    cp_status status = CP_CUDA(err, cudaSetDevice, cp_gpu_group_device(workspace->group, rank));

    if (status == CP_OK && !*memory)
        status = CP_CUDA(err, cudaMalloc, memory, workspace->bytes);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaMemset, *memory, CP_GPU_EMPTY_BYTE, workspace->bytes);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaMemset, *memory, 0, CP_GPU_CONTROL_BYTES);
    if (status == CP_OK)
        status = cp_cuda_status(cudaDeviceSynchronize(), "cudaDeviceSynchronize", err);
    return status;
}

cp_status cp_gpu_workspace_create(cp_gpu_workspace *workspace, const cp_gpu_group *group,
                                  cp_gpu_shape shape, cp_error *err)
{
    const char *obstacle = cp_gpu_group_obstacle(group, shape.kernel);

    *workspace = (cp_gpu_workspace){0};
    if (obstacle)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "%s", obstacle);
    if (shape.blocks > group->most_blocks)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "at most %d channels can run at once here",
                       group->most_blocks);
    shape.ranks = group->ranks;
    if (shape.blocks == 0)
        shape.blocks = cp_gpu_useful_blocks(&shape);
    if (shape.blocks > group->most_blocks)
        shape.blocks = group->most_blocks;
    workspace->group = group;
    workspace->bytes = cp_gpu_workspace_bytes(&shape);
    workspace->call =
        (cp_gpu_call){.shape = shape, .status = group->status, .timeout_ns = group->timeout_ns};

    cp_status status = shape.kernel == CP_GPU_MULTIMEM ? allocate_multicast(workspace, err) : CP_OK;

    for (int rank = 0; rank < group->ranks && status == CP_OK; rank++)
        status = set_up_rank(workspace, rank, err);
    if (status != CP_OK)
        cp_gpu_workspace_destroy(workspace);
    return status;
}

void cp_gpu_workspace_destroy(cp_gpu_workspace *workspace)
{
    if (workspace->call.shape.kernel == CP_GPU_MULTIMEM) {
        free_multicast(workspace);
    } else {
        for (int rank = 0; rank < CP_GPU_MAX_RANKS; rank++) {
            if (workspace->call.workspaces[rank])
                (void)cudaFree(workspace->call.workspaces[rank]);
        }
    }
    *workspace = (cp_gpu_workspace){0};
}

/* GPU memory for the fabric backend, which sums and copies it with our kernels. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "exec/backends/gpu/driver.h"
#include "exec/backends/gpu/runtime.h"
#include "exec/device.h"
#include "kernels/cuda/kernels.h"

/* cudaMalloc() packs smaller blocks together, and they would not start on a page. */
#define OWN_PAGES_FROM ((size_t)2 << 20)
#define MAP_OVER_PCIE 1 /* CU_MEM_RANGE_FLAG_DMA_BUF_MAPPING_TYPE_PCIE, from CUDA 12.8 */

static cp_status describe(int device, cp_device_info *info, cp_error *err)
{
    struct cudaDeviceProp properties;
    cp_status status = CP_CUDA(err, cudaGetDeviceProperties, &properties, device);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaDeviceGetPCIBusId, info->pci_address,
                         (int)sizeof info->pci_address, device);
    if (status != CP_OK)
        return status;
    (void)snprintf(info->name, sizeof info->name, "%.*s", (int)sizeof info->name - 1,
                   properties.name);
    memcpy(info->uuid, &properties.uuid, sizeof info->uuid);
    /* NCCL flushes before Hopper, and where the host is linked by C2C: data then comes over PCIe,
     * and its completion by another path. Only such a GPU uses the host's page tables. */
    info->needs_flush_read =
        properties.major < 9 || properties.pageableMemoryAccessUsesHostPageTables;
    for (char *digit = info->pci_address; *digit; digit++) {
        if (*digit >= 'A' && *digit <= 'F')
            *digit += 'a' - 'A';
    }
    return CP_OK;
}

static cp_status list(cp_device_info devices[CP_MAX_DEVICES], int *count, cp_error *err)
{
    cp_status status = cp_gpu_count(count, err);

    if (status == CP_OK && *count > CP_MAX_DEVICES)
        *count = CP_MAX_DEVICES;
    for (int device = 0; status == CP_OK && device < *count; device++)
        status = describe(device, &devices[device], err);
    return status;
}

static cp_status select_device(int device, cp_error *err)
{
    cp_status status = CP_CUDA(err, cudaSetDevice, device);

    if (status == CP_OK)
        status = cp_cuda_status(cp_gpu_load_kernels(), "loading the kernels", err);
    return status;
}

static void release(void *memory)
{
    (void)cudaFree(memory);
}

/* GPUDirect RDMA asks that CUDA's own copies on the memory be synchronous. */
static cp_status ready_for_rdma(void *memory, cp_error *err)
{
    cp_driver driver;
    unsigned on = 1;

    if ((uintptr_t)memory % (uintptr_t)sysconf(_SC_PAGESIZE) != 0)
        return cp_fail(err, CP_ERR_FAILED, "cudaMalloc gave memory that does not start on a page");

    cp_status status = cp_driver_load(&driver, err);

    if (status == CP_OK)
        status = CP_DRIVER(err, &driver, cuPointerSetAttribute, &on,
                           CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (uintptr_t)memory);
    return status;
}

static cp_status allocate(size_t bytes, void **memory, cp_error *err)
{
    void *block = NULL;
    cp_status status =
        CP_CUDA(err, cudaMalloc, &block, bytes < OWN_PAGES_FROM ? OWN_PAGES_FROM : bytes);

    if (status != CP_OK)
        return status;
    status = ready_for_rdma(block, err);
    if (status == CP_OK)
        *memory = block;
    else
        release(block);
    return status;
}

static cp_status complete(cp_status queued, cp_error *err)
{
    return queued == CP_OK ? CP_CUDA(err, cudaStreamSynchronize, cudaStreamPerThread) : queued;
}

static cp_status copy(void *to, const void *from, size_t bytes, cp_error *err)
{
    struct cudaPointerAttributes target, source;
    cp_status status = CP_CUDA(err, cudaPointerGetAttributes, &target, to);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaPointerGetAttributes, &source, from);
    if (status != CP_OK)
        return status;
    if (target.type == cudaMemoryTypeDevice && source.type == cudaMemoryTypeDevice)
        return complete(CP_CUDA(err, cp_gpu_copy, to, from, bytes, cudaStreamPerThread), err);
    return complete(
        CP_CUDA(err, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread),
        err);
}

static cp_status reduce(cp_element element, void *sum, const void *a, const void *b, size_t count,
                        cp_error *err)
{
    return complete(CP_CUDA(err, cp_gpu_reduce, element, sum, a, b, count, cudaStreamPerThread),
                    err);
}

/* A GPU that has both C2C and PCIe, as in GB200, is mapped over C2C unless PCIe is asked for. Other
 * GPUs and older drivers refuse that flag. aws-ofi-nccl tries the two in this order too. */
static cp_status export_dmabuf(void *memory, size_t bytes, int *descriptor, uint64_t *offset,
                               cp_error *err)
{
    cp_driver driver;
    cp_status status = cp_driver_load(&driver, err);

    if (status != CP_OK)
        return status;
    CUresult result = driver.cuMemGetHandleForAddressRange(
        descriptor, (uintptr_t)memory, bytes, CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, MAP_OVER_PCIE);

    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_NOT_SUPPORTED)
        result = driver.cuMemGetHandleForAddressRange(descriptor, (uintptr_t)memory, bytes,
                                                      CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0);
    status = cp_driver_status(&driver, result, "cuMemGetHandleForAddressRange", err);
    if (status == CP_OK)
        *offset = 0;
    return status;
}

/* Where there is no such call, the launch of the next kernel is what orders the writes. */
static cp_status flush(cp_error *err)
{
    cudaError_t result = cudaDeviceFlushGPUDirectRDMAWrites(
        cudaFlushGPUDirectRDMAWritesTargetCurrentDevice, cudaFlushGPUDirectRDMAWritesToOwner);

    if (result == cudaErrorNotSupported)
        return CP_OK;
    return cp_cuda_status(result, "cudaDeviceFlushGPUDirectRDMAWrites", err);
}

const cp_device cp_device_module = {
    .version = CP_DEVICE_VERSION,
    .list = list,
    .select = select_device,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .reduce = reduce,
    .export_dmabuf = export_dmabuf,
    .flush = flush,
};

/* The double's bookkeeping, devices and memory. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/gpu/doubles/cuda.h"

#define MAX_BLOCKS 1024
#define PAGE_BYTES 65536

double_machine double_cuda;

static atomic_int live_objects;
static _Thread_local int calls_to_failure, current_device;
static _Thread_local const char *failed_call;

static struct {
    _Atomic(char *) start;
    atomic_size_t bytes;
} blocks[MAX_BLOCKS];

__attribute__((constructor)) void double_reset(void)
{
    const char *gpus = getenv("CUDA_DOUBLE_GPUS");

    double_cuda = (double_machine){.gpus = gpus ? (int)strtol(gpus, NULL, 10) : DOUBLE_MAX_GPUS,
                                   .multiprocessors = 8,
                                   .major = 9,
                                   .driver_version = CUDART_VERSION,
                                   .peer_access = true,
                                   .nvlink = true,
                                   .multicast = true,
                                   .largest_block = (size_t)1 << 28,
                                   .runs_kernels = true};
}

void double_abort(const char *where, const char *condition)
{
    fprintf(stderr, "%s: expected %s\n", where, condition);
    abort();
}

void double_fail_call(int number)
{
    calls_to_failure = number;
    failed_call = NULL;
}

const char *double_failed_call(void)
{
    return failed_call;
}

bool double_fails(const char *call)
{
    if (calls_to_failure == 0 || --calls_to_failure > 0)
        return false;
    failed_call = call;
    return true;
}

void double_count(int objects)
{
    atomic_fetch_add_explicit(&live_objects, objects, memory_order_relaxed);
}

int double_live_objects(void)
{
    return live_objects;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "the double failed";
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = double_cuda.driver_version;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    if (double_cuda.driver_version < CUDART_VERSION)
        return cudaErrorInsufficientDriver;
    *count = double_cuda.gpus;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(device >= 0 && device < double_cuda.gpus);
    *prop = (struct cudaDeviceProp){.name = "test double",
                                    .uuid = {{(char)device}},
                                    .major = double_cuda.major,
                                    .pageableMemoryAccessUsesHostPageTables = double_cuda.c2c,
                                    .multiProcessorCount = double_cuda.multiprocessors};
    (void)gethostname(prop->uuid.bytes + 1, sizeof prop->uuid.bytes - 1);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    (void)snprintf(pciBusId, (size_t)len, "0000:%02X:00.0", 0xA0 + device);
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(device >= 0 && device < double_cuda.gpus);
    current_device = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    *canAccessPeer = double_cuda.peer_access && device != peerDevice;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(attr == cudaDevP2PAttrNativeAtomicSupported && srcDevice != dstDevice);
    *value = double_cuda.nvlink;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(peerDevice != current_device && flags == 0);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(attr && func);
    return double_cuda.major >= 8 ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(enum cudaFlushGPUDirectRDMAWritesTarget target,
                                               enum cudaFlushGPUDirectRDMAWritesScope scope)
{
    (void)target, (void)scope;
    FAIL_IF_DUE(cudaErrorUnknown);
    return cudaSuccess;
}

/* Exactly the bytes asked for, so that sanitizers see an overrun. */
cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    FAIL_IF_DUE(cudaErrorMemoryAllocation);
    if (size > double_cuda.largest_block)
        return cudaErrorMemoryAllocation;
    EXPECT(posix_memalign(devPtr, size >= PAGE_BYTES ? PAGE_BYTES : 256, size) == 0);
    double_count(1);
    for (int i = 0;; i++) {
        char *none = NULL;

        EXPECT(i < MAX_BLOCKS);
        if (atomic_compare_exchange_strong(&blocks[i].start, &none, *devPtr)) {
            blocks[i].bytes = size;
            return cudaSuccess;
        }
    }
}

cudaError_t cudaFree(void *devPtr)
{
    int i = 0;

    while (blocks[i].start != devPtr)
        EXPECT(++i < MAX_BLOCKS);
    blocks[i].bytes = 0;
    blocks[i].start = NULL;
    free(devPtr);
    double_count(-1);
    FAIL_IF_DUE(cudaErrorUnknown);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    attributes->type = cudaMemoryTypeUnregistered;
    for (int i = 0; i < MAX_BLOCKS; i++) {
        if ((size_t)ptr - (size_t)blocks[i].start < blocks[i].bytes)
            attributes->type = cudaMemoryTypeDevice;
    }
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    EXPECT(flags & cudaHostAllocMapped);
    return cudaMalloc(pHost, size);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return cudaFree(ptr);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    memset(devPtr, value, count);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    (void)kind;
    FAIL_IF_DUE(cudaErrorUnknown);
    memcpy(dst, src, count);
    return cudaSuccess;
}

/* Only the two calls above are ever waited for this way. */
cudaError_t cudaDeviceSynchronize(void)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    return cudaSuccess;
}

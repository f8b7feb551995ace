/* The driver's calls, with the order and alignment that multicast objects demand. A reserved
 * address range is itself the memory that is then mapped to it. One thread makes all of these. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "exec/backends/gpu/driver.h"
#include "tests/gpu/doubles/cuda.h"

#define GRANULE 4096
#define MAX_HANDLES 32

typedef struct {
    bool used;
    size_t bytes;
    char *address;
    int device;         /* of memory */
    int devices, added; /* of a multicast object */
    CUmemGenericAllocationHandle bound[DOUBLE_MAX_GPUS];
} object;

static object objects[MAX_HANDLES]; /* a handle is an index, and never 0 */

static char *pointer_of(CUdeviceptr address)
{
    return (char *)(size_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static CUresult released(const char *call)
{
    double_count(-1);
    return double_fails(call) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

static CUresult create(CUmemGenericAllocationHandle *handle, object made)
{
    EXPECT(made.bytes % GRANULE == 0);
    for (*handle = 1; objects[*handle].used; ++*handle)
        EXPECT(*handle + 1 < MAX_HANDLES);
    objects[*handle] = made;
    objects[*handle].used = true;
    double_count(1);
    return CUDA_SUCCESS;
}

int double_multicast_members(const void *address, void *members[DOUBLE_MAX_GPUS])
{
    for (const object *o = objects; o < objects + MAX_HANDLES; o++) {
        size_t offset = (size_t)address - (size_t)o->address;

        if (o->devices == 0 || offset >= o->bytes)
            continue;
        for (int device = 0; device < o->devices; device++)
            members[device] = objects[o->bound[device]].address + offset;
        return o->devices;
    }
    double_abort(__func__, "a multicast address");
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    (void)error;
    *pStr = "the double failed";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(attrib == CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED && dev < double_cuda.gpus);
    *pi = double_cuda.multicast;
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr ptr)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS && ptr);
    return CUDA_SUCCESS;
}

CUresult cuMemGetHandleForAddressRange(void *handle, CUdeviceptr dptr, size_t size,
                                       CUmemRangeHandleType handleType, unsigned long long flags)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(dptr % GRANULE == 0 && size % GRANULE == 0 && flags <= 1);
    EXPECT(handleType == CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD);
    /* The flag asks for a mapping over PCIe. */
    EXPECT(flags || !double_cuda.c2c);
    if (flags && !double_cuda.c2c)
        return CUDA_ERROR_NOT_SUPPORTED;
    *(int *)handle = open("/dev/null", O_RDONLY);
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *prop, unsigned long long flags)
{
    (void)flags;
    FAIL_IF_DUE(CUDA_ERROR_OUT_OF_MEMORY);
    return create(handle, (object){.bytes = size, .device = prop->location.id});
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    EXPECT(objects[handle].used);
    objects[handle] = (object){0};
    return released(__func__);
}

CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr addr,
                             unsigned long long flags)
{
    (void)addr, (void)flags;
    FAIL_IF_DUE(CUDA_ERROR_OUT_OF_MEMORY);
    *ptr = (size_t)aligned_alloc(alignment, size);
    EXPECT(*ptr);
    double_count(1);
    return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size)
{
    (void)size;
    free(pointer_of(ptr));
    return released(__func__);
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(objects[handle].bytes == size && offset == 0 && flags == 0);
    objects[handle].address = pointer_of(ptr);
    double_count(1);
    return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size)
{
    EXPECT(ptr && size);
    return released(__func__);
}

CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *desc, size_t count)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(ptr && size && desc[count - 1].location.id == (int)count - 1);
    return CUDA_SUCCESS;
}

CUresult cuMulticastGetGranularity(size_t *granularity, const CUmulticastObjectProp *prop,
                                   CUmulticastGranularity_flags option)
{
    (void)prop, (void)option;
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    *granularity = GRANULE;
    return CUDA_SUCCESS;
}

CUresult cuMulticastCreate(CUmemGenericAllocationHandle *mcHandle,
                           const CUmulticastObjectProp *prop)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(double_cuda.multicast && prop->numDevices >= 2);
    return create(mcHandle, (object){.bytes = prop->size, .devices = (int)prop->numDevices});
}

CUresult cuMulticastAddDevice(CUmemGenericAllocationHandle mcHandle, CUdevice dev)
{
    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(dev == objects[mcHandle].added);
    objects[mcHandle].added++;
    return CUDA_SUCCESS;
}

CUresult cuMulticastBindMem(CUmemGenericAllocationHandle mcHandle, size_t mcOffset,
                            CUmemGenericAllocationHandle memHandle, size_t memOffset, size_t size,
                            unsigned long long flags)
{
    object *multicast = &objects[mcHandle];

    FAIL_IF_DUE(CUDA_ERROR_UNKNOWN);
    EXPECT(multicast->added == multicast->devices && size == multicast->bytes);
    EXPECT(mcOffset == 0 && memOffset == 0 && flags == 0);
    multicast->bound[objects[memHandle].device] = memHandle;
    double_count(1);
    return CUDA_SUCCESS;
}

CUresult cuMulticastUnbind(CUmemGenericAllocationHandle mcHandle, CUdevice dev, size_t mcOffset,
                           size_t size)
{
    EXPECT(objects[mcHandle].bound[dev] && mcOffset == 0 && size == objects[mcHandle].bytes);
    return released(__func__);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
#define ROW(name) {#name, (void (*)(void))(name)},
    static const struct {
        const char *name;
        void (*function)(void);
    } calls[] = {CP_DRIVER_CALLS(ROW)};

    (void)cudaVersion, (void)flags;
    FAIL_IF_DUE(cudaErrorUnknown);
    for (size_t i = 0; i < CP_COUNT(calls); i++) {
        if (strcmp(symbol, calls[i].name) == 0) {
            memcpy(funcPtr, &calls[i].function, sizeof *funcPtr);
            *driverStatus = cudaDriverEntryPointSuccess;
        }
    }
    return cudaSuccess;
}

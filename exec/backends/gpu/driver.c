#include "exec/backends/gpu/driver.h"

#include "exec/backends/gpu/runtime.h"

#define MULTICAST_VERSION 12010 /* CUDA 12.1 brought the newest of the calls */

cp_status cp_driver_load(cp_driver *driver, cp_error *err)
{
#define ROW(name) {#name, (void **)&driver->name},
    const struct {
        const char *name;
        void **address;
    } calls[] = {CP_DRIVER_CALLS(ROW)};
#undef ROW

    for (size_t i = 0; i < CP_COUNT(calls); i++) {
        enum cudaDriverEntryPointQueryResult found = cudaDriverEntryPointSymbolNotFound;

        if (cudaGetDriverEntryPointByVersion(calls[i].name, calls[i].address, MULTICAST_VERSION,
                                             cudaEnableDefault, &found) != cudaSuccess ||
            found != cudaDriverEntryPointSuccess)
            return cp_fail(err, CP_ERR_UNAVAILABLE, "the CUDA driver has no %s", calls[i].name);
    }
    return CP_OK;
}

cp_status cp_driver_status(const cp_driver *driver, CUresult result, const char *call,
                           cp_error *err)
{
    const char *reason = NULL;

    if (result == CUDA_SUCCESS)
        return CP_OK;
    (void)driver->cuGetErrorString(result, &reason);
    return cp_fail(err, CP_ERR_UNAVAILABLE, "%s: %s", call, reason ? reason : "unknown error");
}

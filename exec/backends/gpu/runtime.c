#include "exec/backends/gpu/runtime.h"

#include <stdarg.h>
#include <stdio.h>

void cp_gpu_refuse(cp_outcome *outcome, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(outcome->refusal, sizeof outcome->refusal, format, arguments);
    va_end(arguments);
}

cp_status cp_gpu_refuse_unavailable(cp_status status, cp_outcome *outcome, const cp_error *err)
{
    if (status != CP_ERR_UNAVAILABLE)
        return status;
    cp_gpu_refuse(outcome, "%s", err->message);
    return CP_OK;
}

cp_status cp_gpu_count(int *count, cp_error *err)
{
    int driver = 0;
    cudaError_t result = cudaGetDeviceCount(count);

    if (result == cudaSuccess && *count > 0)
        return CP_OK;
    if (result == cudaSuccess || result == cudaErrorNoDevice)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "no GPU: the NVIDIA driver finds none");
    if (result != cudaErrorInsufficientDriver || cudaDriverGetVersion(&driver) != cudaSuccess)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "no usable GPU: %s", cudaGetErrorString(result));
    if (driver == 0)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "no GPU: the NVIDIA driver is not installed");
    return cp_fail(err, CP_ERR_UNAVAILABLE,
                   "no usable GPU: the driver is for CUDA %d.%d, and this build needs CUDA %d",
                   driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
}

cp_status cp_gpu_describe(int device, cp_setup *setup, cp_error *err)
{
    struct cudaDeviceProp properties;
    cp_status status = cp_gpu_count(&setup->devices, err);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaGetDeviceProperties, &properties, device);
    if (status != CP_OK)
        return status;
    (void)snprintf(setup->device, sizeof setup->device, "%.*s", (int)sizeof setup->device - 1,
                   properties.name);
    setup->sm = 10 * properties.major + properties.minor;
    return CP_OK;
}

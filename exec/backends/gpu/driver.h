/* The calls of the CUDA driver that the runtime does not wrap. They are fetched through it, so that
 * nothing links libcuda and the modules load on a machine without one. */
#ifndef COLLPLAN_EXEC_BACKENDS_GPU_DRIVER_H
#define COLLPLAN_EXEC_BACKENDS_GPU_DRIVER_H

#include <cuda.h>

#include "base/error.h"

#define CP_DRIVER_CALLS(X)                                                                         \
    X(cuGetErrorString)                                                                            \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuPointerSetAttribute)                                                                       \
    X(cuMemGetHandleForAddressRange)                                                               \
    X(cuMemCreate)                                                                                 \
    X(cuMemRelease)                                                                                \
    X(cuMemAddressReserve)                                                                         \
    X(cuMemAddressFree)                                                                            \
    X(cuMemMap)                                                                                    \
    X(cuMemUnmap)                                                                                  \
    X(cuMemSetAccess)                                                                              \
    X(cuMulticastGetGranularity)                                                                   \
    X(cuMulticastCreate)                                                                           \
    X(cuMulticastAddDevice)                                                                        \
    X(cuMulticastBindMem)                                                                          \
    X(cuMulticastUnbind)

typedef struct {
#define CP_MEMBER(name) __typeof__(name) *(name);
    CP_DRIVER_CALLS(CP_MEMBER)
#undef CP_MEMBER
} cp_driver;

/* Fetches the calls. It gives CP_ERR_UNAVAILABLE if the driver is too old to have them all. */
cp_status cp_driver_load(cp_driver *driver, cp_error *err);

/* Makes one of the calls. They all serve optional features, so a failure gives
 * CP_ERR_UNAVAILABLE. */
#define CP_DRIVER(err, driver, function, ...)                                                      \
    cp_driver_status(driver, (driver)->function(__VA_ARGS__), #function, err)

cp_status cp_driver_status(const cp_driver *driver, CUresult result, const char *call,
                           cp_error *err);

#endif

/* A vendor's network plugin with a tuner inside, as AWS's has. It always wants tree/ll. */
#include <string.h>

#include "exec/backends/nccl/plugin_abi.h"

static ncclResult_t start(size_t ranks, size_t nodes, void *logger, void **context)
{
    (void)ranks, (void)nodes, (void)logger, (void)context;
    return ncclSuccess;
}

static ncclResult_t tune(void *context, int collective, size_t bytes, int pipelined, float *costs,
                         int algorithms, int protocols, int *channels)
{
    (void)context, (void)collective, (void)bytes, (void)pipelined, (void)algorithms,
        (void)protocols;
    costs[0] = 0;
    *channels = 0;
    return ncclSuccess;
}

static ncclResult_t stop(void *context)
{
    (void)context;
    return ncclSuccess;
}

__attribute__((visibility("default")))
const cp_steering_plugin ncclTunerPlugin_v3 = {"vendor", start, tune, stop};

static ncclResult_t count_devices(int *count)
{
    *count = 1;
    return ncclSuccess;
}

static ncclResult_t start_network(void *logger)
{
    (void)logger;
    return ncclSuccess;
}

static ncclResult_t describe(int device, void *properties)
{
    (void)device;
    memset(properties, 0, 64); /* the size of ncclNetProperties_v8_t */
    return ncclSuccess;
}

/* This is as much of NCCL's network interface v8 as NCCL needs to take the plugin. */
__attribute__((visibility("default"))) const struct {
    const char *name;
    ncclResult_t (*start)(void *), (*count_devices)(int *), (*describe)(int, void *);
    void *others[20];
} ncclNetPlugin_v8 = {"Libfabric", start_network, count_devices, describe, {0}};

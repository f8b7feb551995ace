/* A vendor's network plugin with a tuner inside, as AWS's has. It always wants tree/ll. */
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

/* A network plugin that counts its users as aws-ofi-nccl 1.17.2 to 1.18 does: it stops with the
 * last of them, and cannot start again. With UNCOUNTED it has interface v10, as earlier versions
 * do, and fails every start but the first. */
#include <stdbool.h>

#include "exec/backends/nccl/plugin_abi.h"

static int users;
static bool stopped;

static ncclResult_t start(void **context, uint64_t communicator, const int *traffic_class,
                          void *logger, void *profiler)
{
    (void)context, (void)communicator, (void)logger, (void)profiler;
    users++;
    return stopped || !traffic_class ? ncclInvalidArgument : ncclSuccess;
}

static void stop(void)
{
    stopped |= --users == 0;
}

#ifdef UNCOUNTED
__attribute__((visibility("default"))) cp_network_plugin ncclNetPlugin_v10 = {"Libfabric", start};
#else
__attribute__((visibility("default")))
const cp_network_plugin ncclNetPlugin_v11 = {"Libfabric", start};
#endif

/* This stands for the interface's finalize(). */
__attribute__((visibility("default"))) void (*const double_network_stop)(void) = stop;

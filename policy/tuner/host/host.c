#include "policy/tuner/host/host.h"

#include <dlfcn.h>
#include <float.h>
#include <stdio.h>

#include "model/nccl/estimate.h"
#include "model/nccl/version.h"
#include "policy/table/words.h"
#include "policy/tuner/tuner.h"

cp_status cp_plugin_open(const char *path, int api, cp_plugin *plugin, cp_error *err)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    int newest = api ? api : CP_ABI_NEWEST;
    int oldest = api ? api : CP_ABI_OLDEST;
    char symbol[32];

    if (!library)
        return cp_fail(err, CP_ERR_INPUT, "cannot load the plugin: %s", dlerror());
    for (int version = newest; version >= oldest; version--) {
        (void)snprintf(symbol, sizeof symbol, "ncclTunerPlugin_v%d", version);

        const char *const *entry = (const char *const *)dlsym(library, symbol);
        if (entry) {
            *plugin = (cp_plugin){library, version, *entry ? *entry : "", (const void *)entry};
            return CP_OK;
        }
    }
    (void)dlclose(library);
    return cp_fail(err, CP_ERR_INPUT, "%s: not a tuner: expected a symbol ncclTunerPlugin_v%s",
                   path, cp_span_name((cp_span){oldest, newest}).text);
}

void cp_plugin_close(cp_plugin *plugin)
{
    (void)dlclose(plugin->library);
    *plugin = (cp_plugin){0};
}

int cp_plugin_init(const cp_plugin *plugin, int ranks, cp_abi_domains domains, cp_abi_logger log,
                   void **context)
{
    size_t nodes = (size_t)domains.count;
    cp_abi_constants constants = {0};

    switch (plugin->api) {
    case 2:
        return ((const cp_abi_v2 *)plugin->entry)->init((size_t)ranks, nodes, log, context);
    case 3:
        return ((const cp_abi_v3 *)plugin->entry)->init((size_t)ranks, nodes, log, context);
    case 4:
        return ((const cp_abi_v4 *)plugin->entry)->init((size_t)ranks, nodes, log, context);
    default:
        return ((const cp_abi_v5 *)plugin->entry)
            ->init(context, 1, (size_t)ranks, nodes, log, &domains, &constants);
    }
}

int cp_plugin_finish(const cp_plugin *plugin, void *context)
{
    switch (plugin->api) {
    case 2:
        return ((const cp_abi_v2 *)plugin->entry)->finish(context);
    case 3:
        return ((const cp_abi_v3 *)plugin->entry)->finish(context);
    case 4:
        return ((const cp_abi_v4 *)plugin->entry)->finish(context);
    default:
        return ((const cp_abi_v5 *)plugin->entry)->finish(context);
    }
}

static int ask_v2(const cp_abi_v2 *entry, void *context, cp_plugin_call *call)
{
    bool has_collnet = call->costs[CP_NCCL_COLLNET_CHAIN][CP_SIMPLE] >= 0;
    bool has_nvls =
        call->costs[CP_NCCL_NVLS][CP_SIMPLE] >= 0 || call->costs[CP_NCCL_NVLS_TREE][CP_SIMPLE] >= 0;
    int algorithm = -1;
    int protocol = -1;
    int result = entry->ask(context, cp_abi_collective(call->collective), call->bytes, has_collnet,
                            has_nvls, 1, &algorithm, &protocol, &call->channels);

    if (algorithm >= 0 && algorithm < CP_NCCL_ALGORITHM_COUNT && protocol >= 0 &&
        protocol < CP_PROTOCOL_COUNT)
        call->costs[algorithm][protocol] = 0;
    return result;
}

int cp_plugin_ask(const cp_plugin *plugin, void *context, cp_plugin_call *call)
{
    int collective = cp_abi_collective(call->collective);
    float **costs = (float **)(void *)call->costs;

    if (plugin->api == 2)
        return ask_v2(plugin->entry, context, call);
    if (plugin->api == 3)
        return ((const cp_abi_v3 *)plugin->entry)
            ->ask(context, collective, call->bytes, 1, costs, call->algorithms, CP_PROTOCOL_COUNT,
                  &call->channels);

    cp_abi_ask_v4 *ask = plugin->api == 4 ? ((const cp_abi_v4 *)plugin->entry)->ask
                                          : ((const cp_abi_v5 *)plugin->entry)->ask;

    return ask(context, collective, call->bytes, 1, costs, call->algorithms, CP_PROTOCOL_COUNT, 0,
               &call->channels);
}

cp_plugin_call cp_plugin_call_for(const cp_comm *comm, cp_collective collective, uint64_t bytes)
{
    bool has_pat = comm->nccl.version >= CP_NCCL(2, 23, 0);
    cp_plugin_call call = {.collective = collective,
                           .bytes = bytes,
                           .algorithms = has_pat ? CP_NCCL_ALGORITHM_COUNT : CP_NCCL_PAT};

    for (cp_nccl_algorithm a = CP_NCCL_TREE; a < CP_NCCL_ALGORITHM_COUNT; a++)
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT; p++)
            call.costs[a][p] =
                (float)cp_nccl_estimate(&comm->topology, &comm->nccl, collective, a, p, bytes);
    return call;
}

cp_candidate cp_plugin_call_pick(const cp_plugin_call *call)
{
    cp_candidate pick = {.channels = call->channels};
    float lowest = FLT_MAX;

    for (int a = 0; a < call->algorithms; a++) {
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT; p++) {
            if (call->costs[a][p] >= 0 && call->costs[a][p] < lowest) {
                lowest = call->costs[a][p];
                pick.algorithm = cp_tuned_algorithm((cp_nccl_algorithm)a);
                pick.protocol = p;
            }
        }
    }
    return pick;
}

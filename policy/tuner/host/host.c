#include "policy/tuner/host/host.h"

#include <float.h>

#include "model/channel.h"
#include "model/nccl/estimate.h"
#include "model/nccl/version.h"
#include "policy/table/words.h"
#include "policy/tuner/tuner.h"

int cp_plugin_init(const cp_plugin *plugin, int ranks, cp_abi_domains domains, cp_abi_logger log,
                   void **context)
{
    cp_plugin_comm comm = {.id = 1,
                           .ranks = (size_t)ranks,
                           .nodes = (size_t)domains.count,
                           .domains = domains,
                           .log = log};

    return cp_plugin_start(plugin, &comm, context);
}

int cp_plugin_ask(const cp_plugin *plugin, void *context, cp_plugin_call *call)
{
    int collective = cp_abi_collective(call->collective);
    float *costs = (float *)call->costs;
    float *named = NULL;

    /* NCCL too goes through no adapter where it needs none, and these calls are timed. */
    if (plugin->ask)
        return plugin->ask(context, collective, call->bytes, 1, (float **)(void *)costs,
                           call->algorithms, CP_PROTOCOL_COUNT, 0, &call->channels);
    if (plugin->api > 2)
        return cp_plugin_steer(plugin, context, collective, call->bytes, 1, costs, call->algorithms,
                               CP_PROTOCOL_COUNT, 0, &call->channels);

    int result = cp_plugin_name_entry(plugin, context, collective, call->bytes, 1, costs,
                                      call->algorithms, &named, &call->channels);
    if (named)
        *named = 0;
    return result;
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

/* NCCL 2.31 reads back only the entries that it offered, and goes through them from the last. */
static cp_candidate pick_among_offered(const cp_plugin_call *offered, const cp_plugin_call *call)
{
    cp_candidate pick = {0};
    float lowest = FLT_MAX;

    for (int i = call->algorithms * CP_PROTOCOL_COUNT - 1; i >= 0; i--) {
        cp_nccl_algorithm a = (cp_nccl_algorithm)(i / CP_PROTOCOL_COUNT);
        cp_protocol p = (cp_protocol)(i % CP_PROTOCOL_COUNT);

        if (offered->costs[a][p] >= 0 && call->costs[a][p] < lowest) {
            lowest = call->costs[a][p];
            pick = (cp_candidate){cp_tuned_algorithm(a), p, CP_CHANNELS_LIBRARY};
        }
    }
    return pick;
}

/* NCCL's own limit. Where no switch takes part, each channel must have work for all its threads. */
static int own_channels(const cp_comm *comm, cp_candidate pick, uint64_t bytes)
{
    cp_nccl_algorithm algorithm = pick.algorithm->nccl;
    int all = pick.algorithm->channels(comm);
    double least = cp_channel_min_bytes(pick.protocol);

    if (algorithm == CP_NCCL_NVLS || algorithm == CP_NCCL_NVLS_TREE ||
        algorithm == CP_NCCL_COLLNET_DIRECT ||
        (algorithm == CP_NCCL_PAT && comm->topology.ranks_per_domain > 1))
        return all;
    if (algorithm == CP_NCCL_RING && pick.protocol == CP_LL)
        least *= comm->topology.shape.ranks;
    return (int)cp_max(1, cp_min(all, (double)bytes / least));
}

cp_candidate cp_plugin_outcome(const cp_comm *comm, const cp_plugin_call *offered,
                               const cp_plugin_call *call)
{
    if (comm->nccl.version < CP_NCCL(2, 31, 0))
        return cp_plugin_call_pick(call);

    cp_candidate pick = pick_among_offered(offered, call);

    if (pick.algorithm && call->channels > 0 &&
        call->channels < own_channels(comm, pick, call->bytes))
        pick.channels = call->channels;
    return pick;
}

/* NVLS tree. The NVSwitch reduces and multicasts within a domain, as in NVLS. Each head takes its
 * part through a double binary tree of the heads in the same place in the other domains, so every
 * channel uses every adapter. */
#include "model/algorithms/double_tree.h"
#include "model/algorithms/in_switch.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

#define DEFAULT_CHUNK 131072

/* share is one head's part on one channel. */
static double chunk_of(const cp_call *call, double share)
{
    const cp_comm *comm = call->comm;
    double chunk = cp_min(comm->nccl.nvls_chunk, comm->nccl.nvls_tree_chunk);

    /* NCCL halves its own default on four nodes or more. */
    if (comm->nccl.nvls_tree_chunk == DEFAULT_CHUNK && !comm->settings.nvls_tree_chunk &&
        comm->topology.domains >= 4 && cp_since_model_2(comm))
        chunk = cp_min(chunk, DEFAULT_CHUNK / 2.0);
    if (share < 32 * chunk)
        chunk = cp_min(chunk, 262144);
    if (share < 16 * chunk)
        chunk = cp_min(chunk, 131072);
    if (share < 4 * chunk)
        chunk = cp_min(chunk, 65536);
    if (share < chunk)
        chunk = cp_min(chunk, 32768);
    return cp_min(chunk, share);
}

/* Model 1 explained the runs across racks by heads that share their adapters. */
static double rack_share(const cp_comm *comm)
{
    return comm->topology.nodes_per_domain > 1 && !cp_since_model_2(comm)
               ? cp_value(comm, CP_NVLS_TREE_RACK_SHARE)
               : 1;
}

static double channel_rate(const cp_comm *comm)
{
    return cp_value(comm, cp_since_model_2(comm) ? CP_NVLS_RATE : CP_NVLS_TREE_RATE);
}

static void nvls_tree_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double heads = cp_nvls_heads(comm);
    double channels = cp_channels_used(call, 0);
    double share = (double)call->bytes / channels / heads;
    double chunk = chunk_of(call, share);
    double adapters = cp_min(heads, comm->topology.adapters) * rack_share(comm);
    double sharers = channels * heads / adapters;
    cp_tree_stream stream = {
        .chunk = chunk,
        .chunks = share / chunk,
        .first = cp_max(1, sharers / 2), /* channels alternate between the trees */
        .other = sharers - cp_max(1, sharers / 2),
        .adapters = adapters,
        .local_children = 1,
        .level_skew = cp_value(comm, CP_NVLS_TREE_LEVEL),
        .local_work = cp_nvls_work(call, chunk, channel_rate(comm)),
        .local_link = cp_multicast_limit(call, channels * (heads + 1) * chunk, share / chunk),
    };

    stream.local_work.us += heads * cp_value(comm, CP_NVLS_TREE_HEAD);
    cp_add_nvls_start(call, cp_value(comm, CP_NVLS_TREE_LATENCY),
                      cp_max(stream.local_work.us, stream.local_link.us), cost);
    cp_add_tree_stream(call, &stream, cost);
    cp_note_channels(cost, channels, chunk);
}

static const char *nvls_tree_obstacle(const cp_call *call)
{
    return call->comm->topology.domains == 1 ? "needs more than one node" : cp_nvls_obstacle(call);
}

static cp_step_timing nvls_tree_step_timing(const cp_timed_call *call)
{
    const cp_comm *comm = call->comm;
    const cp_schedule_spec *spec = &call->schedule->spec;
    const cp_call any = {.comm = comm, .protocol = call->protocol};
    const int depth = cp_double_tree_of(comm->topology.domains).depth;
    cp_step_timing timing =
        cp_multicast_step_timing(call, cp_value(comm, CP_NVLS_TREE_LATENCY), channel_rate(comm));

    cp_time_double_tree(call, &timing);
    timing.remote.overlap = 0;
    timing.spared_us /= 2; /* the lane that sends up the tree works for all of it */

    /* Simulated heads keep in step, so the wait for the slowest is added to each hop. */
    timing.remote.hop_us += cp_value(comm, CP_NVLS_TREE_LEVEL) * (depth - 1) / depth *
                            cp_net_hop(&any, (double)spec->chunk, spec->channels);
    cp_derate(&timing.remote, rack_share(comm));
    return timing;
}

const cp_algorithm cp_nvls_tree = {
    .name = "nvls_tree",
    .traffic = CP_TRAFFIC_TREE,
    .nccl = CP_NCCL_NVLS_TREE,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .protocols = CP_BIT(CP_SIMPLE),
    .obstacle = nvls_tree_obstacle,
    .channels = cp_nvls_channels,
    .cost = nvls_tree_cost,
    .cut = cp_nvls_cut,
    .step_timing = nvls_tree_step_timing,
};

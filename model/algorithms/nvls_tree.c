/* NVLS tree. The NVSwitch reduces and multicasts within a domain, as in NVLS. Each head takes its
 * part through a double binary tree of the heads in the same place in the other domains, so every
 * channel uses every adapter. */
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/double_tree.h"
#include "model/in_switch.h"
#include "model/links.h"
#include "model/parameters.h"

/* share is one head's part on one channel. */
static double chunk_of(const cp_call *call, double share)
{
    double chunk = cp_min(call->comm->nccl.nvls_chunk, call->comm->nccl.nvls_tree_chunk);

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

static void nvls_tree_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double heads = cp_nvls_heads(comm);
    double channels = cp_channels_used(call, 0);
    double share = (double)call->bytes / channels / heads;
    double chunk = chunk_of(call, share);
    double adapters = cp_min(heads, comm->topology.adapters);
    /* Between racks, heads behave as if several of them shared each adapter. */
    if (comm->topology.nodes_per_domain > 1)
        adapters *= cp_value(comm, CP_NVLS_TREE_RACK_SHARE);
    double sharers = channels * heads / adapters;
    cp_tree_stream stream = {
        .chunk = chunk,
        .chunks = share / chunk,
        .first = cp_max(1, sharers / 2), /* channels alternate between the trees */
        .other = sharers - cp_max(1, sharers / 2),
        .adapters = adapters,
        .local_children = 1,
        .local_work = cp_nvls_work(call, chunk, cp_value(comm, CP_NVLS_TREE_RATE)),
        .local_link = cp_multicast_limit(call, channels * (heads + 1) * chunk, share / chunk),
    };

    cp_add_launch(call, cost);
    cp_cost_add(cost, "switch latency", cp_value(comm, CP_NVLS_TREE_LATENCY));
    cp_cost_add(cost, cp_fill_name, cp_max(stream.local_work.us, stream.local_link.us));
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
    cp_step_timing timing = cp_multicast_step_timing(call, cp_value(comm, CP_NVLS_TREE_LATENCY),
                                                     cp_value(comm, CP_NVLS_TREE_RATE));

    cp_time_double_tree(call, &timing);
    timing.remote.overlap = 0;
    /* Channels share the switch's link packet by packet, whereas a simulated link serves them one
     * by one. That spares a channel's first chunk the wait for half of the others, on average. */
    timing.launch_us += (spec->channels - 1) / 2.0 * (spec->heads + 1) * (double)spec->chunk /
                        (comm->topology.scale_up_rate * (1 - timing.local.loss));
    if (comm->topology.nodes_per_domain > 1)
        cp_derate(&timing.remote, cp_value(comm, CP_NVLS_TREE_RACK_SHARE));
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

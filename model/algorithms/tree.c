/* Tree. The ranks of a domain form a chain, and the chains' heads a double binary tree. Chunks are
 * reduced on the way up and broadcast on the way down, both at once. */
#include <math.h>

#include "model/algorithms/double_tree.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

/* LL128's slots are large, so NCCL shrinks its chunks until they fill the pipeline. */
static double chunk_of(const cp_call *call, double share)
{
    const cp_topology *topology = &call->comm->topology;
    double chunk = cp_slot_bytes(call);

    if (call->protocol == CP_LL128) {
        double local = topology->ranks_per_domain;
        double stages = (cp_log2_ceil(topology->domains + 1) + 0.1 * local) / local;

        chunk = cp_shrink_chunk(chunk, 131072, share, 64 * stages);
        chunk = cp_shrink_chunk(chunk, 32768, share, 16 * stages);
    }
    return cp_min(chunk, share);
}

/* NCCL gives the channels that its search found to the first tree, and their copies to the second,
 * so a call on few channels loads one tree only. The search finds one channel for each adapter, or
 * from Hopper on two if a domain has under eight ranks. It can find more for a very fast adapter,
 * which is left out so that a faster link is never slower. */
static void spread_over_trees(const cp_call *call, double channels, cp_tree_stream *stream)
{
    const cp_topology *topology = &call->comm->topology;
    double sharers = cp_channels_per_adapter(call, channels);
    double found =
        topology->hardware->accelerator.sm >= 90 && topology->ranks_per_domain < 8 ? 2 : 1;
    double pairs = floor(sharers / (2 * found));

    stream->first = pairs * found + cp_min(found, sharers - 2 * pairs * found);
    stream->other = sharers - stream->first;
    stream->adapters = channels / sharers;
}

static void tree_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    int local = comm->topology.ranks_per_domain;
    double channels = cp_channels_used(call, cp_channel_min_bytes(call->protocol));
    double share = (double)call->bytes / channels;
    double chunk = chunk_of(call, share);
    double copies = local > 2 || comm->topology.domains > 1 ? 2 : 1; /* up the chain and down */
    cp_tree_stream stream = {
        .chunk = chunk,
        .chunks = share / chunk,
        .local_children = local > 1,
        .local_link = cp_scale_up_limit(call, copies * channels * chunk, share / chunk),
    };
    /* Simple stores a chunk before it forwards it; LL and LL128 cut through. */
    double hop = cp_value_for(comm, CP_TREE_HOP, call->protocol);
    /* An inner domain receives from its children on one rank, and sends on from another. */
    double relays = local > 1 ? cp_max(0, cp_double_tree_of(comm->topology.domains).depth - 1) : 0;
    double link =
        hop + (call->protocol == CP_SIMPLE ? chunk / cp_value(comm, CP_TREE_CHAIN_RATE) : 0);

    spread_over_trees(call, channels, &stream);
    cp_add_launch(call, cost);
    cp_cost_add(cost, "chain latency", 2 * ((local - 1) * link + relays * hop));
    cp_add_tree_stream(call, &stream, cost);
    cp_note_channels(cost, channels, chunk);
}

static const char *tree_obstacle(const cp_call *call)
{
    return call->comm->topology.shape.ranks == 1 ? "needs at least two ranks" : NULL;
}

/* NCCL gives the channels that it found to the first tree, and their copies to the second. */
void cp_tree_cut(const cp_cutting *cutting)
{
    if (cutting->comm->topology.domains > 1)
        cutting->spec->order_count = cutting->comm->nccl.tree.channels;
}

const cp_algorithm cp_tree = {
    .name = "tree",
    .traffic = CP_TRAFFIC_TREE,
    .nccl = CP_NCCL_TREE,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .protocols = CP_ALL_PROTOCOLS,
    .channels_studied = true,
    .obstacle = tree_obstacle,
    .channels = cp_collective_channels,
    .cost = tree_cost,
    .cut = cp_tree_cut,
    .step_timing = cp_chain_step_timing,
};

/* PAT, parallel aggregated trees: all-gather and reduce-scatter over binomial trees, one per rank.
 *
 * A rank moves the same n - 1 shares as in a ring, but a share is at most log2 n hops from any
 * rank, and shares smaller than a chunk travel together. Each still costs a step of bookkeeping. */
#include <string.h>

#include "model/algorithms/in_switch.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/nccl/estimate.h"
#include "model/nccl/version.h"
#include "model/parameters.h"

static void pat_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    int ranks = comm->topology.shape.ranks;
    int depth = cp_log2_ceil(ranks);
    double channels = cp_channels_used(call, 0);
    double sharers = cp_channels_per_adapter(call, channels);
    double per_channel = (double)call->bytes / channels;
    double full_chunk = cp_shrink_chunk(cp_slot_bytes(call), 65536, per_channel,
                                        call->collective == CP_ALLGATHER ? 32 : 16);
    double chunk = cp_min(full_chunk, per_channel / ranks);
    double steps = (ranks - 1) * per_channel / ranks / chunk;
    double copy = chunk / cp_value_for(comm, CP_RING_NET_RATE, CP_SIMPLE);
    double hop = cp_net_hop(call, chunk, sharers);
    double packed = chunk / full_chunk; /* messages per step */
    cp_term limits[] = {
        {cp_channel_rate_name, cp_value(comm, CP_PAT_STEP) + copy},
        {cp_flow_control_name, packed * (hop + cp_net_credit(call)) / CP_BUFFER_SLOTS},
        cp_message_limit(call, packed * sharers),
        cp_longer(cp_adapter_limit(call, sharers * chunk / cp_value(comm, CP_TREE_EFFICIENCY)),
                  cp_host_limit(call, channels * chunk)),
    };

    double latency = depth * (hop + copy);

    cp_cost_add_steps(cost, steps, limits, CP_COUNT(limits), cp_value(comm, CP_RING_CONTENTION));

    /* Other shares flow while the first climbs its tree. */
    double hidden = cp_value(comm, CP_PAT_OVERLAP) * latency * cost->us / (latency + cost->us);

    cp_cost_add(cost, "tree latency", latency - hidden);
    cp_add_launch(call, cost);
    cp_note_channels(cost, channels, chunk);
}

/* With several ranks in a domain, each runs PAT with its counterparts in the other domains, on all
 * the channels. Other threads pass every chunk, the rank's own included, through NVLS: multicast
 * after it arrives in an all-gather, and reduced before it leaves in a reduce-scatter. */
static void pat_with_nvls_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    int domains = comm->topology.domains;
    double heads = cp_nvls_heads(comm);
    double channels = cp_channels_used(call, 0);
    double sharers = cp_channels_per_adapter(call, channels * heads);
    double per_channel = (double)call->bytes / channels;
    double full_chunk =
        cp_min(comm->nccl.nvls_chunk, cp_shrink_chunk(cp_slot_bytes(call), 65536, per_channel,
                                                      call->collective == CP_ALLGATHER ? 32 : 16));
    double chunk = cp_min(full_chunk, per_channel / heads / domains);
    double steps = per_channel / heads / chunk;
    double remote = (domains - 1.0) / domains; /* the share of the steps that use the network */
    double copy = chunk / cp_value_for(comm, CP_RING_NET_RATE, CP_SIMPLE);
    double hop = cp_net_hop(call, chunk, sharers);
    double packed = remote * chunk / full_chunk; /* messages per step */
    double local = heads * chunk / cp_value(comm, CP_NVLS_RATE);
    cp_term limits[] = {
        {cp_channel_rate_name, cp_value(comm, CP_PAT_STEP) + cp_max(copy, local)},
        {cp_flow_control_name, packed * (hop + cp_net_credit(call)) / CP_BUFFER_SLOTS},
        cp_longer(cp_message_limit(call, packed * sharers),
                  cp_multicast_limit(call, channels * heads * chunk, steps)),
        cp_longer(
            cp_adapter_limit(call, remote * sharers * chunk / cp_value(comm, CP_TREE_EFFICIENCY)),
            cp_host_limit(call, remote * channels * heads * chunk)),
    };

    cp_add_launch(call, cost);
    cp_cost_add(cost, "switch latency", cp_value(comm, CP_NVLS_LATENCY) + local);
    cp_cost_add(cost, "tree latency", cp_log2_ceil(domains) * (hop + copy));
    cp_cost_add_steps(cost, steps, limits, CP_COUNT(limits), cp_value(comm, CP_RING_CONTENTION));
    cp_note_channels(cost, channels, chunk);
}

static bool uses_nvls(const cp_comm *comm)
{
    return comm->topology.ranks_per_domain > 1;
}

static void either_cost(const cp_call *call, cp_cost *cost)
{
    (uses_nvls(call->comm) ? pat_with_nvls_cost : pat_cost)(call, cost);
}

static int pat_channels(const cp_comm *comm)
{
    return uses_nvls(comm) ? cp_nvls_channels(comm) : cp_collective_channels(comm);
}

/* No published run has PAT with NVLS, so only a profile that was fitted to one vouches for it. */
static const char *pat_unproven(const cp_comm *comm, cp_collective collective)
{
    const cp_profile *profile = comm->profile;
    int local = comm->topology.ranks_per_node;

    if (!uses_nvls(comm))
        return NULL;
    for (size_t i = 0; i < profile->coverage_count && !profile->borrowed; i++) {
        const cp_coverage *fitted = &profile->coverage[i];

        if (fitted->collective == collective && strcmp(fitted->algorithm, "pat") == 0 &&
            fitted->max_ranks_per_node > 1 && local >= fitted->min_ranks_per_node &&
            local <= fitted->max_ranks_per_node)
            return NULL;
    }
    return "with several ranks per node, it is chosen only after calibration on such runs";
}

static const char *pat_unscheduled(const cp_comm *comm)
{
    return uses_nvls(comm) ? "with several ranks per node" : NULL;
}

static const char *pat_obstacle(const cp_call *call)
{
    const cp_comm *comm = call->comm;

    if (comm->nccl.version < CP_NCCL(2, 23, 0))
        return "needs NCCL 2.23 or later";
    if (comm->topology.domains == 1)
        return "needs more than one node";
    if (!uses_nvls(comm) || cp_nccl_pat_uses_nvls(&comm->topology, &comm->nccl))
        return NULL;
    return comm->nccl.version < CP_NCCL(2, 31, 0)
               ? "needs one rank per node before NCCL 2.31"
               : "needs one rank per node, or NVLS and a NIC for each rank";
}

/* A round moves as many chunks as fit in a connection's buffer. */
void cp_pat_cut(const cp_cutting *cutting)
{
    double buffer = cutting->comm->nccl.buffer_size;

    cutting->spec->batch =
        (int)cp_min(cutting->spec->ranks, buffer / cp_max(1, cutting->chunk_bytes));
}

/* The receiver of a round starts on its first few chunks. */
static cp_step_timing pat_step_timing(const cp_timed_call *call)
{
    const cp_comm *comm = call->comm;
    cp_step_timing timing = cp_nccl_step_timing(call);

    timing.processing.us_per_byte +=
        cp_value(comm, CP_PAT_STEP) / (double)call->schedule->spec.chunk;
    timing.remote.overlap = 0.75;
    timing.fill_hidden = cp_value(comm, CP_PAT_OVERLAP);
    timing.contention = cp_value(comm, CP_RING_CONTENTION);
    cp_derate(&timing.remote, cp_value(comm, CP_TREE_EFFICIENCY));
    return timing;
}

const cp_algorithm cp_pat = {
    .name = "pat",
    .traffic = CP_TRAFFIC_PAT,
    .nccl = CP_NCCL_PAT,
    .collectives = CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER),
    .protocols = CP_BIT(CP_SIMPLE),
    .channels_studied = true,
    .obstacle = pat_obstacle,
    .unproven = pat_unproven,
    .channels = pat_channels,
    .cost = either_cost,
    .cut = cp_pat_cut,
    .step_timing = pat_step_timing,
    .unscheduled = pat_unscheduled,
};

/* NVLS. Each head has the NVSwitch reduce its part of the data, and multicasts the result. Across
 * domains, the network reduces in between.
 *
 * In an all-reduce a rank's link carries the buffer plus one head's part, where a ring's carries
 * nearly twice the buffer. In all-gather and reduce-scatter it carries the whole buffer. */
#include "model/algorithms/in_switch.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/nccl/graphs.h"
#include "model/parameters.h"

/* share is one head's part on one channel. */
static double chunk_of(const cp_call *call, double share)
{
    double chunk = cp_min(cp_slot_bytes(call), call->comm->nccl.nvls_chunk);

    if (share < 64 * chunk)
        chunk = cp_min(chunk, 65536);
    if (share < 8 * chunk)
        chunk = cp_min(chunk, 32768);
    if (share < 2 * chunk)
        chunk = cp_min(chunk, 16384);
    return cp_min(chunk, share);
}

static void nvls_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double heads = cp_nvls_heads(comm);
    double channels = cp_channels_used(call, 0);
    double share = (double)call->bytes / channels / heads;
    double chunk = chunk_of(call, share);
    double steps = share / chunk;
    double parts = call->collective == CP_ALLREDUCE ? heads + 1 : heads;
    cp_term limits[3] = {
        cp_nvls_work(call, chunk, cp_value(comm, CP_NVLS_RATE)),
        cp_multicast_limit(call, channels * parts * chunk, steps),
    };

    cp_add_nvls_start(call, cp_value(comm, CP_NVLS_LATENCY), cp_max(limits[0].us, limits[1].us),
                      cost);
    if (comm->topology.domains > 1) {
        cp_cost_add(cost, "network latency", cp_collnet_round_trip(call, chunk, channels));
        limits[2] = cp_collnet_limit(call, channels * heads * chunk, heads);
    }
    cp_cost_add_steps(cost, steps, limits, CP_COUNT(limits), cp_value(comm, CP_TREE_CONTENTION));
    cp_note_channels(cost, channels, chunk);
}

static const char *nvls_obstacle(const cp_call *call)
{
    const char *obstacle = cp_nvls_obstacle(call);

    if (!obstacle && call->collective != CP_ALLREDUCE &&
        call->comm->topology.ranks_per_domain > CP_NCCL_MAX_NVLS_HEADS)
        return "NCCL offers it for this collective on at most 32 ranks of one NVLink domain";
    if (obstacle || call->comm->topology.domains == 1)
        return obstacle;
    if (!call->comm->platform->hardware.network.reduces)
        return "across nodes, needs a network that reduces (network.reduces)";
    return cp_collnet_obstacle(call);
}

static int nvls_channels(const cp_comm *comm)
{
    int own = cp_nvls_channels(comm);

    return comm->topology.domains > 1 && comm->nccl.channels < own ? comm->nccl.channels : own;
}

void cp_nvls_cut(const cp_cutting *cutting)
{
    cutting->spec->heads = cp_nvls_heads(cutting->comm);
}

static cp_step_timing nvls_step_timing(const cp_timed_call *call)
{
    return cp_multicast_step_timing(call, cp_value(call->comm, CP_NVLS_LATENCY),
                                    cp_value(call->comm, CP_NVLS_RATE));
}

const cp_algorithm cp_nvls = {
    .name = "nvls",
    .traffic = CP_TRAFFIC_RING,
    .nccl = CP_NCCL_NVLS,
    .collectives = CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER),
    .protocols = CP_BIT(CP_SIMPLE),
    .obstacle = nvls_obstacle,
    .channels = nvls_channels,
    .cost = nvls_cost,
    .cut = cp_nvls_cut,
    .step_timing = nvls_step_timing,
};

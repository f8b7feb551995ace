/* CollNet direct. Every rank scatters its data to the heads of its domain; each head adds up its
 * part, has the network reduce it, and hands the result back to all of them. */
#include "model/algorithms/in_switch.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

#define MOST_RANKS 8 /* a head and the 7 peers that its kernel can address */

static double chunk_of(const cp_call *call, double share)
{
    double depth = call->comm->topology.ranks_per_domain > 1 ? 2 : 1;
    double chunk = cp_shrink_chunk(cp_slot_bytes(call), 131072, share, 64 * depth);

    return cp_min(share, cp_shrink_chunk(chunk, 32768, share, 8 * depth));
}

static double channel_rate(const cp_comm *comm)
{
    return cp_value(comm,
                    cp_since_model_2(comm) ? CP_COLLNET_DIRECT_RATE : CP_RING_NET_RATE_SIMPLE);
}

static void collnet_direct_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double local = comm->topology.ranks_per_domain;
    double heads = cp_min(local, comm->topology.adapters);
    double channels = cp_channels_used(call, 0);
    double share = (double)call->bytes / channels / heads;
    double chunk = chunk_of(call, share);
    double steps = share / chunk;
    double phases = call->collective == CP_ALLREDUCE ? 2 : 1;
    double work = phases * local * chunk / channel_rate(comm);
    double local_hop = local > 1 ? cp_value_for(comm, CP_SCALE_UP_HOP, CP_SIMPLE) : 0;
    const cp_term limits[] = {
        {cp_channel_rate_name, work},
        cp_scale_up_limit(call, phases * channels * (local - 1) * chunk, steps),
        cp_message_limit(call, channels),
        cp_collnet_limit(call, channels * heads * chunk, heads),
    };

    cp_add_launch(call, cost);
    cp_cost_add(cost, "network latency", cp_collnet_round_trip(call, chunk, channels));
    cp_cost_add(cost, cp_fill_name, phases * local_hop + work);
    cp_cost_add_steps(cost, steps, limits, CP_COUNT(limits), cp_value(comm, CP_TREE_CONTENTION));
    cp_note_channels(cost, channels, chunk);
}

static const char *collnet_direct_obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;
    const char *obstacle = cp_collnet_obstacle(call);

    if (obstacle)
        return obstacle;
    if (topology->hardware->scale_up.kind != CP_SCALE_UP_NVSWITCH)
        return "needs an NVSwitch";
    return topology->ranks_per_domain > MOST_RANKS ? "takes at most 8 ranks per node" : NULL;
}

/* Every adapter has a head. */
static void collnet_direct_cut(const cp_cutting *cutting)
{
    cutting->spec->heads = cutting->comm->topology.adapters;
}

static cp_step_timing collnet_direct_step_timing(const cp_timed_call *call)
{
    cp_step_timing timing = cp_nccl_step_timing(call);

    timing.processing.us_per_byte = 1 / channel_rate(call->comm);
    return timing;
}

const cp_algorithm cp_collnet_direct = {
    .name = "collnet_direct",
    .traffic = CP_TRAFFIC_RING,
    .nccl = CP_NCCL_COLLNET_DIRECT,
    .collectives = CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER),
    .protocols = CP_BIT(CP_SIMPLE),
    .obstacle = collnet_direct_obstacle,
    .channels = cp_collective_channels,
    .cost = collnet_direct_cost,
    .cut = collnet_direct_cut,
    .step_timing = collnet_direct_step_timing,
};

/* CollNet chain. As tree, a chain within each domain, but the network reduces between the heads:
 * one round trip at any node count, and each byte leaves a domain once. */
#include "model/algorithms/in_switch.h"
#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

static double chunk_of(const cp_call *call, double share)
{
    double depth = call->comm->topology.ranks_per_domain;
    double chunk = cp_shrink_chunk(cp_min(262144, cp_slot_bytes(call)), 131072, share, 64 * depth);

    chunk = cp_shrink_chunk(chunk, 65536, share, 8 * depth);
    return cp_min(share, cp_shrink_chunk(chunk, 32768, share, depth));
}

static void collnet_chain_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double channels = cp_channels_used(call, 512 * 512); /* threads times bytes per thread */
    double sharers = cp_channels_per_adapter(call, channels);
    double share = (double)call->bytes / channels;
    double chunk = chunk_of(call, share);
    double link =
        cp_value_for(comm, CP_TREE_HOP, CP_SIMPLE) + chunk / cp_value(comm, CP_TREE_CHAIN_RATE);
    const cp_term limits[] = {
        {cp_channel_rate_name, chunk / cp_value_for(comm, CP_TREE_RATE, CP_SIMPLE)},
        cp_scale_up_limit(call, 2 * channels * chunk, share / chunk),
        cp_message_limit(call, sharers),
        cp_adapter_limit(call, sharers * chunk),
    };

    cp_add_launch(call, cost);
    cp_cost_add(cost, "chain latency", 2 * (comm->topology.ranks_per_domain - 1) * link);
    cp_cost_add(cost, "network latency", cp_collnet_round_trip(call, chunk, sharers));
    cp_cost_add_steps(cost, share / chunk, limits, CP_COUNT(limits),
                      cp_value(comm, CP_TREE_CONTENTION));
    cp_note_channels(cost, channels, chunk);
}

const cp_algorithm cp_collnet_chain = {
    .name = "collnet_chain",
    .traffic = CP_TRAFFIC_RING,
    .nccl = CP_NCCL_COLLNET_CHAIN,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .protocols = CP_BIT(CP_SIMPLE),
    .obstacle = cp_collnet_obstacle,
    .channels = cp_collective_channels,
    .cost = collnet_chain_cost,
    .step_timing = cp_chain_step_timing,
};

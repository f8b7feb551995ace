/* Recursive doubling and halving. A phase pairs the chips along each axis of a hypercube in turn,
 * and ends with a round within the chip. Across the network it pairs the domains likewise. */
#include "model/algorithms/neuron/stage.h"
#include "model/channel.h"

void cp_rdh_phase(const cp_stage *stage, cp_cost *cost)
{
    int members = stage->network ? stage->ranks : stage->chips;
    int far_rounds = cp_log2_ceil(stage->network ? members : stage->nodes);
    int near_rounds = cp_log2_ceil(members) - far_rounds;
    double moved = stage->bytes * (members - 1) / members;
    cp_term latency = {cp_round_latency_name, far_rounds * cp_round_latency(stage, 1, true) +
                                                  near_rounds * cp_round_latency(stage, 1, false)};

    if (stage->network) {
        cp_add_transfer(stage, latency, cp_network_time(stage, moved), CP_NO_TIME, cost);
        return;
    }
    cp_add_transfer(stage, latency, cp_pairwise_time(stage, moved),
                    cp_memory_time(stage, moved / stage->cores, false), cost);
    cp_add_round_within_chip(stage, cost);
}

static void rdh_cost(const cp_call *call, cp_cost *cost)
{
    cp_add_flat(call, cp_rdh_phase, cost);
}

const char *cp_rdh_obstacle(const cp_stage *stage)
{
    unsigned ranks = (unsigned)stage->ranks;

    return ranks & (ranks - 1) ? "needs a power of two of nodes" : NULL;
}

static const char *rdh_obstacle(const cp_call *call)
{
    const char *obstacle = cp_flat_obstacle(call);
    cp_stage stage = cp_only_stage(call);

    return obstacle ? obstacle : cp_rdh_obstacle(&stage);
}

const cp_algorithm cp_neuron_rdh = {
    .name = "rdh",
    .traffic = CP_TRAFFIC_HALVING,
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = rdh_obstacle,
    .cost = rdh_cost,
    .cut = cp_exchange_cut,
    .step_timing = cp_exchange_step_timing,
};

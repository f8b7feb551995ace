/* Neuron's meshes, in which every rank writes straight to its peers.
 *
 * A phase of mesh has two rounds: between ranks in the same place on each chip, then within the
 * chip. Single-step mesh has one round in all: each rank sends its whole buffer to every other.
 * Across nodes it takes as long as if each chip pooled its buffers first, and shared the sum last.
 */
#include "model/algorithms/neuron/stage.h"

const char cp_round_latency_name[] = "round latency";

static cp_term round_of(const cp_stage *stage, double peers, bool between_nodes)
{
    return (cp_term){cp_round_latency_name, cp_round_latency(stage, peers, between_nodes)};
}

void cp_add_round_within_chip(const cp_stage *stage, cp_cost *cost)
{
    double moved = stage->bytes * (stage->cores - 1) / stage->cores;

    if (stage->cores > 1)
        cp_add_transfer(stage, round_of(stage, stage->cores - 1, false), CP_NO_TIME,
                        cp_memory_time(stage, moved, false), cost);
}

void cp_mesh_phase(const cp_stage *stage, cp_cost *cost)
{
    if (stage->network) {
        double moved = stage->bytes * (stage->ranks - 1) / stage->ranks;

        cp_add_transfer(stage, round_of(stage, stage->ranks - 1, true),
                        cp_network_time(stage, moved), CP_NO_TIME, cost);
        return;
    }
    double moved = stage->bytes * (stage->chips - 1) / stage->chips; /* by each chip */

    if (stage->chips > 1)
        cp_add_transfer(stage, round_of(stage, stage->chips - 1, stage->nodes > 1),
                        cp_routed_time(stage, moved),
                        cp_memory_time(stage, moved / stage->cores, false), cost);
    cp_add_round_within_chip(stage, cost);
}

static void mesh_cost(const cp_call *call, cp_cost *cost)
{
    cp_add_flat(call, cp_mesh_phase, cost);
}

const cp_algorithm cp_neuron_mesh = {
    .name = "mesh",
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = cp_flat_obstacle,
    .cost = mesh_cost,
    .cut = cp_exchange_cut,
    .step_timing = cp_exchange_step_timing,
};

static void single_step_cost(const cp_call *call, cp_cost *cost)
{
    cp_stage stage = cp_only_stage(call);
    double peers = stage.ranks - 1;
    double remote = stage.bytes * (stage.ranks - stage.cores) * stage.cores; /* from each chip */

    stage.reduces = true;
    cp_add_neuron_launch(call, cost);
    if (stage.network)
        cp_add_transfer(&stage, round_of(&stage, peers, true),
                        cp_network_time(&stage, peers * stage.bytes), CP_NO_TIME, cost);
    else if (peers > 0)
        cp_add_transfer(&stage, round_of(&stage, peers, stage.nodes > 1),
                        cp_routed_time(&stage, remote),
                        cp_memory_time(&stage, peers * stage.bytes, false), cost);
    if (stage.nodes > 1)
        cp_cost_add(cost, cp_round_latency_name, 2 * cp_pooling_latency(&stage));
}

static cp_step_timing single_step_timing(const cp_timed_call *call)
{
    const cp_stage local = cp_local_stage(&(cp_call){.comm = call->comm});
    cp_step_timing timing = cp_exchange_step_timing(call);

    timing.node_hop_us += 2 * cp_pooling_latency(&local);
    return timing;
}

const cp_algorithm cp_neuron_single_step_mesh = {
    .name = "single_step_mesh",
    CP_NEURON_ALGORITHM,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .obstacle = cp_flat_obstacle,
    .cost = single_step_cost,
    .cut = cp_exchange_cut,
    .step_timing = single_step_timing,
};

/* All-to-all and send/receive on Neuron: one round of direct writes, within and between domains at
 * once. All-to-all also has mesh's round within each chip, whose copying overlaps the rest. In
 * send/receive only the last rank of a chip, or of a domain, sends beyond it. */
#include "model/algorithms/neuron/stage.h"
#include "model/parameters.h"

/* Senders that write to one chip at once hold each other up. The fitted efficiency is that of many
 * chips, and a write meets fewer others among few: half as many between two chips. */
static double alltoall_efficiency(const cp_stage *local)
{
    double efficiency = cp_value(local->comm, CP_NEURON_ALLTOALL_EFFICIENCY);

    if (!cp_since_model_2(local->comm) || local->chips == 1)
        return efficiency;
    return cp_min(1, efficiency * local->chips / (local->chips - 1));
}

static void p2p_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    cp_stage local = cp_local_stage(call);
    cp_stage network = cp_network_stage(call);
    bool all = call->collective == CP_ALLTOALL;
    double each = local.bytes / (all ? topology->shape.ranks : 1);
    double near_peers = all ? local.ranks - 1 : local.ranks > 1;
    double far_peers = all ? topology->shape.ranks - local.ranks : topology->domains > 1;
    double latency = near_peers > 0 ? cp_round_latency(&local, near_peers, local.nodes > 1) : 0;
    cp_term transfer = {0};

    if (all) {
        transfer = cp_routed_time(&local, each * (local.ranks - local.cores) * local.cores);
        transfer.us /= alltoall_efficiency(&local);
        latency += cp_pooling_latency(&local);
    } else {
        double one_link = topology->scale_up_rate / topology->peer_rate;

        transfer = cp_neighbour_time(&local, one_link * each);
    }
    if (far_peers > 0) {
        /* A lone sender has one adapter, where cp_network_time() spreads a domain over all. */
        double alone = all ? 1 : (double)topology->adapters / local.ranks;

        latency = cp_max(latency, cp_round_latency(&network, far_peers, true));
        transfer = cp_longer(transfer, cp_network_time(&network, alone * far_peers * each));
    }
    cp_add_neuron_launch(call, cost);
    cp_add_transfer(&local, (cp_term){cp_round_latency_name, latency}, transfer,
                    cp_memory_time(&local, local.bytes, false), cost);
}

static cp_step_timing p2p_step_timing(const cp_timed_call *call)
{
    const cp_stage local = cp_local_stage(&(cp_call){.comm = call->comm});
    cp_step_timing timing = cp_exchange_step_timing(call);

    if (call->schedule->spec.collective == CP_ALLTOALL) {
        cp_derate(&timing.local, alltoall_efficiency(&local));
        timing.local.hop_us += cp_pooling_latency(&local);
    }
    return timing;
}

const cp_algorithm cp_neuron_p2p = {
    .name = "p2p",
    CP_NEURON_ALGORITHM,
    .collectives = CP_BIT(CP_ALLTOALL) | CP_BIT(CP_SENDRECV),
    .obstacle = cp_group_obstacle,
    .cost = p2p_cost,
    .cut = cp_exchange_cut,
    .step_timing = p2p_step_timing,
};

/* The host runtime's algorithms of one round, in which data goes straight to where it is needed. */
#include "model/algorithms/host/rounds.h"

static void single_step_mesh_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    cp_host_link link = cp_host_outer_link(call, topology->ranks_per_domain);
    double peers = topology->shape.ranks - 1;
    double moved = peers * (double)call->bytes;

    if (peers > 0)
        cp_host_add_rounds(&link, 1, (cp_host_round){peers, moved, moved}, cost);
    else
        cp_host_add_copy(call, (double)call->bytes, cost);
}

const cp_algorithm cp_host_single_step_mesh = {
    .name = "single_step_mesh",
    CP_HOST_ALGORITHM,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .obstacle = cp_host_no_obstacle,
    .cost = single_step_mesh_cost,
};

static void p2p_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    int ranks = topology->shape.ranks;
    bool all = call->collective == CP_ALLTOALL;
    cp_host_link link = cp_host_outer_link(call, all ? topology->ranks_per_domain : 1);
    double peers = all ? ranks - 1 : 1;
    double each = (double)call->bytes / (all ? ranks : 1);

    if (ranks > 1)
        cp_host_add_rounds(&link, 1, (cp_host_round){peers, peers * each, 0}, cost);
    if (all || ranks == 1)
        cp_host_add_copy(call, each, cost);
}

const cp_algorithm cp_host_p2p = {
    .name = "p2p",
    CP_HOST_ALGORITHM,
    .collectives = CP_BIT(CP_ALLTOALL) | CP_BIT(CP_SENDRECV),
    .obstacle = cp_host_no_obstacle,
    .cost = p2p_cost,
};

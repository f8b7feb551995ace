#include "model/launch.h"

#include "model/channel.h"
#include "model/nccl/version.h"
#include "model/parameters.h"
#include "model/tactic.h"

bool cp_runs_symmetric(const cp_comm *comm, cp_collective collective)
{
    const cp_topology *topology = &comm->topology;

    return comm->settings.registration == CP_REGISTER_SYMMETRIC && cp_since_model_2(comm) &&
           topology->hardware->runtime.kind == CP_RUNTIME_NCCL &&
           (collective == CP_ALLREDUCE || collective == CP_ALLGATHER ||
            collective == CP_REDUCESCATTER) &&
           comm->nccl.version >= CP_NCCL(2, 27, 0) && topology->domains == 1 &&
           topology->shape.ranks > 1 && topology->hardware->scale_up.kind != CP_SCALE_UP_PCIE;
}

/* Each rank reads its part from its peers' buffers and writes the result into them, with no
 * connection buffer between. An all-reduce goes through the switch where that is faster. */
static void add_symmetric_kernel(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double ranks = comm->topology.shape.ranks;
    double us = (double)call->bytes / comm->topology.scale_up_rate;
    double direct = us * (ranks - 1) / ranks / cp_value(comm, CP_SCALE_UP_EFFICIENCY);
    double multicast = us * (ranks + 1) / ranks / cp_value(comm, CP_NVLS_EFFICIENCY);

    if (call->collective == CP_ALLREDUCE)
        direct = comm->nccl.nvls_channels > 0 ? cp_min(2 * direct, multicast) : 2 * direct;
    cp_cost_add(cost, "launch", cp_value(comm, CP_LAUNCH) + cp_value(comm, CP_SYMMETRIC_LATENCY));
    cp_cost_add(cost, "symmetric kernel", direct);
    cp_note_channels(cost, 1, (double)call->bytes / ranks);
}

/* The host enqueues a call while the one before it runs, so the slower of the two sets the pace. An
 * all-to-all is a send and a receive for every rank. */
static void add_host_pace(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    int peers = call->collective == CP_ALLTOALL ? comm->topology.shape.ranks : 0;
    int gpus = comm->settings.gpus_per_thread;
    double host = peers * cp_value(comm, CP_P2P_ENQUEUE);

    if (gpus > 1)
        host = gpus * (host + cp_value(comm, CP_LAUNCH_HOST));
    if (host > 0)
        cp_cost_add(cost, "host enqueue", cp_smooth_max(host, cost->us) - cost->us);
}

void cp_call_cost(const cp_algorithm *algorithm, const cp_call *call, cp_cost *cost)
{
    if (algorithm->runtime != CP_RUNTIME_NCCL || algorithm->tactic) {
        algorithm->cost(call, cost);
        return;
    }
    if (cp_runs_symmetric(call->comm, call->collective))
        add_symmetric_kernel(call, cost);
    else
        algorithm->cost(call, cost);

    if (call->comm->settings.fused && call->collective == CP_ALLREDUCE)
        cp_add_norm(call->comm, false, (double)call->bytes, cost);
    if (call->comm->settings.graph)
        cp_cost_add(cost, "graph node", cp_value(call->comm, CP_LAUNCH_GRAPH));
    else
        add_host_pace(call, cost);
}

#include "model/algorithms/in_switch.h"

#include <math.h>

#include "model/links.h"
#include "model/parameters.h"

const char *cp_nvls_obstacle(const cp_call *call)
{
    const cp_comm *comm = call->comm;

    if (!comm->platform->hardware.scale_up.reduces)
        return "needs an NVSwitch that reduces (scale_up.reduces)";
    if (comm->topology.ranks_per_domain == 1)
        return "needs more than one rank per node";
    if (comm->nccl.nvls_channels == 0 || comm->nccl.nvls.channels < 2)
        return "this version of NCCL does not set up NVLS for so few ranks or NICs per node";
    return NULL;
}

const char *cp_collnet_obstacle(const cp_call *call)
{
    const cp_comm *comm = call->comm;

    if (!comm->platform->hardware.network.reduces)
        return "needs a network that reduces (network.reduces)";
    if (comm->topology.domains == 1)
        return "needs more than one node";
    if (call->collective != CP_ALLREDUCE &&
        comm->topology.adapters < comm->topology.ranks_per_domain)
        return "needs a NIC for each rank";
    return NULL;
}

int cp_nvls_heads(const cp_comm *comm)
{
    return comm->nccl.nvls.channels;
}

double cp_nvls_step(const cp_comm *comm)
{
    return cp_value(comm, CP_NVLS_STEP) + cp_nvls_heads(comm) * cp_value(comm, CP_NVLS_HEAD);
}

double cp_nvls_peers_latency(const cp_comm *comm)
{
    return comm->topology.ranks_per_domain * cp_value(comm, CP_NVLS_PEER);
}

cp_term cp_nvls_work(const cp_call *call, double chunk, double rate)
{
    const cp_comm *comm = call->comm;

    return (cp_term){cp_channel_rate_name, cp_nvls_step(comm) + cp_nvls_heads(comm) * chunk / rate};
}

/* An all-reduce's chunks are scattered, reduced and gathered by different warps, one after the
 * other. The gather waits for the slowest head, whose lag grows as the root of their number. */
void cp_add_nvls_start(const cp_call *call, double latency, double step, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    double spread = sqrt(cp_nvls_heads(comm)) - 1;
    double further = call->collective == CP_ALLREDUCE ? spread * cp_value(comm, CP_NVLS_FILL) : 0;
    double peers = call->collective == CP_ALLGATHER ? 0 : cp_nvls_peers_latency(comm);

    cp_add_launch(call, cost);
    cp_cost_add(cost, "switch latency", latency + peers);
    cp_cost_add(cost, cp_fill_name, (1 + further) * step);
}

double cp_collnet_round_trip(const cp_call *call, double chunk, double sharers)
{
    return cp_net_hop(call, chunk, sharers) + cp_value(call->comm, CP_COLLNET_LATENCY);
}

cp_term cp_collnet_limit(const cp_call *call, double bytes, double heads)
{
    return cp_adapter_limit(call, bytes / cp_min(heads, call->comm->topology.adapters));
}

#include "model/in_switch.h"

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

cp_term cp_nvls_work(const cp_call *call, double chunk, double rate)
{
    const cp_comm *comm = call->comm;

    return (cp_term){cp_channel_rate_name,
                     cp_value(comm, CP_NVLS_STEP) + cp_nvls_heads(comm) * chunk / rate};
}

double cp_collnet_round_trip(const cp_call *call, double chunk, double sharers)
{
    return cp_net_hop(call, chunk, sharers) + cp_value(call->comm, CP_COLLNET_LATENCY);
}

cp_term cp_collnet_limit(const cp_call *call, double bytes, double heads)
{
    return cp_adapter_limit(call, bytes / cp_min(heads, call->comm->topology.adapters));
}

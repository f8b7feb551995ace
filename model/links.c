#include "model/links.h"

#include <math.h>

#include "model/parameters.h"

const char cp_channel_rate_name[] = "channel rate";
const char cp_flow_control_name[] = "flow control";
const char cp_fill_name[] = "pipeline fill";

/* LL sends a 4-byte flag with every 4 bytes of data, and LL128 8 bytes with every 120. */
double cp_on_wire(const cp_call *call, double bytes)
{
    static const double factor[] = {[CP_LL] = 2, [CP_LL128] = 128.0 / 120, [CP_SIMPLE] = 1};

    return bytes * factor[call->protocol];
}

static double bare_hop(const cp_call *call)
{
    const cp_comm *comm = call->comm;
    double ll = cp_value(comm, CP_NET_HOP) * comm->platform->hardware.network.latency;

    return call->protocol == CP_LL ? ll : ll + cp_value_for(comm, CP_NET_HOP, call->protocol);
}

static const char launch_name[] = "launch";

void cp_add_kernel_launch(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;

    cp_cost_add(cost, launch_name,
                cp_value(comm, CP_LAUNCH) +
                    (call->protocol == CP_SIMPLE ? cp_value(comm, CP_LAUNCH_SIMPLE) : 0));
}

void cp_add_launch(const cp_call *call, cp_cost *cost)
{
    cp_add_kernel_launch(call, cost);
    if (call->comm->topology.domains > 1)
        cp_cost_add(cost, launch_name, cp_value(call->comm, CP_LAUNCH_NET));
}

/* NCCL adds a channel only once it can fill it. Until then the others share the rest. */
double cp_channels_per_adapter(const cp_call *call, double channels)
{
    double adapters = call->comm->topology.adapters;

    if (!cp_since_model_2(call->comm))
        return ceil(channels / adapters);
    return cp_max(ceil(floor(channels) / adapters), channels / adapters);
}

/* A lone message uses one rail for each stripe, though a stream of them rotates over all. */
static double message_rate(const cp_comm *comm, double wire_bytes)
{
    const cp_hardware *hardware = &comm->platform->hardware;
    double stripe = (double)hardware->network.stripe_size;
    double rails = stripe > 0 ? cp_max(1, wire_bytes / stripe) : comm->topology.rails;

    return cp_min(comm->topology.adapter_rate, rails * hardware->network.bandwidth);
}

double cp_host_rate(const cp_comm *comm)
{
    bool sockets = comm->platform->hardware.network.kind == CP_NETWORK_TCP;

    return cp_value(comm, sockets ? CP_NET_SOCKET_RATE : CP_NET_HOST_RATE);
}

double cp_net_hop(const cp_call *call, double bytes, double sharers)
{
    const cp_comm *comm = call->comm;
    const cp_hardware *hardware = &comm->platform->hardware;
    double wire = cp_on_wire(call, bytes);
    double ramp_size = cp_value(comm, CP_NET_RAMP_SIZE);
    double ramp = wire / sqrt(wire * wire + ramp_size * ramp_size);
    double past_eager = cp_max(0, 1 - (double)hardware->network.eager_limit / wire);
    double queued = cp_value(comm, CP_NET_QUEUEING) * (sharers - 1) * wire;
    double posting = cp_value(comm, CP_NET_POSTING) * cp_message_limit(call, sharers - 1).us;
    double staging = hardware->network.gpudirect ? 0 : 2 * wire / cp_host_rate(comm);

    return bare_hop(call) + ramp * cp_value_for(comm, CP_NET_RAMP, call->protocol) +
           past_eager * cp_value(comm, CP_NET_RENDEZVOUS) * hardware->network.latency + posting +
           staging +
           (wire / message_rate(comm, wire) + queued / comm->topology.adapter_rate) /
               cp_value(comm, CP_NET_EFFICIENCY);
}

double cp_net_credit(const cp_call *call)
{
    return call->comm->platform->hardware.network.latency *
           cp_value_for(call->comm, CP_NET_CREDIT, call->protocol);
}

cp_term cp_message_limit(const cp_call *call, double messages)
{
    return (cp_term){"message rate",
                     messages * cp_value_for(call->comm, CP_NET_MESSAGE, call->protocol)};
}

cp_term cp_adapter_limit(const cp_call *call, double bytes)
{
    const cp_topology *topology = &call->comm->topology;
    double rate = topology->adapter_rate * cp_value(call->comm, CP_NET_EFFICIENCY);

    return (cp_term){topology->adapter_limit, cp_on_wire(call, bytes) / rate};
}

cp_term cp_host_limit(const cp_call *call, double bytes)
{
    const cp_topology *topology = &call->comm->topology;
    bool staged = call->protocol == CP_LL || !topology->hardware->network.gpudirect;
    double rate = cp_host_rate(call->comm) * topology->nodes_per_domain;

    return (cp_term){"host memory",
                     staged ? topology->shape.groups * cp_on_wire(call, bytes) / rate : 0};
}

static double skewed(const cp_call *call, double bytes, double steps, double efficiency)
{
    const cp_comm *comm = call->comm;
    double us = cp_on_wire(call, bytes) / (comm->topology.scale_up_rate * efficiency);

    return us + sqrt(us * cp_value(comm, CP_SCALE_UP_SKEW) / steps);
}

/* Over PCIe a pair of GPUs has each direction to itself. The more GPUs there are, the more of their
 * traffic meets in the switches' uplinks and the host. */
double cp_scale_up_efficiency(const cp_comm *comm)
{
    const cp_topology *topology = &comm->topology;
    double sharing = cp_max(0, 1 - 2.0 / (topology->ranks_per_domain * topology->shape.groups));

    if (topology->hardware->scale_up.kind != CP_SCALE_UP_PCIE || !cp_since_model_2(comm))
        return cp_value(comm, CP_SCALE_UP_EFFICIENCY);
    return cp_value(comm, CP_PCIE_EFFICIENCY) / (1 + sharing * cp_value(comm, CP_PCIE_HOST));
}

cp_term cp_scale_up_limit(const cp_call *call, double bytes, double steps)
{
    const cp_topology *topology = &call->comm->topology;
    bool pcie = topology->hardware->scale_up.kind == CP_SCALE_UP_PCIE;

    return (cp_term){pcie ? "PCIe" : "NVLink",
                     topology->ranks_per_domain > 1
                         ? skewed(call, bytes, steps, cp_scale_up_efficiency(call->comm))
                         : 0};
}

cp_term cp_multicast_limit(const cp_call *call, double bytes, double steps)
{
    return (cp_term){"NVLink multicast",
                     skewed(call, bytes, steps, cp_value(call->comm, CP_NVLS_EFFICIENCY))};
}

#include "model/algorithms/step_timing.h"

#include "model/algorithms/in_switch.h"
#include "model/links.h"
#include "model/parameters.h"

cp_step_timing cp_nccl_step_timing(const cp_timed_call *call)
{
    const cp_comm *comm = call->comm;
    const cp_hardware *hardware = &comm->platform->hardware;
    const cp_protocol protocol = call->protocol;
    const cp_call any = {.comm = comm, .protocol = protocol};
    bool networked = comm->topology.domains > 1;
    double wire = cp_on_wire(&any, 1);
    double host = wire / cp_host_rate(comm);
    double rate = cp_value_for(comm, networked ? CP_RING_NET_RATE : CP_RING_RATE, protocol);
    cp_cost launch = {0};

    cp_add_launch(&any, &launch);
    return (cp_step_timing){
        .launch_us = launch.us,
        .processing = {.us_per_byte = 1 / rate, .fan = 1},
        .local = {.hop_us = cp_value_for(comm, networked ? CP_TREE_HOP : CP_SCALE_UP_HOP, protocol),
                  .loss = 1 - cp_scale_up_efficiency(comm) / wire},
        .remote = {.hop_us = cp_net_hop(&any, 1, 1),
                   .loss = 1 - cp_value(comm, CP_NET_EFFICIENCY) / wire},
        .switch_us = cp_value(comm, CP_COLLNET_LATENCY),
        .message_us = cp_value_for(comm, CP_NET_MESSAGE, protocol),
        .ramp_us = cp_value_for(comm, CP_NET_RAMP, protocol),
        .ramp_bytes = cp_value(comm, CP_NET_RAMP_SIZE) / wire,
        .credit_us = cp_net_credit(&any),
        .rendezvous_us = cp_value(comm, CP_NET_RENDEZVOUS) * hardware->network.latency,
        .host_us_per_byte = protocol == CP_LL || !hardware->network.gpudirect ? host : 0,
        .staging_us_per_byte = hardware->network.gpudirect ? 0 : 2 * host,
        .jitters = true,
        .contention = cp_value(comm, CP_TREE_CONTENTION),
        .skew_us = cp_value(comm, CP_SCALE_UP_SKEW),
    };
}

void cp_time_double_tree(const cp_timed_call *call, cp_step_timing *timing)
{
    const cp_comm *comm = call->comm;

    timing->processing =
        (cp_processing){.us_per_byte = 1 / cp_value_for(comm, CP_TREE_RATE, call->protocol),
                        .fan = cp_value(comm, CP_TREE_FAN)};
    timing->remote.hop_us += cp_value(comm, CP_TREE_LEVEL);
    timing->remote.overlap = 0.5;
    if (comm->topology.domains > 2)
        cp_derate(&timing->remote, cp_value(comm, CP_TREE_EFFICIENCY));
}

cp_step_timing cp_chain_step_timing(const cp_timed_call *call)
{
    const cp_comm *comm = call->comm;
    double chain =
        cp_value_for(comm, CP_TREE_RATE, call->protocol) / cp_value(comm, CP_TREE_CHAIN_RATE);
    cp_step_timing timing = cp_nccl_step_timing(call);

    cp_time_double_tree(call, &timing);
    timing.local.hop_us = cp_value_for(comm, CP_TREE_HOP, call->protocol);
    timing.local.overlap = call->protocol == CP_SIMPLE ? cp_max(0, 1 - chain) : CP_CUT_THROUGH;
    return timing;
}

/* Data goes to the switch and back twice. A channel serves all heads, which have a lane each. */
cp_step_timing cp_multicast_step_timing(const cp_timed_call *call, double latency_us, double rate)
{
    cp_step_timing timing = cp_nccl_step_timing(call);

    timing.local = (cp_hop_timing){.hop_us = (latency_us + cp_nvls_peers_latency(call->comm)) / 4,
                                   .loss = 1 - cp_value(call->comm, CP_NVLS_EFFICIENCY),
                                   .overlap = CP_CUT_THROUGH,
                                   .window = 2}; /* a head pulls its part, so little queues up */
    timing.switch_processing = (cp_processing){.fixed_us = cp_nvls_step(call->comm),
                                               .us_per_byte = call->schedule->spec.heads / rate};
    timing.processing.fan = 0;

    /* A head's two lanes are paced by the whole channel, but they move only that head's chunk. */
    timing.spared_us =
        2 * (call->schedule->spec.heads - 1) * (double)call->schedule->spec.chunk / rate;
    return timing;
}

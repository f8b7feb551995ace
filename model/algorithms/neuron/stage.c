#include "model/algorithms/neuron/stage.h"

#include "model/channel.h"
#include "model/parameters.h"

#define TORUS_LINKS 4

static const char neuronlink[] = "NeuronLink";

static int least(int a, int b)
{
    return a < b ? a : b;
}

cp_stage cp_local_stage(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;
    int cores = least(topology->ranks_per_node, cp_cores_per_chip(topology->hardware));

    return (cp_stage){.comm = call->comm,
                      .ranks = topology->ranks_per_domain,
                      .cores = cores,
                      .chips = topology->ranks_per_domain / cores,
                      .nodes = topology->nodes_per_domain,
                      .bytes = (double)call->bytes};
}

cp_stage cp_network_stage(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;

    return (cp_stage){.comm = call->comm,
                      .network = true,
                      .ranks = topology->domains,
                      .bytes = (double)call->bytes / topology->ranks_per_domain};
}

cp_stage cp_only_stage(const cp_call *call)
{
    return call->comm->topology.domains > 1 ? cp_network_stage(call) : cp_local_stage(call);
}

void cp_add_phases(cp_collective collective, cp_stage stage, cp_phase *phase, cp_cost *cost)
{
    if (stage.ranks == 1)
        return;
    stage.reduces = collective != CP_ALLGATHER && collective != CP_BROADCAST;
    stage.rooted = !(CP_PHASED & CP_BIT(collective));
    phase(&stage, cost);
    stage.reduces = false;
    if (collective == CP_ALLREDUCE)
        phase(&stage, cost);
}

/* Once for each call, a rank hears from every other rank of its domain that its buffers are ready.
 */
static double launch_time(const cp_comm *comm)
{
    double handshakes = (comm->topology.ranks_per_domain - 1) * cp_value(comm, CP_NEURON_HANDSHAKE);

    return (cp_value(comm, CP_NEURON_LAUNCH) + handshakes) * cp_value(comm, CP_NEURON_STEP);
}

void cp_add_neuron_launch(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;

    cp_cost_add(cost, "launch", launch_time(comm));
    cp_note_channels(cost, 1, (double)call->bytes / comm->topology.shape.ranks);
}

void cp_add_flat(const cp_call *call, cp_phase *phase, cp_cost *cost)
{
    cp_add_neuron_launch(call, cost);
    cp_add_phases(call->collective, cp_only_stage(call), phase, cost);
}

double cp_round_latency(const cp_stage *stage, double peers, bool between_nodes)
{
    const cp_comm *comm = stage->comm;
    double step = cp_value(comm, CP_NEURON_STEP);

    /* Each network peer takes a step to post to, where one on NeuronLink is only a descriptor. */
    if (stage->network)
        return peers * step + cp_value(comm, CP_NEURON_NET_LATENCY_SHARE) *
                                  comm->platform->hardware.network.latency;
    return step * (cp_value(comm, CP_NEURON_EXCHANGE) + peers * cp_value(comm, CP_NEURON_PEER) +
                   (between_nodes ? cp_value(comm, CP_NEURON_NODE_HOP) : 0));
}

double cp_pooling_latency(const cp_stage *stage)
{
    bool pools = cp_since_model_2(stage->comm) && stage->cores > 1 && stage->chips > 1;

    return pools ? cp_round_latency(stage, stage->cores - 1, false) : 0;
}

cp_term cp_network_time(const cp_stage *stage, double bytes)
{
    const cp_topology *topology = &stage->comm->topology;
    double rate = topology->adapters * topology->adapter_rate *
                  cp_value(stage->comm, CP_NEURON_NET_EFFICIENCY);

    return (cp_term){topology->adapter_limit, bytes * topology->ranks_per_domain / rate};
}

/* Groups of fewer ranks than a chip has share it. */
static double groups_per_chip(const cp_comm *comm)
{
    const cp_topology *topology = &comm->topology;
    int cores = cp_cores_per_chip(topology->hardware);

    return least(topology->shape.groups, cores / least(topology->ranks_per_node, cores));
}

/* Groups are not in step, so the others use a shared link while one waits. Only their part of the
 * link's time can be hidden, and a call never takes less than the whole of it. */
static cp_term after_wait(const cp_stage *stage, double latency, cp_term link)
{
    double others = link.us * (1 - 1 / groups_per_chip(stage->comm));

    link.us -= cp_value(stage->comm, CP_NEURON_GROUP_OVERLAP) * cp_min(latency, others);
    return link;
}

void cp_add_transfer(const cp_stage *stage, cp_term latency, cp_term link, cp_term memory,
                     cp_cost *cost)
{
    cp_term transfer = cp_longer(after_wait(stage, latency.us, link), memory);

    cp_cost_add(cost, latency.name, latency.us);
    cp_cost_add(cost, transfer.name, transfer.us);
}

static bool on_torus(const cp_stage *stage)
{
    return stage->comm->platform->hardware.scale_up.kind == CP_SCALE_UP_TORUS;
}

static double link_time(const cp_stage *stage, double bytes, double rate)
{
    return groups_per_chip(stage->comm) * bytes /
           (rate * cp_value(stage->comm, CP_NEURON_LINK_EFFICIENCY));
}

/* A torus of 4 by 4 is a hypercube, in which a block of 2^k chips has k links each. */
static double rate_within_node(const cp_stage *stage)
{
    double all = stage->comm->platform->hardware.scale_up.bandwidth;
    int links = least(TORUS_LINKS, cp_log2_ceil(stage->chips / stage->nodes));

    return on_torus(stage) && links > 0 ? all * links / TORUS_LINKS : all;
}

static double rate_between_nodes(const cp_stage *stage)
{
    const cp_hardware *hardware = &stage->comm->platform->hardware;

    return hardware->scale_up.between_nodes > 0 ? hardware->scale_up.between_nodes
                                                : hardware->scale_up.bandwidth;
}

/* Only one chip's worth of bytes leaves a node, and all its chips share the work. */
cp_term cp_neighbour_time(const cp_stage *stage, double bytes)
{
    double within =
        stage->chips > stage->nodes ? link_time(stage, bytes, rate_within_node(stage)) : 0;
    double leaving = stage->nodes > 1 ? bytes * stage->nodes / stage->chips : 0;

    return (cp_term){neuronlink,
                     cp_max(within, link_time(stage, leaving, rate_between_nodes(stage)))};
}

/* A rank has one partner in a round, so a chip uses no more of a torus's links than it has ranks.
 */
cp_term cp_pairwise_time(const cp_stage *stage, double bytes)
{
    cp_term time = cp_neighbour_time(stage, bytes);
    double rate = stage->comm->platform->hardware.scale_up.bandwidth / TORUS_LINKS * stage->cores *
                  groups_per_chip(stage->comm);

    if (on_torus(stage) && stage->chips > stage->nodes && cp_since_model_2(stage->comm))
        time.us = cp_max(time.us, link_time(stage, bytes, rate));
    return time;
}

cp_term cp_routed_time(const cp_stage *stage, double bytes)
{
    int local = stage->chips / stage->nodes;

    if (stage->chips == 1)
        return (cp_term){neuronlink, 0};
    double per_chip = bytes / (stage->chips - 1); /* to each other one */
    double within = bytes;
    double between = per_chip * (stage->chips - local);

    /* Each byte takes a link at every hop: on average half of a hypercube's axes, and a quarter of
     * the way round the ring of nodes. */
    if (on_torus(stage)) {
        double routed = cp_value(stage->comm, CP_NEURON_ROUTED_EFFICIENCY);

        within = per_chip * stage->chips * cp_log2_ceil(local) / 2 / routed;
        between = cp_max(between, per_chip * stage->chips * (stage->nodes > 1) * stage->nodes / 4) /
                  routed;
    }
    return (cp_term){neuronlink, cp_max(link_time(stage, within, rate_within_node(stage)),
                                        link_time(stage, between, rate_between_nodes(stage)))};
}

/* Each core has its own DMA engines, so it gets its share of the memory's rate and no more. */
cp_term cp_memory_time(const cp_stage *stage, double bytes, bool pipelined)
{
    const cp_comm *comm = stage->comm;
    const cp_hardware *hardware = &comm->platform->hardware;
    double rate =
        hardware->accelerator.memory_bandwidth / cp_cores_per_chip(hardware) *
        cp_value(comm, pipelined ? CP_NEURON_STREAM_EFFICIENCY : CP_NEURON_EXCHANGE_EFFICIENCY);
    double work = 2 * bytes * (stage->reduces ? cp_value(comm, CP_NEURON_REDUCE) : 1);

    return (cp_term){"memory", rate > 0 ? work / rate : 0};
}

const char *cp_group_obstacle(const cp_call *call)
{
    unsigned local = (unsigned)call->comm->topology.ranks_per_node;

    return local & (local - 1) ? "Neuron's groups take a power of two of a node's ranks" : NULL;
}

const char *cp_flat_obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;
    const char *obstacle = cp_group_obstacle(call);

    if (!obstacle && topology->domains > 1 && topology->ranks_per_domain > 1)
        return "with several ranks in each of several nodes, Neuron uses a hierarchical form";
    return obstacle;
}

int cp_neuron_channels(const cp_comm *comm)
{
    (void)comm;
    return 1;
}

void cp_exchange_cut(const cp_cutting *cutting)
{
    cutting->spec->channels = 1;
    cutting->spec->chunk = 0;
}

/* A rank's channels share its part of the chip's memory. */
static cp_step_timing step_timing(const cp_timed_call *call, bool streams, double accesses)
{
    const cp_comm *comm = call->comm;
    const cp_hardware *hardware = &comm->platform->hardware;
    double step = cp_value(comm, CP_NEURON_STEP);
    double rate =
        hardware->accelerator.memory_bandwidth / cp_cores_per_chip(hardware) /
        call->schedule->spec.channels *
        cp_value(comm, streams ? CP_NEURON_STREAM_EFFICIENCY : CP_NEURON_EXCHANGE_EFFICIENCY);
    double copy = rate > 0 ? accesses / rate : 0;

    return (cp_step_timing){
        .launch_us = launch_time(comm),
        .processing = {.us_per_byte = copy,
                       .fan = 1,
                       .adding_us_per_byte = copy * (cp_value(comm, CP_NEURON_REDUCE) - 1),
                       .duplex = !streams},
        .local = {.hop_us = streams ? step : step * cp_value(comm, CP_NEURON_EXCHANGE),
                  .loss = 1 - cp_value(comm, CP_NEURON_LINK_EFFICIENCY),
                  .overlap = streams ? CP_CUT_THROUGH : 0},
        .remote = {.hop_us =
                       cp_value(comm, CP_NEURON_NET_LATENCY_SHARE) * hardware->network.latency,
                   .loss = 1 - cp_value(comm, CP_NEURON_NET_EFFICIENCY)},
        .node_hop_us = step * cp_value(comm, CP_NEURON_NODE_HOP),
        .message_us = step / cp_cores_per_chip(hardware),
        .other_groups = 1 - 1 / groups_per_chip(comm),
        .wait_hidden = cp_value(comm, CP_NEURON_GROUP_OVERLAP),
    };
}

cp_step_timing cp_exchange_step_timing(const cp_timed_call *call)
{
    return step_timing(call, false, CP_COPY_ACCESSES);
}

cp_step_timing cp_stream_step_timing(const cp_timed_call *call, double accesses)
{
    return step_timing(call, true, accesses);
}

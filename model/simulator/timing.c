#include "model/simulator/timing.h"

#include <string.h>

#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"
#include "model/tactic.h"

/* A kernel that writes straight into its peer's memory lets the peer start almost at once. */
#define CUT_THROUGH (15.0 / 16)

typedef struct {
    const cp_comm *comm;
    const cp_schedule *schedule;
    cp_protocol protocol;
    cp_step_timing timing;
} setting;

static double value(const setting *s, cp_parameter_id id)
{
    return cp_value(s->comm, id);
}

static double by_protocol(const setting *s, cp_parameter_id id)
{
    return cp_value_for(s->comm, id, s->protocol);
}

static bool networked(const setting *s)
{
    return s->comm->topology.domains > 1;
}

static void lose(cp_hop_timing *hop, double efficiency)
{
    hop->loss = 1 - (1 - hop->loss) * efficiency;
}

/* What all of NCCL's algorithms share. */
static void time_nccl(setting *s)
{
    const cp_hardware *hardware = &s->comm->platform->hardware;
    const cp_call call = {.comm = s->comm, .protocol = s->protocol};
    double wire = cp_on_wire(&call, 1);
    double host = wire / cp_host_rate(s->comm);
    cp_cost launch = {0};

    cp_add_launch(&call, &launch);
    s->timing = (cp_step_timing){
        .launch_us = launch.us,
        .pace = {.us_per_byte = 1 / by_protocol(s, networked(s) ? CP_RING_NET_RATE : CP_RING_RATE),
                 .fan = 1},
        .local = {.hop_us = by_protocol(s, networked(s) ? CP_TREE_HOP : CP_SCALE_UP_HOP),
                  .loss = 1 - value(s, CP_SCALE_UP_EFFICIENCY) / wire},
        .remote = {.hop_us = cp_net_hop(&call, 1, 1),
                   .loss = 1 - value(s, CP_NET_EFFICIENCY) / wire},
        .switch_us = value(s, CP_COLLNET_LATENCY),
        .message_us = by_protocol(s, CP_NET_MESSAGE),
        .ramp_us = by_protocol(s, CP_NET_RAMP),
        .ramp_bytes = value(s, CP_NET_RAMP_SIZE) / wire,
        .credit_us = cp_net_credit(&call),
        .rendezvous_us = value(s, CP_NET_RENDEZVOUS) * hardware->network.latency,
        .host_us_per_byte = s->protocol == CP_LL || !hardware->network.gpudirect ? host : 0,
        .staging_us_per_byte = hardware->network.gpudirect ? 0 : 2 * host,
        .jitters = true,
        .contention = value(s, CP_TREE_CONTENTION),
        .skew_us = value(s, CP_SCALE_UP_SKEW),
    };
}

/* A Simple chunk that goes round the ring takes half of the slots, and travels as two slices. */
static void time_ring(setting *s)
{
    cp_collective collective = s->schedule->spec.collective;
    cp_step_timing *t = &s->timing;

    t->contention = value(s, CP_RING_CONTENTION);
    t->lockstep = collective != CP_BROADCAST && collective != CP_REDUCE;
    if (!t->lockstep) {
        t->fill_hidden = 1 - value(s, CP_CHAIN_EXPOSED);
        t->local.overlap = s->protocol == CP_SIMPLE ? 0 : CUT_THROUGH;
    } else if (s->protocol == CP_SIMPLE) {
        t->local.window = t->remote.window = CP_BUFFER_SLOTS / 4;
        t->local.overlap = t->remote.overlap = 0.5;
        t->message_us *= 2;
        t->ramp_bytes *= 2;
    }
}

static void time_trees(setting *s)
{
    cp_step_timing *t = &s->timing;

    t->pace =
        (cp_pace){.us_per_byte = 1 / by_protocol(s, CP_TREE_RATE), .fan = value(s, CP_TREE_FAN)};
    t->remote.hop_us += value(s, CP_TREE_LEVEL);
    t->remote.overlap = 0.5;
    if (s->comm->topology.domains > 2)
        lose(&t->remote, value(s, CP_TREE_EFFICIENCY));
}

static void time_tree(setting *s)
{
    double chain = by_protocol(s, CP_TREE_RATE) / value(s, CP_TREE_CHAIN_RATE);

    time_trees(s);
    s->timing.local.hop_us = by_protocol(s, CP_TREE_HOP);
    s->timing.local.overlap = s->protocol == CP_SIMPLE ? cp_max(0, 1 - chain) : CUT_THROUGH;
}

/* Data goes to the switch and back twice. A channel serves all heads, which have a lane each. */
static void time_multicast(setting *s, cp_parameter_id latency, cp_parameter_id rate)
{
    cp_step_timing *t = &s->timing;

    t->local = (cp_hop_timing){.hop_us = value(s, latency) / 4,
                               .loss = 1 - value(s, CP_NVLS_EFFICIENCY),
                               .overlap = CUT_THROUGH,
                               .window = 2}; /* a head pulls its part, so little queues up */
    t->switch_pace = (cp_pace){.fixed_us = value(s, CP_NVLS_STEP),
                               .us_per_byte = s->schedule->spec.heads / value(s, rate)};
    t->pace.fan = 0;
}

static void time_nvls(setting *s)
{
    time_multicast(s, CP_NVLS_LATENCY, CP_NVLS_RATE);
}

static void time_nvls_tree(setting *s)
{
    time_multicast(s, CP_NVLS_TREE_LATENCY, CP_NVLS_TREE_RATE);
    time_trees(s);
    s->timing.remote.overlap = 0;
    if (s->comm->topology.nodes_per_domain > 1)
        lose(&s->timing.remote, value(s, CP_NVLS_TREE_RACK_SHARE));
}

static void time_collnet_direct(setting *s)
{
    s->timing.pace.us_per_byte = 1 / cp_value_for(s->comm, CP_RING_NET_RATE, CP_SIMPLE);
}

/* A round is a buffer full of chunks, and its receiver starts on the first few. */
static void time_pat(setting *s)
{
    s->timing.pace.us_per_byte += value(s, CP_PAT_STEP) / (double)s->schedule->spec.chunk;
    s->timing.remote.overlap = 0.75;
    s->timing.contention = value(s, CP_RING_CONTENTION);
    lose(&s->timing.remote, value(s, CP_TREE_EFFICIENCY));
}

/* Each peer has channels of its own, and the proxy takes time to set it up. */
static void time_p2p(setting *s)
{
    const cp_schedule_spec *spec = &s->schedule->spec;
    bool all = spec->collective == CP_ALLTOALL;
    int near = all ? spec->ranks_per_domain - 1 : spec->ranks_per_domain > 1;
    double messages = cp_max(1, (double)s->schedule->rounds * spec->channels); /* to each */
    cp_step_timing *t = &s->timing;

    t->launch_us = value(s, CP_P2P_LAUNCH) + near * value(s, CP_P2P_PEER);
    t->message_us = value(s, CP_P2P_NET_PEER) / messages;
    if (s->protocol == CP_SIMPLE) {
        t->launch_us += value(s, CP_P2P_SIMPLE);
        t->pace.us_per_byte = 1 / value(s, CP_P2P_RATE);
    }
    t->pace.fixed_us = networked(s) ? value(s, CP_P2P_NET_CHUNK) : 0;
    t->pace.fan = 0;
    t->local.hop_us = 0;
    t->local.overlap = CUT_THROUGH;
    t->contention = networked(s) ? value(s, CP_P2P_CONTENTION) : 0;
    lose(&t->remote, value(s, CP_P2P_NET_EFFICIENCY));
}

/* A rank's channels share its part of the chip's memory, which reads and writes every byte. */
static void time_neuron(setting *s, const char *algorithm)
{
    const cp_hardware *hardware = &s->comm->platform->hardware;
    bool kangaring = strcmp(algorithm, "kangaring") == 0;
    bool streams =
        kangaring || strcmp(algorithm, "ring") == 0 || s->schedule->spec.local == CP_LOCAL_RING;
    double step = value(s, CP_NEURON_STEP);
    double rate = hardware->accelerator.memory_bandwidth / cp_cores_per_chip(hardware) /
                  s->schedule->spec.channels *
                  value(s, streams ? CP_NEURON_STREAM_EFFICIENCY : CP_NEURON_EXCHANGE_EFFICIENCY);
    /* KangaRing saves a quarter of a ring's accesses, and each step also serves the partner. */
    double copy = rate > 0 ? (kangaring ? 1.5 : 2) / rate : 0;

    s->timing = (cp_step_timing){
        .launch_us = step * value(s, CP_NEURON_LAUNCH),
        .pace = {.us_per_byte = copy,
                 .fan = !kangaring,
                 .adding_us_per_byte = copy * (value(s, CP_NEURON_REDUCE) - 1),
                 .duplex = !streams},
        .local = {.hop_us = streams ? step : step * value(s, CP_NEURON_EXCHANGE),
                  .loss = 1 - value(s, CP_NEURON_LINK_EFFICIENCY),
                  .overlap = streams ? CUT_THROUGH : 0},
        .remote = {.hop_us = value(s, CP_NEURON_NET_LATENCY_SHARE) * hardware->network.latency,
                   .loss = 1 - value(s, CP_NEURON_NET_EFFICIENCY)},
        .node_hop_us = step * value(s, CP_NEURON_NODE_HOP),
        .message_us = step / cp_cores_per_chip(hardware),
    };
    if (kangaring)
        s->timing.local.hop_us *= 2;
    if (s->schedule->spec.collective == CP_ALLTOALL)
        lose(&s->timing.local, value(s, CP_NEURON_ALLTOALL_EFFICIENCY));
}

/* The fabric backend, at the rates of the largest known size that the buffer reaches. */
static void time_host(setting *s)
{
    const double *values = s->comm->profile->values;
    int size = 0;

    while (size + 1 < CP_HOST_SIZES &&
           cp_host_size(size + 1) <= s->schedule->length[CP_BUFFER_INPUT])
        size++;
    double loss = 1 - values[CP_HOST_LINK + size];

    s->timing = (cp_step_timing){
        .pace = {.fan = 1, .adding_us_per_byte = 1 / values[CP_HOST_REDUCE + size]},
        .local = {.hop_us = values[CP_HOST_LATENCY], .loss = loss},
        .remote = {.hop_us = s->comm->platform->hardware.network.latency, .loss = loss},
    };
}

/* The kernel's latency and its own passes over the data come before any message. */
static void time_tactic(setting *s, const char *tactic)
{
    static const struct {
        const char *tactic;
        cp_parameter_id latency, efficiency, rate; /* without a rate, it copies in and out */
    } kernels[] = {
        {"oneshot", CP_ONESHOT_LATENCY, CP_ONESHOT_EFFICIENCY, CP_ONESHOT_RATE},
        {"oneshot_pull", CP_ONESHOT_PULL_LATENCY, CP_ONESHOT_PULL_EFFICIENCY, CP_ONESHOT_PULL_RATE},
        {"twoshot", CP_TWOSHOT_LATENCY, CP_TWOSHOT_EFFICIENCY, CP_TWOSHOT_RATE},
        {"twoshot_symm_mem", CP_SYMM_MEM_LATENCY, CP_SYMM_MEM_EFFICIENCY, CP_PARAMETER_COUNT},
        {"multimem", CP_MULTIMEM_LATENCY, CP_MULTIMEM_EFFICIENCY, CP_PARAMETER_COUNT},
        {"mnnvl", CP_ONESHOT_LATENCY, CP_ONESHOT_EFFICIENCY, CP_ONESHOT_RATE},
    };
    const double *values = s->comm->tactics->values;
    double bytes = (double)s->schedule->spec.count;

    for (size_t i = 0; i < CP_COUNT(kernels); i++) {
        if (strcmp(tactic, kernels[i].tactic) != 0)
            continue;
        double us =
            values[kernels[i].latency] + values[CP_TACTIC_PEER] * (s->schedule->spec.ranks - 1);

        us += kernels[i].rate < CP_PARAMETER_COUNT
                  ? bytes / values[kernels[i].rate]
                  : 2 * values[CP_TACTIC_KERNEL] + cp_tactic_memory_us(s->comm, 4 * bytes);
        s->timing = (cp_step_timing){.launch_us = cp_max(us, values[CP_TACTIC_HOST]),
                                     .local = {.loss = 1 - values[kernels[i].efficiency],
                                               .overlap = CUT_THROUGH,
                                               .window = 2}};
    }
}

cp_step_timing cp_step_timing_of(const cp_comm *comm, cp_candidate candidate,
                                 const cp_schedule *schedule)
{
    static const struct {
        const char *algorithm;
        void (*adjust)(setting *s);
    } adjustments[] = {
        {"ring", time_ring},
        {"tree", time_tree},
        {"nvls", time_nvls},
        {"nvls_tree", time_nvls_tree},
        {"collnet_direct", time_collnet_direct},
        {"collnet_chain", time_tree},
        {"pat", time_pat},
        {"p2p", time_p2p},
    };
    setting s = {.comm = comm, .schedule = schedule, .protocol = candidate.protocol};
    const char *name = candidate.algorithm->name;

    if (candidate.algorithm->tactic)
        time_tactic(&s, name);
    else if (candidate.algorithm->runtime == CP_RUNTIME_NEURON)
        time_neuron(&s, name);
    else if (candidate.algorithm->runtime == CP_RUNTIME_HOST)
        time_host(&s);
    else
        time_nccl(&s);
    if (candidate.algorithm->runtime != CP_RUNTIME_NCCL)
        return s.timing;
    for (size_t i = 0; i < CP_COUNT(adjustments); i++)
        if (strcmp(name, adjustments[i].algorithm) == 0)
            adjustments[i].adjust(&s);
    return s.timing;
}

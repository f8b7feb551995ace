/* Neuron's ring and KangaRing. A phase takes n - 1 steps, and streams nearly the whole buffer
 * through every chip's links and every rank's memory.
 *
 * In KangaRing only one rank of each pair is on the ring, and serves its partner. That halves the
 * steps, and saves a quarter of the memory accesses of an all-gather and a third of a reduction's.
 */
#include "model/algorithms/neuron/stage.h"
#include "model/parameters.h"

static const char hop_latency[] = "hop latency";

static double streamed(const cp_stage *stage, double ranks)
{
    return stage->rooted ? stage->bytes : stage->bytes * (ranks - 1) / ranks;
}

static void add_ring(const cp_stage *stage, double steps, double accesses, cp_cost *cost)
{
    const cp_comm *comm = stage->comm;
    double moved = streamed(stage, stage->ranks);
    double node_hops = (stage->nodes - 1) * cp_value(comm, CP_NEURON_NODE_HOP);
    cp_term latency = {hop_latency, (steps + node_hops) * cp_value(comm, CP_NEURON_STEP)};

    cp_add_transfer(stage, latency, cp_neighbour_time(stage, moved),
                    cp_memory_time(stage, accesses * moved, true), cost);
}

void cp_ring_phase(const cp_stage *stage, cp_cost *cost)
{
    if (!stage->network) {
        add_ring(stage, stage->ranks - 1, 1, cost);
        return;
    }
    cp_term latency = {hop_latency, (stage->ranks - 1) * cp_round_latency(stage, 1, true)};

    cp_add_transfer(stage, latency, cp_network_time(stage, streamed(stage, stage->ranks)),
                    CP_NO_TIME, cost);
}

/* A step also hands the partner its copy, which takes as long again as a plain one. */
void cp_kangaring_phase(const cp_stage *stage, cp_cost *cost)
{
    add_ring(stage, stage->ranks, stage->reduces ? 2.0 / 3 : 0.75, cost);
}

/* One ring through every domain: it is as fast as the slowest of the two kinds of link. */
static void flat_ring_phase(const cp_stage *local, cp_cost *cost)
{
    const cp_topology *topology = &local->comm->topology;
    cp_stage network = {.comm = local->comm, .network = true};
    double ranks = topology->shape.ranks;
    double moved = streamed(local, ranks);
    cp_term latency = {hop_latency,
                       (ranks - topology->domains) * cp_value(local->comm, CP_NEURON_STEP) +
                           (topology->domains - 1) * cp_round_latency(&network, 1, true)};
    cp_term links =
        cp_longer(cp_neighbour_time(local, moved), cp_network_time(&network, moved / local->ranks));

    cp_add_transfer(local, latency, links, cp_memory_time(local, moved, true), cost);
}

static void ring_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->domains == 1 || topology->ranks_per_domain == 1) {
        cp_add_flat(call, cp_ring_phase, cost);
        return;
    }
    cp_add_neuron_launch(call, cost);
    cp_add_phases(call->collective, cp_local_stage(call), flat_ring_phase, cost);
}

/* Broadcast and reduce have no hierarchical form. */
static const char *ring_obstacle(const cp_call *call)
{
    bool flat =
        call->comm->platform->hardware.runtime.flat_ring || !(CP_PHASED & CP_BIT(call->collective));

    return flat ? cp_group_obstacle(call) : cp_flat_obstacle(call);
}

/* Neuron has no channels to set, but runs a ring along every cycle and through every adapter.
 * Broadcast and reduce stream their data along those rings in pieces. */
static void ring_cut(const cp_cutting *cutting)
{
    const cp_topology *topology = &cutting->comm->topology;
    cp_schedule_spec *spec = cutting->spec;
    bool chained = !(CP_PHASED & CP_BIT(spec->collective));

    spec->channels = cutting->link_rings;
    if (topology->domains > 1 && topology->adapters > spec->channels)
        spec->channels = topology->adapters;
    spec->chunk =
        chained ? cp_divide_up(spec->count, (uint64_t)spec->channels * CP_STREAMED_PIECES) : 0;
}

static cp_step_timing ring_step_timing(const cp_timed_call *call)
{
    return cp_stream_step_timing(call, CP_COPY_ACCESSES);
}

const cp_algorithm cp_neuron_ring = {
    .name = "ring",
    .traffic = CP_TRAFFIC_RING,
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED | CP_BIT(CP_BROADCAST) | CP_BIT(CP_REDUCE),
    .obstacle = ring_obstacle,
    .cost = ring_cost,
    .cut = ring_cut,
    .step_timing = ring_step_timing,
};

static void kangaring_cost(const cp_call *call, cp_cost *cost)
{
    cp_add_flat(call, cp_kangaring_phase, cost);
}

const char *cp_kangaring_obstacle(const cp_stage *stage)
{
    if (stage->network || stage->chips == 1)
        return "needs several chips in one NeuronLink domain";
    if (stage->cores < 2 || stage->cores < cp_cores_per_chip(&stage->comm->platform->hardware))
        return "needs all the ranks of each chip, and at least two";
    return NULL;
}

static const char *kangaring_obstacle(const cp_call *call)
{
    const char *obstacle = cp_flat_obstacle(call);
    cp_stage stage = cp_only_stage(call);

    return obstacle ? obstacle : cp_kangaring_obstacle(&stage);
}

static void kangaring_cut(const cp_cutting *cutting)
{
    cutting->spec->channels = cutting->link_rings;
    cutting->spec->chunk = 0;
}

/* KangaRing saves a quarter of a ring's accesses, and each step also serves the partner. */
static cp_step_timing kangaring_step_timing(const cp_timed_call *call)
{
    cp_step_timing timing = cp_stream_step_timing(call, 0.75 * CP_COPY_ACCESSES);

    timing.processing.fan = 0;
    timing.local.hop_us *= 2;
    return timing;
}

const cp_algorithm cp_neuron_kangaring = {
    .name = "kangaring",
    .traffic = CP_TRAFFIC_RING,
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = kangaring_obstacle,
    .cost = kangaring_cost,
    .cut = kangaring_cut,
    .step_timing = kangaring_step_timing,
};

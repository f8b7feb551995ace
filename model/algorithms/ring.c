/* Ring. Each channel passes chunks round all the ranks, crossing the network once per domain.
 *
 * All-gather and reduce-scatter take n - 1 steps per loop, and all-reduce twice that; a loop moves
 * n chunks. A step depends on the one before, so it lasts as long as its slowest limit. Broadcast
 * and reduce instead stream chunks along the ring as a chain. */
#include <math.h>

#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

/* A last, short loop still pays a whole loop's latency. After this many that is lost in the noise,
 * and charging it would only make close rivals swap places at every loop. */
#define MANY_LOOPS 8
#define TIMED_CALLS 20 /* nccl-tests' default */

typedef struct {
    const cp_call *call;
    double channels;
    double full_chunk;
    double channel_rate;
    double slices;    /* messages per chunk, sent even when they are empty */
    double in_flight; /* chunks that fit in a connection's buffer */
    double stages;    /* kernel stages per step: the first only sends and the last only receives */
    bool chained;     /* steps do not wait for one another */
} ring;

static bool crosses_network(const ring *r)
{
    return r->call->comm->topology.domains > 1;
}

/* Returns the share of the ring's hops that cross the network. */
static double remote_share(const ring *r)
{
    return crosses_network(r) ? 1.0 / r->call->comm->topology.ranks_per_domain : 0;
}

/* The part of a chunk that travels as one message. */
static double slice_of(const ring *r, double chunk)
{
    return r->slices > 1 ? cp_min(chunk, cp_max(chunk / r->slices, r->full_chunk / 64)) : chunk;
}

static double net_hop(const ring *r, double slice)
{
    return cp_net_hop(r->call, slice, cp_channels_per_adapter(r->call, r->channels));
}

/* The time for a slice to reach the next rank, averaged round the ring. */
static double mean_hop(const ring *r, double slice, double net_hop_us)
{
    const cp_comm *comm = r->call->comm;
    double remote = remote_share(r);

    return (1 - remote) * cp_value_for(comm, crosses_network(r) ? CP_TREE_HOP : CP_SCALE_UP_HOP,
                                       r->call->protocol) +
           remote * net_hop_us + slice / r->channel_rate;
}

/* Adds count steps, of the total that the call takes, which each move one chunk per channel. */
static void add_steps(const ring *r, double chunk, double count, double total, cp_cost *cost)
{
    const cp_call *call = r->call;
    double slice = slice_of(r, chunk);
    double hop = crosses_network(r) ? net_hop(r, slice) : 0;
    cp_term work = {cp_channel_rate_name, r->stages * chunk / r->channel_rate};
    cp_term wait = {"hop latency", r->chained ? 0 : mean_hop(r, slice, hop)};
    cp_term links = cp_scale_up_limit(call, r->channels * chunk, total);
    cp_term window = {cp_flow_control_name, 0};
    cp_term messages = {0};

    if (crosses_network(r)) {
        double sharers = cp_channels_per_adapter(call, r->channels);
        double round_trip = hop + cp_net_credit(call) + slice / r->channel_rate;

        window.us = round_trip / r->in_flight;
        messages = cp_message_limit(call, sharers * r->slices);
        links = cp_longer(links, cp_adapter_limit(call, sharers * chunk));
        links = cp_longer(links, cp_host_limit(call, r->channels * chunk));
    }
    const cp_term limits[] = {cp_longer(wait, window), cp_longer(work, links), messages};

    cp_cost_add_steps(cost, count, limits, CP_COUNT(limits),
                      cp_value(call->comm, CP_RING_CONTENTION));
}

static void add_loops(ring *r, cp_cost *cost)
{
    const cp_call *call = r->call;
    int ranks = call->comm->topology.shape.ranks;
    double steps = (call->collective == CP_ALLREDUCE ? 2.0 : 1.0) * (ranks - 1);
    double share = (double)call->bytes / r->channels / ranks;
    double loops = share / r->full_chunk;
    double full_loops = loops < MANY_LOOPS ? floor(loops) : loops;
    double rest = loops < MANY_LOOPS ? share - full_loops * r->full_chunk : 0;
    double largest = cp_min(share, r->full_chunk);

    r->stages = (steps + 1) / steps;
    if (full_loops > 0)
        add_steps(r, r->full_chunk, full_loops * steps, steps * loops, cost);
    if (rest > 0)
        add_steps(r, rest, steps, steps * share / rest, cost);
    cp_note_channels(cost, r->channels, largest);
}

/* When calls follow one another, as in nccl-tests, the root starts the next while this one is
 * still on its way. The chain then fills once for all of them, and the time that is reported is the
 * mean over its ranks. More than that shows of the time to store and forward a chunk, because the
 * buffers hold only a few. */
static void add_chain(ring *r, cp_cost *cost)
{
    const cp_comm *comm = r->call->comm;
    double share = (double)r->call->bytes / r->channels;
    double chunk = cp_min(share, r->full_chunk);
    double hop = mean_hop(r, chunk, crosses_network(r) ? net_hop(r, chunk) : 0);
    double bare =
        cp_since_model_2(comm) ? mean_hop(r, 0, crosses_network(r) ? net_hop(r, 1) : 0) : 0;

    /* LL and LL128 cut through, except where they leave a domain. */
    if (r->call->protocol != CP_SIMPLE)
        hop -= (1 - remote_share(r)) * chunk / r->channel_rate;

    double exposed = bare / (2 * TIMED_CALLS) + (hop - bare) * cp_value(comm, CP_CHAIN_EXPOSED);

    cp_cost_add(cost, cp_fill_name, (comm->topology.shape.ranks - 1) * exposed);
    add_steps(r, chunk, share / chunk, share / chunk, cost);
    cp_note_channels(cost, r->channels, chunk);
}

/* With one rank, every collective is a copy. */
static void add_copy(const cp_call *call, cp_cost *cost)
{
    const cp_hardware *hardware = &call->comm->platform->hardware;
    double memory = hardware->accelerator.memory_bandwidth;

    cp_cost_add(cost, "launch", cp_value(call->comm, CP_LAUNCH));
    cp_cost_add(cost, "memory", memory > 0 ? 2 * (double)call->bytes / memory : 0);
    cp_note_channels(cost, 1, (double)call->bytes);
}

/* Returns the share of the steps that add. */
static double adding_share(cp_collective collective)
{
    if (collective == CP_ALLREDUCE)
        return 0.5;
    return collective == CP_REDUCESCATTER || collective == CP_REDUCE;
}

static void ring_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    bool chained = call->collective == CP_BROADCAST || call->collective == CP_REDUCE;
    double slots = call->protocol == CP_SIMPLE && !chained ? 4 : 1; /* per chunk */
    double min_bytes = cp_channel_min_bytes(call->protocol);
    ring r = {
        .call = call,
        .channels = cp_channels_used(
            call, call->protocol == CP_LL ? min_bytes * topology->shape.ranks : min_bytes),
        .full_chunk = slots * cp_slot_bytes(call),
        .channel_rate = cp_value_for(
            call->comm, topology->domains > 1 ? CP_RING_NET_RATE : CP_RING_RATE, call->protocol),
        .slices = slots > 1 ? 2 : 1,
        .in_flight = CP_BUFFER_SLOTS / slots,
        .stages = 1,
        .chained = chained,
    };

    r.channel_rate /= 1 + adding_share(call->collective) * cp_value(call->comm, CP_RING_REDUCE);
    if (topology->shape.ranks == 1) {
        add_copy(call, cost);
        return;
    }
    /* The proxy of a chain is still awake from the call before. */
    if (chained && cp_since_model_2(call->comm))
        cp_add_kernel_launch(call, cost);
    else
        cp_add_launch(call, cost);
    if (chained)
        add_chain(&r, cost);
    else
        add_loops(&r, cost);
}

static const char *ring_obstacle(const cp_call *call)
{
    if (call->comm->topology.shape.ranks == 1 && call->protocol != CP_SIMPLE)
        return "with one rank the call is a plain copy";
    return NULL;
}

/* A Simple chunk that goes round the ring takes half of the slots, and travels as two slices. */
static cp_step_timing ring_step_timing(const cp_timed_call *call)
{
    cp_collective collective = call->schedule->spec.collective;
    cp_step_timing timing = cp_nccl_step_timing(call);

    timing.contention = cp_value(call->comm, CP_RING_CONTENTION);
    timing.lockstep = collective != CP_BROADCAST && collective != CP_REDUCE;
    if (!timing.lockstep) {
        timing.fill_hidden = 1 - cp_value(call->comm, CP_CHAIN_EXPOSED);
        timing.local.overlap = call->protocol == CP_SIMPLE ? 0 : CP_CUT_THROUGH;
    } else if (call->protocol == CP_SIMPLE) {
        timing.local.window = timing.remote.window = CP_BUFFER_SLOTS / 4;
        timing.local.overlap = timing.remote.overlap = 0.5;
        timing.message_us *= 2;
        timing.ramp_bytes *= 2;
    }
    return timing;
}

const cp_algorithm cp_ring = {
    .name = "ring",
    .traffic = CP_TRAFFIC_RING,
    .nccl = CP_NCCL_RING,
    .collectives = CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER) |
                   CP_BIT(CP_BROADCAST) | CP_BIT(CP_REDUCE),
    .protocols = CP_ALL_PROTOCOLS,
    .channels_studied = true,
    .obstacle = ring_obstacle,
    .channels = cp_collective_channels,
    .cost = ring_cost,
    .step_timing = ring_step_timing,
};

/* The host runtime's algorithms that give each rank a block of the buffer. An all-reduce is a
 * reduce-scatter and then an all-gather, and the hierarchical forms nest those by level. */
#include "model/algorithms/host/relays.h"

#define BLOCK_COLLECTIVES (CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER))

/* A reduce-scatter or an all-gather among the members of one level. */
typedef struct {
    cp_host_link link;
    int members;
    double bytes; /* all their blocks together */
    bool reduces;
    bool sends_input; /* in its next round */
} phase;

typedef void (*pattern)(phase *p, cp_cost *cost);

static void add_rounds(phase *p, double count, double messages, double blocks, cp_cost *cost)
{
    double moved = blocks * p->bytes / p->members;

    cp_host_add_rounds(&p->link, count, (cp_host_round){messages, moved, p->reduces ? moved : 0},
                       cost);
    cp_host_add_forwarding(p->link.call, (count - p->sends_input) * moved, cost);
    p->sends_input = p->sends_input && count == 0;
}

static void ring(phase *p, cp_cost *cost)
{
    add_rounds(p, p->members - 1, 1, 1, cost);
}

/* A rank on the ring passes on two blocks in a round, and two more to or from its partner. */
static void kangaring(phase *p, cp_cost *cost)
{
    int pairs = (p->members + 1) / 2;

    add_rounds(p, pairs - 1, 4, 4, cost);
    add_rounds(p, 1, 2, 2, cost);
    add_rounds(p, p->link.call->collective != CP_ALLREDUCE, 1, 1, cost);
}

static void mesh(phase *p, cp_cost *cost)
{
    add_rounds(p, 1, p->members - 1, p->members - 1, cost);
}

static void pat(phase *p, cp_cost *cost)
{
    for (int distance = 1; distance < p->members; distance *= 2) {
        int blocks = (p->members + distance - 1) / (2 * distance);

        add_rounds(p, 1, blocks, blocks, cost);
    }
}

/* Members beyond a power of two hand a partner their whole buffer, and take one block back. */
static void rdh(phase *p, cp_cost *cost)
{
    int vertices = 1;

    for (; 2 * vertices <= p->members; vertices *= 2)
        add_rounds(p, 1, 1, (double)p->members / (2 * vertices), cost);
    if (vertices == p->members)
        return;
    add_rounds(p, 1, 1, p->members, cost);
    add_rounds(p, p->link.call->collective != CP_ALLREDUCE, 1, 1, cost);
}

static void add_level(pattern add_phase, phase p, cp_cost *cost)
{
    cp_collective collective = p.link.call->collective;

    if (p.members == 1)
        return;
    p.sends_input = collective == CP_ALLGATHER;
    if (collective != CP_REDUCESCATTER)
        add_phase(&p, cost);
    p.reduces = p.sends_input = true;
    if (collective != CP_ALLGATHER)
        add_phase(&p, cost);
}

static void add_own_block(const cp_call *call, cp_cost *cost)
{
    int ranks = call->comm->topology.shape.ranks;

    if (call->collective == CP_ALLGATHER || ranks == 1)
        cp_host_add_copy(call, (double)call->bytes / ranks, cost);
}

static void add_flat(const cp_call *call, pattern add_phase, int senders, cp_cost *cost)
{
    phase all = {.link = cp_host_outer_link(call, senders),
                 .members = call->comm->topology.shape.ranks,
                 .bytes = (double)call->bytes};

    add_level(add_phase, all, cost);
    add_own_block(call, cost);
}

static void add_nested(const cp_call *call, pattern add_phase, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    int local = topology->ranks_per_domain;
    phase within = {
        .link = cp_host_local_link(call), .members = local, .bytes = (double)call->bytes};
    phase across = {.link = cp_host_outer_link(call, local),
                    .members = topology->domains,
                    .bytes = within.bytes / local};

    add_level(add_phase, within, cost);
    add_level(add_phase, across, cost);
    add_own_block(call, cost);
}

static const char *nested_obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->domains == 1 || topology->ranks_per_domain == 1)
        return "needs several nodes with several ranks each";
    return NULL;
}

/* A ring leaves each node once; in the others every rank sends across the network. */
static void ring_cost(const cp_call *call, cp_cost *cost)
{
    if (CP_BIT(call->collective) & BLOCK_COLLECTIVES)
        add_flat(call, ring, 1, cost);
    else
        cp_host_chain_cost(call, cost);
}

static void kangaring_cost(const cp_call *call, cp_cost *cost)
{
    add_flat(call, kangaring, 1, cost);
}

static void rdh_cost(const cp_call *call, cp_cost *cost)
{
    add_flat(call, rdh, call->comm->topology.ranks_per_domain, cost);
}

static void pat_cost(const cp_call *call, cp_cost *cost)
{
    add_flat(call, pat, call->comm->topology.ranks_per_domain, cost);
}

static void mesh_cost(const cp_call *call, cp_cost *cost)
{
    add_flat(call, mesh, call->comm->topology.ranks_per_domain, cost);
}

static void hier_ring_cost(const cp_call *call, cp_cost *cost)
{
    add_nested(call, ring, cost);
}

static void hier_rdh_cost(const cp_call *call, cp_cost *cost)
{
    add_nested(call, rdh, cost);
}

static void hier_mesh_cost(const cp_call *call, cp_cost *cost)
{
    add_nested(call, mesh, cost);
}

#define ROW(algorithm, traffic_, collectives_, obstacle_, cut_)                                    \
    const cp_algorithm cp_host_##algorithm = {.name = #algorithm,                                  \
                                              CP_HOST_ALGORITHM,                                   \
                                              .traffic = CP_TRAFFIC_##traffic_,                    \
                                              .collectives = (collectives_),                       \
                                              .obstacle = (obstacle_),                             \
                                              .cost = algorithm##_cost,                            \
                                              .cut = (cut_)}

ROW(ring, RING, BLOCK_COLLECTIVES | CP_BIT(CP_BROADCAST) | CP_BIT(CP_REDUCE), cp_host_no_obstacle,
    NULL);
ROW(kangaring, RING, BLOCK_COLLECTIVES, cp_host_no_obstacle, NULL);
ROW(rdh, HALVING, BLOCK_COLLECTIVES, cp_host_no_obstacle, NULL);
ROW(pat, PAT, CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER), cp_host_no_obstacle, cp_pat_cut);
ROW(mesh, DIRECT, BLOCK_COLLECTIVES, cp_host_no_obstacle, NULL);
ROW(hier_ring, RING, BLOCK_COLLECTIVES, nested_obstacle, NULL);
ROW(hier_rdh, HALVING, BLOCK_COLLECTIVES, nested_obstacle, NULL);
ROW(hier_mesh, DIRECT, BLOCK_COLLECTIVES, nested_obstacle, NULL);

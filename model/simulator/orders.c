#include "model/simulator/orders.h"

#include <limits.h>
#include <stdlib.h>

#include "model/simulator/torus.h"

/* Returns how many of a node's chips have a rank on them. */
static int chips_in_use(const cp_topology *topology)
{
    return (topology->ranks_per_node - 1) / cp_cores_per_chip(topology->hardware) + 1;
}

int cp_scale_up_rings(const cp_topology *topology)
{
    cp_scale_up_kind kind = topology->hardware->scale_up.kind;
    cp_torus torus = cp_torus_of(topology->hardware, 1);
    int chips = chips_in_use(topology);

    if (chips > 2 && kind == CP_SCALE_UP_TORUS)
        return 2 * cp_torus_cycles(&torus, chips);
    return chips > 2 && kind == CP_SCALE_UP_NVLINK ? 2 * (chips - 1) : 1;
}

/* Walecki's construction: the last chip is a hub, and the others zigzag out from a starting chip.
 * The cycles for all starts, in both directions, use every direct link equally. */
static int zigzag(int chips, int start, int position)
{
    int others = chips - 1;

    if (position == others)
        return position;
    return (start + (position % 2 == 1 ? (position + 1) / 2 : others - position / 2)) % others;
}

static int chip_at(const cp_topology *topology, int ring, int position)
{
    cp_torus torus = cp_torus_of(topology->hardware, 1);
    int chips = chips_in_use(topology);

    if (cp_scale_up_rings(topology) == 1)
        return position;
    if (ring % 2 == 1)
        position = chips - 1 - position;
    if (topology->hardware->scale_up.kind == CP_SCALE_UP_TORUS)
        return cp_torus_cycle(&torus, chips, ring / 2, position);
    return zigzag(chips, ring / 2, position);
}

/* Lists the domain's ranks along a ring, node after node. */
static void follow_ring(const cp_topology *topology, int ring, int *ranks)
{
    int cores = cp_cores_per_chip(topology->hardware);
    int per_node = topology->ranks_per_node;

    for (int node = 0; node < topology->nodes_per_domain; node++) {
        for (int position = 0; position < chips_in_use(topology); position++) {
            int first = chip_at(topology, ring, position) * cores;

            for (int rank = first; rank < first + cores && rank < per_node; rank++)
                *ranks++ = node * per_node + rank;
        }
    }
}

static void reverse(int *first, int *last)
{
    for (; first < last; first++, last--) {
        int kept = *first;

        *first = *last;
        *last = kept;
    }
}

static void start_at(int *ranks, int count, int rank)
{
    int at = 0;

    while (at < count - 1 && ranks[at] != rank)
        at++;
    if (at == 0)
        return;
    reverse(ranks, ranks + at - 1);
    reverse(ranks + at, ranks + count - 1);
    reverse(ranks, ranks + count - 1);
}

/* Each order enters the domain beside another adapter. */
static void lay_ring(const cp_topology *topology, int index, int ring, int *order)
{
    int size = topology->ranks_per_domain;

    follow_ring(topology, ring, order);
    if (topology->domains > 1)
        start_at(order, size, index % topology->adapters * size / topology->adapters);
}

/* How many of the orders before this one leave the domain through the same adapter. */
static int same_exits(const cp_topology *topology, const int *orders, const int *order)
{
    int size = topology->ranks_per_domain;
    int same = 0;

    for (; orders < order && topology->domains > 1; orders += size)
        same += orders[size - 1] * topology->adapters / size ==
                order[size - 1] * topology->adapters / size;
    return same;
}

int *cp_orders_make(const cp_topology *topology, int count)
{
    int rings = cp_scale_up_rings(topology);
    int *orders = calloc((size_t)count * (size_t)topology->ranks_per_domain, sizeof *orders);
    int *uses = calloc((size_t)rings, sizeof *uses);

    if (!orders || !uses) {
        free(orders);
        free(uses);
        return NULL;
    }
    /* Each order takes the ring whose exit is least used, and of those the least used ring. */
    for (int i = 0; i < count; i++) {
        int *order = orders + (size_t)i * (size_t)topology->ranks_per_domain;
        int best = 0;
        int least = INT_MAX;

        for (int ring = 0; ring < rings; ring++) {
            lay_ring(topology, i, ring, order);
            int load = same_exits(topology, orders, order) * count + uses[ring];

            if (load < least) {
                least = load;
                best = ring;
            }
        }
        uses[best]++;
        lay_ring(topology, i, best, order);
    }
    free(uses);
    return orders;
}

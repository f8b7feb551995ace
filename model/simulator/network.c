#include "model/simulator/network.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "model/stripes.h"

enum {
    OUT,
    IN,
    WAYS
};

static const cp_hardware *hardware_of(const cp_network *network)
{
    return network->topology->hardware;
}

static cp_scale_up_kind fabric_of(const cp_network *network)
{
    return hardware_of(network)->scale_up.kind;
}

static int queue_at(const cp_network *network, int node, cp_queue_kind kind, int index)
{
    return node * network->first[CP_QUEUE_KINDS] + network->first[kind] + index;
}

size_t cp_network_queue_count(const cp_network *network)
{
    return (size_t)network->topology->shape.nodes * (size_t)network->first[CP_QUEUE_KINDS];
}

cp_queue_kind cp_network_queue_kind(const cp_network *network, size_t queue)
{
    int within = (int)(queue % (size_t)network->first[CP_QUEUE_KINDS]);
    int kind = 0;

    while (within >= network->first[kind + 1])
        kind++;
    return (cp_queue_kind)kind;
}

double cp_multiplicity_on(cp_multiplicity multiplicity, cp_queue_kind kind)
{
    if (kind == CP_QUEUE_HOST)
        return multiplicity.host;
    return kind == CP_QUEUE_SCALE_UP || kind == CP_QUEUE_UPLINK ? multiplicity.scale_up
                                                                : multiplicity.adapter;
}

/* Building. */

static void count_queues(cp_network *network)
{
    const cp_hardware *hardware = hardware_of(network);
    int chips = cp_chip_count(hardware);
    int switches = (hardware->accelerator.count - 1) / hardware->host.accelerators_per_switch + 1;

    network->ports = WAYS;
    if (fabric_of(network) == CP_SCALE_UP_TORUS)
        network->ports = 2 * CP_TORUS_AXES;
    if (fabric_of(network) == CP_SCALE_UP_NVLINK)
        network->ports = chips;
    network->rails = (int)ceil(network->node.rails);

    const int counts[CP_QUEUE_KINDS] = {
        [CP_QUEUE_SCALE_UP] = chips * network->ports,
        [CP_QUEUE_UPLINK] = fabric_of(network) == CP_SCALE_UP_PCIE ? WAYS * switches : 0,
        [CP_QUEUE_PCIE] = WAYS * network->node.adapters,
        [CP_QUEUE_NIC] = WAYS * network->node.adapters * network->rails,
        [CP_QUEUE_LEAF] = network->topology->tiers.uplinks > 0 ? WAYS * network->node.adapters : 0,
        [CP_QUEUE_HOST] = 1,
        [CP_QUEUE_POSTING] = network->node.adapters,
    };

    for (int kind = 0; kind < CP_QUEUE_KINDS; kind++)
        network->first[kind + 1] = network->first[kind] + counts[kind];
}

/* Other groups on the same chip take their share. */
static double port_rate(const cp_network *network, int port)
{
    const cp_topology *topology = network->topology;
    const cp_hardware *hardware = topology->hardware;
    double sharers = fmin(topology->shape.groups,
                          fmax(1, (double)cp_cores_per_chip(hardware) / topology->ranks_per_node));
    double rate = network->node.scale_up_link_rate;

    if (fabric_of(network) == CP_SCALE_UP_TORUS && port / 2 == CP_TORUS_AXES - 1 &&
        hardware->scale_up.between_nodes > 0)
        rate = hardware->scale_up.between_nodes / 2;
    return rate / sharers;
}

static double us_per_byte(const cp_network *network, cp_queue_kind kind, int index)
{
    const cp_node_links *node = &network->node;
    const cp_step_timing *timing = network->timing;
    double local = 1 / (1 - timing->local.loss);
    double share = network->topology->adapter_rate / fmin(node->fabric_rate, node->pcie_rate);
    double remote = 1 / (1 - timing->remote.loss) / share;

    switch (kind) {
    case CP_QUEUE_SCALE_UP:
        return local / port_rate(network, index % network->ports);
    case CP_QUEUE_UPLINK:
        return local / node->scale_up_link_rate;
    case CP_QUEUE_PCIE:
        return remote / node->pcie_rate;
    case CP_QUEUE_NIC:
        return remote * network->rails / node->fabric_rate;
    case CP_QUEUE_LEAF:
        return remote / (network->topology->tiers.uplinks * fmin(node->nic_rate, node->pcie_rate));
    case CP_QUEUE_HOST:
        return network->topology->shape.groups * timing->host_us_per_byte;
    default:
        return timing->message_us; /* for each message */
    }
}

/* Returns the chip at the far end of a port, counted within the domain, or -1 for a switch. */
static int far_chip(const cp_network *network, int chip, int port)
{
    if (fabric_of(network) == CP_SCALE_UP_TORUS)
        return cp_torus_neighbour(&network->torus, chip, port);
    return fabric_of(network) == CP_SCALE_UP_NVLINK ? port : -1;
}

static void degrade_chip(cp_network *network)
{
    const cp_faults *faults = &network->faults;
    int chips = cp_chip_count(hardware_of(network));
    int nodes = network->topology->nodes_per_domain;
    int first_node = faults->node - faults->node % nodes;
    int faulty = (faults->node - first_node) * chips + faults->degraded_link.index;

    for (int chip = 0; chip < nodes * chips; chip++) {
        int node = first_node + chip / chips;

        for (int port = 0; port < network->ports && node < network->topology->shape.nodes; port++) {
            int index = chip % chips * network->ports + port;

            if (chip == faulty || far_chip(network, chip, port) == faulty)
                network->queues[queue_at(network, node, CP_QUEUE_SCALE_UP, index)].us_per_byte /=
                    faults->degraded_link_share;
        }
    }
}

/* Where an adapter has no whole number of NICs, its rails are equal slices of them. */
static int rail_of_nic(const cp_network *network, int nic)
{
    return nic * network->node.adapters * network->rails / hardware_of(network)->network.nics;
}

/* An adapter that has no NIC left sends through its neighbour's. */
static void kill_nic(cp_network *network)
{
    int adapter = rail_of_nic(network, network->faults.dead_nic.index) / network->rails;
    cp_adapter_rails *of_node =
        network->adapters + (ptrdiff_t)network->faults.node * network->node.adapters;

    if (--of_node[adapter].count == 0)
        of_node[adapter] = of_node[(adapter + 1) % network->node.adapters];
}

static void apply_faults(cp_network *network)
{
    const cp_faults *faults = &network->faults;

    for (int way = OUT; way < WAYS && faults->slow_nic.given; way++) {
        int index = WAYS * rail_of_nic(network, faults->slow_nic.index) + way;

        network->queues[queue_at(network, faults->node, CP_QUEUE_NIC, index)].us_per_byte /=
            faults->slow_nic_share;
    }
    if (faults->dead_nic.given)
        kill_nic(network);
    if (faults->degraded_link.given)
        degrade_chip(network);
}

static cp_status check_faults(const cp_topology *topology, const cp_faults *faults, cp_error *err)
{
    if (cp_has_link_faults(faults) && faults->node >= topology->shape.nodes)
        return cp_fail(err, CP_ERR_INPUT, "faults.node: expected a node from 0 to %d, got %d",
                       topology->shape.nodes - 1, faults->node);
    if (faults->straggler.given && faults->straggler.index >= topology->shape.ranks)
        return cp_fail(err, CP_ERR_INPUT, "faults.straggler: expected a rank from 0 to %d, got %d",
                       topology->shape.ranks - 1, faults->straggler.index);
    if (faults->dead_nic.given && topology->hardware->network.nics == 1 && topology->domains > 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "faults.dead_nic: node %d has no other NIC, so the call would never end",
                       faults->node);
    return CP_OK;
}

cp_status cp_network_init(const cp_topology *topology, const cp_step_timing *timing,
                          const cp_faults *faults, cp_multiplicity multiplicity,
                          cp_network *network, cp_error *err)
{
    *network = (cp_network){
        .topology = topology,
        .timing = timing,
        .faults = *faults,
        .node = cp_node_links_of(topology->hardware),
        .torus = cp_torus_of(topology->hardware, topology->nodes_per_domain),
    };
    cp_status status = check_faults(topology, faults, err);

    if (status != CP_OK)
        return status;
    count_queues(network);
    int adapters = topology->shape.nodes * network->node.adapters;

    network->queues = calloc(cp_network_queue_count(network), sizeof *network->queues);
    network->adapters = calloc((size_t)adapters, sizeof *network->adapters);
    if (!network->queues || !network->adapters)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for the cluster's links");
    for (size_t i = 0; i < cp_network_queue_count(network); i++) {
        cp_queue_kind kind = cp_network_queue_kind(network, i);
        int index = (int)i % network->first[CP_QUEUE_KINDS] - network->first[kind];

        network->queues[i].us_per_byte =
            cp_multiplicity_on(multiplicity, kind) * us_per_byte(network, kind, index);
        network->queues[i].own_share = 1 / cp_multiplicity_on(multiplicity, kind);
    }
    for (int i = 0; i < adapters; i++)
        network->adapters[i] = (cp_adapter_rails){
            .first_nic = i % network->node.adapters * network->rails, .count = network->rails};
    apply_faults(network);
    return CP_OK;
}

void cp_network_free(cp_network *network)
{
    free(network->queues);
    free(network->adapters);
    free(network->hops);
}

/* Routing. */

typedef struct {
    int node, chip, accelerator; /* node is -1 for a switch */
} site;

static site site_of(const cp_network *network, int endpoint)
{
    const cp_topology *topology = network->topology;
    int accelerator = endpoint % topology->ranks_per_node;

    if (endpoint >= topology->shape.ranks)
        return (site){.node = -1};
    return (site){endpoint / topology->ranks_per_node,
                  accelerator / cp_cores_per_chip(topology->hardware), accelerator};
}

static void add_hop(cp_network *network, int node, cp_queue_kind kind, int index)
{
    int queue = queue_at(network, node, kind, index);

    if (network->queues[queue].us_per_byte > 0)
        network->hops[network->hop_count++] = queue;
}

static void add_port(cp_network *network, site at, int port)
{
    if (at.node >= 0)
        add_hop(network, at.node, CP_QUEUE_SCALE_UP, at.chip * network->ports + port);
}

static void cross_torus(cp_network *network, site from, site to)
{
    int chips = cp_chip_count(hardware_of(network));
    int first_node = from.node - from.node % network->topology->nodes_per_domain;
    int destination = (to.node - first_node) * chips + to.chip;
    cp_torus torus = network->torus;

    if (first_node + torus.size[CP_TORUS_AXES - 1] > network->topology->shape.nodes)
        torus.size[CP_TORUS_AXES - 1] = network->topology->shape.nodes - first_node;
    for (int chip = (from.node - first_node) * chips + from.chip; chip != destination;) {
        int port = cp_torus_port(&torus, chip, destination);

        add_port(network, (site){.node = first_node + chip / chips, .chip = chip % chips}, port);
        chip = cp_torus_neighbour(&torus, chip, port);
    }
}

static void route_in_domain(cp_network *network, site from, site to)
{
    int per_switch = hardware_of(network)->host.accelerators_per_switch;

    if (from.node == to.node && from.chip == to.chip)
        return;
    if (fabric_of(network) == CP_SCALE_UP_TORUS) {
        cross_torus(network, from, to);
    } else if (fabric_of(network) == CP_SCALE_UP_NVLINK) {
        add_port(network, from, to.chip);
    } else {
        add_port(network, from, OUT);
        add_port(network, to, IN);
    }
    if (fabric_of(network) == CP_SCALE_UP_PCIE &&
        from.accelerator / per_switch != to.accelerator / per_switch) {
        add_hop(network, from.node, CP_QUEUE_UPLINK, WAYS * (from.accelerator / per_switch) + OUT);
        add_hop(network, to.node, CP_QUEUE_UPLINK, WAYS * (to.accelerator / per_switch) + IN);
    }
}

/* Returns the adapter that does the work of a node's adapter, which is another if that is dead. */
static int working_adapter(const cp_network *network, int node, int adapter)
{
    return network->adapters[node * network->node.adapters + adapter].first_nic / network->rails;
}

/* A rail-only fabric joins only adapters that are alike, so both ends use the receiver's. */
static int adapter_at(const cp_network *network, const site ends[WAYS], int way)
{
    bool shared = hardware_of(network)->network.rail_only && ends[!way].node >= 0;
    int adapter = cp_adapter_of(hardware_of(network), ends[shared ? IN : way].accelerator);

    if (shared)
        adapter = working_adapter(network, ends[!way].node, adapter);
    return working_adapter(network, ends[way].node, adapter);
}

/* A rank reaches another rail by way of a rank that is next to it. That is the one in the
 * receiver's place, unless its adapter is dead. */
static void forward(cp_network *network, const site ends[WAYS], int way, int adapter)
{
    const cp_hardware *hardware = hardware_of(network);
    int adapters = network->node.adapters;
    int via = ends[IN].accelerator;

    if (cp_adapter_of(hardware, via) != adapter)
        via = (adapter * hardware->accelerator.count + adapters - 1) / adapters;
    site relay = {ends[way].node, via, via};

    route_in_domain(network, way == OUT ? ends[OUT] : relay, way == OUT ? relay : ends[IN]);
}

/* A leaf adds up what its domains send to the network's switch, so only the first one's leaves. */
static void leave_leaf(cp_network *network, const site ends[WAYS], int way, int adapter)
{
    const cp_topology *topology = network->topology;
    int leaf_nodes = topology->tiers.domains_per_leaf * topology->nodes_per_domain;
    int node = ends[way].node;
    int other = ends[!way].node;
    int first = node - node % leaf_nodes + node % topology->nodes_per_domain;

    if (other < 0 ? node == first : node / leaf_nodes != other / leaf_nodes)
        add_hop(network, first, CP_QUEUE_LEAF, WAYS * adapter + way);
}

/* Adds the hops at one end of a route through the network. Returns the adapter, or -1 at a
 * switch. */
static int reach_network(cp_network *network, const site ends[WAYS], int way)
{
    const cp_hardware *hardware = hardware_of(network);
    site at = ends[way];

    if (at.node < 0)
        return -1;
    int used = adapter_at(network, ends, way);

    if (fabric_of(network) == CP_SCALE_UP_PCIE)
        add_port(network, at, way);
    else if (hardware->network.rail_only && used != cp_adapter_of(hardware, at.accelerator))
        forward(network, ends, way, used);
    add_hop(network, at.node, CP_QUEUE_PCIE, WAYS * used + way);
    if (way == OUT)
        add_hop(network, at.node, CP_QUEUE_HOST, 0);
    if (network->topology->tiers.uplinks > 0)
        leave_leaf(network, ends, way, used);
    return at.node * network->node.adapters + used;
}

static bool make_room(cp_network *network)
{
    const int *size = network->torus.size;
    size_t longest = WAYS * ((size_t)(size[0] + size[1] + size[2]) + 8);
    size_t wanted = network->hop_count + longest;

    /* A route holds the index of its first hop in 32 bits. */
    return wanted < UINT32_MAX && CP_RESERVE(network->hops, network->hop_room, wanted);
}

bool cp_network_route(cp_network *network, int from, int to, cp_route *route)
{
    const cp_topology *topology = network->topology;
    const cp_step_timing *timing = network->timing;
    int ranks = topology->shape.ranks;
    int hub = ranks + (ranks - 1) / topology->ranks_per_domain + 1; /* the network's switch */
    site a = site_of(network, from);
    site b = site_of(network, to);
    bool between_ranks = a.node >= 0 && b.node >= 0;

    if (!make_room(network))
        return false;
    *route = (cp_route){
        .first_hop = (uint32_t)network->hop_count,
        .adapter = {-1, -1},
        .remote = between_ranks
                      ? from / topology->ranks_per_domain != to / topology->ranks_per_domain
                      : from == hub || to == hub,
    };
    if (route->remote) {
        route->adapter[OUT] = reach_network(network, (const site[]){a, b}, OUT);
        route->adapter[IN] = reach_network(network, (const site[]){a, b}, IN);
        /* The switch is half-way across. */
        route->latency_us =
            (float)(between_ranks ? timing->remote.hop_us
                                  : (timing->remote.hop_us + timing->switch_us) / 2);
    } else {
        route_in_domain(network, a, b);
        route->latency_us = (float)(timing->local.hop_us +
                                    (between_ranks && a.node != b.node ? timing->node_hop_us : 0));
    }
    route->hop_count = (uint32_t)network->hop_count - route->first_hop;
    return true;
}

/* Carrying. */

static inline void serve(cp_queue *queue, double bytes, double now_us, cp_transit *transit)
{
    double us = bytes * queue->us_per_byte;
    double start = cp_max(queue->free_at, now_us);

    queue->free_at = start + us;
    queue->busy_us += us;
    queue->bytes += bytes;
    transit->through_us = cp_max(transit->through_us, start + us * queue->own_share);
    transit->alone_us = cp_max(transit->alone_us, us * queue->own_share);
}

static cp_queue *nic_queue(cp_network *network, int adapter, int rail, int way)
{
    const cp_adapter_rails *rails = &network->adapters[adapter];
    int node = adapter / network->node.adapters;
    int nic = rails->first_nic + rail;

    if (rails->count < network->rails &&
        nic >= rail_of_nic(network, network->faults.dead_nic.index))
        nic++;
    return &network->queues[queue_at(network, node, CP_QUEUE_NIC, WAYS * nic + way)];
}

/* Without a stripe size, a message takes every rail. */
static cp_stripes cut(cp_network *network, int adapter, int way, uint64_t bytes)
{
    cp_adapter_rails *rails = &network->adapters[adapter];
    uint64_t least = (uint64_t)rails->count * CP_STRIPE_ALIGNMENT;
    uint64_t size = hardware_of(network)->network.stripe_size;

    return cp_stripes_cut(bytes, size > least ? size : least, rails->count, &rails->cursor[way]);
}

/* Each end takes its rails in turn. A real stripe arrives on the rail that it left by, but many
 * senders' turns are unrelated, whereas simulated ones are in step and would all pick one rail. */
static void cross_rails(cp_network *network, const cp_route *route, uint64_t bytes, double now_us,
                        cp_transit *transit)
{
    for (int way = OUT; way < WAYS; way++) {
        int adapter = route->adapter[way];

        if (adapter < 0)
            continue;
        cp_stripes stripes = cut(network, adapter, way, bytes);

        for (int i = 0; i < stripes.count; i++) {
            cp_stripe stripe = cp_stripe_at(&stripes, i);

            serve(nic_queue(network, adapter, stripe.rail, way), (double)stripe.bytes, now_us,
                  transit);
        }
    }
}

cp_transit cp_network_carry(cp_network *network, const cp_route *route, uint64_t bytes,
                            double now_us)
{
    cp_transit transit = {.through_us = now_us};
    int out = route->adapter[OUT];

    for (uint32_t i = 0; i < route->hop_count; i++)
        serve(&network->queues[network->hops[route->first_hop + i]], (double)bytes, now_us,
              &transit);
    if (route->remote)
        cross_rails(network, route, bytes, now_us, &transit);
    if (out >= 0) {
        /* A hop's latency covers posting its own message, but not waiting for others'. */
        int node = out / network->node.adapters;
        cp_queue *posting =
            &network
                 ->queues[queue_at(network, node, CP_QUEUE_POSTING, out % network->node.adapters)];
        cp_transit posted = {0};

        serve(posting, 1, now_us, &posted);
        transit.through_us = cp_max(transit.through_us, posted.through_us - posted.alone_us);
    }
    return transit;
}

/* Naming. */

static void name_port(const cp_network *network, int node, int index, char *name, size_t size)
{
    int chips = cp_chip_count(hardware_of(network));
    int place = node % network->topology->nodes_per_domain;
    int chip = index / network->ports;
    int port = index % network->ports;
    int far = far_chip(network, place * chips + chip, port);
    const char *link = fabric_of(network) == CP_SCALE_UP_PCIE ? "PCIe" : "scale-up";

    if (far < 0)
        snprintf(name, size, "node %d, chip %d, %s %s", node, chip, link,
                 port == IN ? "in" : "out");
    else if (far / chips == place)
        snprintf(name, size, "node %d, chip %d to chip %d", node, chip, far % chips);
    else
        snprintf(name, size, "node %d, chip %d to node %d", node, chip, node - place + far / chips);
}

static void name_uplinks(const cp_network *network, int node, int index, char *name, size_t size)
{
    int nodes = network->topology->nodes_per_domain;

    snprintf(name, size, "leaf %d, rail %d, %s",
             node / nodes / network->topology->tiers.domains_per_leaf,
             node % nodes * network->node.adapters + index / WAYS,
             index % WAYS == IN ? "down" : "up");
}

void cp_network_queue_name(const cp_network *network, size_t queue, char *name, size_t size)
{
    cp_queue_kind kind = cp_network_queue_kind(network, queue);
    int node = (int)queue / network->first[CP_QUEUE_KINDS];
    int index = (int)queue - queue_at(network, node, kind, 0);
    const char *way = index % WAYS == IN ? "in" : "out";
    int rails = network->node.adapters * network->rails;

    if (kind == CP_QUEUE_SCALE_UP)
        name_port(network, node, index, name, size);
    else if (kind == CP_QUEUE_UPLINK)
        snprintf(name, size, "node %d, PCIe switch %d, %s", node, index / WAYS,
                 index % WAYS == IN ? "down" : "up");
    else if (kind == CP_QUEUE_PCIE)
        snprintf(name, size, "node %d, adapter %d, PCIe %s", node, index / WAYS, way);
    else if (kind == CP_QUEUE_NIC)
        snprintf(name, size, "node %d, NIC %d, %s", node,
                 ((index / WAYS + 1) * hardware_of(network)->network.nics - 1) / rails, way);
    else if (kind == CP_QUEUE_LEAF)
        name_uplinks(network, node, index, name, size);
    else if (kind == CP_QUEUE_HOST)
        snprintf(name, size, "node %d, host memory", node);
    else
        snprintf(name, size, "node %d, adapter %d, posting", node, index);
}

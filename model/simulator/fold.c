#include "model/simulator/fold.h"

#include <math.h>
#include <string.h>

/* Tells whether a rank of a domain has the place of the faulty node. */
static bool on_faulty_node(const cp_topology *topology, int rank)
{
    return rank / topology->ranks_per_node ==
           topology->hardware->faults.node % topology->nodes_per_domain;
}

static int adapter_of_nic(const cp_hardware *hardware, cp_index nic)
{
    return nic.given ? nic.index * cp_node_links_of(hardware).adapters / hardware->network.nics
                     : -1;
}

/* An adapter whose only NIC is dead also loads the next one. */
static bool uses_faulty_nic(const cp_topology *topology, int rank)
{
    const cp_hardware *hardware = topology->hardware;
    int adapter = cp_adapter_of(hardware, rank % topology->ranks_per_node);
    int dead = adapter_of_nic(hardware, hardware->faults.dead_nic);

    return topology->domains > 1 && on_faulty_node(topology, rank) &&
           (adapter == adapter_of_nic(hardware, hardware->faults.slow_nic) || adapter == dead ||
            (dead >= 0 && topology->rails <= 1 &&
             adapter == (dead + 1) % cp_node_links_of(hardware).adapters));
}

static bool has_faulty_link(const cp_topology *topology, int rank)
{
    cp_index chip = topology->hardware->faults.degraded_link;

    return topology->domains > 1 && chip.given && on_faulty_node(topology, rank) &&
           rank % topology->ranks_per_node / cp_cores_per_chip(topology->hardware) == chip.index;
}

/* Tells whether the rank at which a ring enters a domain, or that at which it leaves, is such. */
static bool at_either_end(const cp_topology *topology, const int *order,
                          bool (*is_such)(const cp_topology *topology, int rank))
{
    return is_such(topology, order[0]) || is_such(topology, order[topology->ranks_per_domain - 1]);
}

/* Chooses among the orders that differ, and returns how many. A ring that neither enters nor leaves
 * at a degraded chip uses its link in both directions, and so can stand for all. */
static int choose_orders(const cp_topology *topology, int *orders, int different)
{
    size_t size = (size_t)topology->ranks_per_domain;
    const cp_faults *faults = &topology->hardware->faults;
    int kept = 0;

    if (faults->degraded_link.given && (faults->slow_nic.given || faults->dead_nic.given))
        return different;
    for (const int *order = orders; order < orders + (size_t)different * size; order += size) {
        if (faults->degraded_link.given
                ? kept == 0 && !at_either_end(topology, order, has_faulty_link)
                : at_either_end(topology, order, uses_faulty_nic))
            memmove(orders + (size_t)kept++ * size, order, size * sizeof *order);
    }
    if (kept > 0)
        return kept;
    return faults->degraded_link.given ? different : 1;
}

/* Counts the channels on the busiest scale-up port. A channel leaves the domain instead of using
 * one of the ports, unless it is forwarded to the rail that it came by. */
static double on_port(const cp_topology *topology, int channels)
{
    bool leaves = topology->domains > 1 && !topology->tiers.forwards;
    int absent = leaves ? channels / topology->ranks_per_domain : 0;

    return cp_max(1, channels - absent);
}

/* Returns how many rings to run, or all of the channels if no fewer can stand for them. */
static int fold_rings(const cp_topology *topology, const cp_schedule_spec *spec, int *orders,
                      cp_multiplicity *multiplicity)
{
    int channels = spec->channels;
    int entries = topology->domains > 1 ? topology->adapters : 1;
    int different = channels < entries ? channels : entries;
    bool even = channels % different == 0 && topology->shape.nodes % topology->domains == 0;

    /* Where adapters or domains differ in their load, it matters which of them has the fault. */
    if (topology->hardware->scale_up.kind != CP_SCALE_UP_NVSWITCH ||
        spec->order_count < different || (cp_has_link_faults(&topology->hardware->faults) && !even))
        return channels;
    int kept = choose_orders(topology, orders, different);

    *multiplicity = (cp_multiplicity){
        .scale_up = on_port(topology, channels) / on_port(topology, kept),
        .adapter = ceil((double)channels / topology->adapters),
        .host = cp_max(1, ceil((double)channels / topology->nodes_per_domain) / kept)};
    return kept;
}

bool cp_fold(const cp_topology *topology, const cp_schedule *schedule, cp_schedule_spec *spec,
             int *orders, cp_multiplicity *multiplicity)
{
    int channels = spec->channels;
    int kept = channels;
    cp_multiplicity made = CP_SINGLE_CHANNEL;

    if (schedule->channels_alike) {
        kept = fold_rings(topology, spec, orders, &made);
    } else if (schedule->channel_period > 0 && channels % schedule->channel_period == 0) {
        kept = schedule->channel_period;
        made.scale_up = made.adapter = made.host = (double)channels / kept;
    }
    if (kept == channels)
        return false;
    *multiplicity = made;
    spec->count = cp_divide_up(spec->count, (uint64_t)channels) * (uint64_t)kept;
    spec->channels = kept;
    spec->order_count = spec->order_count < kept ? spec->order_count : kept;
    return true;
}

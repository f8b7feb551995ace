/* Follows NCCL's src/init.cc, src/graph/{connect,paths}.cc and src/transport/nvls.cc. */
#include "model/nccl/setup.h"

#include "hwdb/measurements.h"
#include "model/nccl/graphs.h"
#include "model/nccl/version.h"

#define MAX_CHANNELS (2 * CP_NCCL_MAX_RINGS)
#define NVLINK_CHUNK 524288                /* the default of NCCL_P2P_NVL_CHUNKSIZE */
#define PEERS_PER_BATCH 8                  /* sends that one channel runs at once */
#define P2P_BY_BANDWIDTH CP_NCCL(2, 29, 0) /* from here a faster NIC gets more channels */

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int max(int a, int b)
{
    return a > b ? a : b;
}

static int set_or(int setting, int otherwise)
{
    return setting > 0 ? setting : otherwise;
}

static int power_of_two_up(int n)
{
    int power = 1;

    while (power < n)
        power *= 2;
    return power;
}

/* Returns how many channels some rings at one rate become after NCCL's doublings. */
static int doubled(const cp_nccl_view *view, int rings, double rate)
{
    cp_nccl_graph graph = {min(rings, CP_NCCL_MAX_RINGS), rate, rate};

    graph = cp_nccl_split_channels(view, graph, CP_NCCL_MAX_RINGS);
    if (view->sm >= 90 && view->networked && graph.intra_rate > 45 * CP_GB_PER_S &&
        graph.channels < 8)
        return 4 * graph.channels;
    return 2 * graph.channels;
}

static int count_local_channels(const cp_nccl_view *view)
{
    double top = view->intra_speeds[0];
    int per_lane = max(1, cp_nccl_fit(view->lane_rate + top / 2, top));

    if (!view->nvlink)
        return view->lane_rate >= 24 * CP_GB_PER_S ? 4 : 2;
    return doubled(view, view->lanes * per_lane,
                   *cp_nccl_speed_at_most(view->intra_speeds, view->lane_rate));
}

static int count_network_channels(const cp_nccl_view *view, int adapters)
{
    int full_rings = cp_nccl_fit(view->adapter_rate, view->inter_speeds[0]);
    int rings = adapters * max(1, power_of_two_up(full_rings + 1) / 2);

    /* Pinned rings come in pairs: an odd number is split in two or, if that is too many, cut. */
    if (view->pinned && 2 * rings > CP_NCCL_MAX_PINNED_RINGS)
        rings -= rings % 2;
    return doubled(view, rings, *cp_nccl_speed_at_most(view->inter_speeds, view->adapter_rate));
}

/* At rates between those of its speed array NCCL picks many slow rings, and so more channels than a
 * faster link would get; a few adapters can likewise get more than eight do. Counting rings at the
 * highest of them, and never more channels than further adapters would bring, gives NCCL's answer
 * on real machines and rises steadily between them. */
static int count_channels(const cp_nccl_view *view)
{
    int inside = count_local_channels(view);

    if (!view->networked)
        return view->gpus > 1 ? inside : MAX_CHANNELS;

    int outside = count_network_channels(view, view->adapters);

    if (view->gpus == 1)
        return outside;
    for (int more = view->adapters + 1; more <= min(view->gpus, 8); more++)
        outside = min(outside, count_network_channels(view, more));
    return min(outside, view->nvlink ? max(inside, CP_NCCL_MAX_RINGS) : inside);
}

static bool has_nvls(const cp_hardware *hardware, const cp_nccl_view *view, int version)
{
    return hardware->scale_up.reduces && view->nvswitch && view->sm >= 90 &&
           version >= CP_NCCL(2, 17, 0) && view->gpus >= (version >= CP_NCCL(2, 28, 7) ? 2 : 3);
}

static int count_nvls_channels(const cp_topology *topology, const cp_nccl_view *view, int version)
{
    if (view->sm < 100)
        return 16;
    if (!view->networked)
        return version >= CP_NCCL(2, 27, 0) ? 24 : 32;
    if (version < CP_NCCL(2, 30, 0) || topology->domains == 2)
        return 32;
    return view->adapter_rate >= 96 * CP_GB_PER_S && view->gpus > 8 ? 32 : 24;
}

/* Returns the channels for one remote peer, before rounding, and before the limit that the number
 * of peers sets from 2.29. */
static int network_peer_channels(const cp_topology *topology, const cp_nccl_view *view,
                                 const cp_nccl_setup *setup)
{
    if (setup->version >= P2P_BY_BANDWIDTH) {
        const int gb_per_channel = 14;
        int gb = cp_nccl_fit(view->adapter_rate, CP_GB_PER_S);

        return max(1, (gb + gb_per_channel - 1) / gb_per_channel);
    }
    /* A GPU wired straight to its CPU keeps a channel for each of that CPU's adapters. */
    if (topology->hardware->host.cpu == CP_CPU_ARM &&
        topology->hardware->host.accelerators_per_switch > 1)
        return 2;
    return topology->shape.ranks > 2 * setup->channels ? 1 : 2;
}

static void count_p2p_channels(const cp_topology *topology, const cp_nccl_view *view,
                               const cp_run_settings *settings, cp_nccl_setup *setup)
{
    int allowed = min(setup->channels, set_or(settings->max_p2p_channels, CP_MAX_CHANNELS));
    int total = power_of_two_up(min(max(allowed, settings->min_p2p_channels), CP_MAX_CHANNELS));
    int per_peer = total;

    if (view->gpus > 1) {
        int nvlinks = view->nvlink ? cp_nccl_fit(view->lane_rate, view->nvlink_rate) : 1;

        per_peer = min(per_peer, 2 * max(1, nvlinks));
    }
    if (view->networked)
        per_peer = min(per_peer, set_or(settings->net_peer_channels,
                                        network_peer_channels(topology, view, setup)));
    per_peer = power_of_two_up(per_peer);

    if (view->networked && setup->version >= P2P_BY_BANDWIDTH && !settings->net_peer_channels) {
        int batches = (topology->shape.ranks + PEERS_PER_BATCH - 1) / PEERS_PER_BATCH;

        while (per_peer > 1 && per_peer * batches > total)
            per_peer /= 2;
    }
    setup->p2p_channels = total;
    setup->p2p_peer_channels = per_peer;
}

static void find_graphs(const cp_topology *topology, const cp_nccl_view *view, cp_nccl_setup *setup)
{
    const cp_hardware *hardware = topology->hardware;

    setup->ring = cp_nccl_ring_graph(view);
    setup->tree = cp_nccl_tree_graph(view, setup->ring.channels);
    setup->same_rings = cp_nccl_rings_are_same(view, setup->ring);
    setup->balanced_tree = cp_nccl_tree_is_balanced(view, setup->tree);

    if (has_nvls(hardware, view, setup->version))
        setup->nvls = cp_nccl_nvls_graph(view);
    if (hardware->network.reduces && view->networked &&
        topology->ranks_per_domain <= CP_NCCL_MAX_COLLNET_RANKS) {
        setup->collnet = setup->tree;
        if (view->nvswitch)
            setup->collnet_direct = cp_nccl_collnet_direct_graph(view);
    }
}

static void size_buffers(const cp_topology *topology, const cp_run_settings *settings,
                         cp_nccl_setup *setup)
{
    const cp_hardware *hardware = topology->hardware;
    const int p2p_chunk = topology->domains > 1
                              ? set_or(settings->p2p_net_chunk, (int)hardware->nccl.p2p_chunk)
                              : set_or(settings->p2p_nvl_chunk, NVLINK_CHUNK);

    setup->buffer_size = set_or(settings->buffer_size, (int)hardware->nccl.buffer_size);
    setup->p2p_chunk = min(p2p_chunk, setup->buffer_size / CP_BUFFER_SLOTS);
    setup->nvls_chunk = set_or(settings->nvls_chunk, (int)hardware->nccl.nvls_chunk);
    setup->nvls_tree_chunk = set_or(settings->nvls_tree_chunk, (int)hardware->nccl.nvls_tree_chunk);
}

/* NCCL applies the maximum first, so a minimum above it wins. Only the limits on CTAs reach NVLS.
 * None of them changes the graphs, from which NCCL estimates its bandwidths. */
static void limit_channels(const cp_run_settings *settings, cp_nccl_setup *setup)
{
    const int max_ctas = min(set_or(settings->max_ctas, CP_MAX_CHANNELS), CP_MAX_CHANNELS);
    const int min_ctas = min(settings->min_ctas, max_ctas);
    const int most = min(set_or(settings->max_channels, max_ctas), max_ctas);
    const int least = max(min(settings->min_channels, CP_MAX_CHANNELS), min_ctas);

    setup->channels = max(min(setup->channels, most), least);
    if (settings->nvls_off) {
        setup->nvls = (cp_nccl_graph){0};
        setup->nvls_channels = 0;
    } else if (setup->nvls_channels > 0) {
        setup->nvls_channels =
            max(min(set_or(settings->nvls_channels, setup->nvls_channels), max_ctas), min_ctas);
    }
}

bool cp_nccl_same_sizes(const cp_nccl_setup *a, const cp_nccl_setup *b)
{
    return a->channels == b->channels && a->nvls_channels == b->nvls_channels &&
           a->p2p_channels == b->p2p_channels && a->p2p_peer_channels == b->p2p_peer_channels &&
           a->buffer_size == b->buffer_size && a->p2p_chunk == b->p2p_chunk &&
           (a->nvls_channels == 0 ||
            (a->nvls_chunk == b->nvls_chunk && a->nvls_tree_chunk == b->nvls_tree_chunk));
}

void cp_nccl_setup_init(const cp_topology *topology, int version, cp_nccl_setup *setup)
{
    const cp_hardware *hardware = topology->hardware;
    const cp_run_settings none = {0};
    cp_nccl_view view = cp_nccl_view_of(topology, version);

    *setup = (cp_nccl_setup){.version = version, .channels = count_channels(&view)};
    find_graphs(topology, &view, setup);
    if (setup->nvls.channels > 0)
        setup->nvls_channels = count_nvls_channels(topology, &view, version);
    count_p2p_channels(topology, &view, &none, setup);
    size_buffers(topology, &none, setup);

    setup->ll128_safe = view.sm >= 70 && (view.nvlink || view.gpus == 1) &&
                        (hardware->network.gpudirect || !view.networked);
    setup->simple_only = !hardware->network.ordered ||
                         (hardware->network.kind == CP_NETWORK_EFA && !hardware->network.gpudirect);
}

void cp_nccl_setup_apply(const cp_topology *topology, const cp_run_settings *settings,
                         cp_nccl_setup *setup)
{
    if (setup->changed)
        cp_nccl_setup_init(topology, setup->version, setup);

    const cp_nccl_view view = cp_nccl_view_of(topology, setup->version);
    const cp_nccl_setup own = *setup;

    limit_channels(settings, setup);
    count_p2p_channels(topology, &view, settings, setup);
    size_buffers(topology, settings, setup);
    setup->changed = !cp_nccl_same_sizes(setup, &own);
}

/* The figures and rules are those of NCCL's src/graph/tuning.cc, and from 2.31 of src/tuning/, for
 * one unregistered operation. */
#include "model/nccl/estimate.h"

#include "model/nccl/graphs.h"
#include "model/nccl/version.h"

/* Latencies in microseconds, by protocol. */
typedef struct {
    double base[CP_PROTOCOL_COUNT];
    double nvlink[CP_PROTOCOL_COUNT], pcie[CP_PROTOCOL_COUNT], network[CP_PROTOCOL_COUNT];
} latencies;

static const latencies latency_table[CP_NCCL_ALGORITHM_COUNT] = {
    [CP_NCCL_TREE] = {{6.8, 14, 8.4}, {0.6, 1.25, 4}, {1, 1.9, 4}, {5, 8.5, 14}},
    [CP_NCCL_RING] = {{6.6, 14, 8.4}, {0.6, 1.9, 3.4}, {1, 2.5, 5.7}, {2.7, 4, 14}},
    [CP_NCCL_COLLNET_DIRECT] = {{0, 0, 0}, {0, 0, 3.7}, {0, 0, 3.7}, {0, 0, 31}},
    [CP_NCCL_COLLNET_CHAIN] = {{0, 0, 0}, {0, 0, 2.8}, {0, 0, 2.8}, {0, 0, 30}},
    [CP_NCCL_NVLS] = {{0, 0, 0}, {0, 0, 25}, {0, 0, 0}, {0, 0, 18}},
    [CP_NCCL_NVLS_TREE] = {{0, 0, 0}, {0, 0, 25}, {0, 0, 0}, {0, 0, 20.9}},
    [CP_NCCL_PAT] = {{0, 0, 8}, {0, 0, 4}, {0, 0, 4}, {0, 0, 14}},
};

/* Ceilings in GB/s. The arrays are for one, two and more domains, and per channel. */
typedef struct {
    int from_sm, from_version;
    double ll_in_one_domain;
    double ring_ll128[3], tree_ll128[3], tree[3], nvls_tree[3];
    double nvls_efficiency;
} ceilings;

/* The first row that applies is used. Blackwell's changed in most releases, and decide its
 * picks. */
static const ceilings ceiling_table[] = {
    {100, 23200, 282.4, {40, 40, 40}, {55.6, 36.7, 20}, {70, 42.8, 24}, {0, 96, 80}, 0.74},
    {100, 23000, 282, {40, 40, 40}, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 80}, 0.74},
    {100, 22907, 282, {40, 40, 40}, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 43.8}, 0.74},
    {100, 22900, 282, {34.5, 34.6, 34.5}, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 43.8}, 0.74},
    {100, 22800, 282, {73.4, 34.6, 73.4}, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 43.8}, 0.74},
    {100, 0, 282, {73.4, 73.4, 73.4}, {73.4, 73.4, 58}, {77.4, 82.8, 72}, {0, 0, 0}, 0.74},
    {90, 0, 141, {36.7, 36.7, 36.7}, {36.7, 36.7, 29}, {38.7, 41.4, 36}, {0, 57.7, 45.5}, 0.85},
    {80, 0, 87.7, {20, 20, 20}, {20, 20, 20}, {24, 23.6, 17.8}, {0, 0, 0}, 0},
    {0, 0, 39, {20, 20, 20}, {20, 20, 20}, {26.5, 18.5, 10}, {0, 0, 0}, 0},
};

/* The tenths of its bandwidth that a tree reaches, for each power of two from 64 B. */
#define DIP_SIZES 24
static const unsigned char tree_dip[CP_PROTOCOL_COUNT][DIP_SIZES] = {
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10, 10},
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9, 9},
};

/* One entry of the cost table. NCCL's nodes are our domains. */
typedef struct {
    const cp_topology *topology;
    const cp_hardware *hardware;
    const cp_nccl_setup *setup;
    cp_collective collective;
    cp_nccl_algorithm algorithm;
    cp_protocol protocol;
    int ranks, domains;
} entry;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static int floor_log2(uint64_t n)
{
    return n > 0 ? 63 - __builtin_clzll(n) : -1;
}

static bool gathers_or_scatters(const entry *e)
{
    return e->collective == CP_ALLGATHER || e->collective == CP_REDUCESCATTER;
}

/* Across domains, all-gather and reduce-scatter need the network to serve every rank directly. */
static bool collnet_serves(const entry *e, int from_version)
{
    if (e->collective == CP_ALLREDUCE)
        return e->hardware->network.reduces;
    return gathers_or_scatters(e) && e->setup->version >= from_version &&
           e->setup->collnet_direct.channels > 0 &&
           e->topology->adapters >= e->topology->ranks_per_domain;
}

static bool nvls_serves(const entry *e)
{
    if (e->domains > 1)
        return collnet_serves(e, CP_NCCL(2, 27, 0));
    if (gathers_or_scatters(e))
        return e->ranks <= CP_NCCL_MAX_NVLS_HEADS && e->setup->version >= CP_NCCL(2, 19, 0);
    return e->collective == CP_ALLREDUCE;
}

bool cp_nccl_pat_uses_nvls(const cp_topology *topology, const cp_nccl_setup *setup)
{
    int heads = setup->nvls.channels;

    return setup->version >= CP_NCCL(2, 31, 0) && topology->domains > 1 && heads > 1 &&
           heads * topology->domains == topology->shape.ranks;
}

static bool is_offered(const entry *e)
{
    const cp_nccl_setup *setup = e->setup;
    bool simple = e->protocol == CP_SIMPLE;
    bool allreduce = e->collective == CP_ALLREDUCE;

    if ((setup->simple_only && !simple) || (e->protocol == CP_LL128 && !setup->ll128_safe))
        return false;
    switch (e->algorithm) {
    case CP_NCCL_RING:
        return e->collective != CP_ALLTOALL && e->collective != CP_SENDRECV;
    case CP_NCCL_TREE:
        return allreduce;
    case CP_NCCL_COLLNET_DIRECT:
        return simple && setup->collnet_direct.channels > 0 && collnet_serves(e, CP_NCCL(2, 20, 0));
    case CP_NCCL_COLLNET_CHAIN:
        return simple && allreduce && setup->collnet.channels > 0;
    case CP_NCCL_NVLS:
        return simple && setup->nvls.channels >= 2 && nvls_serves(e);
    case CP_NCCL_NVLS_TREE:
        return simple && allreduce && setup->nvls.channels >= 2 && e->domains > 1 &&
               setup->version >= CP_NCCL(2, 18, 0);
    case CP_NCCL_PAT:
        return simple && gathers_or_scatters(e) && setup->version >= CP_NCCL(2, 23, 0) &&
               (e->ranks == e->domains || cp_nccl_pat_uses_nvls(e->topology, setup));
    default:
        return false;
    }
}

static const ceilings *ceilings_of(const entry *e)
{
    int version = e->setup->version;
    const ceilings *found = ceiling_table;

    while (e->hardware->accelerator.sm < found->from_sm || version < found->from_version)
        found++;
    return found;
}

static double ceiling(const entry *e, const double by_domains[3], int channels)
{
    return channels * by_domains[e->domains > 2 ? 2 : e->domains - 1] * CP_GB_PER_S;
}

/* Across domains LL passes through host memory, so the CPU sets its ceiling. */
static double ll_ceiling(const entry *e)
{
    bool amd = e->hardware->host.cpu == CP_CPU_AMD;

    if (e->domains == 1)
        return ceilings_of(e)->ll_in_one_domain * CP_GB_PER_S;
    if (e->domains == 2)
        return (amd ? 22.5 : 39) * CP_GB_PER_S;
    return (amd ? 19 : 20.4) * CP_GB_PER_S;
}

/* From 2.31, PAT and Blackwell no longer assume that on two domains only NVLink limits them. */
static double graph_rate(const entry *e, const cp_nccl_graph *graph)
{
    if (e->setup->version >= CP_NCCL(2, 31, 0) && e->domains > 1 &&
        (e->algorithm == CP_NCCL_PAT || e->hardware->accelerator.sm >= 100))
        return graph->channels * (e->algorithm == CP_NCCL_RING
                                      ? graph->inter_rate
                                      : lesser(graph->intra_rate, graph->inter_rate));
    return graph->channels * (e->domains <= 2 ? graph->intra_rate : graph->inter_rate);
}

static int ring_steps(const entry *e)
{
    if (e->collective == CP_ALLREDUCE)
        return 2 * (e->ranks - 1);
    return gathers_or_scatters(e) ? e->ranks - 1 : e->ranks;
}

static double ring_rate(const entry *e)
{
    const cp_nccl_graph *graph = &e->setup->ring;
    double bus = graph_rate(e, graph);

    if (e->protocol == CP_LL)
        bus = lesser(bus / 2, ll_ceiling(e));
    if (e->protocol == CP_LL128)
        bus = lesser(bus * 0.92, ceiling(e, ceilings_of(e)->ring_ll128, graph->channels));
    return bus * e->ranks / ring_steps(e);
}

static double tree_rate(const entry *e)
{
    const cp_nccl_graph *graph = &e->setup->tree;
    const ceilings *most = ceilings_of(e);
    double bus = lesser(graph_rate(e, graph) * 0.92, ceiling(e, most->tree, graph->channels));

    if (e->protocol == CP_LL)
        bus = lesser(bus / 3.8, ll_ceiling(e));
    if (e->protocol == CP_LL128)
        bus = lesser(bus * (e->domains == 1 ? 7.0 / 9 : 120.0 / 128),
                     ceiling(e, most->tree_ll128, graph->channels));
    return (e->setup->balanced_tree ? bus : bus * 0.85) / 2;
}

static double nvls_rate(const entry *e)
{
    const cp_nccl_graph *graph = &e->setup->nvls;
    const ceilings *most = ceilings_of(e);
    double intra = graph->intra_rate * most->nvls_efficiency * (graph->channels - 1);
    double inter = graph->inter_rate * graph->channels;

    /* Before 2.28 these two were not marked down by an efficiency. */
    if (e->collective != CP_ALLREDUCE && e->setup->version < CP_NCCL(2, 28, 0) &&
        e->setup->version >= CP_NCCL(2, 27, 0))
        return lesser(graph->intra_rate * graph->channels * (e->ranks - e->domains) / e->ranks,
                      0.9 * inter);
    if (e->collective != CP_ALLREDUCE)
        return lesser(intra * (e->ranks - e->domains) / e->ranks, inter);
    /* Before 2.28 it was rated so much lower that, across three racks or more, tree ran. */
    if (e->algorithm == CP_NCCL_NVLS_TREE && e->setup->version < CP_NCCL(2, 28, 0))
        return lesser(graph->intra_rate * graph->channels, e->domains == 2 ? inter : inter / 2) *
               5 / 6;
    if (e->algorithm == CP_NCCL_NVLS_TREE)
        inter = lesser(e->domains == 2 ? 2 * inter : inter,
                       ceiling(e, most->nvls_tree, graph->channels));
    return lesser(2 * intra, inter) * e->ranks / ring_steps(e);
}

static double collnet_direct_rate(const entry *e)
{
    const cp_nccl_graph *graph = &e->setup->collnet_direct;
    double per_domain = (double)e->ranks / e->domains;

    if (e->collective != CP_ALLREDUCE)
        return per_domain * lesser(graph->intra_rate, 0.9 * graph->inter_rate);

    double bus = graph->channels * graph->intra_rate * 2 / (per_domain / graph->channels + 1);

    return (e->hardware->accelerator.sm >= 90 ? bus * 0.85 : bus) / 2;
}

static double rate_of(const entry *e)
{
    switch (e->algorithm) {
    case CP_NCCL_RING:
        return ring_rate(e);
    case CP_NCCL_TREE:
        return tree_rate(e);
    case CP_NCCL_COLLNET_DIRECT:
        return collnet_direct_rate(e);
    case CP_NCCL_COLLNET_CHAIN:
        return e->setup->collnet.channels * e->setup->collnet.intra_rate / 2;
    case CP_NCCL_PAT:
        return 0.75 * graph_rate(e, &e->setup->tree);
    default:
        return nvls_rate(e);
    }
}

static double local_hop(const entry *e, cp_nccl_algorithm algorithm)
{
    const latencies *row = &latency_table[algorithm];

    return (e->hardware->scale_up.kind == CP_SCALE_UP_PCIE ? row->pcie : row->nvlink)[e->protocol];
}

/* With one rank in a domain nothing hides a hop, so it costs a tree's. Simple pays the plugin's
 * latency again, for its flush. */
static double network_hop(const entry *e)
{
    const latencies *row = &latency_table[e->ranks == e->domains ? CP_NCCL_TREE : e->algorithm];

    return row->network[e->protocol] +
           e->hardware->nccl.net_latency * (e->protocol == CP_SIMPLE ? 2 : 1);
}

/* Returns the ring's latency in broadcast and reduce. */
static double pipeline_latency(const entry *e)
{
    bool same = e->setup->same_rings;
    cp_nccl_algorithm like = !same && e->protocol == CP_SIMPLE ? CP_NCCL_TREE : CP_NCCL_RING;
    double hop = e->domains > 1 ? latency_table[like].network[e->protocol] : local_hop(e, like);

    return same ? hop : e->ranks * hop;
}

static double ring_latency(const entry *e)
{
    if (e->collective == CP_BROADCAST || e->collective == CP_REDUCE)
        return pipeline_latency(e);

    int crossings = (e->collective == CP_ALLREDUCE ? 2 : 1) * (e->domains - 1);
    double hop = local_hop(e, CP_NCCL_RING);
    /* Every step also waits for the CPU to post a message. */
    double post =
        (e->hardware->host.cpu == CP_CPU_AMD ? 2 : 1) * (e->protocol == CP_SIMPLE ? 3 : 1);

    if (e->domains > 1 && post > hop)
        hop = post;
    return (ring_steps(e) - crossings) * hop + crossings * network_hop(e);
}

static double hops_latency(const entry *e)
{
    int peers = e->ranks / e->domains - 1;
    int depth = floor_log2((uint64_t)e->domains);
    double local = local_hop(e, e->algorithm);
    double network = network_hop(e);

    switch (e->algorithm) {
    case CP_NCCL_RING:
        return ring_latency(e);
    case CP_NCCL_TREE:
        return 2 * (peers * local + depth * network);
    case CP_NCCL_COLLNET_DIRECT:
        return 2 * ((peers > 0 ? local : 0) + peers * 0.4) + network;
    case CP_NCCL_COLLNET_CHAIN:
        return 2 * peers * local + network;
    case CP_NCCL_NVLS:
        return e->domains > 1 ? local + network : local;
    case CP_NCCL_NVLS_TREE:
        return local + 2 * depth * network;
    default:
        if (e->setup->version >= CP_NCCL(2, 31, 0))
            network -= e->hardware->nccl.net_latency; /* PAT is no longer charged for a flush */
        return depth * network / 3.5 + e->ranks * 2.8;
    }
}

cp_nccl_line cp_nccl_estimate_line(const cp_topology *topology, const cp_nccl_setup *setup,
                                   cp_collective collective, cp_nccl_algorithm algorithm,
                                   cp_protocol protocol)
{
    const entry e = {topology,
                     topology->hardware,
                     setup,
                     collective,
                     algorithm,
                     protocol,
                     topology->shape.ranks,
                     topology->domains};

    if (e.ranks == 1 || !is_offered(&e))
        return (cp_nccl_line){0, 0};
    return (cp_nccl_line){latency_table[algorithm].base[protocol] + hops_latency(&e), rate_of(&e)};
}

/* Returns for how many powers of two, from 64 B, NCCL lowers an algorithm's bandwidth. */
static int dip_sizes(const cp_hardware *hardware, int version, cp_nccl_algorithm algorithm)
{
    if (algorithm == CP_NCCL_TREE)
        return DIP_SIZES - 1;
    if (algorithm == CP_NCCL_NVLS_TREE && hardware->accelerator.sm >= 100 &&
        hardware->host.cpu != CP_CPU_ARM && version >= CP_NCCL(2, 29, 0))
        return DIP_SIZES;
    return 0;
}

/* The plateau: once every step of ring/simple carries data, each takes longer. Returns the factor
 * on its latency. */
static double plateau(const cp_topology *topology, const cp_nccl_setup *setup,
                      cp_collective collective, uint64_t bytes)
{
    const cp_hardware *hardware = topology->hardware;
    const int ranks = topology->shape.ranks;
    const uint64_t share = bytes / ((uint64_t)setup->channels * (uint64_t)ranks);
    const bool allreduce = collective == CP_ALLREDUCE;

    if (share < 64 || collective == CP_BROADCAST || collective == CP_REDUCE)
        return 1;
    if (topology->domains > 1)
        return !allreduce ? 1 : hardware->accelerator.sm < 80 ? 1.9 : 1.4;
    if (setup->version < CP_NCCL(2, 31, 0) || hardware->accelerator.sm < 100 ||
        hardware->scale_up.kind == CP_SCALE_UP_PCIE)
        return 1;
    if (setup->version < CP_NCCL(2, 32, 0))
        return allreduce ? 1 : 1.4;

    /* In 2.32 it is nothing for a ring of one step, and each further step adds three quarters of
     * what is missing. A quarter of it fades between shares of 256 and 512 KiB. */
    const int steps = (allreduce ? 2 : 1) * (ranks - 1);
    const double missing = steps > 16 ? 0 : 1.0 / (double)(1U << (unsigned)(2 * (steps - 1)));
    const double faded = share > 256 * CP_KIB ? lesser(1, (double)share / (256 * CP_KIB) - 1) : 0;

    return 1 + (1 - missing) * (0.4 - 0.1 * faded);
}

double cp_nccl_estimate(const cp_topology *topology, const cp_nccl_setup *setup,
                        cp_collective collective, cp_nccl_algorithm algorithm, cp_protocol protocol,
                        uint64_t bytes)
{
    bool simple_ring = algorithm == CP_NCCL_RING && protocol == CP_SIMPLE;
    cp_nccl_line line = cp_nccl_estimate_line(topology, setup, collective, algorithm, protocol);
    int size = floor_log2(bytes / 64);

    if (topology->shape.ranks == 1)
        return simple_ring && collective != CP_ALLTOALL && collective != CP_SENDRECV ? 0 : -1;
    if (line.rate <= 0)
        return -1;
    if (size >= 0 && size < dip_sizes(topology->hardware, setup->version, algorithm))
        line.rate *= tree_dip[protocol][size] / 10.0;
    if (simple_ring)
        line.latency *= plateau(topology, setup, collective, bytes);
    if (algorithm == CP_NCCL_PAT && topology->ranks_per_domain > 1)
        return CP_NCCL_OPT_IN;
    return line.latency + (double)bytes / line.rate;
}

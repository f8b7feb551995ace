#include "model/tiers.h"

#include "model/algorithms/binary_tree.h"
#include "model/cost.h"

/* Counts the edges of both trees that join a domain to others outside first to end - 1. */
static int edges_out(int domains, int domain, int first, int end)
{
    int edges = 0;

    for (int which = 0; which < 2; which++) {
        cp_tree_links links = cp_binary_tree(domains, which, domain);

        edges += links.parent >= 0 && (links.parent < first || links.parent >= end);
        for (int i = 0; i < links.child_count; i++)
            edges += links.children[i] < first || links.children[i] >= end;
    }
    return edges;
}

/* Each edge carries the data once in each direction. The busiest domain has three edges in one tree
 * and one in the other, or fewer if the trees are small. */
static double tree_streams(int domains, int per_leaf)
{
    int most = 0;

    for (int first = 0; first < domains; first += per_leaf) {
        int edges = 0;

        for (int domain = first; domain < first + per_leaf && domain < domains; domain++)
            edges += edges_out(domains, domain, first, first + per_leaf);
        most = edges > most ? edges : most;
    }
    return cp_min(per_leaf, most / cp_min(4, domains));
}

cp_tiers cp_tiers_of(const cp_topology *topology)
{
    const cp_hardware *hardware = topology->hardware;
    int per_leaf = hardware->network.nodes_per_leaf / hardware->scale_up.nodes;
    cp_tiers tiers = {.domains_per_leaf = topology->domains};

    if (topology->domains == 1)
        return tiers;
    if (hardware->network.nodes_per_leaf > 0)
        tiers.domains_per_leaf =
            per_leaf > 1 && hardware->network.placement == CP_PLACEMENT_PACKED ? per_leaf : 1;
    if (topology->domains > tiers.domains_per_leaf && hardware->network.oversubscription > 1) {
        cp_node_links links = cp_node_links_of(hardware);

        tiers.uplinks = tiers.domains_per_leaf * links.nic_rate /
                        hardware->network.oversubscription /
                        cp_min(links.nic_rate, links.pcie_rate);
        tiers.tree_streams = tree_streams(topology->domains, tiers.domains_per_leaf);
    }
    tiers.forwards =
        hardware->network.rail_only && cp_adapter_of(hardware, topology->ranks_per_node - 1) > 0;
    tiers.unmeasured = tiers.uplinks > 0 || tiers.forwards;
    return tiers;
}

/* Returns how much longer a step takes in which so many adapters' traffic leaves a leaf. */
static double slowdown_of(const cp_tiers *tiers, double streams)
{
    return cp_max(1, streams / tiers->uplinks);
}

/* A round waits for the one before, so the near rounds cannot make up for the far ones. */
static double slowdown_of_rounds(const cp_topology *topology, cp_traffic_pattern traffic)
{
    int domains = topology->domains;
    int per_leaf = topology->tiers.domains_per_leaf;
    double time = 0;
    double data = 0;

    for (int distance = 1; distance < domains; distance *= 2) {
        int blocks = (domains + distance - 1) / (2 * distance);
        double streams = cp_min(distance, domains - distance);

        if (traffic == CP_TRAFFIC_HALVING) {
            /* Partners lie in aligned runs, which a leaf holds whole or cuts at both its ends. */
            blocks = distance;
            streams = per_leaf % (2 * distance) == 0 ? 0 : cp_min(2 * distance, domains - per_leaf);
        }
        time += blocks * slowdown_of(&topology->tiers, cp_min(streams, per_leaf));
        data += blocks;
    }
    return time / data;
}

static double slowdown(const cp_topology *topology, cp_traffic_pattern traffic)
{
    const cp_tiers *tiers = &topology->tiers;
    double domains = topology->domains;
    double per_leaf = tiers->domains_per_leaf;

    switch (traffic) {
    case CP_TRAFFIC_DIRECT:
        return slowdown_of(tiers, per_leaf * (domains - per_leaf) / (domains - 1));
    case CP_TRAFFIC_RING:
        return slowdown_of(tiers, 1);
    case CP_TRAFFIC_TREE:
        return slowdown_of(tiers, tiers->tree_streams);
    default:
        return slowdown_of_rounds(topology, traffic);
    }
}

/* In all-to-all a rank hands what is for another rail to the rank on that rail, as NCCL's PXN does.
 * Rings and trees keep to one rail, and send/receive forwards over links that are otherwise idle.
 */
static void forward_between_rails(cp_topology *topology)
{
    double rails = cp_adapter_of(topology->hardware, topology->ranks_per_node - 1) + 1;
    double local = topology->ranks_per_domain - 1;
    double forwarded = (topology->shape.ranks - topology->ranks_per_domain) * (rails - 1) / rails;

    topology->scale_up_rate *= local / (local + forwarded);
}

void cp_tiers_limit(cp_topology *topology, cp_traffic_pattern traffic, cp_collective collective)
{
    if (topology->tiers.uplinks > 0) {
        double factor = slowdown(topology, collective == CP_SENDRECV ? CP_TRAFFIC_RING : traffic);

        topology->adapter_rate /= factor;
        if (factor > 1)
            topology->adapter_limit = "leaf uplinks";
    }
    if (topology->tiers.forwards && collective == CP_ALLTOALL)
        forward_between_rails(topology);
}

const char *cp_tiers_obstacle(const cp_topology *topology, cp_collective collective)
{
    if (topology->tiers.forwards && topology->hardware->scale_up.kind == CP_SCALE_UP_PCIE &&
        (collective == CP_ALLTOALL || collective == CP_SENDRECV))
        return "no switch joins the rails (network.rail_only), and NCCL forwards between them only "
               "over NVLink";
    return NULL;
}

const char *cp_tiers_note(const cp_topology *topology)
{
    const cp_hardware *hardware = topology->hardware;

    if (topology->domains == 1 || hardware->network.oversubscription <= 1)
        return topology->tiers.forwards ? "rail-only fabrics are modelled but not measured" : "";
    if (hardware->network.nodes_per_leaf == 0)
        return "assumes that the nodes are under different leaves; oversubscription costs "
               "nothing if they share one, so state network.nodes_per_leaf";
    if (topology->tiers.uplinks == 0)
        return "assumes that the nodes share one leaf; if they may not, set network.placement to "
               "scattered";
    if (topology->tiers.domains_per_leaf == 1)
        return "assumes that all traffic leaves its leaf; switch tiers are modelled but not "
               "measured";
    return "assumes that the ranks fill one leaf after another; switch tiers are modelled but not "
           "measured";
}

#include "model/topology.h"

#include <math.h>

#include "model/tiers.h"

#define TORUS_LINKS 4 /* both ways in two dimensions */

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

int cp_cores_per_chip(const cp_hardware *hardware)
{
    return hardware->accelerator.cores > 1 ? hardware->accelerator.cores : 1;
}

int cp_chip_count(const cp_hardware *hardware)
{
    return hardware->accelerator.count / cp_cores_per_chip(hardware);
}

static int adapter_count(const cp_hardware *hardware)
{
    return min(hardware->network.nics, cp_chip_count(hardware));
}

int cp_adapter_of(const cp_hardware *hardware, int accelerator)
{
    return accelerator * adapter_count(hardware) / hardware->accelerator.count;
}

/* How many adapters lie next to a node's first accelerators. */
static int adapters_of_first(const cp_hardware *hardware, int accelerators)
{
    return cp_adapter_of(hardware, accelerators - 1) + 1;
}

static int scale_up_links(const cp_hardware *hardware)
{
    int peers = cp_chip_count(hardware) * hardware->scale_up.nodes - 1;

    if (peers > 0 && hardware->scale_up.kind == CP_SCALE_UP_NVLINK)
        return peers;
    if (peers > 0 && hardware->scale_up.kind == CP_SCALE_UP_TORUS)
        return TORUS_LINKS;
    return 1;
}

cp_node_links cp_node_links_of(const cp_hardware *hardware)
{
    cp_node_links links = {
        .adapters = adapter_count(hardware),
        .pcie_rate = hardware->host.pcie_bandwidth > 0 ? hardware->host.pcie_bandwidth : INFINITY,
        .scale_up_links = scale_up_links(hardware),
    };

    links.rails = (double)hardware->network.nics / links.adapters;
    links.nic_rate = links.rails * hardware->network.bandwidth;
    links.fabric_rate = links.nic_rate;
    if (hardware->network.nodes_per_leaf == 0)
        links.fabric_rate /= hardware->network.oversubscription;
    links.scale_up_link_rate = hardware->scale_up.bandwidth / links.scale_up_links;
    if (hardware->scale_up.kind == CP_SCALE_UP_PCIE)
        links.scale_up_link_rate = fmin(links.scale_up_link_rate, links.pcie_rate);
    return links;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

static cp_status check_ranks(cp_shape shape, int per_node, cp_error *err)
{
    int most = per_node / shape.groups * shape.nodes;

    if (shape.ranks < 0)
        return cp_fail(err, CP_ERR_INPUT, "ranks: expected 1 to %d, got %d", most, shape.ranks);
    if (shape.ranks > most && shape.groups > 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "ranks: %d groups of %d do not fit on %d node%s of %d accelerators; "
                       "expected at most %d in each",
                       shape.groups, shape.ranks, shape.nodes, plural(shape.nodes), per_node, most);
    if (shape.ranks > most)
        return cp_fail(err, CP_ERR_INPUT,
                       "ranks: %d do not fit on %d node%s of %d accelerator%s; expected at most %d",
                       shape.ranks, shape.nodes, plural(shape.nodes), per_node, plural(per_node),
                       most);
    if (shape.ranks > 0 && shape.ranks < shape.nodes)
        return cp_fail(err, CP_ERR_INPUT,
                       "ranks: %d cannot cover %d nodes; expected the total over all nodes, "
                       "from %d to %d",
                       shape.ranks, shape.nodes, shape.nodes, most);
    if (shape.ranks % shape.nodes != 0) {
        int below = shape.ranks - shape.ranks % shape.nodes;

        return cp_fail(err, CP_ERR_INPUT,
                       "ranks: %d do not spread evenly over %d nodes; the nearest that do are %d "
                       "and %d",
                       shape.ranks, shape.nodes, below, below + shape.nodes);
    }
    return CP_OK;
}

static cp_status check_shape(cp_shape shape, int per_node, cp_error *err)
{
    if (shape.nodes < 1 || shape.nodes > CP_MAX_NODES)
        return cp_fail(err, CP_ERR_INPUT, "nodes: expected 1 to %d, got %d", CP_MAX_NODES,
                       shape.nodes);
    if (shape.groups < 1 || shape.groups > per_node)
        return cp_fail(err, CP_ERR_INPUT,
                       "groups: expected 1 to %d, as each needs an accelerator on every node, "
                       "got %d",
                       per_node, shape.groups);
    return check_ranks(shape, per_node, err);
}

static void place_ranks(cp_topology *topology)
{
    const cp_hardware *hardware = topology->hardware;
    cp_shape *shape = &topology->shape;

    if (shape->ranks == 0)
        shape->ranks = hardware->accelerator.count / shape->groups * shape->nodes;
    topology->ranks_per_node = shape->ranks / shape->nodes;
    topology->domains = divide_up(shape->nodes, hardware->scale_up.nodes);
    topology->nodes_per_domain = divide_up(shape->nodes, topology->domains);
    topology->ranks_per_domain = topology->nodes_per_domain * topology->ranks_per_node;
}

/* Direct links to accelerators outside the communicator lie idle. */
static void find_scale_up(cp_topology *topology, const cp_node_links *links)
{
    int peers = topology->ranks_per_domain > 1 ? topology->ranks_per_domain - 1 : 1;

    topology->peer_rate = links->scale_up_link_rate;
    topology->scale_up_rate = links->scale_up_link_rate * min(peers, links->scale_up_links);
}

static void find_adapters(cp_topology *topology, const cp_node_links *links)
{
    const cp_hardware *hardware = topology->hardware;
    int groups = topology->shape.groups;
    int own = adapters_of_first(hardware, topology->ranks_per_node);
    int in_use = adapters_of_first(hardware, topology->ranks_per_node * groups);
    double share = fmin(1, (double)in_use / groups);
    /* An adapter on the border of two groups counts for neither, unless they have no other. */
    int whole = min(own, in_use > groups ? in_use / groups : 1);

    topology->adapters = whole * (topology->shape.nodes / topology->domains);
    topology->rails = links->rails;
    topology->adapter_rate = share * fmin(links->fabric_rate, links->pcie_rate);
    if (links->pcie_rate < links->fabric_rate)
        topology->adapter_limit = "PCIe";
    else if (links->fabric_rate < links->nic_rate)
        topology->adapter_limit = "oversubscribed fabric";
    else
        topology->adapter_limit = share < 1 ? "NIC shared among groups" : "NIC";
}

cp_status cp_topology_init(const cp_hardware *hardware, cp_shape shape, cp_topology *topology,
                           cp_error *err)
{
    cp_status status = check_shape(shape, hardware->accelerator.count, err);
    if (status != CP_OK)
        return status;

    cp_node_links links = cp_node_links_of(hardware);

    *topology = (cp_topology){.hardware = hardware, .shape = shape};
    place_ranks(topology);
    find_scale_up(topology, &links);
    find_adapters(topology, &links);
    topology->tiers = cp_tiers_of(topology);
    return CP_OK;
}

int cp_kind_order(cp_collective a, cp_shape a_shape, cp_collective b, cp_shape b_shape)
{
    const int keys[] = {(int)a - (int)b, a_shape.nodes - b_shape.nodes,
                        a_shape.ranks - b_shape.ranks, a_shape.groups - b_shape.groups};

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* Works out the figures of a platform from a topology. Every assumption is made in this file. */
#include "hwdb/import/figures.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

#define GIGABIT (CP_GB_PER_S / 8)
#define MOST_NVLINKS 18 /* on any GPU so far */
#define NEWEST_SM 103   /* whose NVLink rate is known */

cp_status cp_imported_figures_set(cp_imported_figures *imported, const char *key, const char *value,
                                  const char *source, cp_error *err)
{
    size_t index = 0;

    if (cp_key_find(key, &index, err) != CP_OK ||
        cp_key_parse(&cp_keys[index], value, &imported->hardware, err) != CP_OK)
        return CP_ERR_INPUT;
    cp_key_show(&cp_keys[index], value, &imported->hardware, imported->figures[index].value);
    (void)snprintf(imported->figures[index].source, CP_VALUE_SIZE, "%s", source);
    return CP_OK;
}

/* Returns a figure's source, or NULL if the figure is not set yet. */
static const char *source_of(const cp_imported_figures *imported, const char *key)
{
    size_t index = 0;
    cp_error ignored;

    if (cp_key_find(key, &index, &ignored) != CP_OK || !*imported->figures[index].value)
        return NULL;
    return imported->figures[index].source;
}

/* The first offer that the key accepts stands, so the best evidence is offered first. */
CP_PRINTF(4, 5)
static void offer(cp_imported_figures *imported, const char *key, const char *value,
                  const char *source, ...)
{
    char text[CP_VALUE_SIZE];
    cp_error ignored;
    va_list arguments;

    va_start(arguments, source);
    (void)vsnprintf(text, sizeof text, source, arguments);
    va_end(arguments);
    if (!source_of(imported, key))
        (void)cp_imported_figures_set(imported, key, value, text, &ignored);
}

static cp_text whole(int value)
{
    return cp_format_number(value, 9);
}

static cp_text gigabits(double rate)
{
    cp_text text;

    (void)snprintf(text.text, sizeof text.text, "%.20s Gb/s",
                   cp_format_number(rate / GIGABIT, 6).text);
    return text;
}

/* The lesser of two figures, of which 0 is unknown. */
static double least(double a, double b)
{
    return a > 0 && b > 0 ? fmin(a, b) : fmax(a, b);
}

typedef struct {
    int links;      /* of the GPU that has fewest */
    bool switched;  /* they lead to a switch */
    bool connected; /* every GPU can reach every other by them */
    bool even;      /* with as many to each */
} nvlinks;

static bool all_connected(const cp_node_topology *topology)
{
    bool reached[CP_TOPOLOGY_MAX_GPUS] = {true};
    int queue[CP_TOPOLOGY_MAX_GPUS] = {0};
    int count = 1;

    for (int next = 0; next < count; next++) {
        for (int peer = 0; peer < topology->gpu_count; peer++) {
            if (!reached[peer] && topology->gpus[queue[next]].peer_links[peer]) {
                reached[peer] = true;
                queue[count++] = peer;
            }
        }
    }
    return count == topology->gpu_count;
}

static nvlinks find_nvlinks(const cp_node_topology *topology)
{
    int bond = topology->gpus[0].peer_links[1];
    int to_switch = topology->gpus[0].switch_links;
    nvlinks found = {.even = true};

    for (int i = 0; i < topology->gpu_count; i++) {
        int links = 0;

        for (int peer = 0; peer < topology->gpu_count; peer++) {
            links += topology->gpus[i].peer_links[peer];
            found.even &= peer == i || topology->gpus[i].peer_links[peer] == bond;
        }
        found.links = (int)least(found.links, links);
        to_switch = (int)fmin(to_switch, topology->gpus[i].switch_links);
    }
    found.connected = found.links > 0 && all_connected(topology);
    /* A matrix shows all of a GPU's links beside every peer if they lead to a switch. */
    if (topology->links_to_peers && found.even && found.links > MOST_NVLINKS)
        to_switch = bond;
    return to_switch ? (nvlinks){to_switch, true, true, true} : found;
}

static double gpu_pcie_rate(const cp_node_topology *topology)
{
    double rate = 0;

    for (int i = 0; i < topology->gpu_count; i++)
        rate = least(rate, topology->gpus[i].pcie_rate);
    return rate;
}

static void add_accelerator(cp_imported_figures *imported, const cp_node_topology *topology,
                            nvlinks nv)
{
    static const char key[] = "accelerator.sm";
    double pcie = gpu_pcie_rate(topology);
    int sm = 0;
    bool mixed = false;

    offer(imported, "accelerator.count", whole(topology->gpu_count).text, "%s", topology->format);
    for (int i = 0; i < topology->gpu_count; i++) {
        mixed |= topology->gpus[i].sm != topology->gpus[0].sm;
        sm = (int)least(sm, topology->gpus[i].sm);
    }
    if (sm)
        offer(imported, key, whole(sm).text, "%s",
              mixed ? "assumed, the oldest of GPUs that differ" : topology->format);
    if (nv.links == MOST_NVLINKS && topology->coherent)
        offer(imported, key, "100",
              "assumed, from 18 NVLinks and coherent memory; GH200 is 90, GB300 103");
    if (pcie > cp_pcie_rate(32, 16))
        offer(imported, key, "100", "assumed, Blackwell, the oldest with PCIe 6; B300 is 103");
    if (nv.links == MOST_NVLINKS)
        offer(imported, key, "90", "assumed, the oldest with 18 NVLinks; B200 is 100, B300 103");
    if (nv.links == 6)
        offer(imported, key, "70", "assumed, from 6 NVLinks");
    if (nv.links == 12)
        offer(imported, key, "80", "assumed, from 12 NVLinks");
    if (pcie > cp_pcie_rate(16, 16))
        offer(imported, key, "90", "assumed, the oldest with PCIe 5");
    offer(imported, key, "80", "assumed; the topology does not name the GPU");
}

static void add_scale_up_kind(cp_imported_figures *imported, const cp_node_topology *topology,
                              nvlinks nv)
{
    static const char key[] = "scale_up.kind";

    if (!topology->links_listed && topology->gpu_count >= 8)
        offer(imported, key, "nvswitch",
              "assumed, as on most nodes of 8 GPUs; the file has only the PCI tree");
    else if (!topology->links_listed)
        offer(imported, key, "pcie", "assumed; the file has only the PCI tree");
    else if (nv.switched)
        offer(imported, key, "nvswitch", "%s", topology->format);
    else if (!nv.links)
        offer(imported, key, "pcie", "%s", topology->format);
    else if (!nv.connected)
        offer(imported, key, "pcie", "assumed, as NVLink joins only some of the GPUs");
    else if (!nv.even)
        offer(imported, key, "nvlink", "assumed to be a full mesh, though the pairs differ");
    else if (topology->links_to_peers && topology->gpu_count == 2)
        offer(imported, key, "nvlink", "assumed; between two GPUs a switch would look the same");
    else
        offer(imported, key, "nvlink", "%s", topology->format);
}

/* Returns the rate of one NVLink in one direction. */
static double nvlink_rate(int sm)
{
    if (sm == 86)
        return 14 * CP_GB_PER_S;
    if (sm < 70)
        return 20 * CP_GB_PER_S;
    return (sm < 100 ? 25 : 50) * CP_GB_PER_S;
}

static void add_scale_up(cp_imported_figures *imported, const cp_node_topology *topology,
                         nvlinks nv)
{
    static const char key[] = "scale_up.bandwidth";
    const cp_hardware *hardware = &imported->hardware;
    int sm = hardware->accelerator.sm;
    int usual_links = sm < 90 ? 12 : MOST_NVLINKS;
    int links = nv.links ? nv.links : usual_links;
    const char *sm_source = source_of(imported, "accelerator.sm");
    bool known = nv.links && sm <= NEWEST_SM && sm_source && !strstr(sm_source, "assumed");

    add_scale_up_kind(imported, topology, nv);
    if (hardware->scale_up.kind != CP_SCALE_UP_PCIE)
        offer(imported, key, cp_format_rate(links * nvlink_rate(sm)).text,
              "%s%d NVLinks at the %s of SM%d", known ? "" : "assumed, ", links,
              cp_format_rate(nvlink_rate(sm)).text, sm);
    if (hardware->host.pcie_bandwidth > 0)
        offer(imported, key, cp_format_rate(hardware->host.pcie_bandwidth).text,
              "the GPUs' PCIe links");
    offer(imported, key, "31.5 GB/s", "assumed, PCIe 4 x16");

    if (hardware->scale_up.kind != CP_SCALE_UP_NVSWITCH)
        return;
    if (topology->hosts > 1)
        offer(imported, "scale_up.nodes", whole(topology->hosts).text,
              "assumed, the hosts in the dump; the domain may have more");
    if (topology->coherent)
        offer(imported, "scale_up.nodes", "1",
              "assumed; one tray does not show its NVLink domain, which is 18 in an NVL72 rack");
}

/* The most GPUs under one switch. nvidia-smi hides that behind NVLink, but their NICs show it. */
static int gpus_per_switch(const cp_node_topology *topology)
{
    int most = 1;

    for (int i = 0; i < topology->gpu_count; i++) {
        int count = 0;

        for (int peer = 0; peer < topology->gpu_count; peer++) {
            bool near = peer == i || topology->gpus[i].to_gpu[peer] != CP_APART;

            for (int nic = 0; nic < topology->nic_count && !near; nic++)
                near = topology->gpus[i].to_nic[nic] != CP_APART &&
                       topology->gpus[peer].to_nic[nic] != CP_APART;
            count += near;
        }
        most = count > most ? count : most;
    }
    return most;
}

/* Returns how near a NIC is to its nearest GPU. */
static cp_nearness nearness_of(const cp_node_topology *topology, int nic)
{
    cp_nearness nearest = CP_APART;

    for (int i = 0; i < topology->gpu_count; i++)
        if (topology->gpus[i].to_nic[nic] > nearest)
            nearest = topology->gpus[i].to_nic[nic];
    return nearest;
}

static void add_host(cp_imported_figures *imported, const cp_node_topology *topology, nvlinks nv)
{
    cp_nearness nearest = CP_APART;
    int count = imported->hardware.accelerator.count;
    int per_switch = gpus_per_switch(topology);

    if (topology->cpu)
        offer(imported, "host.cpu", topology->cpu, "%s", topology->format);
    if (topology->coherent)
        offer(imported, "host.cpu", "arm",
              "assumed, as the GPUs' memory is coherent with the CPU's");
    offer(imported, "host.cpu", "intel", "assumed; the topology does not name the CPU");
    if (topology->numa_nodes)
        offer(imported, "host.sockets", topology->numa_nodes == 1 ? "1" : "2",
              "assumed, from %d NUMA node%s", topology->numa_nodes,
              topology->numa_nodes == 1 ? "" : "s");
    if (gpu_pcie_rate(topology) > 0)
        offer(imported, "host.pcie_bandwidth", cp_format_rate(gpu_pcie_rate(topology)).text, "%s",
              topology->format);

    for (int nic = 0; nic < topology->nic_count; nic++)
        if (nearness_of(topology, nic) > nearest)
            nearest = nearness_of(topology, nic);
    bool hidden = topology->links_to_peers && nv.links && nearest == CP_APART;

    offer(imported, "host.accelerators_per_switch",
          whole(per_switch < count ? per_switch : count).text, "%s",
          hidden ? "assumed; NVLink hides the GPUs' PCIe paths" : topology->format);
    if (nearest != CP_APART)
        offer(imported, "host.nested_switches", nearest == CP_NESTED_SWITCHES ? "true" : "false",
              "%s", topology->format);
}

/* Above zero if collectives would sooner use NIC a than NIC b. */
static double compare_nics(const cp_node_topology *topology, int a, int b)
{
    const cp_topology_nic *x = &topology->nics[a], *y = &topology->nics[b];
    bool x_near = nearness_of(topology, a) != CP_APART,
         y_near = nearness_of(topology, b) != CP_APART;

    if (x->rate != y->rate)
        return x->rate - y->rate;
    if (x_near != y_near)
        return x_near - y_near;
    /* Away from the GPUs, a card with two ports usually serves storage. */
    return x_near ? 0 : y->multi_port - x->multi_port;
}

static void add_network_kind(cp_imported_figures *imported, const cp_node_topology *topology,
                             const cp_topology_nic *nic)
{
    static const char key[] = "network.kind";
    static const struct {
        const char *prefix, *kind;
    } names[] = {{"rdmap", "efa"}, {"efa", "efa"}, {"roce", "roce"}, {"bnxt", "roce"},
                 {"en", "tcp"},    {"eth", "tcp"}, {"bond", "tcp"},  {"ib", "infiniband"}};

    if (nic->infiniband)
        offer(imported, key, "infiniband", "%s, the NICs' PCI class", topology->format);
    for (size_t i = 0; i < CP_COUNT(names); i++)
        if (strncmp(nic->name, names[i].prefix, strlen(names[i].prefix)) == 0)
            offer(imported, key, names[i].kind, "assumed, from the name %s", nic->name);
    if (nic->amazon)
        offer(imported, key, "efa", "assumed, from the NICs' PCI vendor");
    if (nic->ethernet)
        offer(imported, key, "roce",
              "assumed, from the NICs' PCI class, Ethernet; EFA has that too");
    offer(imported, key, "infiniband", "assumed; RoCE would look the same");
}

static void add_network_rate(cp_imported_figures *imported, const cp_node_topology *topology,
                             const cp_topology_nic *nic)
{
    static const char key[] = "network.bandwidth";
    double rate = 800 * GIGABIT;

    if (nic->rate > 0)
        offer(imported, key, gigabits(nic->rate).text, "%s", topology->format);
    while (rate > nic->pcie_rate && rate > 25 * GIGABIT)
        rate /= 2;
    if (nic->pcie_rate > 0)
        offer(imported, key, gigabits(rate).text,
              "assumed, the fastest usual rate that fits the NICs' PCIe links");
    offer(imported, key, imported->hardware.accelerator.sm < 90 ? "200 Gb/s" : "400 Gb/s",
          "assumed, usual beside this generation of GPU; the topology has no rates");
}

static void add_network(cp_imported_figures *imported, const cp_node_topology *topology)
{
    int best = 0, count = 0;

    if (topology->nic_count == 0) {
        offer(imported, "network.kind", "tcp", "assumed; the topology lists no NIC");
        offer(imported, "network.nics", "1", "assumed; the topology lists no NIC");
        offer(imported, "network.bandwidth", "10 Gb/s", "assumed; the topology lists no NIC");
        return;
    }
    for (int i = 0; i < topology->nic_count; i++)
        if (compare_nics(topology, i, best) > 0)
            best = i;
    for (int i = 0; i < topology->nic_count; i++)
        count += compare_nics(topology, i, best) == 0;
    const cp_topology_nic *nic = &topology->nics[best];

    if (count < topology->nic_count)
        offer(imported, "network.nics", whole(count).text,
              "assumed, the %d of %d NICs that look meant for the GPUs", count,
              topology->nic_count);
    offer(imported, "network.nics", whole(count).text, "%s", topology->format);
    add_network_kind(imported, topology, nic);
    add_network_rate(imported, topology, nic);
    if (nic->gpudirect || nic->no_gpudirect)
        offer(imported, "network.gpudirect",
              nic->gpudirect && !topology->gpus[0].no_gpudirect ? "true" : "false", "%s",
              topology->format);
}

void cp_imported_figures_complete(cp_imported_figures *imported, const cp_node_topology *topology)
{
    nvlinks nv = find_nvlinks(topology);

    add_accelerator(imported, topology, nv);
    add_host(imported, topology, nv);
    add_scale_up(imported, topology, nv);
    add_network(imported, topology);
}

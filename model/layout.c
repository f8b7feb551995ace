#include "model/layout.h"

#include <math.h>
#include <stdlib.h>

/* The links are walked twice: to count them, and then to store them. */
typedef struct {
    const cp_hardware *hardware;
    cp_node_links rates;
    cp_layout layout;
} builder;

const char *cp_part_kind_name(cp_part_kind kind)
{
    static const char *const names[CP_PART_KIND_COUNT] = {
        [CP_PART_SOCKET] = "socket",           [CP_PART_PCIE_SWITCH] = "PCIe switch",
        [CP_PART_ACCELERATOR] = "accelerator", [CP_PART_SCALE_UP_SWITCH] = "scale-up switch",
        [CP_PART_ADAPTER] = "adapter",         [CP_PART_NIC] = "NIC",
        [CP_PART_NETWORK] = "network",
    };

    return names[kind];
}

static cp_part part(cp_part_kind kind, int index)
{
    return (cp_part){kind, index};
}

static cp_part add_part(builder *build, cp_part_kind kind)
{
    return part(kind, build->layout.part_count[kind]++);
}

static void join(builder *build, cp_link_kind kind, cp_part a, cp_part b, double rate)
{
    cp_layout *layout = &build->layout;

    if (layout->links)
        layout->links[layout->link_count] = (cp_link){kind, a, b, rate};
    layout->link_count++;
}

/* The cores of one chip share its link, and so its switch. */
static int accelerators_per_switch(const cp_hardware *hardware)
{
    int cores = cp_cores_per_chip(hardware);

    return (hardware->host.accelerators_per_switch + cores - 1) / cores * cores;
}

static void add_host(builder *build)
{
    const cp_hardware *hardware = build->hardware;
    int sockets = hardware->host.sockets;
    int switches = (hardware->accelerator.count - 1) / accelerators_per_switch(hardware) + 1;

    for (int i = 0; i < sockets; i++) {
        cp_part socket = add_part(build, CP_PART_SOCKET);

        for (int other = 0; other < i; other++)
            join(build, CP_LINK_SOCKET, part(CP_PART_SOCKET, other), socket, INFINITY);
    }
    for (int i = 0; i < switches; i++)
        join(build, CP_LINK_PCIE, part(CP_PART_SOCKET, i * sockets / switches),
             add_part(build, CP_PART_PCIE_SWITCH), build->rates.pcie_rate);
}

/* Adds a device under the switch of an accelerator. */
static void plug_in(builder *build, cp_part_kind kind, int accelerator)
{
    const cp_hardware *hardware = build->hardware;
    cp_part above = part(CP_PART_PCIE_SWITCH, accelerator / accelerators_per_switch(hardware));

    if (hardware->host.nested_switches) {
        cp_part nested = add_part(build, CP_PART_PCIE_SWITCH);

        join(build, CP_LINK_PCIE, above, nested, build->rates.pcie_rate);
        above = nested;
    }
    join(build, CP_LINK_PCIE, above, add_part(build, kind), build->rates.pcie_rate);
}

static void add_devices(builder *build)
{
    const cp_hardware *hardware = build->hardware;

    for (int i = 0; i < hardware->accelerator.count; i++) {
        if (i % cp_cores_per_chip(hardware) == 0)
            plug_in(build, CP_PART_ACCELERATOR, i);
        if (cp_adapter_of(hardware, i) == build->layout.part_count[CP_PART_ADAPTER])
            plug_in(build, CP_PART_ADAPTER, i);
    }
}

static void join_accelerators(builder *build, int a, int b)
{
    join(build, CP_LINK_SCALE_UP, part(CP_PART_ACCELERATOR, a), part(CP_PART_ACCELERATOR, b),
         build->rates.scale_up_link_rate);
}

/* The torus is the squarest grid. A single row is wired twice, so every accelerator keeps its four
 * links. */
static void add_torus(builder *build, int count)
{
    int rows = (int)sqrt(count);

    while (count % rows != 0)
        rows--;

    int width = count / rows;

    for (int i = 0; i < count && count > 1; i++) {
        int right = i - i % width + (i + 1) % width;

        join_accelerators(build, i, right);
        join_accelerators(build, i, rows > 1 ? (i + width) % count : right);
    }
}

static void add_scale_up(builder *build)
{
    int count = cp_chip_count(build->hardware);

    switch (build->hardware->scale_up.kind) {
    case CP_SCALE_UP_NVSWITCH:
    case CP_SCALE_UP_SWITCH: {
        cp_part hub = add_part(build, CP_PART_SCALE_UP_SWITCH);

        for (int i = 0; i < count; i++)
            join(build, CP_LINK_SCALE_UP, part(CP_PART_ACCELERATOR, i), hub,
                 build->rates.scale_up_link_rate);
        break;
    }
    case CP_SCALE_UP_NVLINK:
        for (int i = 0; i < count; i++)
            for (int peer = i + 1; peer < count; peer++)
                join_accelerators(build, i, peer);
        break;
    case CP_SCALE_UP_TORUS:
        add_torus(build, count);
        break;
    case CP_SCALE_UP_PCIE:
        break;
    }
}

/* Cut every NIC into as many slices as there are adapters, and deal the slices out in order. Each
 * adapter then has the same rate, even where it has no whole number of NICs. */
static void add_network(builder *build)
{
    int nics = build->hardware->network.nics;
    int adapters = build->rates.adapters;
    cp_part network = add_part(build, CP_PART_NETWORK);

    for (int i = 0; i < nics; i++) {
        cp_part nic = add_part(build, CP_PART_NIC);

        for (int slice = i * adapters, end = slice + adapters; slice < end;) {
            int adapter = slice / nics;
            int next = (adapter + 1) * nics < end ? (adapter + 1) * nics : end;

            join(build, CP_LINK_RAIL, part(CP_PART_ADAPTER, adapter), nic,
                 build->rates.nic_rate * (next - slice) / nics);
            slice = next;
        }
        join(build, CP_LINK_NETWORK, nic, network, build->rates.fabric_rate / build->rates.rails);
    }
}

static cp_layout walk(const cp_hardware *hardware, cp_link *links)
{
    builder build = {hardware, cp_node_links_of(hardware), {.links = links}};

    add_host(&build);
    add_devices(&build);
    add_scale_up(&build);
    add_network(&build);
    return build.layout;
}

cp_status cp_layout_init(const cp_hardware *hardware, cp_layout *layout, cp_error *err)
{
    cp_link *links = calloc(walk(hardware, NULL).link_count + 1, sizeof *links);

    if (!links)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for the layout of a node");
    *layout = walk(hardware, links);
    return CP_OK;
}

void cp_layout_free(cp_layout *layout)
{
    free(layout->links);
    *layout = (cp_layout){0};
}

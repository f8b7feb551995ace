/* The figures are those of NCCL's src/graph/topo.h and search.cc. */
#include "model/nccl/view.h"

#include <math.h>

#include "base/units.h"
#include "model/nccl/version.h"

#define ROUNDING 1e-9
#define PLENTY 1024

/* These are NCCL's speed arrays, in bytes per microsecond like every rate. */
static const double ampere_intra[] = {40e3, 30e3, 20e3, 18e3, 15e3, 12e3, 10e3,
                                      9e3,  7e3,  6e3,  5e3,  4e3,  3e3,  0};
static const double ampere_inter[] = {48e3, 30e3, 28e3, 24e3, 20e3, 18e3, 15e3, 12e3, 10e3, 9e3,
                                      7e3,  6e3,  5e3,  4e3,  3e3,  2400, 1200, 240,  120,  0};
static const double hopper_intra[] = {60e3, 50e3, 40e3, 30e3, 24e3, 20e3,
                                      15e3, 12e3, 11e3, 6e3,  3e3,  0};
static const double hopper_inter[] = {48e3, 45e3, 42e3, 40e3, 30e3, 24e3, 22e3, 20e3, 17500,
                                      15e3, 12e3, 6e3,  3e3,  2400, 1200, 240,  120,  0};
static const double blackwell_intra[] = {90e3, 80e3, 70e3, 60e3, 50e3, 45e3, 40e3,
                                         30e3, 24e3, 20e3, 19e3, 18e3, 0};
static const double blackwell_inter[] = {96e3, 86e3, 80e3, 48e3, 45100, 42e3, 40e3,
                                         30e3, 24e3, 22e3, 20e3, 17500, 15e3, 12e3,
                                         6e3,  3e3,  2400, 1200, 240,   120,  0};
static const double blackwell_intra_2_28[] = {90e3, 80e3, 70e3, 60e3, 50e3, 40e3,
                                              30e3, 24e3, 20e3, 19e3, 18e3, 0};
static const double blackwell_inter_2_28[] = {96e3, 48e3, 45100, 42e3, 40e3, 30e3, 24e3,
                                              22e3, 20e3, 17500, 15e3, 12e3, 6e3,  3e3,
                                              2400, 1200, 240,   120,  0};

typedef struct {
    int from_sm, from_version;
    double nvlink_datasheet, nvlink_planned; /* one link */
    cp_nccl_speeds intra, inter;
} generation;

/* The first row that applies is used. */
static const generation generations[] = {
    {100, CP_NCCL(2, 29, 0), 50e3, 40100, blackwell_intra, blackwell_inter},
    {100, 0, 50e3, 40100, blackwell_intra_2_28, blackwell_inter_2_28},
    {90, 0, 25e3, 20600, hopper_intra, hopper_inter},
    {0, 0, 25e3, 20e3, ampere_intra, ampere_inter},
};

/* These are the rates between sockets. Intel's is that of Sapphire Rapids. */
static const double socket_rates[] = {
    [CP_CPU_INTEL] = 22e3, [CP_CPU_AMD] = 16e3, [CP_CPU_ARM] = 6e3};

const double *cp_nccl_speed_at_most(cp_nccl_speeds speeds, double rate)
{
    while (speeds[0] > rate * (1 + ROUNDING) && speeds[1] > 0)
        speeds++;
    return speeds;
}

int cp_nccl_fit(double capacity, double rate)
{
    double count = capacity / rate + ROUNDING;

    return count < PLENTY ? (int)count : PLENTY;
}

static const generation *generation_of(int sm, int version)
{
    const generation *found = generations;

    while (sm < found->from_sm || version < found->from_version)
        found++;
    return found;
}

/* NCCL plans with 12 GB/s for PCIe 3 x16, and doubles that with the generation or the width. A
 * stated rate counts as the link of which it is at least 85%. */
static double planned_pcie(double rate)
{
    const double stated_per_planned = 0.85 * 15.75 / 12;
    double planned = 1.5 * CP_GB_PER_S;

    while (2 * planned * stated_per_planned <= rate && planned < PLENTY * CP_GB_PER_S)
        planned *= 2;
    return planned;
}

/* Returns the rate of the narrowest link on a ring through a node's first accelerators. */
static double planned_pcie_ring(const cp_hardware *hardware, int gpus, double link_rate)
{
    double rate = planned_pcie(link_rate);

    if (gpus > hardware->host.accelerators_per_switch && hardware->host.cpu == CP_CPU_INTEL)
        rate /= 1.2; /* an Intel root complex cuts peer traffic into small packets */
    if (gpus * hardware->host.sockets > hardware->accelerator.count)
        rate = fmin(rate, socket_rates[hardware->host.cpu]);
    return rate;
}

cp_nccl_view cp_nccl_view_of(const cp_topology *topology, int version)
{
    const cp_hardware *hardware = topology->hardware;
    const generation *gpu = generation_of(hardware->accelerator.sm, version);
    cp_node_links links = cp_node_links_of(hardware);
    int per_switch = hardware->host.accelerators_per_switch;
    /* Where GPUs with an adapter each share a switch, aws-ofi-nccl sets NCCL_NETDEVS_POLICY. */
    bool pinned = hardware->network.kind == CP_NETWORK_EFA && hardware->host.cpu != CP_CPU_ARM &&
                  per_switch > 1 && links.adapters == hardware->accelerator.count;
    cp_nccl_view view = {
        .sm = hardware->accelerator.sm,
        .gpus = topology->shape.nodes / topology->domains * topology->ranks_per_node,
        .networked = topology->domains > 1,
        .nvlink = hardware->scale_up.kind != CP_SCALE_UP_PCIE,
        .nvswitch = hardware->scale_up.kind == CP_SCALE_UP_NVSWITCH,
        .lanes = links.scale_up_links,
        .lane_rate = links.scale_up_link_rate * gpu->nvlink_planned / gpu->nvlink_datasheet,
        .nvlink_rate = gpu->nvlink_planned,
        .pcie_rate = planned_pcie(links.pcie_rate),
        .adapters = topology->adapters,
        .adapter_rate = fmin(links.nic_rate, planned_pcie(links.pcie_rate)),
        .pinned = pinned,
        .paired = !pinned && per_switch > 1 && topology->ranks_per_node % per_switch != 1,
        .intra_speeds = gpu->intra,
        .inter_speeds = gpu->inter,
    };

    if (view.lanes >= view.gpus)
        view.lanes = view.gpus > 1 ? view.gpus - 1 : 1;
    if (!view.nvlink)
        view.lane_rate = planned_pcie_ring(hardware, view.gpus, links.scale_up_link_rate);
    return view;
}

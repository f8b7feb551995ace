/* From what was surveyed to a platform's figures. All that is assumed is assumed here. */
#include "hwdb/import/draft.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

#define GIGABIT (CP_GB_PER_S / 8)
#define MOST_NVLINKS 18 /* on any GPU so far */
#define NEWEST_SM 103   /* whose NVLink rate is known */

cp_status cp_platform_draft_state(cp_platform_draft *draft, const char *key, const char *value,
                                  const char *source, cp_error *err)
{
    size_t index = 0;

    if (cp_key_find(key, &index, err) != CP_OK ||
        cp_key_parse(&cp_keys[index], value, &draft->hardware, err) != CP_OK)
        return CP_ERR_INPUT;
    cp_key_show(&cp_keys[index], value, &draft->hardware, draft->figures[index].value);
    (void)snprintf(draft->figures[index].source, CP_VALUE_SIZE, "%s", source);
    return CP_OK;
}

/* NULL until the figure is stated. */
static const char *source_of(const cp_platform_draft *draft, const char *key)
{
    size_t index = 0;
    cp_error ignored;

    if (cp_key_find(key, &index, &ignored) != CP_OK || !*draft->figures[index].value)
        return NULL;
    return draft->figures[index].source;
}

/* The first offer that the key accepts stands, so the best evidence is offered first. */
CP_PRINTF(4, 5)
static void offer(cp_platform_draft *draft, const char *key, const char *value, const char *source,
                  ...)
{
    char text[CP_VALUE_SIZE];
    cp_error ignored;
    va_list arguments;

    va_start(arguments, source);
    (void)vsnprintf(text, sizeof text, source, arguments);
    va_end(arguments);
    if (!source_of(draft, key))
        (void)cp_platform_draft_state(draft, key, value, text, &ignored);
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

static bool all_connected(const cp_survey *survey)
{
    bool reached[CP_SURVEY_GPUS] = {true};
    int queue[CP_SURVEY_GPUS] = {0};
    int count = 1;

    for (int next = 0; next < count; next++) {
        for (int peer = 0; peer < survey->gpu_count; peer++) {
            if (!reached[peer] && survey->gpus[queue[next]].peer_links[peer]) {
                reached[peer] = true;
                queue[count++] = peer;
            }
        }
    }
    return count == survey->gpu_count;
}

static nvlinks find_nvlinks(const cp_survey *survey)
{
    int bond = survey->gpus[0].peer_links[1];
    int to_switch = survey->gpus[0].switch_links;
    nvlinks found = {.even = true};

    for (int i = 0; i < survey->gpu_count; i++) {
        int links = 0;

        for (int peer = 0; peer < survey->gpu_count; peer++) {
            links += survey->gpus[i].peer_links[peer];
            found.even &= peer == i || survey->gpus[i].peer_links[peer] == bond;
        }
        found.links = (int)least(found.links, links);
        to_switch = (int)fmin(to_switch, survey->gpus[i].switch_links);
    }
    found.connected = found.links > 0 && all_connected(survey);
    /* A matrix shows all of a GPU's links beside every peer if they lead to a switch. */
    if (survey->links_to_peers && found.even && found.links > MOST_NVLINKS)
        to_switch = bond;
    return to_switch ? (nvlinks){to_switch, true, true, true} : found;
}

static double gpu_pcie_rate(const cp_survey *survey)
{
    double rate = 0;

    for (int i = 0; i < survey->gpu_count; i++)
        rate = least(rate, survey->gpus[i].pcie_rate);
    return rate;
}

static void add_accelerator(cp_platform_draft *draft, const cp_survey *survey, nvlinks nv)
{
    static const char key[] = "accelerator.sm";
    double pcie = gpu_pcie_rate(survey);
    int sm = 0;
    bool mixed = false;

    offer(draft, "accelerator.count", whole(survey->gpu_count).text, "%s", survey->format);
    for (int i = 0; i < survey->gpu_count; i++) {
        mixed |= survey->gpus[i].sm != survey->gpus[0].sm;
        sm = (int)least(sm, survey->gpus[i].sm);
    }
    if (sm)
        offer(draft, key, whole(sm).text, "%s",
              mixed ? "assumed, the oldest of GPUs that differ" : survey->format);
    if (nv.links == MOST_NVLINKS && survey->coherent)
        offer(draft, key, "100",
              "assumed, from 18 NVLinks and coherent memory; GH200 is 90, GB300 103");
    if (nv.links == MOST_NVLINKS)
        offer(draft, key, "90", "assumed, the oldest with 18 NVLinks; B200 is 100, B300 103");
    if (nv.links == 6)
        offer(draft, key, "70", "assumed, from 6 NVLinks");
    if (nv.links == 12)
        offer(draft, key, "80", "assumed, from 12 NVLinks");
    if (pcie > cp_pcie_rate(16, 16))
        offer(draft, key, "90", "assumed, the oldest with PCIe 5");
    offer(draft, key, "80", "assumed; the topology does not name the GPU");
}

static void add_scale_up_kind(cp_platform_draft *draft, const cp_survey *survey, nvlinks nv)
{
    static const char key[] = "scale_up.kind";

    if (!survey->links_listed && survey->gpu_count >= 8)
        offer(draft, key, "nvswitch",
              "assumed, as on most nodes of 8 GPUs; the file has only the PCI tree");
    else if (!survey->links_listed)
        offer(draft, key, "pcie", "assumed; the file has only the PCI tree");
    else if (nv.switched)
        offer(draft, key, "nvswitch", "%s", survey->format);
    else if (!nv.links)
        offer(draft, key, "pcie", "%s", survey->format);
    else if (!nv.connected)
        offer(draft, key, "pcie", "assumed, as NVLink joins only some of the GPUs");
    else if (!nv.even)
        offer(draft, key, "nvlink", "assumed to be a full mesh, though the pairs differ");
    else if (survey->links_to_peers && survey->gpu_count == 2)
        offer(draft, key, "nvlink", "assumed; between two GPUs a switch would look the same");
    else
        offer(draft, key, "nvlink", "%s", survey->format);
}

/* In one direction. */
static double nvlink_rate(int sm)
{
    if (sm == 86)
        return 14 * CP_GB_PER_S;
    if (sm < 70)
        return 20 * CP_GB_PER_S;
    return (sm < 100 ? 25 : 50) * CP_GB_PER_S;
}

static void add_scale_up(cp_platform_draft *draft, const cp_survey *survey, nvlinks nv)
{
    static const char key[] = "scale_up.bandwidth";
    const cp_hardware *hardware = &draft->hardware;
    int sm = hardware->accelerator.sm;
    int usual_links = sm < 90 ? 12 : MOST_NVLINKS;
    int links = nv.links ? nv.links : usual_links;
    const char *sm_source = source_of(draft, "accelerator.sm");
    bool known = nv.links && sm <= NEWEST_SM && sm_source && !strstr(sm_source, "assumed");

    add_scale_up_kind(draft, survey, nv);
    if (hardware->scale_up.kind != CP_SCALE_UP_PCIE)
        offer(draft, key, cp_format_rate(links * nvlink_rate(sm)).text,
              "%s%d NVLinks at the %s of SM%d", known ? "" : "assumed, ", links,
              cp_format_rate(nvlink_rate(sm)).text, sm);
    if (hardware->host.pcie_bandwidth > 0)
        offer(draft, key, cp_format_rate(hardware->host.pcie_bandwidth).text,
              "the GPUs' PCIe links");
    offer(draft, key, "31.5 GB/s", "assumed, PCIe 4 x16");

    if (hardware->scale_up.kind != CP_SCALE_UP_NVSWITCH)
        return;
    if (survey->hosts > 1)
        offer(draft, "scale_up.nodes", whole(survey->hosts).text,
              "assumed, the hosts in the dump; the domain may have more");
    if (survey->coherent)
        offer(draft, "scale_up.nodes", "1",
              "assumed; one tray does not show its NVLink domain, which is 18 in an NVL72 rack");
}

/* The most GPUs under one switch. nvidia-smi hides that behind NVLink, but their NICs show it. */
static int gpus_per_switch(const cp_survey *survey)
{
    int most = 1;

    for (int i = 0; i < survey->gpu_count; i++) {
        int count = 0;

        for (int peer = 0; peer < survey->gpu_count; peer++) {
            bool near = peer == i || survey->gpus[i].to_gpu[peer] != CP_APART;

            for (int nic = 0; nic < survey->nic_count && !near; nic++)
                near = survey->gpus[i].to_nic[nic] != CP_APART &&
                       survey->gpus[peer].to_nic[nic] != CP_APART;
            count += near;
        }
        most = count > most ? count : most;
    }
    return most;
}

/* To the nearest GPU. */
static cp_nearness nearness_of(const cp_survey *survey, int nic)
{
    cp_nearness nearest = CP_APART;

    for (int i = 0; i < survey->gpu_count; i++)
        if (survey->gpus[i].to_nic[nic] > nearest)
            nearest = survey->gpus[i].to_nic[nic];
    return nearest;
}

static void add_host(cp_platform_draft *draft, const cp_survey *survey, nvlinks nv)
{
    cp_nearness nearest = CP_APART;
    int count = draft->hardware.accelerator.count;
    int per_switch = gpus_per_switch(survey);

    if (survey->cpu)
        offer(draft, "host.cpu", survey->cpu, "%s", survey->format);
    if (survey->coherent)
        offer(draft, "host.cpu", "arm", "assumed, as the GPUs' memory is coherent with the CPU's");
    offer(draft, "host.cpu", "intel", "assumed; the topology does not name the CPU");
    if (survey->numa_nodes)
        offer(draft, "host.sockets", survey->numa_nodes == 1 ? "1" : "2",
              "assumed, from %d NUMA node%s", survey->numa_nodes,
              survey->numa_nodes == 1 ? "" : "s");
    if (gpu_pcie_rate(survey) > 0)
        offer(draft, "host.pcie_bandwidth", cp_format_rate(gpu_pcie_rate(survey)).text, "%s",
              survey->format);

    for (int nic = 0; nic < survey->nic_count; nic++)
        if (nearness_of(survey, nic) > nearest)
            nearest = nearness_of(survey, nic);
    bool hidden = survey->links_to_peers && nv.links && nearest == CP_APART;

    offer(draft, "host.accelerators_per_switch",
          whole(per_switch < count ? per_switch : count).text, "%s",
          hidden ? "assumed; NVLink hides the GPUs' PCIe paths" : survey->format);
    if (nearest != CP_APART)
        offer(draft, "host.nested_switches", nearest == CP_NESTED_SWITCHES ? "true" : "false", "%s",
              survey->format);
}

/* Above zero if collectives would sooner use NIC a than NIC b. */
static double compare_nics(const cp_survey *survey, int a, int b)
{
    const cp_surveyed_nic *x = &survey->nics[a], *y = &survey->nics[b];
    bool x_near = nearness_of(survey, a) != CP_APART, y_near = nearness_of(survey, b) != CP_APART;

    if (x->rate != y->rate)
        return x->rate - y->rate;
    if (x_near != y_near)
        return x_near - y_near;
    /* Away from the GPUs, a card with two ports usually serves storage. */
    return x_near ? 0 : y->twin - x->twin;
}

static void add_network_kind(cp_platform_draft *draft, const cp_survey *survey,
                             const cp_surveyed_nic *nic)
{
    static const char key[] = "network.kind";
    static const struct {
        const char *prefix, *kind;
    } names[] = {{"rdmap", "efa"}, {"efa", "efa"}, {"roce", "roce"}, {"bnxt", "roce"},
                 {"en", "tcp"},    {"eth", "tcp"}, {"bond", "tcp"},  {"ib", "infiniband"}};

    if (nic->infiniband)
        offer(draft, key, "infiniband", "%s, the NICs' PCI class", survey->format);
    for (size_t i = 0; i < CP_COUNT(names); i++)
        if (strncmp(nic->name, names[i].prefix, strlen(names[i].prefix)) == 0)
            offer(draft, key, names[i].kind, "assumed, from the name %s", nic->name);
    if (nic->amazon)
        offer(draft, key, "efa", "assumed, from the NICs' PCI vendor");
    if (nic->ethernet)
        offer(draft, key, "roce", "assumed, from the NICs' PCI class, Ethernet; EFA has that too");
    offer(draft, key, "infiniband", "assumed; RoCE would look the same");
}

static void add_network_rate(cp_platform_draft *draft, const cp_survey *survey,
                             const cp_surveyed_nic *nic)
{
    static const char key[] = "network.bandwidth";
    double rate = 800 * GIGABIT;

    if (nic->rate > 0)
        offer(draft, key, gigabits(nic->rate).text, "%s", survey->format);
    while (rate > nic->pcie_rate && rate > 25 * GIGABIT)
        rate /= 2;
    if (nic->pcie_rate > 0)
        offer(draft, key, gigabits(rate).text,
              "assumed, the fastest usual rate that fits the NICs' PCIe links");
    offer(draft, key, draft->hardware.accelerator.sm < 90 ? "200 Gb/s" : "400 Gb/s",
          "assumed, usual beside this generation of GPU; the topology has no rates");
}

static void add_network(cp_platform_draft *draft, const cp_survey *survey)
{
    int best = 0, count = 0;

    if (survey->nic_count == 0) {
        offer(draft, "network.kind", "tcp", "assumed; the topology lists no NIC");
        offer(draft, "network.nics", "1", "assumed; the topology lists no NIC");
        offer(draft, "network.bandwidth", "10 Gb/s", "assumed; the topology lists no NIC");
        return;
    }
    for (int i = 0; i < survey->nic_count; i++)
        if (compare_nics(survey, i, best) > 0)
            best = i;
    for (int i = 0; i < survey->nic_count; i++)
        count += compare_nics(survey, i, best) == 0;
    const cp_surveyed_nic *nic = &survey->nics[best];

    if (count < survey->nic_count)
        offer(draft, "network.nics", whole(count).text,
              "assumed, the %d of %d NICs that look meant for the GPUs", count, survey->nic_count);
    offer(draft, "network.nics", whole(count).text, "%s", survey->format);
    add_network_kind(draft, survey, nic);
    add_network_rate(draft, survey, nic);
    if (nic->gpudirect || nic->no_gpudirect)
        offer(draft, "network.gpudirect",
              nic->gpudirect && !survey->gpus[0].no_gpudirect ? "true" : "false", "%s",
              survey->format);
}

void cp_platform_draft_complete(cp_platform_draft *draft, const cp_survey *survey)
{
    nvlinks nv = find_nvlinks(survey);

    add_accelerator(draft, survey, nv);
    add_host(draft, survey, nv);
    add_scale_up(draft, survey, nv);
    add_network(draft, survey);
}

/* Reads NCCL's topology XML: an NCCL_TOPO_FILE, which has only the PCI tree, or a dump. */
#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/units.h"
#include "hwdb/import/import.h"
#include "hwdb/import/topology.h"

#define MAX_BONDS (CP_TOPOLOGY_MAX_GPUS * CP_TOPOLOGY_MAX_GPUS)
#define MEGABIT 0.125 /* per second, as a rate */

/* The outermost and innermost PCIe switches above a device, numbered from 1; 0 is none. */
typedef struct {
    int top, parent;
} place;

/* An open element, with what it inherits from the <pci> around it. */
typedef struct {
    place above;
    int pci;      /* that element's number, or 0 */
    int gpu, nic; /* its place in the topology, or -1 */
    double pcie_rate;
    char busid[CP_NAME_SIZE];
    bool skipped; /* it belongs to another host */
} level;

typedef struct {
    int from, count;
    char target[CP_NAME_SIZE];
} bond;

typedef struct {
    XML_Parser parser;
    cp_node_topology *topology;
    cp_error *err;
    cp_status status;
    bool finished;

    level levels[CP_TOPOLOGY_MAX_DEPTH + 1];
    int depth, pci_count;
    char hosts[CP_TOPOLOGY_MAX_NICS][CP_NAME_SIZE];
    char busids[CP_TOPOLOGY_MAX_GPUS][CP_NAME_SIZE];
    place gpu_places[CP_TOPOLOGY_MAX_GPUS], nic_places[CP_TOPOLOGY_MAX_NICS];
    bond bonds[MAX_BONDS];
    int bond_count;
} reader;

double cp_pcie_rate(double speed, int lanes)
{
    double payload = 128.0 / 130;

    if (speed < 8)
        payload = 8.0 / 10;
    else if (speed > 32)
        payload = 242.0 / 256;
    return speed * lanes * payload / 8 * CP_GB_PER_S;
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static bool attribute_starts(const char **attributes, const char *name, const char *prefix)
{
    return strncasecmp(attribute(attributes, name), prefix, strlen(prefix)) == 0;
}

/* Leaves *value as it is if there is no such attribute. NCCL writes -1 for what it does not know.
 */
static cp_status whole(const char **attributes, const char *name, int max, int *value,
                       cp_error *err)
{
    const char *text = attribute(attributes, name);

    if (*text && strcmp(text, "-1") != 0 && cp_parse_int(text, 0, max, value, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s", name);
    return CP_OK;
}

static cp_status read_cpu(reader *r, level *at, const char **attributes)
{
    cp_node_topology *topology = r->topology;
    char hash[CP_NAME_SIZE];
    int host = 0;

    (void)snprintf(hash, sizeof hash, "%s", attribute(attributes, "host_hash"));
    while (host < topology->hosts && strcmp(r->hosts[host], hash) != 0)
        host++;
    if (host == CP_TOPOLOGY_MAX_NICS)
        return cp_fail(r->err, CP_ERR_INPUT, "more than %d hosts", CP_TOPOLOGY_MAX_NICS);
    if (host == topology->hosts)
        memcpy(r->hosts[topology->hosts++], hash, sizeof hash);
    at->skipped = host > 0;
    topology->numa_nodes += !at->skipped;
    if (attribute_starts(attributes, "arch", "arm") ||
        attribute_starts(attributes, "arch", "aarch"))
        topology->cpu = "arm";
    else if (attribute_starts(attributes, "vendor", "AuthenticAMD"))
        topology->cpu = "amd";
    else if (attribute_starts(attributes, "vendor", "GenuineIntel"))
        topology->cpu = "intel";
    return CP_OK;
}

static cp_status add_gpu(reader *r, level *at)
{
    if (r->topology->gpu_count == CP_TOPOLOGY_MAX_GPUS)
        return cp_fail(r->err, CP_ERR_INPUT, "more than %d GPUs", CP_TOPOLOGY_MAX_GPUS);
    at->gpu = r->topology->gpu_count++;
    r->topology->gpus[at->gpu].pcie_rate = at->pcie_rate;
    r->gpu_places[at->gpu] = at->above;
    memcpy(r->busids[at->gpu], at->busid, sizeof at->busid);
    return CP_OK;
}

static cp_status add_nic(reader *r, level *at)
{
    if (r->topology->nic_count == CP_TOPOLOGY_MAX_NICS)
        return cp_fail(r->err, CP_ERR_INPUT, "more than %d NICs", CP_TOPOLOGY_MAX_NICS);
    at->nic = r->topology->nic_count++;
    r->topology->nics[at->nic].pcie_rate = at->pcie_rate;
    r->nic_places[at->nic] = at->above;
    return CP_OK;
}

static cp_status read_pci(reader *r, level *at, const char **attributes)
{
    double speed = 0; /* sysfs may say "Unknown" */
    int lanes = 0;

    if (whole(attributes, "link_width", 255, &lanes, r->err) != CP_OK)
        return CP_ERR_INPUT;
    if (!cp_decimal_scan(attribute(attributes, "link_speed"), &speed) || speed < 1 || speed > 256)
        speed = 0;
    at->above = (place){at->above.top ? at->above.top : at->pci, at->pci};
    at->pci = ++r->pci_count;
    at->gpu = at->nic = -1;
    at->pcie_rate = lanes <= 32 ? cp_pcie_rate(speed, lanes) : 0;
    (void)snprintf(at->busid, sizeof at->busid, "%s", attribute(attributes, "busid"));

    if (attribute_starts(attributes, "class", "0x03"))
        return add_gpu(r, at);
    if (!attribute_starts(attributes, "class", "0x02"))
        return CP_OK;
    if (add_nic(r, at) != CP_OK)
        return CP_ERR_INPUT;
    cp_topology_nic *nic = &r->topology->nics[at->nic];

    nic->infiniband = attribute_starts(attributes, "class", "0x0207");
    nic->ethernet = attribute_starts(attributes, "class", "0x0200");
    nic->amazon = attribute_starts(attributes, "vendor", "0x1d0f");
    return CP_OK;
}

static cp_status read_gpu(reader *r, level *at, const char **attributes)
{
    if (at->gpu < 0 && add_gpu(r, at) != CP_OK)
        return CP_ERR_INPUT;
    cp_topology_gpu *gpu = &r->topology->gpus[at->gpu];

    r->topology->links_listed = true;
    gpu->no_gpudirect = attribute_starts(attributes, "gdr", "0");
    return whole(attributes, "sm", 999, &gpu->sm, r->err);
}

static cp_status read_nvlink(reader *r, level *at, const char **attributes)
{
    int count = 1;

    if (at->gpu < 0)
        return cp_fail(r->err, CP_ERR_INPUT, "expected it inside a <gpu>");
    if (whole(attributes, "count", CP_TOPOLOGY_MAX_LINKS, &count, r->err) != CP_OK)
        return CP_ERR_INPUT;
    if (r->bond_count == MAX_BONDS)
        return cp_fail(r->err, CP_ERR_INPUT, "more than %d of them", MAX_BONDS);
    bond *added = &r->bonds[r->bond_count++];

    *added = (bond){.from = at->gpu, .count = count};
    if (attribute_starts(attributes, "tclass", "0x0680") &&
        !attribute_starts(attributes, "tclass", "0x068001")) /* that one is a POWER9 CPU */
        r->topology->gpus[at->gpu].switch_links += count;
    else
        (void)snprintf(added->target, sizeof added->target, "%s", attribute(attributes, "target"));
    return CP_OK;
}

/* A <net> that is not on a PCI card is a bridge, a tunnel or a container's interface. */
static cp_status read_net(reader *r, level *at, const char **attributes)
{
    char name[CP_NAME_SIZE];
    int megabits = 0;

    (void)snprintf(name, sizeof name, "%s", attribute(attributes, "name"));
    if (!at->pci)
        return CP_OK;
    for (int i = 0; *name && i < r->topology->nic_count; i++)
        if (strcmp(r->topology->nics[i].name, name) == 0)
            return CP_OK;
    int card = at->nic;

    if (whole(attributes, "speed", 100000000, &megabits, r->err) != CP_OK ||
        ((card < 0 || *r->topology->nics[card].name) && add_nic(r, at) != CP_OK))
        return CP_ERR_INPUT;
    cp_topology_nic *nic = &r->topology->nics[at->nic];

    if (card >= 0)
        *nic = r->topology->nics[card];
    memcpy(nic->name, name, sizeof name);
    nic->rate = megabits < 8 ? 0 : megabits * MEGABIT;
    nic->gpudirect = attribute_starts(attributes, "gdr", "1");
    nic->no_gpudirect = attribute_starts(attributes, "gdr", "0");
    return CP_OK;
}

/* RCCL writes the same elements, but its sm counts compute units. An Instinct's PCI class is that
 * of a display or, from MI300 on, of a processing accelerator. */
static bool is_amd_gpu(const char *name, const char **attributes)
{
    if (strcmp(name, "pci") == 0)
        return attribute_starts(attributes, "vendor", "0x1002") &&
               (attribute_starts(attributes, "class", "0x03") ||
                attribute_starts(attributes, "class", "0x12"));
    return strcmp(name, "xgmi") == 0 || *attribute(attributes, "gcn");
}

static cp_status enter(reader *r, const char *name, const char **attributes)
{
    static const struct {
        const char *name;
        cp_status (*read)(reader *r, level *at, const char **attributes);
    } elements[] = {{"cpu", read_cpu},
                    {"pci", read_pci},
                    {"gpu", read_gpu},
                    {"nvlink", read_nvlink},
                    {"net", read_net}};

    if (r->depth == 0 && strcmp(name, "system") != 0)
        return cp_fail(r->err, CP_ERR_INPUT,
                       "expected <system>, which starts a file that NCCL_TOPO_DUMP_FILE writes");
    if (r->depth == CP_TOPOLOGY_MAX_DEPTH)
        return cp_fail(r->err, CP_ERR_INPUT, "nested more than %d deep", CP_TOPOLOGY_MAX_DEPTH);
    if (is_amd_gpu(name, attributes))
        return cp_fail(r->err, CP_ERR_INPUT, CP_AMD_REFUSAL);
    level *at = &r->levels[++r->depth];

    *at = at[-1];
    r->topology->coherent |= strcmp(name, "c2c") == 0;
    for (size_t i = 0; i < CP_COUNT(elements) && !at->skipped; i++)
        if (strcmp(name, elements[i].name) == 0)
            return elements[i].read(r, at, attributes);
    return CP_OK;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *r = context;

    if (r->status == CP_OK && enter(r, name, attributes) != CP_OK) {
        r->status = cp_fail_at(r->err, CP_ERR_INPUT, "<%.40s>", name);
        XML_StopParser(r->parser, XML_FALSE);
    }
}

/* Whatever was pasted after the document is of no interest. */
static void on_end(void *context, const char *name)
{
    reader *r = context;

    (void)name;
    if (r->status == CP_OK && --r->depth == 0) {
        r->finished = true;
        XML_StopParser(r->parser, XML_FALSE);
    }
}

/* Without a DOCTYPE there can be no entities, external or other. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    reader *r = context;

    (void)name, (void)system, (void)public, (void)has_subset;
    r->status = cp_fail(r->err, CP_ERR_INPUT, "expected no DOCTYPE; entities are never read");
    XML_StopParser(r->parser, XML_FALSE);
}

static cp_nearness nearness(place a, place b)
{
    if (!a.top || a.top != b.top)
        return CP_APART;
    return a.parent == b.parent ? CP_SAME_SWITCH : CP_NESTED_SWITCHES;
}

static void relate_devices(const reader *r)
{
    cp_node_topology *topology = r->topology;

    for (int i = 0; i < topology->gpu_count; i++) {
        for (int gpu = 0; gpu < topology->gpu_count; gpu++)
            topology->gpus[i].to_gpu[gpu] = nearness(r->gpu_places[i], r->gpu_places[gpu]);
        for (int nic = 0; nic < topology->nic_count; nic++)
            topology->gpus[i].to_nic[nic] = nearness(r->gpu_places[i], r->nic_places[nic]);
        for (const bond *b = r->bonds; b < r->bonds + r->bond_count; b++)
            if (b->from != i && *b->target && strcasecmp(b->target, r->busids[i]) == 0)
                topology->gpus[b->from].peer_links[i] += b->count;
    }
}

/* Expat is given the text from its first tag on, so that a prompt or a fence may precede it. */
static cp_status parse(reader *r, const char *file, const char *text)
{
    const char *start = text + strcspn(text, "<");
    unsigned long skipped = 0;

    for (; text < start; text++)
        skipped += *text == '\n';
    r->levels[0] = (level){.gpu = -1, .nic = -1};
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(r->parser, on_doctype);
    XML_Parse(r->parser, start, (int)strlen(start), XML_TRUE);
    if (r->finished) {
        relate_devices(r);
        return CP_OK;
    }
    enum XML_Error error = XML_GetErrorCode(r->parser);

    if (r->status == CP_OK)
        cp_error_set(r->err, "%s",
                     error == XML_ERROR_NO_ELEMENTS ? "expected </system>; is the file cut short?"
                                                    : XML_ErrorString(error));
    return cp_fail_at(r->err, CP_ERR_INPUT, "%s:%lu", file,
                      skipped + XML_GetCurrentLineNumber(r->parser));
}

cp_status cp_topology_read_xml(const char *file, const char *text, cp_node_topology *topology,
                               cp_error *err)
{
    reader *r = calloc(1, sizeof *r);
    XML_Parser parser = XML_ParserCreate("UTF-8");
    cp_status status = CP_OK;

    topology->format = "NCCL's topology XML";
    if (r && parser) {
        r->parser = parser;
        r->topology = topology;
        r->err = err;
        status = parse(r, file, text);
    } else {
        status = cp_out_of_memory(err);
    }
    XML_ParserFree(parser);
    free(r);
    return status;
}

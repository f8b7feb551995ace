#include "hwdb/loader/keys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

#define MAX_ACCELERATORS 64 /* a mask of ranks per node has this many bits */
#define MIN_RATE (0.001 * CP_GB_PER_S)
#define MAX_RATE (100000 * CP_GB_PER_S)
#define MAX_TIME 1e6
#define MIN_CHUNK (4.0 * CP_KIB)
#define MAX_CHUNK (1.0 * CP_GIB)

static const char *const scale_up_kinds[] = {"nvswitch", "nvlink", "torus", "pcie", "switch", NULL};
static const char *const runtime_kinds[] = {"nccl", "neuron", "host", NULL};
static const char *const network_kinds[] = {"efa", "infiniband", "roce", "tcp", NULL};
static const char *const placements[] = {"packed", "scattered", NULL};
static const char *const cpu_kinds[] = {"intel", "amd", "arm", NULL};

_Static_assert(sizeof(cp_network_kind) == sizeof(int), "enums are stored as ints");

static bool switch_can_reduce(const cp_hardware *hardware)
{
    return hardware->scale_up.kind == CP_SCALE_UP_NVSWITCH && hardware->accelerator.sm >= 90;
}

static const char *default_reduces(const cp_hardware *hardware)
{
    return switch_can_reduce(hardware) ? "true" : "false";
}

static const char *default_latency(const cp_hardware *hardware)
{
    static const char *const latencies[] = {
        [CP_NETWORK_EFA] = "20 us",
        [CP_NETWORK_INFINIBAND] = "3 us",
        [CP_NETWORK_ROCE] = "5 us",
        [CP_NETWORK_TCP] = "40 us",
    };
    return latencies[hardware->network.kind];
}

static const char *unless_tcp(const cp_hardware *hardware)
{
    return hardware->network.kind == CP_NETWORK_TCP ? "false" : "true";
}

static const char *default_eager_limit(const cp_hardware *hardware)
{
    return hardware->network.kind == CP_NETWORK_EFA ? "8 KiB" : "0 B";
}

static const char *default_stripe_size(const cp_hardware *hardware)
{
    return hardware->network.kind == CP_NETWORK_EFA ? "128 KiB" : "0 B";
}

#define KEY_AT(section_, member_, field, type_)                                                    \
    .name = #section_ "." #member_, .section = #section_, .member = #member_,                      \
    .offset = offsetof(cp_hardware, field), .size = sizeof(((cp_hardware *)NULL)->field),          \
    .type = CP_KEY_##type_
/* NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof() takes a member, not an expression. */
#define KEY(section, member, type) KEY_AT(section, member, section.member, type)
#define TUNED(member, collective)                                                                  \
    KEY_AT(vendor_tuner, member, vendor_tuner.ranks_per_node[collective], RANKS),                  \
        .help = "ranks per node at which the tuner decides", .fallback = "none", .why = "default"
#define UNKNOWN .fallback = "none", .why = "default: not known", .cosmetic = true
#define FLOPS(member) KEY(accelerator, member, FLOPS), 0.001 * CP_TFLOPS, 1e6 * CP_TFLOPS, UNKNOWN
/* A fault is no change of hardware: profiles still hold for the rest of the cluster. */
#define FAULT(member, type, fallback_)                                                             \
    KEY(faults, member, type), .fallback = (fallback_), .why = "default", .cosmetic = true

const cp_key cp_keys[] = {
    {KEY(accelerator, model, TEXT), .help = "the accelerator's name", .fallback = "none",
     .why = "default", .cosmetic = true},
    {KEY(accelerator, count, INT), 1, MAX_ACCELERATORS, .help = "accelerators per node"},
    {KEY(accelerator, cores, INT), 1, MAX_ACCELERATORS, .help = "accelerators that share one chip",
     .fallback = "1", .why = "default"},
    {KEY(accelerator, sm, INT), 0, 999, .help = "CUDA compute capability, such as 90"},
    {KEY(accelerator, memory_bandwidth, RATE), MIN_RATE, 10 * MAX_RATE,
     .help = "of one accelerator's memory", .fallback = "none", .why = "default: not a limit"},
    {KEY(accelerator, memory, SIZE), CP_MIB, CP_MAX_SIZE, .help = "of one chip", UNKNOWN},
    {FLOPS(bf16_flops), .help = "of one chip, dense, such as 989 TFLOP/s"},
    {FLOPS(fp8_flops), .help = "of one chip, dense"},
    {FLOPS(fp4_flops), .help = "of one chip, dense"},

    {KEY(scale_up, kind, ENUM), .choices = scale_up_kinds,
     .help = "nvswitch, nvlink, torus, pcie or switch"},
    {KEY(scale_up, bandwidth, RATE), MIN_RATE, MAX_RATE,
     .help = "per accelerator in one direction, such as 450 GB/s"},
    {KEY(scale_up, between_nodes, RATE), MIN_RATE, MAX_RATE,
     .help = "per chip, to the other nodes of its domain", .fallback = "none",
     .why = "default: as within a node"},
    {KEY(scale_up, nodes, INT), 1, 1024, .help = "nodes that share one scale-up domain",
     .fallback = "1", .why = "default"},
    {KEY(scale_up, reduces, BOOL), .help = "the switch can add (NVLS)", .derive = default_reduces,
     .why = "default: true for an NVSwitch from SM90 on"},

    {KEY(host, cpu, ENUM), .choices = cpu_kinds, .help = "intel, amd or arm", .fallback = "intel",
     .why = "default", .assumed = true},
    {KEY(host, sockets, INT), 1, 16, .help = "CPU sockets per node", .fallback = "2",
     .why = "default", .assumed = true},
    {KEY(host, pcie_bandwidth, RATE), MIN_RATE, MAX_RATE, .help = "of one accelerator's link",
     .fallback = "none", .why = "default: not a limit"},
    {KEY(host, accelerators_per_switch, INT), 1, MAX_ACCELERATORS,
     .help = "accelerators behind one PCIe switch", .fallback = "1", .why = "default",
     .assumed = true},
    {KEY(host, nested_switches, BOOL), .help = "accelerator and NIC are two switch levels apart",
     .fallback = "false", .why = "default", .assumed = true},

    {KEY(network, kind, ENUM), .choices = network_kinds, .help = "efa, infiniband, roce or tcp"},
    {KEY(network, nics, INT), 1, 256, .help = "NICs per node"},
    {KEY(network, bandwidth, RATE), MIN_RATE, MAX_RATE, .help = "per NIC, such as 200 Gb/s"},
    {KEY(network, oversubscription, NUMBER), 1, 1000, .help = "of the fabric; 1 is non-blocking",
     .fallback = "1", .why = "default: non-blocking", .assumed = true},
    {KEY(network, nodes_per_leaf, INT), 1, 65536, .help = "nodes under one leaf switch",
     .fallback = "none", .why = "default: oversubscription slows all traffic"},
    {KEY(network, placement, ENUM), .choices = placements,
     .help = "of a job among the leaves: packed or scattered", .fallback = "packed",
     .why = "default"},
    {KEY(network, rail_only, BOOL), .help = "no switch joins the rails", .fallback = "false",
     .why = "default"},
    {KEY(network, latency, TIME), 0.01, MAX_TIME, .help = "of a small message, one way",
     .derive = default_latency, .why = "default: typical of this kind of network", .assumed = true},
    {KEY(network, gpudirect, BOOL), .help = "NICs reach accelerator memory directly",
     .derive = unless_tcp, .why = "default: true except over TCP", .assumed = true},
    {KEY(network, ordered, BOOL), .help = "aligned 128-byte blocks arrive whole",
     .derive = unless_tcp, .why = "default: true except over TCP", .assumed = true},
    {KEY(network, reduces, BOOL), .help = "the network can add (CollNet), and NCCL uses it",
     .fallback = "false", .why = "default"},
    {KEY(network, eager_limit, SIZE), 0, MAX_CHUNK, .help = "larger messages wait for the receiver",
     .derive = default_eager_limit, .why = "default: aws-ofi-nccl's on EFA, otherwise none"},
    {KEY(network, stripe_size, SIZE), 0, MAX_CHUNK,
     .help = "a message takes one more rail for each of these", .derive = default_stripe_size,
     .why = "default: aws-ofi-nccl's on EFA, otherwise none"},

    {KEY(runtime, kind, ENUM), .choices = runtime_kinds, .help = "nccl, neuron or host",
     .fallback = "nccl", .why = "default"},
    {KEY(runtime, flat_ring, BOOL), .help = "Neuron may run one ring over all ranks of all nodes",
     .fallback = "false", .why = "default"},

    {KEY(nccl, net_latency, TIME), 0, MAX_TIME, .help = "that the network plugin reports to NCCL",
     .fallback = "0 us", .why = "default: none is reported"},
    {KEY(nccl, buffer_size, SIZE), 16 * MIN_CHUNK, MAX_CHUNK, .help = "NCCL_BUFFSIZE",
     .fallback = "4 MiB", .why = "default: NCCL's"},
    {KEY(nccl, p2p_chunk, SIZE), MIN_CHUNK, MAX_CHUNK, .help = "NCCL_P2P_NET_CHUNKSIZE",
     .fallback = "128 KiB", .why = "default: NCCL's"},
    {KEY(nccl, nvls_chunk, SIZE), MIN_CHUNK, MAX_CHUNK, .help = "NCCL_NVLS_CHUNKSIZE",
     .fallback = "128 KiB", .why = "default: NCCL's"},
    {KEY(nccl, nvls_tree_chunk, SIZE), MIN_CHUNK, MAX_CHUNK, .help = "NCCL_NVLSTREE_MAX_CHUNKSIZE",
     .fallback = "128 KiB", .why = "default: NCCL's"},

    {KEY(vendor_tuner, name, TEXT), .help = "the tuner that is loaded out of the box",
     .fallback = "none", .why = "default: NCCL decides"},
    {KEY(vendor_tuner, rules, TEXT), .help = "the instance type whose published rules it follows",
     .fallback = "none", .why = "default: the platform's name", .cosmetic = true},
    {KEY(vendor_tuner, min_nodes, INT), 1, 1 << 20, .help = "the fewest nodes on which it decides",
     .fallback = "1", .why = "default"},
    {TUNED(allreduce, CP_ALLREDUCE)},
    {TUNED(allgather, CP_ALLGATHER)},
    {TUNED(reducescatter, CP_REDUCESCATTER)},
    {TUNED(broadcast, CP_BROADCAST)},
    {TUNED(reduce, CP_REDUCE)},
    {TUNED(alltoall, CP_ALLTOALL)},
    {TUNED(sendrecv, CP_SENDRECV)},

    {FAULT(node, INT, "0"), .max = 65535, .help = "the node that has the faulty NICs and link"},
    {FAULT(slow_nic, INDEX, "none"), .max = 255, .help = "a NIC that is slow"},
    {FAULT(slow_nic_share, NUMBER, "0.5"), .min = 0.001, .max = 1,
     .help = "of its rate that is left"},
    {FAULT(dead_nic, INDEX, "none"), .max = 255, .help = "a NIC that the job runs without"},
    {FAULT(degraded_link, INDEX, "none"), .max = MAX_ACCELERATORS - 1,
     .help = "a chip whose scale-up links are slow"},
    {FAULT(degraded_link_share, NUMBER, "0.5"), .min = 0.001, .max = 1,
     .help = "of their rate that is left"},
    {FAULT(straggler, INDEX, "none"), .max = 1 << 22, .help = "a rank that joins the call late"},
    {FAULT(straggler_delay, TIME, "1 ms"), .max = 1000 * MAX_TIME, .help = "how late it is"},
};

_Static_assert(CP_COUNT(cp_keys) == CP_KEY_COUNT, "CP_KEY_COUNT counts the rows");

cp_status cp_key_find(const char *name, size_t *index, cp_error *err)
{
    const char *names[CP_KEY_COUNT];
    for (size_t i = 0; i < CP_KEY_COUNT; i++) {
        names[i] = cp_keys[i].name;
        if (strcmp(name, names[i]) == 0) {
            *index = i;
            return CP_OK;
        }
    }
    /* "nics" is far from "network.nics" by spelling, but is plainly what was meant. */
    for (size_t i = 0; i < CP_KEY_COUNT; i++)
        if (cp_name_equal(name, cp_keys[i].member))
            return cp_fail(err, CP_ERR_INPUT, "unknown key '%s'; did you mean '%s'?", name,
                           names[i]);
    return cp_parse_name(name, "key", names, CP_KEY_COUNT, index, err);
}

const char *cp_key_default(const cp_key *key, const cp_hardware *hardware)
{
    return key->derive ? key->derive(hardware) : key->fallback;
}

/* A member of cp_hardware, of any type. */
typedef union {
    char text[CP_NAME_SIZE];
    bool flag;
    int whole;
    cp_index index;
    double real;
    uint64_t bits;
} value;

static value value_of(const cp_key *key, const cp_hardware *hardware)
{
    value found = {{0}};
    memcpy(&found, (const char *)hardware + key->offset, key->size);
    return found;
}

static bool is_none(const cp_key *key, const char *text)
{
    return key->fallback && strcmp(key->fallback, "none") == 0 && cp_name_equal(text, "none");
}

static cp_text format_bound(const cp_key *key, double bound)
{
    switch (key->type) {
    case CP_KEY_RATE:
        return cp_format_rate(bound);
    case CP_KEY_TIME:
        return cp_format_time(bound);
    case CP_KEY_SIZE:
        return cp_format_size((uint64_t)bound);
    case CP_KEY_FLOPS:
        return cp_format_flops(bound);
    default:
        return cp_format_number(bound, 6);
    }
}

static cp_status parse_figure(const cp_key *key, const char *text, value *parsed, cp_error *err)
{
    cp_status status = CP_OK;
    if (key->type == CP_KEY_SIZE)
        status = cp_parse_size(text, &parsed->bits, err);
    else if (key->type == CP_KEY_RATE)
        status = cp_parse_rate(text, &parsed->real, err);
    else if (key->type == CP_KEY_TIME)
        status = cp_parse_time(text, &parsed->real, err);
    else if (key->type == CP_KEY_FLOPS)
        status = cp_parse_flops(text, &parsed->real, err);
    else
        status = cp_parse_number(text, &parsed->real, err);

    double figure = key->type == CP_KEY_SIZE ? (double)parsed->bits : parsed->real;
    if (status == CP_OK && (figure < key->min || figure > key->max))
        return cp_fail(err, CP_ERR_INPUT, "expected %s to %s, found '%s'",
                       format_bound(key, key->min).text, format_bound(key, key->max).text, text);
    return status;
}

static cp_status parse_choice(const cp_key *key, const char *text, int *choice, cp_error *err)
{
    size_t count = 0;
    size_t index = 0;
    while (key->choices[count])
        count++;
    cp_status status = cp_parse_name(text, key->member, key->choices, count, &index, err);
    *choice = (int)index;
    return status;
}

/* "8", "1,8" or "[1, 8]". */
static cp_status parse_ranks(const char *text, uint64_t *mask, cp_error *err)
{
    static const char separators[] = "[], ";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        char item[CP_VALUE_SIZE];
        size_t length = strcspn(text, separators);
        snprintf(item, sizeof item, "%.*s", (int)length, text);
        int ranks = 1;
        cp_status status = cp_parse_int(item, 1, MAX_ACCELERATORS, &ranks, err);
        if (status != CP_OK)
            return status;
        *mask |= (uint64_t)1 << (unsigned)(ranks - 1);
        text += length;
    }
    return CP_OK;
}

static cp_status parse_value(const cp_key *key, const char *text, value *parsed, cp_error *err)
{
    size_t limit = key->type == CP_KEY_TEXT ? key->size : CP_VALUE_SIZE;
    if (strlen(text) >= limit)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %zu bytes, found %zu", limit - 1,
                       strlen(text));
    switch (key->type) {
    case CP_KEY_TEXT:
        memcpy(parsed->text, text, strlen(text) + 1);
        return CP_OK;
    case CP_KEY_BOOL:
        return cp_parse_bool(text, &parsed->flag, err);
    case CP_KEY_INT:
        return cp_parse_int(text, (int)key->min, (int)key->max, &parsed->whole, err);
    case CP_KEY_INDEX:
        parsed->index.given = true;
        return cp_parse_int(text, 0, (int)key->max, &parsed->index.index, err);
    case CP_KEY_ENUM:
        return parse_choice(key, text, &parsed->whole, err);
    case CP_KEY_RANKS:
        return parse_ranks(text, &parsed->bits, err);
    default:
        return parse_figure(key, text, parsed, err);
    }
}

cp_status cp_key_parse(const cp_key *key, const char *text, cp_hardware *hardware, cp_error *err)
{
    value parsed = {{0}};
    cp_status status = is_none(key, text) ? CP_OK : parse_value(key, text, &parsed, err);
    if (status == CP_OK)
        memcpy((char *)hardware + key->offset, &parsed, key->size);
    return status;
}

static void show_ranks(uint64_t mask, char *shown)
{
    size_t used = 0;
    for (unsigned ranks = 1; ranks <= MAX_ACCELERATORS; ranks++)
        if ((mask >> (ranks - 1)) & 1U)
            used += (size_t)snprintf(shown + used, CP_VALUE_SIZE - used, "%s%u", used ? ", " : "[",
                                     ranks);
    snprintf(shown + used, CP_VALUE_SIZE - used, "%s", used ? "]" : "none");
}

void cp_key_show(const cp_key *key, const char *text, const cp_hardware *hardware, char *shown)
{
    value stored = value_of(key, hardware);
    if (key->type == CP_KEY_RANKS) {
        show_ranks(stored.bits, shown);
        return;
    }
    if (key->type == CP_KEY_ENUM)
        text = key->choices[stored.whole];
    else if (key->type == CP_KEY_BOOL)
        text = stored.flag ? "true" : "false";
    snprintf(shown, CP_VALUE_SIZE, "%s", text);
}

bool cp_key_equal(const cp_key *key, const cp_hardware *a, const cp_hardware *b)
{
    if (key->type != CP_KEY_NUMBER && key->type != CP_KEY_RATE && key->type != CP_KEY_TIME &&
        key->type != CP_KEY_FLOPS)
        return memcmp((const char *)a + key->offset, (const char *)b + key->offset, key->size) == 0;
    /* One figure in two units may differ in its last bit. */
    double figure = value_of(key, a).real;
    return fabs(figure - value_of(key, b).real) <= 1e-12 * figure;
}

bool cp_key_is_hardware(const cp_key *key)
{
    return !key->cosmetic && strcmp(key->section, "nccl") != 0;
}

/* A figure that is no quantity counts as much as one that is doubled. */
static double distance_of(const cp_key *key, const cp_hardware *a, const cp_hardware *b)
{
    double x = 1;
    double y = 2;

    if (key->type == CP_KEY_NUMBER || key->type == CP_KEY_RATE || key->type == CP_KEY_TIME) {
        x = value_of(key, a).real;
        y = value_of(key, b).real;
    } else if (key->type == CP_KEY_INT) {
        x = value_of(key, a).whole;
        y = value_of(key, b).whole;
    }
    return 2 * fabs(x - y) / (x + y);
}

void cp_find_departure(const cp_hardware *home, const cp_hardware *hardware,
                       cp_departure *departure)
{
    const cp_hardware seen = cp_hardware_as_fitted(hardware, home);

    departure->tiers = !cp_hardware_equal(&seen, hardware);
    departure->node = departure->network = 0;
    for (const cp_key *key = cp_keys; key < cp_keys + CP_KEY_COUNT; key++) {
        if (key->cosmetic || cp_key_equal(key, home, &seen))
            continue;
        if (!cp_key_is_hardware(key))
            departure->software = true;
        else if (strcmp(key->section, "network") == 0)
            departure->network += distance_of(key, home, &seen);
        else if (strcmp(key->section, "faults") != 0 && strcmp(key->section, "vendor_tuner") != 0)
            departure->node += distance_of(key, home, &seen);
    }
    departure->other_network |= home->network.kind != hardware->network.kind;
    departure->other_node |= home->scale_up.kind != hardware->scale_up.kind ||
                             home->runtime.kind != hardware->runtime.kind ||
                             home->accelerator.sm / 10 != hardware->accelerator.sm / 10;
}

bool cp_hardware_equal(const cp_hardware *a, const cp_hardware *b)
{
    bool untuned = !*a->vendor_tuner.name && !*b->vendor_tuner.name;
    for (const cp_key *key = cp_keys; key < cp_keys + CP_KEY_COUNT; key++) {
        bool matters =
            cp_key_is_hardware(key) && !(untuned && strcmp(key->section, "vendor_tuner") == 0);
        if (matters && !cp_key_equal(key, a, b))
            return false;
    }
    return true;
}

cp_hardware cp_hardware_as_fitted(const cp_hardware *hardware, const cp_hardware *home)
{
    cp_hardware seen = *hardware;
    if (home->network.nodes_per_leaf == 0) {
        if (seen.network.nodes_per_leaf > 0)
            seen.network.oversubscription = 1;
        seen.network.nodes_per_leaf = 0;
        seen.network.placement = home->network.placement;
    }
    seen.network.rail_only &= home->network.rail_only;
    return seen;
}

cp_status cp_hardware_check(const cp_hardware *hardware, const char **blamed, cp_error *err)
{
    cp_scale_up_kind fabric = hardware->scale_up.kind;
    const cp_faults *faults = &hardware->faults;
    int leaf = hardware->network.nodes_per_leaf;
    const struct {
        bool broken;
        const char *key, *expected;
    } rules[] = {
        {hardware->scale_up.reduces && !switch_can_reduce(hardware), "scale_up.reduces",
         "false, unless scale_up.kind is nvswitch and accelerator.sm is 90 or more"},
        {hardware->scale_up.nodes > 1 &&
             (fabric == CP_SCALE_UP_NVLINK || fabric == CP_SCALE_UP_PCIE),
         "scale_up.nodes", "1, unless scale_up.kind is nvswitch, switch or torus"},
        {hardware->accelerator.count % hardware->accelerator.cores != 0, "accelerator.cores",
         "a divisor of accelerator.count"},
        {hardware->accelerator.cores > 1 && hardware->runtime.kind == CP_RUNTIME_NCCL,
         "accelerator.cores", "1 when runtime.kind is nccl"},
        {hardware->host.accelerators_per_switch > hardware->accelerator.count,
         "host.accelerators_per_switch", "no more than accelerator.count"},
        {hardware->network.reduces && hardware->network.kind == CP_NETWORK_TCP, "network.reduces",
         "false when network.kind is tcp"},
        {leaf > hardware->scale_up.nodes && leaf % hardware->scale_up.nodes != 0,
         "network.nodes_per_leaf", "a multiple of scale_up.nodes, or fewer"},
        {hardware->network.rail_only && hardware->runtime.kind != CP_RUNTIME_NCCL,
         "network.rail_only", "false, unless runtime.kind is nccl"},
        {faults->slow_nic.index >= hardware->network.nics, "faults.slow_nic",
         "a NIC counted from 0, so less than network.nics"},
        {faults->dead_nic.index >= hardware->network.nics, "faults.dead_nic",
         "a NIC counted from 0, so less than network.nics"},
        {faults->degraded_link.index * hardware->accelerator.cores >= hardware->accelerator.count,
         "faults.degraded_link", "one of a node's chips, counted from 0"},
    };
    for (size_t i = 0; i < CP_COUNT(rules); i++) {
        if (rules[i].broken) {
            *blamed = rules[i].key;
            return cp_fail(err, CP_ERR_INPUT, "expected %s", rules[i].expected);
        }
    }
    return CP_OK;
}

/* A platform is what is known of one kind of node, read from YAML. Units are those of base/units.h.
 * Each member is named after its key. */
#ifndef COLLPLAN_HWDB_PLATFORM_H
#define COLLPLAN_HWDB_PLATFORM_H

#include "base/yaml/yaml.h"
#include "hwdb/faults.h"
#include "hwdb/profile.h"
#include "hwdb/vendor_tuner.h"

typedef enum {
    CP_SCALE_UP_NVSWITCH,
    CP_SCALE_UP_NVLINK, /* direct links, split evenly among the peers */
    CP_SCALE_UP_TORUS,  /* a node's chips in their squarest grid; a domain's nodes in a ring */
    CP_SCALE_UP_PCIE,
    CP_SCALE_UP_SWITCH /* a switch that is not NVIDIA's */
} cp_scale_up_kind;

/* The software that runs collectives, which decides what algorithms there are. */
typedef enum {
    CP_RUNTIME_NCCL,
    CP_RUNTIME_NEURON,
    CP_RUNTIME_HOST /* collplan's own fabric backend */
} cp_runtime_kind;

typedef enum {
    CP_NETWORK_EFA,
    CP_NETWORK_INFINIBAND,
    CP_NETWORK_ROCE,
    CP_NETWORK_TCP
} cp_network_kind;

/* Where a job's nodes sit among the leaf switches. */
typedef enum {
    CP_PLACEMENT_PACKED,   /* they fill one leaf after another, in the order of their ranks */
    CP_PLACEMENT_SCATTERED /* each has another leaf, and only its own share of the uplinks */
} cp_placement;

typedef enum {
    CP_CPU_INTEL,
    CP_CPU_AMD,
    CP_CPU_ARM
} cp_cpu_kind;

typedef struct {
    struct {
        char model[CP_NAME_SIZE];
        int count; /* per node; each is one rank */
        int cores; /* how many accelerators share one chip, its memory and its links */
        int sm;    /* compute capability: 90, 103 */
        double memory_bandwidth; /* 0: not stated, so not a limit */
        /* These describe one chip, and are 0 if not known. No collective depends on them. */
        uint64_t memory;
        double bf16_flops, fp8_flops, fp4_flops;
    } accelerator;
    struct {
        cp_scale_up_kind kind;
        double bandwidth; /* per chip, over all its links within the node */
        /* This is one chip's rate to the domain's other nodes, or 0 if it equals bandwidth. */
        double between_nodes;
        int nodes;    /* nodes per scale-up domain: 1, or 18 in an NVL72 rack */
        bool reduces; /* the switch can add (NVLS); by default an NVSwitch from SM90 on */
    } scale_up;
    struct {
        cp_cpu_kind cpu;
        int sockets;
        double pcie_bandwidth;       /* of one accelerator's link; 0: not stated, so not a limit */
        int accelerators_per_switch; /* behind one PCIe switch, with their NICs */
        bool nested_switches;        /* accelerator and NIC are two switch levels apart */
    } host;
    struct {
        cp_network_kind kind;
        int nics;                /* per node */
        double bandwidth;        /* per NIC */
        double oversubscription; /* 1 or more; above the leaves if those are described */
        int nodes_per_leaf;      /* 0: not described, so oversubscription slows every NIC */
        cp_placement placement;
        bool rail_only; /* no switch joins adapters that have different places in their nodes */
        double latency; /* of a small message, one way */
        bool gpudirect; /* NICs reach accelerator memory directly */
        bool ordered;   /* aligned 128-byte blocks arrive whole, as LL and LL128 need */
        bool reduces;   /* the network can add (CollNet) and NCCL is set to use it */
        uint64_t eager_limit; /* larger messages wait for the receiver; 0: none is eager */
        uint64_t stripe_size; /* a message takes one more rail for each of these */
    } network;
    struct {
        cp_runtime_kind kind;
        bool flat_ring; /* Neuron may run one ring over several ranks in each of several nodes */
    } runtime;
    /* What the platform's network plugin tells NCCL, or sets for it. */
    struct {
        double net_latency;
        uint64_t buffer_size;     /* NCCL_BUFFSIZE */
        uint64_t p2p_chunk;       /* NCCL_P2P_NET_CHUNKSIZE */
        uint64_t nvls_chunk;      /* NCCL_NVLS_CHUNKSIZE */
        uint64_t nvls_tree_chunk; /* NCCL_NVLSTREE_MAX_CHUNKSIZE */
    } nccl;
    /* Where a vendor's tuner, loaded out of the box, decides in NCCL's place. */
    struct {
        char name[CP_NAME_SIZE];  /* empty: there is none */
        char rules[CP_NAME_SIZE]; /* whose rules in configs/tuners; empty: the platform's name */
        int min_nodes;
        /* For each collective, bit r - 1 is set if the tuner decides with r ranks per node. */
        uint64_t ranks_per_node[CP_COLLECTIVE_COUNT];
    } vendor_tuner;
    cp_faults faults;
} cp_hardware;

typedef struct cp_platform_record cp_platform_record;

typedef struct {
    char name[CP_NAME_SIZE];
    char description[CP_TEXT_SIZE];
    cp_hardware hardware;

    /* There is always a profile. A platform whose files have none gets "datasheet", which holds the
     * schema's initial values. */
    cp_profile *profiles;
    size_t profile_count;
    size_t default_profile;

    /* The versions of the vendor's tuner whose rules are shipped, oldest first. */
    const cp_vendor_tuner *tuners;
    size_t tuner_count;

    const char *override_origin; /* as in cp_overrides; never NULL */
    /* Whoever opened the platform may set this to the option that named it, for messages to repeat.
     * It starts as NULL. */
    const char *name_origin;
    /* Whoever opened it may also set this, to hear of each communicator whose library is not
     * modelled. Any thread may call it. */
    cp_warnings warnings;
    cp_platform_record *record; /* where each figure came from; private to hwdb/ */
} cp_platform;

/* Changes to a platform's figures, each "KEY=VALUE". The origin is what the caller calls them, such
 * as a flag. Messages and sources repeat it, so it must outlive the platform. If it is "",
 * messages start with the key. */
typedef struct {
    const char *const *items;
    size_t count;
    const char *origin;
} cp_overrides;

/* Loads a built-in name, an alias or a YAML path, then applies the overrides. On CP_OK the caller
 * owns *platform. The schema must outlive it. */
cp_status cp_platform_open(const char *name, cp_overrides overrides,
                           const cp_profile_schema *schema, cp_platform **platform, cp_error *err);
void cp_platform_free(cp_platform *platform);

/* Does what cp_platform_open() does, for a caller that has no name of its own for the overrides. */
cp_status cp_platform_load(const char *name, const char *const *overrides, size_t override_count,
                           const cp_profile_schema *schema, cp_platform **platform, cp_error *err);

/* Copies base with more overrides, without reading any YAML. base must outlive the copy.
 * Overrides whose origin is NULL take that of base. */
cp_status cp_platform_vary(const cp_platform *base, cp_overrides overrides, cp_platform **variant,
                           cp_error *err);

/* Lists the keys whose figures differ from those that the profile was fitted on. It returns the key
 * at index, or NULL past the last. */
const char *cp_platform_departure(const cp_platform *platform, const cp_profile *profile,
                                  size_t index);

/* Finds a profile by name. NULL or "" finds the default. "datasheet" is always found, even if the
 * platform's array of profiles does not hold it. */
cp_status cp_platform_profile(const cp_platform *platform, const char *name,
                              const cp_profile **profile, cp_error *err);

/* Finds a shipped version of the platform's tuner, named as "aws-ofi-nccl-1.21.1" or "1.21.1". The
 * tuner's name alone, or "", finds the newest. It lives as long as the platform. */
cp_status cp_platform_tuner(const cp_platform *platform, const char *name,
                            const cp_vendor_tuner **tuner, cp_error *err);

/* Tells whether name is the platform's own, one of its aliases, the name of a platform that it
 * extends, or any path that leads to the file of one of these. */
bool cp_platform_answers_to(const cp_platform *platform, const char *name);

/* Returns the platform's own alias at index, or NULL past the last. */
const char *cp_platform_alias(const cp_platform *platform, size_t index);

/* Returns the name of the built-in platform at index, or NULL past the last. */
const char *cp_platform_builtin(size_t index);

/* One figure of a platform, as text that lives as long as the platform. */
typedef struct {
    const char *key, *value;
    /* This is the source that the file gives, or "" if it gives none. For an override it is the
     * overrides' origin, and for a default it is the reason. */
    const char *source;
    const char *help; /* what the key means */
    bool assumed;
    bool stated; /* a file or an override gave it; otherwise it is the default */
} cp_figure;

/* Fills *figure and returns true, until index passes the last figure. */
bool cp_platform_figure(const cp_platform *platform, size_t index, cp_figure *figure);

/* Writes a platform file that is platform plus profile, which replaces one of the same name. A
 * built-in platform is extended; a file is copied with its comments, so path may be that file.
 * Overrides of the hardware are written too. Those of parameters are kept only within profile. */
cp_status cp_platform_save(const cp_platform *platform, const cp_profile *profile,
                           bool make_default, const char *path, cp_error *err);

#endif

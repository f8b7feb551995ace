/* Measuring the machine that a job runs on, and describing it as a platform.
 *
 * The probe times only the parts that collectives are made of: a message, a sum and a copy, at a
 * few sizes, with every rank busy at once. Where nodes have several ranks, it times messages within
 * them and between them apart. Only over shared memory does it also run a ring all-reduce,
 * since no single message shows what passing on fresh data costs in the caches. */
#ifndef COLLPLAN_EXEC_PROBE_PROBE_H
#define COLLPLAN_EXEC_PROBE_PROBE_H

#include "exec/run/runner.h"
#include "hwdb/platform.h"
#include "model/algorithms/host/sizes.h"

#define CP_PROBED_NAME "local"

/* Each member is the least time so far in microseconds, or 0 before the first. */
typedef struct {
    double latency, message[CP_HOST_SIZES];
} cp_link_times;

typedef struct {
    cp_link_times link;   /* between nodes, if there are several */
    cp_link_times within; /* only if there are several nodes, and several ranks on one */
    double all_across[CP_HOST_SIZES]; /* with every rank sending; only at the largest size timed */
    double ring[CP_HOST_SIZES], local[2][CP_HOST_SIZES];
} cp_probe_times;

typedef struct {
    cp_world world;
    cp_probe_times times;
    double latency_us; /* of the smallest message */
    /* There is a rate for each of the model's sizes. A link's rate leaves out the latency. */
    double link_rate[CP_HOST_SIZES], reduce_rate[CP_HOST_SIZES], copy_rate[CP_HOST_SIZES];
    double forward_rate[CP_HOST_SIZES]; /* 0: not measured */
    /* The link within a node, beside a network. The rate is for long messages, or 0 if each node
     * has one rank or there is one node. */
    double within_latency_us, within_rate;
    int rail_sets; /* how many ranks of a node can use the network at full rate; 0: not measured */
} cp_probe;

/* Measures the machine. It needs two ranks or more, and a backend that has time_local(). *probe is
 * zeroed, or is an earlier probe of this job, whose times stay where they are the faster. */
cp_status cp_probe_measure(cp_runner *runner, cp_probe *probe, cp_error *err);

/* Writes the platform file. */
cp_status cp_probe_save(const cp_probe *probe, const char *path, cp_error *err);

/* Makes the platform that the file would give, with the overrides applied. The caller frees it. */
cp_status cp_probe_platform(const cp_probe *probe, cp_overrides overrides, cp_platform **platform,
                            cp_error *err);

#endif

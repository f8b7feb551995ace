/* These plugins use the oldest interfaces that do the job, tuner v3 and profiler v1. NCCL 2.23 to
 * 2.32 take both. This file builds by itself. */
#include "exec/backends/nccl/plugins.h"

#include <stdatomic.h>

#include "exec/backends/nccl/plugin_abi.h"

enum {
    COLLNET_DIRECT = 2,
    COLLNET_CHAIN,
    NVLS
};

static cp_nccl_pick wanted = {CP_ANY, CP_ANY, 0};
static int tuned_communicators;
static size_t tuned_nodes;
static int *event_mask; /* NCCL's, which it reads at each collective */

/* NCCL may call its plugins from threads of its own. */
static atomic_bool asked, disabled, uncapped, seen;
static atomic_int ran_algorithm, ran_protocol, ran_channels;

bool cp_sums_in_network(int algorithm, size_t nodes)
{
    return algorithm == COLLNET_DIRECT || algorithm == COLLNET_CHAIN ||
           (algorithm == NVLS && nodes > 1);
}

void cp_plugins_steer(cp_nccl_pick pick)
{
    wanted = pick;
}

bool cp_plugins_tuner_is_loaded(void)
{
    return tuned_communicators > 0;
}

static void set_events(int events)
{
    if (event_mask)
        __atomic_store_n(event_mask, events, __ATOMIC_RELAXED);
}

void cp_plugins_start_watching(void)
{
    asked = disabled = uncapped = seen = false;
    set_events(CP_PROFILE_GROUP | CP_PROFILE_COLLECTIVE);
}

cp_nccl_trace cp_plugins_stop_watching(void)
{
    set_events(0);
    return (cp_nccl_trace){
        asked, disabled, uncapped, seen, {ran_algorithm, ran_protocol, ran_channels}};
}

static ncclResult_t start_tuner(size_t ranks, size_t nodes, void *logger, void **context)
{
    (void)ranks, (void)logger;
    tuned_nodes = nodes;
    *context = &wanted;
    tuned_communicators++;
    return ncclSuccess;
}

static ncclResult_t stop_tuner(void *context)
{
    (void)context;
    tuned_communicators--;
    return ncclSuccess;
}

static bool is_wanted(int entry, int protocols)
{
    return (wanted.algorithm == CP_ANY || wanted.algorithm == entry / protocols) &&
           (wanted.protocol == CP_ANY || wanted.protocol == entry % protocols);
}

/* A negative cost marks a pair that is not allowed, and is never changed. The wanted pair is made
 * free, because from 2.31 NCCL would take one that was struck out with -1 for the cheapest. The
 * costs are the same on every rank. */
static ncclResult_t tune(void *context, int collective, size_t bytes, int pipelined, float *costs,
                         int algorithms, int protocols, int *channels)
{
    int cheapest = -1;
    bool offered = false;

    (void)context, (void)collective, (void)bytes, (void)pipelined;
    for (int entry = 0; entry < algorithms * protocols; entry++) {
        offered |= costs[entry] >= 0;
        if (is_wanted(entry, protocols) && costs[entry] >= 0 &&
            (cheapest < 0 || costs[entry] < costs[cheapest]))
            cheapest = entry;
    }
    /* From 2.31, NCCL shows an empty table while it weighs its symmetric kernels. */
    if (!offered)
        return ncclSuccess;
    atomic_store_explicit(&asked, true, memory_order_relaxed);
    if (cheapest < 0) {
        disabled = true;
        return ncclSuccess;
    }
    if (wanted.algorithm != CP_ANY || wanted.protocol != CP_ANY)
        costs[cheapest] = 0;
    if (wanted.channels && cp_sums_in_network(cheapest / protocols, tuned_nodes))
        uncapped = true;
    else
        *channels = wanted.channels;
    return ncclSuccess;
}

static ncclResult_t start_profiler(void **context, int *events)
{
    *context = &event_mask;
    event_mask = events;
    set_events(0);
    return ncclSuccess;
}

static ncclResult_t start_event(void *context, void **handle, const cp_profiler_event *event)
{
    *handle = context; /* older versions report no collective of a group without one */
    if (event->type == CP_PROFILE_COLLECTIVE) {
        ran_algorithm = event->collective.algorithm;
        ran_protocol = event->collective.protocol;
        ran_channels = event->collective.channels;
        seen = true;
    }
    return ncclSuccess;
}

static ncclResult_t ignore(void *handle)
{
    (void)handle;
    return ncclSuccess;
}

static ncclResult_t ignore_state(void *handle, int state, void *details)
{
    (void)state, (void)details;
    return ignore(handle);
}

__attribute__((visibility("default")))
const cp_steering_plugin ncclTunerPlugin_v3 = {"collplan-run", start_tuner, tune, stop_tuner};

__attribute__((visibility("default"))) const cp_profiler_plugin ncclProfiler_v1 = {
    "collplan-run", start_profiler, start_event, ignore, ignore_state, ignore};

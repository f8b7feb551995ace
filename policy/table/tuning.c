#include "policy/table/tuning.h"

#include <math.h>

#include "model/tactic.h"

#define UNMEASURED_MARGINS 8

/* Returns the most by which the model overstates the ratio of two close candidates' times, nine
 * times in ten, where it has runs of both.
 *
 * On the cluster that it was fitted on, that is about twice the median error, which is the tie
 * margin. A published profile meets another cluster and other software, which slow some algorithms
 * far more than others, so little of the two errors cancels. Its figure comes from predicting each
 * of p5en's two stacks by the other's profile, as tests/table/test_evidence.c does. */
static double ratio_error(const cp_comm *comm)
{
    return comm->profile->published ? 0.3 : 2 * cp_tie_margin(comm);
}

/* A published profile does not know which software a job will have, so every one on record counts.
 */
static void list_stacks(cp_tuning *tuning)
{
    const cp_platform *platform = tuning->platform;

    tuning->stacks[tuning->stack_count++] = tuning->profile;
    if (!tuning->profile->published)
        return;
    for (size_t i = 0; i < platform->profile_count && tuning->stack_count < CP_MAX_STACKS; i++) {
        const cp_profile *other = &platform->profiles[i];

        if (other != tuning->profile && !cp_is_tactic_profile(other) && other->published)
            tuning->stacks[tuning->stack_count++] = other;
    }
}

const char *cp_baseline_name(const cp_baseline *baseline)
{
    if (baseline->decisions)
        return cp_table_baseline(baseline->decisions);
    return baseline->vendor ? baseline->vendor->name : "nccl";
}

static cp_status require_nccl(const cp_platform *platform, cp_error *err)
{
    if (platform->hardware.runtime.kind == CP_RUNTIME_NEURON)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s runs Neuron, which offers no way to force an algorithm, so it cannot "
                       "be tuned; 'collplan plan' shows what it is expected to run",
                       platform->name);
    if (platform->hardware.runtime.kind != CP_RUNTIME_NCCL)
        return cp_fail(err, CP_ERR_INPUT, "%s does not run NCCL, and a tuner serves only NCCL",
                       platform->name);
    return CP_OK;
}

cp_status cp_tuning_init(const cp_platform *platform, const char *profile, const char *library,
                         cp_tuning *tuning, cp_error *err)
{
    cp_tuning made = {.platform = platform, .library = library};
    cp_tuner_comm assumed;
    cp_status status = require_nccl(platform, err);

    if (status == CP_OK)
        status = cp_platform_profile(platform, profile, &made.profile, err);
    if (status == CP_OK)
        status = cp_tuner_comm_init(&made, 1, 1, &assumed, err);
    if (status != CP_OK)
        return status;
    made.profile = assumed.comm.profile; /* not the one asked for, if that holds only tactics */
    made.baseline.vendor = assumed.comm.vendor_tuner;
    made.margin = ratio_error(&assumed.comm);
    made.unmeasured_margin = INFINITY;
    list_stacks(&made);
    *tuning = made;
    return CP_OK;
}

void cp_tuning_set_margin(cp_tuning *tuning, double margin)
{
    tuning->margin = margin;
    tuning->unmeasured_margin = UNMEASURED_MARGINS * margin;
    if (margin == 0)
        tuning->stack_count = 1;
}

int cp_most_per_node(const cp_platform *platform)
{
    int64_t most =
        (int64_t)platform->hardware.accelerator.count * platform->hardware.scale_up.nodes;

    return most < CP_MAX_PER_NODE ? (int)most : CP_MAX_PER_NODE;
}

cp_status cp_tuner_comm_init(const cp_tuning *tuning, int nodes, int per_node,
                             cp_tuner_comm *assumed, cp_error *err)
{
    const cp_hardware *hardware = &tuning->platform->hardware;
    int per_host = hardware->accelerator.count;

    while (per_node % per_host != 0)
        per_host--;
    int hosts = per_node / per_host;

    if (hosts > hardware->scale_up.nodes || nodes > CP_MAX_NODES / hosts)
        return cp_fail(err, CP_ERR_INPUT, "%s cannot hold %d x %d ranks evenly",
                       tuning->platform->name, nodes, per_node);
    const cp_shape shape = {nodes * hosts, nodes * per_node,
                            hardware->accelerator.count / per_host};

    assumed->platform = *tuning->platform;
    /* A job that spans domains need not fill them. */
    if (nodes > 1)
        assumed->platform.hardware.scale_up.nodes = hosts;

    const cp_status status = cp_comm_init(&assumed->platform, tuning->profile, shape,
                                          tuning->library, &assumed->comm, err);
    if (status == CP_OK && tuning->settings.given)
        cp_comm_configure(&assumed->comm, &tuning->settings);
    return status;
}

cp_status cp_pick_outcome(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                          cp_candidate pick, cp_prediction *outcome, cp_error *err)
{
    cp_query query = cp_query_best(collective, bytes);

    query.pick = pick.algorithm ? CP_PICK_FORCED : CP_PICK_NCCL;
    query.algorithm = pick.algorithm;
    query.protocol_forced = pick.algorithm != NULL;
    query.protocol = pick.protocol;
    query.channels = pick.algorithm && pick.channels > pick.algorithm->channels(comm)
                         ? CP_CHANNELS_LIBRARY
                         : pick.channels;
    return cp_predict(comm, &query, outcome, err);
}

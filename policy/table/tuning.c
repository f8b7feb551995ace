#include "policy/table/tuning.h"

/* The share of the tie margin, the median error in the ratio of two close candidates' times, that a
 * gain must exceed. A lead of this much is real three times in five, and a wrong call this close
 * costs little. Asking for more forgoes more than it saves; docs/accuracy.md has the figures. */
#define MARGIN_SHARE 0.4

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
    made.margin = MARGIN_SHARE * cp_tie_margin(&assumed.comm);
    *tuning = made;
    return CP_OK;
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
    return cp_comm_init(&assumed->platform, tuning->profile, shape, tuning->library, &assumed->comm,
                        err);
}

cp_status cp_pick_outcome(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                          cp_candidate pick, cp_prediction *outcome, cp_error *err)
{
    cp_query query = cp_query_best(collective, bytes);

    query.pick = pick.algorithm ? CP_PICK_FORCED : CP_PICK_NCCL;
    query.algorithm = pick.algorithm;
    query.protocol_forced = pick.algorithm != NULL;
    query.protocol = pick.protocol;
    query.channels = pick.channels;
    return cp_predict(comm, &query, outcome, err);
}

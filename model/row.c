#include "model/row.h"

#include "model/parameters.h"

static cp_status configure(const char *defaults, const char *own, cp_comm *comm, cp_error *err)
{
    cp_run_settings settings = {0};

    if (!(defaults && *defaults) && !(own && *own))
        return CP_OK;
    if (cp_run_settings_parse(defaults, &settings, err) != CP_OK ||
        cp_run_settings_parse(own, &settings, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "settings");
    cp_comm_configure(comm, &settings);
    return CP_OK;
}

cp_status cp_row_resolve(const cp_row_context *context, const cp_measurement *row,
                         cp_question *question, cp_error *err)
{
    const cp_shape shape = {.nodes = row->nodes, .ranks = row->ranks, .groups = row->groups};
    const cp_profile *profile = context->profile;
    cp_status status = CP_OK;

    if (!profile)
        status = cp_platform_profile(context->platform,
                                     *row->profile ? row->profile : context->default_profile,
                                     &profile, err);
    if (status == CP_OK)
        status = cp_comm_init(context->platform, profile, shape,
                              *row->library ? row->library : context->default_library,
                              &question->comm, err);
    if (status == CP_OK)
        status = configure(context->default_settings, row->settings, &question->comm, err);
    if (status != CP_OK)
        return status;
    question->query = cp_query_best(row->collective, row->bytes);
    question->query.channels = row->channels;
    /* Channels that repeat a limit in the settings mean that limit, which not every algorithm
     * obeys. */
    if (row->channels > 0 && (row->channels == question->comm.settings.max_channels ||
                              row->channels == question->comm.settings.max_ctas))
        question->query.channels = CP_CHANNELS_LIBRARY;
    return cp_query_choose(row->algorithm, row->protocol, context->unnamed, &question->query, err);
}

/* Model 1 knew no settings, so those of its runs went into its fitted values, and must not be
 * counted again. */
static void forget_absorbed_settings(cp_comm *comm)
{
    if (comm->settings_digest != 0 && !cp_since_model_2(comm) && comm->profile->rows > 0)
        cp_comm_configure(comm, &(cp_run_settings){0});
}

cp_status cp_observe(const cp_row_context *context, const cp_measurement *row,
                     cp_observation *observation, cp_error *err)
{
    cp_question made;
    cp_candidate candidate;
    double us = 0;

    if (cp_only_named_as_nccl(row))
        return cp_fail(err, CP_ERR_INPUT,
                       "only the cuda backend's tactics have a model; its %s is not NCCL's",
                       row->algorithm);

    cp_status status = cp_row_resolve(context, row, &made, err);

    if (status == CP_OK)
        forget_absorbed_settings(&made.comm);
    if (status == CP_OK)
        status = cp_choose(&made.comm, &made.query, &candidate, &us, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s:%zu", row->file, row->line);
    if (cp_channels_only_limited(row) && row->channels > candidate.algorithm->channels(&made.comm))
        made.query.channels = CP_CHANNELS_LIBRARY;
    *observation = (cp_observation){made.comm, made.query, row->time_us};
    return CP_OK;
}

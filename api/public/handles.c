/* The public contexts and communicators. */
#include <stdlib.h>

#include "api/predict.h"
#include "api/public/call.h"

struct collplan_comm {
    cp_prepared_comm prepared;
};

const char *collplan_version(void)
{
    return COLLPLAN_VERSION;
}

collplan_status collplan_open(collplan_warning_function *warn, void *user,
                              collplan_context **context, collplan_error *error)
{
    cp_context *made = NULL;
    cp_error err;
    const cp_status status = cp_context_open((cp_warnings){warn, user}, &made, &err);

    *context = (collplan_context *)made;
    return cp_return(status, &err, error);
}

void collplan_close(collplan_context *context)
{
    cp_context_close(cp_context_of(context));
}

static cp_status open_comm(collplan_context *context, const char *const *list, collplan_comm *comm,
                           cp_error *err)
{
    static const cp_accepted accepted[] = {CP_COMM_OPTIONS, {0}};
    cp_options options;
    cp_status status = cp_parse_options(list, accepted, &options, err);

    if (status == CP_OK && !context)
        status = cp_fail(err, CP_ERR_INPUT, "expected a context, got NULL");
    if (status == CP_OK)
        status = cp_prepare_comm(cp_context_of(context), &options, &comm->prepared, err);
    cp_options_free(&options);
    if (status != CP_OK)
        return status;

    /* A prediction has no note to say these in. */
    const cp_phrase settings = cp_run_settings_note(&comm->prepared.comm.settings);
    const char *note = cp_tiers_note(&comm->prepared.comm.topology);
    if (*note)
        cp_warn(cp_context_warnings(cp_context_of(context)), "%s", note);
    if (*settings.text)
        cp_warn(cp_context_warnings(cp_context_of(context)), "%s", settings.text);
    return CP_OK;
}

collplan_status collplan_comm_open(collplan_context *context, const char *const *options,
                                   collplan_comm **comm, collplan_error *error)
{
    collplan_comm *made = calloc(1, sizeof *made);
    cp_error err;

    *comm = NULL;
    if (!made)
        return cp_return(cp_out_of_memory(&err), &err, error);

    const cp_status status = open_comm(context, options, made, &err);
    if (status == CP_OK)
        *comm = made;
    else
        collplan_comm_close(made);
    return cp_return(status, &err, error);
}

void collplan_comm_close(collplan_comm *comm)
{
    if (!comm)
        return;
    cp_prepared_comm_free(&comm->prepared);
    free(comm);
}

collplan_status collplan_comm_predict(const collplan_comm *comm, const char *collective,
                                      uint64_t bytes, const char *algorithm, const char *protocol,
                                      int channels, collplan_prediction *prediction,
                                      collplan_error *error)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, bytes);
    cp_prediction made;
    cp_error err;

    /* NOLINTNEXTLINE(misc-redundant-expression): the two are defined apart. */
    _Static_assert(COLLPLAN_ANY_CHANNELS == CP_CHANNELS_UNSET,
                   "channels are passed on as they are");
    if (!comm || !collective)
        return cp_return(
            cp_fail(&err, CP_ERR_INPUT, "expected a communicator and a collective, got NULL"), &err,
            error);
    if (bytes > CP_MAX_SIZE)
        return cp_return(cp_fail(&err, CP_ERR_INPUT, "expected a size of at most %s",
                                 cp_format_size(CP_MAX_SIZE).text),
                         &err, error);
    query.channels = channels;
    query.filter = &comm->prepared.policy.filter;

    cp_status status = cp_parse_collective(collective, &query.collective, &err);
    if (status == CP_OK)
        status = cp_query_choose(algorithm, protocol, CP_PICK_BEST, &query, &err);
    if (status == CP_OK)
        status = cp_predict(&comm->prepared.comm, &query, &made, &err);
    if (status != CP_OK)
        return cp_return(status, &err, error);
    *prediction = (collplan_prediction){.algorithm = made.candidate.algorithm->name,
                                        .protocol = cp_protocol_name(made.candidate.protocol),
                                        .basis = cp_basis_name(made.basis),
                                        .predicted_us = made.cost.us,
                                        .low_us = made.low_us,
                                        .high_us = made.high_us,
                                        .channels = made.candidate.channels};
    return COLLPLAN_OK;
}

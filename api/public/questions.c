/* The public functions that answer with rows. A command joins the library with an answerer here, a
 * line in collplan.h and in collplan.map, and a function in the Python package. */
#include <string.h>

#include "api/batch/batch.h"
#include "api/compare.h"
#include "api/exchange.h"
#include "api/moe.h"
#include "api/plan.h"
#include "api/platforms.h"
#include "api/public/call.h"
#include "api/step.h"
#include "api/table.h"
#include "api/tactic.h"
#include "model/range.h"
#include "policy/table/export/export.h"
#include "policy/table/file.h"
#include "policy/tuner/pack/pack.h"

/* Defines a collplan_question from its answerer and the options that it takes. */
#define QUESTION(function, answer, ...)                                                            \
    collplan_status function(collplan_context *context, const char *const *options,                \
                             collplan_row_function *take_row, void *user, collplan_error *error)   \
    {                                                                                              \
        static const cp_accepted accepted[] = {__VA_ARGS__};                                       \
                                                                                                   \
        return cp_ask(answer, accepted, context, options, take_row, user, error);                  \
    }

static cp_status platforms(cp_api_call *call, cp_error *err)
{
    return cp_write_platforms(&call->options, call->out, err);
}

static cp_status platform_figures(cp_api_call *call, cp_error *err)
{
    cp_lease lease;
    const cp_status status =
        cp_lease_named(call->context, &call->options, CP_PLATFORM_ALONE, &lease, err);

    if (status == CP_OK)
        cp_write_figures(call->out, lease.platform);
    cp_lease_close(&lease);
    return status;
}

static cp_status predict(cp_api_call *call, cp_error *err)
{
    cp_prepared_comm prepared;
    cp_query query;
    cp_prediction prediction;
    cp_status status = cp_prepare_comm(call->context, &call->options, &prepared, err);

    if (status == CP_OK)
        status = cp_answer_query(&prepared, &call->options, &query, &prediction, err);
    if (status == CP_OK)
        cp_write_answer(call->out, NULL, &prepared.comm, &query, &prediction,
                        cp_answer_note(&prepared.comm, cp_narrowing_run(&prediction)).text);
    cp_prepared_comm_free(&prepared);
    return status;
}

static cp_status plan(cp_api_call *call, cp_error *err)
{
    cp_prepared_comm prepared;
    cp_plans plans = {0};
    cp_status status = cp_prepare_comm(call->context, &call->options, &prepared, err);

    if (status == CP_OK)
        status = cp_plans_make(&prepared, &call->options, &plans, err);
    if (status == CP_OK)
        cp_write_plans(call->out, &prepared.comm, &plans);
    cp_plans_free(&plans);
    cp_prepared_comm_free(&prepared);
    return status;
}

/* An option that the kind of batch does not read must not pass for one that it does. */
static cp_status read_kind(const cp_options *options, const cp_batch_kind **kind, cp_error *err)
{
    static const char *const names[] = {"predict", "allreduce", "moe", "exchange", "step"};
    static const cp_batch_kind *const kinds[] = {&cp_collective_batch, &cp_tactic_batch,
                                                 &cp_moe_batch, &cp_exchange_batch, &cp_step_batch};
    static const struct {
        const char *option;
        const cp_batch_kind *kinds[2];
    } particular[] = {{"hidden", {&cp_tactic_batch}},
                      {"fusion", {&cp_tactic_batch}},
                      {"launch", {&cp_tactic_batch}},
                      {"workspace", {&cp_tactic_batch}},
                      {"unknown-capability", {&cp_tactic_batch}},
                      {"refit", {&cp_moe_batch}},
                      {"settings", {&cp_collective_batch, &cp_step_batch}},
                      {"algorithm", {&cp_step_batch}},
                      {"table", {&cp_step_batch}}};
    const char *name = cp_option_text(options, "kind");
    size_t index = 0;

    if (name && cp_parse_name(name, "kind", names, CP_COUNT(names), &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *kind = kinds[index];
    for (size_t i = 0; i < CP_COUNT(particular); i++)
        if (particular[i].kinds[0] != *kind && particular[i].kinds[1] != *kind &&
            cp_option_given(options, particular[i].option))
            return cp_fail(err, CP_ERR_INPUT, "%s cannot go with a batch of the kind %s",
                           particular[i].option, names[index]);
    if (*kind == &cp_moe_batch && cp_option_given(options, "dtype"))
        return cp_fail(err, CP_ERR_INPUT,
                       "dtype cannot go with a batch of MoE layers, whose rows give it");
    if (*kind == &cp_step_batch && cp_option_given(options, "dtype"))
        return cp_fail(err, CP_ERR_INPUT,
                       "dtype cannot go with a batch of steps, whose rows give it");
    return CP_OK;
}

static cp_status batch(cp_api_call *call, cp_error *err)
{
    const cp_batch_kind *kind = NULL;
    cp_batch *opened = NULL;
    cp_status status = read_kind(&call->options, &kind, err);

    if (status == CP_OK)
        status = cp_batch_open(call->context, &call->options, kind, &opened, err);
    if (status != CP_OK)
        return status;
    status = cp_batch_run(opened, call->out, &call->incomplete, err);
    cp_batch_close(opened);
    return status;
}

static cp_status tactic_allreduce(cp_api_call *call, cp_error *err)
{
    cp_loaded_policy policy;
    cp_tactic_study study = {0};
    cp_tactic_summary summary;
    cp_status status = cp_read_policy(&call->options, &policy, err);

    if (status == CP_OK)
        status = cp_tactic_study_open(call->context, &call->options, &policy.policy, &study, err);
    if (status == CP_OK) {
        status = cp_write_tactics(call->out, NULL, &study, &summary, err);
        call->incomplete = status != CP_OK;
    }
    cp_tactic_study_free(&study);
    cp_loaded_policy_free(&policy);
    return status;
}

static cp_status tactic_moe(cp_api_call *call, cp_error *err)
{
    cp_moe_answer *answer = NULL;
    const cp_status status = cp_moe_ask(call->context, &call->options, &answer, err);

    if (status != CP_OK)
        return status;
    cp_write_moe_backends(call->out, &answer->study);
    cp_moe_answer_free(answer);
    return CP_OK;
}

static cp_status tactic_exchange(cp_api_call *call, cp_error *err)
{
    cp_exchange_answer *answer = NULL;
    const cp_status status = cp_exchange_ask(call->context, &call->options, &answer, err);

    if (status == CP_OK) {
        cp_write_exchanges(call->out, answer);
        cp_exchange_answer_free(answer);
    }
    return status;
}

static cp_status step(cp_api_call *call, cp_error *err)
{
    cp_step_study study;
    cp_status status = cp_step_study_open(call->context, &call->options, &study, err);

    if (status == CP_OK) {
        cp_write_steps(call->out, NULL, study.sides, study.count, true);
        status = cp_step_study_check(&study, err);
        call->incomplete = status != CP_OK;
    }
    cp_step_study_free(&study);
    return status;
}

static cp_status refuse_printing(const char *path, cp_error *err)
{
    if (path && strcmp(path, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "output: expected a file, as the library does not print");
    return CP_OK;
}

static cp_status table_build(cp_api_call *call, cp_error *err)
{
    cp_table_job job;
    cp_table table = {0};
    cp_table_summary summary;
    const char *path = cp_option_text(&call->options, "output");

    if (refuse_printing(path, err) != CP_OK)
        return CP_ERR_INPUT;

    cp_status status = cp_read_table_job(call->context, &call->options, NULL, 0, NULL, &job, err);

    if (status == CP_OK)
        status = cp_table_build(&job.request, &table, &summary, err);
    cp_table_job_free(&job);
    if (status != CP_OK)
        return status;
    status = cp_table_save(&table, path, err);
    if (status == CP_OK)
        cp_write_table_gains(call->out, &summary);
    cp_table_free(&table);
    return status;
}

static cp_status table_read(cp_api_call *call, cp_error *err)
{
    cp_table table = {0};
    cp_status status = cp_option_require(&call->options, "table", err);

    if (status == CP_OK)
        status = cp_table_load(cp_option_text(&call->options, "table"), &table, err);
    if (status != CP_OK)
        return status;
    cp_write_table_rows(call->out, &table, NULL, NULL);
    cp_table_free(&table);
    return CP_OK;
}

static cp_status table_pack(cp_api_call *call, cp_error *err)
{
    const cp_options *options = &call->options;
    const cp_pack_request request = {
        cp_option_text(options, "table"), cp_option_text(options, "next-tuner"),
        cp_option_text(options, "output"), *cp_context_warnings(call->context)};
    cp_table table = {0};

    if (cp_option_require(options, "table", err) != CP_OK ||
        cp_option_require(options, "output", err) != CP_OK ||
        refuse_printing(request.output, err) != CP_OK)
        return CP_ERR_INPUT;

    cp_status status = cp_table_pack(&request, &table, err);

    if (status == CP_OK)
        cp_write_table_summary(call->out, request.output, &table);
    cp_table_free(&table);
    return status;
}

static cp_status compare(cp_api_call *call, cp_error *err)
{
    const cp_options *options = &call->options;
    cp_compare_job job;

    if (cp_option_require(options, "before", err) || cp_option_require(options, "after", err))
        return CP_ERR_INPUT;

    const cp_status status =
        cp_compare_job_run(call->context, options, cp_option_text(options, "before"),
                           cp_option_text(options, "after"), cp_workload_read, &job, err);
    if (status == CP_OK)
        cp_write_comparison(call->out, &job);
    cp_compare_job_free(&job);
    return status;
}

QUESTION(collplan_platforms, platforms, {0})

QUESTION(collplan_platform_figures, platform_figures, {"platform", CP_ONCE}, {"set", CP_REPEATS},
         {0})

QUESTION(collplan_predict, predict, CP_COMM_OPTIONS, {"collective", CP_ONCE}, {"size", CP_ONCE},
         {"algorithm", CP_ONCE}, {"protocol", CP_ONCE}, {"channels", CP_ONCE}, {0})

QUESTION(collplan_plan, plan, CP_COMM_OPTIONS, {"collective", CP_ONCE}, {"min-size", CP_ONCE},
         {"max-size", CP_ONCE}, {0})

QUESTION(collplan_batch, batch, CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS, {"batch", CP_ONCE},
         {"kind", CP_ONCE}, {"settings", CP_ONCE}, {"hidden", CP_ONCE}, {"fusion", CP_ONCE},
         {"launch", CP_ONCE}, {"workspace", CP_ONCE}, {"unknown-capability", CP_SWITCH},
         {"refit", CP_SWITCH}, {"algorithm", CP_ONCE}, {"table", CP_ONCE}, {0})

QUESTION(collplan_tactic_allreduce, tactic_allreduce, CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS,
         {"nodes", CP_ONCE}, {"ranks", CP_ONCE}, {"hidden", CP_ONCE}, {"tokens", CP_ONCE},
         {"fusion", CP_ONCE}, {"launch", CP_ONCE}, {"tactic", CP_ONCE}, {"workspace", CP_ONCE},
         {"cache", CP_REPEATS}, {"on-miss", CP_ONCE}, {"unknown-capability", CP_SWITCH}, {0})

QUESTION(collplan_tactic_moe, tactic_moe, CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS,
         {"model", CP_ONCE}, {"model-set", CP_ONCE}, {"hidden", CP_ONCE}, {"intermediate", CP_ONCE},
         {"experts", CP_ONCE}, {"topk", CP_ONCE}, {"layers", CP_ONCE}, {"tp", CP_ONCE},
         {"ep", CP_ONCE}, {"tokens", CP_ONCE}, {"distribution", CP_ONCE}, {"backend", CP_ONCE},
         {"refit", CP_SWITCH}, {"exchange", CP_ONCE}, {"redundant-experts", CP_ONCE}, {0})

QUESTION(collplan_tactic_exchange, tactic_exchange, CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS,
         {"nodes", CP_ONCE}, {"ranks", CP_ONCE}, {"ep", CP_ONCE}, {"tp", CP_ONCE},
         {"model", CP_ONCE}, {"model-set", CP_ONCE}, {"hidden", CP_ONCE}, {"experts", CP_ONCE},
         {"topk", CP_ONCE}, {"redundant-experts", CP_ONCE}, {"tokens", CP_ONCE}, {"sms", CP_ONCE},
         {"routing", CP_ONCE}, {"nodes-per-token", CP_ONCE}, {"backend", CP_ONCE}, {0})

QUESTION(collplan_step, step, CP_PLATFORM_OPTIONS, {"rules", CP_REPEATS}, {"nodes", CP_ONCE},
         {"workload", CP_ONCE}, {"model-set", CP_ONCE}, {"stack", CP_ONCE}, {"precision", CP_ONCE},
         {"layout", CP_ONCE}, {"search", CP_SWITCH}, {"fix", CP_ONCE}, {"price", CP_ONCE},
         {"algorithm", CP_ONCE}, {"table", CP_ONCE}, {"settings", CP_ONCE}, {0})

QUESTION(collplan_table_build, table_build, CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS,
         {"output", CP_ONCE}, {"baseline", CP_ONCE}, {"nodes", CP_ONCE}, {"margin", CP_ONCE},
         {"measurements", CP_REPEATS}, {"noise", CP_ONCE}, {"log-collective", CP_ONCE},
         {"log-nodes", CP_ONCE}, {"log-ranks", CP_ONCE}, {"log-groups", CP_ONCE},
         {"log-algorithm", CP_ONCE}, {"log-protocol", CP_ONCE}, {"log-channels", CP_ONCE},
         {"log-settings", CP_ONCE}, {"settings", CP_ONCE}, {0})

QUESTION(collplan_table_read, table_read, {"table", CP_ONCE}, {0})

QUESTION(collplan_table_pack, table_pack, {"table", CP_ONCE}, {"output", CP_ONCE},
         {"next-tuner", CP_ONCE}, {0})

QUESTION(collplan_compare, compare, {"before", CP_ONCE}, {"after", CP_ONCE}, {"tolerance", CP_ONCE},
         {"workload", CP_ONCE}, {"job-nodes", CP_ONCE}, {"model-set", CP_ONCE}, {"steps", CP_ONCE},
         {"platform", CP_ONCE}, {"collective", CP_ONCE}, {"nodes", CP_ONCE}, {"ranks", CP_ONCE},
         {"groups", CP_ONCE}, {"algorithm", CP_ONCE}, {"protocol", CP_ONCE}, {"channels", CP_ONCE},
         {"settings", CP_ONCE}, {"allow-missing", CP_SWITCH}, {0})

#include "api/exchange.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "api/model.h"
#include "model/exchange/timings.h"

static cp_status read_layer(const cp_warnings *warnings, const cp_options *options,
                            cp_exchange_answer *answer, cp_error *err)
{
    const char *prefix = options->style->prefix, *dtype = cp_option_text(options, "dtype");
    cp_exchange *exchange = &answer->question.exchange;
    cp_transformer model = {0};
    int redundant = 0;

    if (cp_read_moe_model(warnings, options, &model, err) != CP_OK)
        return CP_ERR_INPUT;
    memcpy(answer->model, model.name, sizeof answer->model);
    *exchange = (cp_exchange){.tokens = 1,
                              .hidden = model.expert_hidden,
                              .experts = model.experts,
                              .topk = model.topk,
                              .dtype = cp_exchange_payload(cp_dtype_named(model.expert_dtype)),
                              .routing = *model.name ? CP_ROUTING_RANDOM : CP_ROUTING_BENCHMARK};
    if (cp_option_int(options, "hidden", 1, CP_EXCHANGE_MAX_HIDDEN, &exchange->hidden, err) ||
        cp_option_int(options, "experts", 1, CP_EXCHANGE_MAX_EXPERTS, &exchange->experts, err) ||
        cp_option_int(options, "topk", 1, CP_EXCHANGE_MAX_EXPERTS, &exchange->topk, err) ||
        cp_option_int(options, "redundant-experts", 0, CP_EXCHANGE_MAX_EXPERTS, &redundant, err) ||
        (dtype &&
         cp_option_blame(options, "dtype",
                         cp_parse_dtype(dtype, CP_EXCHANGE_DTYPES, &exchange->dtype, err), err)))
        return CP_ERR_INPUT;
    if (!exchange->hidden || !exchange->experts || !exchange->topk)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected %smodel, or all of %shidden, %sexperts and %stopk", prefix, prefix,
                       prefix, prefix);
    cp_status status = cp_exchange_check(exchange, err);

    /* A load balancer moves experts, so that a group's are no longer neighbours. */
    exchange->expert_groups = redundant ? 0 : model.expert_groups;
    exchange->topk_groups = model.topk_groups;
    exchange->experts += redundant;
    answer->policy.policy.job.dtype = cp_dtype_names[exchange->dtype];
    return status;
}

static cp_status read_kernel(const cp_options *options, cp_exchange *exchange, cp_error *err)
{
    const char *backend = cp_option_text(options, "backend");
    const char *routing = cp_option_text(options, "routing");
    size_t index = exchange->routing;

    exchange->backend = CP_NO_EXCHANGE;
    bool bad =
        (backend && !cp_name_equal(backend, "best") &&
         cp_option_blame(options, "backend",
                         cp_exchange_parse_backend(backend, &exchange->backend, err), err)) ||
        (routing && cp_option_blame(options, "routing",
                                    cp_parse_name(routing, "routing", cp_exchange_routings,
                                                  CP_ROUTING_COUNT, &index, err),
                                    err)) ||
        cp_option_int(options, "sms", 0, CP_EXCHANGE_MAX_SMS, &exchange->sms, err) ||
        cp_option_int(options, "nodes-per-token", 1, CP_MAX_NODES, &exchange->nodes_per_token, err);

    exchange->routing = (cp_exchange_routing)index;
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status read_ranks(const cp_options *options, cp_exchange_answer *answer, cp_error *err)
{
    const cp_platform *platform = answer->lease.platform;
    const int per_node = platform->hardware.accelerator.count;
    cp_shape shape = {0};
    int tp = 1, ep = 0;

    if (cp_option_int(options, "nodes", 1, CP_MAX_NODES, &shape.nodes, err) ||
        cp_option_int(options, "ranks", 2, INT_MAX, &shape.ranks, err) ||
        cp_option_int(options, "ep", 2, INT_MAX, &ep, err) ||
        cp_option_int(options, "tp", 1, CP_EXCHANGE_MAX_EXPERTS, &tp, err))
        return CP_ERR_INPUT;
    if (ep && shape.ranks && ep != shape.ranks)
        return cp_fail(err, CP_ERR_INPUT, "%s and %s are one count, but are %d and %d",
                       cp_option_name(options, "ep").text, cp_option_name(options, "ranks").text,
                       ep, shape.ranks);
    shape.ranks = ep ? ep : shape.ranks;
    shape.nodes = shape.nodes || shape.ranks ? shape.nodes : 1;
    shape.groups = tp < per_node ? tp : per_node;
    answer->question.expert_tp = tp;
    if (cp_exchange_comm(platform, cp_option_text(options, "profile"),
                         cp_option_text(options, "library"), shape, &answer->comm, err) != CP_OK)
        return CP_ERR_INPUT;
    if (answer->comm.topology.shape.ranks == 1)
        return cp_fail(err, CP_ERR_INPUT, "one rank has nothing to exchange; give %s",
                       cp_option_name(options, "ep").text);
    return CP_OK;
}

static cp_status choose_at(const cp_options *options, cp_exchange_answer *answer, size_t index,
                           cp_error *err)
{
    cp_exchange_question question = answer->question;
    cp_exchange_choice *choice = &answer->choices[index];

    question.exchange.tokens = answer->tokens[index];
    cp_status status = cp_exchange_choose(&question, choice, err);

    if (status != CP_OK || !choice->options[choice->chosen].obstacle)
        return status;
    return cp_fail(err, CP_ERR_INPUT, "%s: %s %s", cp_option_name(options, "backend").text,
                   cp_exchange_backends[choice->chosen], choice->options[choice->chosen].obstacle);
}

static void warn_of_answer(const cp_warnings *warnings, const cp_options *options,
                           const cp_exchange_answer *answer)
{
    const int experts = answer->question.exchange.experts,
              ranks = answer->comm.topology.shape.ranks;
    const cp_exchange_choice *first = &answer->choices[0];
    const cp_rule *overridden = first->options[first->chosen].excluded;

    if (experts % ranks != 0)
        cp_warn(warnings,
                "%d experts do not divide among %d ranks, which most backends need; %d more by %s "
                "would make them",
                experts, ranks, ranks - experts % ranks,
                cp_option_name(options, "redundant-experts").text);
    if (overridden && answer->question.exchange.backend != CP_NO_EXCHANGE)
        cp_warn(warnings, "%s was asked for, against %s", cp_exchange_backends[first->chosen],
                overridden->veto);
}

static cp_status fill(cp_context *context, const cp_options *options, cp_exchange_answer *answer,
                      cp_error *err)
{
    const cp_warnings *warnings = cp_context_warnings(context);
    cp_status status = cp_read_any_policy(options, &answer->policy, err);

    if (status == CP_OK)
        status = cp_lease_named(context, options, CP_PLATFORM_WITH_EXCHANGES, &answer->lease, err);
    if (status == CP_OK)
        status =
            cp_exchange_catalog_load(answer->policy.policy.job.framework, &answer->catalog, err);
    if (status != CP_OK)
        return status;
    if (answer->policy.policy.job.framework && !answer->lease.platform->hardware.accelerator.sm)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s has no CUDA GPU, and the exchanges of %s are known only for CUDA; name "
                       "no framework to compare plain collectives",
                       answer->lease.platform->name, answer->policy.policy.job.framework);
    answer->question = (cp_exchange_question){.fits = answer->lease.exchanges,
                                              .catalog = answer->catalog,
                                              .policy = &answer->policy.policy,
                                              .comm = &answer->comm};
    if (read_layer(warnings, options, answer, err) ||
        read_kernel(options, &answer->question.exchange, err) || read_ranks(options, answer, err) ||
        cp_option_counts(options, "tokens", CP_EXCHANGE_USUAL_TOKENS, CP_EXCHANGE_MAX_TOKENS,
                         answer->tokens, CP_EXCHANGE_MAX_BATCHES, &answer->count, err))
        return CP_ERR_INPUT;
    for (size_t i = 0; i < answer->count && status == CP_OK; i++)
        status = choose_at(options, answer, i, err);
    if (status == CP_OK)
        warn_of_answer(warnings, options, answer);
    return status;
}

cp_status cp_exchange_ask(cp_context *context, const cp_options *options,
                          cp_exchange_answer **answer, cp_error *err)
{
    *answer = calloc(1, sizeof **answer);
    if (!*answer)
        return cp_out_of_memory(err);
    const cp_status status = fill(context, options, *answer, err);

    if (status != CP_OK)
        cp_exchange_answer_free(*answer);
    return status;
}

void cp_exchange_answer_free(cp_exchange_answer *answer)
{
    cp_exchange_catalog_free(answer->catalog);
    cp_lease_close(&answer->lease);
    cp_loaded_policy_free(&answer->policy);
    free(answer);
}

cp_exchange_setting cp_exchange_setting_at(const cp_exchange_answer *answer, size_t index,
                                           cp_exchange_backend backend)
{
    cp_exchange_question question = answer->question;

    question.exchange.tokens = answer->tokens[index];
    return cp_exchange_setting_of(&question, backend);
}

size_t cp_exchange_ranking(const cp_exchange_answer *answer, size_t index,
                           cp_exchange_backend ranking[CP_EXCHANGE_BACKEND_COUNT])
{
    const cp_exchange_choice *choice = &answer->choices[index];
    const cp_exchange_option *options = choice->options;
    size_t count = 1;

    ranking[0] = choice->chosen;
    if (answer->question.exchange.backend != CP_NO_EXCHANGE)
        return count;
    for (cp_exchange_backend backend = 0; backend < CP_EXCHANGE_BACKEND_COUNT; backend++) {
        if (backend == choice->chosen || options[backend].obstacle)
            continue;
        size_t at = count++;

        for (; at > 1 && options[ranking[at - 1]].us > options[backend].us; at--)
            ranking[at] = ranking[at - 1];
        ranking[at] = backend;
    }
    return count;
}

static void write_backend(cp_output *out, const cp_exchange_answer *answer, size_t index,
                          cp_exchange_backend backend)
{
    const cp_exchange_choice *choice = &answer->choices[index];
    const cp_exchange_option *option = &choice->options[backend];
    const cp_exchange_setting setting = cp_exchange_setting_at(answer, index, backend);
    const cp_exchange exchange = {.backend = backend, .sms = answer->question.exchange.sms};
    const int sms = cp_exchange_sms(&exchange);
    const char *standing = cp_exchange_standing(choice, backend);
    const bool usual = backend == choice->by_default;
    const cp_phrase status =
        cp_phrase_of("%s%s%s", standing, usual && *standing ? ", " : "", usual ? "default" : "");
    const cp_field fields[] = {
        {{"tokens", "Tokens"}, cp_cell_integer(answer->tokens[index])},
        {{"backend", "Backend"}, cp_cell_text(cp_exchange_backends[backend])},
        {{NULL, "Status"}, cp_cell_text(status.text)},
        {{"status", NULL}, cp_cell_text(standing)},
        {{"default", NULL}, cp_cell_bool(usual)},
        {{"dispatch_us", "Dispatch"}, cp_cell_time(option->phases[CP_DISPATCH].cost.us)},
        {{"combine_us", "Combine"}, cp_cell_time(option->phases[CP_COMBINE].cost.us)},
        {{"predicted_us", "Both"}, cp_cell_time(option->us)},
        {{"low_us", "Low"}, cp_cell_time(option->low_us)},
        {{"high_us", "High"}, cp_cell_time(option->high_us)},
        {{"basis", "Basis"}, cp_cell_text(cp_basis_name(option->basis))},
        {{"supported", NULL}, cp_cell_bool(option->supported)},
        {{"confidence", NULL},
         cp_cell_text(backend == choice->chosen ? cp_exchange_confidence(choice) : NULL)},
        {{"dtype", NULL}, cp_cell_text(cp_dtype_names[option->dtype])},
        {{"sms", NULL}, sms ? cp_cell_integer(sms) : cp_cell_empty()},
        {{"setting", NULL}, cp_cell_text(setting.options)},
        {{"environment", NULL}, cp_cell_text(setting.environment)},
        {{"needs", NULL}, cp_cell_text(setting.notes)},
        {{"excluded_by", NULL}, cp_cell_text(option->excluded ? option->excluded->name : NULL)},
        {{"note", NULL}, cp_cell_text(option->caveat)},
    };

    cp_output_fields(out, "backends", fields, CP_COUNT(fields));
}

void cp_write_exchanges(cp_output *out, const cp_exchange_answer *answer)
{
    cp_exchange_backend ranking[CP_EXCHANGE_BACKEND_COUNT];

    for (size_t i = 0; i < answer->count; i++)
        for (size_t k = 0, count = cp_exchange_ranking(answer, i, ranking); k < count; k++)
            write_backend(out, answer, i, ranking[k]);
}

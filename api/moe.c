#include "api/moe.h"

#include <math.h>
#include <stdlib.h>

#include "api/model.h"
#include "base/phrase.h"

void cp_read_moe_job(const cp_options *options, cp_job *job)
{
    if (cp_option_given(options, "refit"))
        job->traits |= CP_BIT(CP_TRAIT_REFIT);
    if (!job->framework)
        job->framework = cp_moe_frameworks[CP_MOE_VLLM];
}

static cp_status read_redundant(const cp_warnings *warnings, const cp_options *options,
                                cp_moe_layer *layer, cp_error *err)
{
    layer->redundant = cp_moe_least_redundant(layer);
    if (cp_option_int(options, "redundant-experts", 0, CP_MOE_MAX_EXPERTS, &layer->redundant,
                      err) ||
        cp_moe_check_layer(layer, err))
        return CP_ERR_INPUT;
    if (layer->redundant && !cp_option_given(options, "redundant-experts"))
        cp_warn(warnings, "%d GPUs cannot share %d experts evenly, so %s added; %s sets the count",
                layer->ep, layer->experts,
                layer->redundant == 1
                    ? "a redundant one is"
                    : cp_phrase_of("%d redundant ones are", layer->redundant).text,
                cp_option_name(options, "redundant-experts").text);
    return CP_OK;
}

static cp_status read_layer(const cp_warnings *warnings, const cp_options *options,
                            cp_moe_study *study, cp_error *err)
{
    const char *distribution = cp_option_text(options, "distribution");
    const char *prefix = options->style->prefix;
    cp_transformer *model = &study->model;
    cp_moe_layer *layer = &study->question.layer;

    model->moe_layers = 1;
    if (cp_read_moe_model(warnings, options, model, err) != CP_OK)
        return CP_ERR_INPUT;
    *layer = (cp_moe_layer){.hidden = model->expert_hidden,
                            .intermediate = model->expert_intermediate,
                            .experts = model->experts,
                            .topk = model->topk,
                            .tp = 1,
                            .ep = 1,
                            .ungated = model->mlp_matrices == 2};
    if (cp_option_int(options, "hidden", 1, CP_MOE_MAX_WIDTH, &layer->hidden, err) ||
        cp_option_int(options, "intermediate", 1, CP_MOE_MAX_WIDTH, &layer->intermediate, err) ||
        cp_option_int(options, "experts", 1, CP_MOE_MAX_EXPERTS, &layer->experts, err) ||
        cp_option_int(options, "topk", 1, CP_MOE_MAX_EXPERTS, &layer->topk, err) ||
        cp_option_int(options, "layers", 1, CP_MOE_MAX_EXPERTS, &model->moe_layers, err) ||
        cp_option_int(options, "tp", 1, CP_MOE_MAX_EXPERTS, &layer->tp, err) ||
        cp_option_int(options, "ep", 1, CP_MOE_MAX_EXPERTS, &layer->ep, err) ||
        (distribution &&
         cp_option_blame(options, "distribution",
                         cp_moe_parse_distribution(distribution, &layer->skew, err), err)))
        return CP_ERR_INPUT;
    if (!layer->hidden || !layer->intermediate || !layer->experts || !layer->topk)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected %smodel, or all of %shidden, %sintermediate, %sexperts and %stopk",
                       prefix, prefix, prefix, prefix, prefix);
    return read_redundant(warnings, options, layer, err);
}

static cp_status read_kernel(const cp_warnings *warnings, const cp_options *options,
                             cp_moe_study *study, cp_job *job, cp_error *err)
{
    const char *backend = cp_option_text(options, "backend"),
               *dtype = cp_option_text(options, "dtype");
    cp_moe_kernel *kernel = &study->question.kernel;

    *kernel = (cp_moe_kernel){CP_MOE_VLLM, CP_MOE_ANY, CP_MOE_BF16};
    if (cp_moe_parse_framework(job->framework, &kernel->framework, err) ||
        (backend && !cp_name_equal(backend, "best") &&
         cp_option_blame(options, "backend", cp_moe_parse_backend(backend, &kernel->backend, err),
                         err)) ||
        (dtype &&
         cp_option_blame(options, "dtype", cp_moe_parse_dtype(dtype, &kernel->dtype, err), err)))
        return CP_ERR_INPUT;
    if (!dtype && *study->model.expert_dtype &&
        cp_moe_parse_dtype(study->model.expert_dtype, &kernel->dtype, err) != CP_OK)
        return cp_fail(
            err, CP_ERR_INPUT, "%s is stored as '%s', which is not modelled; choose a type with %s",
            study->model.name, study->model.expert_dtype, cp_option_name(options, "dtype").text);
    if (!dtype && cp_moe_study_refits(study) && cp_moe_refit_needs_bf16(&study->question)) {
        cp_warn(warnings,
                "triton cannot run the checkpoint's %s here, so the refit is taken to be in bf16; "
                "%s overrides that",
                cp_moe_dtypes[kernel->dtype], cp_option_name(options, "dtype").text);
        kernel->dtype = CP_MOE_BF16;
    }
    job->dtype = cp_moe_dtypes[kernel->dtype];
    return CP_OK;
}

static cp_status open_exchange(const cp_options *options, cp_moe_answer *answer, cp_error *err)
{
    cp_moe_study *study = &answer->study;
    const cp_moe_layer *layer = &study->question.layer;
    const char *name = cp_option_text(options, "exchange");
    const cp_profile *profile = NULL;

    if (name && !cp_name_equal(name, "best") &&
        cp_option_blame(options, "exchange",
                        cp_exchange_parse_backend(name, &study->question.exchange, err), err))
        return CP_ERR_INPUT;
    if (study->question.exchange != CP_NO_EXCHANGE && layer->ep == 1)
        return cp_fail(err, CP_ERR_INPUT, "%s needs %s above 1",
                       cp_option_name(options, "exchange").text,
                       cp_option_name(options, "ep").text);
    cp_status status =
        cp_platform_profile(study->platform, cp_option_text(options, "profile"), &profile, err);

    if (status != CP_OK || layer->ep == 1)
        return cp_option_blame(options, "profile", status, err);
    status = cp_exchange_catalog_load(study->question.policy->job.framework, &answer->catalog, err);
    study->exchange_fits = answer->lease.exchanges;
    study->catalog = answer->catalog;
    if (status != CP_OK)
        return status;
    return cp_comm_init(study->platform, profile,
                        cp_exchange_shape(&study->platform->hardware, layer->ep, layer->tp),
                        cp_option_text(options, "library"), &study->comm, err);
}

static cp_status answer_count(const cp_options *options, cp_moe_study *study, size_t index,
                              cp_error *err)
{
    const cp_moe_question *question = &study->question;
    const cp_moe_choice *choice = &study->choices[index];
    const cp_status status = cp_moe_study_answer(study, index, err);

    if (status != CP_OK || !choice->options[choice->chosen].obstacle)
        return status;
    return cp_fail(err, CP_ERR_INPUT, "%s: %s cannot run %s under %s on SM%d: %s",
                   cp_option_name(options, "backend").text, cp_moe_backends[choice->chosen],
                   cp_moe_dtypes[question->kernel.dtype],
                   cp_moe_frameworks[question->kernel.framework],
                   question->hardware->accelerator.sm, choice->options[choice->chosen].obstacle);
}

static void warn_of_exchange(const cp_warnings *warnings, const cp_moe_study *study,
                             cp_exchange_backend exchange)
{
    for (const cp_exchange_choice *at = study->exchanges; at < study->exchanges + study->count;
         at++) {
        const cp_exchange_option *option = &at->options[exchange];

        if (option->excluded && study->question.exchange == exchange) {
            cp_warn(warnings, "%s was asked for, against %s", cp_exchange_backends[exchange],
                    option->excluded->veto);
            return;
        }
        if (!option->supported && exchange != at->by_default) {
            cp_warn(warnings,
                    "no runs support the time of %s here (%s), so time it before you rely on it",
                    cp_exchange_backends[exchange], option->caveat);
            return;
        }
    }
}

static void warn_of_answer(const cp_warnings *warnings, const cp_options *options,
                           const cp_moe_study *study, cp_moe_pair pair)
{
    const int backend = pair.backend;
    uint64_t memory = study->platform->hardware.accelerator.memory,
             resident = cp_moe_study_resident_bytes(study);
    const cp_moe_choice *first = &study->choices[0];
    const cp_rule *overridden = first->options[first->chosen].excluded;

    if (!memory)
        cp_warn(warnings,
                "the platform does not state accelerator.memory, so the experts may not fit");
    else if (resident > memory)
        cp_warn(warnings,
                "the expert weights do not fit in memory: %s of %s on each GPU; they alone need "
                "%s GPUs, so raise %s or %s",
                cp_format_size(resident).text, cp_format_size(memory).text,
                cp_format_number(ceil((double)resident / (double)memory * study->question.layer.tp *
                                      study->question.layer.ep),
                                 9)
                    .text,
                cp_option_name(options, "ep").text, cp_option_name(options, "tp").text);
    if (overridden)
        cp_warn(warnings, "%s was asked for, against %s", cp_moe_backends[first->chosen],
                overridden->veto);
    else if (cp_moe_study_refits(study) && backend != CP_MOE_ANY && backend != CP_MOE_TRITON)
        cp_warn(warnings,
                "no rule excludes %s from refit here, but only triton is known to take every kind "
                "of refit; check the outputs after one",
                cp_moe_backends[backend]);
    if (backend == CP_MOE_ANY)
        cp_warn(warnings, "the rules allow no one backend at all these token counts");
    if (pair.exchange != CP_NO_EXCHANGE)
        warn_of_exchange(warnings, study, pair.exchange);
}

static cp_status fill(cp_context *context, const cp_options *options, cp_moe_answer *answer,
                      cp_error *err)
{
    const cp_warnings *warnings = cp_context_warnings(context);
    cp_moe_study *study = &answer->study;
    cp_policy *policy = &answer->policy.policy;
    cp_status status = cp_read_policy(options, &answer->policy, err);

    if (status == CP_OK)
        status = cp_lease_named(context, options, CP_PLATFORM_WITH_MOE, &answer->lease, err);
    if (status != CP_OK)
        return status;
    cp_read_moe_job(options, &policy->job);
    study->platform = answer->lease.platform;
    study->question = (cp_moe_question){.hardware = &study->platform->hardware,
                                        .override_origin = study->platform->override_origin,
                                        .fits = answer->lease.moe,
                                        .policy = policy,
                                        .exchange = CP_NO_EXCHANGE};
    if (read_layer(warnings, options, study, err) ||
        read_kernel(warnings, options, study, &policy->job, err) ||
        cp_option_counts(options, "tokens", CP_MOE_USUAL_TOKENS, CP_MOE_MAX_TOKENS, study->tokens,
                         CP_MOE_MAX_BATCHES, &study->count, err))
        return CP_ERR_INPUT;
    status = open_exchange(options, answer, err);
    for (size_t i = 0; i < study->count && status == CP_OK; i++)
        status = answer_count(options, study, i, err);
    if (status != CP_OK)
        return status;
    answer->pair = cp_moe_choose_for_all(study->choices, study->count);
    warn_of_answer(warnings, options, study, answer->pair);
    return CP_OK;
}

cp_status cp_moe_ask(cp_context *context, const cp_options *options, cp_moe_answer **answer,
                     cp_error *err)
{
    cp_moe_answer *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);

    const cp_status status = fill(context, options, made, err);
    if (status == CP_OK)
        *answer = made;
    else
        cp_moe_answer_free(made);
    return status;
}

void cp_moe_answer_free(cp_moe_answer *answer)
{
    cp_exchange_catalog_free(answer->catalog);
    cp_lease_close(&answer->lease);
    cp_loaded_policy_free(&answer->policy);
    free(answer);
}

static void write_backend(cp_output *out, const cp_moe_study *study, size_t index, int backend)
{
    const cp_moe_choice *choice = &study->choices[index];
    const cp_moe_option *option = &choice->options[backend];
    const cp_moe_prediction *prediction = &option->prediction;
    const cp_exchange_prediction *phases = cp_moe_study_exchange(study, index, backend)->phases;
    bool exchanges = study->question.layer.ep > 1;
    const cp_field fields[] = {
        {{"tokens", "Tokens"}, cp_cell_integer(study->tokens[index])},
        {{"backend", "Backend"}, cp_cell_text(cp_moe_backends[backend])},
        {{"status", "Status"}, cp_cell_text(cp_moe_standing(choice, backend))},
        {{"predicted_us", "Experts"}, cp_cell_time(prediction->cost.us)},
        {{"low_us", "Low"}, cp_cell_time(prediction->low_us)},
        {{"high_us", "High"}, cp_cell_time(prediction->high_us)},
        {{"dispatch_us", NULL}, cp_cell_time(phases[CP_DISPATCH].cost.us)},
        {{"combine_us", NULL}, cp_cell_time(phases[CP_COMBINE].cost.us)},
        {{"total_us", exchanges ? "Total" : NULL}, cp_cell_time(option->total_us)},
        {{"bottleneck", exchanges ? NULL : "Mostly"}, cp_cell_text(prediction->cost.bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(cp_basis_name(prediction->basis))},
        {{"excluded_by", NULL}, cp_cell_text(option->excluded ? option->excluded->name : NULL)},
        {{"note", NULL}, cp_cell_text(prediction->caveat)},
        {{"exchange", exchanges ? "Exchange" : NULL},
         cp_cell_text(exchanges ? cp_exchange_backends[option->exchange] : NULL)},
    };

    cp_output_fields(out, "backends", fields, CP_COUNT(fields));
}

void cp_write_moe_backends(cp_output *out, const cp_moe_study *study)
{
    int named = study->question.kernel.backend;

    for (size_t i = 0; i < study->count; i++) {
        const cp_moe_choice *choice = &study->choices[i];

        write_backend(out, study, i, choice->chosen);
        for (int backend = 0; backend < CP_MOE_BACKEND_COUNT && named == CP_MOE_ANY; backend++)
            if (backend != choice->chosen && !choice->options[backend].obstacle)
                write_backend(out, study, i, backend);
    }
}

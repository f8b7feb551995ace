#include "cli/print/moe.h"

#include <math.h>

#include "policy/moe/backends.h"

static void print_layer(cp_output *out, const cp_moe_study *study)
{
    const cp_moe_layer *layer = &study->question.layer;
    cp_moe_kernel kernel = study->question.kernel;
    uint64_t memory = study->platform->hardware.accelerator.memory,
             resident = cp_moe_study_resident_bytes(study);
    cp_phrase shape =
        cp_phrase_of("top %d of %d experts of %d x %d; tp %d, ep %d", layer->topk, layer->experts,
                     layer->hidden, layer->intermediate, layer->tp, layer->ep);
    cp_phrase distribution =
        layer->skew > 0 ? cp_phrase_of("power_law_%s", cp_format_number(layer->skew, 6).text)
                        : cp_phrase_of("balanced");
    const cp_field fields[] = {
        {{"platform", "Platform"}, cp_cell_text(study->platform->name)},
        {{"model", "Model"}, cp_cell_text(study->model.name)},
        {{NULL, "Layer"}, cp_cell_text(shape.text)},
        {{"hidden", NULL}, cp_cell_integer(layer->hidden)},
        {{"intermediate", NULL}, cp_cell_integer(layer->intermediate)},
        {{"experts", NULL}, cp_cell_integer(layer->experts)},
        {{"topk", NULL}, cp_cell_integer(layer->topk)},
        {{"tp", NULL}, cp_cell_integer(layer->tp)},
        {{"ep", NULL}, cp_cell_integer(layer->ep)},
        {{"distribution", "Routing"}, cp_cell_text(distribution.text)},
        {{"framework", "Framework"}, cp_cell_text(cp_moe_frameworks[kernel.framework])},
        {{"dtype", "Data type"}, cp_cell_text(cp_moe_dtypes[kernel.dtype])},
        {{"layers", "MoE layers"}, cp_cell_integer(study->model.moe_layers)},
        {{"expert_bytes_per_gpu", "Experts per GPU"}, cp_cell_size(resident)},
        {{"fits_in_memory", NULL}, memory ? cp_cell_bool(resident <= memory) : cp_cell_empty()},
        {{"redundant_experts", layer->redundant ? "Redundant experts" : NULL},
         cp_cell_integer(layer->redundant)},
        {{"matrices", layer->ungated ? "Matrices" : NULL}, cp_cell_integer(cp_moe_matrices(layer))},
    };

    cp_output_record(out, "layer", fields, CP_COUNT(fields));
}

/* Why a backend cannot run, is excluded, or is less sure, each said once. */
static void print_reasons(cp_output *out, const cp_moe_study *study)
{
    cp_moe_kernel kernel = study->question.kernel;

    for (int backend = 0; backend < CP_MOE_BACKEND_COUNT; backend++) {
        const char *obstacle = NULL, *caveat = "";
        bool runs = false;
        const cp_rule *rule = NULL;

        if (!cp_moe_offered(kernel.framework, backend, study->question.layer.ep) ||
            (kernel.backend != CP_MOE_ANY && kernel.backend != backend))
            continue;
        for (size_t i = 0; i < study->count; i++) {
            const cp_moe_option *option = &study->choices[i].options[backend];

            obstacle = obstacle ? obstacle : option->obstacle;
            if (option->obstacle)
                continue;
            runs = true;
            rule = rule ? rule : option->excluded;
            caveat = *caveat ? caveat : option->prediction.caveat;
        }
        const cp_phrase why = cp_phrase_of("%s%s", obstacle ? obstacle : "",
                                           runs ? ", at some of these token counts" : "");
        const cp_field fields[] = {
            {{"backend", "Backend"}, cp_cell_text(cp_moe_backends[backend])},
            {{"obstacle", "Cannot run"}, cp_cell_text(obstacle ? why.text : NULL)},
            {{"caveat", "Less sure"}, cp_cell_text(caveat)},
            {{"rule", "Excluded by"}, cp_cell_text(rule ? rule->name : NULL)},
            {{"reason", NULL}, cp_cell_text(rule ? rule->reason : NULL)},
            {{"source", NULL}, cp_cell_text(rule ? rule->source : NULL)},
        };

        if (obstacle || rule || *caveat)
            cp_output_fields(out, "reasons", fields, CP_COUNT(fields));
    }
}

static void print_rules(cp_output *out, const cp_moe_study *study)
{
    const cp_rule *rule = NULL;

    for (size_t r = 0; (rule = cp_rules_at(study->question.policy->rules, r)); r++) {
        bool bites = false;

        for (size_t i = 0; i < study->count; i++)
            for (int backend = 0; backend < CP_MOE_BACKEND_COUNT; backend++)
                bites |= study->choices[i].options[backend].excluded == rule &&
                         !study->choices[i].options[backend].obstacle;
        if (bites)
            cp_output_paragraph(out, "%s: %s (%s).", rule->name, rule->reason, rule->source);
    }
}

static void print_exchanges(cp_output *out, const cp_moe_study *study)
{
    cp_shape shape = study->comm.topology.shape;

    cp_output_paragraph(out, "The chosen totals include these exchanges, among %d ranks on %s:",
                        shape.ranks, cp_counted(shape.nodes, "node").text);
    for (size_t i = 0; i < study->count; i++) {
        const cp_moe_choice *choice = &study->choices[i];
        const cp_exchange_option *option = cp_moe_study_exchange(study, i, choice->chosen);
        const cp_exchange_prediction *dispatch = &option->phases[CP_DISPATCH],
                                     *combine = &option->phases[CP_COMBINE];
        const cp_field fields[] = {
            {{"tokens", "Tokens"}, cp_cell_integer(study->tokens[i])},
            {{"dispatch_bytes", NULL}, cp_cell_size((uint64_t)ceil(dispatch->bytes))},
            {{"dispatch_us", "Dispatch"}, cp_cell_time(dispatch->cost.us)},
            {{"combine_bytes", NULL}, cp_cell_size((uint64_t)ceil(combine->bytes))},
            {{"combine_us", "Combine"}, cp_cell_time(combine->cost.us)},
            {{"basis", "Basis"}, cp_cell_text(cp_basis_name(option->basis))},
            {{"low_us", "Both, low"}, cp_cell_time(option->low_us)},
            {{"high_us", "High"}, cp_cell_time(option->high_us)},
            {{"exchange", "Exchange"},
             cp_cell_text(cp_exchange_name(choice->options[choice->chosen].exchange))},
            {{"default", "Default"},
             cp_cell_text(cp_exchange_name(study->exchanges[i].by_default))},
            {{"note", NULL}, cp_cell_text(option->caveat)},
        };

        cp_output_fields(out, "all_to_all", fields, CP_COUNT(fields));
    }
}

static const char *what_no_cost_means(const cp_moe_choice *choice)
{
    for (const cp_moe_option *at = choice->options; at < choice->options + CP_MOE_BACKEND_COUNT;
         at++)
        if (at->excluded && !at->obstacle && !at->prediction.timed)
            return " nothing that is known, as a backend that it excludes was never timed in this "
                   "data type.";
    return " nothing here.";
}

static void print_rule_costs(cp_output *out, const cp_moe_study *study)
{
    bool any = false;

    for (const cp_moe_choice *choice = study->choices; choice < study->choices + study->count;
         choice++)
        any |= choice->chosen != choice->without_rules.backend ||
               choice->options[choice->chosen].exchange != choice->without_rules.exchange;
    if (any || (cp_moe_study_refits(study) && study->question.kernel.backend == CP_MOE_ANY))
        cp_output_paragraph(out, "%s costs%s",
                            cp_moe_study_refits(study) ? "The pin for refit"
                                                       : "Following the rules",
                            any ? ", in each layer:" : what_no_cost_means(study->choices));
    for (size_t i = 0; any && i < study->count; i++) {
        const cp_moe_choice *choice = &study->choices[i];
        double extra = choice->options[choice->chosen].total_us - choice->without_rules_us;
        const cp_field fields[] = {
            {{"tokens", "Tokens"}, cp_cell_integer(study->tokens[i])},
            {{"backend", "Backend"}, cp_cell_text(cp_moe_backends[choice->chosen])},
            {{"without_rules", "Without the rules"},
             cp_cell_text(cp_moe_backends[choice->without_rules.backend])},
            {{"cost_us", "Costs"}, cp_cell_time(extra)},
            {{"cost_percent", "Slower by"}, cp_cell_percent(extra / choice->without_rules_us)},
        };

        cp_output_fields(out, "rule_costs", fields, CP_COUNT(fields));
    }
}

/* A table leaves out the lines that would be empty. */
static cp_field optional(const char *key, const char *title, const char *text)
{
    return (cp_field){{key, text && *text ? title : NULL}, cp_cell_text(text)};
}

static void print_setting(cp_output *out, const cp_moe_study *study, cp_moe_pair pair)
{
    cp_moe_kernel kernel = study->question.kernel;
    cp_exchange_setting exchange = {0};

    kernel.backend = pair.backend;
    if (pair.exchange != CP_NO_EXCHANGE)
        exchange = cp_moe_study_exchange_setting(study, pair.exchange);
    const cp_phrase setting = cp_moe_setting_for(kernel, cp_moe_study_refits(study));
    const cp_phrase balancer = cp_moe_balancer_setting(kernel.framework, &study->question.layer);
    const cp_field fields[] = {
        {{"backend", "Use"}, cp_cell_text(cp_moe_backends[pair.backend])},
        {{"setting", "Setting"}, cp_cell_text(setting.text)},
        optional("exchange", "Exchange", cp_exchange_name(pair.exchange)),
        optional("exchange_setting", "Its setting", exchange.options),
        optional("environment", "Environment", exchange.environment),
        optional("balancer_setting", "Load balancer", balancer.text),
        optional("note", "Note", exchange.notes),
        optional("checked_against", "Checked against", cp_moe_checked_against[kernel.framework]),
    };

    cp_output_record(out, "choice", fields, CP_COUNT(fields));
}

void cli_print_moe_study(cp_output *out, const cp_moe_study *study, cp_moe_pair pair)
{
    if (cp_output_format(out) == CP_FORMAT_CSV) {
        cp_write_moe_backends(out, study);
        return;
    }
    print_layer(out, study);
    cp_write_moe_backends(out, study);
    print_reasons(out, study);
    print_rules(out, study);
    if (study->question.layer.ep > 1)
        print_exchanges(out, study);
    print_rule_costs(out, study);
    if (pair.backend != CP_MOE_ANY)
        print_setting(out, study, pair);
}

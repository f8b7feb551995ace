#include "cli/print/exchange.h"

#include <math.h>
#include <string.h>

static void print_question(cp_output *out, const cp_exchange_answer *answer)
{
    const cp_exchange *exchange = &answer->question.exchange;
    const cp_shape shape = answer->comm.topology.shape;
    const cp_phrase ranks =
        cp_phrase_of("%d on %s", shape.ranks, cp_counted(shape.nodes, "node").text);
    const cp_phrase layer = cp_phrase_of("top %d of %d experts, hidden size %d", exchange->topk,
                                         exchange->experts, exchange->hidden);
    const cp_field fields[] = {
        {{"platform", "Platform"}, cp_cell_text(answer->lease.platform->name)},
        {{NULL, "Ranks"}, cp_cell_text(ranks.text)},
        {{"nodes", NULL}, cp_cell_integer(shape.nodes)},
        {{"ranks", NULL}, cp_cell_integer(shape.ranks)},
        {{"model", "Model"}, cp_cell_text(answer->model)},
        {{NULL, "Layer"}, cp_cell_text(layer.text)},
        {{"hidden", NULL}, cp_cell_integer(exchange->hidden)},
        {{"experts", NULL}, cp_cell_integer(exchange->experts)},
        {{"topk", NULL}, cp_cell_integer(exchange->topk)},
        {{"dtype", "Data type"}, cp_cell_text(cp_dtype_names[exchange->dtype])},
        {{"routing", "Routing"}, cp_cell_text(cp_exchange_routings[exchange->routing])},
        {{"framework", NULL}, cp_cell_text(answer->policy.policy.job.framework)},
        {{"settings_of", "Framework"}, cp_cell_text(cp_exchange_catalog_version(answer->catalog))},
    };

    cp_output_record(out, "exchange", fields, CP_COUNT(fields));
}

/* Says why a backend cannot run, is excluded or is less sure, or returns "". */
static cp_phrase reason_of(const cp_exchange_option *option)
{
    if (option->obstacle)
        return cp_phrase_of("%s", option->obstacle);
    return cp_phrase_of("%s", option->excluded ? option->excluded->veto : option->caveat);
}

/* Token counts in a row that share a reason have one line. */
static void print_reasons_of(cp_output *out, const cp_exchange_answer *answer,
                             cp_exchange_backend backend)
{
    for (size_t first = 0, end = 0; first < answer->count; first = end) {
        const cp_exchange_option *option = &answer->choices[first].options[backend];
        const cp_phrase reason = reason_of(option);
        cp_phrase tokens = {""};

        for (; end < answer->count &&
               strcmp(reason_of(&answer->choices[end].options[backend]).text, reason.text) == 0;
             end++)
            tokens =
                cp_phrase_of("%s%s%d", tokens.text, end > first ? "," : "", answer->tokens[end]);
        const cp_field fields[] = {
            {{"backend", "Backend"}, cp_cell_text(cp_exchange_name(backend))},
            {{"tokens", "Tokens"},
             cp_cell_text(end - first == answer->count ? "all" : tokens.text)},
            {{"can_run", "Runs"}, cp_cell_bool(!option->obstacle)},
            {{"reason", "Note"}, cp_cell_text(reason.text)},
        };

        if (*reason.text)
            cp_output_fields(out, "reasons", fields, CP_COUNT(fields));
    }
}

static void print_terms(cp_output *out, const cp_exchange_answer *answer, size_t index)
{
    const cp_exchange_choice *choice = &answer->choices[index];

    for (cp_exchange_phase phase = 0; phase < CP_EXCHANGE_PHASE_COUNT; phase++) {
        const cp_cost *cost = &choice->options[choice->chosen].phases[phase].cost;

        for (const cp_term *term = cost->terms; term < cost->terms + cost->term_count; term++) {
            const cp_field fields[] = {
                {{"tokens", "Tokens"}, cp_cell_integer(answer->tokens[index])},
                {{"backend", "Backend"}, cp_cell_text(cp_exchange_name(choice->chosen))},
                {{"phase", "Phase"}, cp_cell_text(cp_exchange_phases[phase])},
                {{"term", "Term"}, cp_cell_text(term->name)},
                {{"time_us", "Time"}, cp_cell_time(term->us)},
                {{"share_percent", "Share"}, cp_cell_percent(term->us / cost->us)},
            };

            cp_output_fields(out, "terms", fields, CP_COUNT(fields));
        }
    }
}

static void print_choice(cp_output *out, const cp_exchange_answer *answer, size_t index)
{
    const cp_exchange_choice *choice = &answer->choices[index];
    const cp_exchange_option *options = choice->options;
    const cp_exchange_setting setting = cp_exchange_setting_at(answer, index, choice->chosen);
    const double us = options[choice->chosen].us;
    const bool has_default = choice->by_default != CP_NO_EXCHANGE;
    const bool ruled = choice->without_rules != choice->chosen;
    const cp_field fields[] = {
        {{"tokens", "Tokens"}, cp_cell_integer(answer->tokens[index])},
        {{"backend", "Use"}, cp_cell_text(cp_exchange_name(choice->chosen))},
        {{"confidence", "Fastest"}, cp_cell_text(cp_exchange_confidence(choice))},
        {{"default", "Default"}, cp_cell_text(cp_exchange_name(choice->by_default))},
        {{"saving_percent", "Saves"},
         cp_cell_percent(has_default ? 1 - us / options[choice->by_default].us : NAN)},
        {{"contender", "Worth timing"}, cp_cell_text(cp_exchange_name(choice->contender))},
        {{"without_rules", "Without the rules"},
         cp_cell_text(ruled ? cp_exchange_name(choice->without_rules) : NULL)},
        {{"rule_cost_us", "Rules cost"},
         ruled ? cp_cell_time(us - options[choice->without_rules].us) : cp_cell_empty()},
        {{"setting", NULL}, cp_cell_text(setting.options)},
        {{"environment", NULL}, cp_cell_text(setting.environment)},
        {{"needs", NULL}, cp_cell_text(setting.notes)},
    };

    cp_output_fields(out, "choices", fields, CP_COUNT(fields));
}

/* Each chosen backend's setting is given once, with room for its largest token count. */
static void print_setting(cp_output *out, const cp_exchange_answer *answer,
                          cp_exchange_backend backend)
{
    size_t largest = answer->count;

    for (size_t i = 0; i < answer->count; i++)
        if (answer->choices[i].chosen == backend &&
            (largest == answer->count || answer->tokens[i] > answer->tokens[largest]))
            largest = i;
    if (largest == answer->count)
        return;
    const cp_exchange_setting setting = cp_exchange_setting_at(answer, largest, backend);

    if (*setting.options || *setting.environment || *setting.notes)
        cp_output_paragraph(out, "For %s:%s%s", cp_exchange_name(backend),
                            *setting.notes ? " " : "", setting.notes);
    if (*setting.environment)
        cp_output_command(out, "export %s", setting.environment);
    if (*setting.options)
        cp_output_command(out, "%s", setting.options);
}

void cli_print_exchange(cp_output *out, const cp_exchange_answer *answer, bool explain)
{
    const cp_exchange *exchange = &answer->question.exchange;
    const cp_exchange_backend named = exchange->backend;
    bool unconfirmed = false;

    if (cp_output_format(out) == CP_FORMAT_CSV) {
        cp_write_exchanges(out, answer);
        return;
    }
    print_question(out, answer);
    cp_write_exchanges(out, answer);
    for (cp_exchange_backend backend = 0; backend < CP_EXCHANGE_BACKEND_COUNT; backend++)
        if (named == CP_NO_EXCHANGE || named == backend)
            print_reasons_of(out, answer, backend);
    for (size_t i = 0; explain && i < answer->count; i++)
        print_terms(out, answer, i);
    for (size_t i = 0; i < answer->count; i++) {
        print_choice(out, answer, i);
        unconfirmed |= strcmp(cp_exchange_confidence(&answer->choices[i]), "unconfirmed") == 0;
    }
    for (cp_exchange_backend backend = 0; backend < CP_EXCHANGE_BACKEND_COUNT; backend++)
        print_setting(out, answer, backend);
    if (unconfirmed)
        cp_output_paragraph(out,
                            "Where the fastest is unconfirmed, no runs settle it. Time those "
                            "backends on this cluster, and give the rows to 'collplan calibrate'.");
    if (!answer->policy.policy.job.framework)
        cp_output_paragraph(out, "With --framework, this keeps to what that framework can select, "
                                 "and gives its default and its setting.");
}

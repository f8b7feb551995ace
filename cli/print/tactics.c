/* Printing the choice of tactic at each token count, and the reasons for it. */
#include <math.h>

#include "cli/commands/tactic/allreduce.h"
#include "cli/print/answer.h"
#include "model/nccl/version.h"

static const char *const deciders[] = {[CP_BY_MODEL] = "model",
                                       [CP_BY_CACHE] = "cache",
                                       [CP_BY_FALLBACK] = "fallback",
                                       [CP_BY_PIN] = "pin",
                                       [CP_BY_USER] = "forced"};

size_t cli_tactic_fields(const cp_tactic_query *query, const char *algorithm, cp_tactic tactic,
                         const cp_tactic_option *option, const char *library, const char *note,
                         cp_field *fields)
{
    const cp_comm *comm = query->comm;
    cp_cell cells[CLI_QUESTION_COLUMNS + CLI_ANSWER_COLUMNS] = {
        cp_cell_text(comm->platform->name),
        cp_cell_integer(comm->topology.shape.nodes),
        cp_cell_integer(comm->topology.shape.ranks),
        cp_cell_integer(comm->topology.shape.groups),
        cp_cell_text(cp_collective_name(CP_ALLREDUCE)),
        cp_cell_text(algorithm),
        cp_cell_empty(),
        cp_cell_empty(),
        cp_cell_size(query->bytes),
        cp_cell_text(library),
        cp_cell_text(comm->tactics->name),
    };
    cp_prediction prediction = option ? option->prediction : (cp_prediction){0};

    if (option) {
        double scale = cp_tactic_time(option) / prediction.cost.us;

        prediction.cost.us *= scale;
        prediction.low_us *= scale;
        prediction.high_us *= scale;
    }
    cli_answer_cells(option ? &prediction : NULL, note, cells + CLI_QUESTION_COLUMNS);
    if (option)
        cells[CLI_QUESTION_COLUMNS] = cp_cell_text(cp_tactic_name(tactic));
    for (size_t i = 0; i < CP_COUNT(cells); i++) {
        const cp_column *column = i < CLI_QUESTION_COLUMNS
                                      ? &cli_question_columns[i]
                                      : &cli_answer_columns[i - CLI_QUESTION_COLUMNS];

        fields[i] = (cp_field){{column->key, NULL}, cells[i]};
    }
    return CP_COUNT(cells);
}

/* The time of the choice under another policy; not finite if there is none. */
static double time_under(const cp_tactic_query *query, cp_policy policy, const char **name)
{
    cp_tactic_query other = *query;
    cp_tactic_choice choice;
    cp_error unused;

    other.policy = policy;
    *name = "no choice";
    if (cp_tactic_choose(&other, &choice, &unused) != CP_OK)
        return NAN;
    *name = cp_tactic_name(choice.chosen);
    return cp_tactic_time(&choice.options[choice.chosen]);
}

/* The nearest other tactic that was allowed, if the model cannot tell it from the choice. */
static const char *tied_with(const cp_tactic_query *query, const cp_tactic_choice *choice)
{
    double margin = cp_max(query->comm->tactics->tie_margin, CP_DEFAULT_TIE_MARGIN);
    double limit = cp_tactic_time(&choice->options[choice->chosen]) * (1 + margin);
    const char *name = NULL;

    for (cp_tactic t = 0; choice->by == CP_BY_MODEL && t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &choice->options[t];

        if (t != choice->chosen && !option->obstacle && !option->against &&
            cp_tactic_time(option) < limit) {
            limit = cp_tactic_time(option);
            name = cp_tactic_name(t);
        }
    }
    return name;
}

/* failure is NULL unless the choice failed. */
static void print_choice(cp_output *out, const char *key, const cp_tactic_query *query,
                         const cp_tactic_choice *choice, const char *failure)
{
    const cp_tactic_option *option = failure ? NULL : &choice->options[choice->chosen];
    double us = option ? cp_tactic_time(option) : NAN;
    double usual_us = cp_tactic_time(&choice->options[choice->usual]);
    cp_text library = cp_tactic_library(query);
    cp_phrase modelled = cp_library_note(query->comm);
    const char *basis = !option                 ? NULL
                        : option->cached_us > 0 ? "measured"
                                                : cp_basis_name(option->prediction.basis);
    const cp_field own[] = {
        {{"tokens", "Tokens"}, cp_cell_integer(query->tokens)},
        {{"hidden", NULL}, cp_cell_integer(query->hidden)},
        {{"dtype", NULL}, cp_cell_text(query->policy.job.dtype)},
        {{"fusion", NULL}, cp_cell_text(cp_fusion_name(query->fusion))},
        {{"launch", NULL}, cp_cell_text(query->graph ? "graph" : "eager")},
        {{NULL, "Size"}, cp_cell_size(query->bytes)},
        {{NULL, "Tactic"}, cp_cell_text(option ? cp_tactic_name(choice->chosen) : NULL)},
        {{NULL, "Time"}, cp_cell_time(us)},
        {{"decided_by", "By"}, cp_cell_text(option ? deciders[choice->by] : NULL)},
        {{"tied_with", "Tied with"}, cp_cell_text(option ? tied_with(query, choice) : NULL)},
        {{"output_window", NULL}, cp_cell_bool(choice->window)},
        {{"default_tactic", "Default"}, cp_cell_text(cp_tactic_name(choice->usual))},
        {{"default_us", "Its time"}, cp_cell_time(usual_us)},
        {{"gain_percent", "Gain"}, cp_cell_percent(usual_us / us - 1)},
        {{NULL, "Basis"}, cp_cell_text(basis)},
        {{NULL, "Note"}, cp_cell_text(failure)},
    };
    cp_field fields[CLI_QUESTION_COLUMNS + CLI_ANSWER_COLUMNS + CP_COUNT(own)];
    size_t count = cli_tactic_fields(query, query->forced ? cp_tactic_name(query->tactic) : "auto",
                                     choice->chosen, option, library.text,
                                     failure ? failure : modelled.text, fields);

    for (size_t i = 0; i < CP_COUNT(own); i++)
        fields[count++] = own[i];
    cp_output_fields(out, key, fields, count);
}

static void print_options(cp_output *out, const cp_tactic_query *query,
                          const cp_tactic_choice *choice)
{
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &choice->options[t];
        const char *why = option->against && !query->forced ? option->against->veto : NULL;
        const cp_field fields[] = {
            {{"tokens", "Tokens"}, cp_cell_integer(query->tokens)},
            {{"tactic", "Tactic"}, cp_cell_text(cp_tactic_name(t))},
            {{"predicted_us", "Predicted"},
             cp_cell_time(option->obstacle ? NAN : option->prediction.cost.us)},
            {{"cached_us", "Cached"},
             cp_cell_time(option->cached_us > 0 ? option->cached_us : NAN)},
            {{"eligible", NULL}, cp_cell_bool(!option->obstacle && !why)},
            {{"reason", "Left out because"},
             cp_cell_text(option->obstacle ? option->obstacle : why)},
        };

        cp_output_fields(out, "candidates", fields, CP_COUNT(fields));
    }
}

static void print_rule_costs(cp_output *out, const cp_tactic_query *query,
                             const cp_tactic_choice *choice)
{
    cp_policy without = query->policy;
    const char *name = NULL;
    double us = time_under(query, query->policy, &name);

    for (size_t i = 0; i < choice->ruling.count; i++) {
        without.waived = choice->ruling.fired[i];

        double without_us = time_under(query, without, &name);
        cli_print_rule_cost(out,
                            &(cli_rule_cost){without.waived, name, us, without_us, query->tokens});
    }
}

static void explain(cp_output *out, const cp_tactic_query *query, const int *tokens, size_t count)
{
    void (*const parts[])(cp_output *, const cp_tactic_query *,
                          const cp_tactic_choice *) = {print_options, print_rule_costs};

    for (size_t part = 0; part < CP_COUNT(parts); part++) {
        for (size_t i = 0; i < count; i++) {
            cp_tactic_query sized = cp_tactic_at_tokens(query, tokens[i]);
            cp_tactic_choice choice;
            cp_error reported;

            (void)cp_tactic_choose(&sized, &choice, &reported);
            parts[part](out, &sized, &choice);
        }
    }
}

static void print_heading(cp_output *out, const cp_tactic_query *query)
{
    const cp_comm *comm = query->comm;

    cp_output_paragraph(
        out, "%s: %d ranks on %s; %s; hidden %d, %s, fusion %s, %s launch; profile %s%s",
        comm->platform->name, comm->topology.shape.ranks,
        cp_counted(comm->topology.shape.nodes, "node").text,
        query->policy.job.framework ? cp_tactic_library(query).text : "any framework",
        query->hidden, query->policy.job.dtype, cp_fusion_name(query->fusion),
        query->graph ? "graph" : "eager", comm->tactics->name,
        comm->tactics->borrowed && comm->tactics->rows ? " (fitted on other hardware)" : "");
}

/* What held at any of the token counts. */
typedef struct {
    cp_ruling rules; /* that had a say */
    size_t windows, failures;
    cp_error first_failure;
} summary;

static void note_rules(const cp_tactic_choice *choice, cp_ruling *seen)
{
    for (size_t i = 0; choice->by != CP_BY_USER && i < choice->ruling.count; i++) {
        const cp_rule *rule = choice->ruling.fired[i];
        bool idle = choice->by != CP_BY_FALLBACK && !rule->excluded_count && !rule->pin.protocols &&
                    !rule->forbidden;
        size_t at = 0;

        while (at < seen->count && seen->fired[at] != rule)
            at++;
        if (at == seen->count && !idle)
            seen->fired[seen->count++] = rule;
    }
}

static void print_footing(cp_output *out, const cp_tactic_query *query, const summary *s,
                          size_t count)
{
    for (size_t i = 0; i < s->rules.count; i++)
        cli_print_rule(out, s->rules.fired[i]);
    if (cp_framework_has_window(query->framework))
        cp_output_paragraph(out, "A symmetric-memory window for the output is %s.",
                            s->windows == count ? "requested"
                            : s->windows        ? "requested at some sizes"
                                                : "not requested");
    cp_output_paragraph(out,
                        "Times are predictions unless the basis says measured. The default is %s, "
                        "and the gain is in speed over that.",
                        cp_framework_default_is(query->framework));
}

cp_status cli_tactic_sweep(const cli_args *args, const cp_tactic_query *query, const int *tokens,
                           size_t count, cp_error *err)
{
    bool explaining = cli_has(args, "explain");
    summary s = {0};
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    print_heading(out, query);
    for (size_t i = 0; i < count; i++) {
        cp_tactic_query sized = cp_tactic_at_tokens(query, tokens[i]);
        cp_tactic_choice choice = {0};
        bool failed = cp_tactic_choose(&sized, &choice, err) != CP_OK;

        print_choice(out, explaining ? "choices" : NULL, &sized, &choice,
                     failed ? err->message : NULL);
        note_rules(&choice, &s.rules);
        s.windows += choice.window;
        if (failed && s.failures++ == 0)
            cp_error_set(&s.first_failure, "at %s: %s", cp_counted(tokens[i], "token").text,
                         err->message);
    }
    if (explaining)
        explain(out, query, tokens, count);
    print_footing(out, query, &s, count);

    /* A sweep of one tactic is expected to run past its limits. */
    bool excused = query->forced && !cli_has(args, "tokens") && s.failures < count;
    if (s.failures && !excused)
        status = cp_fail(err, CP_ERR_INPUT, "%s", s.first_failure.message);
    return cli_output_close(out, status, err);
}

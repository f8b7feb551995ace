#include "cli/print/tactics.h"

#include <math.h>

#include "cli/print/rules.h"
#include "policy/tactic/explain.h"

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
    double us = cp_tactic_time_under(query, query->policy, &name);

    for (size_t i = 0; i < choice->ruling.count; i++) {
        without.waived = choice->ruling.fired[i];

        double without_us = cp_tactic_time_under(query, without, &name);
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

static void print_footing(cp_output *out, const cp_tactic_query *query, const cp_tactic_summary *s,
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

cp_status cli_print_tactics(cp_output *out, const cp_tactic_study *study, bool explaining,
                            cp_error *err)
{
    cp_tactic_summary summary;

    print_heading(out, &study->query);

    const cp_status status =
        cp_write_tactics(out, explaining ? "choices" : NULL, study, &summary, err);
    if (explaining)
        explain(out, &study->query, study->tokens, study->token_count);
    print_footing(out, &study->query, &summary, study->token_count);
    return status;
}

#include "cli/print/rules.h"

#include "policy/plan/rule_effects.h"

static const char stock_note[] =
    "Stock NCCL's pick is shown for a 16- or 32-bit sum, whatever --dtype says.";

void cli_print_rule(cp_output *out, const cp_rule *rule)
{
    cp_output_paragraph(out, "Rule %s (%s): %s. Source: %s", rule->name, rule->action, rule->reason,
                        rule->source);
}

void cli_print_rule_cost(cp_output *out, const cli_rule_cost *cost)
{
    const cp_field fields[] = {
        {{"tokens", "Tokens"}, cost->tokens ? cp_cell_integer(cost->tokens) : cp_cell_empty()},
        {{"rule", "Rule that fired"}, cp_cell_text(cost->rule->name)},
        {{"action", NULL}, cp_cell_text(cost->rule->action)},
        {{"without_it", "Without it"}, cp_cell_text(cost->instead)},
        {{"cost_us", "Costs"}, cp_cell_time(cost->us - cost->without_us)},
        {{"cost_percent", "Slower by"}, cp_cell_percent(cost->us / cost->without_us - 1)},
        {{"reason", NULL}, cp_cell_text(cost->rule->reason)},
        {{"source", NULL}, cp_cell_text(cost->rule->source)},
    };

    cp_output_fields(out, "rules", fields, CP_COUNT(fields));
}

void cli_explain_rules(cp_output *out, const cp_policy *policy, const cp_comm *comm,
                       const cp_query *query)
{
    const cp_situation situation = cp_situation_of(comm, query->collective, query->bytes);
    cp_policy without = *policy;
    cp_ruling ruling;
    cp_error conflict;
    cp_text name;

    if (cp_policy_rule(policy, &situation, &ruling, &conflict) != CP_OK)
        cp_output_paragraph(out, "Note: %s.", conflict.message);

    double us = cp_time_under(policy, comm, query, &name);
    for (size_t i = 0; i < ruling.count; i++) {
        without.waived = ruling.fired[i];

        double without_us = cp_time_under(&without, comm, query, &name);
        cli_print_rule_cost(out, &(cli_rule_cost){ruling.fired[i], name.text, us, without_us, 0});
    }
    for (size_t i = 0; i < ruling.count; i++)
        cli_print_rule(out, ruling.fired[i]);
    if (ruling.count && query->pick != CP_PICK_BEST)
        cp_output_paragraph(out, "Rules bind only the algorithm 'best', so these changed nothing.");

    if (ruling.count && policy->job.dtype)
        cp_output_paragraph(out, "%s", stock_note);

    without.rules = NULL;
    double free_us = cp_time_under(&without, comm, query, &name);
    const cp_field fields[] = {
        {{"without_rules", "Without any rule"}, cp_cell_text(name.text)},
        {{"cost_us", "The rules cost"}, cp_cell_time(us - free_us)},
        {{"cost_percent", "Slower by"}, cp_cell_percent(us / free_us - 1)},
    };

    /* Two rules against one candidate each cost nothing alone. */
    if (ruling.count > 1)
        cp_output_record(out, "rules_together", fields, CP_COUNT(fields));
}

void cli_note_rules(cp_output *out, const cp_policy *policy, const cp_comm *comm,
                    const cp_plan plans[CP_COLLECTIVE_COUNT])
{
    const cp_rule *rule = NULL;
    bool any = false;

    for (size_t i = 0; (rule = cp_rules_at(policy->rules, i)); i++) {
        bool fired = false;

        for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT && !fired; c++)
            fired = cp_rule_fires_in(rule, policy, comm, c, &plans[c]);
        if (fired)
            cli_print_rule(out, rule);
        any = any || fired;
    }
    if (any && policy->job.dtype)
        cp_output_paragraph(out, "%s", stock_note);
}

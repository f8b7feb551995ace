#include "cli/rules.h"

#include <math.h>

#include "cli/print/answer.h"
#include "cli/vars.h"

const cli_option cli_rules_options[] = {
    {"rules", "SET", "add a shipped rule set or a file; none drops the default set", 0, true}, {0}};

const cli_option cli_job_options[] = {
    {"framework", "NAME", "trtllm, vllm or sglang, with a version if known: vllm-0.24.0", 0, false},
    {"dtype", "TYPE", "the data type, such as bf16, fp16, fp32 or fp8", 0, false},
    {"trait", "NAME", "a need of the job that rules can test, such as batch_invariant", 0, true},
    {0}};

static const char stock_note[] =
    "Stock NCCL's pick is shown for a 16- or 32-bit sum, whatever --dtype says.";

static cp_status read_job(const cli_args *args, cp_job *job, cp_error *err)
{
    cp_status status =
        cli_blame(cp_job_set_framework(job, cli_text(args, "framework"), err), "framework", err);

    if (status == CP_OK)
        status = cli_blame(cp_job_set_dtype(job, cli_text(args, "dtype"), err), "dtype", err);
    for (size_t i = 0; status == CP_OK && cli_text_at(args, "trait", i); i++)
        status =
            cli_blame(cp_job_add_traits(job, cli_text_at(args, "trait", i), err), "trait", err);
    return status;
}

cp_status cli_policy_load(const cli_args *args, cli_policy *policy, cp_error *err)
{
    cp_settings *vars = NULL;

    *policy = (cli_policy){0};

    cp_status status = read_job(args, &policy->policy.job, err);
    if (status == CP_OK)
        status = cli_vars_load(args, &vars, err);
    if (status != CP_OK)
        return status;
    status = cp_rules_load(cp_settings_text(vars, CP_SETTING_RULES), &policy->rules, err);
    if (status != CP_OK && cp_settings_source(vars, CP_SETTING_RULES) != CP_FROM_FLAG)
        cp_error_locate(err, "%s: %s", cp_settings_origin(vars, CP_SETTING_RULES),
                        cp_setting_at(CP_SETTING_RULES)->name);
    policy->policy.rules = policy->rules;
    policy->filter = cp_policy_filter(&policy->policy);
    cp_settings_free(vars);
    return status;
}

void cli_policy_free(cli_policy *policy)
{
    cp_rules_free(policy->rules);
    *policy = (cli_policy){0};
}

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

static double time_under(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
                         cp_text *name)
{
    cp_filter filter = cp_policy_filter(policy);
    cp_query filtered = *query;
    cp_candidate candidate;
    double us = NAN;
    cp_error unused;

    filtered.filter = &filter;
    *name = cp_choose(comm, &filtered, &candidate, &us, &unused) == CP_OK ? cp_pair_name(candidate)
                                                                          : (cp_text){"no choice"};
    return us;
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

    double us = time_under(policy, comm, query, &name);
    for (size_t i = 0; i < ruling.count; i++) {
        without.waived = ruling.fired[i];

        double without_us = time_under(&without, comm, query, &name);
        cli_print_rule_cost(out, &(cli_rule_cost){ruling.fired[i], name.text, us, without_us, 0});
    }
    for (size_t i = 0; i < ruling.count; i++)
        cli_print_rule(out, ruling.fired[i]);
    if (ruling.count && query->pick != CP_PICK_BEST)
        cp_output_paragraph(out, "Rules bind only the algorithm 'best', so these changed nothing.");

    if (ruling.count && policy->job.dtype)
        cp_output_paragraph(out, "%s", stock_note);

    without.rules = NULL;
    double free_us = time_under(&without, comm, query, &name);
    const cp_field fields[] = {
        {{"without_rules", "Without any rule"}, cp_cell_text(name.text)},
        {{"cost_us", "The rules cost"}, cp_cell_time(us - free_us)},
        {{"cost_percent", "Slower by"}, cp_cell_percent(us / free_us - 1)},
    };

    /* Two rules against one candidate each cost nothing alone. */
    if (ruling.count > 1)
        cp_output_record(out, "rules_together", fields, CP_COUNT(fields));
}

static bool fires_in(const cp_rule *rule, const cp_policy *policy, const cp_comm *comm,
                     cp_collective collective, const cp_plan *plan)
{
    const cp_filter filter = cp_policy_filter(policy);
    uint64_t bytes = plan->count ? plan->rows[0].first.bytes - 1 : 0;

    while (plan->count && bytes < plan->rows[plan->count - 1].last.bytes) {
        const cp_situation situation = cp_situation_of(comm, collective, bytes + 1);
        cp_ruling ruling;
        cp_error unused; /* a conflict would have stopped the plan */

        (void)cp_policy_rule(policy, &situation, &ruling, &unused);
        for (size_t i = 0; i < ruling.count; i++)
            if (ruling.fired[i] == rule)
                return true;
        bytes = filter.steady_until(filter.context, bytes + 1);
    }
    return false;
}

void cli_note_rules(cp_output *out, const cp_policy *policy, const cp_comm *comm,
                    const cp_plan plans[CP_COLLECTIVE_COUNT])
{
    const cp_rule *rule = NULL;
    bool any = false;

    for (size_t i = 0; (rule = cp_rules_at(policy->rules, i)); i++) {
        bool fired = false;

        for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT && !fired; c++)
            fired = fires_in(rule, policy, comm, c, &plans[c]);
        if (fired)
            cli_print_rule(out, rule);
        any = any || fired;
    }
    if (any && policy->job.dtype)
        cp_output_paragraph(out, "%s", stock_note);
}

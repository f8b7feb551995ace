/* Rules on the command line, the same way for every command that chooses. */
#ifndef COLLPLAN_CLI_RULES_H
#define COLLPLAN_CLI_RULES_H

#include "cli/options.h"
#include "policy/plan/plan.h"
#include "policy/rules.h"

extern const cli_option cli_rules_options[]; /* --rules */
extern const cli_option cli_job_options[];   /* --framework, --dtype, --trait */

#define CLI_POLICY_OPTIONS cli_rules_options, cli_job_options

/* It points into itself, so it must not be copied. */
typedef struct {
    cp_rules *rules;
    cp_policy policy;
    cp_filter filter; /* for cp_query.filter */
} cli_policy;

/* Reads whichever of those options the command has. On CP_OK the caller calls cli_policy_free(),
 * which also accepts a zeroed policy. */
cp_status cli_policy_load(const cli_args *args, cli_policy *policy, cp_error *err);
void cli_policy_free(cli_policy *policy);

/* In a table, a paragraph with its action, reason and source. */
void cli_print_rule(cp_output *out, const cp_rule *rule);

/* A rule that fired, and the time of the choice with it and without. A time is not finite if there
 * is no choice. */
typedef struct {
    const cp_rule *rule;
    const char *instead; /* the choice without it */
    double us, without_us;
    int tokens; /* 0 if the choice is not by token count */
} cli_rule_cost;

/* Adds a row to the list "rules". */
void cli_print_rule_cost(cp_output *out, const cli_rule_cost *cost);

/* Lists each rule that fires for the query and the time that it costs. */
void cli_explain_rules(cp_output *out, const cp_policy *policy, const cp_comm *comm,
                       const cp_query *query);

/* In a table, names each rule that fires somewhere in the plans, one for each collective. */
void cli_note_rules(cp_output *out, const cp_policy *policy, const cp_comm *comm,
                    const cp_plan plans[CP_COLLECTIVE_COUNT]);

#endif

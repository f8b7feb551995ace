/* How rules and their costs are printed. */
#ifndef COLLPLAN_CLI_PRINT_RULES_H
#define COLLPLAN_CLI_PRINT_RULES_H

#include "base/output/output.h"
#include "policy/plan/plan.h"
#include "policy/rules.h"

/* In a table, prints a paragraph with the rule's action, reason and source. */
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

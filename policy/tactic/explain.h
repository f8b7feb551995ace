/* The reasons for a choice of tactic: its ties, and the rules that had a say. */
#ifndef COLLPLAN_POLICY_TACTIC_EXPLAIN_H
#define COLLPLAN_POLICY_TACTIC_EXPLAIN_H

#include "policy/tactic/choose.h"

/* Returns the time of the choice under another policy, and names that choice. The time is NaN if
 * the policy leaves none. */
double cp_tactic_time_under(const cp_tactic_query *query, cp_policy policy, const char **name);

/* Names the nearest other tactic that was allowed, if the model cannot tell it from the choice.
 * Otherwise it returns NULL. */
const char *cp_tactic_tied_with(const cp_tactic_query *query, const cp_tactic_choice *choice);

/* Adds the rules that had a say in the choice to those already seen. */
void cp_tactic_note_rules(const cp_tactic_choice *choice, cp_ruling *seen);

#endif

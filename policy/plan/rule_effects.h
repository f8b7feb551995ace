/* What rules do to a choice and to a plan. */
#ifndef COLLPLAN_POLICY_PLAN_RULE_EFFECTS_H
#define COLLPLAN_POLICY_PLAN_RULE_EFFECTS_H

#include "base/units.h"
#include "policy/plan/plan.h"
#include "policy/rules.h"

/* Returns the time of the query's choice under a policy, and names that choice. The time is NaN if
 * the policy leaves none. */
double cp_time_under(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
                     cp_text *name);

/* Whether one of the policy's rules fires at any size of a collective's plan. */
bool cp_rule_fires_in(const cp_rule *rule, const cp_policy *policy, const cp_comm *comm,
                      cp_collective collective, const cp_plan *plan);

#endif

#include "policy/plan/rule_effects.h"

#include <math.h>

#include "model/candidate.h"

double cp_time_under(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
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

bool cp_rule_fires_in(const cp_rule *rule, const cp_policy *policy, const cp_comm *comm,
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

/* Finds the hosts with which nearly every run hangs, fails or gives wrong values. */
#include <stdlib.h>

#include "exec/diagnose/fleet/analysis.h"

/* One host's unexplained groups of several hosts. */
typedef struct {
    size_t groups, broken;
    bool only_cause; /* of some broken group, as all its other hosts have finished elsewhere */
    cp_symptom worst;
} tally;

static void count_group(const cp_fleet_analysis *a, size_t index, tally *tallies)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    const bool broken = group->symptom > CP_SYMPTOM_SLOW;
    const size_t uncleared = broken ? cp_count_uncleared(a, index) : 0;

    for (size_t i = 0; i < group->size; i++) {
        const size_t host = group->members[i];
        tally *t = &tallies[host];

        t->groups++;
        t->broken += broken;
        t->only_cause |= broken && uncleared == !cp_is_cleared(a, host, index);
        t->worst = group->symptom > t->worst ? group->symptom : t->worst;
    }
}

static bool is_faulty(const tally *t)
{
    return t->broken >= 2 && 4 * t->broken >= 3 * t->groups && t->only_cause;
}

static bool blame_worst(cp_fleet_analysis *a, tally *tallies)
{
    const cp_fleet *fleet = a->fleet;
    const tally *worst = NULL;

    for (size_t i = 0; i < fleet->host_count; i++)
        tallies[i] = (tally){0};
    for (size_t i = 0; i < fleet->group_count; i++)
        if (fleet->groups[i].size > 1 && !a->groups[i].explained)
            count_group(a, i, tallies);
    for (const tally *t = tallies; t < tallies + fleet->host_count; t++)
        if (is_faulty(t) && (!worst || t->broken > worst->broken))
            worst = t;
    if (!worst)
        return false;

    const size_t host = (size_t)(worst - tallies);
    a->hosts[host].groups = worst->groups;
    a->hosts[host].bad_groups = worst->broken;
    cp_blame_host(a, host, worst->worst);
    return true;
}

/* A host that ran alone has nobody to share the blame with, but one failure may be bad luck. */
static void blame_lone_hosts(cp_fleet_analysis *a)
{
    const cp_fleet *fleet = a->fleet;
    bool others_finish = false;

    for (size_t i = 0; i < fleet->host_count; i++)
        others_finish |= (a->hosts[i].passed & CP_FINISHES_ALONE) != 0;
    for (size_t i = 0; i < fleet->group_count && others_finish; i++) {
        const size_t host = *fleet->groups[i].members;

        if (fleet->groups[i].size > 1 || a->groups[i].broken_runs < 2)
            continue;
        a->hosts[host].groups = a->hosts[host].bad_groups = 1;
        cp_blame_host(a, host, fleet->groups[i].symptom);
    }
}

cp_status cp_find_broken_hosts(cp_fleet_analysis *a, cp_error *err)
{
    tally *tallies = calloc(a->fleet->host_count, sizeof *tallies);

    if (!tallies)
        return cp_out_of_memory(err);
    blame_lone_hosts(a);
    while (blame_worst(a, tallies))
        continue;
    free(tallies);
    return CP_OK;
}

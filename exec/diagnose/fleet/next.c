/* The runs that would settle what a comparison leaves in doubt, packed into rounds. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "exec/diagnose/fleet/analysis.h"

/* New runs keep their group's size, so that they have peers, unless that takes more rounds. */
#define MOST_ROUNDS_AT_SIZE 2

/* Appends a run with room for its hosts, and returns it, or NULL if memory is short. */
static cp_next_run *add_run(cp_fleet *fleet, size_t room, cp_collective collective,
                            cp_phrase purpose)
{
    if (!CP_RESERVE(fleet->next, fleet->next_capacity, fleet->next_count + 1))
        return NULL;

    cp_next_run *run = &fleet->next[fleet->next_count];
    *run = (cp_next_run){.collective = collective, .purpose = purpose};
    if (!cp_array_grow((void *)&run->members, &run->capacity, room, sizeof *run->members))
        return NULL;
    fleet->next_count++;
    return run;
}

static void place(cp_fleet_analysis *a, cp_next_run *run)
{
    for (size_t i = 0; i < run->size; i++)
        if (a->hosts[run->members[i]].rounds > run->round)
            run->round = a->hosts[run->members[i]].rounds;
    run->round++;
    for (size_t i = 0; i < run->size; i++)
        a->hosts[run->members[i]].rounds = run->round;
}

static bool add_pair_finding(cp_fleet *fleet, cp_pair_finding finding)
{
    if (!CP_RESERVE(fleet->pairs, fleet->pair_capacity, fleet->pair_count + 1))
        return false;
    fleet->pairs[fleet->pair_count++] = finding;
    return true;
}

static bool is_good_partner(const cp_fleet_analysis *a, size_t host, size_t group)
{
    return a->fleet->hosts[host].standing == CP_HOST_SOUND && cp_is_cleared(a, host, group);
}

/* Fills a run with the sound hosts that are free soonest, and of those with new partners first. */
static void add_partners(const cp_fleet_analysis *a, size_t group, size_t size, cp_next_run *run)
{
    const cp_fleet *fleet = a->fleet;
    int last = 0;

    for (size_t i = 0; i < fleet->host_count; i++)
        last = a->hosts[i].rounds > last ? a->hosts[i].rounds : last;
    for (int pass = 0; pass < 2 * (last + 1); pass++) {
        const bool met = pass > last;

        for (size_t i = 0; i < fleet->host_count && run->size < size; i++)
            if (a->hosts[i].rounds == pass % (last + 1) && i != *run->members &&
                is_good_partner(a, i, group) &&
                met == (cp_group_has(&fleet->groups[group], i) ||
                        cp_fleet_pair(fleet, *run->members, i)))
                run->members[run->size++] = i;
    }
}

static bool is_in_doubt(const cp_fleet_analysis *a, size_t host, size_t group)
{
    const cp_host_standing standing = a->fleet->hosts[host].standing;

    if (a->hosts[host].planned || a->fleet->groups[group].symptom == CP_SYMPTOM_NONE ||
        a->groups[group].repeat)
        return false;
    if (a->groups[group].explained)
        return standing == CP_HOST_UNTESTED ||
               (standing == CP_HOST_SUSPECT && a->hosts[host].groups);
    return cp_is_unexplained(a, group) && !cp_is_cleared(a, host, group);
}

static size_t size_for(const cp_fleet_analysis *a, size_t index)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    size_t doubtful = 0, good = 0;

    for (size_t i = 0; i < group->size; i++)
        doubtful += is_in_doubt(a, group->members[i], index);
    for (size_t i = 0; i < a->fleet->host_count && doubtful; i++)
        good += is_good_partner(a, i, index);
    return group->size <= 2 || doubtful * (group->size - 1) <= MOST_ROUNDS_AT_SIZE * good
               ? group->size
               : 2;
}

static bool test_hosts_of(cp_fleet_analysis *a, size_t index)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    const size_t size = size_for(a, index);

    for (size_t i = 0; i < group->size; i++) {
        const size_t host = group->members[i];

        if (!is_in_doubt(a, host, index))
            continue;

        cp_next_run *run = add_run(a->fleet, size, a->groups[index].collective,
                                   cp_phrase_of("to test %s%s", a->fleet->hosts[host].name,
                                                size > 1 ? " among sound hosts" : " again"));
        if (!run)
            return false;
        run->members[run->size++] = host;
        a->hosts[host].planned = a->fleet->next_count;
        add_partners(a, index, size, run);
        if (run->size == 1 && size > 1)
            run->purpose = (cp_phrase){"with any host that is known to be sound"};
        place(a, run);
    }
    return true;
}

static bool run_again(cp_fleet_analysis *a, const size_t *members, size_t size,
                      cp_collective collective, const char *purpose)
{
    cp_next_run *run = add_run(a->fleet, size, collective, cp_phrase_of("%s", purpose));

    if (!run)
        return false;
    memcpy(run->members, members, size * sizeof *members);
    run->size = size;
    place(a, run);
    return true;
}

static const char *name_in(const cp_fleet *fleet, const cp_next_run *run, size_t place)
{
    return run && place < run->size ? fleet->hosts[run->members[place]].name : NULL;
}

/* If one host is in every group, a run without it tells whether it is the cause. */
static bool test_shared_cause(cp_fleet_analysis *a)
{
    cp_fleet *fleet = a->fleet;
    const size_t size = fleet->groups[fleet->group_count - 1].size;
    cp_next_run *run = NULL;

    if (fleet->hub) {
        run = add_run(fleet, size, a->groups->collective,
                      cp_phrase_of("to see whether it happens without %s", fleet->hub));
        if (!run)
            return false;
        for (size_t i = 0; i < fleet->host_count && run->size < size; i++)
            if (fleet->hosts[i].name != fleet->hub)
                run->members[run->size++] = i;
        place(a, run);
    }
    return fleet->shared != CP_SYMPTOM_SLOW || size != 2 ||
           add_pair_finding(fleet,
                            (cp_pair_finding){CP_ALL_PAIRS_SLOW,
                                              {fleet->hub},
                                              {name_in(fleet, run, 0), name_in(fleet, run, 1)}});
}

static cp_pair_finding finding_of_pair(const cp_fleet_analysis *a, size_t index)
{
    const cp_fleet *fleet = a->fleet;
    const size_t *ends = fleet->groups[index].members;
    const size_t planned = a->hosts[ends[cp_is_cleared(a, ends[0], index)]].planned;
    const bool path = cp_count_uncleared(a, index) == 0;
    const cp_next_run *run = planned && !path ? &fleet->next[planned - 1] : NULL;

    return (cp_pair_finding){path ? CP_BAD_PATH : CP_NODE_OR_PATH,
                             {fleet->hosts[ends[0]].name, fleet->hosts[ends[1]].name},
                             {name_in(fleet, run, 0), name_in(fleet, run, 1)}};
}

static bool list_pair_findings(cp_fleet_analysis *a)
{
    cp_fleet *fleet = a->fleet;
    bool listed = true;

    for (size_t i = 0; i < fleet->host_count && listed; i++) {
        const cp_peer_series *series = a->hosts[i].series;

        if (series && fleet->hosts[i].standing == CP_HOST_FAULTY && series->group_size == 2)
            listed = add_pair_finding(
                fleet, (cp_pair_finding){.verdict = CP_BAD_NODE, .hosts = {fleet->hosts[i].name}});
    }
    for (size_t i = 0; i < fleet->group_count && listed; i++)
        if (fleet->groups[i].size == 2 && fleet->groups[i].symptom == CP_SYMPTOM_SLOW &&
            (!a->groups[i].explained || a->groups[i].repeat))
            listed = add_pair_finding(fleet, finding_of_pair(a, i));
    return listed;
}

static int by_round(const void *left, const void *right)
{
    const cp_next_run *a = left, *b = right;

    return a->round != b->round ? CP_ORDER(a->round, b->round) : CP_ORDER(*a->members, *b->members);
}

cp_status cp_plan_next_runs(cp_fleet_analysis *a, cp_error *err)
{
    const cp_fleet *fleet = a->fleet;
    bool planned = test_shared_cause(a);

    for (size_t i = 0; i < fleet->group_count && planned; i++)
        if (a->groups[i].repeat && a->groups[i].broken_runs + a->groups[i].slow_runs < 2)
            planned = run_again(a, fleet->groups[i].members, fleet->groups[i].size,
                                a->groups[i].collective, "to see whether it happens again");
    for (size_t i = 0; i < fleet->group_count && planned; i++)
        planned = test_hosts_of(a, i);
    if (!planned || !list_pair_findings(a))
        return cp_out_of_memory(err);
    if (fleet->next_count > 0)
        qsort(fleet->next, fleet->next_count, sizeof *fleet->next, by_round);
    return CP_OK;
}

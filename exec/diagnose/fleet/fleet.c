/* The order of a comparison's steps, and what they share. */
#include <math.h>
#include <stdlib.h>

#include "exec/diagnose/fleet/analysis.h"

#define NORMAL_DEVIATIONS 2.0
#define FEWEST_FOR_MOST 8 /* with fewer groups, most of them may break by separate faults */

const char *cp_symptom_name(cp_symptom symptom)
{
    static const char *const names[CP_SYMPTOM_COUNT] = {"", "slow", "hung", "failed",
                                                        "wrong_values"};

    return names[symptom];
}

bool cp_is_cleared(const cp_fleet_analysis *a, size_t host, size_t group)
{
    const bool slow = a->fleet->groups[group].symptom == CP_SYMPTOM_SLOW;

    return (a->hosts[host].passed & a->groups[group].failed) &&
           !(slow && a->hosts[host].stands_out);
}

size_t cp_count_uncleared(const cp_fleet_analysis *a, size_t group)
{
    size_t count = 0;

    for (size_t i = 0; i < a->fleet->groups[group].size; i++)
        count += !cp_is_cleared(a, a->fleet->groups[group].members[i], group);
    return count;
}

bool cp_is_unexplained(const cp_fleet_analysis *a, size_t group)
{
    const cp_symptom symptom = a->fleet->groups[group].symptom;

    return symptom != CP_SYMPTOM_NONE && !a->groups[group].explained &&
           !(symptom > CP_SYMPTOM_SLOW && a->fleet->shared > CP_SYMPTOM_SLOW);
}

void cp_blame_host(cp_fleet_analysis *a, size_t host, cp_symptom symptom)
{
    a->fleet->hosts[host].standing = CP_HOST_FAULTY;
    a->fleet->hosts[host].symptom = symptom;
    for (size_t i = 0; i < a->fleet->group_count; i++) {
        if (!cp_group_has(&a->fleet->groups[i], host))
            continue;
        a->hosts[host].has_others |= a->groups[i].explained;
        a->groups[i].explained = true;
    }
}

static void pass(cp_fleet_analysis *a, size_t group, uint64_t test)
{
    for (size_t i = 0; i < a->fleet->groups[group].size; i++)
        a->hosts[a->fleet->groups[group].members[i]].passed |= test;
}

static void record_endings(cp_fleet_analysis *a)
{
    for (size_t i = 0; i < a->run_count; i++) {
        const cp_fleet_run *run = &a->runs[i];
        cp_fleet_group *group = &a->fleet->groups[a->group_of[i]];
        cp_group_evidence *evidence = &a->groups[a->group_of[i]];

        evidence->broken_runs += run->ending != CP_SYMPTOM_NONE;
        evidence->may_span_racks |= run->may_span_racks;
        if (run->ending >= group->symptom) {
            group->symptom = run->ending;
            evidence->collective = run->collective;
        }
    }
    for (size_t i = 0; i < a->fleet->group_count; i++) {
        const uint64_t test =
            a->fleet->groups[i].size > 1 ? CP_FINISHES_TOGETHER : CP_FINISHES_ALONE;

        if (a->groups[i].broken_runs)
            a->groups[i].failed = test;
        else
            pass(a, i, test);
    }
}

static void record_result(cp_fleet_analysis *a, const cp_peer_series *series,
                          const cp_group_result *r)
{
    cp_fleet_group *group = &a->fleet->groups[r->group];
    cp_group_evidence *evidence = &a->groups[r->group];
    /* The pooled series comes last, and speaks only for a group that no other finds slow. */
    const bool slowest = !evidence->series || (r->slowdown > evidence->slowdown &&
                                               series->measure == CP_SERIES_BANDWIDTH);

    if (series->measure == CP_SERIES_BANDWIDTH || r->slow)
        group->peer_ratio = fmax(group->peer_ratio, exp(r->slowdown));
    if (!r->slow && r->slowdown < fmax(series->host_floor, NORMAL_DEVIATIONS * series->noise))
        pass(a, r->group, series->test);
    if (!r->slow || !slowest)
        return;
    evidence->series = series;
    evidence->slowdown = r->slowdown;
    if (group->symptom <= CP_SYMPTOM_SLOW) {
        group->symptom = CP_SYMPTOM_SLOW;
        evidence->collective = series->collective;
        evidence->failed = series->test;
    }
}

static int against_result(const void *group, const void *result)
{
    return CP_ORDER(*(const size_t *)group, ((const cp_group_result *)result)->group);
}

static void record_slowness(cp_fleet_analysis *a)
{
    for (const cp_peer_series *s = a->series; s < a->series + a->series_count; s++) {
        for (size_t i = 0; i < s->count; i++)
            record_result(a, s, &s->results[i]);
        for (size_t i = 0; i < a->run_count; i++) {
            cp_fleet_run *run = &a->runs[i];

            if (run->ending != CP_SYMPTOM_NONE ||
                (run->kind != s->kind && s->measure != CP_SERIES_POOLED))
                continue;

            const cp_group_result *r =
                bsearch(&a->group_of[i], s->results, s->count, sizeof *r, against_result);
            if (r && r->slow && s->measure == CP_SERIES_LATENCY && !run->behind)
                run->peer_ratio = exp(r->slowdown);
            run->behind |= r && r->slow && log(run->peer_ratio) > s->host_floor;
        }
    }
    for (size_t i = 0; i < a->run_count; i++)
        a->groups[a->group_of[i]].slow_runs += a->runs[i].behind;
}

static const char *find_hub(const cp_fleet *fleet)
{
    for (size_t i = 0; i < fleet->groups->size; i++) {
        size_t group = 1;

        while (group < fleet->group_count &&
               cp_group_has(&fleet->groups[group], fleet->groups->members[i]))
            group++;
        if (group == fleet->group_count)
            return fleet->hosts[fleet->groups->members[i]].name;
    }
    return NULL;
}

static void find_shared_cause(cp_fleet_analysis *a)
{
    cp_fleet *fleet = a->fleet;
    size_t left = 0, broken = 0, finished = 0, slow = 0;
    size_t by_symptom[CP_SYMPTOM_COUNT] = {0};

    for (size_t i = 0; i < fleet->group_count; i++) {
        left += !a->groups[i].explained;
        broken += !a->groups[i].explained && a->groups[i].broken_runs;
        by_symptom[fleet->groups[i].symptom] += !a->groups[i].explained;
    }
    for (size_t i = 0; i < a->run_count; i++) {
        finished += a->runs[i].ending == CP_SYMPTOM_NONE;
        slow += a->runs[i].ending == CP_SYMPTOM_NONE && a->runs[i].slow_by_model;
    }
    if (broken == fleet->group_count || (left >= FEWEST_FOR_MOST && 2 * broken > left)) {
        fleet->shared = CP_SYMPTOM_HUNG;
        for (cp_symptom s = CP_SYMPTOM_FAILED; s < CP_SYMPTOM_COUNT; s++)
            fleet->shared = by_symptom[s] > by_symptom[fleet->shared] ? s : fleet->shared;
    } else if (finished > 1 && slow == finished) {
        fleet->shared = CP_SYMPTOM_SLOW;
    }
    fleet->hub = fleet->shared != CP_SYMPTOM_NONE ? find_hub(fleet) : NULL;
}

/* A faulty host slows its partners' runs too, so those are left out of their figures, as are
 * bad paths. */
static cp_status rate_hosts(const cp_fleet_analysis *a, cp_error *err)
{
    cp_fleet *fleet = a->fleet;
    struct {
        cp_moments slowdowns;
        bool tested;
    } *hosts = calloc(fleet->host_count, sizeof *hosts);

    if (!hosts)
        return cp_out_of_memory(err);
    for (const cp_fleet_group *g = fleet->groups; g < fleet->groups + fleet->group_count; g++) {
        const size_t index = (size_t)(g - fleet->groups);
        const bool path = g->symptom == CP_SYMPTOM_SLOW && cp_is_unexplained(a, index) &&
                          cp_count_uncleared(a, index) == 0;
        bool spoilt = false;

        for (size_t i = 0; i < g->size; i++)
            spoilt |= fleet->hosts[g->members[i]].standing == CP_HOST_FAULTY;
        for (size_t i = 0; i < g->size; i++) {
            const bool counts = !spoilt || fleet->hosts[g->members[i]].standing == CP_HOST_FAULTY;

            hosts[g->members[i]].tested |= counts || g->symptom == CP_SYMPTOM_NONE;
            if (counts && !path && !isnan(g->peer_ratio))
                cp_moments_add(&hosts[g->members[i]].slowdowns, log(g->peer_ratio));
        }
    }
    for (size_t i = 0; i < fleet->host_count; i++) {
        if (hosts[i].slowdowns.count > 0)
            fleet->hosts[i].peer_ratio = exp(hosts[i].slowdowns.sum / hosts[i].slowdowns.count);
        if (!hosts[i].tested)
            fleet->hosts[i].standing = CP_HOST_UNTESTED;
    }
    free(hosts);
    return CP_OK;
}

static cp_status analyse(cp_fleet_analysis *a, double tolerance, cp_error *err)
{
    a->hosts = calloc(a->fleet->host_count, sizeof *a->hosts);
    a->groups = calloc(a->fleet->group_count, sizeof *a->groups);
    if (!a->hosts || !a->groups)
        return cp_out_of_memory(err);
    record_endings(a);

    cp_status status = cp_make_series(a, tolerance, err);
    if (status == CP_OK)
        status = cp_find_broken_hosts(a, err);
    if (status == CP_OK)
        status = cp_find_slow_hosts(a, err);
    if (status != CP_OK)
        return status;
    record_slowness(a);
    find_shared_cause(a);
    status = rate_hosts(a, err);
    if (status == CP_OK)
        status = cp_name_suspects(a, err);
    return status == CP_OK ? cp_plan_next_runs(a, err) : status;
}

cp_status cp_compare_fleet(cp_fleet_run *runs, size_t count, double tolerance, cp_fleet *fleet,
                           cp_suspects *suspects, cp_error *err)
{
    cp_fleet_analysis a = {.fleet = fleet, .runs = runs, .run_count = count, .suspects = suspects};

    *fleet = (cp_fleet){0};
    for (size_t i = 0; i < count; i++) {
        runs[i].peer_ratio = NAN;
        runs[i].behind = false;
    }

    cp_status status = cp_list_groups(&a, err);
    if (status == CP_OK && fleet->group_count > 1)
        status = analyse(&a, tolerance, err);
    else
        cp_fleet_free(fleet);
    for (size_t i = 0; i < a.series_count; i++)
        free(a.series[i].results);
    free(a.series);
    free(a.hosts);
    free(a.groups);
    free(a.group_of);
    return status;
}

void cp_fleet_free(cp_fleet *fleet)
{
    for (size_t i = 0; i < fleet->next_count; i++)
        free(fleet->next[i].members);
    free(fleet->next);
    free(fleet->hosts);
    free(fleet->groups);
    free(fleet->pairs);
    free(fleet->members);
    *fleet = (cp_fleet){0};
}

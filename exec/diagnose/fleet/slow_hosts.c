/* Finds the hosts that slow every group that they are in.
 *
 * A host stands out if its groups are slow on average, by more than noise would make those of any
 * host in the fleet. It is faulty if it is also the only host that could have slowed some of them,
 * which group testing calls a definite defective. The clearest is taken first, and its groups are
 * then no evidence against its partners. */
#include <math.h>
#include <stdlib.h>

#include "exec/diagnose/fleet/analysis.h"

#define FALSE_ALARMS 0.003 /* the chance that noise makes any host of a fleet stand out */
#define CLEAR_DEVIATIONS 3.0
/* Without its slowest group, a host must still be this far out: to stand out, and to be faulty. */
#define SUSPECT_DEVIATIONS 1.5
#define FAULTY_DEVIATIONS 2.5

/* One host's unexplained results in one series. */
typedef struct {
    cp_moments all, typical;
    cp_moments own; /* those whose other hosts were much faster elsewhere */
    double least, most;
    size_t slow, normal;
    bool alone; /* its groups have no other host */
} tally;

typedef struct {
    size_t host;
    const cp_peer_series *series;
    tally tally;
    double chance;
} candidate;

static void add_result(const cp_fleet_group *group, const cp_group_result *r, tally *tallies)
{
    for (size_t i = 0; i < group->size; i++) {
        tally *t = &tallies[group->members[i]];

        t->least = t->all.count > 0 ? fmin(t->least, r->slowdown) : r->slowdown;
        t->most = fmax(t->most, r->slowdown);
        t->slow += r->slow;
        t->alone = group->size == 1;
        cp_moments_add(&t->all, r->slowdown);
        if (r->typical)
            cp_moments_add(&t->typical, r->slowdown);
    }
}

/* Whether a group is about as fast as usual, and clearly faster than a host's mean. */
static bool is_normal(const cp_peer_series *series, double slowdown, double mean)
{
    const double margin = CLEAR_DEVIATIONS * series->noise;

    return slowdown < fmax(series->host_floor, margin) && slowdown < mean - margin;
}

static void weigh_result(const cp_peer_series *series, const cp_fleet_group *group, double slowdown,
                         tally *tallies)
{
    size_t possible = 0;

    for (size_t i = 0; i < group->size; i++)
        possible += tallies[group->members[i]].least > slowdown / 2;
    for (size_t i = 0; i < group->size; i++) {
        tally *t = &tallies[group->members[i]];

        if (possible == (t->least > slowdown / 2))
            cp_moments_add(&t->own, slowdown);
        t->normal += is_normal(series, slowdown, t->all.sum / t->all.count);
    }
}

/* Only the tallies of the series' own hosts are valid afterwards. */
static void count_results(const cp_fleet_analysis *a, const cp_peer_series *series, tally *tallies)
{
    const cp_group_result *end = series->results + series->count;
    const cp_fleet_group *groups = a->fleet->groups;

    for (const cp_group_result *r = series->results; r < end; r++)
        for (size_t i = 0; i < groups[r->group].size; i++)
            tallies[groups[r->group].members[i]] = (tally){0};
    for (const cp_group_result *r = series->results; r < end; r++)
        if (!a->groups[r->group].explained)
            add_result(&groups[r->group], r, tallies);
    for (const cp_group_result *r = series->results; r < end; r++)
        if (!a->groups[r->group].explained)
            weigh_result(series, &groups[r->group], r->slowdown, tallies);
}

static double deviations(const cp_peer_series *series, double sum, double count)
{
    return count > 0 ? sum / (series->noise * sqrt(count)) : 0;
}

static double support(const cp_peer_series *series, const tally *t)
{
    return deviations(series, t->all.sum - t->most, t->all.count - 1);
}

static bool is_only_cause(const cp_peer_series *series, const tally *t)
{
    return t->alone || (support(series, t) > FAULTY_DEVIATIONS &&
                        deviations(series, t->own.sum, t->own.count) > CLEAR_DEVIATIONS);
}

/* Returns the chance that noise alone makes a host look like this, or 1 if it does not stand out.
 * One slow group is no evidence against a host that has others, since its path may be the cause. */
static double chance_of(const cp_fleet_analysis *a, const cp_peer_series *series, const tally *t)
{
    const bool always_slow = t->slow > 0 && (double)t->slow == t->all.count;

    if (t->alone)
        return always_slow ? 0 : 1;
    if (t->all.count < 2 || t->all.sum / t->all.count < series->host_floor ||
        4 * (double)t->normal > t->all.count || support(series, t) < SUSPECT_DEVIATIONS)
        return 1;

    const double chance = cp_chance_of_slowdown(series, t->all, t->typical);
    const double tests = (double)a->fleet->host_count * (double)a->series_count;

    return always_slow || chance * tests < FALSE_ALARMS ? fmin(chance, FALSE_ALARMS) : 1;
}

static void find_clearest(const cp_fleet_analysis *a, const cp_peer_series *series,
                          const tally *tallies, candidate *best)
{
    for (const cp_group_result *r = series->results; r < series->results + series->count; r++) {
        const cp_fleet_group *group = &a->fleet->groups[r->group];

        for (size_t i = 0; i < group->size && r->slowdown > series->host_floor; i++) {
            const tally *t = &tallies[group->members[i]];
            const double chance = chance_of(a, series, t);

            if (chance < best->chance && is_only_cause(series, t))
                *best = (candidate){group->members[i], series, *t, chance};
        }
    }
}

/* A host's results are slow if they share its slowdown, even where each alone could be noise. */
static void mark_results(cp_fleet_analysis *a, cp_peer_series *series, const tally *tallies,
                         const size_t *only)
{
    for (cp_group_result *r = series->results; r < series->results + series->count; r++) {
        const cp_fleet_group *group = &a->fleet->groups[r->group];

        for (size_t i = 0; i < group->size && !a->groups[r->group].explained; i++) {
            const size_t host = group->members[i];
            const tally *t = &tallies[host];

            if ((only && host != *only) || chance_of(a, series, t) == 1)
                continue;
            a->hosts[host].stands_out = true;
            r->slow |= r->slowdown > fmax(series->host_floor, t->all.sum / t->all.count / 2);
        }
    }
}

/* A fault of the host itself would slow it with every partner, and would not make several groups of
 * sound hosts about as slow. The groups of hosts that have been blamed count too, since those may
 * only lie far from the rest. */
static bool may_be_placement(const cp_fleet_analysis *a, const candidate *c, tally *tallies)
{
    const cp_group_result *first = c->series->results, *end = first + c->series->count;
    const double mean = c->tally.all.sum / c->tally.all.count;
    size_t as_slow = 0;

    for (size_t i = 0; i < a->fleet->host_count; i++)
        tallies[i] = (tally){0};
    for (const cp_group_result *r = first; r < end; r++)
        add_result(&a->fleet->groups[r->group], r, tallies);
    for (const cp_group_result *r = first; r < end; r++) {
        const cp_fleet_group *group = &a->fleet->groups[r->group];
        bool sound = true;

        for (size_t i = 0; i < group->size; i++)
            sound &= is_normal(c->series, tallies[group->members[i]].least, mean);
        as_slow += sound && r->slow && r->slowdown > mean / 2;
    }
    return is_normal(c->series, tallies[c->host].least, mean) || as_slow > 1;
}

static bool blame_clearest(cp_fleet_analysis *a, tally *tallies)
{
    candidate best = {.chance = 1};

    for (size_t i = 0; i < a->series_count; i++) {
        count_results(a, &a->series[i], tallies);
        find_clearest(a, &a->series[i], tallies, &best);
    }
    if (!best.series)
        return false;
    for (size_t i = 0; i < a->series_count; i++) {
        count_results(a, &a->series[i], tallies);
        mark_results(a, &a->series[i], tallies, &best.host);
    }

    cp_host_evidence *host = &a->hosts[best.host];
    host->series = best.series;
    host->groups = (size_t)best.tally.all.count;
    host->bad_groups = host->groups - best.tally.normal;
    host->slowdown = best.tally.all.sum / best.tally.all.count;
    host->may_be_placement = may_be_placement(a, &best, tallies);
    cp_blame_host(a, best.host, CP_SYMPTOM_SLOW);
    return true;
}

cp_status cp_find_slow_hosts(cp_fleet_analysis *a, cp_error *err)
{
    tally *tallies = calloc(a->fleet->host_count, sizeof *tallies);

    if (!tallies)
        return cp_out_of_memory(err);
    while (blame_clearest(a, tallies))
        continue;
    for (size_t i = 0; i < a->series_count; i++) {
        count_results(a, &a->series[i], tallies);
        mark_results(a, &a->series[i], tallies, NULL);
    }
    free(tallies);
    return CP_OK;
}

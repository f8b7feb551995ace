/* Names the suspects, from the best supported to the least, each with its evidence. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/diagnose/fleet/analysis.h"

/* A host is not drained if stray slow or broken runs would single out some host this often. */
#define MOST_CHANCE_TO_DRAIN 0.1
/* A host that is in only some of its groups' trouble is named if chance does that less often than
 * this to any host. One that is in all the broken groups needs it only for that host itself. */
#define MOST_CHANCE_IF_SLOW 0.01
#define MOST_CHANCE_IF_BROKEN 0.3

typedef struct {
    char text[CP_DIAGNOSIS_TEXT_SIZE];
} sentence;

typedef struct {
    size_t groups, affected;
} tally;

static const char *verb_of(cp_symptom symptom)
{
    static const char *const verbs[CP_SYMPTOM_COUNT] = {[CP_SYMPTOM_SLOW] = "ran slowly",
                                                        [CP_SYMPTOM_HUNG] = "hung",
                                                        [CP_SYMPTOM_FAILED] = "failed",
                                                        [CP_SYMPTOM_WRONG_VALUES] =
                                                            "gave wrong values"};

    return verbs[symptom];
}

/* Gives "took 1.2 times as long as usual for allreduce (83% of the usual speed)". */
static cp_phrase slowness(const cp_peer_series *series, double slowdown)
{
    return cp_phrase_of("took %s times as long as the others for %s%s (%.0f%% of their speed)",
                        cp_format_number(exp(slowdown), 3).text,
                        series->measure == CP_SERIES_LATENCY ? "small sizes of " : "",
                        series->measure == CP_SERIES_POOLED
                            ? "the same work"
                            : cp_collective_name(series->collective),
                        100 * exp(-slowdown));
}

static cp_phrase trouble_of(const cp_fleet_analysis *a, size_t group)
{
    const cp_symptom symptom = a->fleet->groups[group].symptom;

    return symptom == CP_SYMPTOM_SLOW ? slowness(a->groups[group].series, a->groups[group].slowdown)
                                      : cp_phrase_of("%s", verb_of(symptom));
}

static cp_status add_host(cp_fleet_analysis *a, size_t index, cp_symptom symptom,
                          const sentence *evidence, cp_error *err)
{
    cp_fleet_host *host = &a->fleet->hosts[index];

    host->symptom = symptom;
    if (host->standing != CP_HOST_FAULTY)
        host->standing = CP_HOST_SUSPECT;
    return cp_suspects_add(a->suspects,
                           &(cp_suspect){.host = host->name,
                                         .rank = CP_NO_RANK,
                                         .symptom = cp_symptom_name(symptom),
                                         .drain = host->standing == CP_HOST_FAULTY,
                                         .evidence = evidence->text},
                           err);
}

/* Returns the share of groups that are slow, or broken, though none of their hosts is at fault. */
static double stray_rate(const cp_fleet_analysis *a, bool slow)
{
    double groups = 0, stray = 0;

    for (size_t i = 0; i < a->fleet->group_count; i++) {
        const cp_symptom symptom = a->fleet->groups[i].symptom;

        if (a->groups[i].explained)
            continue;
        groups++;
        stray += (slow ? symptom == CP_SYMPTOM_SLOW : symptom > CP_SYMPTOM_SLOW) &&
                 cp_count_uncleared(a, i) == 0;
    }
    return stray > 0 ? stray / groups : 0;
}

/* Returns why a host that accounts for its groups may still be sound, or NULL. */
static const char *excuse_of(const cp_fleet_analysis *a, const cp_host_evidence *e, double stray)
{
    const double expected = (double)a->fleet->host_count * pow(stray, (double)e->bad_groups);

    if (e->series && e->series->group_size > 1 &&
        a->groups[e->series->results->group].may_span_racks)
        return "but they would if it were only in another rack than its partners";
    if (e->groups > 1 && expected >= MOST_CHANCE_TO_DRAIN)
        return "and so did enough others for that to be chance";
    if (e->may_be_placement)
        return "but the network is uneven, so the cause may be where it is attached";
    if (e->series && e->slowdown < e->series->group_floor)
        return "which is too little to drain it for";
    return NULL;
}

static cp_status name_faulty_host(cp_fleet_analysis *a, size_t index, double stray, cp_error *err)
{
    cp_fleet_host *host = &a->fleet->hosts[index];
    const cp_host_evidence *e = &a->hosts[index];
    const cp_phrase trouble =
        e->series ? slowness(e->series, e->slowdown) : cp_phrase_of("%s", verb_of(host->symptom));
    const char *excuse = excuse_of(a, e, stray);
    const cp_phrase share = e->bad_groups == e->groups
                                ? cp_phrase_of(e->groups == 2 ? "Both" : "All %zu", e->groups)
                                : cp_phrase_of("%zu", e->bad_groups);
    sentence evidence;

    if (e->groups == 1)
        (void)snprintf(evidence.text, sizeof evidence.text, "By itself it %s%s.", trouble.text,
                       e->series ? "" : " more than once");
    else
        (void)snprintf(evidence.text, sizeof evidence.text, "%.20s of its %.20s%ss%s %.200s, %s.",
                       share.text,
                       e->bad_groups == e->groups ? "" : cp_phrase_of("%zu ", e->groups).text,
                       cp_group_noun(a->fleet), e->has_others ? " without another suspect" : "",
                       trouble.text, excuse ? excuse : "and no other host accounts for them");
    if (excuse)
        host->standing = CP_HOST_SUSPECT;
    return add_host(a, index, host->symptom, &evidence, err);
}

static cp_status name_faulty_hosts(cp_fleet_analysis *a, cp_error *err)
{
    const double stray[] = {stray_rate(a, false), stray_rate(a, true)};
    cp_status status = CP_OK;

    for (size_t i = 0; i < a->fleet->host_count && status == CP_OK; i++)
        if (a->fleet->hosts[i].standing == CP_HOST_FAULTY)
            status = name_faulty_host(a, i, stray[a->hosts[i].series != NULL], err);
    return status;
}

static double log_choose(double n, double k)
{
    double sum = 0;

    for (int i = 0; i < (int)fmin(k, n - k); i++)
        sum += log((n - i) / (i + 1));
    return sum;
}

/* Returns the chance that a host is in at least so many of the affected groups, if those were drawn
 * at random from all. This is the tail of the hypergeometric distribution. */
static double chance_of_overlap(tally host, tally all)
{
    const double n = (double)all.groups, drawn = (double)all.affected, own = (double)host.groups;
    double k = (double)host.affected;
    double term = exp(log_choose(own, k) + log_choose(n - own, drawn - k) - log_choose(n, drawn));
    double sum = 0;

    for (size_t i = host.affected; i <= host.groups && i <= all.affected; i++) {
        k = (double)i;
        sum += term;
        term *= (own - k) * (drawn - k) / ((k + 1) * (n - own - drawn + k + 1));
    }
    return fmin(sum, 1);
}

/* CP_SYMPTOM_COUNT stands for any way of breaking. */
static bool is_affected(const cp_fleet_analysis *a, size_t group, cp_symptom symptom)
{
    const cp_symptom own = a->fleet->groups[group].symptom;

    return cp_is_unexplained(a, group) &&
           (symptom == CP_SYMPTOM_COUNT ? own > CP_SYMPTOM_SLOW : own == symptom);
}

/* Counts the affected groups of each host that is sound in others, and returns the totals. */
static tally count_affected(const cp_fleet_analysis *a, cp_symptom symptom, tally *tallies)
{
    tally all = {0};

    for (size_t i = 0; i < a->fleet->host_count; i++)
        tallies[i] = (tally){0};
    for (size_t i = 0; i < a->fleet->group_count; i++) {
        const cp_fleet_group *group = &a->fleet->groups[i];
        /* A host that is not cleared is the better explanation. */
        const bool affected = is_affected(a, i, symptom) && cp_count_uncleared(a, i) == 0;

        if (a->groups[i].explained)
            continue;
        all = (tally){all.groups + 1, all.affected + affected};
        for (size_t k = 0; k < group->size; k++) {
            tallies[group->members[k]].groups++;
            tallies[group->members[k]].affected += affected;
        }
    }
    return all;
}

static cp_status name_recurring_host(cp_fleet_analysis *a, size_t host, cp_symptom symptom,
                                     tally own, tally all, cp_error *err)
{
    const double chance = (double)a->fleet->host_count * chance_of_overlap(own, all);
    const cp_phrase share =
        own.affected < all.affected
            ? cp_phrase_of("%zu of the %zu", own.affected, all.affected)
            : cp_phrase_of(all.affected == 2 ? "both" : "all %zu", all.affected);
    sentence evidence;

    (void)snprintf(evidence.text, sizeof evidence.text,
                   "It is in %.40s %ss that %s, but also in %zu others, so the fault may come and "
                   "go. Chance would single out some host like this %.40s.",
                   share.text, cp_group_noun(a->fleet),
                   symptom == CP_SYMPTOM_COUNT ? "hung or failed" : verb_of(symptom),
                   own.groups - own.affected,
                   chance < 0.01  ? "less than 1% of the time"
                   : chance > 0.5 ? "often"
                                  : cp_phrase_of("%.0f%% of the time", 100 * chance).text);
    return add_host(a, host, symptom == CP_SYMPTOM_COUNT ? CP_SYMPTOM_FAILED : symptom, &evidence,
                    err);
}

/* Returns the count of affected groups that singles out a host, or 0. */
static size_t find_recurrence(const cp_fleet_analysis *a, cp_symptom symptom, const tally *tallies,
                              tally all, size_t *host)
{
    const double hosts = (double)a->fleet->host_count;
    double least = 1;

    for (size_t i = 0; i < a->fleet->host_count; i++) {
        const double chance = tallies[i].affected > 1 ? chance_of_overlap(tallies[i], all) : 1;

        if (chance < least) {
            least = chance;
            *host = i;
        }
    }
    if (least == 1)
        return 0;

    const bool in_all = tallies[*host].affected == all.affected;
    const bool named = symptom == CP_SYMPTOM_SLOW
                           ? hosts * least < MOST_CHANCE_IF_SLOW
                           : (in_all ? 1 : hosts) * least < MOST_CHANCE_IF_BROKEN;
    return named ? tallies[*host].affected : 0;
}

/* Names a host that keeps turning up, with any that was in just the same affected groups. */
static cp_status name_recurrence(cp_fleet_analysis *a, cp_symptom symptom, tally *tallies,
                                 bool *found, cp_error *err)
{
    const tally all = count_affected(a, symptom, tallies);
    size_t host = 0;
    const size_t affected = find_recurrence(a, symptom, tallies, all, &host);
    cp_status status = CP_OK;

    *found = affected > 0;
    for (size_t i = 0; i < a->fleet->host_count; i++)
        tallies[i].affected = 0;
    for (size_t i = 0; *found && i < a->fleet->group_count; i++) {
        const cp_fleet_group *group = &a->fleet->groups[i];

        if (!is_affected(a, i, symptom) || cp_count_uncleared(a, i) || !cp_group_has(group, host))
            continue;
        a->groups[i].explained = a->groups[i].repeat = true;
        for (size_t k = 0; k < group->size; k++)
            tallies[group->members[k]].affected++;
    }
    for (size_t i = 0; *found && i < a->fleet->host_count && status == CP_OK; i++)
        if (tallies[i].affected == affected && a->fleet->hosts[i].standing == CP_HOST_SOUND)
            status = name_recurring_host(a, i, symptom, tallies[i], all, err);
    return status;
}

static cp_status name_path(cp_fleet_analysis *a, size_t index, cp_error *err)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    sentence evidence;

    a->fleet->bad_paths++;
    a->fleet->last_bad_path = group;
    (void)snprintf(evidence.text, sizeof evidence.text,
                   "Together they %s, but each is sound with another host. %s",
                   trouble_of(a, index).text,
                   group->symptom == CP_SYMPTOM_SLOW && a->groups[index].may_span_racks
                       ? "They may only be in different racks."
                       : "Check the route between them.");
    return cp_suspects_add(a->suspects,
                           &(cp_suspect){.host = a->fleet->hosts[group->members[0]].name,
                                         .other_host = a->fleet->hosts[group->members[1]].name,
                                         .rank = CP_NO_RANK,
                                         .symptom = cp_symptom_name(group->symptom),
                                         .evidence = evidence.text},
                           err);
}

static cp_phrase doubt_of(const cp_fleet_analysis *a, size_t index, size_t host, size_t equals)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    const char *other = NULL;

    for (size_t i = 0; i < group->size; i++)
        if (group->members[i] != host && !cp_is_cleared(a, group->members[i], index))
            other = a->fleet->hosts[group->members[i]].name;
    if (group->size == 1)
        return (cp_phrase){"Once may be bad luck"};
    if (!other)
        return (cp_phrase){"The runs cannot tell it from the path"};
    if (equals > 2)
        return cp_phrase_of("The runs cannot tell it from %zu other hosts", equals - 1);
    return equals == 2 && cp_count_uncleared(a, index) == 2
               ? cp_phrase_of("The runs cannot tell it from %s", other)
               : (cp_phrase){"The other hosts have not been shown to be sound"};
}

/* Of the hosts that could be the cause, names those that would account for the most groups. */
static cp_status name_possible_causes(cp_fleet_analysis *a, size_t index, const tally *tallies,
                                      cp_error *err)
{
    const cp_fleet_group *group = &a->fleet->groups[index];
    size_t most = 0, equals = 0;
    cp_status status = CP_OK;

    for (size_t i = 0; i < group->size; i++) {
        const size_t affected =
            cp_is_cleared(a, group->members[i], index) ? 0 : tallies[group->members[i]].affected;

        equals = affected > most ? 1 : equals + (affected == most);
        most = affected > most ? affected : most;
    }
    for (size_t i = 0; i < group->size && status == CP_OK; i++) {
        const size_t host = group->members[i];
        sentence evidence;

        if (cp_is_cleared(a, host, index) || tallies[host].affected < most ||
            a->fleet->hosts[host].standing != CP_HOST_SOUND)
            continue;
        (void)snprintf(
            evidence.text, sizeof evidence.text, "%.40s %.200s. %.120s.",
            group->size == 1 ? "By itself it"
            : most == 1
                ? cp_phrase_of("Its %s", cp_group_noun(a->fleet)).text
                : cp_phrase_of("One of its %zu bad %ss", most, cp_group_noun(a->fleet)).text,
            trouble_of(a, index).text, doubt_of(a, index, host, equals).text);
        status = add_host(a, host, group->symptom, &evidence, err);
    }
    return status;
}

static cp_status name_the_rest(cp_fleet_analysis *a, tally *tallies, cp_error *err)
{
    const cp_fleet *fleet = a->fleet;
    cp_status status = CP_OK;

    for (size_t i = 0; i < fleet->host_count; i++)
        tallies[i] = (tally){0};
    for (size_t i = 0; i < fleet->group_count; i++)
        for (size_t k = 0; k < fleet->groups[i].size && cp_is_unexplained(a, i); k++)
            tallies[fleet->groups[i].members[k]].affected++;
    for (size_t i = 0; i < fleet->group_count && status == CP_OK; i++)
        if (cp_is_unexplained(a, i) && cp_count_uncleared(a, i) > 0)
            status = name_possible_causes(a, i, tallies, err);
    for (size_t i = 0; i < fleet->group_count && status == CP_OK; i++) {
        if (!cp_is_unexplained(a, i) || cp_count_uncleared(a, i) > 0)
            continue;
        a->groups[i].repeat = true;
        if (fleet->groups[i].size == 2)
            status = name_path(a, i, err);
    }
    return status;
}

cp_status cp_name_suspects(cp_fleet_analysis *a, cp_error *err)
{
    static const cp_symptom order[] = {CP_SYMPTOM_WRONG_VALUES, CP_SYMPTOM_HUNG, CP_SYMPTOM_FAILED,
                                       CP_SYMPTOM_COUNT, CP_SYMPTOM_SLOW};
    tally *tallies = calloc(a->fleet->host_count, sizeof *tallies);

    if (!tallies)
        return cp_out_of_memory(err);

    cp_status status = name_faulty_hosts(a, err);
    for (size_t i = 0; i < CP_COUNT(order); i++)
        for (bool found = true; found && status == CP_OK;)
            status = name_recurrence(a, order[i], tallies, &found, err);
    if (status == CP_OK)
        status = name_the_rest(a, tallies, err);
    free(tallies);
    return status;
}

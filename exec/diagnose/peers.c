#include "exec/diagnose/peers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#define DIGITS "0123456789"
#define TIMED_OUT "ran out of time" /* as collplan's scripts say it */

static const char *forced(const cp_diagnosed_run *at, bool algorithm)
{
    if (at->run)
        return algorithm ? at->run->algorithm : at->run->protocol;
    return algorithm ? at->row->algorithm : at->row->protocol;
}

static int by_kind(const cp_diagnosed_run *a, const cp_diagnosed_run *b)
{
    const int keys[] = {
        cp_measurement_order(a->row, b->row), CP_ORDER(a->row->channels, b->row->channels),
        strcmp(forced(a, true), forced(b, true)), strcmp(forced(a, false), forced(b, false)),
        strcmp(a->row->library, b->row->library)};

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static double speed_of(const cp_diagnosed_run *at)
{
    return at->diagnosis.point_count ? at->diagnosis.busbw / at->diagnosis.expected_busbw : 0;
}

static int by_kind_and_speed(const void *left, const void *right)
{
    const cp_diagnosed_run *a = *(const cp_diagnosed_run *const *)left;
    const cp_diagnosed_run *b = *(const cp_diagnosed_run *const *)right;
    const int order = by_kind(a, b);

    if (order)
        return order;
    return speed_of(a) != speed_of(b) ? CP_ORDER(speed_of(a), speed_of(b)) : CP_ORDER(a, b);
}

static uint64_t largest_size(const cp_diagnosed_run *at)
{
    const cp_diagnosis *d = &at->diagnosis;

    return d->point_count ? d->points[d->point_count - 1].bytes : 0;
}

/* Alone, a log without its last lines may only be a clipping. Beside like runs that went further
 * and ended, it is a run that hung. */
static void find_stopped_runs(cp_diagnosed_run *const *runs, size_t count)
{
    uint64_t furthest = 0;

    for (size_t i = 0; i < count; i++)
        if (runs[i]->hosts.count && !runs[i]->run->cut_short && largest_size(runs[i]) > furthest)
            furthest = largest_size(runs[i]);
    for (size_t i = 0; i < count; i++) {
        cp_diagnosis *d = &runs[i]->diagnosis;

        if (!runs[i]->hosts.count || !runs[i]->run->cut_short ||
            runs[i]->symptom != CP_SYMPTOM_NONE || largest_size(runs[i]) >= furthest)
            continue;
        runs[i]->symptom = CP_SYMPTOM_HUNG;
        d->health = CP_WRONG;
        d->cause_count = 0;
        d->determined = false;
        (void)snprintf(d->reason, sizeof d->reason,
                       "It stopped after %s, or its log does, while like runs reach %s.",
                       cp_format_size(largest_size(runs[i])).text, cp_format_size(furthest).text);
    }
}

static cp_status find_kinds(cp_diagnosed_runs *result, cp_error *err)
{
    cp_diagnosed_run **timed = calloc(result->count + 1, sizeof(cp_diagnosed_run *));
    size_t count = 0;

    result->kinds = calloc(result->count + 1, sizeof *result->kinds);
    if (!timed || !result->kinds) {
        free((void *)timed);
        return cp_out_of_memory(err);
    }
    for (size_t i = 0; i < result->count; i++)
        if (result->runs[i].row)
            timed[count++] = &result->runs[i];
    qsort((void *)timed, count, sizeof(cp_diagnosed_run *), by_kind_and_speed);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && by_kind(timed[first], timed[end]) == 0; end++)
            timed[end]->kind = result->kind_count;
        find_stopped_runs(timed + first, end - first);
        result->kinds[result->kind_count++] = (cp_run_kind){
            .median = timed[(first + end) / 2], .least_busbw = NAN, .most_busbw = NAN};
    }
    free((void *)timed);
    return CP_OK;
}

static cp_symptom ending_of(const cp_log_run *run)
{
    const cp_log_excerpt *failure = &run->facts.excerpts[CP_LOGGED_FAILURE];

    if (run->state == CP_RUN_WRONG_VALUES)
        return CP_SYMPTOM_WRONG_VALUES;
    if (failure->line)
        return strstr(failure->text, TIMED_OUT) ? CP_SYMPTOM_HUNG : CP_SYMPTOM_FAILED;
    return run->state == CP_RUN_NO_RESULTS ? CP_SYMPTOM_HUNG : CP_SYMPTOM_NONE;
}

static cp_status add_name(cp_host_list *list, const cp_host_name *name, cp_error *err)
{
    return cp_host_list_add(list, (cp_word){name->text, strlen(name->text)}, err);
}

/* Returns the length of the name at the start of the text, or 0. If any_number is set, the text may
 * have other numbers in it. */
static size_t match_name(const char *text, const char *name, bool any_number)
{
    const char *at = text;

    while (*name) {
        if (any_number && isdigit((unsigned char)*name) && isdigit((unsigned char)*at)) {
            name += strspn(name, DIGITS);
            at += strspn(at, DIGITS);
        } else if (*at++ != *name++) {
            return 0;
        }
    }
    return isalnum((unsigned char)*at) ? 0 : (size_t)(at - text);
}

/* Lists the hosts in the name of a run's file. The caller frees them. */
static cp_status hosts_in_name(const cp_log_run *run, const cp_host_list *known, bool any_number,
                               cp_host_list *hosts, cp_error *err)
{
    const char *file = cp_base_name(run->file);
    cp_status status = CP_OK;

    for (const char *at = file; *at; at++) {
        if (at > file && isalnum((unsigned char)at[-1]))
            continue;
        for (size_t i = 0; i < known->count && status == CP_OK; i++)
            status = cp_host_list_add(
                hosts, (cp_word){at, match_name(at, known->names[i].text, any_number)}, err);
    }
    cp_host_list_sort(hosts);
    return status;
}

/* A dead host is in no list of ranks, so it is known only by a name like the others'. That is safe
 * if it gives the right hosts for the first run that lists them. */
static cp_status check_file_names(const cp_diagnosed_runs *result, const cp_host_list *known,
                                  bool *any_number, cp_error *err)
{
    const cp_diagnosed_run *at = result->runs;
    cp_host_list own = {0}, alike = {0};

    if (known->count == 0)
        return CP_OK;
    while (at + 1 < result->runs + result->count && at->hosts.count == 0)
        at++;

    cp_status status = at->run ? hosts_in_name(at->run, &at->hosts, false, &own, err) : CP_OK;
    if (status == CP_OK && own.count > 0)
        status = hosts_in_name(at->run, known, true, &alike, err);
    *any_number = own.count > 0 && own.count == at->hosts.count && alike.count == own.count;
    cp_host_list_free(&own);
    cp_host_list_free(&alike);
    return status;
}

/* A run that broke before it listed its ranks often has its hosts in its file's name. They are
 * believed only if they make a whole group, since half of a pair would blame the wrong host. */
static cp_status take_hosts_from_names(cp_diagnosed_runs *result, const cp_host_list *known,
                                       size_t size, cp_error *err)
{
    bool any_number = false;
    cp_status status = check_file_names(result, known, &any_number, err);

    for (cp_diagnosed_run *at = result->runs; at < result->runs + result->count; at++) {
        if (status != CP_OK || at->symptom == CP_SYMPTOM_NONE || at->hosts.count > 0)
            continue;
        status = hosts_in_name(at->run, known, any_number, &at->hosts, err);
        if (at->hosts.count != size)
            cp_host_list_free(&at->hosts);
    }
    return status;
}

static cp_status find_hosts(cp_diagnosed_runs *result, cp_error *err)
{
    cp_host_list known = {0};
    size_t largest = 0;
    cp_status status = CP_OK;

    for (cp_diagnosed_run *at = result->runs; at < result->runs + result->count; at++) {
        if (!at->run || at->run->state == CP_RUN_ONE_RANK)
            continue;
        at->symptom = ending_of(at->run);
        for (size_t i = 0; i < at->run->hosts.count && status == CP_OK; i++)
            if ((status = add_name(&at->hosts, &at->run->hosts.names[i], err)) == CP_OK)
                status = add_name(&known, &at->run->hosts.names[i], err);
        if (status == CP_OK)
            status = add_name(&known, &at->run->failed_host, err);
        largest = at->hosts.count > largest ? at->hosts.count : largest;
        if (known.count > CP_MAX_LISTED_HOSTS / 2)
            cp_host_list_sort(&known);
    }
    cp_host_list_sort(&known);
    if (status == CP_OK)
        status = take_hosts_from_names(result, &known, largest, err);
    cp_host_list_free(&known);
    return status;
}

static void take_comparison(cp_diagnosed_run *at, const cp_fleet_run *compared)
{
    cp_diagnosis *d = &at->diagnosis;
    char before[sizeof d->reason];

    at->peer_ratio = compared->peer_ratio;
    if (!compared->behind || d->health != CP_HEALTHY)
        return;
    at->only_behind = true;
    d->health = CP_SLOW;
    memcpy(before, d->reason, sizeof before);
    (void)snprintf(d->reason, sizeof d->reason,
                   "It takes %.8s times as long as like runs on other hosts, though the model's "
                   "limits pass it. %.370s",
                   cp_format_number(at->peer_ratio, 3).text, before);
}

static cp_status compare_fleet(cp_diagnosed_runs *result, double tolerance, cp_suspects *suspects,
                               cp_error *err)
{
    cp_fleet_run *runs = calloc(result->count + 1, sizeof *runs);
    size_t count = 0;

    if (!runs)
        return cp_out_of_memory(err);
    for (const cp_diagnosed_run *at = result->runs; at < result->runs + result->count; at++)
        if (at->hosts.count)
            runs[count++] = (cp_fleet_run){
                .hosts = &at->hosts,
                .ending = at->symptom,
                .collective = at->run->collective_known ? at->run->collective : CP_COLLECTIVE_COUNT,
                .kind = at->kind,
                .points = at->diagnosis.points,
                .point_count = at->diagnosis.point_count,
                .slow_by_model = at->diagnosis.health == CP_SLOW,
                .may_span_racks = at->diagnosis.may_span_racks};

    const cp_status status =
        cp_compare_fleet(runs, count, tolerance, &result->fleet, suspects, err);
    for (size_t i = 0, next = 0; i < result->count && status == CP_OK; i++)
        if (result->runs[i].hosts.count)
            take_comparison(&result->runs[i], &runs[next++]);
    free(runs);
    return status;
}

static bool is_suspect(const cp_suspects *suspects, const char *host)
{
    for (const cp_suspect *s = suspects->items; s < suspects->items + suspects->count; s++)
        if (s->host && !s->other_host && strcmp(s->host, host) == 0)
            return true;
    return false;
}

/* Of a run that failed before it listed its ranks, only the host that said so is known. */
static cp_status name_reporters(const cp_diagnosed_runs *result, cp_suspects *suspects,
                                cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < result->count && result->fleet.host_count && status == CP_OK; i++) {
        const cp_log_run *run = result->runs[i].run;

        if (!run || result->runs[i].hosts.count || !*run->failed_host.text ||
            is_suspect(suspects, run->failed_host.text))
            continue;

        const cp_phrase evidence =
            cp_phrase_of("It was the first to report the failure of %.120s:%zu, whose other hosts "
                         "are not listed.",
                         cp_base_name(run->file), run->line);
        status = cp_suspects_add(suspects,
                                 &(cp_suspect){.host = run->failed_host.text,
                                               .rank = CP_NO_RANK,
                                               .symptom = cp_symptom_name(CP_SYMPTOM_FAILED),
                                               .evidence = evidence.text},
                                 err);
    }
    return status;
}

static void count_verdicts(cp_diagnosed_runs *result)
{
    for (cp_diagnosed_run *at = result->runs; at < result->runs + result->count; at++) {
        cp_run_kind *kind = &result->kinds[at->kind];

        if (at->diagnosis.health == CP_SLOW)
            at->symptom = CP_SYMPTOM_SLOW;
        if (!at->row)
            continue;
        kind->count++;
        kind->by_health[at->diagnosis.health]++;
        if (at->symptom <= CP_SYMPTOM_SLOW) {
            kind->least_busbw = fmin(kind->least_busbw, at->diagnosis.busbw);
            kind->most_busbw = fmax(kind->most_busbw, at->diagnosis.busbw);
        }
    }
}

cp_status cp_compare_peers(cp_diagnosed_runs *result, double tolerance, cp_suspects *suspects,
                           cp_error *err)
{
    cp_status status = find_hosts(result, err);

    if (status == CP_OK)
        status = find_kinds(result, err);
    if (status == CP_OK)
        status = compare_fleet(result, tolerance, suspects, err);
    if (status == CP_OK)
        status = name_reporters(result, suspects, err);
    if (status == CP_OK)
        count_verdicts(result);
    return status;
}

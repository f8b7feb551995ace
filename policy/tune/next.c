/* Each question is valued by what its answer is expected to save, and the round is filled with
 * those that are worth most for each run. */
#include "policy/tune/next.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "hwdb/platform_match.h"
#include "policy/tune/races.h"
#include "policy/tune/trials.h"

/* A launch is assumed to take this long, and so much more for each doubling of its ranks. */
#define START_UP_US 10e6
#define START_UP_PER_DOUBLING_US 2e6

#define LEAST_GAIN 0.001 /* of the step, from all the runs that are left */

typedef struct {
    cp_tune_round round;
    cp_points listed, tried;
    cp_races *races;
    cp_variants variants;
    cp_tune_setup *setups[CP_MAX_VARIANTS];
    cp_tune_question trials[CP_MAX_VARIANTS];
} planner;

cp_status cp_load_runs(const char *path, cp_measurement_set *set, cp_error *err)
{
    cp_measurement_reader *reader = NULL;
    cp_status status = cp_measurement_open(path, CP_READ_QUESTIONS, &reader, err);
    cp_row_status read = CP_ROW_END;
    cp_measurement row;

    while (status == CP_OK && (read = cp_measurement_next(reader, &row, err)) == CP_ROW_OK)
        status = cp_measurement_add(set, &row, err);
    cp_measurement_close(reader);
    return status == CP_OK && read != CP_ROW_END ? CP_ERR_INPUT : status;
}

/* Leaves out the rows that cannot be run, and speaks of them only if they were offered. */
static cp_status resolve_runs(const cp_study *study, const cp_measurement_set *set, bool offered,
                              cp_points *points, cp_error *err)
{
    cp_platform_matcher matcher = {.platform = study->request.platform};
    const size_t count = set ? set->count : 0;
    cp_error first = {""};

    points->items = calloc(count + 1, sizeof *points->items);
    if (!points->items)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        cp_measurement row = set->rows[i];
        cp_point *point = &points->items[points->count];
        cp_status status = CP_OK;

        row.profile = "";
        if (cp_platform_matches(&matcher, row.platform))
            status = cp_point_of_row(&study->tuning, &row, point, err);
        else
            status = cp_refuse_other_platform(matcher.platform, &row, err);
        point->row = &set->rows[i];
        points->count += status == CP_OK;
        if (status != CP_OK && !*first.message)
            first = *err;
    }
    if (offered && count > 0 && points->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "no listed run can be made; the first: %s",
                       first.message);
    if (offered && points->count < count)
        cp_warn(&study->request.warnings, "%zu of %zu listed runs cannot be made; the first: %s",
                count - points->count, count, first.message);
    cp_points_settle(points);
    return CP_OK;
}

static cp_status plan_trials(planner *p, const cp_tune_setup *now, cp_error *err)
{
    cp_status status = CP_OK;

    cp_add_neighbours(now, &p->variants);
    cp_add_variants_of(now, &p->listed, &p->variants);
    cp_add_variants_of(now, &now->study->points, &p->variants);
    for (size_t i = 0; i < p->variants.count && status == CP_OK; i++) {
        status = cp_setup_open(now->study, &p->variants.items[i], &p->setups[i], err);
        if (status == CP_OK)
            cp_plan_trial(&p->round, now, p->setups[i], &p->trials[i]);
    }
    return status;
}

/* Returns the share of the step that the round is expected to save. */
static double fill_round(planner *p)
{
    double from_races = 0;
    double from_trials = 0; /* variants are rivals, so only the best counts */

    while (p->round.count < p->round.most) {
        cp_tune_question best;
        cp_tune_question *trial = NULL;
        double most = cp_best_race(p->races, &p->round, &best);

        for (size_t i = 0; i < p->variants.count; i++) {
            const double worth = cp_worth_per_run(&p->round, &p->trials[i]);

            if (worth > most) {
                most = worth;
                trial = &p->trials[i];
            }
        }
        if (most == 0)
            break;
        if (trial) {
            best = *trial;
            *trial = (cp_tune_question){0};
        } else {
            cp_settle_race(p->races);
        }
        if (cp_try_on_fewer_nodes(&p->round, &best)) {
            cp_round_add(&p->round, &best);
            from_races += trial ? 0 : best.value;
            from_trials = cp_max(from_trials, trial ? best.value : 0);
        }
    }
    return 1 - exp(-from_races - from_trials);
}

static int by_key(const void *a, const void *b)
{
    return cp_run_key_order(&((const cp_entrant *)a)->key, &((const cp_entrant *)b)->key);
}

/* A listed run is spelt as it was listed. Where no table can choose, nothing is forced. */
static cp_planned_run describe_run(const cp_tune_round *round, const cp_entrant *run)
{
    const cp_run_key *key = &run->key;
    const cp_estimator *e = run->estimator;
    const cp_point *listed = round->listed ? cp_points_find(round->listed, key) : NULL;
    const bool forced = listed ? listed->forced_runs && e->tunable : e->tunable;
    cp_planned_run made = {.shape = key->shape,
                           .collective = key->collective,
                           .algorithm = forced ? key->pick.algorithm->name : "default",
                           .protocol = forced ? cp_protocol_name(key->pick.protocol) : "default",
                           .channels = forced ? key->pick.channels : CP_CHANNELS_LIBRARY,
                           .bytes = key->bytes};
    cp_comm comm;
    cp_error unused; /* these settings have been parsed */

    if (listed && listed->row->channels > 0)
        made.channels = listed->row->channels;
    (void)cp_run_settings_format(listed ? listed->row->settings : e->settings, &made.settings,
                                 &unused);
    (void)cp_comm_resize(&e->comm, key->shape.nodes, &comm);
    /* nccl-tests runs each size both in place and out of place. */
    made.cluster_us = 2 * (CP_TIMED_CALLS + CP_WARM_UP_CALLS) *
                      cp_model_time(&comm, key->collective, key->pick, key->bytes);
    return made;
}

/* One launch steps through sizes by powers of two. */
static bool shares_launch(cp_run_key before, const cp_run_key *run)
{
    while (before.bytes < run->bytes)
        before.bytes *= 2;
    return cp_run_key_order(&before, run) == 0;
}

static cp_status describe_round(cp_tune_round *round, cp_next_runs *next, cp_error *err)
{
    cp_planned_runs *runs = &next->runs;

    if (!CP_RESERVE(runs->items, runs->capacity, round->count))
        return cp_out_of_memory(err);
    qsort(round->runs, round->count, sizeof *round->runs, by_key);
    for (size_t i = 0; i < round->count; i++) {
        cp_planned_run run = describe_run(round, &round->runs[i]);

        if (i == 0 || !shares_launch(round->runs[i - 1].key, &round->runs[i].key))
            run.cluster_us +=
                START_UP_US + START_UP_PER_DOUBLING_US * log2(run.shape.ranks * run.shape.groups);
        next->cluster_us += run.cluster_us;
        next->node_us += run.cluster_us * run.shape.nodes;
        runs->items[runs->count++] = run;
    }
    return CP_OK;
}

static bool lists_the_job(const cp_points *listed, const cp_tune_setup *now)
{
    for (size_t kind = 0; kind < now->study->job->kinds; kind++)
        if (cp_next_listed_size(listed, &now->estimators[kind], 0))
            return true;
    return false;
}

static cp_status plan(planner *p, const cp_tune_setup *now, const cp_next_request *request,
                      cp_next_runs *next, cp_error *err)
{
    p->round = (cp_tune_round){.study = now->study,
                               .listed = request->listed ? &p->listed : NULL,
                               .tried = &p->tried,
                               .runs = calloc(request->most + 1, sizeof(cp_entrant)),
                               .most = request->most};

    if (!p->round.runs)
        return cp_out_of_memory(err);

    cp_status status = resolve_runs(now->study, request->listed, true, &p->listed, err);

    if (status == CP_OK)
        status = resolve_runs(now->study, request->tried, false, &p->tried, err);
    if (status == CP_OK)
        status = cp_races_open(&p->round, now, &p->races, err);
    if (status == CP_OK)
        status = plan_trials(p, now, err);
    if (status != CP_OK)
        return status;
    if (request->listed && !lists_the_job(&p->listed, now))
        cp_warn(&now->study->request.warnings,
                "no listed run has the collective, shape and settings of one of the job's calls");
    next->expected_gain = fill_round(p);
    if (next->expected_gain < LEAST_GAIN && p->round.count < request->most)
        p->round.count = 0;
    return describe_round(&p->round, next, err);
}

cp_status cp_choose_runs(const cp_tune_verdict *verdict, const cp_next_request *request,
                         cp_next_runs *next, cp_error *err)
{
    planner *p = calloc(1, sizeof *p);

    *next = (cp_next_runs){0};
    if (!p)
        return cp_out_of_memory(err);

    const cp_status status = plan(p, verdict->best, request, next, err);

    for (size_t i = 0; i < p->variants.count; i++)
        cp_setup_close(p->setups[i]);
    cp_races_close(p->races);
    free(p->listed.items);
    free(p->tried.items);
    free(p->round.runs);
    free(p);
    return status;
}

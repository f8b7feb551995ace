/* The model's error for one pick is taken to be a random walk in the log of the size. Only the best
 * timing on each side of a size then matters, and they are weighed by the inverses of their
 * variances. A timing on other nodes, settings or channels counts too, with more variance. */
#include "policy/tune/estimator.h"

#include <math.h>
#include <stdlib.h>

#include "model/candidate.h"
#include "policy/table/build/decide.h"
#include "policy/table/build/measured.h"
#include "policy/table/build/trim.h"

/* These are variances of the log of a time. */
#define UNTIMED (0.2 * 0.2)
#define PER_OCTAVE (0.05 * 0.05)
#define PER_DOUBLING_OF_NODES (0.05 * 0.05)
#define OTHER_SETTINGS (0.05 * 0.05)
#define OTHER_CHANNELS (0.1 * 0.1)

#define TRIED_OCTAVES 2

double cp_variance_at(const cp_study *study, double octaves)
{
    return study->points.noise * study->points.noise + PER_OCTAVE * fabs(octaves);
}

double cp_reach(const cp_study *study)
{
    return study->job->sweep ? 1 : 0.5;
}

/* A sweep has many sizes, whose errors cancel. A workload's winners are tested one by one before
 * they reach the table. */
double cp_least_lead(const cp_study *study)
{
    return cp_max(study->points.noise / 2, 0.01);
}

double cp_model_time(const cp_comm *comm, cp_collective collective, cp_candidate pick,
                     uint64_t bytes)
{
    cp_cost cost;

    if (pick.channels == CP_CHANNELS_LIBRARY)
        pick.channels = pick.algorithm->channels(comm);
    cp_price(comm, collective, bytes, pick, &cost);
    return cost.us;
}

typedef struct {
    double residual, variance;
} guess;

cp_time_estimate cp_estimate_time(const cp_estimator *e, cp_candidate pick, uint64_t bytes)
{
    const double octave = log2((double)bytes);
    const double noise = cp_variance_at(e->study, 0);
    cp_time_estimate made = {.pick = pick};
    guess sides[2] = {{0, INFINITY}, {0, INFINITY}};
    double nearest = cp_reach(e->study);
    double common = 0;
    double weights = 1 / UNTIMED;

    for (const cp_related_point *r = e->related; r < e->related + e->related_count; r++) {
        const cp_point *point = r->point;
        const double apart = fabs(point->octave - octave);
        const bool same = cp_same_candidate(point->key.pick, pick);
        double variance = noise / point->sound_runs + PER_OCTAVE * apart + r->variance;

        /* Much of the model's error is common to all picks. */
        common += point->residual / (variance + OTHER_CHANNELS);
        weights += 1 / (variance + OTHER_CHANNELS);
        if (!cp_same_pair(point->key.pick, pick))
            continue;
        variance += same ? 0 : OTHER_CHANNELS;
        if (variance < sides[point->key.bytes > bytes].variance)
            sides[point->key.bytes > bytes] = (guess){point->residual, variance};
        made.tried |= same && r->same_settings && apart <= TRIED_OCTAVES;
        if (same && r->own && apart <= nearest) {
            nearest = apart;
            made.nearest = point;
        }
    }
    /* A timing at this very size needs no help, and must not be pulled towards the model. */
    const bool exact = made.nearest && made.nearest->key.bytes == bytes;
    const double prior = made.nearest ? 0 : 1 / UNTIMED;

    if (exact) {
        made.us = made.nearest->us;
        made.variance = noise / made.nearest->sound_runs;
        return made;
    }
    made.variance = 1 / (prior + 1 / sides[0].variance + 1 / sides[1].variance);
    made.us =
        cp_model_time(&e->comm, e->key.collective, pick, bytes) *
        exp(made.variance * (prior * common / weights + sides[0].residual / sides[0].variance +
                             sides[1].residual / sides[1].variance));
    return made;
}

static cp_candidate as_timed(const cp_estimator *e, cp_candidate pick)
{
    if (pick.channels >= pick.algorithm->channels(&e->comm))
        pick.channels = CP_CHANNELS_LIBRARY;
    return pick;
}

/* cp_estimator_init() has shown that these picks exist. */
static cp_candidate library_pick(const cp_estimator *e, cp_pick whose, uint64_t bytes)
{
    const cp_query query = {.collective = e->key.collective, .bytes = bytes, .pick = whose};
    cp_candidate pick = {cp_algorithm_at(0), CP_SIMPLE, CP_CHANNELS_LIBRARY};
    cp_error unused;

    (void)cp_choose(&e->comm, &query, &pick, NULL, &unused);
    return as_timed(e, pick);
}

cp_candidate cp_stock_pick(const cp_estimator *e, uint64_t bytes)
{
    return library_pick(e, CP_PICK_NCCL, bytes);
}

cp_candidate cp_default_pick(const cp_estimator *e, uint64_t bytes)
{
    return e->tunable ? as_timed(e, cp_incumbent(&e->selector, 0, bytes))
                      : library_pick(e, CP_PICK_DEFAULT, bytes);
}

cp_candidate cp_tuned_pick(const cp_estimator *e, uint64_t bytes)
{
    const cp_region *region =
        e->tunable ? cp_region_at(e->regions.items, e->regions.count, bytes) : NULL;

    return region && region->picks[0].algorithm ? as_timed(e, region->picks[0])
                                                : cp_default_pick(e, bytes);
}

/* Runs with as many ranks on a node and as many groups bear on each other, if both or neither cross
 * the network. */
static void find_related(cp_estimator *e)
{
    const cp_points *points = &e->study->points;
    const cp_topology *topology = &e->comm.topology;
    cp_comm other = e->comm;
    uint64_t settings = e->key.settings;

    for (const cp_point *point = points->items; point < points->items + points->count; point++) {
        const cp_shape shape = point->key.shape;

        if (point->suspect || point->key.collective != e->key.collective ||
            shape.groups != topology->shape.groups ||
            shape.ranks != shape.nodes * topology->ranks_per_node)
            continue;
        if (shape.nodes != other.topology.shape.nodes) {
            if (!cp_comm_resize(&e->comm, shape.nodes, &other))
                continue;
            settings = cp_settings_key(&other, e->settings);
        }
        if ((other.topology.domains > 1) != (topology->domains > 1))
            continue;
        const bool same = point->key.settings == settings;

        e->related[e->related_count++] = (cp_related_point){
            point, same, same && shape.nodes == topology->shape.nodes,
            (same ? 0 : OTHER_SETTINGS) +
                PER_DOUBLING_OF_NODES * fabs(log2((double)shape.nodes / topology->shape.nodes))};
    }
}

/* The default's time counts once it is confirmed, since a stall there would make anything win. */
static bool is_evidence(const cp_estimator *e, const cp_point *point)
{
    cp_run_key key = point->key;

    key.pick = cp_default_pick(e, key.bytes);

    const cp_point *usual = cp_points_find(&e->study->points, &key);

    if (point == usual)
        return point->confirmed;
    if (point->key.pick.channels > point->key.pick.algorithm->channels(&e->comm) ||
        cp_is_barred(e->study, point->key.pick))
        return false;
    if (e->study->job->sweep)
        return point->confirmed || (usual && point->us < usual->us);
    return usual &&
           log(usual->us / point->us) > CP_STANDARD_ERRORS * e->study->points.noise *
                                            sqrt(1.0 / usual->sound_runs + 1.0 / point->sound_runs);
}

/* Takes the steps that building a table takes for a shape that was measured. */
static cp_status decide(cp_estimator *e, const cp_tuning *tuning, cp_error *err)
{
    for (const cp_related_point *r = e->related; r < e->related + e->related_count; r++) {
        const cp_point *point = r->point;
        cp_measurement *row = &e->evidence[e->evidence_count];

        if (!r->own || !is_evidence(e, point))
            continue;
        *row = *point->row;
        row->algorithm = point->key.pick.algorithm->name;
        row->protocol = cp_protocol_name(point->key.pick.protocol);
        row->channels = point->key.pick.channels;
        row->settings = e->settings;
        row->time_us = point->us;
        e->evidence_count++;
    }
    const cp_measurement_set set = {.rows = e->evidence, .count = e->evidence_count};
    cp_timings timings = {0};
    size_t overrides = 0;
    cp_status status = cp_timings_gather(tuning, &set, &timings, err);

    timings.noise = cp_least_lead(e->study);
    if (status == CP_OK)
        status = cp_draft_regions(&e->selector, &e->regions, err);
    if (status == CP_OK)
        status = cp_trim_regions(&e->selector, &e->regions, err);
    if (status == CP_OK)
        status = cp_timings_apply(&timings, &e->selector, &e->regions, &overrides, err);
    free(timings.items);
    return status;
}

cp_status cp_estimator_init(const cp_study *study, const cp_tuning *tuning, const char *settings,
                            const cp_tune_call *call, cp_estimator *e, cp_error *err)
{
    const cp_query query = {
        .collective = call->collective, .bytes = call->bytes, .pick = CP_PICK_DEFAULT};
    const cp_topology *topology = &e->comm.topology;
    cp_candidate usual;

    if (cp_comm_init(tuning->platform, tuning->profile, call->shape, tuning->library, &e->comm,
                     err) != CP_OK)
        return CP_ERR_INPUT;
    cp_comm_configure(&e->comm, &tuning->settings);
    if (cp_choose(&e->comm, &query, &usual, NULL, err) != CP_OK)
        return CP_ERR_INPUT;
    e->study = study;
    e->settings = settings;
    e->key = (cp_run_key){.collective = call->collective,
                          .shape = topology->shape,
                          .settings = cp_settings_key(&e->comm, settings)};
    e->related = calloc(study->points.count + 1, sizeof *e->related);
    e->evidence = calloc(study->points.count + 1, sizeof *e->evidence);
    if (!e->related || !e->evidence)
        return cp_out_of_memory(err);
    find_related(e);

    if (call->collective >= CP_TUNED_COLLECTIVES || topology->shape.ranks % topology->domains ||
        topology->shape.groups != topology->hardware->accelerator.count / topology->ranks_per_node)
        return CP_OK;
    cp_selector_init(tuning, &e->comm, call->collective, &e->selector);
    e->tunable = e->selector.count > 0;
    return e->tunable ? decide(e, tuning, err) : CP_OK;
}

void cp_estimator_free(cp_estimator *e)
{
    free(e->evidence);
    free(e->related);
}

#include "model/calibrate/calibrate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/calibrate/assess.h"
#include "model/calibrate/fit.h"

#define FOLDS 5
#define OCTAVES 64

/* A fit to many rows starts on a sample of this size, and carries on with ever larger ones until it
 * has every row. Most steps of the search are thus taken on few rows. */
#define FIRST_SAMPLE 3000
#define SAMPLE_GROWTH 8
/* A fit without a fold only judges the real one, and more rows than this hardly change its errors.
 */
#define MOST_FOLD_ROWS 24000
#define GOLDEN_RATIO 0.6180339887498949

typedef struct {
    const cp_profile *parent;
    const cp_observation *observations;
    size_t count;
    const cp_progress *progress;

    /* Each of these has one item for each observation. */
    const cp_observation **sorted; /* the fitter's rows, and so the folds, are in this order */
    unsigned char *folds;
    cp_estimate *held_out;  /* from the fit that left the row out */
    cp_estimate *estimates; /* from whichever profile is being scored */
    double *scratch;
} dataset;

static int by_candidate_then_scale(const void *left, const void *right)
{
    const cp_observation *a = *(const cp_observation *const *)left;
    const cp_observation *b = *(const cp_observation *const *)right;
    const int keys[] = {
        CP_ORDER(a->query.collective, b->query.collective),
        CP_ORDER(a->query.pick, b->query.pick),
        strcmp(a->query.algorithm ? a->query.algorithm->name : "",
               b->query.algorithm ? b->query.algorithm->name : ""),
        CP_ORDER(a->query.protocol_forced, b->query.protocol_forced),
        CP_ORDER(a->query.protocol, b->query.protocol),
        CP_ORDER(a->query.channels, b->query.channels),
        CP_ORDER(a->comm.topology.shape.nodes, b->comm.topology.shape.nodes),
        CP_ORDER(a->comm.topology.shape.ranks, b->comm.topology.shape.ranks),
        CP_ORDER(a->comm.topology.shape.groups, b->comm.topology.shape.groups),
        CP_ORDER(a->query.bytes, b->query.bytes),
        CP_ORDER(a->us, b->us),
    };

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return CP_ORDER(a, b);
}

/* Like rows become neighbours, so that an even sample has its share of each kind. */
static void sort_rows(dataset *s)
{
    for (size_t i = 0; i < s->count; i++)
        s->sorted[i] = &s->observations[i];
    qsort((void *)s->sorted, s->count, sizeof(const cp_observation *), by_candidate_then_scale);
}

static size_t octave_of(const cp_observation *observation)
{
    return (size_t)lround(log2((double)observation->query.bytes));
}

/* A fold takes whole octaves of size, so that no row is predicted from its near twins, and rivals
 * at one size are left out together. With too few octaves it takes every fifth row. */
static void assign_folds(dataset *s)
{
    bool present[OCTAVES] = {false};
    size_t place[OCTAVES];
    size_t octaves = 0;

    for (size_t i = 0; i < s->count; i++)
        present[octave_of(&s->observations[i])] = true;
    for (size_t i = 0; i < OCTAVES; i++) {
        place[i] = octaves;
        octaves += present[i];
    }
    for (size_t i = 0; i < s->count; i++)
        s->folds[i] =
            (unsigned char)((octaves < FOLDS ? i : place[octave_of(s->sorted[i])]) % FOLDS);
}

static void start_from(const cp_profile *parent, cp_profile *profile)
{
    memset(profile, 0, sizeof *profile);
    memcpy(profile->values, parent->values, sizeof profile->values);
    memcpy(profile->shared, parent->shared, sizeof profile->shared);
    profile->model_version = parent->model_version;
}

/* A sample that would hold half of the rows saves too little, so it takes them all. */
static size_t next_size(size_t size, size_t total)
{
    const size_t next = size ? size * SAMPLE_GROWTH : FIRST_SAMPLE;

    return 2 * next < total ? next : total;
}

/* Cuts the listed rows into size equal stretches, and gives the fit one row of each. Its place in
 * the stretch keeps changing, so that the sample does not fall into step with a sweep. */
static void take_sample(const dataset *s, const size_t *rows, size_t size, cp_fit *fit)
{
    fit->row_count = size;
    fit->one_node_rows = 0;
    for (size_t i = 0; i < fit->row_count; i++) {
        const size_t first = i * fit->total_rows / fit->row_count;
        const size_t length = (i + 1) * fit->total_rows / fit->row_count - first;
        const size_t place = (size_t)(fmod((double)i * GOLDEN_RATIO, 1) * (double)length);

        fit->rows[i].observation = s->sorted[rows[first + place]];
        fit->one_node_rows += fit->rows[i].observation->comm.topology.domains == 1;
    }
}

/* Each fit starts again from the parent, and chooses its own parameters. The fit to every row
 * takes the longest, so it alone reports progress. */
static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *model,
                          cp_error *err)
{
    const dataset *s = context;
    cp_calibration *result = model;
    const bool whole = count == s->count;
    const size_t most = whole || count < MOST_FOLD_ROWS ? count : MOST_FOLD_ROWS;
    cp_fit fit = {.parent = s->parent,
                  .rows = calloc(most + 1, sizeof *fit.rows),
                  .progress = whole ? s->progress : NULL,
                  .total_rows = count};
    cp_status status = CP_OK;

    if (!fit.rows)
        return cp_out_of_memory(err);
    start_from(s->parent, &fit.profile);
    while (status == CP_OK && fit.row_count < most) {
        const size_t before = fit.row_count;

        take_sample(s, rows, next_size(before, most), &fit);
        status = cp_fit_run(&fit, before > 0, err);
    }
    result->profile = fit.profile;
    memcpy(result->verdicts, fit.verdicts, sizeof result->verdicts);
    free(fit.rows);
    return status;
}

static void estimate_row(void *context, const void *model, size_t row)
{
    const dataset *s = context;
    const cp_calibration *fitted = model;

    s->held_out[row] = cp_estimate_of(&fitted->profile, s->sorted[row]);
}

static cp_accuracy estimate_all(const dataset *s, const cp_profile *profile)
{
    for (size_t i = 0; i < s->count; i++)
        s->estimates[i] = cp_estimate_of(profile, &s->observations[i]);
    return cp_accuracy_of(s->estimates, s->count, s->scratch);
}

static double loss_of(const cp_estimate *estimates, size_t count)
{
    double loss = 0;

    for (size_t i = 0; i < count; i++)
        loss += pow(cp_residual(estimates[i].us, estimates[i].observation->us), 2);
    return loss;
}

/* Falls back on the parent if the fit did no better on held-out rows, and records the profile's
 * errors and coverage. */
static void conclude(const dataset *s, cp_calibration *result)
{
    cp_profile *profile = &result->profile;
    cp_estimate *held_out = s->held_out;

    result->parent_error = estimate_all(s, s->parent);
    result->kept_parent = loss_of(held_out, s->count) > loss_of(s->estimates, s->count);
    if (result->kept_parent) {
        start_from(s->parent, profile);
        held_out = s->estimates;
        for (size_t i = 0; i < CP_MAX_PARAMETERS; i++)
            if (result->verdicts[i] != CP_HELD_UNSEEN)
                result->verdicts[i] = CP_HELD_UNDETERMINED;
    }
    profile->rows = (int)s->count;
    profile->held_out_error = cp_accuracy_of(held_out, s->count, s->scratch);
    cp_set_uncertainty(held_out, s->count, s->scratch, profile);
    profile->error = estimate_all(s, profile);
    cp_set_coverage(s->estimates, s->count, profile);
}

cp_status cp_calibrate(const cp_profile *parent, const cp_observation *observations, size_t count,
                       const cp_progress *progress, cp_calibration *calibration, cp_error *err)
{
    if (cp_parameter_budget(count) == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected at least %d measurements to fit, got %zu",
                       CP_ROWS_PER_PARAMETER, count);
    dataset s = {
        .parent = parent,
        .observations = observations,
        .count = count,
        .progress = progress,
        .sorted = calloc(count, sizeof(const cp_observation *)),
        .folds = calloc(count, sizeof *s.folds),
        .held_out = calloc(count, sizeof *s.held_out),
        .estimates = calloc(count, sizeof *s.estimates),
        .scratch = calloc(count, sizeof *s.scratch),
    };
    const cp_fitter fitter = {.row_count = count,
                              .folds = s.folds,
                              .fold_count = FOLDS,
                              .model_size = sizeof *calibration,
                              .context = &s,
                              .fit = fit_rows,
                              .predict = estimate_row};
    cp_calibration result = {0};
    cp_status status = CP_OK;

    if (!s.sorted || !s.folds || !s.held_out || !s.estimates || !s.scratch) {
        status = cp_out_of_memory(err);
    } else {
        sort_rows(&s);
        assign_folds(&s);
        status = cp_cross_validate(&fitter, &result, err);
    }
    if (status == CP_OK) {
        cp_progress_report(progress, "scoring the fit on %zu rows", count);
        conclude(&s, &result);
        *calibration = result;
    }
    cp_progress_end(progress);
    free(s.scratch);
    free(s.estimates);
    free(s.held_out);
    free(s.folds);
    free((void *)s.sorted);
    return status;
}

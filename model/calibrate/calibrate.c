#include "model/calibrate/calibrate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/calibrate/assess.h"
#include "model/calibrate/fit.h"

#define FOLDS 5
#define OCTAVES 64

typedef struct {
    const cp_profile *parent;
    const cp_observation *observations;
    size_t count;

    /* Each of these has one item for each observation. */
    unsigned char *folds;
    cp_estimate *held_out;  /* from the fit that left the row out */
    cp_estimate *estimates; /* from whichever profile is being scored */
    double *scratch;
} dataset;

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
            (unsigned char)((octaves < FOLDS ? i : place[octave_of(&s->observations[i])]) % FOLDS);
}

static void start_from(const cp_profile *parent, cp_profile *profile)
{
    memset(profile, 0, sizeof *profile);
    memcpy(profile->values, parent->values, sizeof profile->values);
    memcpy(profile->shared, parent->shared, sizeof profile->shared);
    profile->model_version = parent->model_version;
}

/* Each fit starts again from the parent, and chooses its own parameters. */
static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *model,
                          cp_error *err)
{
    const dataset *s = context;
    cp_calibration *result = model;
    cp_fit fit = {
        .parent = s->parent, .rows = calloc(count + 1, sizeof *fit.rows), .row_count = count};

    if (!fit.rows)
        return cp_out_of_memory(err);
    start_from(s->parent, &fit.profile);
    for (size_t i = 0; i < count; i++) {
        fit.rows[i].observation = &s->observations[rows[i]];
        fit.one_node_rows += fit.rows[i].observation->comm.topology.domains == 1;
    }
    cp_status status = cp_fit_run(&fit, err);

    result->profile = fit.profile;
    memcpy(result->verdicts, fit.verdicts, sizeof result->verdicts);
    free(fit.rows);
    return status;
}

static void estimate_row(void *context, const void *model, size_t row)
{
    const dataset *s = context;
    const cp_calibration *fitted = model;

    s->held_out[row] = cp_estimate_of(&fitted->profile, &s->observations[row]);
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
                       cp_calibration *calibration, cp_error *err)
{
    if (cp_parameter_budget(count) == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected at least %d measurements to fit, got %zu",
                       CP_ROWS_PER_PARAMETER, count);
    dataset s = {
        .parent = parent,
        .observations = observations,
        .count = count,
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

    if (!s.folds || !s.held_out || !s.estimates || !s.scratch) {
        status = cp_out_of_memory(err);
    } else {
        assign_folds(&s);
        status = cp_cross_validate(&fitter, &result, err);
    }
    if (status == CP_OK) {
        conclude(&s, &result);
        *calibration = result;
    }
    free(s.scratch);
    free(s.estimates);
    free(s.held_out);
    free(s.folds);
    return status;
}

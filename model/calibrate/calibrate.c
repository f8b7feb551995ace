/* A calibration: one fit to every row, and one for each fold of the cross-validation. Each fold
 * starts again from the parent and chooses its own parameters, so it knows nothing of its rows. */
#include "model/calibrate/calibrate.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_errno.h>

#include "model/calibrate/assess.h"
#include "model/calibrate/fit.h"

#define FOLDS 5
#define OCTAVES 64

typedef struct {
    cp_fit fit;
    cp_status status;
    cp_error err;
} job;

typedef struct {
    const cp_profile *parent;
    const cp_observation *observations;
    size_t count;
    unsigned char *folds; /* of each observation */
    cp_estimate *trials;
    double *scratch;
    cp_fit_row *rows; /* count for each job */
    job *jobs;        /* one for each fold, which it leaves out, then one that leaves out nothing */
} study;

static size_t octave_of(const cp_observation *observation)
{
    return (size_t)lround(log2((double)observation->query.bytes));
}

/* A fold takes whole octaves of size, so that no row is predicted from its near twins, and rivals
 * at one size are left out together. With too few octaves it takes every fifth row. */
static void deal_folds(study *s)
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
    profile->model_version = cp_model_schema()->model_version;
}

static void prepare(const study *s, size_t left_out, cp_fit *fit)
{
    fit->parent = s->parent;
    start_from(s->parent, &fit->profile);
    fit->rows = s->rows + left_out * s->count;
    for (size_t i = 0; i < s->count; i++) {
        if (s->folds[i] == left_out)
            continue;
        fit->rows[fit->row_count++].observation = &s->observations[i];
        fit->one_node_rows += s->observations[i].comm.topology.domains == 1;
    }
}

static void *work(void *argument)
{
    job *j = argument;

    j->status = cp_fit_run(&j->fit, &j->err);
    return NULL;
}

static cp_status run_jobs(const study *s, cp_error *err)
{
    pthread_t threads[FOLDS + 1];
    bool started[FOLDS + 1];

    for (size_t i = 0; i <= FOLDS; i++)
        prepare(s, i, &s->jobs[i].fit);

    gsl_error_handler_t *handler = gsl_set_error_handler_off(); /* the usual one aborts */

    for (size_t i = 0; i <= FOLDS; i++)
        started[i] = pthread_create(&threads[i], NULL, work, &s->jobs[i]) == 0;
    for (size_t i = 0; i <= FOLDS; i++) {
        if (started[i])
            (void)pthread_join(threads[i], NULL);
        else
            (void)work(&s->jobs[i]);
    }
    (void)gsl_set_error_handler(handler);

    for (size_t i = 0; i <= FOLDS; i++)
        if (s->jobs[i].status != CP_OK)
            return cp_fail(err, s->jobs[i].status, "%s", s->jobs[i].err.message);
    return CP_OK;
}

static cp_accuracy try_all(const study *s, const cp_profile *profile)
{
    for (size_t i = 0; i < s->count; i++)
        s->trials[i] = cp_try(profile, &s->observations[i]);
    return cp_accuracy_of(s->trials, s->count, s->scratch);
}

/* Tries every row with the fit that left it out. */
static cp_accuracy try_held_out(const study *s)
{
    for (size_t i = 0; i < s->count; i++)
        s->trials[i] = cp_try(&s->jobs[s->folds[i]].fit.profile, &s->observations[i]);
    return cp_accuracy_of(s->trials, s->count, s->scratch);
}

static double loss_of(const study *s)
{
    double loss = 0;

    for (size_t i = 0; i < s->count; i++)
        loss += pow(cp_residual(s->trials[i].us, s->observations[i].us), 2);
    return loss;
}

static void conclude(const study *s, cp_calibration *result)
{
    const cp_fit *whole = &s->jobs[FOLDS].fit;
    cp_profile *profile = &result->profile;
    cp_accuracy before = try_all(s, s->parent);
    double parent_loss = loss_of(s);
    cp_accuracy after = try_held_out(s);

    result->parent_error = before;
    result->kept_parent = loss_of(s) > parent_loss;
    memcpy(result->verdicts, whole->verdicts, sizeof result->verdicts);
    *profile = whole->profile;
    if (result->kept_parent) {
        start_from(s->parent, profile);
        after = try_all(s, s->parent);
        for (size_t i = 0; i < CP_MAX_PARAMETERS; i++)
            if (result->verdicts[i] != CP_HELD_UNSEEN)
                result->verdicts[i] = CP_HELD_UNDETERMINED;
    }
    profile->rows = (int)s->count;
    profile->held_out_error = after;
    cp_set_uncertainty(s->trials, s->count, s->scratch, profile);
    profile->error = try_all(s, profile);
    cp_set_coverage(s->trials, s->count, profile);
}

cp_status cp_calibrate(const cp_profile *parent, const cp_observation *observations, size_t count,
                       cp_calibration *calibration, cp_error *err)
{
    if (count < CP_ROWS_PER_PARAMETER)
        return cp_fail(err, CP_ERR_INPUT, "expected at least %d measurements to fit, got %zu",
                       CP_ROWS_PER_PARAMETER, count);
    study s = {
        .parent = parent,
        .observations = observations,
        .count = count,
        .folds = calloc(count, sizeof *s.folds),
        .trials = calloc(count, sizeof *s.trials),
        .scratch = calloc(count, sizeof *s.scratch),
        .rows = calloc((FOLDS + 1) * count, sizeof *s.rows),
        .jobs = calloc(FOLDS + 1, sizeof *s.jobs),
    };
    cp_status status = CP_OK;

    if (!s.folds || !s.trials || !s.scratch || !s.rows || !s.jobs) {
        status = cp_fail(err, CP_ERR_FAILED, "out of memory for a fit of %zu rows", count);
    } else {
        deal_folds(&s);
        status = run_jobs(&s, err);
    }
    if (status == CP_OK)
        conclude(&s, calibration);
    free(s.rows);
    free(s.jobs);
    free(s.scratch);
    free(s.trials);
    free(s.folds);
    return status;
}

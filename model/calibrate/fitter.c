#include "model/calibrate/fitter.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const cp_fitter *fitter;
    size_t left_out; /* a fold, or fold_count to leave out nothing */
    void *model;
    pthread_t thread;
    bool started;
    cp_status status;
    cp_error err;
} job;

static cp_status fit_without_fold(const job *j, cp_error *err)
{
    const cp_fitter *fitter = j->fitter;
    size_t *rows = calloc(fitter->row_count + 1, sizeof *rows);
    size_t count = 0;

    if (!rows)
        return cp_out_of_memory(err);
    for (size_t row = 0; row < fitter->row_count; row++)
        if (fitter->folds[row] != j->left_out)
            rows[count++] = row;
    cp_status status = fitter->fit(fitter->context, rows, count, j->model, err);

    free(rows);
    return status;
}

static void *run_job(void *argument)
{
    job *j = argument;

    j->status = fit_without_fold(j, &j->err);
    return NULL;
}

/* The last job runs on this thread, and so does any whose own cannot be started. */
static cp_status run_jobs(job *jobs, size_t count, cp_error *err)
{
    job *last = &jobs[count - 1];

    for (job *j = jobs; j < last; j++)
        j->started = pthread_create(&j->thread, NULL, run_job, j) == 0;
    (void)run_job(last);
    for (job *j = jobs; j < last; j++) {
        if (j->started)
            (void)pthread_join(j->thread, NULL);
        else
            (void)run_job(j);
    }
    for (const job *j = jobs; j < jobs + count; j++)
        if (j->status != CP_OK)
            return cp_fail(err, j->status, "%s", j->err.message);
    return CP_OK;
}

cp_status cp_cross_validate(const cp_fitter *fitter, void *model, cp_error *err)
{
    const size_t folds = fitter->fold_count < 2 ? 0 : fitter->fold_count;
    const size_t size = fitter->model_size;
    job *jobs = calloc(folds + 1, sizeof *jobs);
    char *models = calloc(folds + 1, size);

    if (!jobs || !models) {
        free(jobs);
        free(models);
        return cp_out_of_memory(err);
    }
    for (size_t i = 0; i <= folds; i++)
        jobs[i] = (job){.fitter = fitter,
                        .left_out = i < folds ? i : fitter->fold_count,
                        .model = memcpy(models + i * size, model, size)};
    cp_status status = run_jobs(jobs, folds + 1, err);

    if (status == CP_OK) {
        for (size_t row = 0; row < fitter->row_count && folds > 0; row++)
            fitter->predict(fitter->context, jobs[fitter->folds[row]].model, row);
        memcpy(model, jobs[folds].model, size);
    }
    free(models);
    free(jobs);
    return status;
}

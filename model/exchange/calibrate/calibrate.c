#include "model/exchange/calibrate/calibrate.h"

#include <stdlib.h>

#include "model/calibrate/fitter.h"
#include "model/exchange/calibrate/fit.h"

/* Each value gets a fold, and any beyond this many share them. */
#define MOST_TOKEN_FOLDS 5
#define MOST_FOLDS CP_EXCHANGE_MAX_SITES

typedef struct {
    cp_exchange_runs *runs;
    bool published;
} job;

/* The order of the backends puts each after its kin, from whose fit it starts. */
static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *profiles,
                          cp_error *err)
{
    const job *j = context;
    const cp_exchange_run **picked =
        (const cp_exchange_run **)calloc(count + 1, sizeof(cp_exchange_run *));
    cp_status status = picked ? CP_OK : cp_out_of_memory(err);

    for (cp_exchange_backend backend = 0; backend < CP_EXCHANGE_BACKEND_COUNT; backend++)
        for (cp_exchange_phase phase = 0; phase < CP_EXCHANGE_PHASE_COUNT && status == CP_OK;
             phase++) {
            size_t found = 0;

            for (size_t i = 0; i < count; i++) {
                const cp_exchange_run *run = &j->runs->items[rows[i]];

                if (run->key.backend == backend && run->key.phase == phase &&
                    cp_exchange_is_fitted(run))
                    picked[found++] = run;
            }
            if (found > 0)
                status = cp_exchange_fit_kernel(picked, found, j->published, profiles, err);
        }
    free((void *)picked);
    return status;
}

static void predict_row(void *context, const void *profiles, size_t row)
{
    const job *j = context;

    cp_exchange_predict_run(profiles, &j->runs->items[row]);
}

static bool same_fold(const cp_exchange_run *a, const cp_exchange_run *b, cp_exchange_folds by)
{
    if (by == CP_FOLD_BY_PLATFORM)
        return cp_same_site(&a->site, &b->site);
    return by == CP_FOLD_BY_RANKS ? a->traffic.ranks == b->traffic.ranks
                                  : a->exchange.tokens == b->exchange.tokens;
}

/* Gives each run its fold, and returns how many folds there are. */
static size_t assign_folds(const cp_exchange_runs *runs, cp_exchange_folds by, unsigned char *folds)
{
    const cp_exchange_run *firsts[4 * MOST_FOLDS] = {NULL};
    size_t most = by == CP_FOLD_BY_TOKENS ? MOST_TOKEN_FOLDS : MOST_FOLDS, count = 0;

    for (size_t i = 0; i < runs->count; i++) {
        size_t at = 0;

        while (at < count && !same_fold(firsts[at], &runs->items[i], by))
            at++;
        if (at == count && count < CP_COUNT(firsts))
            firsts[count++] = &runs->items[i];
        folds[i] = (unsigned char)(at % most);
    }
    return count < most ? count : most;
}

/* Records the errors of the runs' predictions in the profiles that were fitted to them. */
static cp_status record_errors(const cp_exchange_runs *runs, bool published, bool held_out,
                               cp_exchange_profiles *profiles, cp_error *err)
{
    for (cp_exchange_profile *p = profiles->items; p < profiles->items + profiles->count; p++) {
        cp_score score;

        if (cp_exchange_score(runs, &p->key, &p->site, &score, err) != CP_OK)
            return CP_ERR_FAILED;
        if (score.rows > 0 && p->published == published)
            *(held_out ? &p->held_out_error : &p->error) = score.error;
    }
    return CP_OK;
}

/* The errors on the fitted rows are found on a copy, so the runs keep their held-out predictions.
 */
static cp_status record_fitted_errors(const cp_exchange_runs *runs, bool published,
                                      cp_exchange_profiles *profiles, cp_error *err)
{
    cp_exchange_runs copy = {.items = calloc(runs->count + 1, sizeof *copy.items),
                             .count = runs->count};

    if (!copy.items)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < runs->count; i++) {
        copy.items[i] = runs->items[i];
        cp_exchange_predict_run(profiles, &copy.items[i]);
    }
    cp_status status = record_errors(&copy, published, false, profiles, err);

    free(copy.items);
    return status;
}

cp_status cp_exchange_calibrate(cp_exchange_runs *runs, cp_exchange_folds by, bool published,
                                cp_exchange_profiles *profiles, cp_error *err)
{
    unsigned char *folds = calloc(runs->count + 1, sizeof *folds);
    job j = {runs, published};

    if (!folds)
        return cp_out_of_memory(err);
    const cp_fitter fitter = {.row_count = runs->count,
                              .folds = folds,
                              .fold_count = assign_folds(runs, by, folds),
                              .model_size = sizeof *profiles,
                              .context = &j,
                              .fit = fit_rows,
                              .predict = predict_row};

    for (size_t i = 0; i < runs->count; i++)
        if (cp_exchange_is_fitted(&runs->items[i]))
            runs->items[i].prediction.cost.us = 0;
    cp_status status = cp_cross_validate(&fitter, profiles, err);

    free(folds);
    if (status == CP_OK)
        status = record_errors(runs, published, true, profiles, err);
    return status == CP_OK ? record_fitted_errors(runs, published, profiles, err) : status;
}

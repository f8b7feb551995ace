/* Measurements against the model: residuals and their derivatives. */
#include <math.h>

#include "model/calibrate/fit.h"
#include "model/tactic.h"

double cp_fit_predict(const cp_profile *profile, const cp_observation *observation,
                      cp_candidate *candidate)
{
    cp_comm comm = observation->comm;
    cp_error unused;
    double us = 0;

    cp_comm_use(&comm, observation->query.algorithm, profile);
    /* This cannot fail: the row was answered when it was read, and no parameter changes that. */
    (void)cp_choose(&comm, &observation->query, candidate, &us, &unused);
    return us;
}

void cp_fit_evaluate(cp_fit *fit)
{
    for (cp_fit_row *row = fit->rows; row < fit->rows + fit->row_count; row++)
        row->us = cp_fit_predict(&fit->profile, row->observation, &row->candidate);
}

void cp_fit_slopes(cp_fit *fit, const cp_fit_row *row, const size_t *parameters, size_t count,
                   double *slopes)
{
    const cp_query *query = &row->observation->query;
    cp_comm comm = row->observation->comm;
    double miss = log(row->us / row->observation->us) / CP_FIT_NOISE;
    double root = sqrt(1 + miss * miss);
    double by_log_time = sqrt((1 + root) / 2) / root / CP_FIT_NOISE;

    cp_comm_use(&comm, query->algorithm, &fit->profile);
    for (size_t i = 0; i < count; i++) {
        double *value = &fit->profile.values[parameters[i]];
        double kept = *value;
        cp_cost cost;

        slopes[i] = 0;
        if (!row->depends[parameters[i]])
            continue;
        *value = kept * (1 + CP_NUDGE);
        cp_price(&comm, query->collective, query->bytes, row->candidate, &cost);
        *value = kept;
        slopes[i] = by_log_time * (cost.us / row->us - 1) / CP_NUDGE;
    }
}

static void on_move(void *fit)
{
    cp_fit_evaluate(fit);
}

static double residual_of(void *context, size_t row)
{
    const cp_fit *fit = context;

    return cp_residual(fit->rows[row].us, fit->rows[row].observation->us);
}

static size_t slopes_of(void *context, size_t row, cp_slope *slopes)
{
    cp_fit *fit = context;
    double all[CP_MAX_PARAMETERS];
    size_t count = 0;

    cp_fit_slopes(fit, &fit->rows[row], fit->free, fit->free_count, all);
    for (size_t i = 0; i < fit->free_count; i++)
        if (all[i] != 0)
            slopes[count++] = (cp_slope){i, all[i]};
    return count;
}

cp_status cp_fit_solve(cp_fit *fit, cp_error *err)
{
    const cp_least_squares problem = {.parameters = cp_model_schema()->parameters,
                                      .values = fit->profile.values,
                                      .prior = fit->parent->values,
                                      .prior_width = CP_PRIOR_WIDTH,
                                      .free = fit->free,
                                      .free_count = fit->free_count,
                                      .row_count = fit->row_count,
                                      .context = fit,
                                      .moved = on_move,
                                      .residual = residual_of,
                                      .slopes = slopes_of};

    return cp_solve(&problem, err);
}

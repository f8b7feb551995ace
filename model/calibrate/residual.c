/* Measurements against the model: residuals and their derivatives. */
#include <math.h>
#include <string.h>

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
    cp_progress_report(fit->progress, "fitting %zu parameters to %zu of %zu rows", fit->free_count,
                       fit->row_count, fit->total_rows);
    for (cp_fit_row *row = fit->rows; row < fit->rows + fit->row_count; row++)
        row->us = cp_fit_predict(&fit->profile, row->observation, &row->candidate);
}

static double price_row(const cp_comm *comm, const cp_fit_row *row)
{
    const cp_query *query = &row->observation->query;
    cp_cost cost;

    cp_price(comm, query->collective, query->bytes, row->candidate, &cost);
    return cost.us;
}

/* Returns whether the row depends on a listed parameter that is not known. It nudges them all at
 * once, each by another share so that their effects do not cancel. comm must read values. */
static bool reads_others(const cp_comm *comm, const cp_fit_row *row, const bool *known,
                         const size_t *parameters, size_t count, double *values)
{
    double kept[CP_MAX_PARAMETERS];

    memcpy(kept, values, sizeof kept);
    for (size_t i = 0; i < count; i++)
        if (!known[parameters[i]])
            values[parameters[i]] *= 1 + CP_NUDGE * (double)(i + 1);
    const double us = price_row(comm, row);

    memcpy(values, kept, sizeof kept);
    return us != row->us;
}

size_t cp_fit_slopes(cp_fit *fit, const cp_fit_row *row, const size_t *parameters, size_t count,
                     cp_slope *slopes)
{
    cp_comm comm = row->observation->comm;
    bool *known = fit->reads[comm.topology.domains > 1][row->candidate.algorithm->nccl + 1]
                            [row->candidate.protocol];
    double miss = log(row->us / row->observation->us) / CP_FIT_NOISE;
    double root = sqrt(1 + miss * miss);
    double by_log_time = sqrt((1 + root) / 2) / root / CP_FIT_NOISE;
    size_t found = 0;

    cp_comm_use(&comm, row->observation->query.algorithm, &fit->profile);
    const bool try_all = reads_others(&comm, row, known, parameters, count, fit->profile.values);

    for (size_t i = 0; i < count; i++) {
        if (!try_all && !known[parameters[i]])
            continue;
        double *value = &fit->profile.values[parameters[i]];
        const double kept = *value;

        *value = kept * (1 + CP_NUDGE);
        const double us = price_row(&comm, row);

        *value = kept;
        if (us != row->us) {
            known[parameters[i]] = true;
            slopes[found++] = (cp_slope){i, by_log_time * (us / row->us - 1) / CP_NUDGE};
        }
    }
    return found;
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

    return cp_fit_slopes(fit, &fit->rows[row], fit->free, fit->free_count, slopes);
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

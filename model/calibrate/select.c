/* Choosing which parameters to free: forward selection.
 *
 * Each round linearises the model, and frees the parameters that would lower the loss most once
 * those already free had adjusted to them. A parameter that the rows cannot tell from the free ones
 * promises nothing, so it keeps the parent's value.
 *
 * A few leading parameters are what mostly differs between two clusters of a kind. They are tried
 * first, and over a wide range, since a link that does not bind at the parent's values has no
 * slope there. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/calibrate/fit.h"
#include "model/parameters.h"

/* To be freed, a parameter must gain more than noise would, and a share of the whole loss. */
#define LEAST_GAIN 2.0
#define LEAST_GAIN_SHARE 0.0005
#define LEADING_GAIN_SHARE 0.1
#define SCAN_STEPS 24 /* values tried between a parameter's bounds */

/* A round frees one more parameter for each so many rows, since large sets need less care. */
#define ROWS_PER_PICK 100

/* The normal equations of every parameter, from which the free ones are eliminated one by one. */
typedef struct {
    size_t count;
    double curvature[CP_MAX_PARAMETERS][CP_MAX_PARAMETERS];
    double gradient[CP_MAX_PARAMETERS];
    double loss;
    bool seen[CP_MAX_PARAMETERS];
} equations;

/* Builds the equations at the current values. */
static void linearise(cp_fit *fit, equations *s)
{
    size_t all[CP_MAX_PARAMETERS];
    cp_slope slopes[CP_MAX_PARAMETERS];

    memset(s, 0, sizeof *s);
    s->count = cp_model_schema()->count;
    for (size_t i = 0; i < s->count; i++) {
        all[i] = i;
        s->curvature[i][i] = 1 / (CP_PRIOR_WIDTH * CP_PRIOR_WIDTH);
    }
    for (cp_fit_row *row = fit->rows; row < fit->rows + fit->row_count; row++) {
        double residual = cp_residual(row->us, row->observation->us);
        const cp_slope *end = slopes + cp_fit_slopes(fit, row, all, s->count, slopes);

        s->loss += residual * residual;
        for (const cp_slope *a = slopes; a < end; a++) {
            s->seen[a->index] = true;
            s->gradient[a->index] += a->slope * residual;
            for (const cp_slope *b = slopes; b < end; b++)
                s->curvature[a->index][b->index] += a->slope * b->slope;
        }
    }
}

static void eliminate(equations *s, size_t pivot)
{
    for (size_t i = 0; i < s->count; i++) {
        double factor = s->curvature[i][pivot] / s->curvature[pivot][pivot];

        if (i == pivot)
            continue;
        s->gradient[i] -= factor * s->gradient[pivot];
        for (size_t j = 0; j < s->count; j++)
            s->curvature[i][j] -= factor * s->curvature[pivot][j];
    }
}

/* The fall in the loss from freeing a parameter, which cannot move past its bounds. */
static double gain_of(const cp_fit *fit, const equations *s, size_t i)
{
    const cp_parameter *parameter = &cp_model_schema()->parameters[i];
    double value = fit->profile.values[i];
    double step = -s->gradient[i] / s->curvature[i][i];

    step = cp_max(log(parameter->min / value), cp_min(step, log(parameter->max / value)));
    return -step * (2 * s->gradient[i] + step * s->curvature[i][i]);
}

/* Runs across nodes cannot tell a slow NVLink from a slow network, and must not spoil what is known
 * of one node. So its parameters have a budget of their own, from the rows on one node. */
static bool is_affordable(const cp_fit *fit, size_t i)
{
    size_t freed = 0;

    if (i >= CP_FIRST_NETWORK_PARAMETER)
        return true;
    for (size_t j = 0; j < CP_FIRST_NETWORK_PARAMETER; j++)
        freed += fit->profile.fitted[j];
    return freed < cp_parameter_budget(fit->one_node_rows);
}

static bool is_worth_freeing(const cp_fit *fit, const equations *s, size_t i)
{
    return !fit->profile.fitted[i] && gain_of(fit, s, i) > LEAST_GAIN + LEAST_GAIN_SHARE * s->loss;
}

static void set_free(cp_fit *fit, size_t i)
{
    fit->free[fit->free_count++] = i;
    fit->profile.fitted[i] = true;
}

static double loss_with(cp_fit *fit, size_t i, double value)
{
    double kept = fit->profile.values[i];
    double loss = pow(log(value / kept) / CP_PRIOR_WIDTH, 2);

    fit->profile.values[i] = value;
    cp_fit_evaluate(fit);
    fit->profile.values[i] = kept;
    for (const cp_fit_row *row = fit->rows; row < fit->rows + fit->row_count; row++)
        loss += pow(cp_residual(row->us, row->observation->us), 2);
    return loss;
}

/* Frees the leading parameter that lowers the loss most, at its best value, if the gain is large.
 */
static void pick_leading(cp_fit *fit, const equations *s)
{
    static const size_t leading[] = {CP_LAUNCH, CP_SCALE_UP_EFFICIENCY, CP_NET_HOP,
                                     CP_NET_EFFICIENCY};
    double least = s->loss * (1 - LEADING_GAIN_SHARE) - LEAST_GAIN;
    size_t best = s->count;
    double best_value = 0;

    for (const size_t *i = leading; i < leading + CP_COUNT(leading); i++) {
        const cp_parameter *parameter = &cp_model_schema()->parameters[*i];

        if (fit->profile.fitted[*i] || !s->seen[*i] || !is_affordable(fit, *i))
            continue;
        for (int step = 0; step < SCAN_STEPS; step++) {
            double value =
                parameter->min * pow(parameter->max / parameter->min, (step + 0.5) / SCAN_STEPS);
            double loss = loss_with(fit, *i, value);

            if (loss < least) {
                least = loss;
                best = *i;
                best_value = value;
            }
        }
    }
    if (best < s->count) {
        fit->profile.values[best] = best_value;
        set_free(fit, best);
    }
    cp_fit_evaluate(fit);
}

/* Frees parameters until most are free or none is worth it. */
static void pick(cp_fit *fit, equations *s, size_t most)
{
    while (fit->free_count < most) {
        size_t best = s->count;

        for (size_t i = 0; i < s->count; i++)
            if (is_worth_freeing(fit, s, i) && is_affordable(fit, i) &&
                (best == s->count || gain_of(fit, s, i) > gain_of(fit, s, best)))
                best = i;
        if (best == s->count)
            return;
        set_free(fit, best);
        eliminate(s, best);
    }
}

static void give_verdicts(cp_fit *fit, const equations *s)
{
    for (size_t i = 0; i < s->count; i++) {
        if (fit->profile.fitted[i])
            fit->verdicts[i] = CP_FITTED;
        else if (!s->seen[i])
            fit->verdicts[i] = CP_HELD_UNSEEN;
        else
            fit->verdicts[i] =
                is_worth_freeing(fit, s, i) ? CP_HELD_TOO_FEW_ROWS : CP_HELD_UNDETERMINED;
    }
}

static cp_status free_leading(cp_fit *fit, equations *s, cp_error *err)
{
    cp_status status = CP_OK;

    cp_fit_evaluate(fit);
    while (status == CP_OK && fit->free_count < cp_parameter_budget(fit->row_count)) {
        size_t before = fit->free_count;

        linearise(fit, s);
        pick_leading(fit, s);
        if (fit->free_count == before)
            break;
        status = cp_fit_solve(fit, err);
    }
    return status;
}

static cp_status free_others(cp_fit *fit, equations *s, cp_error *err)
{
    size_t budget = cp_parameter_budget(fit->row_count);
    size_t per_round = 1 + fit->row_count / ROWS_PER_PICK;
    cp_status status = CP_OK;

    while (status == CP_OK) {
        size_t before = fit->free_count;

        linearise(fit, s);
        /* The free ones are at their minimum, where the prior balances the rows. */
        for (size_t i = 0; i < before; i++)
            s->gradient[fit->free[i]] = 0;
        for (size_t i = 0; i < before; i++)
            eliminate(s, fit->free[i]);
        pick(fit, s, before + per_round < budget ? before + per_round : budget);
        if (fit->free_count == before)
            break;
        status = cp_fit_solve(fit, err);
    }
    give_verdicts(fit, s);
    return status;
}

cp_status cp_fit_run(cp_fit *fit, bool resume, cp_error *err)
{
    equations *s = malloc(sizeof *s);
    cp_status status = CP_OK;

    if (!s)
        return cp_out_of_memory(err);
    if (!resume)
        status = free_leading(fit, s, err);
    else if (fit->free_count > 0)
        status = cp_fit_solve(fit, err);
    else
        cp_fit_evaluate(fit);
    if (status == CP_OK)
        status = free_others(fit, s, err);
    free(s);
    return status;
}

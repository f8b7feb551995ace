/* Levenberg-Marquardt over the free parameters, by GSL.
 *
 * Its solver knows no bounds, so it moves an angle whose sine spans the logarithms of a parameter's
 * least and greatest values. It is given only the normal equations, so its work and memory grow
 * with the slopes that are not 0. */
#include "model/calibrate/solver.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multilarge_nlinear.h>

#include "model/cost.h"

#define MOST_ITERATIONS 60
#define LEAST_PROGRESS 3e-4 /* the share of the loss that an iteration must remove */
#define THOROUGHNESS 30     /* how many times more iterations, and less progress, that allows */
#define EDGE 0.995          /* the largest sine to start at, since at 1 its slope is 0 */

double cp_residual(double predicted_us, double measured_us)
{
    double miss = log(predicted_us / measured_us) / CP_FIT_NOISE;

    return miss * sqrt(2 / (1 + sqrt(1 + miss * miss)));
}

typedef struct {
    double middle, radius;
} log_span;

static log_span span_of(const cp_parameter *p)
{
    return (log_span){log(p->max * p->min) / 2, log(p->max / p->min) / 2};
}

static void take_angles(const cp_least_squares *fit, const gsl_vector *angles)
{
    bool changed = false;

    for (size_t i = 0; i < fit->free_count; i++) {
        const cp_parameter *p = &fit->parameters[fit->free[i]];
        log_span span = span_of(p);
        double value = exp(span.middle + span.radius * sin(gsl_vector_get(angles, i)));

        value = cp_min(p->max, cp_max(p->min, value));
        changed |= value != fit->values[fit->free[i]];
        fit->values[fit->free[i]] = value;
    }
    if (changed && fit->moved)
        fit->moved(fit->context);
}

static cp_pull pull_of(const cp_least_squares *fit, size_t i)
{
    return fit->pulls ? fit->pulls[i] : (cp_pull){i, fit->prior_width};
}

static int residuals(const gsl_vector *angles, void *context, gsl_vector *out)
{
    const cp_least_squares *fit = context;

    take_angles(fit, angles);
    for (size_t i = 0; i < fit->row_count; i++)
        gsl_vector_set(out, i, fit->residual(fit->context, i));
    for (size_t i = 0; i < fit->free_count; i++) {
        cp_pull pull = pull_of(fit, i);
        const double *centres = pull.towards == i ? fit->prior : fit->values;
        double moved = log(fit->values[fit->free[i]] / centres[fit->free[pull.towards]]);

        gsl_vector_set(out, fit->row_count + i, moved / pull.width);
    }
    return GSL_SUCCESS;
}

static size_t estimate_slopes(const cp_least_squares *fit, size_t row, cp_slope *slopes)
{
    double before = fit->residual(fit->context, row);

    for (size_t i = 0; i < fit->free_count; i++) {
        double *value = &fit->values[fit->free[i]];
        double kept = *value;

        *value *= 1 + CP_NUDGE;
        slopes[i] = (cp_slope){i, (fit->residual(fit->context, row) - before) / CP_NUDGE};
        *value = kept;
    }
    return fit->free_count;
}

/* The priors' residuals come after those of the rows. */
static size_t slopes_of(const cp_least_squares *fit, size_t residual, cp_slope *slopes)
{
    if (residual < fit->row_count)
        return fit->slopes ? fit->slopes(fit->context, residual, slopes)
                           : estimate_slopes(fit, residual, slopes);

    size_t i = residual - fit->row_count;
    cp_pull pull = pull_of(fit, i);

    slopes[0] = (cp_slope){i, 1 / pull.width};
    slopes[1] = (cp_slope){pull.towards, -1 / pull.width};
    return pull.towards == i ? 1 : 2;
}

static double log_by_angle(const cp_least_squares *fit, const gsl_vector *angles, size_t i)
{
    return span_of(&fit->parameters[fit->free[i]]).radius * cos(gsl_vector_get(angles, i));
}

/* Levenberg-Marquardt always asks for the gradient and the curvature together. */
static int normal_equations(CBLAS_TRANSPOSE_t transposed, const gsl_vector *angles,
                            const gsl_vector *misses, void *context, gsl_vector *gradient,
                            gsl_matrix *curvature)
{
    const cp_least_squares *fit = context;
    cp_slope slopes[CP_MAX_PARAMETERS];

    if (transposed != CblasTrans || !gradient || !curvature)
        return GSL_EINVAL;
    take_angles(fit, angles);
    gsl_vector_set_zero(gradient);
    gsl_matrix_set_zero(curvature);
    for (size_t row = 0; row < misses->size; row++) {
        const cp_slope *end = slopes + slopes_of(fit, row, slopes);

        for (const cp_slope *a = slopes; a < end; a++) {
            double *line = gsl_matrix_ptr(curvature, a->index, 0);

            *gsl_vector_ptr(gradient, a->index) += a->slope * gsl_vector_get(misses, row);
            for (const cp_slope *b = slopes; b < end; b++)
                line[b->index] += a->slope * b->slope;
        }
    }
    for (size_t i = 0; i < fit->free_count; i++) {
        double factor = log_by_angle(fit, angles, i);
        gsl_vector_view line = gsl_matrix_row(curvature, i);
        gsl_vector_view column = gsl_matrix_column(curvature, i);

        *gsl_vector_ptr(gradient, i) *= factor;
        gsl_vector_scale(&line.vector, factor);
        gsl_vector_scale(&column.vector, factor);
    }
    return GSL_SUCCESS;
}

/* The model has corners, so the test for the end is on progress and not on the gradient. */
static void descend(gsl_multilarge_nlinear_workspace *work, int patience)
{
    double norm = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(work));
    int slow = 0;

    for (int i = 0; i < patience * MOST_ITERATIONS && slow < 2; i++) {
        double before = norm;

        if (gsl_multilarge_nlinear_iterate(work) != GSL_SUCCESS)
            break;
        norm = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(work));
        slow = norm * norm > before * before * (1 - LEAST_PROGRESS / patience) ? slow + 1 : 0;
    }
}

static cp_status minimise(const cp_least_squares *fit, cp_error *err)
{
    cp_least_squares own = *fit; /* GSL wants one that it may change */
    gsl_multilarge_nlinear_fdf problem = {.f = residuals,
                                          .df = normal_equations,
                                          .n = fit->row_count + fit->free_count,
                                          .p = fit->free_count,
                                          .params = &own};
    gsl_multilarge_nlinear_parameters settings = gsl_multilarge_nlinear_default_parameters();
    double *angles = calloc(fit->free_count + 1, sizeof *angles);

    if (!angles)
        return cp_out_of_memory(err);
    gsl_vector_view start = gsl_vector_view_array(angles, fit->free_count);

    for (size_t i = 0; i < fit->free_count; i++) {
        log_span span = span_of(&fit->parameters[fit->free[i]]);
        double sine = (log(fit->values[fit->free[i]]) - span.middle) / span.radius;

        angles[i] = asin(cp_min(EDGE, cp_max(-EDGE, sine)));
    }
    settings.solver = gsl_multilarge_nlinear_solver_cholesky;
    settings.scale = gsl_multilarge_nlinear_scale_levenberg;
    gsl_multilarge_nlinear_workspace *work =
        gsl_multilarge_nlinear_alloc(gsl_multilarge_nlinear_trust, &settings, problem.n, problem.p);

    if (work) {
        if (gsl_multilarge_nlinear_init(&start.vector, &problem, work) == GSL_SUCCESS)
            descend(work, fit->thorough ? THOROUGHNESS : 1);
        take_angles(fit, gsl_multilarge_nlinear_position(work));
        gsl_multilarge_nlinear_free(work);
    }
    free(angles);
    if (!work)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for a fit of %zu rows", fit->row_count);
    return CP_OK;
}

/* GSL has one error handler for the whole process, and fits run on several threads. So the first
 * solver to start turns it off, and the last to finish puts it back. */
static void count_solvers(int change)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static gsl_error_handler_t *handler;
    static int running;

    (void)pthread_mutex_lock(&lock);
    if (running == 0)
        handler = gsl_set_error_handler_off();
    running += change;
    if (running == 0)
        (void)gsl_set_error_handler(handler);
    (void)pthread_mutex_unlock(&lock);
}

cp_status cp_solve(const cp_least_squares *fit, cp_error *err)
{
    if (fit->moved)
        fit->moved(fit->context);
    count_solvers(1);
    cp_status status = minimise(fit, err);

    count_solvers(-1);
    return status;
}

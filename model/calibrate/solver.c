/* Levenberg-Marquardt over the free parameters, by GSL.
 *
 * Its solver knows no bounds, so it moves an angle whose sine spans the logarithms of a parameter's
 * least and greatest values. */
#include "model/calibrate/solver.h"

#include <math.h>
#include <pthread.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>

#include "model/cost.h"

#define MOST_ITERATIONS 60
#define LEAST_PROGRESS 3e-4 /* the share of the loss that an iteration must remove */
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
    for (size_t i = 0; i < fit->free_count; i++) {
        const cp_parameter *p = &fit->parameters[fit->free[i]];
        log_span span = span_of(p);
        double value = exp(span.middle + span.radius * sin(gsl_vector_get(angles, i)));

        fit->values[fit->free[i]] = cp_min(p->max, cp_max(p->min, value));
    }
    if (fit->moved)
        fit->moved(fit->context);
}

static int residuals(const gsl_vector *angles, void *context, gsl_vector *out)
{
    const cp_least_squares *fit = context;

    take_angles(fit, angles);
    for (size_t i = 0; i < fit->row_count; i++)
        gsl_vector_set(out, i, fit->residual(fit->context, i));
    for (size_t i = 0; i < fit->free_count; i++) {
        double moved = log(fit->values[fit->free[i]] / fit->prior[fit->free[i]]);

        gsl_vector_set(out, fit->row_count + i, moved / fit->prior_width);
    }
    return GSL_SUCCESS;
}

static void estimate_slopes(const cp_least_squares *fit, size_t row, double *slopes)
{
    double before = fit->residual(fit->context, row);

    for (size_t i = 0; i < fit->free_count; i++) {
        double *value = &fit->values[fit->free[i]];
        double kept = *value;

        *value *= 1 + CP_NUDGE;
        slopes[i] = (fit->residual(fit->context, row) - before) / CP_NUDGE;
        *value = kept;
    }
}

static int jacobian(const gsl_vector *angles, void *context, gsl_matrix *out)
{
    const cp_least_squares *fit = context;
    double log_by_angle[CP_MAX_PARAMETERS] = {0};

    take_angles(fit, angles);
    gsl_matrix_set_zero(out);
    for (size_t i = 0; i < fit->free_count; i++) {
        log_by_angle[i] =
            span_of(&fit->parameters[fit->free[i]]).radius * cos(gsl_vector_get(angles, i));
        gsl_matrix_set(out, fit->row_count + i, i, log_by_angle[i] / fit->prior_width);
    }
    for (size_t row = 0; row < fit->row_count; row++) {
        double *slopes = gsl_matrix_ptr(out, row, 0);

        if (fit->slopes)
            fit->slopes(fit->context, row, slopes);
        else
            estimate_slopes(fit, row, slopes);
        for (size_t i = 0; i < fit->free_count; i++)
            slopes[i] *= log_by_angle[i];
    }
    return GSL_SUCCESS;
}

/* The model has corners, so the test for the end is on progress and not on the gradient. */
static void descend(gsl_multifit_nlinear_workspace *work)
{
    double norm = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work));
    int slow = 0;

    for (int i = 0; i < MOST_ITERATIONS && slow < 2; i++) {
        double before = norm;

        if (gsl_multifit_nlinear_iterate(work) != GSL_SUCCESS)
            break;
        norm = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work));
        slow = norm * norm > before * before * (1 - LEAST_PROGRESS) ? slow + 1 : 0;
    }
}

static cp_status minimise(const cp_least_squares *fit, cp_error *err)
{
    cp_least_squares own = *fit; /* GSL wants one that it may change */
    gsl_multifit_nlinear_fdf problem = {.f = residuals,
                                        .df = jacobian,
                                        .n = fit->row_count + fit->free_count,
                                        .p = fit->free_count,
                                        .params = &own};
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    double angles[CP_MAX_PARAMETERS];
    gsl_vector_view start = gsl_vector_view_array(angles, fit->free_count);

    for (size_t i = 0; i < fit->free_count; i++) {
        log_span span = span_of(&fit->parameters[fit->free[i]]);
        double sine = (log(fit->values[fit->free[i]]) - span.middle) / span.radius;

        angles[i] = asin(cp_min(EDGE, cp_max(-EDGE, sine)));
    }
    settings.solver = gsl_multifit_nlinear_solver_cholesky;
    settings.scale = gsl_multifit_nlinear_scale_levenberg;
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, problem.n, problem.p);

    if (!work)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for a fit of %zu rows", fit->row_count);
    if (gsl_multifit_nlinear_init(&start.vector, &problem, work) == GSL_SUCCESS)
        descend(work);
    take_angles(fit, gsl_multifit_nlinear_position(work));
    gsl_multifit_nlinear_free(work);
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
    count_solvers(1);
    cp_status status = minimise(fit, err);

    count_solvers(-1);
    return status;
}

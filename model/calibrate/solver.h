/* Bounded least squares in the logarithms of positive parameters, with a pull towards a prior. */
#ifndef COLLPLAN_MODEL_CALIBRATE_SOLVER_H
#define COLLPLAN_MODEL_CALIBRATE_SOLVER_H

#include "hwdb/profile.h"

#define CP_NUDGE 1e-4 /* of a parameter, to find a slope */

/* A prediction's signed residual, whose square is its loss. */
double cp_residual(double predicted_us, double measured_us);

typedef struct {
    const cp_parameter *parameters;
    double *values; /* where to start, and then the answer */
    const double *prior;
    double prior_width; /* moving by a factor of e^this costs as much as a residual of 1 */
    const size_t *free;
    size_t free_count, row_count;

    void *context;
    void (*moved)(void *context); /* told whenever the values change; or NULL */
    double (*residual)(void *context, size_t row);
    /* A residual's derivatives by the logarithm of each free parameter. */
    void (*slopes)(void *context, size_t row, double *slopes);
} cp_least_squares;

/* Moves the free parameters to the nearest minimum within their bounds. */
cp_status cp_solve(const cp_least_squares *fit, cp_error *err);

#endif

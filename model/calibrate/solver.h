/* Bounded least squares in the logarithms of positive parameters, with a pull towards a prior. */
#ifndef COLLPLAN_MODEL_CALIBRATE_SOLVER_H
#define COLLPLAN_MODEL_CALIBRATE_SOLVER_H

#include "base/error.h"
#include "hwdb/profile.h"

#define CP_NUDGE 1e-4 /* a slope is found by raising a parameter by this share */

/* Errors below this count by their square and larger ones by their size (the soft L1 loss), so
 * that a stalled run pulls no harder than any other miss. */
#define CP_FIT_NOISE 0.05

/* Returns a prediction's signed residual, whose square is its loss. */
double cp_residual(double predicted_us, double measured_us);

/* A residual's derivative by the logarithm of one free parameter. */
typedef struct {
    size_t index; /* among the free parameters */
    double slope;
} cp_slope;

/* A prior of one free parameter's own. */
typedef struct {
    size_t towards; /* another free parameter, or this one itself for its value in prior */
    double width;
} cp_pull;

typedef struct {
    const cp_parameter *parameters;
    double *values; /* where to start, and then the answer */
    const double *prior;
    double prior_width;   /* moving by a factor of e^this costs as much as a residual of 1 */
    const cp_pull *pulls; /* one for each free parameter, in place of prior_width; or NULL */
    const size_t *free;
    size_t free_count, row_count;
    bool thorough; /* some parameters bear on very few of the rows, so it must not stop early */

    void *context;
    void (*moved)(void *context); /* called whenever the values change; or NULL */
    double (*residual)(void *context, size_t row);
    /* Writes those of a residual's slopes that are not 0, at most CP_MAX_PARAMETERS, and returns
     * how many. If this is NULL, the solver nudges each value and calls residual, but not moved. */
    size_t (*slopes)(void *context, size_t row, cp_slope *slopes);
} cp_least_squares;

/* Moves the free parameters to the nearest minimum within their bounds. Several threads may call it
 * at once. GSL's error handler, which aborts by default, is off while any of them does. */
cp_status cp_solve(const cp_least_squares *fit, cp_error *err);

#endif

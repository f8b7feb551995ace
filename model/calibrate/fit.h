/* One fit of the collectives' model to one set of rows. It is private to this folder.
 *
 * It minimises a robust loss on the logarithm of predicted over measured time, plus a prior that
 * pulls the logarithm of each parameter towards the parent's. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FIT_H
#define COLLPLAN_MODEL_CALIBRATE_FIT_H

#include "model/calibrate/calibrate.h"
#include "model/calibrate/solver.h"

/* Moving a parameter by a factor of e^this costs as much as one row that is off by the noise. */
#define CP_PRIOR_WIDTH 0.5

typedef struct {
    const cp_observation *observation;
    cp_candidate candidate; /* what runs at the current values */
    double us;              /* the candidate's predicted time */
} cp_fit_row;

typedef struct {
    const cp_profile *parent;
    cp_profile profile; /* the current values; fitted marks the free ones */
    cp_fit_row *rows;
    size_t row_count, one_node_rows;
    size_t free[CP_MAX_PARAMETERS];
    size_t free_count;
    cp_verdict verdicts[CP_MAX_PARAMETERS];
    const cp_progress *progress; /* or NULL */
    size_t total_rows;           /* of which rows may be a sample */

    /* The parameters that rows of a kind have been seen to depend on. The kind is whether the row
     * crosses the network, NCCL's name for its algorithm, and its protocol. */
    bool reads[2][CP_NCCL_ALGORITHM_COUNT + 1][CP_PROTOCOL_COUNT][CP_MAX_PARAMETERS];
} cp_fit;

/* Returns the model's time for an observation under a profile. */
double cp_fit_predict(const cp_profile *profile, const cp_observation *observation,
                      cp_candidate *candidate);

/* Brings each row's candidate and time up to date with the values. */
void cp_fit_evaluate(cp_fit *fit);

/* Writes those derivatives of a row's residual, by the logarithms of the listed parameters, that
 * are not 0, and returns how many. Their indices are places in the list. */
size_t cp_fit_slopes(cp_fit *fit, const cp_fit_row *row, const size_t *parameters, size_t count,
                     cp_slope *slopes);

/* Moves the free parameters to the nearest minimum within their bounds. */
cp_status cp_fit_solve(cp_fit *fit, cp_error *err);

/* Chooses which parameters to free, and solves for them. With resume, it carries on from a run on a
 * sample of the rows: what that freed stays free, and the leading parameters are not scanned. */
cp_status cp_fit_run(cp_fit *fit, bool resume, cp_error *err);

#endif

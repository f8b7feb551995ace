/* Cross-validation of the step model: each run is predicted by a fit that saw nothing like it. */
#ifndef COLLPLAN_MODEL_STEP_CALIBRATE_VALIDATE_H
#define COLLPLAN_MODEL_STEP_CALIBRATE_VALIDATE_H

#include "model/step/calibrate/fit.h"

/* What the runs that are left out together have in common. */
typedef enum {
    CP_FOLD_MODEL,
    CP_FOLD_PLATFORM,
    CP_FOLD_STACK,  /* with all its versions */
    CP_FOLD_LAYOUT, /* of one model, at any scale and batch */
    CP_FOLD_KINDS
} cp_step_fold;

extern const char *const cp_step_fold_names[CP_FOLD_KINDS];

/* Fills in a prediction for each sample. profiles is the fit to them all, which gives the ranges
 * their widths. *folds is how many fits were made; it is 0, and nothing is predicted, if the
 * samples are all alike. */
cp_status cp_step_cross_validate(const cp_step_samples *samples, cp_step_fold fold, bool own,
                                 const cp_step_profiles *profiles, cp_step_prediction *predictions,
                                 size_t *folds, cp_error *err);

/* Fits the samples as cp_step_fit() does, and records each profile's errors. The held-out ones are
 * with a model left out in turn, or a layout if there is one model; *fold says which, and is
 * CP_FOLD_KINDS if neither can be. */
cp_status cp_step_fit_and_score(const cp_step_samples *samples, bool own,
                                cp_step_profiles *profiles, cp_step_fold *fold, cp_error *err);

#endif

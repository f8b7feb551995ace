/* Fitting exchange profiles to runs, with cross-validation. */
#ifndef COLLPLAN_MODEL_EXCHANGE_CALIBRATE_CALIBRATE_H
#define COLLPLAN_MODEL_EXCHANGE_CALIBRATE_CALIBRATE_H

#include "model/exchange/calibrate/runs.h"

/* What the runs of one fold have in common. */
typedef enum {
    CP_FOLD_BY_TOKENS,
    CP_FOLD_BY_RANKS,
    CP_FOLD_BY_PLATFORM
} cp_exchange_folds;

/* Fits every backend that has runs, starting from the profiles, and puts the results among them.
 * Each run's prediction becomes that of a fit made without its fold. If all the runs are of one
 * fold, those of the fitted backends get a predicted time of 0. */
cp_status cp_exchange_calibrate(cp_exchange_runs *runs, cp_exchange_folds by, bool published,
                                cp_exchange_profiles *profiles, cp_error *err);

#endif

/* What a profile says about itself: its errors, its range and what it covers. Private to this
 * folder. */
#ifndef COLLPLAN_MODEL_CALIBRATE_ASSESS_H
#define COLLPLAN_MODEL_CALIBRATE_ASSESS_H

#include "model/calibrate/calibrate.h"

/* The model's answer to one observation. */
typedef struct {
    const cp_observation *observation;
    cp_candidate candidate;
    double us;
    double latency_share;
} cp_estimate;

cp_estimate cp_try(const cp_profile *profile, const cp_observation *observation);

/* scratch holds count numbers, here and below. */
cp_accuracy cp_accuracy_of(const cp_estimate *trials, size_t count, double *scratch);

/* Sets the spreads and the tie margin from trials of rows that the fit had not seen, and reorders
 * the trials. */
void cp_set_uncertainty(cp_estimate *held_out, size_t count, double *scratch, cp_profile *profile);

void cp_set_coverage(const cp_estimate *trials, size_t count, cp_profile *profile);

#endif

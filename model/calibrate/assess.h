/* Works out what a profile says about itself: its errors, its range and what it covers. It is
 * private to this folder. */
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

cp_estimate cp_estimate_of(const cp_profile *profile, const cp_observation *observation);

/* Scores the estimates. scratch must have room for count numbers. */
cp_accuracy cp_accuracy_of(const cp_estimate *estimates, size_t count, double *scratch);

/* Sets the spreads and the tie margin from estimates of rows that the fit had not seen, and
 * reorders them. scratch must have room for count numbers. */
void cp_set_uncertainty(cp_estimate *held_out, size_t count, double *scratch, cp_profile *profile);

/* Records which candidates the estimates cover, and at what scale. */
void cp_set_coverage(const cp_estimate *estimates, size_t count, cp_profile *profile);

#endif

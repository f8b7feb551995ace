/* Fits the step model's profiles to measured runs, and tests them on runs that were left out. */
#ifndef COLLPLAN_MODEL_STEP_CALIBRATE_FIT_H
#define COLLPLAN_MODEL_STEP_CALIBRATE_FIT_H

#include "model/step/profiles.h"

#define CP_MAX_STEP_SAMPLES 20000

/* A measured run, with its collectives priced. */
typedef struct {
    cp_recipe recipe;
    cp_step_demand demand;
    double us, memory_bytes; /* either may be 0 */
    char platform[CP_NAME_SIZE];
    size_t line;
} cp_step_sample;

/* It starts zeroed, and its owner frees items. */
typedef struct {
    cp_step_sample *items;
    size_t count, capacity;
} cp_step_samples;

/* Fits every stack of the samples at once, but for those that left_out marks; that may be NULL.
 *
 * With own set, each stack gets a profile of the platform's own, which replaces any that profiles
 * had and is pulled towards the nearest shipped one. Otherwise all profiles are made afresh, as the
 * tree that is shipped. */
cp_status cp_step_fit(const cp_step_samples *samples, const bool *left_out, bool own,
                      cp_step_profiles *profiles, cp_error *err);

/* Whether a sample is among those that a profile was fitted to. */
bool cp_step_profile_has(const cp_step_profile *profile, const cp_step_sample *sample);

#endif

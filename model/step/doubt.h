/* How sure the prediction of a step is: its range, its basis and the reason. */
#ifndef COLLPLAN_MODEL_STEP_DOUBT_H
#define COLLPLAN_MODEL_STEP_DOUBT_H

#include "model/step/profiles.h"

/* A profile's own error sets the range only if so many runs stand behind it. */
#define CP_STEP_ROWS_FOR_RANGE 8

/* Whether it has that many, and some could be left out to test it. */
bool cp_step_profile_is_tested(const cp_step_profile *profile);

/* A profile, and how it stands to one stack on one platform. */
typedef struct {
    const cp_step_profiles *profiles;
    const cp_step_profile *profile;
    /* Its timed steps set the range. It is the profile, unless that was fitted to memory alone. */
    const cp_step_profile *timed;
    bool measured_here; /* some of those steps ran on this very hardware */
    bool assumed_stack; /* no stack was named, so the platform's own calibration stands in */
    bool other_calls;   /* the collectives do not run as out of the box, as those of the fit did */
} cp_step_evidence;

/* Makes a whole prediction from a demand that has been priced. */
void cp_step_answer(const cp_step_evidence *evidence, const cp_recipe *recipe,
                    const cp_step_demand *demand, cp_step_prediction *prediction);

/* Sets the range, the basis, the profile and the note of a prediction that has its time. */
void cp_step_set_range(const cp_step_evidence *evidence, const cp_recipe *recipe,
                       const cp_step_demand *demand, cp_step_prediction *prediction);

/* Nine peaks in ten lie within a factor of 1 + this of the predicted memory. */
double cp_step_memory_spread(const cp_step_evidence *evidence, const cp_step_demand *demand);

#endif

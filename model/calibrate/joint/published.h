/* Makes the shipped profiles of the collectives again from published measurements. */
#ifndef COLLPLAN_MODEL_CALIBRATE_JOINT_PUBLISHED_H
#define COLLPLAN_MODEL_CALIBRATE_JOINT_PUBLISHED_H

#include "base/phrase.h"
#include "base/units.h"
#include "model/calibrate/joint/joint.h"

/* What is left out of a fit, and then predicted by it. */
typedef enum {
    CP_LEAVE_OUT_NOTHING,
    CP_LEAVE_OUT_SOURCE,
    CP_LEAVE_OUT_PLATFORM,
    CP_LEAVE_OUT_NODES /* a node count, on every platform */
} cp_leave_out;

typedef struct {
    const cp_measurement_set *measurements;
    /* This is the folder of the profiles. Each file there gives the names and the software of its
     * platform's profiles, and everything else about them is replaced. */
    const char *folder;
    cp_leave_out leave_out;
} cp_refit_request;

/* What became of one measurement. */
typedef struct {
    cp_phrase profile; /* that it was fitted into, as "PLATFORM:PROFILE" */
    cp_text library;
    cp_prediction prediction; /* by a fit without its fold, if anything is left out */
} cp_refit_answer;

/* Fits and saves the profiles and the shared values. answers has room for each measurement. Only
 * leaving out sources gives the profiles a held-out error. */
cp_status cp_refit_published(const cp_refit_request *request, cp_refit_answer *answers,
                             cp_error *err);

#endif

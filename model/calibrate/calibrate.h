/* Fits a profile of the collectives' model to measurements. */
#ifndef COLLPLAN_MODEL_CALIBRATE_CALIBRATE_H
#define COLLPLAN_MODEL_CALIBRATE_CALIBRATE_H

#include "base/progress.h"
#include "model/calibrate/fitter.h"
#include "model/row.h"

#define CP_POOR_FIT 0.25 /* a fit with a larger median error gets a warning */

/* Why a parameter has its value. */
typedef enum {
    CP_FITTED,
    CP_HELD_UNSEEN,       /* no row depends on it */
    CP_HELD_UNDETERMINED, /* the rows cannot tell it from others, or give no reason to move it */
    CP_HELD_TOO_FEW_ROWS
} cp_verdict;

typedef struct {
    cp_profile profile; /* the caller fills in its name and its origin */
    cp_accuracy parent_error;
    cp_verdict verdicts[CP_MAX_PARAMETERS];
    bool kept_parent; /* the fit did no better on rows left out, so nothing was changed */
} cp_calibration;

/* Starts from the parent's values and frees at most one for each CP_ROWS_PER_PARAMETER rows. The
 * same observations give the same result, in any order. progress may be NULL, and is called only on
 * the caller's thread. */
cp_status cp_calibrate(const cp_profile *parent, const cp_observation *observations, size_t count,
                       const cp_progress *progress, cp_calibration *calibration, cp_error *err);

#endif

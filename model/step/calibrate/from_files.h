/* Calibrates the step model with files of measured runs. */
#ifndef COLLPLAN_MODEL_STEP_CALIBRATE_FROM_FILES_H
#define COLLPLAN_MODEL_STEP_CALIBRATE_FROM_FILES_H

#include "model/step/calibrate/validate.h"

#define CP_POOR_STEP_FIT 0.15 /* a median error */

/* Appends the rows of a file that give a time or a peak of memory. Their collectives are priced as
 * the platform runs them out of the box.
 *
 * If only is not NULL, rows that name another platform are counted in *others and left out.
 * Otherwise each row must name its own. */
cp_status cp_step_samples_load(const char *path, const cp_platform *only, cp_step_samples *samples,
                               size_t *others, cp_error *err);

typedef struct {
    cp_step_profiles profiles; /* those from first on are new */
    size_t first;
    cp_step_fold fold; /* behind their held-out errors */
    /* For each new profile, these are the errors of the shipped one that it started from, and those
     * of its own memory. They are NaN if no row gives such a figure. */
    cp_accuracy before[CP_MAX_STEP_PROFILES], memory[CP_MAX_STEP_PROFILES];
} cp_step_calibration;

/* Fits a profile for each stack in the files. It warns of rows of other platforms, and fails if
 * none remains or if a run is faster than the datasheet allows. On CP_OK the caller frees *result.
 */
cp_status cp_step_calibrate_files(const cp_platform *platform, const char *const *paths,
                                  size_t path_count, const cp_warnings *warnings,
                                  cp_step_calibration **result, cp_error *err);

#endif

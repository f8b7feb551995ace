/* Calibrates or verifies a platform's MoE fits with files of timings. */
#ifndef COLLPLAN_MODEL_MOE_CALIBRATE_FROM_FILES_H
#define COLLPLAN_MODEL_MOE_CALIBRATE_FROM_FILES_H

#include "model/moe/calibrate/check.h"

typedef struct {
    const cp_platform *platform;
    const char *profile;      /* "datasheet" leaves the platform's fits out; otherwise NULL */
    const char *const *paths; /* at least one; "-" is standard input */
    size_t path_count;
} cp_moe_files_request;

typedef struct {
    cp_moe_fits
        fits; /* the platform's own after verification, and the new ones after calibration */
    cp_moe_timings timings;
    cp_moe_check check; /* of those fits against those timings */

    /* Calibration scores each model shape with a fit that was made without it. There are no such
     * scores if the rows have only one shape. */
    cp_moe_scores held_out;
} cp_moe_files_result;

/* Both functions leave out the rows of other platforms, with a warning, and fail if none remains.
 * On CP_OK the caller calls cp_moe_files_result_free(). */

/* Fails unless some kernel has rows enough to fit. The caller saves the fits. A kernel that is
 * counted as failed was fitted poorly. */
cp_status cp_moe_calibrate_files(const cp_moe_files_request *request, const cp_warnings *warnings,
                                 cp_moe_files_result **result, cp_error *err);

/* CP_OK does not mean that every kernel passed. tolerance is a fraction. */
cp_status cp_moe_verify_files(const cp_moe_files_request *request, double tolerance,
                              const cp_warnings *warnings, cp_moe_files_result **result,
                              cp_error *err);

void cp_moe_files_result_free(cp_moe_files_result *result);

#endif

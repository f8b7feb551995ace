/* Calibrates or verifies a platform's exchange profiles with files of timings. */
#ifndef COLLPLAN_MODEL_EXCHANGE_CALIBRATE_FROM_FILES_H
#define COLLPLAN_MODEL_EXCHANGE_CALIBRATE_FROM_FILES_H

#include "model/exchange/calibrate/runs.h"

typedef struct {
    const cp_platform *platform;
    const char *profile;      /* "datasheet" leaves the platform's fits out; otherwise NULL */
    const char *const *paths; /* at least one; "-" is standard input */
    size_t path_count;
    bool refit;
    double tolerance; /* the largest median error that passes, as a fraction */
} cp_exchange_files_request;

typedef struct {
    cp_exchange_key key;
    cp_score score;
    cp_score held_out; /* after a refit, with each token count left out in turn; may have no rows */
    bool passed;
} cp_exchange_group;

typedef struct {
    cp_exchange_profiles *profiles;                  /* after any refit */
    cp_exchange_group groups[CP_EXCHANGE_KEY_COUNT]; /* those that have rows */
    size_t group_count;
    int failed_groups;
} cp_exchange_files_result;

/* It leaves out the rows of other platforms, with a warning, and fails if none remains. CP_OK does
 * not mean that every group passed. Whatever the outcome, the caller frees result->profiles. */
cp_status cp_exchange_check_files(const cp_exchange_files_request *request,
                                  const cp_warnings *warnings, cp_exchange_files_result *result,
                                  cp_error *err);

#endif

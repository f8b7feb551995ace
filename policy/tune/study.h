/* All that is known in one round of tuning: the job, the timings, and the model fitted to them. */
#ifndef COLLPLAN_POLICY_TUNE_STUDY_H
#define COLLPLAN_POLICY_TUNE_STUDY_H

#include "model/calibrate/from_logs/from_logs.h"
#include "policy/table/build/build.h"
#include "policy/tune/job.h"
#include "policy/tune/points.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    cp_table_request request; /* the caller's, with the library that the rows name */
    cp_tune_job *job;

    /* What the job already has: the request's settings, and those that every row shares and the
     * model does not know. */
    cp_run_settings_text settings;
    cp_measurement *rows; /* those of this platform, profile and library */
    size_t row_count;
    cp_run_settings_text *run_settings; /* the text of the rows' settings, for each run in a log */
    cp_points points;
    const cp_logs *logs;

    cp_calibration_result *fit; /* NULL if there are too few rows */
    cp_profile profile;         /* the fitted one, or else the one to start from */
    cp_platform platform;       /* the request's, with that profile alone */
    cp_policy policy;
    cp_tuning tuning;
} cp_study;

/* request describes the table to build; its measurements, nodes, margin and noise are not read. The
 * study borrows all that it is given, and sets a sweep's counts so that its step is a typical call,
 * in which every size has the same share. Whatever the outcome, the caller calls cp_study_free().
 */
cp_status cp_study_init(const cp_table_request *request, const cp_policy *policy, cp_tune_job *job,
                        const cp_logs *logs, cp_study *study, cp_error *err);
void cp_study_free(cp_study *study);

/* Whether runs that forced this algorithm and protocol gave wrong values, or failed twice and were
 * never timed. */
bool cp_is_barred(const cp_study *study, cp_candidate pick);

#endif

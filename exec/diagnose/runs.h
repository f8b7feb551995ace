/* Diagnoses every run in a set of logs and measurements, and compares the runs with one another. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_RUNS_H
#define COLLPLAN_EXEC_DIAGNOSE_RUNS_H

#include "exec/diagnose/fleet/fleet.h"

typedef struct {
    const cp_log_run *run;     /* NULL if the rows came from CSV */
    const cp_measurement *row; /* that of the smallest size; NULL if the run has no timings */
    cp_diagnosis diagnosis;

    cp_host_list hosts; /* empty if they are not known */
    cp_symptom symptom;
    size_t kind;       /* if it has timings */
    double peer_ratio; /* its time over the usual one of its kind, or NaN */
    bool only_behind;  /* it is slow beside its peers, though within the model's limits */
} cp_diagnosed_run;

/* Runs that are alike in collective, shape, library and settings. */
typedef struct {
    const cp_diagnosed_run *median; /* by busbw against the expected */
    size_t count, by_health[CP_WRONG + 1];
    double least_busbw, most_busbw;
} cp_run_kind;

typedef struct {
    cp_diagnosed_run *runs; /* those with timings come first */
    size_t count;
    size_t by_health[CP_WRONG + 1]; /* how many runs got each verdict */
    cp_run_kind *kinds;
    size_t kind_count;
    cp_fleet fleet;
} cp_diagnosed_runs;

/* Rows of other platforms, and runs of a collective that has no model, are left out with a warning.
 * It is an error if nothing remains, or if a row names an unknown profile.
 *
 * The result borrows the logs. On CP_OK the caller calls cp_diagnosed_runs_free(). */
cp_status cp_diagnose_runs(const cp_diagnose_request *request, const cp_logs *logs,
                           const cp_warnings *warnings, cp_diagnosed_runs *result,
                           cp_suspects *suspects, cp_error *err);
void cp_diagnosed_runs_free(cp_diagnosed_runs *result);

/* Fails with CP_ERR_FAILED, and says why, unless every run is healthy. */
cp_status cp_diagnosed_runs_check(const cp_diagnosed_runs *result, cp_error *err);

#endif

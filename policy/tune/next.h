/* Chooses the runs that are expected to save a job most. */
#ifndef COLLPLAN_POLICY_TUNE_NEXT_H
#define COLLPLAN_POLICY_TUNE_NEXT_H

#include "policy/tune/runs.h"
#include "policy/tune/verdict.h"

/* The lists hold rows without times, and may be NULL. */
typedef struct {
    size_t most;
    const cp_measurement_set *listed; /* the only runs that may be asked for */
    const cp_measurement_set *tried;  /* runs asked for before; those without a timing failed */
} cp_next_request;

typedef struct {
    cp_planned_runs runs;       /* none if no run is worth making; the caller frees the items */
    double expected_gain;       /* as a share of the step */
    double cluster_us, node_us; /* one after another, and the same times their nodes */
} cp_next_runs;

/* Appends the rows of a file of runs to a set. */
cp_status cp_load_runs(const char *path, cp_measurement_set *set, cp_error *err);

cp_status cp_choose_runs(const cp_tune_verdict *verdict, const cp_next_request *request,
                         cp_next_runs *next, cp_error *err);

#endif

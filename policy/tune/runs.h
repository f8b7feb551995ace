/* The runs that tuning asks for. */
#ifndef COLLPLAN_POLICY_TUNE_RUNS_H
#define COLLPLAN_POLICY_TUNE_RUNS_H

#include "model/predict.h"

/* Each size is timed over this many calls, after so many that warm it up. */
#define CP_TIMED_CALLS 20
#define CP_WARM_UP_CALLS 5

/* A row of the measurement format that has no time yet. */
typedef struct {
    cp_shape shape;
    cp_collective collective;
    const char *algorithm, *protocol; /* static text; "default" if it is not forced */
    int channels;                     /* an upper limit, or CP_CHANNELS_LIBRARY */
    uint64_t bytes;
    cp_run_settings_text settings; /* in canonical form */

    double cluster_us; /* how long it should hold its nodes, with its share of the start-up */
} cp_planned_run;

/* Runs that differ only in size are neighbours, smallest first. The list starts zeroed, and its
 * owner frees items. */
typedef struct {
    cp_planned_run *items;
    size_t count, capacity;
} cp_planned_runs;

#endif

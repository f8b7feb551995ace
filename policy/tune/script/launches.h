/* The lines of a job script that each start the benchmark once. Private to this folder. */
#ifndef COLLPLAN_POLICY_TUNE_SCRIPT_LAUNCHES_H
#define COLLPLAN_POLICY_TUNE_SCRIPT_LAUNCHES_H

#include "policy/tune/script/script.h"

/* The time limit of a sweep that shows which protocols NCCL takes to be safe. */
#define CP_SWEEP_SECONDS 180

typedef struct {
    int nodes;
    double seconds; /* if every launch were to hang */
} cp_allocation;

/* Writes calls of the function `measure` in the benchmark's .bash file. There must be runs. */
cp_status cp_write_launches(const cp_script_request *request, const cp_planned_runs *runs,
                            FILE *stream, cp_allocation *allocation, cp_error *err);

#endif

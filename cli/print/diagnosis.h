/* How diagnoses are printed. */
#ifndef COLLPLAN_CLI_PRINT_DIAGNOSIS_H
#define COLLPLAN_CLI_PRINT_DIAGNOSIS_H

#include "base/output/output.h"
#include "exec/diagnose/job/job.h"
#include "exec/diagnose/runs.h"

/* Opens a table with one paragraph on several runs. Other formats get nothing. */
void cli_print_runs_verdict(cp_output *out, const cp_diagnosed_runs *result);

/* The table format tells of a few runs in prose, and of many only what matters most, unless all is
 * set. JSON has the parts "runs", "causes", "findings", "pairs", "hosts" and "next_runs", and CSV
 * has only the first of them. */
cp_status cli_print_diagnoses(cp_output *out, const cp_diagnosed_runs *result,
                              const cp_job_diagnosis *job, bool all, cp_error *err);

#endif

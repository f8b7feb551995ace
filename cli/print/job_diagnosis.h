/* How the diagnosis of a job's log is printed. Both functions print nothing if there is no job. */
#ifndef COLLPLAN_CLI_PRINT_JOB_DIAGNOSIS_H
#define COLLPLAN_CLI_PRINT_JOB_DIAGNOSIS_H

#include "base/output/output.h"
#include "exec/diagnose/job/job.h"

/* Opens a table with one paragraph. Other formats get nothing. */
void cli_print_job_verdict(cp_output *out, const cp_job_diagnosis *job);

/* A table tells of the faults and facts in prose. JSON has the parts "job", "job_faults" and
 * "job_facts", and CSV has none of them. */
void cli_print_job(cp_output *out, const cp_job_diagnosis *job);

#endif

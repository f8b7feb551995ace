/* A request to compare two sets of runs, and its answer. */
#ifndef COLLPLAN_API_COMPARE_H
#define COLLPLAN_API_COMPARE_H

#include "api/context.h"
#include "base/output/output.h"
#include "policy/compare/effect.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    cp_lease lease;
    cp_logs before, after;
    cp_workload workload; /* without a name if there is none */

    cp_run_comparison runs;
    cp_workload_effect effect;
    cp_runs_verdict verdict;
} cp_compare_job;

/* Compares two sides, each of which is a file, a folder of files or "-". It reads the options
 * `tolerance`, `allow-missing`, `workload`, `job-nodes`, `steps` and `platform`, and those of
 * cp_read_logs(). Whatever the outcome, the caller calls cp_compare_job_free(). */
cp_status cp_compare_job_run(cp_context *context, const cp_options *options, const char *before,
                             const char *after, cp_workload_reader *read_workload,
                             cp_compare_job *job, cp_error *err);
void cp_compare_job_free(cp_compare_job *job);

/* Gives the verdict and its reason, as a sentence without a full stop. */
cp_phrase cp_compare_headline(const cp_compare_job *job);

/* Writes the parts `summary`, `workload`, `differences`, `failures`, `cases` and `calls`. */
void cp_write_comparison(cp_output *out, const cp_compare_job *job);

#endif

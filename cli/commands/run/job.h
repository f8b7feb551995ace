/* A job on a backend as the command line describes it, for `run` and `verify --backend`. */
#ifndef COLLPLAN_CLI_COMMANDS_RUN_JOB_H
#define COLLPLAN_CLI_COMMANDS_RUN_JOB_H

#include "cli/commands/run/options.h"
#include "cli/rules.h"
#include "exec/probe/probe.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    const cli_args *args;
    cli_run_request request;
    cli_policy policy;
    cp_runner *runner;
    cp_world world;
    cli_cluster cluster; /* its platform is NULL if none was named or needed */
    cp_sweep sweep;
    char source[80]; /* for the measurement column */

    size_t timed, wrong;
    cp_error first_wrong, last_refusal;
} cli_run;

/* Reads the options and starts the ranks. Unless job->roster.rank is then 0, another process is in
 * charge. Whatever the outcome, the caller calls cli_run_end(). */
cp_status cli_run_start(const cli_args *args, cli_run_purpose purpose, cli_run *job, cp_error *err);

cp_status cli_run_probe(cli_run *job, cp_probe *probe, cp_error *err);

/* Fills in the sweep, after probing the machine if a platform is needed and none was named. */
cp_status cli_run_plan(cli_run *job, cp_error *err);

/* Runs a case that stands at index in the sweep. Shows progress, warns of refusals, and keeps
 * wrong results in mind for the end. */
cp_status cli_run_measure(cli_run *job, size_t index, const cp_case *call, cp_result *result,
                          cp_error *err);

/* A timed result as a measurement. It borrows from both. */
cp_measurement cli_run_measurement(const cli_run *job, const cp_result *result);

/* Returns status if that is a failure. Otherwise fails if a result was wrong, if every case was
 * refused, or if the ranks ended badly. */
cp_status cli_run_end(cli_run *job, cp_status status, cp_error *err);

static inline bool cli_was_timed(const cp_result *result)
{
    return !*result->outcome.refusal && result->mismatches.count == 0;
}

#endif

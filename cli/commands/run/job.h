/* The benchmark that the command line describes, for `run` and `verify --backend`. */
#ifndef COLLPLAN_CLI_COMMANDS_RUN_JOB_H
#define COLLPLAN_CLI_COMMANDS_RUN_JOB_H

#include "cli/commands/run/options.h"
#include "cli/rules.h"

/* A benchmark and all that it borrows. It points into itself, so it must not be copied. */
typedef struct {
    cli_run_request request;
    cp_loaded_policy policy;
    cp_platform *platform; /* NULL without -p */
    cp_benchmark benchmark;
} cli_run;

/* Reads the options and starts the benchmark. Whatever the outcome, the caller then calls
 * cli_run_end(), which returns what cp_benchmark_end() does. */
cp_status cli_run_start(const cli_args *args, cli_run_purpose purpose, cli_run *job, cp_error *err);
cp_status cli_run_end(cli_run *job, cp_status status, cp_error *err);

#endif

/* The options that `run` and `verify --backend` share. */
#ifndef COLLPLAN_CLI_COMMANDS_RUN_OPTIONS_H
#define COLLPLAN_CLI_COMMANDS_RUN_OPTIONS_H

#include "base/settings.h"
#include "cli/options.h"
#include "exec/run/runner.h"
#include "exec/run/sweep.h"

/* -r, -n, -c and the choice. verify has its own table of these, which also describe logs. */
extern const cli_option cli_run_subject_options[];
extern const cli_option cli_run_options[];

typedef enum {
    CLI_TO_RUN,
    CLI_TO_VERIFY /* by default every algorithm, at fewer sizes, with the profiler on */
} cli_run_purpose;

/* It points into itself, so it must not be copied. */
typedef struct {
    cli_run_purpose purpose;
    const char *backend_name;
    char modules[CP_SETTING_MAX_VALUE + 1];
    cp_runner_options runner;
    cp_sweep_request sweep;
    cp_method method;
    int nodes; /* 0: not stated */
} cli_run_request;

/* Also loads the backend. */
cp_status cli_read_run_request(const cli_args *args, cli_run_purpose purpose,
                               cli_run_request *request, cp_error *err);

#endif

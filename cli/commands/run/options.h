/* The options that `run` and `verify --backend` share. */
#ifndef COLLPLAN_CLI_COMMANDS_RUN_OPTIONS_H
#define COLLPLAN_CLI_COMMANDS_RUN_OPTIONS_H

#include "base/settings.h"
#include "cli/options.h"
#include "exec/benchmark/benchmark.h"

/* The first table has -r, -n, -c and the choice of algorithm. verify has a table of its own for
 * those, since there they also describe logs. */
extern const cli_option cli_run_subject_options[];
extern const cli_option cli_run_options[];

typedef enum {
    CLI_TO_RUN,
    CLI_TO_VERIFY /* by default every algorithm, at fewer sizes, with the profiler on */
} cli_run_purpose;

/* It points into itself, so it must not be copied. */
typedef struct {
    cp_benchmark_request benchmark;
    char modules[CP_SETTING_MAX_VALUE + 1];
    int nodes; /* 0: not stated */
} cli_run_request;

/* Reads all but the platform and the rules, and loads the backend. */
cp_status cli_read_run_request(const cli_args *args, cli_run_purpose purpose,
                               cli_run_request *request, cp_error *err);

#endif

/* The files of timings that commands read: measurement CSV and logs, in any mix. */
#ifndef COLLPLAN_CLI_INPUTS_H
#define COLLPLAN_CLI_INPUTS_H

#include "api/logs.h"
#include "cli/args.h"
#include "policy/workload/workload.h"

/* These options give what a log may not tell: -c, -n, -r, --groups, --algorithm, --protocol,
 * --channels, --settings. */
extern const cli_option cli_log_options[];

/* A command whose -n and so on mean something else has these instead: --log-collective, --log-nodes
 * and so on. */
extern const cli_option cli_prefixed_log_options[];

/* Loads the operands as cp_read_logs() does, for a command that has cli_log_options. */
cp_status cli_load_logs(const cli_args *args, const cp_platform *platform, cp_screening screening,
                        cp_logs *logs, cp_error *err);

/* Loads --workload with its --layout, and reads --steps if it is given. Whatever the outcome, the
 * caller frees the workload, which starts zeroed. */
cp_status cli_load_workload(const cli_args *args, cp_workload *workload, int *steps, cp_error *err);

#endif

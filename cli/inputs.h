/* The files of timings that commands read: measurement CSV and logs, in any mix. */
#ifndef COLLPLAN_CLI_INPUTS_H
#define COLLPLAN_CLI_INPUTS_H

#include "cli/args.h"
#include "hwdb/logs/load.h"

/* These options give what a log may not tell: -c, -n, -r, --groups, --algorithm, --protocol,
 * --channels. */
extern const cli_option cli_log_options[];

/* A command whose -n and so on mean something else has these instead: --log-collective, --log-nodes
 * and so on. */
extern const cli_option cli_prefixed_log_options[];

typedef enum {
    CLI_EVERY_RUN,    /* the caller looks at each run's state */
    CLI_MEASUREMENTS, /* warns of each run that went wrong, and fails if a file has no other */
    CLI_TUNING_DATA   /* as CLI_MEASUREMENTS, and leaves out the stalls and warm-up rows of logs */
} cli_input_use;

/* Loads the files, with the options of whichever table above the command has, and --library.
 * platform may be NULL. logs starts zeroed; whatever the outcome, the caller frees it. */
cp_status cli_load_logs(const cli_args *args, const char *const *paths, size_t count,
                        const cp_platform *platform, cli_input_use use, cp_logs *logs,
                        cp_error *err);

/* Warns of each run from first on that went wrong. Unless there is anything else to go on, the last
 * one is an error instead. */
cp_status cli_check_runs(const cp_logs *logs, size_t first, bool anything, cp_error *err);

/* Warns of each link test, for a command that has no use for them. */
void cli_ignore_link_tests(const cp_logs *logs);

#endif

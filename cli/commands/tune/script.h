/* `collplan tune --script`: the next runs as a job to submit. */
#ifndef COLLPLAN_CLI_COMMANDS_TUNE_SCRIPT_H
#define COLLPLAN_CLI_COMMANDS_TUNE_SCRIPT_H

#include "cli/options.h"
#include "policy/tune/runs.h"

extern const cli_option cli_script_options[];

/* Whether any of those options was given. */
bool cli_wants_script(const cli_args *args);

/* Writes the script to standard output. */
cp_status cli_write_script(const cli_args *args, const cp_platform *platform,
                           const cp_planned_runs *runs, cp_error *err);

#endif

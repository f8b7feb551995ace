/* `collplan diagnose --schedule`: the runs that test a fleet. */
#ifndef COLLPLAN_CLI_COMMANDS_DIAGNOSE_SCHEDULE_H
#define COLLPLAN_CLI_COMMANDS_DIAGNOSE_SCHEDULE_H

#include "cli/options.h"

extern const cli_option cli_schedule_options[];

/* Whether any of those options was given. */
bool cli_wants_schedule(const cli_args *args);

/* Writes the schedule, or its job script, to standard output. */
cp_status cli_write_schedule(const cli_args *args, cp_error *err);

#endif

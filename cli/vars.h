/* The settings of one run of the program. */
#ifndef COLLPLAN_CLI_VARS_H
#define COLLPLAN_CLI_VARS_H

#include "api/request.h"
#include "cli/args.h"

#define cli_vars_load(args, vars, err) cp_read_settings(&(args)->options, vars, err)

/* Warns of each COLLPLAN_ variable that is not a setting. */
void cli_vars_warn(void);

#endif

/* The settings of one run of the program. */
#ifndef COLLPLAN_CLI_VARS_H
#define COLLPLAN_CLI_VARS_H

#include "base/settings.h"
#include "cli/args.h"

/* Reads the config file, the environment and the command's flags. On CP_OK the caller frees *vars
 * with cp_settings_free(). */
cp_status cli_vars_load(const cli_args *args, cp_settings **vars, cp_error *err);

/* Warns of each COLLPLAN_ variable that is not a setting. */
void cli_vars_warn(void);

#endif

/* `calibrate`, when its files hold measured training steps. */
#ifndef COLLPLAN_CLI_COMMANDS_CALIBRATE_STEPS_H
#define COLLPLAN_CLI_COMMANDS_CALIBRATE_STEPS_H

#include "cli/args.h"

/* Tells whether --training was given, or a file has the header of measured steps. */
bool cli_has_step_timings(const cli_args *args);

cp_status cli_calibrate_steps(const cli_args *args, cp_error *err);

#endif

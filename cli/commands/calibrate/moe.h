/* `calibrate` and `verify`, when their files hold timings of MoE layers. */
#ifndef COLLPLAN_CLI_COMMANDS_CALIBRATE_MOE_H
#define COLLPLAN_CLI_COMMANDS_CALIBRATE_MOE_H

#include "cli/args.h"

#define CLI_MOE_INPUT_OPTION                                                                       \
    {                                                                                              \
        "moe", NULL, "the files time MoE layers; needed only for a pipe", 0, false                 \
    }

/* Tells whether --moe was given, or a file has the header of MoE timings. */
bool cli_has_moe_timings(const cli_args *args);

cp_status cli_calibrate_moe(const cli_args *args, cp_error *err);

/* Fails if a kernel's median error is beyond the tolerance. */
cp_status cli_verify_moe(const cli_args *args, double tolerance, cp_error *err);

#endif

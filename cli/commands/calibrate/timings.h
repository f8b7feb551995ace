/* What `calibrate` and `verify` share for files that time something other than collectives. */
#ifndef COLLPLAN_CLI_COMMANDS_CALIBRATE_TIMINGS_H
#define COLLPLAN_CLI_COMMANDS_CALIBRATE_TIMINGS_H

#include "cli/args.h"

/* Tells whether the switch was given, or is_file holds of one of the operands. */
bool cli_has_timings(const cli_args *args, const char *option, bool (*is_file)(const char *path));

/* Fails at the first option that is not usable. what is the kind of timings, for the message. */
cp_status cli_refuse_other_options(const cli_args *args, const char *const *usable, size_t count,
                                   const char *what, cp_error *err);

/* Refuses the options that only collectives have. option is the kind's own switch, and what is its
 * name in messages. */
cp_status cli_check_timing_options(const cli_args *args, const char *option, const char *what,
                                   cp_error *err);

#endif

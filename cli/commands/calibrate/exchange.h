/* `calibrate` and `verify`, when their files hold timings of exchanges. */
#ifndef COLLPLAN_CLI_COMMANDS_CALIBRATE_EXCHANGE_H
#define COLLPLAN_CLI_COMMANDS_CALIBRATE_EXCHANGE_H

#include "cli/args.h"

#define CLI_EXCHANGE_INPUT_OPTION                                                                  \
    {                                                                                              \
        "exchange", NULL, "the files time exchanges; needed only for a pipe", 0, false             \
    }

/* Tells whether --exchange was given, or a file has the header of exchange timings. */
bool cli_has_exchange_timings(const cli_args *args);

cp_status cli_calibrate_exchanges(const cli_args *args, cp_error *err);

/* Fails if a kernel's median error is beyond the tolerance. */
cp_status cli_verify_exchanges(const cli_args *args, double tolerance, cp_error *err);

#endif

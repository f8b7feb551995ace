/* What --profile and --library mean for rows that were measured. */
#ifndef COLLPLAN_CLI_ROW_CONTEXT_H
#define COLLPLAN_CLI_ROW_CONTEXT_H

#include "cli/args.h"
#include "model/row.h"

/* --profile takes the place of each row's own, while --library is only for rows that name none. A
 * row without an algorithm ran the platform's default. */
cp_status cli_read_row_context(const cli_args *args, const cp_platform *platform,
                               cp_row_context *context, cp_error *err);

#endif

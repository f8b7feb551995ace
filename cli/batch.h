/* The --batch of every command that has one. */
#ifndef COLLPLAN_CLI_BATCH_H
#define COLLPLAN_CLI_BATCH_H

#include "api/batch/batch.h"
#include "cli/args.h"

/* Prints a row for each row of the file that --batch names, as CSV unless --format says otherwise.
 * With --score it prints the errors of each group of rows instead. */
cp_status cli_run_batch(const cli_args *args, const cp_batch_kind *kind, cp_error *err);

#endif

/* A sweep as nccl-tests prints it, so that scripts written for that can read it. What nccl-tests
 * lacks, such as the spread, follows each table as comments. */
#ifndef COLLPLAN_CLI_PRINT_RUN_TABLE_H
#define COLLPLAN_CLI_PRINT_RUN_TABLE_H

#include "cli/commands/run/job.h"
#include "cli/print/run_rows.h"

/* Runs each case out of place and in place, and also gives the results to file. */
cp_status cli_run_tables(cli_run *job, cli_run_file *file, cp_error *err);

#endif

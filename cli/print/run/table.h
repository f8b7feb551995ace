/* Prints a sweep as nccl-tests does, so that scripts written for that can read it. What nccl-tests
 * lacks, such as the spread, follows each table as comments. */
#ifndef COLLPLAN_CLI_PRINT_RUN_TABLE_H
#define COLLPLAN_CLI_PRINT_RUN_TABLE_H

#include "exec/benchmark/results.h"

/* Runs the planned benchmark, and prints a table for each series as its results arrive. file is
 * passed on to cp_benchmark_run(). */
cp_status cli_run_tables(cp_benchmark *benchmark, cp_results_file *file, cp_error *err);

#endif

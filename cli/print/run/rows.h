/* Prints a sweep as rows of the measurement format, in CSV or JSON. */
#ifndef COLLPLAN_CLI_PRINT_RUN_ROWS_H
#define COLLPLAN_CLI_PRINT_RUN_ROWS_H

#include "exec/benchmark/results.h"

/* Runs the planned benchmark, and prints each row as it arrives. It stops early if out has failed,
 * which closing out then reports. file is passed on to cp_benchmark_run(). */
cp_status cli_run_rows(cp_output *out, cp_benchmark *benchmark, cp_results_file *file,
                       cp_error *err);

#endif

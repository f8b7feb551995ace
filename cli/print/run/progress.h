/* A benchmark's progress on standard error. */
#ifndef COLLPLAN_CLI_PRINT_RUN_PROGRESS_H
#define COLLPLAN_CLI_PRINT_RUN_PROGRESS_H

#include "exec/benchmark/benchmark.h"

/* On a terminal each line replaces the one before. Elsewhere only an occasional one is printed. */
extern const cp_progress cli_progress;

#endif

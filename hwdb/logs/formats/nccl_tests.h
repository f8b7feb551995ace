/* What the two formats of nccl-tests share. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_FORMATS_NCCL_TESTS_H
#define COLLPLAN_HWDB_LOGS_FORMATS_NCCL_TESTS_H

#include "hwdb/logs/raw_run.h"

/* Whether text names a benchmark, such as "/opt/all_reduce_perf"; if so, sets program. */
bool cp_nccl_tests_program(const char *text, char program[CP_PROGRAM_NAME_SIZE]);

#endif

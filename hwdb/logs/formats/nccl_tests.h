/* What the two formats of nccl-tests share. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_FORMATS_NCCL_TESTS_H
#define COLLPLAN_HWDB_LOGS_FORMATS_NCCL_TESTS_H

#include "hwdb/logs/raw_run.h"

/* Whether text names a benchmark, such as "/opt/all_reduce_perf"; if so, sets program. */
bool cp_nccl_tests_program(const char *text, char program[CP_PROGRAM_NAME_SIZE]);

/* A way of running: its key as a setting, its flags, and its names in the text and in the JSON. */
typedef struct {
    const char *key, *flag, *long_flag;
    const char *label, *json_key; /* or NULL */
} cp_nccl_tests_option;

/* Returns NULL after the last. */
const cp_nccl_tests_option *cp_nccl_tests_option_at(size_t index);

/* Records an option's value, unless that is negative. */
void cp_nccl_tests_set(const cp_nccl_tests_option *option, int value, size_t line,
                       cp_log_facts *facts);

/* Reads one argument of the benchmark, whose value may be the next. */
void cp_nccl_tests_read_argument(const char *argument, const char *next, size_t line,
                                 cp_log_facts *facts);

#endif

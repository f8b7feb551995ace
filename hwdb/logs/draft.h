/* A run as its log gives it, before anything is worked out. Private to this folder: text.c and
 * json.c write drafts, and accept.c turns them into measurements. */
#ifndef COLLPLAN_HWDB_LOGS_DRAFT_H
#define COLLPLAN_HWDB_LOGS_DRAFT_H

#include "base/lines.h"
#include "hwdb/logs/load.h"
#include "hwdb/logs/rank_list.h"
#include "hwdb/logs/row.h"

/* Starts zeroed. */
typedef struct {
    size_t line;
    char program[32];  /* "all_reduce", from "all_reduce_perf" */
    bool program_sure; /* the benchmark said so itself; else a command line did */
    int version;       /* NCCL's code, such as 22803, or 0 */
    int jobs, footers; /* benchmarks that started, and that finished */
    bool failed_check; /* a footer counts wrong values */
    cp_log_columns columns;
    cp_rank_list roster;
    cp_clues clues;
    cp_log_row *rows;
    size_t row_count, row_capacity;
} cp_raw_run;

/* One file on its way into logs. */
typedef struct {
    const char *file;
    const cp_log_options *options;
    cp_logs *logs;
    size_t first_run; /* of this file */
} cp_log_file;

cp_status cp_raw_run_add_row(cp_raw_run *draft, const cp_log_row *row, cp_error *err);
void cp_raw_run_clear(cp_raw_run *draft);

/* Whether text names a benchmark, such as "/opt/all_reduce_perf"; if so, sets program. */
bool cp_find_program(const char *text, char *program, size_t size);

/* Passes "file:line: message" to the options' listener. */
void cp_log_file_warn(const cp_log_file *intake, size_t line, const char *format, ...)
    CP_PRINTF(3, 4);

/* Each reads the rest of a file. The first stops before the header of measurement CSV. */
cp_status cp_read_text_log(cp_lines *lines, const cp_log_file *intake, cp_error *err);
cp_status cp_read_json_log(cp_lines *lines, const cp_log_file *intake, cp_error *err);

/* Appends the run and its rows to the logs. */
cp_status cp_accept_draft(const cp_log_file *intake, cp_raw_run *draft, cp_error *err);
cp_status cp_accept_link_test(cp_logs *logs, const cp_link_test *test, cp_error *err);

/* Sets the collective, ranks, nodes and groups of *common, or else the state and problem of *run.
 * Fails if that takes an option. */
cp_status cp_infer_shape(const cp_log_file *intake, cp_raw_run *draft, cp_log_run *run,
                         cp_measurement *common, cp_error *err);

#endif

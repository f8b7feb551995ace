/* The steps by which one file is added to the logs. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_LOG_FILE_H
#define COLLPLAN_HWDB_LOGS_LOG_FILE_H

#include "base/lines.h"
#include "hwdb/logs/load.h"
#include "hwdb/logs/raw_run.h"

typedef struct {
    const char *name;
    const cp_log_options *options;
    cp_log_option_names option_names; /* the options' own, with none left NULL */
    cp_logs *logs;
    size_t first_run; /* the index in logs of this file's first run */
} cp_log_file;

/* Hands "file:line: message" to the options' warnings. */
void cp_log_file_warn(const cp_log_file *file, size_t line, const char *format, ...)
    CP_PRINTF(3, 4);

/* Reads the tables in a text log, up to the end of the file or to a line that opens a document such
 * as measurement CSV. It leaves that line to be read again, and sets *document to its format, or
 * else to NULL. */
cp_status cp_read_text_log(cp_lines *lines, const cp_log_file *file, const cp_log_format **document,
                           cp_error *err);

/* These append a run with its rows, or a link test, to the logs. */
cp_status cp_accept_run(const cp_log_file *file, cp_raw_run *raw, cp_error *err);
cp_status cp_accept_link_test(cp_logs *logs, const cp_link_test *test, cp_error *err);

/* Appends a run for a file without results, or fails if the options do not allow that. */
cp_status cp_accept_silent_run(const cp_log_file *file, const char *problem, cp_error *err);

/* Sets the collective, ranks, nodes and groups of *common, or else the state and problem of *run.
 * Fails if that takes an option that was not given. */
cp_status cp_infer_shape(const cp_log_file *file, cp_raw_run *raw, cp_log_run *run,
                         cp_measurement *common, cp_error *err);

#endif

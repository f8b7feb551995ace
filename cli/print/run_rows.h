/* Results as rows of the measurement format, and the file from which a sweep can resume. */
#ifndef COLLPLAN_CLI_PRINT_RUN_ROWS_H
#define COLLPLAN_CLI_PRINT_RUN_ROWS_H

#include "cli/commands/run/job.h"

/* A case that was refused or wrong gets no row. */
void cli_begin_run_rows(cp_output *out);
void cli_print_run_row(cp_output *out, const cli_run *job, const cp_result *result);

/* The file is always whole: it is replaced as rows come, at most once a second. Starts zeroed,
 * and without a path does nothing. */
typedef struct {
    const char *path;
    char *text;
    size_t length;
    bool unsaved;
    double saved_us;
} cli_run_file;

/* Keeps the rows that the file has, if it exists, and takes their cases out of the job's sweep. */
cp_status cli_run_file_resume(cli_run_file *file, cli_run *job, cp_error *err);

cp_status cli_run_file_add(cli_run_file *file, const cli_run *job, const cp_result *result,
                           cp_error *err);

/* Saves and frees. Returns status if that is a failure, and otherwise whether saving worked. */
cp_status cli_run_file_close(cli_run_file *file, cp_status status, cp_error *err);

#endif

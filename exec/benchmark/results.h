/* A benchmark's results as rows of the measurement format, and the file of such rows from which an
 * interrupted sweep can resume. */
#ifndef COLLPLAN_EXEC_BENCHMARK_RESULTS_H
#define COLLPLAN_EXEC_BENCHMARK_RESULTS_H

#include "base/output/output.h"
#include "exec/benchmark/benchmark.h"

/* Converts a result to a measurement of its median time. The measurement borrows from both. */
cp_measurement cp_result_measurement(const cp_benchmark *benchmark, const cp_result *result);

/* These write a list with the measurement format's columns, followed by details of the run. A case
 * that was refused or wrong gets no row. */
void cp_begin_result_rows(cp_output *out);
void cp_write_result_row(cp_output *out, const cp_benchmark *benchmark, const cp_result *result);

typedef struct {
    char *text;
    size_t length, capacity;
} cp_results_text;

/* The file on disk is always whole: it is replaced as rows come, at most once a second. Runs that
 * resume may share it, as each adds its rows to what the file then holds, under a lock. The caller
 * sets the path and zeroes the rest. */
struct cp_results_file {
    const char *path;
    const char *writer;    /* what messages call the program that writes such files */
    cp_results_text rows;  /* with a header; if it resumed, only those not yet saved */
    size_t needed_columns; /* the rows have nothing to say in later ones */
    bool resumed, unsaved;
    double saved_us;
};

/* Keeps the rows that the file has, if it exists, and takes their cases out of the planned sweep.
 */
cp_status cp_results_file_resume(cp_results_file *file, cp_benchmark *benchmark, cp_error *err);

/* Adds a row for the result if it was timed. */
cp_status cp_results_file_add(cp_results_file *file, const cp_benchmark *benchmark,
                              const cp_result *result, cp_error *err);

/* Saves what is unsaved and frees the text. If status is a failure it is returned, and a failure to
 * save is only a warning. */
cp_status cp_results_file_close(cp_results_file *file, const cp_warnings *warnings,
                                cp_status status, cp_error *err);

#endif

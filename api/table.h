/* A request to build a tuner table, and the rows that say what it should gain. */
#ifndef COLLPLAN_API_TABLE_H
#define COLLPLAN_API_TABLE_H

#include "api/context.h"
#include "api/logs.h"
#include "api/request.h"
#include "base/output/output.h"
#include "policy/table/build/build.h"
#include "policy/table/foreign/foreign.h"

/* Reads a list option such as 2,4,16-32. The list is empty if the option is absent. */
cp_status cp_option_spans(const cp_options *options, const char *name, int max, cp_spans *spans,
                          cp_error *err);

/* Reads "3%" or "0.03". A bare number from 1 up could mean either, so it is refused. */
cp_status cp_option_share(const cp_options *options, const char *name, double *share,
                          cp_error *err);

/* A request with all that it borrows. It points into itself, so it must not be copied. */
typedef struct {
    cp_table_request request;
    cp_lease lease;
    cp_loaded_policy policy;
    cp_logs logs;
    cp_baseline baseline;
    cp_table decisions; /* the baseline's, if it is a file or a plugin */
    double margin, noise;
    const char **texts; /* holds the request's lists, one after another */
    size_t text_count;
} cp_table_job;

/* Reads the options of `table build`, and the files of `measurements` followed by more_files. It
 * borrows both. ask_plugin is cp_table_from_plugin(), or NULL for a caller that may not start a
 * process. Whatever the outcome, the caller calls cp_table_job_free(). */
cp_status cp_read_table_job(cp_context *context, const cp_options *options,
                            const char *const *more_files, size_t more_count,
                            cp_table_reader *ask_plugin, cp_table_job *job, cp_error *err);
void cp_table_job_free(cp_table_job *job);

typedef struct {
    const char *const *more_files;
    size_t more_count;
    cp_table_reader *ask_plugin;
    cp_screening screening;
} cp_table_inputs;

/* Does the same for a request that need not name an output. */
cp_status cp_read_table_inputs(cp_context *context, const cp_options *options,
                               const cp_table_inputs *inputs, cp_table_job *job, cp_error *err);

/* Writes the record "table", which has the file, its size, its digest and, if the file is a
 * packed plugin, its next tuner. */
void cp_write_table_summary(cp_output *out, const char *path, const cp_table *table);

/* Writes the list "expected_gain", with a row for each collective. */
void cp_write_table_gains(cp_output *out, const cp_table_summary *summary);

#endif

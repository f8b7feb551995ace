#include "hwdb/logs/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cp_status cp_raw_run_add_row(cp_raw_run *draft, const cp_log_row *row, cp_error *err)
{
    if (draft->row_count == CP_MAX_RUN_ROWS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d rows in one run",
                       CP_MAX_RUN_ROWS);
    if (draft->row_count == draft->row_capacity) {
        const size_t capacity = draft->row_capacity ? 2 * draft->row_capacity : 64;
        cp_log_row *rows = realloc(draft->rows, capacity * sizeof *rows);

        if (!rows)
            return cp_out_of_memory(err);
        draft->rows = rows;
        draft->row_capacity = capacity;
    }
    draft->rows[draft->row_count++] = *row;
    return CP_OK;
}

void cp_raw_run_clear(cp_raw_run *draft)
{
    free(draft->rows);
    cp_rank_list_free(&draft->roster);
    memset(draft, 0, sizeof *draft);
}

bool cp_find_program(const char *text, char *program, size_t size)
{
    /* A name comes before any that it ends with. */
    static const char *const names[] = {"all_reduce", "all_gather", "reduce_scatter", "broadcast",
                                        "alltoallv",  "alltoall",   "sendrecv",       "hypercube",
                                        "reduce",     "scatter",    "gather"};

    for (const char *end = text; (end = strstr(end, "_perf")); end++) {
        for (size_t i = 0; i < CP_COUNT(names); i++) {
            const size_t length = strlen(names[i]);

            if ((size_t)(end - text) >= length && memcmp(end - length, names[i], length) == 0) {
                (void)snprintf(program, size, "%s", names[i]);
                return true;
            }
        }
    }
    return false;
}

void cp_log_file_warn(const cp_log_file *intake, size_t line, const char *format, ...)
{
    cp_error note;
    va_list arguments;

    if (!intake->options->warn)
        return;
    va_start(arguments, format);
    (void)vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    cp_error_locate(&note, "%s:%zu", intake->file, line);
    intake->options->warn(intake->options->context, note.message);
}

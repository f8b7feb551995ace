/* Results as an aligned table for people, or as CSV or JSON for scripts, in bounded memory.
 *
 * An output is one list of rows, or several parts that each have a key. In JSON the first is an
 * array of objects, and the second is an object of the parts. In CSV each part has its own header
 * and follows a blank line. A failure is kept until cp_output_close(), which reports it. */
#ifndef COLLPLAN_BASE_OUTPUT_OUTPUT_H
#define COLLPLAN_BASE_OUTPUT_OUTPUT_H

#include <stdio.h>

#include "base/output/cell.h"

typedef enum {
    CP_FORMAT_TABLE,
    CP_FORMAT_CSV,
    CP_FORMAT_JSON
} cp_format;

cp_status cp_parse_format(const char *text, cp_format *format, cp_error *err);

typedef struct {
    const char *key;   /* snake_case, ending in the unit if it has one; NULL: in tables only */
    const char *title; /* NULL: in CSV and JSON only */
} cp_column;

typedef struct {
    cp_column column;
    cp_cell cell;
} cp_field;

typedef struct cp_output cp_output;

/* Starts an output on a stream, which the caller still owns and closes. */
cp_status cp_output_open(FILE *stream, cp_format format, cp_output **out, cp_error *err);

/* Starts an output that is one HTML page. It shows all that a table would, so its format is
 * CP_FORMAT_TABLE. */
cp_status cp_output_open_page(FILE *stream, const char *title, cp_output **out, cp_error *err);
bool cp_output_is_page(const cp_output *out);

/* Opens an output that hands each row that CSV would have to a function. Once that returns false,
 * the output has failed. */
typedef bool cp_row_function(void *context, const cp_column *columns, const cp_cell *cells,
                             size_t count);
cp_status cp_output_open_callback(cp_row_function *take_row, void *context, cp_output **out,
                                  cp_error *err);

/* Ends any list of a page, and returns the stream for markup of the caller's own. */
FILE *cp_output_markup(cp_output *out);

/* Finishes, flushes and frees the output. Fails if any of it could not be written. */
cp_status cp_output_close(cp_output *out, cp_error *err);

cp_format cp_output_format(const cp_output *out);

/* Writes out the CSV or JSON rows so far, for results that come slowly. */
void cp_output_flush(cp_output *out);

/* Whether a write has failed, so that a long loop can stop. */
bool cp_output_failed(const cp_output *out);

/* Starts a list of rows. key is NULL if it is the only part. The columns' text must last until the
 * list ends. A short table leaves out the columns that are all empty. */
void cp_output_list(cp_output *out, const char *key, const cp_column *columns, size_t count);

/* Adds a row, with one cell for each of the list's columns. */
void cp_output_row(cp_output *out, const cp_cell *cells);

/* Adds a row that names its own columns, which suits wide rows. Unless the last row was such a row
 * with the same key, it starts a list. */
void cp_output_fields(cp_output *out, const char *key, const cp_field *fields, size_t count);

/* Writes a part of one row: a JSON object, or in a table a line for each field that is not empty.
 */
void cp_output_record(cp_output *out, const char *key, const cp_field *fields, size_t count);

/* These two write to tables only. A heading goes above the list's next rows, and repeats the
 * column titles. A paragraph ends any list and is wrapped to fit. */
void cp_output_heading(cp_output *out, const char *format, ...) CP_PRINTF(2, 3);
void cp_output_paragraph(cp_output *out, const char *format, ...) CP_PRINTF(2, 3);

/* Writes to tables only, like a paragraph. The text stays whole and on one line, to be pasted. */
void cp_output_command(cp_output *out, const char *format, ...) CP_PRINTF(2, 3);

#endif

/* What each format provides to output.c. Private to this folder. */
#ifndef COLLPLAN_BASE_OUTPUT_WRITER_H
#define COLLPLAN_BASE_OUTPUT_WRITER_H

#include "base/output/output.h"

/* Steps that a format has no use for are NULL. */
typedef struct {
    void (*begin_list)(cp_output *out, const char *key);
    void (*row)(cp_output *out, const cp_cell *cells);
    void (*end_list)(cp_output *out);
    void (*record)(cp_output *out, const char *key, const cp_field *fields, size_t count);
    void (*heading)(cp_output *out, const char *text);
    void (*paragraph)(cp_output *out, const char *text);
    void (*command)(cp_output *out, const char *text);
    void (*finish)(cp_output *out);
    /* For a writer that lets the table writer hold its rows: writes the heading or the cells that
     * start at text, and returns where they end. */
    const char *(*put_held)(cp_output *out, bool is_heading, const char *text);
} cp_writer;

extern const cp_writer cp_table_writer, cp_csv_writer, cp_json_writer, cp_html_writer;

typedef struct {
    size_t width;
    bool filled, numeric;
} cp_column_shape;

struct cp_held_table {
    FILE *held; /* in memory; flushing it sets text and size */
    char *text;
    size_t size;
    bool overflowed; /* some rows have gone out, so no column is known to be empty */
    bool started, titled;
    cp_column_shape shapes[];
};

struct cp_output {
    FILE *stream;
    cp_format format;
    const cp_writer *writer;
    cp_row_function *take_row; /* in place of the stream */
    void *taker;
    int error;    /* the errno of the first failure, or 0 */
    size_t parts; /* finished so far */
    bool keyed;   /* the parts have keys */

    /* These describe the open list. columns is NULL if no list is open. */
    cp_column *columns;
    cp_cell *cells; /* room for a row, in a list that cp_output_fields() started */
    const char *key;
    size_t column_count;
    size_t rows;
    struct cp_held_table *table;

    size_t used;
    char buffer[1 << 16];
};

void cp_put(cp_output *out, const char *text, size_t length);
void cp_put_text(cp_output *out, const char *text);
void cp_put_char(cp_output *out, char c);

bool cp_is_column_shown(const cp_output *out, size_t column);
void cp_html_begin(cp_output *out, const char *title);

#endif

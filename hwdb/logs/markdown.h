/* A Markdown table of sizes against bus bandwidth, algorithm bandwidth or time, as people post in
 * place of a benchmark's own output. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_MARKDOWN_H
#define COLLPLAN_HWDB_LOGS_MARKDOWN_H

#include "hwdb/logs/log_file.h"

typedef enum {
    CP_MARKDOWN_SIZE,
    CP_MARKDOWN_TIME,
    CP_MARKDOWN_ALGBW,
    CP_MARKDOWN_BUSBW,
    CP_MARKDOWN_KINDS
} cp_markdown_kind;

/* A figure may have two columns, for out of place and in place. */
typedef struct {
    size_t cells[2], count;
    char units[2][8]; /* from the titles, or "" */
} cp_markdown_column;

/* It starts zeroed, and its owner clears the table. */
typedef struct {
    int tables; /* whose headers have been seen */
    bool open;  /* the next line may be a row */
    bool assumed_unit;
    cp_markdown_column columns[CP_MARKDOWN_KINDS];
    cp_raw_run table;

    /* The first fault waits until it is known that the file has nothing better. */
    size_t fault_line;
    cp_error fault;
} cp_markdown_reader;

void cp_markdown_read_line(cp_markdown_reader *reader, const char *line, size_t number);

/* Moves the table's rows to a raw run that has none, or fails with the table's fault. */
cp_status cp_markdown_finish(cp_markdown_reader *reader, const cp_log_file *file, cp_raw_run *raw,
                             cp_error *err);

#endif

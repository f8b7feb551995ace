/* Collects the link tests of a text log, line by line. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_LINK_READER_H
#define COLLPLAN_HWDB_LOGS_LINK_READER_H

#include "hwdb/logs/formats/format.h"

/* A reader starts zeroed, apart from its file. */
typedef struct {
    const cp_log_file *file;
    cp_link_table tables[CP_MAX_LOG_FORMATS]; /* in the order of cp_log_formats */
    size_t format;                            /* the index of the open test's format */
    bool open;
    size_t skipped; /* rows with no usable figure, or beyond the limit */
    cp_link_test test;
} cp_link_reader;

/* Reads a title, a header or a row, and passes over any other line. Sets *header to whether the
 * line was a header. */
cp_status cp_link_read_line(cp_link_reader *reader, const char *line, size_t number,
                            const cp_words *words, bool *header, cp_error *err);

/* Appends the open test, if there is one and it has rows, to the logs. */
cp_status cp_link_finish(cp_link_reader *reader, cp_error *err);

#endif

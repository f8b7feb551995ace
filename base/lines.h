/* Reads a text file line by line, in constant memory, however it was saved: UTF-8 or UTF-16, with
 * or without a byte-order mark, with LF, CRLF or CR. Binary data is refused. */
#ifndef COLLPLAN_BASE_LINES_H
#define COLLPLAN_BASE_LINES_H

#include <stddef.h>

#include "base/error.h"

typedef struct cp_lines cp_lines;

/* path may be "-". A line longer than limit bytes is an error. */
cp_status cp_lines_open(const char *path, size_t limit, cp_lines **lines, cp_error *err);

/* Reads text in memory, which it borrows, as if it were the file called name. */
cp_status cp_lines_open_text(const char *name, const char *text, size_t length, size_t limit,
                             cp_lines **lines, cp_error *err);
void cp_lines_close(cp_lines *lines);

/* *line is the next line without its ending, or NULL after the last. The caller may change it, and
 * it lives until the next call. An error names the file and line, and reading cannot go on. */
cp_status cp_lines_next(cp_lines *lines, char **line, size_t *length, cp_error *err);

/* Makes the next call give the last line again, as it now is. There must be such a line. */
void cp_lines_unread(cp_lines *lines);

/* Lowers the limit on the length of the lines that are still to be read. */
void cp_lines_narrow(cp_lines *lines, size_t limit);

/* Makes it an error for the file to have more than so many lines. */
void cp_lines_cap(cp_lines *lines, size_t most);

/* These give the file's name and the number of the last line read, counted from 1. */
const char *cp_lines_name(const cp_lines *lines);
size_t cp_lines_number(const cp_lines *lines);

#endif

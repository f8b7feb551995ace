/* What the readers of rows with a fixed list of columns share. */
#ifndef COLLPLAN_BASE_CSV_FIELDS_H
#define COLLPLAN_BASE_CSV_FIELDS_H

#include <stdbool.h>

#include "base/csv.h"

/* Tells whether path is a regular file whose header has these columns. A pipe is never read to find
 * out. */
bool cp_csv_file_has(const char *path, const char *const *names, size_t count);

/* Finds the column of each name, or CP_CSV_ABSENT. It fails if an unknown column looks like one
 * that is absent, since passing over it would silently change what the rows mean. A measured
 * time, which a question does not need, is exempt. */
cp_status cp_csv_find_all(const cp_csv *csv, const char *const *names, size_t count,
                          size_t *columns, cp_error *err);

/* Reads a measured time, in microseconds. */
cp_status cp_csv_time(cp_csv *csv, size_t column, double *us, cp_error *err);

#endif

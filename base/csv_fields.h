/* What the readers of rows with a fixed list of columns share. */
#ifndef COLLPLAN_BASE_CSV_FIELDS_H
#define COLLPLAN_BASE_CSV_FIELDS_H

#include <stdbool.h>

#include "base/csv.h"

/* Tells whether path is a regular file whose header has these columns. A pipe is never read to find
 * out. */
bool cp_csv_file_has(const char *path, const char *const *names, size_t count);

/* Tells whether an unknown column was probably meant for the one with this name. */
typedef bool cp_column_guess(const char *column, const char *name);

/* This guess is that the column is a misspelling. A measured time, which a question does not need,
 * is exempt. */
bool cp_column_misspells(const char *column, const char *name);

/* Finds the column of each name, or CP_CSV_ABSENT. It fails if an unknown column stands for one
 * that is absent, since passing over it would silently change what the rows mean. */
cp_status cp_csv_find_all(const cp_csv *csv, const char *const *names, size_t count,
                          cp_column_guess *stands_for, size_t *columns, cp_error *err);

/* Reads a measured time, in microseconds. */
cp_status cp_csv_time(cp_csv *csv, size_t column, double *us, cp_error *err);

#endif

/* Reads CSV with a header, row by row in constant memory, as people and spreadsheets save it.
 *
 * Quoting is RFC 4180's. Cells are divided by commas, semicolons or tabs, whichever the header has,
 * or by what a "sep=" line says, and lose the spaces around them. A title above the header, blank
 * rows, lines that start with '#' and repeats of the header are skipped. Encodings are those of
 * base/lines.h, and numbers those of base/numeral.h. Errors name the file, line and column.
 *
 * A number in a column called "format" is the version of the row's format. Above 1 it is fatal. */
#ifndef COLLPLAN_BASE_CSV_H
#define COLLPLAN_BASE_CSV_H

#include <stdint.h>

#include "base/lines.h"

#define CP_CSV_MAX_ROW 65536 /* bytes */
#define CP_CSV_MAX_COLUMNS 256
#define CP_CSV_MAX_PREAMBLE 1000 /* lines above the header */
#define CP_CSV_MAX_GAP 2000000   /* lines between two rows; a spreadsheet has about half as many */
#define CP_CSV_ABSENT SIZE_MAX   /* a column that the file lacks; its cells read as "" */

typedef struct cp_csv cp_csv;

typedef enum {
    CP_ROW_OK,
    CP_ROW_BAD,   /* err says why, with file, line and column; reading can go on */
    CP_ROW_FATAL, /* err says why; reading cannot go on */
    CP_ROW_END
} cp_row_status;

/* Reads up to the header: the first line that has the required columns, of which there is at
 * least one. They must outlive the reader. Names match as in base/names.h. path may be "-". */
cp_status cp_csv_open(const char *path, const char *const *required, size_t count, cp_csv **csv,
                      cp_error *err);
void cp_csv_close(cp_csv *csv);

/* Does what cp_csv_open() does, starting at the next line of an open file. The caller still owns
 * lines, and closes it after the reader. */
cp_status cp_csv_open_lines(cp_lines *lines, const char *const *required, size_t count,
                            cp_csv **csv, cp_error *err);

size_t cp_csv_column_count(const cp_csv *csv);
const char *cp_csv_column_name(const cp_csv *csv, size_t column);
size_t cp_csv_find(const cp_csv *csv, const char *name); /* or CP_CSV_ABSENT */

cp_row_status cp_csv_next(cp_csv *csv, cp_error *err);

/* Returns a cell of the last row, even if that row was bad. The text lasts until the next row. */
const char *cp_csv_cell(const cp_csv *csv, size_t column);

/* These read a cell of the last row with the parsers of base/units.h. */
cp_status cp_csv_int(cp_csv *csv, size_t column, int min, int max, int *value, cp_error *err);
cp_status cp_csv_number(cp_csv *csv, size_t column, double *value, cp_error *err);
cp_status cp_csv_size(cp_csv *csv, size_t column, uint64_t *bytes, cp_error *err);

/* These give the file's name and the line on which the last row starts, for use in messages. Before
 * the first row, the line is the header's. */
const char *cp_csv_file(const cp_csv *csv);
size_t cp_csv_line(const cp_csv *csv);

/* Puts the file, line and column before the message in err, and yields CP_ERR_INPUT. */
#define cp_csv_fail_at(csv, column, err) (cp_csv_locate(csv, column, err), CP_ERR_INPUT)
void cp_csv_locate(const cp_csv *csv, size_t column, cp_error *err);

#endif

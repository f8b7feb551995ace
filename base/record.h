/* Splits one record of CSV into cells. base/csv.h is the interface that most code wants. */
#ifndef COLLPLAN_BASE_RECORD_H
#define COLLPLAN_BASE_RECORD_H

#include "base/csv.h"
#include "base/lines.h"

typedef struct {
    size_t count; /* may exceed CP_CSV_MAX_COLUMNS; only that many are kept */
    const char *cells[CP_CSV_MAX_COLUMNS];
    char text[CP_CSV_MAX_ROW + 1];
} cp_record;

/* line has length bytes, at most CP_CSV_MAX_ROW. A quoted cell may run on into the lines of more,
 * unless that is NULL. The record has cells whatever the result, which is never CP_ROW_END. */
cp_row_status cp_record_split(const char *line, size_t length, char delimiter, cp_lines *more,
                              cp_record *record, cp_error *err);

#endif

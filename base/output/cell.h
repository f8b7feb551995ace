/* One value of a result, typed so that people get it with a unit and scripts get it plain. */
#ifndef COLLPLAN_BASE_OUTPUT_CELL_H
#define COLLPLAN_BASE_OUTPUT_CELL_H

#include "base/units.h"

typedef enum {     /* in a table     in CSV and JSON */
    CP_CELL_EMPTY, /*                nothing, or null */
    CP_CELL_TEXT,
    CP_CELL_NUMERAL, /* text set to the right, and a number in JSON if it is written as one */
    CP_CELL_BOOL,    /* yes          true */
    CP_CELL_INTEGER,
    CP_CELL_NUMBER,
    CP_CELL_SIZE,   /* 1.5 MiB       bytes */
    CP_CELL_TIME,   /* 4.56 ms       microseconds */
    CP_CELL_RATE,   /* 450 GB/s      GB/s */
    CP_CELL_PERCENT /* 12.5%         percent */
} cp_cell_kind;

/* A cell borrows its text. */
typedef struct {
    cp_cell_kind kind;
    union {
        const char *text;
        int64_t integer;
        double number;
    };
} cp_cell;

/* Arguments are in the units of base/units.h. NULL, "" and numbers that are not finite give an
 * empty cell, as does zeroing one. */
cp_cell cp_cell_empty(void);
cp_cell cp_cell_text(const char *text);
cp_cell cp_cell_numeral(const char *text);
cp_cell cp_cell_bool(bool value);
cp_cell cp_cell_integer(int64_t value);
cp_cell cp_cell_number(double value);
cp_cell cp_cell_size(uint64_t bytes);
cp_cell cp_cell_time(double us);
cp_cell cp_cell_rate(double rate);
cp_cell cp_cell_percent(double fraction);

/* These return the cell as text. The result points either to the cell's own text or into scratch.
 */
const char *cp_cell_for_people(const cp_cell *cell, cp_text *scratch);
const char *cp_cell_for_scripts(const cp_cell *cell, cp_text *scratch);

/* Whether text is a number by JSON's grammar. */
bool cp_is_plain_number(const char *text);

#endif

/* One result row of a benchmark of collectives. A row is known by its shape, "size count type", so
 * neither its header nor its prefix matters. */
#ifndef COLLPLAN_HWDB_LOGS_ROW_H
#define COLLPLAN_HWDB_LOGS_ROW_H

#include "hwdb/logs/words.h"

typedef struct {
    cp_printed time, algbw, busbw; /* microseconds, and GB/s */
    double wrong; /* a count, or in old versions the largest error; NaN if it was not checked */
} cp_log_timing;

typedef enum {
    CP_REDOP_ABSENT, /* old versions leave the column out where there is no reduction */
    CP_REDOP_NONE,
    CP_REDOP_REDUCES
} cp_redop;

typedef struct {
    size_t line;
    uint64_t bytes, count;
    int element; /* bytes */
    cp_redop redop;
    bool rooted;
    cp_log_timing timings[2]; /* out of place, then in place */
    int timing_count;
    char algorithm[24];   /* or "" if no column gives it */
    const char *protocol; /* static text, or NULL likewise */
    int channels;         /* or 0 likewise */
} cp_log_row;

typedef struct cp_log_format cp_log_format;

/* What a header says of the rows below it. When zeroed, it stands for rows without a header. */
typedef struct {
    const cp_log_format *format;
    size_t time, algbw, busbw,
        algorithm;     /* for formats whose columns vary; counted from the size, and 0 if absent */
    bool cpu_time;     /* the time column is the host's (-C 1) */
    bool rates_only;   /* there is no time column, so the times follow from a bandwidth */
    bool milliseconds; /* the times are in milliseconds, not microseconds */
    bool unchecked;    /* no column counts wrong values */
    bool own_algbw;    /* algbw need not be the size over the time */
    bool whole_count;  /* the count is of the whole buffer, never of one rank's part */
    bool no_operation; /* no column gives a reduction or a root, so the command is believed */
} cp_log_columns;

/* Whether a row starts among the words; if so, sets *row to as much of it as they hold. */
bool cp_row_start(const cp_words *words, const cp_log_columns *columns, cp_log_row *row);

/* Whether algbw is the size over the time, within rounding. */
bool cp_timing_adds_up(const cp_log_timing *timing, uint64_t bytes);

/* Returns the bytes of an element of a type such as "float", or 0 if the word is no type. */
int cp_log_type_size(cp_word type);

#endif

/* One result row of nccl-tests or nccom-test. A row is known by its shape, "size count type", so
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
    char algorithm[24]; /* from nccom-test's column */
} cp_log_row;

/* What a header says of the rows below it. Zeroed, it stands for nccl-tests without one. */
typedef struct {
    bool nccom;
    size_t time, algbw, busbw, algorithm; /* nccom-test's, counted from the size; 0: absent */
    bool cpu_time;                        /* the time column is the host's (-C 1) */
    bool milliseconds;                    /* as in the first versions */
} cp_log_columns;

/* Whether the words are a header; if so, sets *columns. */
bool cp_row_header(const cp_words *words, cp_log_columns *columns);

/* Whether a row starts among the words; if so, sets *row to as much of it as they hold. */
bool cp_row_start(const cp_words *words, const cp_log_columns *columns, cp_log_row *row);

/* Adds the timings of a row that other output broke into several lines. Numbers count only if
 * their bandwidth is the row's size over their time. */
void cp_row_continue(const cp_words *words, const cp_log_columns *columns, cp_log_row *row);

/* Whether algbw is the size over the time, within rounding. */
bool cp_timing_adds_up(const cp_log_timing *timing, uint64_t bytes);

/* The bytes of an element of a type such as "float"; 0 if it is none. */
int cp_log_type_size(cp_word type);

#endif

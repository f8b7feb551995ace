/* The measurement format: CSV rows that ask about one collective, and may give its time. */
#ifndef COLLPLAN_HWDB_MEASUREMENTS_H
#define COLLPLAN_HWDB_MEASUREMENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/csv.h"
#include "base/names.h"

#define CP_CHANNELS_LIBRARY 0  /* the library's own count */
#define CP_CHANNELS_UNSET (-1) /* none was given */
#define CP_MAX_CHANNELS 64
#define CP_MAX_MEASUREMENTS 1000000 /* in one set; a reader has no limit */

/* In a source, this marks a time that says nothing of the hardware. It cannot be read as one. */
#define CP_SHARED_GPU_LABEL "ranks share a GPU"

/* Text members are never NULL; an absent column reads as "". */
typedef struct {
    const char *platform;
    int nodes, ranks, groups;
    cp_collective collective;
    const char *algorithm, *protocol; /* as written: the model knows which exist */
    int channels;
    uint64_t bytes;
    double time_us; /* 0 if the reader was opened for questions */
    const char *library, *profile, *source;

    const char *file;
    size_t line;
} cp_measurement;

/* Whether it timed the cuda backend's ring or default, whose names the model takes for NCCL's. */
bool cp_only_named_as_nccl(const cp_measurement *row);

/* Whether a tuner set its channels, which can only lower the communicator's count. */
bool cp_channels_only_limited(const cp_measurement *row);

/* Reading row by row, in constant memory. */
typedef struct cp_measurement_reader cp_measurement_reader;

typedef enum {
    CP_READ_TIMINGS,  /* time_us is required; rows that are only named as NCCL are passed over */
    CP_READ_QUESTIONS /* time_us is not read */
} cp_read_mode;

/* Reads the header. path may be "-". `tactic` may stand for `algorithm`. Columns of other names are
 * allowed, unless one looks like a slip for an absent column that would change what rows mean. */
cp_status cp_measurement_open(const char *path, cp_read_mode mode, cp_measurement_reader **reader,
                              cp_error *err);
void cp_measurement_close(cp_measurement_reader *reader);

/* The same, from the next of lines, which stay the caller's. */
cp_status cp_measurement_open_lines(cp_lines *lines, cp_read_mode mode,
                                    cp_measurement_reader **reader, cp_error *err);

/* The reader's own. */
cp_csv *cp_measurement_csv(const cp_measurement_reader *reader);

/* The row's text lives until the next call. */
cp_row_status cp_measurement_next(cp_measurement_reader *reader, cp_measurement *row,
                                  cp_error *err);

/* The file's own columns, for echoing: their names, and their cells in the last row, good or bad.
 */
size_t cp_measurement_column_count(const cp_measurement_reader *reader);
const char *cp_measurement_column_name(const cp_measurement_reader *reader, size_t column);
const char *cp_measurement_cell(const cp_measurement_reader *reader, size_t column);

/* Timings held in memory, with their text. Starts zeroed. */
typedef struct {
    cp_measurement *rows;
    size_t count, capacity;
    size_t passed_over; /* rows of its files that are only named as NCCL */
    struct cp_string_pool *strings;
} cp_measurement_set;

/* Appends a copy of row. */
cp_status cp_measurement_add(cp_measurement_set *set, const cp_measurement *row, cp_error *err);

/* Appends every row of a file, or none if one is bad. A file without rows is an error. */
cp_status cp_measurement_load(const char *path, cp_measurement_set *set, cp_error *err);
void cp_measurement_set_free(cp_measurement_set *set);

/* For a file that is open already: whether a line is meant as the header, and the same load from
 * that line on. */
bool cp_is_measurement_header(const char *line);
cp_status cp_measurement_load_lines(cp_lines *lines, cp_measurement_set *set, cp_error *err);

#endif

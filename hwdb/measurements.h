/* The measurement format: CSV rows that ask about one collective, and may give its time. */
#ifndef COLLPLAN_HWDB_MEASUREMENTS_H
#define COLLPLAN_HWDB_MEASUREMENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/csv.h"
#include "base/names.h"
#include "hwdb/run_settings.h"

#define CP_CHANNELS_LIBRARY 0  /* the library's own count */
#define CP_CHANNELS_UNSET (-1) /* none was given */
#define CP_MAX_CHANNELS 64
#define CP_MAX_MEASUREMENTS 1000000 /* in one set; a reader has no limit */

/* A row whose source contains this says nothing of the hardware, so it is refused as a timing. */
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

    /* The text of hwdb/run_settings.h. A timing has it in canonical form, so two compare as text.
     */
    const char *settings;
} cp_measurement;

/* Whether the row timed the cuda backend's ring or default, whose names the model takes for NCCL's.
 */
bool cp_only_named_as_nccl(const cp_measurement *row);

/* Whether a tuner set the row's channels, which can only lower the communicator's count. */
bool cp_channels_only_limited(const cp_measurement *row);

/* Gives a timing's settings without the limits that only repeat its channels. */
cp_run_settings_text cp_settings_beside_channels(const cp_measurement *row);

/* A reader gives the rows one by one, in constant memory. */
typedef struct cp_measurement_reader cp_measurement_reader;

typedef enum {
    CP_READ_TIMINGS,  /* time_us is required; rows that are only named as NCCL are passed over */
    CP_READ_QUESTIONS /* time_us is not read */
} cp_read_mode;

/* Reads the header. path may be "-". `tactic` may stand for `algorithm`. The names that NCCL and
 * nccl-tests use, such as NCCL_ALGO, proto and nchannels, stand for `algorithm`, `protocol` and
 * `channels`; a row is bad if they disagree or list several choices. Columns of other names are
 * allowed, unless one looks like a misspelling of an absent column that would change what rows
 * mean. */
cp_status cp_measurement_open(const char *path, cp_read_mode mode, cp_measurement_reader **reader,
                              cp_error *err);
void cp_measurement_close(cp_measurement_reader *reader);

/* Does what cp_measurement_open() does, starting at the next line of an open file. The caller still
 * owns lines. */
cp_status cp_measurement_open_lines(cp_lines *lines, cp_read_mode mode,
                                    cp_measurement_reader **reader, cp_error *err);

/* Returns the CSV file that the reader reads and owns. */
cp_csv *cp_measurement_csv(const cp_measurement_reader *reader);

/* The row's text lives until the next call. */
cp_row_status cp_measurement_next(cp_measurement_reader *reader, cp_measurement *row,
                                  cp_error *err);

/* These give the file's columns as they were written, so that they can be echoed. The cells are
 * those of the last row, even if it was bad. */
size_t cp_measurement_column_count(const cp_measurement_reader *reader);
const char *cp_measurement_column_name(const cp_measurement_reader *reader, size_t column);
const char *cp_measurement_cell(const cp_measurement_reader *reader, size_t column);

/* A set holds timings in memory, with their text. It starts zeroed. */
typedef struct cp_measurement_set {
    cp_measurement *rows;
    size_t count, capacity;
    size_t passed_over; /* rows of its files that are only named as NCCL */
    struct cp_string_pool *strings;
    /* If set, a file's rows whose time is empty go there, and are no error. */
    struct cp_measurement_set *untimed;
} cp_measurement_set;

/* Appends a copy of row. */
cp_status cp_measurement_add(cp_measurement_set *set, const cp_measurement *row, cp_error *err);

/* Gives a row of the set those of the settings whose keys it lacks. */
cp_status cp_measurement_complete_settings(cp_measurement_set *set, cp_measurement *row,
                                           const char *defaults, cp_error *err);

void cp_measurement_set_free(cp_measurement_set *set);

/* Whether a column has one of NCCL's or nccl-tests' names for an algorithm, protocol or channels.
 */
bool cp_is_column_alias(const char *name);

/* Whether a line is meant as the header of measurement CSV: it names two required columns. */
bool cp_is_measurement_header(const char *line);

/* Appends every row from the next line of an open file, or none if one is bad. A file without rows
 * is an error. */
cp_status cp_measurement_load_lines(cp_lines *lines, cp_measurement_set *set, cp_error *err);

#endif

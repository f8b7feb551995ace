/* CSV rows that ask about one MoE layer on one GPU, and may give its time.
 * docs/reference/columns.md has the columns. */
#ifndef COLLPLAN_MODEL_MOE_TIMINGS_H
#define COLLPLAN_MODEL_MOE_TIMINGS_H

#include "hwdb/measurements.h"
#include "model/exchange_backend.h"
#include "model/moe/roofline.h"

/* Text lives until the next row is read, and is "" where the file has none. */
typedef struct {
    const char *platform, *version;
    cp_moe_kernel kernel; /* in a question, the framework and the backend may be CP_MOE_ANY */
    cp_moe_layer layer;
    cp_exchange_backend exchange; /* CP_EXCHANGE_BACKEND_COUNT if the row names none */
    double time_us;               /* 0 in a question */
} cp_moe_row;

#define CP_MOE_COLUMN_COUNT 17

typedef struct {
    cp_csv *csv;
    cp_read_mode mode;
    size_t columns[CP_MOE_COLUMN_COUNT];
} cp_moe_reader;

/* On CP_OK the caller closes reader->csv. path may be "-". */
cp_status cp_moe_open(const char *path, cp_read_mode mode, cp_moe_reader *reader, cp_error *err);
cp_row_status cp_moe_next(cp_moe_reader *reader, cp_moe_row *row, cp_error *err);

/* Tells whether path is a regular file whose header is that of MoE rows. A pipe is never read to
 * find out. */
bool cp_moe_is_file(const char *path);

typedef struct {
    const cp_platform *platform; /* that it was loaded for */
    cp_moe_kernel kernel;
    cp_moe_layer layer;
    cp_moe_demand demand;
    double us;

    /* The reader leaves these at zero, and calibration fills them in. */
    double predicted_us;
    bool kernel_known; /* the fits that gave the prediction had one for this kernel */
} cp_moe_timing;

/* A set of timings starts zeroed, and its owner frees rows. */
typedef struct {
    cp_moe_timing *rows;
    size_t count, capacity;
    size_t other_rows; /* how many rows of other platforms were left out */
} cp_moe_timings;

/* Appends the rows that name this platform or no platform. It fails at the first bad row. */
cp_status cp_moe_timings_load(const char *path, const cp_platform *platform,
                              cp_moe_timings *timings, cp_error *err);

#endif

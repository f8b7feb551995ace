/* CSV rows that ask about one dispatch or combine, and may give its time.
 * docs/reference/columns.md has the columns. */
#ifndef COLLPLAN_MODEL_EXCHANGE_TIMINGS_H
#define COLLPLAN_MODEL_EXCHANGE_TIMINGS_H

#include "hwdb/measurements.h"
#include "model/exchange/exchange.h"

#define CP_EXCHANGE_COLUMN_COUNT 16

/* Text lives until the next row is read, and is "" where the file has none. */
typedef struct {
    const char *platform, *framework;
    cp_shape shape;       /* nodes is 0 if the row leaves them to follow from the ranks */
    cp_exchange exchange; /* in a question, the backend may be CP_NO_EXCHANGE */
    double time_us;       /* 0 in a question */
} cp_exchange_row;

typedef struct {
    cp_csv *csv;
    cp_read_mode mode;
    size_t columns[CP_EXCHANGE_COLUMN_COUNT];
} cp_exchange_reader;

/* On CP_OK the caller closes reader->csv. path may be "-". */
cp_status cp_exchange_open(const char *path, cp_read_mode mode, cp_exchange_reader *reader,
                           cp_error *err);
cp_row_status cp_exchange_next(cp_exchange_reader *reader, cp_exchange_row *row, cp_error *err);

/* Tells whether path is a regular file whose header is that of exchanges. A pipe is never read to
 * find out. */
bool cp_exchange_is_file(const char *path);

/* Sets up the ranks of an exchange. Nodes that are 0 become the fewest that hold the ranks. */
cp_status cp_exchange_comm(const cp_platform *platform, const char *profile, const char *library,
                           cp_shape shape, cp_comm *comm, cp_error *err);

#endif

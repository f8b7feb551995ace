/* Rows handed to a function, for callers that want values and not text. */
#include <errno.h>

#include "base/output/writer.h"

static void begin_list(cp_output *out, const char *key)
{
    (void)out;
    (void)key;
}

static void row(cp_output *out, const cp_cell *cells)
{
    if (!out->error && !out->take_row(out->taker, out->columns, cells, out->column_count))
        out->error = ECANCELED;
}

static void record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    cp_output_fields(out, key, fields, count);
}

static const cp_writer callback_writer = {.begin_list = begin_list, .row = row, .record = record};

cp_status cp_output_open_callback(cp_row_function *take_row, void *context, cp_output **out,
                                  cp_error *err)
{
    const cp_status status = cp_output_open(NULL, CP_FORMAT_CSV, out, err);

    if (status == CP_OK) {
        (*out)->writer = &callback_writer;
        (*out)->take_row = take_row;
        (*out)->taker = context;
    }
    return status;
}

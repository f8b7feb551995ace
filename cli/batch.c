#include "cli/batch.h"

#include <stdlib.h>
#include <string.h>

#include "cli/answer.h"
#include "cli/comm_cache.h"
#include "cli/options.h"

/* A column of the input that is repeated in the output. */
typedef struct {
    size_t source;
    bool numeric;
} echo;

typedef struct {
    cp_measurement_reader *reader;
    cli_comm_cache *cache;
    const cp_filter *filter;
    cp_output *out;

    echo *echoes;
    size_t echo_count;
    cp_column *columns; /* the echoes, then the answer */
    cp_cell *cells;

    size_t rows, bad_rows;
    cp_error first_failure;
} batch;

/* Such a column holds an earlier run's answers, which this run's replace. */
static bool is_answer_column(const char *name)
{
    for (size_t i = 0; i < CLI_ANSWER_COLUMNS; i++)
        if (cp_name_equal(name, cli_answer_columns[i].key))
            return true;
    return false;
}

static bool is_numeric_column(const char *name)
{
    static const char *const names[] = {"nodes", "ranks", "groups", "channels", "bytes", "time_us"};

    for (size_t i = 0; i < CP_COUNT(names); i++)
        if (cp_name_equal(name, names[i]))
            return true;
    return false;
}

static cp_status lay_out_columns(batch *b, cp_error *err)
{
    size_t inputs = cp_measurement_column_count(b->reader);

    b->echoes = calloc(inputs, sizeof *b->echoes);
    b->columns = calloc(inputs + CLI_ANSWER_COLUMNS, sizeof *b->columns);
    b->cells = calloc(inputs + CLI_ANSWER_COLUMNS, sizeof *b->cells);
    if (!b->echoes || !b->columns || !b->cells)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (size_t i = 0; i < inputs; i++) {
        const char *name = cp_measurement_column_name(b->reader, i);

        if (is_answer_column(name))
            continue;
        b->columns[b->echo_count] = (cp_column){name, name};
        b->echoes[b->echo_count++] = (echo){i, is_numeric_column(name)};
    }
    memcpy(b->columns + b->echo_count, cli_answer_columns, sizeof cli_answer_columns);
    return CP_OK;
}

static cp_status answer(batch *b, const cp_measurement *row, cp_prediction *prediction,
                        const char **note, cp_error *err)
{
    const cp_comm *comm = NULL;
    cp_query query = cp_query_best(row->collective, row->bytes);
    cp_status status = cli_comm_cache_find(b->cache, row, &comm, note, err);

    query.channels = row->channels;
    query.filter = b->filter;
    if (status == CP_OK)
        status = cp_query_choose(row->algorithm, row->protocol, CP_PICK_BEST, &query, err);
    if (status == CP_OK)
        status = cp_predict(comm, &query, prediction, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", row->file, row->line);
}

static void write_row(batch *b, const cp_prediction *prediction, const char *note)
{
    for (size_t i = 0; i < b->echo_count; i++) {
        const char *text = cp_measurement_cell(b->reader, b->echoes[i].source);

        b->cells[i] = b->echoes[i].numeric ? cp_cell_numeral(text) : cp_cell_text(text);
    }
    cli_answer_cells(prediction, note, b->cells + b->echo_count);
    cp_output_row(b->out, b->cells);
    b->rows++;
}

static cp_status answer_rows(batch *b, cp_error *err)
{
    cp_output_list(b->out, NULL, b->columns, b->echo_count + CLI_ANSWER_COLUMNS);
    while (!cp_output_failed(b->out)) {
        cp_measurement row;
        cp_prediction prediction;
        const char *note = NULL;
        cp_row_status read = cp_measurement_next(b->reader, &row, err);

        if (read == CP_ROW_END)
            break;
        if (read == CP_ROW_FATAL)
            return CP_ERR_INPUT;
        if (read == CP_ROW_OK && answer(b, &row, &prediction, &note, err) == CP_OK) {
            write_row(b, &prediction, note);
            continue;
        }
        if (b->bad_rows++ == 0)
            b->first_failure = *err;
        write_row(b, NULL, err->message);
    }
    return CP_OK;
}

cp_status cli_predict_batch(const cli_args *args, const char *path, const cp_filter *filter,
                            cp_error *err)
{
    batch b = {.filter = filter};
    cp_status status = cp_measurement_open(path, CP_READ_QUESTIONS, &b.reader, err);

    if (status != CP_OK)
        return status;
    status = lay_out_columns(&b, err);
    if (status == CP_OK)
        status = cli_comm_cache_open(args, &b.cache, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_CSV, &b.out, err);
    if (status == CP_OK)
        status = cli_output_close(b.out, answer_rows(&b, err), err);
    if (status == CP_OK && b.bad_rows)
        status = cp_fail(err, CP_ERR_INPUT, "%zu of %zu rows had no answer; the first: %s",
                         b.bad_rows, b.rows, b.first_failure.message);

    cli_comm_cache_close(b.cache);
    free(b.cells);
    free(b.columns);
    free(b.echoes);
    cp_measurement_close(b.reader);
    return status;
}

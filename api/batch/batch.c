#include "api/batch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "api/predict.h"
#include "base/array.h"

/* Where a column of the output finds its cell in the input. */
typedef struct {
    size_t column; /* or CP_CSV_ABSENT */
    cp_echo echo;
} source;

struct cp_batch {
    const cp_batch_kind *kind;
    cp_loaded_policy policy;
    cp_batch_request request;
    void *state;
    cp_csv *csv;

    /* The columns that repeat the input come first, then the kind's own. */
    size_t echo_count, count, note;
    cp_column *columns;
    source *sources;
    cp_cell *cells;
};

static size_t find_column(const cp_batch_kind *kind, const char *name)
{
    size_t index = 0;

    while (index < kind->column_count && !cp_name_equal(name, kind->columns[index].key))
        index++;
    return index;
}

/* An input column with the name of one of the kind's holds an earlier answer, which is replaced. */
static cp_status lay_out_columns(cp_batch *b, cp_error *err)
{
    const cp_batch_kind *kind = b->kind;
    const size_t inputs = kind->echo ? cp_csv_column_count(b->csv) : 0;

    b->columns = calloc(inputs + kind->column_count, sizeof *b->columns);
    b->sources = calloc(inputs + kind->column_count, sizeof *b->sources);
    b->cells = calloc(inputs + kind->column_count, sizeof *b->cells);
    if (!b->columns || !b->sources || !b->cells)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < inputs; i++) {
        const char *name = cp_csv_column_name(b->csv, i);

        if (find_column(kind, name) < kind->column_count)
            continue;
        b->columns[b->count] = (cp_column){name, name};
        b->sources[b->count++] = (source){i, kind->echo(name)};
    }
    b->echo_count = b->count;
    b->note = b->count + find_column(kind, "note");
    for (size_t i = 0; i < kind->column_count; i++) {
        const char *key = kind->columns[i].key;
        const size_t same =
            kind->echo || cp_is_answer_column(key) ? CP_CSV_ABSENT : cp_csv_find(b->csv, key);

        b->columns[b->count] = kind->columns[i];
        b->sources[b->count++] = (source){same, CP_ECHO_AS_WRITTEN};
    }
    return CP_OK;
}

cp_status cp_batch_open(cp_context *context, const cp_options *options, const cp_batch_kind *kind,
                        cp_batch **batch, cp_error *err)
{
    cp_batch *b = calloc(1, sizeof *b);
    void *state = calloc(1, kind->state_size);

    if (!b || !state) {
        free(b);
        free(state);
        return cp_out_of_memory(err);
    }
    b->kind = kind;
    b->state = state;
    b->request =
        (cp_batch_request){context, options, &b->policy.policy, cp_option_text(options, "batch")};

    cp_status status = cp_option_require(options, "batch", err);
    if (status == CP_OK)
        status = (kind->trainers ? cp_read_any_policy : cp_read_policy)(options, &b->policy, err);
    if (status == CP_OK)
        status = kind->open(state, &b->request, &b->csv, err);
    if (status == CP_OK)
        status = lay_out_columns(b, err);
    if (status == CP_OK)
        *batch = b;
    else
        cp_batch_close(b);
    return status;
}

void cp_batch_close(cp_batch *batch)
{
    batch->kind->close(batch->state);
    cp_loaded_policy_free(&batch->policy);
    free(batch->state);
    free(batch->columns);
    free(batch->sources);
    free(batch->cells);
    free(batch);
}

/* Fills the first count cells from the input's last row. */
static void echo_cells(cp_batch *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = cp_csv_cell(b->csv, b->sources[i].column);
        const cp_echo echo = b->sources[i].echo;
        const bool numeral =
            echo == CP_ECHO_NUMERAL || (echo == CP_ECHO_AS_WRITTEN && cp_is_plain_number(text));

        b->cells[i] = numeral ? cp_cell_numeral(text) : cp_cell_text(text);
    }
}

/* Reads and answers one row, and leaves it in the cells. They may borrow err. */
static cp_row_status next_row(cp_batch *b, cp_error *err)
{
    cp_cell *answer = b->cells + b->echo_count;

    memset(answer, 0, b->kind->column_count * sizeof *answer);

    const cp_row_status read = b->kind->next(b->state, answer, err);
    if (read == CP_ROW_OK) {
        echo_cells(b, b->echo_count);
    } else if (read == CP_ROW_BAD) {
        echo_cells(b, b->count);
        b->cells[b->note] = cp_cell_text(err->message);
    }
    return read;
}

/* Where the loop puts each row. */
typedef struct {
    cp_output *out;
    cp_scored_rows *scored; /* in place of out */
} destination;

static cp_status keep_score(const cp_batch *b, cp_scored_rows *scored, cp_error *err)
{
    if (scored->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "at most %d rows can be scored", CP_MAX_MEASUREMENTS);
    if (!CP_RESERVE(scored->items, scored->capacity, scored->count + 1))
        return cp_out_of_memory(err);
    scored->items[scored->count] = b->kind->score(b->state);
    scored->count += scored->items[scored->count].measured_us > 0;
    return CP_OK;
}

static cp_status answer_rows(cp_batch *b, destination to, bool *incomplete, cp_error *err)
{
    size_t rows = 0, bad_rows = 0;
    cp_error first = {""};
    cp_status status = CP_OK;

    if (to.out && !b->kind->needs_rows)
        cp_output_list(to.out, NULL, b->columns, b->count);
    for (; status == CP_OK && !(to.out && cp_output_failed(to.out)); rows++) {
        const cp_row_status read = next_row(b, err);

        if (read == CP_ROW_END)
            break;
        if (read == CP_ROW_FATAL)
            return CP_ERR_INPUT;
        if (read == CP_ROW_BAD && bad_rows++ == 0)
            first = *err;
        if (to.out && b->kind->needs_rows && rows == 0)
            cp_output_list(to.out, NULL, b->columns, b->count);
        if (to.out)
            cp_output_row(to.out, b->cells);
        if (to.scored && read == CP_ROW_OK)
            status = keep_score(b, to.scored, err);
    }
    if (b->kind->needs_rows && rows == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows below the header",
                       cp_csv_file(b->csv));
    if (status != CP_OK || bad_rows == 0)
        return status;
    *incomplete = true;
    return cp_fail(err, CP_ERR_INPUT, "%zu of %zu rows had no answer; the first: %s", bad_rows,
                   rows, first.message);
}

cp_status cp_batch_run(cp_batch *batch, cp_output *out, bool *incomplete, cp_error *err)
{
    return answer_rows(batch, (destination){.out = out}, incomplete, err);
}

cp_status cp_batch_collect(cp_batch *batch, cp_scored_rows *scored, cp_error *err)
{
    bool incomplete = false;

    return answer_rows(batch, (destination){.scored = scored}, &incomplete, err);
}

#include "cli/batch.h"

#include <stdlib.h>
#include <string.h>

#include "cli/comm_cache.h"
#include "cli/commands/tactic/rows.h"

/* A column of the input that is repeated in the output. */
typedef struct {
    size_t source;
    bool numeric;
} echo;

typedef struct {
    cp_csv *csv;
    cp_measurement_reader *reader; /* which then owns csv; NULL for a file of tactics */
    cli_comm_cache *cache;
    cli_tactic_rows tactics;
    const cli_policy *policy;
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
    size_t inputs = cp_csv_column_count(b->csv);

    b->echoes = calloc(inputs, sizeof *b->echoes);
    b->columns = calloc(inputs + CLI_ANSWER_COLUMNS, sizeof *b->columns);
    b->cells = calloc(inputs + CLI_ANSWER_COLUMNS, sizeof *b->cells);
    if (!b->echoes || !b->columns || !b->cells)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (size_t i = 0; i < inputs; i++) {
        const char *name = cp_csv_column_name(b->csv, i);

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
    query.filter = &b->policy->filter;
    if (status == CP_OK)
        status = cp_query_choose(row->algorithm, row->protocol, CP_PICK_BEST, &query, err);
    if (status == CP_OK)
        status = cp_predict(comm, &query, prediction, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", row->file, row->line);
}

/* chosen, if not NULL, is printed for the prediction's algorithm. */
static void write_row(batch *b, const cp_prediction *prediction, const char *chosen,
                      const char *note)
{
    for (size_t i = 0; i < b->echo_count; i++) {
        const char *text = cp_csv_cell(b->csv, b->echoes[i].source);

        b->cells[i] = b->echoes[i].numeric ? cp_cell_numeral(text) : cp_cell_text(text);
    }
    cli_answer_cells(prediction, note, b->cells + b->echo_count);
    if (chosen)
        b->cells[b->echo_count] = cp_cell_text(chosen);
    cp_output_row(b->out, b->cells);
    b->rows++;
}

static cp_status write_tactic(batch *b, cp_error *err)
{
    cp_tactic_query query = {
        .policy = b->policy->policy, .hidden = CLI_DEFAULT_HIDDEN, .graph = true};
    cp_tactic_choice choice;
    cp_tactic tactic = CP_TACTIC_NCCL;

    if (!query.policy.job.dtype)
        query.policy.job.dtype = "bf16";
    if (cli_tactic_row(&b->tactics, &query, &choice, &tactic, err) != CP_OK)
        return CP_ERR_INPUT;
    write_row(b, &choice.options[tactic].prediction, cp_tactic_name(tactic),
              cp_library_note(query.comm).text);
    return CP_OK;
}

/* Whether a framework's rules bear on a row of the measurement format, and can answer all of it. */
static bool is_for_framework(const batch *b, const cp_measurement *row)
{
    if (row->collective != CP_ALLREDUCE || row->groups > 1 || row->channels > 0 || *row->profile ||
        (*row->protocol && !cp_name_equal(row->protocol, "default")))
        return false;
    return cp_framework_of(cp_csv_cell(b->csv, cp_csv_find(b->csv, "framework"))) ||
           (cp_framework_of(row->library) &&
            (!*row->algorithm || cp_name_equal(row->algorithm, "best") ||
             cp_name_equal(row->algorithm, "default")));
}

static cp_status write_answer(batch *b, const cp_measurement *row, cp_error *err)
{
    cp_prediction prediction;
    const char *note = NULL;

    if (!b->reader || is_for_framework(b, row))
        return write_tactic(b, err);
    if (answer(b, row, &prediction, &note, err) != CP_OK)
        return CP_ERR_INPUT;
    write_row(b, &prediction, NULL, note);
    return CP_OK;
}

static cp_status answer_rows(batch *b, cp_error *err)
{
    cp_output_list(b->out, NULL, b->columns, b->echo_count + CLI_ANSWER_COLUMNS);
    while (!cp_output_failed(b->out)) {
        cp_measurement row;
        cp_row_status read =
            b->reader ? cp_measurement_next(b->reader, &row, err) : cp_csv_next(b->csv, err);

        if (read == CP_ROW_END)
            break;
        if (read == CP_ROW_FATAL)
            return CP_ERR_INPUT;
        if (read == CP_ROW_OK && write_answer(b, &row, err) == CP_OK)
            continue;
        if (b->bad_rows++ == 0)
            b->first_failure = *err;
        write_row(b, NULL, NULL, err->message);
    }
    return CP_OK;
}

/* A header that names a tactic or a framework, and no collective, is of all-reduces alone. */
static bool is_tactic_header(const char *line)
{
    bool tactics = false;

    while (*line) {
        size_t length = strcspn(line, ",;\t\" ");
        cp_phrase name = cp_phrase_of("%.*s", (int)length, line);

        if (cp_name_equal(name.text, "collective"))
            return false;
        tactics |= cp_name_equal(name.text, "tactic") || cp_name_equal(name.text, "framework");
        line += length + (line[length] != '\0');
    }
    return tactics;
}

static cp_status open_rows(batch *b, cp_lines *lines, cp_error *err)
{
    static const char *const required[] = {"ranks", "bytes"};
    char *line = NULL;
    size_t length = 0;
    cp_status status = cp_lines_next(lines, &line, &length, err);

    if (status != CP_OK)
        return status;
    if (line)
        cp_lines_unread(lines);
    if (line && is_tactic_header(line))
        return cp_csv_open_lines(lines, required, CP_COUNT(required), &b->csv, err);
    if (cli_has(b->tactics.args, "platform"))
        return cp_fail(err, CP_ERR_INPUT,
                       "--platform cannot be used with --batch: each row gives its own");
    status = cp_measurement_open_lines(lines, CP_READ_QUESTIONS, &b->reader, err);
    if (status == CP_OK)
        b->csv = cp_measurement_csv(b->reader);
    return status;
}

cp_status cli_predict_batch(const cli_args *args, const char *path, const cli_policy *policy,
                            cp_error *err)
{
    batch b = {.policy = policy, .tactics.args = args};
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(path, CP_CSV_MAX_ROW, &lines, err);

    if (status != CP_OK)
        return status;
    status = open_rows(&b, lines, err);
    b.tactics.csv = b.csv;
    if (status == CP_OK)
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
    cli_tactic_rows_free(&b.tactics);
    if (b.reader)
        cp_measurement_close(b.reader);
    else
        cp_csv_close(b.csv);
    cp_lines_close(lines);
    return status;
}

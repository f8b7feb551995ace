/* Rows of the measurement format. A row that leaves its all-reduce to an inference framework, and
 * every row of a file of tactics, is answered as a tactic in the same columns. */
#include <string.h>

#include "api/batch/tactic_rows.h"
#include "api/predict.h"
#include "model/nccl/version.h"
#include "model/range.h"
#include "model/row.h"

typedef struct {
    cp_lines *lines;
    cp_measurement_reader *reader; /* which then owns the CSV; NULL for a file of tactics */
    cp_tactic_rows rows;           /* its lease and CSV serve every row */
    cp_row_context defaults;
    cp_filter filter;

    int noted_version;
    cp_run_settings noted_settings;
    const char *noted_tiers, *noted_remark;
    cp_caveats note;
} state;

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

static cp_status open_csv(state *s, const cp_options *options, cp_csv **csv, cp_error *err)
{
    static const char *const required[] = {"ranks", "bytes"};
    char *line = NULL;
    size_t length = 0;
    cp_status status = cp_lines_next(s->lines, &line, &length, err);

    if (status != CP_OK)
        return status;
    if (line)
        cp_lines_unread(s->lines);
    if (line && is_tactic_header(line))
        return cp_csv_open_lines(s->lines, required, CP_COUNT(required), csv, err);
    if (cp_option_given(options, "platform"))
        return cp_fail(err, CP_ERR_INPUT, "%s cannot be used with %s: each row gives its own",
                       cp_option_name(options, "platform").text,
                       cp_option_name(options, "batch").text);
    status = cp_measurement_open_lines(s->lines, CP_READ_QUESTIONS, &s->reader, err);
    if (status == CP_OK)
        *csv = cp_measurement_csv(s->reader);
    return status;
}

static cp_status open_rows(void *context, const cp_batch_request *request, cp_csv **csv,
                           cp_error *err)
{
    const cp_options *options = request->options;
    const char *library = cp_option_text(options, "library");
    state *s = context;
    cp_run_settings settings;
    int version = 0;

    if (cp_read_run_settings(options, &settings, err) != CP_OK)
        return CP_ERR_INPUT;
    if (library && cp_nccl_parse_version(library, &version, err) != CP_OK)
        return cp_option_blame(options, "library", CP_ERR_INPUT, err);
    s->defaults = (cp_row_context){.default_profile = cp_option_text(options, "profile"),
                                   .default_library = library,
                                   .default_settings = cp_option_text(options, "settings"),
                                   .unnamed = CP_PICK_BEST};
    s->filter = cp_policy_filter(request->policy);

    cp_status status = cp_tactic_rows_open(request, &s->rows, err);
    if (status == CP_OK)
        status = cp_lines_open(request->path, CP_CSV_MAX_ROW, &s->lines, err);
    if (status == CP_OK)
        status = open_csv(s, options, csv, err);
    if (status == CP_OK)
        cp_tactic_rows_start(&s->rows, *csv);
    return status;
}

static void close_rows(void *context)
{
    state *s = context;

    if (s->reader)
        cp_measurement_close(s->reader);
    else
        cp_csv_close(s->rows.csv);
    cp_tactic_rows_close(&s->rows);
    cp_lines_close(s->lines);
}

/* Most rows have the note of the row before, so it is kept. */
static const char *note_for(state *s, const cp_comm *comm, const char *remark)
{
    const int version = cp_runs_nccl(comm) ? comm->nccl.version : 0;
    const char *tiers = cp_tiers_note(&comm->topology);

    if (s->noted_version != version || s->noted_tiers != tiers || s->noted_remark != remark ||
        strcmp(s->noted_settings.unmodelled, comm->settings.unmodelled) != 0) {
        s->noted_version = version;
        s->noted_settings = comm->settings;
        s->noted_tiers = tiers;
        s->noted_remark = remark;
        s->note = cp_answer_note(comm, remark);
    }
    return s->note.text;
}

static cp_status answer_collective(state *s, const cp_measurement *row, cp_cell *cells,
                                   cp_error *err)
{
    cp_question question;
    cp_prediction prediction;
    cp_status status = CP_ERR_INPUT;

    if (strcmp(row->platform, "-") == 0)
        cp_error_set(err, "platform: expected a name or a path, got '-'");
    else
        status = cp_lease_take(&s->rows.lease, row->platform, err);
    s->defaults.platform = s->rows.lease.platform;
    if (status == CP_OK)
        status = cp_row_resolve(&s->defaults, row, &question, err);
    question.query.filter = &s->filter;
    if (status == CP_OK)
        status = cp_predict(&question.comm, &question.query, &prediction, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s:%zu", row->file, row->line);
    cp_answer_cells(&prediction, note_for(s, &question.comm, cp_narrowing_run(&prediction)), cells);
    return CP_OK;
}

static cp_status answer_tactic(state *s, cp_cell *cells, cp_error *err)
{
    const bool has_settings = s->defaults.default_settings ||
                              *cp_csv_cell(s->rows.csv, cp_csv_find(s->rows.csv, "settings"));
    cp_tactic_answer answer;

    if (cp_tactic_rows_answer(&s->rows, &answer, err) != CP_OK)
        return CP_ERR_INPUT;
    cp_answer_cells(&answer.option.prediction,
                    has_settings ? "the effect of settings on a framework's choice is not modelled"
                                 : note_for(s, answer.query.comm, ""),
                    cells);
    cells[0] = cp_cell_text(cp_tactic_name(answer.tactic));
    return CP_OK;
}

/* Whether a framework's rules bear on a row of the measurement format, and can answer all of it. */
static bool is_for_framework(const cp_csv *csv, const cp_measurement *row)
{
    if (row->collective != CP_ALLREDUCE || row->groups > 1 || row->channels > 0 || *row->profile ||
        (*row->protocol && !cp_name_equal(row->protocol, "default")))
        return false;
    return cp_framework_of(cp_csv_cell(csv, cp_csv_find(csv, "framework"))) ||
           (cp_framework_of(row->library) &&
            (!*row->algorithm || cp_name_equal(row->algorithm, "best") ||
             cp_name_equal(row->algorithm, "default")));
}

static cp_row_status next_row(void *context, cp_cell *cells, cp_error *err)
{
    state *s = context;
    cp_measurement row;
    const cp_row_status read =
        s->reader ? cp_measurement_next(s->reader, &row, err) : cp_csv_next(s->rows.csv, err);

    if (read != CP_ROW_OK)
        return read;

    const cp_status status = !s->reader || is_for_framework(s->rows.csv, &row)
                                 ? answer_tactic(s, cells, err)
                                 : answer_collective(s, &row, cells, err);
    return status == CP_OK ? CP_ROW_OK : CP_ROW_BAD;
}

static cp_echo echo(const char *column)
{
    static const char *const counts[] = {"nodes",    "ranks", "groups",
                                         "channels", "bytes", "time_us"};

    for (size_t i = 0; i < CP_COUNT(counts); i++)
        if (cp_name_equal(column, counts[i]))
            return CP_ECHO_NUMERAL;
    return CP_ECHO_TEXT;
}

const cp_batch_kind cp_collective_batch = {
    .state_size = sizeof(state),
    .open = open_rows,
    .next = next_row,
    .close = close_rows,
    .columns = &cp_prediction_columns[CP_QUESTION_COLUMNS],
    .column_count = CP_ANSWER_COLUMNS,
    .echo = echo,
};

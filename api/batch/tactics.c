/* All-reduce calls of inference frameworks. A row that names no tactic gets its framework's
 * default, and each comes out in the measurement format, which calibration and verification read.
 */
#include <math.h>

#include "api/batch/tactic_rows.h"
#include "api/tactic.h"

/* The output has the columns of a question and of its answer, then these. */
enum {
    PROFILE = CP_QUESTION_COLUMNS - 1,
    FUSION = CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS,
    LAUNCH,
    TIME,
    SOURCE,
    COLUMN_COUNT
};

#define COLUMN(key)                                                                                \
    {                                                                                              \
        key, key                                                                                   \
    }
static const cp_column columns[COLUMN_COUNT] = {COLUMN("platform"),
                                                COLUMN("nodes"),
                                                COLUMN("ranks"),
                                                COLUMN("groups"),
                                                COLUMN("collective"),
                                                COLUMN("algorithm"),
                                                COLUMN("protocol"),
                                                COLUMN("channels"),
                                                COLUMN("bytes"),
                                                COLUMN("library"),
                                                COLUMN("profile"),
                                                COLUMN("chosen_algorithm"),
                                                COLUMN("chosen_protocol"),
                                                COLUMN("chosen_channels"),
                                                COLUMN("predicted_us"),
                                                COLUMN("low_us"),
                                                COLUMN("high_us"),
                                                COLUMN("basis"),
                                                COLUMN("note"),
                                                COLUMN("fusion"),
                                                COLUMN("launch"),
                                                COLUMN("time_us"),
                                                COLUMN("source")};

typedef struct {
    cp_tactic_rows rows;
    bool scoring; /* every row must have a time */

    /* These are of the last row. */
    cp_tactic_answer answer;
    double measured_us;
    cp_text library, profile;
} state;

static cp_status open_rows(void *context, const cp_batch_request *request, cp_csv **csv,
                           cp_error *err)
{
    static const char *const required[] = {"ranks", "bytes", "time_us"};
    state *s = context;
    cp_status status = cp_tactic_rows_open(request, &s->rows, err);

    s->scoring = cp_option_given(request->options, "score");
    if (status == CP_OK)
        status = cp_read_tactic_query(request->options, &s->rows.base, err);
    if (status == CP_OK)
        status = cp_csv_open(request->path, required, s->scoring ? 3 : 2, csv, err);
    if (status == CP_OK)
        cp_tactic_rows_start(&s->rows, *csv);
    return status;
}

static void close_rows(void *context)
{
    state *s = context;

    cp_csv_close(s->rows.csv);
    cp_tactic_rows_close(&s->rows);
}

static cp_status read_time(state *s, cp_error *err)
{
    cp_csv *csv = s->rows.csv;
    const size_t column = cp_csv_find(csv, "time_us");

    s->measured_us = NAN;
    if (!s->scoring && !*cp_csv_cell(csv, column))
        return CP_OK;
    if (cp_csv_number(csv, column, &s->measured_us, err) != CP_OK)
        return CP_ERR_INPUT;
    if (s->measured_us > 0)
        return CP_OK;
    cp_error_set(err, "expected a time above 0");
    return cp_csv_fail_at(csv, column, err);
}

static cp_row_status next_row(void *context, cp_cell *cells, cp_error *err)
{
    state *s = context;
    const cp_tactic_query *query = &s->answer.query;
    cp_csv *csv = s->rows.csv;
    const cp_row_status read = cp_csv_next(csv, err);

    if (read != CP_ROW_OK)
        return read;
    if (cp_tactic_rows_answer(&s->rows, &s->answer, err) || read_time(s, err))
        return CP_ROW_BAD;
    s->library = cp_tactic_library(query);
    cp_tactic_cells(query, cp_tactic_name(s->answer.tactic), s->answer.tactic, &s->answer.option,
                    s->library.text, NULL, cells);

    /* This is the profile that the row belongs in, which the platform may not have yet. */
    s->profile = cp_launch_profile_name(query->policy.job.framework, query->graph);
    if (!s->answer.profile_named)
        cells[PROFILE] = cp_cell_text(s->profile.text);
    cells[FUSION] = cp_cell_text(cp_fusion_name(query->fusion));
    cells[LAUNCH] = cp_cell_text(query->graph ? "graph" : "eager");
    cells[TIME] = cp_cell_time(s->measured_us);
    cells[SOURCE] = cp_cell_text(cp_csv_cell(csv, cp_csv_find(csv, "source")));
    return CP_ROW_OK;
}

/* Rows are grouped by framework and launch. Only those that name their tactic can be rivals. */
static cp_scored_row score_row(const void *context)
{
    const state *s = context;
    const cp_tactic_query *query = &s->answer.query;
    const char *framework = query->policy.job.framework;
    cp_scored_row row = {.predicted_us = cp_tactic_time(&s->answer.option),
                         .measured_us = s->measured_us};

    (void)snprintf(row.group, sizeof row.group, "%s %s", framework ? framework : "any",
                   query->graph ? "graph" : "eager");
    if (query->forced)
        (void)snprintf(row.question, sizeof row.question, "%s %d %d %s %llu",
                       query->comm->platform->name, query->comm->topology.shape.nodes,
                       query->comm->topology.shape.ranks, cp_fusion_name(query->fusion),
                       (unsigned long long)query->bytes);
    return row;
}

const cp_batch_kind cp_tactic_batch = {
    .state_size = sizeof(state),
    .open = open_rows,
    .next = next_row,
    .score = score_row,
    .group_title = "Framework, launch",
    .close = close_rows,
    .columns = columns,
    .column_count = COLUMN_COUNT,
    .needs_rows = true,
};

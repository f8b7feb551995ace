/* Predicting a file of all-reduce calls. A row that names no tactic gets its framework's default,
 * and comes out in the measurement format, which `calibrate` and `verify` read. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands/tactic/rows.h"

typedef struct {
    const cli_args *args;
    cp_csv *csv;
    cp_output *out;
    bool scoring;

    cli_tactic_rows rows;

    cli_scored *scored;
    size_t count, capacity;
} batch;

static cp_status read_time(batch *b, double *us, cp_error *err)
{
    size_t column = cp_csv_find(b->csv, "time_us");

    *us = NAN;
    if (!b->scoring && !*cp_csv_cell(b->csv, column))
        return CP_OK;
    if (cp_csv_number(b->csv, column, us, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*us > 0)
        return CP_OK;
    cp_error_set(err, "expected a time above 0");
    return cp_csv_fail_at(b->csv, column, err);
}

static cp_status keep(batch *b, const cp_tactic_query *query, double predicted_us, double us,
                      cp_error *err)
{
    const char *framework = query->policy.job.framework;

    if (b->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "at most %d rows can be scored", CP_MAX_MEASUREMENTS);
    if (b->count == b->capacity) {
        size_t capacity = 2 * b->capacity + 256;
        cli_scored *grown = realloc(b->scored, capacity * sizeof *grown);

        if (!grown)
            return cp_fail(err, CP_ERR_FAILED, "out of memory");
        b->scored = grown;
        b->capacity = capacity;
    }

    cli_scored *row = &b->scored[b->count++];
    *row = (cli_scored){.predicted_us = predicted_us, .measured_us = us};
    (void)snprintf(row->group, sizeof row->group, "%s %s", framework ? framework : "any",
                   query->graph ? "graph" : "eager");
    if (query->forced)
        (void)snprintf(row->point, sizeof row->point, "%s %d %d %s %llu",
                       query->comm->platform->name, query->comm->topology.shape.nodes,
                       query->comm->topology.shape.ranks, cp_fusion_name(query->fusion),
                       (unsigned long long)query->bytes);
    return CP_OK;
}

static cp_status answer_row(batch *b, cp_tactic_query query, cp_error *err)
{
    cp_tactic tactic = CP_TACTIC_NCCL;
    cp_tactic_choice choice;
    double us = NAN;

    if (cli_tactic_row(&b->rows, &query, &choice, &tactic, err) || read_time(b, &us, err))
        return CP_ERR_INPUT;
    if (b->scoring)
        return keep(b, &query, cp_tactic_time(&choice.options[tactic]), us, err);

    cp_text library = cp_tactic_library(&query);
    cp_field fields[CLI_QUESTION_COLUMNS + CLI_ANSWER_COLUMNS + 4];
    size_t count = cli_tactic_fields(&query, cp_tactic_name(tactic), tactic,
                                     &choice.options[tactic], library.text, NULL, fields);

    /* The profile that the row belongs in, which the platform may not have yet. */
    cp_text profile = cp_launch_profile_name(query.policy.job.framework, query.graph);
    if (!cli_has(b->args, "profile"))
        fields[CLI_QUESTION_COLUMNS - 1].cell = cp_cell_text(profile.text);
    fields[count++] = (cp_field){{"fusion", NULL}, cp_cell_text(cp_fusion_name(query.fusion))};
    fields[count++] = (cp_field){{"launch", NULL}, cp_cell_text(query.graph ? "graph" : "eager")};
    fields[count++] = (cp_field){{"time_us", NULL}, cp_cell_time(us)};
    fields[count++] = (cp_field){{"source", NULL},
                                 cp_cell_text(cp_csv_cell(b->csv, cp_csv_find(b->csv, "source")))};
    for (size_t i = 0; i < count; i++)
        fields[i].column.title = fields[i].column.key;
    cp_output_fields(b->out, NULL, fields, count);
    return CP_OK;
}

static cp_status answer_rows(batch *b, cp_tactic_query query, cp_error *err)
{
    cp_status status = CP_OK;
    cp_row_status read = CP_ROW_OK;
    size_t rows = 0;

    while (status == CP_OK && !cp_output_failed(b->out) &&
           (read = cp_csv_next(b->csv, err)) != CP_ROW_END) {
        status = read == CP_ROW_OK ? answer_row(b, query, err) : CP_ERR_INPUT;
        rows++;
    }
    if (rows == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows below the header",
                       cp_csv_file(b->csv));
    return status == CP_OK && b->scoring ? cli_print_score(b->out, b->scored, b->count, err)
                                         : status;
}

cp_status cli_tactic_batch(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    static const char *const required[] = {"ranks", "bytes", "time_us"};
    batch b = {.args = args, .scoring = cli_has(args, "score")};
    cp_status status =
        cp_csv_open(cli_text(args, "batch"), required, b.scoring ? 3 : 2, &b.csv, err);

    if (status != CP_OK)
        return status;
    b.rows = (cli_tactic_rows){.args = args, .csv = b.csv};
    status = cli_output_open(args, b.scoring ? CP_FORMAT_TABLE : CP_FORMAT_CSV, &b.out, err);
    if (status == CP_OK)
        status = cli_output_close(b.out, answer_rows(&b, *query, err), err);
    cli_tactic_rows_free(&b.rows);
    free(b.scored);
    cp_csv_close(b.csv);
    return status;
}

#include "cli/batch.h"

#include <math.h>
#include <stdlib.h>

#include "cli/options.h"

typedef struct {
    cp_output *out;
    const char *title;
} score_table;

static void print_group(void *context, const char *group, cp_score score, cp_regret regret)
{
    const score_table *table = context;
    const bool picks = regret.picks > 0;
    const cp_field fields[] = {
        {{"group", table->title}, cp_cell_text(group)},
        {{"rows", "Rows"}, cp_cell_integer((int64_t)score.rows)},
        {{"median_error_percent", "Median error"}, cp_cell_percent(score.error.median)},
        {{"p90_error_percent", "90th percentile"}, cp_cell_percent(score.error.p90)},
        {{"picks", "Picks"}, picks ? cp_cell_integer((int64_t)regret.picks) : cp_cell_empty()},
        {{"mean_loss_percent", "Mean loss"}, cp_cell_percent(picks ? regret.mean : NAN)},
        {{"worst_loss_percent", "Worst loss"}, cp_cell_percent(picks ? regret.worst : NAN)},
    };

    cp_output_fields(table->out, NULL, fields, CP_COUNT(fields));
}

static cp_status print_score(const cli_args *args, cp_batch *batch, const char *title,
                             cp_error *err)
{
    cp_scored_rows rows = {0};
    score_table table = {.title = title};
    cp_status status = cp_batch_collect(batch, &rows, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &table.out, err);
    if (status == CP_OK)
        status = cli_output_close(table.out, cp_score_groups(&rows, print_group, &table, err), err);
    free(rows.items);
    return status;
}

static cp_status print_rows(const cli_args *args, cp_batch *batch, cp_error *err)
{
    cp_output *out = NULL;
    bool incomplete = false;
    cp_status status = cli_output_open(args, CP_FORMAT_CSV, &out, err);

    return status == CP_OK ? cli_output_close(out, cp_batch_run(batch, out, &incomplete, err), err)
                           : status;
}

cp_status cli_run_batch(const cli_args *args, const cp_batch_kind *kind, cp_error *err)
{
    cp_batch *batch = NULL;
    cp_status status = cp_batch_open(args->context, &args->options, kind, &batch, err);

    if (status != CP_OK)
        return status;
    status = cli_has(args, "score") ? print_score(args, batch, kind->group_title, err)
                                    : print_rows(args, batch, err);
    cp_batch_close(batch);
    return status;
}

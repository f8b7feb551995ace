/* The errors of a batch of predictions, and what trusting them would have lost. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "cli/commands/tactic/allreduce.h"

/* Rivals become neighbours, with the predicted winner first. */
static int by_point(const void *left, const void *right)
{
    const cli_scored *a = left, *b = right;
    int order = strcmp(a->group, b->group);

    if (!order)
        order = strcmp(a->point, b->point);
    return order ? order
                 : (a->predicted_us > b->predicted_us) - (a->predicted_us < b->predicted_us);
}

static void print_group(cp_output *out, const cli_scored *rows, size_t count, double *errors)
{
    double total_loss = 0, worst_loss = NAN;
    int picks = 0;

    for (size_t i = 0; i < count; i++)
        errors[i] = fabs(rows[i].predicted_us / rows[i].measured_us - 1);
    gsl_sort(errors, 1, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        double best_us = rows[first].measured_us;

        for (; end < count && *rows[first].point && strcmp(rows[end].point, rows[first].point) == 0;
             end++)
            best_us = cp_min(best_us, rows[end].measured_us);
        if (end - first > 1) {
            picks++;
            total_loss += rows[first].measured_us / best_us - 1;
            worst_loss = fmax(worst_loss, rows[first].measured_us / best_us - 1);
        }
    }

    const cp_field fields[] = {
        {{"group", "Framework, launch"}, cp_cell_text(rows->group)},
        {{"rows", "Rows"}, cp_cell_integer((int64_t)count)},
        {{"median_error_percent", "Median error"},
         cp_cell_percent(gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.5))},
        {{"p90_error_percent", "90th percentile"},
         cp_cell_percent(gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.9))},
        {{"picks", "Picks"}, picks ? cp_cell_integer(picks) : cp_cell_empty()},
        {{"mean_loss_percent", "Mean loss"}, cp_cell_percent(picks ? total_loss / picks : NAN)},
        {{"worst_loss_percent", "Worst loss"}, cp_cell_percent(worst_loss)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

cp_status cli_print_score(cp_output *out, cli_scored *rows, size_t count, cp_error *err)
{
    double *errors = calloc(count, sizeof *errors);

    if (!errors)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    qsort(rows, count, sizeof *rows, by_point);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && strcmp(rows[end].group, rows[first].group) == 0)
            end++;
        print_group(out, rows + first, end - first, errors);
    }
    free(errors);
    return CP_OK;
}

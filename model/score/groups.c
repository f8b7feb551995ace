#include "model/score/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rivals become neighbours, with the predicted winner first. */
static int by_question(const void *left, const void *right)
{
    const cp_scored_row *a = left, *b = right;
    int order = strcmp(a->group, b->group);

    if (!order)
        order = strcmp(a->question, b->question);
    return order ? order
                 : (a->predicted_us > b->predicted_us) - (a->predicted_us < b->predicted_us);
}

static cp_regret regret_of(const cp_scored_row *rows, size_t count)
{
    cp_regret regret = {0};

    for (size_t first = 0, end = 1; first < count; first = end++) {
        const char *question = rows[first].question;
        double best_us = rows[first].measured_us;

        for (; end < count && *question && strcmp(rows[end].question, question) == 0; end++)
            best_us = fmin(best_us, rows[end].measured_us);
        if (end - first > 1)
            (void)cp_regret_add(&regret, rows[first].measured_us, best_us);
    }
    return regret;
}

cp_status cp_score_groups(cp_scored_rows *rows,
                          void (*report)(void *context, const char *group, cp_score score,
                                         cp_regret regret),
                          void *context, cp_error *err)
{
    cp_scored_row *items = rows->items;

    if (rows->count == 0)
        return CP_OK;

    double *errors = calloc(rows->count, sizeof *errors);
    if (!errors)
        return cp_out_of_memory(err);
    qsort(items, rows->count, sizeof *items, by_question);
    for (size_t first = 0, end = 0; first < rows->count; first = end) {
        for (; end < rows->count && strcmp(items[end].group, items[first].group) == 0; end++)
            errors[end] = cp_relative_error(items[end].predicted_us, items[end].measured_us);
        report(context, items[first].group, cp_score_of(errors + first, end - first),
               regret_of(items + first, end - first));
    }
    free(errors);
    return CP_OK;
}

#include "exec/verify/picks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const cp_checked_row *checked;
} entry;

static int by_question(const cp_measurement *a, const cp_measurement *b)
{
    const int order = cp_measurement_order(a, b);

    return order ? order : (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static int by_candidate(const cp_candidate *a, const cp_candidate *b)
{
    const int order = strcmp(a->algorithm->name, b->algorithm->name);

    if (order || a->protocol != b->protocol)
        return order ? order : (int)a->protocol - (int)b->protocol;
    return a->channels - b->channels;
}

/* Of a candidate's repeats, the fastest comes first. */
static int by_entry(const void *left, const void *right)
{
    const cp_checked_row *a = ((const entry *)left)->checked;
    const cp_checked_row *b = ((const entry *)right)->checked;
    int order = by_question(a->row, b->row);

    if (!order)
        order = by_candidate(&a->candidate, &b->candidate);
    if (!order)
        order = (a->row->time_us > b->row->time_us) - (a->row->time_us < b->row->time_us);
    return order ? order : (a > b) - (a < b);
}

/* A limit on channels that a small size never reaches predicts the same time; the library's own
 * count, the highest, then wins. */
static cp_pick_check find_winners(const entry *entries, size_t count)
{
    cp_pick_check pick = {entries[0].checked, entries[0].checked, .candidates = 1};

    for (size_t i = 1; i < count; i++) {
        if (by_candidate(&entries[i].checked->candidate, &entries[i - 1].checked->candidate) == 0)
            continue;
        pick.candidates++;
        if (entries[i].checked->predicted_us <= pick.predicted_winner->predicted_us)
            pick.predicted_winner = entries[i].checked;
        if (entries[i].checked->row->time_us < pick.measured_winner->row->time_us)
            pick.measured_winner = entries[i].checked;
    }
    return pick;
}

static void add_pick(cp_verification *result, cp_pick_check pick)
{
    cp_pick_check *added = &result->picks[result->regret.picks];

    pick.cost = cp_regret_add(&result->regret, pick.predicted_winner->row->time_us,
                              pick.measured_winner->row->time_us);
    pick.agreed = pick.cost == 0;
    *added = pick;
}

cp_status cp_check_picks(cp_verification *result, cp_error *err)
{
    entry *entries = calloc(result->row_count + 1, sizeof *entries);
    size_t count = 0;

    result->picks = calloc(result->row_count / 2 + 1, sizeof *result->picks);
    if (!entries || !result->picks) {
        free(entries);
        return cp_out_of_memory(err);
    }
    for (size_t i = 0; i < result->row_count; i++)
        if (result->rows[i].flag == CP_POINT_SOUND)
            entries[count++].checked = &result->rows[i];
    qsort(entries, count, sizeof *entries, by_entry);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count &&
               by_question(entries[first].checked->row, entries[end].checked->row) == 0)
            end++;

        const cp_pick_check pick = find_winners(entries + first, end - first);
        if (pick.candidates > 1)
            add_pick(result, pick);
    }
    free(entries);
    return CP_OK;
}

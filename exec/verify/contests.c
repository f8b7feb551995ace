#include "exec/verify/contests.h"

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
static cp_pick_check judge(const entry *entries, size_t count)
{
    cp_pick_check contest = {entries[0].checked, entries[0].checked, .candidates = 1};

    for (size_t i = 1; i < count; i++) {
        if (by_candidate(&entries[i].checked->candidate, &entries[i - 1].checked->candidate) == 0)
            continue;
        contest.candidates++;
        if (entries[i].checked->predicted_us <= contest.predicted_winner->predicted_us)
            contest.predicted_winner = entries[i].checked;
        if (entries[i].checked->row->time_us < contest.measured_winner->row->time_us)
            contest.measured_winner = entries[i].checked;
    }
    contest.cost =
        contest.predicted_winner->row->time_us / contest.measured_winner->row->time_us - 1;
    contest.agreed = contest.cost == 0;
    return contest;
}

static void record(cp_verification *result, cp_pick_check contest)
{
    result->contests[result->contest_count++] = contest;
    result->agreed_contests += contest.agreed;
    result->mean_cost += (contest.cost - result->mean_cost) / (double)result->contest_count;
    result->worst_cost = cp_max(result->worst_cost, contest.cost);
}

cp_status cp_hold_contests(cp_verification *result, cp_error *err)
{
    entry *entries = calloc(result->row_count + 1, sizeof *entries);
    size_t count = 0;

    result->contests = calloc(result->row_count / 2 + 1, sizeof *result->contests);
    if (!entries || !result->contests) {
        free(entries);
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    }
    for (size_t i = 0; i < result->row_count; i++)
        if (result->rows[i].flag == CP_POINT_SOUND)
            entries[count++].checked = &result->rows[i];
    qsort(entries, count, sizeof *entries, by_entry);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count &&
               by_question(entries[first].checked->row, entries[end].checked->row) == 0)
            end++;

        const cp_pick_check contest = judge(entries + first, end - first);
        if (contest.candidates > 1)
            record(result, contest);
    }
    free(entries);
    return CP_OK;
}

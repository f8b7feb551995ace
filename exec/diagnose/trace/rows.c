/* Gathers a trace's kinds of call into one row for each communicator and collective, and judges
 * the rows. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "exec/diagnose/trace/analysis.h"

#define LEAST_CALLS 3
#define LEAST_EXCESS 0.1 /* of the time of all the rank's transfers */

/* Sums over a row's sampled calls. The last three are their expected times. */
typedef struct {
    size_t calls, over;
    double shortest_us;
    double all_us, over_us, over_on_all_us;
} row_sums;

double cp_trace_calls_per_rank(const cp_trace_row *row, const cp_trace_kind *kind)
{
    return (double)(isnan(row->measured_us) ? kind->count : kind->timed) / row->group->traced;
}

static int by_row(const void *left, const void *right)
{
    const cp_trace_kind *a = *(const cp_trace_kind *const *)left;
    const cp_trace_kind *b = *(const cp_trace_kind *const *)right;

    if (a->group != b->group)
        return CP_ORDER(a->group, b->group);
    return a->collective != b->collective ? CP_ORDER(a->collective, b->collective) : CP_ORDER(a, b);
}

static double plus(double sum, double term)
{
    return isnan(sum) ? term : isnan(term) ? sum : sum + term;
}

static cp_trace_row empty_row(const cp_traces *t, const cp_trace_kind *kind)
{
    return (cp_trace_row){.group = &t->groups[kind->group],
                          .collective = kind->collective,
                          .least_bytes = kind->bytes,
                          .algorithm = kind->algorithm,
                          .protocol = kind->protocol,
                          .measured_us = NAN,
                          .waiting_us = NAN,
                          .expected_us = NAN,
                          .gain_us = NAN,
                          .slowdown = NAN};
}

static void add_kind(cp_trace_row *row, const cp_trace_kind *kind)
{
    row->least_bytes = kind->bytes < row->least_bytes ? kind->bytes : row->least_bytes;
    row->most_bytes = kind->bytes > row->most_bytes ? kind->bytes : row->most_bytes;
    if (strcmp(row->algorithm, kind->algorithm) != 0)
        row->algorithm = "";
    if (strcmp(row->protocol, kind->protocol) != 0)
        row->protocol = "";
    if (kind->timed > 0)
        row->measured_us = plus(row->measured_us, kind->total_us / row->group->traced);
}

cp_status cp_trace_make_rows(cp_trace_analysis *analysis, cp_error *err)
{
    cp_trace_report *report = analysis->report;
    const cp_traces *t = &report->traces;
    const cp_trace_kind **sorted = analysis->sorted;
    size_t room = 0;

    for (size_t i = 0; i < t->kind_count; i++)
        sorted[i] = &t->kinds[i];
    qsort((void *)sorted, t->kind_count, sizeof(void *), by_row);
    for (size_t i = 0; i < t->kind_count; i++) {
        const cp_trace_kind *kind = sorted[i];

        if (i == 0 || kind->group != sorted[i - 1]->group ||
            kind->collective != sorted[i - 1]->collective) {
            if (!CP_RESERVE(report->rows, room, report->row_count + 1))
                return cp_out_of_memory(err);
            report->rows[report->row_count++] = empty_row(t, kind);
        }
        analysis->kinds[kind - t->kinds] =
            (cp_kind_analysis){.row = report->row_count - 1, .expected_us = NAN, .limit_us = NAN};
        add_kind(&report->rows[report->row_count - 1], kind);
    }
    return CP_OK;
}

static void sum_kind(cp_trace_row *row, const cp_trace_kind *kind, const cp_kind_analysis *seen,
                     row_sums *sums)
{
    row->calls += cp_trace_calls_per_rank(row, kind);
    if (seen->mean_us > 0)
        row->waiting_us = plus(row->waiting_us, kind->total_us / row->group->traced *
                                                    seen->mean_wait_us / seen->mean_us);
    if (isnan(seen->limit_us))
        return;
    sums->calls += seen->calls;
    sums->over += seen->over;
    sums->shortest_us += seen->shortest_us;
    sums->all_us += (double)seen->calls * seen->expected_us;
    sums->over_us += (double)seen->over * seen->expected_us;
    sums->over_on_all_us += (double)seen->over_on_all * seen->expected_us;
}

/* A row is slow if most of its work is over the limit, so that one stalled call decides nothing,
 * and if that costs enough to matter beside the other rows. */
static void judge_row(cp_trace_row *row, const row_sums *sums, double transfers_us)
{
    if (sums->calls < LEAST_CALLS)
        return;
    row->slowdown = sums->shortest_us / sums->all_us;

    const bool slow = sums->over >= LEAST_CALLS && sums->over_us > sums->all_us / 2 &&
                      row->expected_us * (row->slowdown - 1) >= LEAST_EXCESS * transfers_us;
    row->verdict = slow ? CP_TRACE_SLOW : CP_TRACE_HEALTHY;
    row->by_network = slow && sums->over_on_all_us > sums->all_us / 2;
}

static void add_totals(cp_trace_report *report)
{
    const cp_traces *t = &report->traces;
    const double ranks = (double)t->process_count;

    report->span_us = report->measured_us = report->waiting_us = NAN;
    report->expected_us = report->exposed_us = report->gain_us = NAN;
    for (size_t i = 0; i < report->row_count; i++) {
        const cp_trace_row *row = &report->rows[i];
        const double share = row->group->traced / ranks;

        report->measured_us = plus(report->measured_us, share * row->measured_us);
        report->waiting_us = plus(report->waiting_us, share * row->waiting_us);
        report->expected_us = plus(report->expected_us, share * row->expected_us);
        report->gain_us = plus(report->gain_us, share * row->gain_us);
    }
    for (size_t i = 0; i < t->process_count; i++) {
        report->span_us = plus(report->span_us, t->processes[i].span_us / ranks);
        report->exposed_us = plus(report->exposed_us, t->processes[i].exposed_us / ranks);
    }
}

static double time_of(const cp_trace_row *row)
{
    return fmax(0, isnan(row->measured_us) ? row->expected_us : row->measured_us);
}

static int by_time(const void *left, const void *right)
{
    const cp_trace_row *a = left, *b = right;

    if (time_of(a) != time_of(b))
        return CP_ORDER(time_of(b), time_of(a));
    return a->group != b->group ? CP_ORDER(a->group, b->group)
                                : CP_ORDER(a->collective, b->collective);
}

cp_status cp_trace_judge_rows(cp_trace_analysis *analysis, bool comparable, cp_error *err)
{
    cp_trace_report *report = analysis->report;
    const cp_traces *t = &report->traces;
    row_sums *sums = calloc(report->row_count + 1, sizeof *sums);

    if (!sums)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < t->kind_count; i++) {
        const cp_kind_analysis *seen = &analysis->kinds[i];

        sum_kind(&report->rows[seen->row], &t->kinds[i], seen, &sums[seen->row]);
    }
    add_totals(report);
    for (size_t i = 0; comparable && i < report->row_count; i++)
        judge_row(&report->rows[i], &sums[i], report->measured_us - fmax(0, report->waiting_us));
    if (report->row_count > 0)
        qsort(report->rows, report->row_count, sizeof *report->rows, by_time);
    free(sums);
    return CP_OK;
}

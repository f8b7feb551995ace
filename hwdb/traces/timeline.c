#include "hwdb/traces/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"

static int by_start(const void *left, const void *right)
{
    return CP_ORDER(((const cp_busy_span *)left)->start, ((const cp_busy_span *)right)->start);
}

static double density(const cp_busy_span *span)
{
    return span->busy / (span->end - span->start);
}

static double shared_time(const cp_busy_span *a, const cp_busy_span *b)
{
    return fmax(0, fmin(a->end, b->end) - fmax(a->start, b->start)) * density(a) * density(b);
}

static void join_sorted(cp_busy_timeline *t)
{
    size_t kept = 0;

    for (size_t i = 0; i < t->count; i++) {
        const cp_busy_span next = t->spans[i];

        if (kept == 0 || next.start - t->spans[kept - 1].end > t->bridged_us) {
            t->spans[kept++] = next;
            continue;
        }

        cp_busy_span *last = &t->spans[kept - 1];
        last->busy += next.busy - shared_time(last, &next);
        last->end = fmax(last->end, next.end);
    }
    t->count = kept;
}

double cp_busy_settle(cp_busy_timeline *timeline)
{
    size_t sorted = 1;
    double busy = 0;

    while (sorted < timeline->count &&
           timeline->spans[sorted - 1].start <= timeline->spans[sorted].start)
        sorted++;
    if (sorted < timeline->count)
        qsort(timeline->spans, timeline->count, sizeof *timeline->spans, by_start);
    join_sorted(timeline);
    for (size_t i = 0; i < timeline->count; i++)
        busy += timeline->spans[i].busy;
    return busy;
}

cp_status cp_busy_add(cp_busy_timeline *timeline, double start, double us, cp_error *err)
{
    const double end = start + us;

    if (end == start)
        return CP_OK;
    if (timeline->count == CP_MAX_BUSY_SPANS) {
        (void)cp_busy_settle(timeline);
        while (timeline->count > CP_MAX_BUSY_SPANS / 2) {
            timeline->bridged_us = fmax(1, 2 * timeline->bridged_us);
            join_sorted(timeline);
        }
    }
    if (!CP_RESERVE(timeline->spans, timeline->room, timeline->count + 1))
        return cp_out_of_memory(err);
    timeline->spans[timeline->count++] = (cp_busy_span){start, end, end - start};
    return CP_OK;
}

double cp_busy_overlap(const cp_busy_timeline *a, const cp_busy_timeline *b)
{
    double both = 0;

    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        both += shared_time(&a->spans[i], &b->spans[k]);
        if (a->spans[i].end < b->spans[k].end)
            i++;
        else
            k++;
    }
    return both;
}

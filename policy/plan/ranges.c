#include "policy/plan/ranges.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/units.h"
#include "model/nccl/vendor.h"
#include "policy/plan/crossovers.h"

#define STEPS_PER_OCTAVE 4 /* for picks other than the best */

typedef struct {
    uint64_t bytes;
    cp_candidate candidate;
} sample;

typedef struct {
    const cp_comm *comm;
    cp_query query;
    cp_ranges ranges;
    sample reached;
    cp_error *err;
} search;

static cp_status take_sample(search *s, uint64_t bytes, sample *taken)
{
    double us = 0;

    s->query.bytes = taken->bytes = bytes;
    return cp_choose(s->comm, &s->query, &taken->candidate, &us, s->err);
}

static cp_status start_range(search *s, sample first)
{
    cp_ranges *ranges = &s->ranges;

    if (!CP_RESERVE(ranges->items, ranges->capacity, ranges->count + 1))
        return cp_out_of_memory(s->err);
    if (ranges->count)
        ranges->items[ranges->count - 1].max_bytes = first.bytes - 1;
    ranges->items[ranges->count++] = (cp_range){first.bytes, first.bytes, first.candidate};
    return CP_OK;
}

static cp_status bisect(search *s, sample low, sample high)
{
    sample middle;

    if (cp_same_candidate(low.candidate, high.candidate))
        return CP_OK;
    if (high.bytes - low.bytes == 1)
        return start_range(s, high);

    cp_status status = take_sample(s, low.bytes + (high.bytes - low.bytes) / 2, &middle);
    if (status == CP_OK)
        status = bisect(s, low, middle);
    return status == CP_OK ? bisect(s, middle, high) : status;
}

/* Extends the ranges to bytes, if they do not reach it yet. */
static cp_status advance(search *s, uint64_t bytes)
{
    sample next;

    if (bytes <= s->reached.bytes)
        return CP_OK;

    cp_status status = take_sample(s, bytes, &next);
    if (status == CP_OK)
        status = bisect(s, s->reached, next);
    s->reached = next;
    return status;
}

/* Also asks half-way there, in case cp_choose() puts both ends of a short range a little inside
 * where the crossovers are. */
static cp_status visit_crossover(void *context, uint64_t bytes)
{
    search *s = context;
    cp_status status = advance(s, (s->reached.bytes + bytes) / 2);

    if (status == CP_OK)
        status = advance(s, bytes);
    return status == CP_OK ? advance(s, bytes + 1) : status;
}

/* Extends the ranges to the next power of two, or to max_bytes. Costs tend to jump at a power of
 * two or one byte after it, so both of those steps are taken alone. */
static cp_status cross_octave(search *s, uint64_t max_bytes)
{
    uint64_t power = 2;

    while (power <= s->reached.bytes)
        power *= 2;

    uint64_t first = s->reached.bytes + 1;
    uint64_t last = power - 1 < max_bytes ? power - 1 : max_bytes;
    cp_status status = advance(s, first);

    if (status == CP_OK && first < last && s->query.pick == CP_PICK_BEST)
        status = cp_crossovers_find(s->comm, &s->query, first, last,
                                    (cp_crossover_sink){visit_crossover, s});
    for (uint64_t step = 1; step < STEPS_PER_OCTAVE; step++)
        if (status == CP_OK && first < last && s->query.pick != CP_PICK_BEST)
            status = advance(s, first + (last - first) * step / STEPS_PER_OCTAVE);
    if (status == CP_OK)
        status = advance(s, last);
    return status == CP_OK && power <= max_bytes ? advance(s, power) : status;
}

uint64_t cp_steady_until(const cp_query *query, uint64_t bytes, uint64_t max_bytes)
{
    const cp_filter *filter = query->filter;

    if (!filter || !filter->steady_until)
        return max_bytes;

    uint64_t steady = filter->steady_until(filter->context, bytes);
    return steady < max_bytes ? steady : max_bytes;
}

/* A vendor's ranges can be too narrow for sampling to find, so the search stops at each end. */
static uint64_t next_stop(const search *s, uint64_t max_bytes)
{
    uint64_t bytes = s->reached.bytes + 1;
    uint64_t until =
        s->query.pick == CP_PICK_DEFAULT
            ? cp_vendor_decide(s->comm, s->query.collective, bytes, CP_ALL_PROTOCOLS).until
            : max_bytes;

    return cp_steady_until(&s->query, bytes, until < max_bytes ? until : max_bytes);
}

cp_status cp_ranges_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                         uint64_t max_bytes, cp_ranges *ranges, cp_error *err)
{
    search s = {.comm = comm, .query = *query, .err = err};

    if (min_bytes < 1 || min_bytes > max_bytes || max_bytes > CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected sizes that rise from at least 1 B to at most %s, got %" PRIu64
                       " to %" PRIu64 " bytes",
                       cp_format_size(CP_MAX_SIZE).text, min_bytes, max_bytes);

    cp_status status = take_sample(&s, min_bytes, &s.reached);
    if (status == CP_OK)
        status = start_range(&s, s.reached);
    while (status == CP_OK && s.reached.bytes < max_bytes)
        status = cross_octave(&s, next_stop(&s, max_bytes));
    if (status != CP_OK) {
        cp_ranges_free(&s.ranges);
        return status;
    }
    s.ranges.items[s.ranges.count - 1].max_bytes = max_bytes;
    *ranges = s.ranges;
    return CP_OK;
}

void cp_ranges_join(cp_ranges *ranges, bool (*alike)(cp_candidate, cp_candidate))
{
    size_t kept = 0;

    for (size_t i = 0; i < ranges->count; i++) {
        if (kept && alike(ranges->items[kept - 1].candidate, ranges->items[i].candidate))
            ranges->items[kept - 1].max_bytes = ranges->items[i].max_bytes;
        else
            ranges->items[kept++] = ranges->items[i];
    }
    ranges->count = kept;
}

void cp_ranges_free(cp_ranges *ranges)
{
    free(ranges->items);
    *ranges = (cp_ranges){0};
}

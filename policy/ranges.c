#include "policy/ranges.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"

#define STEPS_PER_OCTAVE 4

typedef struct {
    uint64_t bytes;
    cp_candidate candidate;
} sample;

typedef struct {
    const cp_comm *comm;
    cp_query query;
    cp_ranges ranges;
    cp_error *err;
} search;

bool cp_same_pair(cp_candidate a, cp_candidate b)
{
    return a.algorithm == b.algorithm && a.protocol == b.protocol;
}

bool cp_same_candidate(cp_candidate a, cp_candidate b)
{
    return cp_same_pair(a, b) && a.channels == b.channels;
}

static cp_status take_sample(search *s, uint64_t bytes, sample *taken)
{
    double us = 0;

    s->query.bytes = taken->bytes = bytes;
    return cp_choose(s->comm, &s->query, &taken->candidate, &us, s->err);
}

static cp_status start_range(search *s, sample first)
{
    cp_ranges *ranges = &s->ranges;

    if (ranges->count == ranges->capacity) {
        size_t capacity = 2 * ranges->capacity + 16;
        cp_range *grown = realloc(ranges->items, capacity * sizeof *grown);

        if (!grown)
            return cp_fail(s->err, CP_ERR_FAILED, "out of memory");
        ranges->items = grown;
        ranges->capacity = capacity;
    }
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

static uint64_t next_size(uint64_t bytes)
{
    uint64_t octave = 1;

    while (octave <= bytes / 2)
        octave *= 2;

    uint64_t step = octave / STEPS_PER_OCTAVE;
    if (bytes == octave || bytes == 2 * octave - 1 || step == 0)
        return bytes + 1;

    uint64_t next = (bytes / step + 1) * step;
    return next == 2 * octave ? next - 1 : next;
}

cp_status cp_ranges_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                         uint64_t max_bytes, cp_ranges *ranges, cp_error *err)
{
    search s = {.comm = comm, .query = *query, .err = err};
    sample low;

    if (min_bytes < 1 || min_bytes > max_bytes || max_bytes > CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected sizes that rise from at least 1 B to at most %s, got %" PRIu64
                       " to %" PRIu64 " bytes",
                       cp_format_size(CP_MAX_SIZE).text, min_bytes, max_bytes);

    cp_status status = take_sample(&s, min_bytes, &low);
    if (status == CP_OK)
        status = start_range(&s, low);
    while (status == CP_OK && low.bytes < max_bytes) {
        uint64_t next = next_size(low.bytes);
        sample high;

        status = take_sample(&s, next < max_bytes ? next : max_bytes, &high);
        if (status == CP_OK)
            status = bisect(&s, low, high);
        low = high;
    }
    if (status != CP_OK) {
        cp_ranges_free(&s.ranges);
        return status;
    }
    s.ranges.items[s.ranges.count - 1].max_bytes = max_bytes;
    *ranges = s.ranges;
    return CP_OK;
}

void cp_ranges_free(cp_ranges *ranges)
{
    free(ranges->items);
    *ranges = (cp_ranges){0};
}

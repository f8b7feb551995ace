#include "policy/plan/ties.h"

#include <stdlib.h>
#include <string.h>

#include "policy/plan/crossovers.h"

/* Whether a candidate can replace a range's own. Costs and rules may jump at the end of a stretch,
 * so each stretch is checked alone. */
static bool can_replace(const cp_comm *comm, const cp_query *query, cp_candidate candidate,
                        const cp_range *range)
{
    for (uint64_t first = range->min_bytes, last = 0; first <= range->max_bytes; first = last + 1) {
        uint64_t power = 1;

        while (power < first)
            power *= 2;
        last = cp_steady_until(query, first, range->max_bytes);
        if (last >= power)
            last = power == first ? first : power - 1;
        if (!cp_stays_tied(comm, query, candidate, range->candidate, first, last))
            return false;
    }
    return true;
}

/* A merged range is always held against the fastest candidates, so that losses do not add up. */
static bool take_over(const cp_comm *comm, const cp_query *query, const cp_ranges *fastest,
                      cp_candidate candidate, cp_range *range)
{
    for (const cp_range *part = fastest->items; part < fastest->items + fastest->count; part++)
        if (part->min_bytes >= range->min_bytes && part->max_bytes <= range->max_bytes &&
            !cp_same_candidate(candidate, part->candidate) &&
            !can_replace(comm, query, candidate, part))
            return false;
    range->candidate = candidate;
    return true;
}

/* Orders ranges by their width on a log scale, and then by size. */
static bool narrower(const cp_range *a, const cp_range *b)
{
    double a_width = (double)a->max_bytes / (double)a->min_bytes;
    double b_width = (double)b->max_bytes / (double)b->min_bytes;

    return a_width < b_width || (a_width == b_width && a->min_bytes < b->min_bytes);
}

/* A tie is no reason to lower the channel count, except to close a gap. A neighbour may be NULL. */
static bool may_extend(const cp_range *from, const cp_range *over, const cp_range *beyond)
{
    return from && (!cp_same_pair(from->candidate, over->candidate) ||
                    from->candidate.channels > over->candidate.channels ||
                    (beyond && cp_same_candidate(from->candidate, beyond->candidate)));
}

/* Merges the narrowest range that can be merged, and returns false if there is none. */
static bool merge_one(const cp_comm *comm, const cp_query *query, const cp_ranges *fastest,
                      cp_ranges *ranges)
{
    cp_range *begin = ranges->items;
    cp_range *end = begin + ranges->count;

    for (cp_range *tried = NULL, *next = NULL;; tried = next, next = NULL) {
        for (cp_range *range = begin; range < end; range++)
            if ((!tried || narrower(tried, range)) && (!next || narrower(range, next)))
                next = range;
        if (!next)
            return false;

        const cp_range *below = next > begin ? next - 1 : NULL;
        const cp_range *above = next + 1 < end ? next + 1 : NULL;
        if ((may_extend(below, next, above) &&
             take_over(comm, query, fastest, below->candidate, next)) ||
            (may_extend(above, next, below) &&
             take_over(comm, query, fastest, above->candidate, next)))
            return true;
    }
}

cp_status cp_merge_ties(const cp_comm *comm, const cp_query *query, const cp_ranges *fastest,
                        cp_ranges *merged, cp_error *err)
{
    cp_range *items = calloc(fastest->count, sizeof *items);

    if (!items)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    memcpy(items, fastest->items, fastest->count * sizeof *items);
    *merged = (cp_ranges){items, fastest->count, fastest->count};
    while (merge_one(comm, query, fastest, merged))
        cp_ranges_join(merged, cp_same_candidate);
    return CP_OK;
}

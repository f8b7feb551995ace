#include "policy/whatif/compare.h"

static void join_channel_counts(cp_ranges *ranges)
{
    size_t kept = 0;

    for (size_t i = 0; i < ranges->count; i++) {
        if (kept && cp_same_pair(ranges->items[kept - 1].candidate, ranges->items[i].candidate))
            ranges->items[kept - 1].max_bytes = ranges->items[i].max_bytes;
        else
            ranges->items[kept++] = ranges->items[i];
    }
    ranges->count = kept;
}

cp_status cp_compare(const cp_side sides[CP_SIDE_COUNT], cp_collective collective,
                     uint64_t min_bytes, uint64_t max_bytes, unsigned factor,
                     cp_comparison *comparison, cp_error *err)
{
    cp_comparison *c = comparison;
    cp_status status = CP_OK;

    *c = (cp_comparison){.collective = collective};
    for (uint64_t bytes = min_bytes; bytes > 0 && bytes < max_bytes; bytes *= factor)
        c->sizes[c->size_count++].bytes = bytes;
    c->sizes[c->size_count++].bytes = max_bytes;

    for (int side = 0; side < CP_SIDE_COUNT && status == CP_OK; side++) {
        cp_query query = sides[side].query;

        query.collective = collective;
        status = cp_side_comm(&sides[side], &c->comms[side], err);
        if (status == CP_OK)
            status = cp_ranges_find(&c->comms[side], &query, min_bytes, max_bytes,
                                    &c->winners[side], err);
        join_channel_counts(&c->winners[side]);
        for (size_t i = 0; i < c->size_count && status == CP_OK; i++) {
            query.bytes = c->sizes[i].bytes;
            status = cp_predict(&c->comms[side], &query, &c->sizes[i].on[side], err);
        }
    }
    return status;
}

void cp_comparison_free(cp_comparison *comparison)
{
    for (int side = 0; side < CP_SIDE_COUNT; side++)
        cp_ranges_free(&comparison->winners[side]);
}

cp_range cp_reign_of(const cp_ranges *winners, cp_candidate pair)
{
    cp_range reign = {0};

    for (size_t i = 0; i < winners->count; i++) {
        if (!cp_same_pair(winners->items[i].candidate, pair))
            continue;
        if (!reign.max_bytes)
            reign = winners->items[i];
        reign.max_bytes = winners->items[i].max_bytes;
    }
    return reign;
}

/* Replaces a table's deferrals with NCCL's own picks, for formats that cannot defer. */
#include "policy/plan/ranges.h"
#include "policy/table/export/writer.h"

static cp_status add_nccl_picks(const cp_comm *comm, cp_collective collective, uint64_t first,
                                uint64_t last, cp_regions *regions, cp_error *err)
{
    cp_query query = cp_query_best(collective, 1);
    cp_ranges ranges = {0};

    query.pick = CP_PICK_NCCL;
    cp_status status =
        cp_ranges_find(comm, &query, first ? first : 1,
                       last < CP_MAX_SIZE ? last + !last : CP_MAX_SIZE, &ranges, err);

    for (size_t i = 0; status == CP_OK && i < ranges.count; i++) {
        cp_region region = {.from = i ? ranges.items[i].min_bytes : first,
                            .picks = {ranges.items[i].candidate}};

        region.picks[0].channels = CP_CHANNELS_LIBRARY;
        status = cp_regions_add(regions, region, err);
    }
    cp_ranges_free(&ranges);
    return status;
}

cp_status cp_resolve_deferrals(const cp_table *table, const cp_band *band, const cp_comm *comm,
                               cp_collective collective, cp_regions *regions, cp_error *err)
{
    cp_status status = CP_OK;

    regions->count = 0;
    if (!band)
        return add_nccl_picks(comm, collective, 0, UINT64_MAX, regions, err);
    for (size_t i = 0; i < band->count && status == CP_OK; i++) {
        const cp_region *region = &table->regions[band->first + i];
        cp_region named = *region;

        named.baseline = false;
        if (region->picks[0].algorithm)
            status = cp_regions_add(regions, named, err);
        else
            status = add_nccl_picks(comm, collective, region->from,
                                    cp_region_last(table, band, region), regions, err);
    }
    return status;
}

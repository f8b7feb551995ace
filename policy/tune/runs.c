#include "policy/tune/runs.h"

#include "base/array.h"
#include "base/units.h"

/* Races the two candidates that are fastest at 1 MiB, from that size up. */
cp_status cp_plan_runs(const cp_comm *job, cp_collective collective, size_t most,
                       cp_planned_runs *runs, cp_error *err)
{
    const cp_query query = cp_query_best(collective, CP_MIB);
    const size_t sizes = most < 24 ? (most + 1) / 2 : 12;
    cp_rival rivals[CP_MAX_RIVALS];
    const size_t count = cp_rivals(job, &query, rivals);

    for (size_t i = 0; i < most && i < 2 * sizes; i++) {
        const cp_rival *rival = &rivals[i / sizes];
        const uint64_t bytes = CP_MIB << (i % sizes);
        cp_cost cost;

        if (i / sizes >= count || rival->obstacle)
            break;
        if (!CP_RESERVE(runs->items, runs->capacity, runs->count + 1))
            return cp_out_of_memory(err);
        cp_price(job, collective, bytes, rival->candidate, &cost);
        runs->items[runs->count++] =
            (cp_planned_run){.shape = job->topology.shape,
                             .collective = collective,
                             .algorithm = rival->candidate.algorithm->name,
                             .protocol = cp_protocol_name(rival->candidate.protocol),
                             .bytes = bytes,
                             .cluster_us = 2 * (CP_TIMED_CALLS + CP_WARM_UP_CALLS) * cost.us};
    }
    return CP_OK;
}

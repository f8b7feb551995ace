#include "policy/table/steer.h"

#include "model/candidate.h"
#include "model/nccl/estimate.h"

static bool is_offered(const cp_comm *comm, const cp_query *query, cp_candidate pick)
{
    const cp_call call = {comm, query->collective, query->bytes, pick.protocol, 1};

    return cp_nccl_estimate(&comm->topology, &comm->nccl, query->collective, pick.algorithm->nccl,
                            pick.protocol, query->bytes) >= 0 &&
           !cp_obstacle(pick.algorithm, &call);
}

static cp_candidate steer(const void *table, const cp_comm *comm, const cp_query *query)
{
    const int nodes = comm->topology.domains;
    const int ranks = comm->topology.shape.ranks;
    const cp_band *band = cp_runs_nccl(comm) && ranks % nodes == 0
                              ? cp_table_find(table, query->collective, nodes, ranks / nodes)
                              : NULL;
    const cp_candidate *picks = band ? cp_band_region_at(table, band, query->bytes)->picks : NULL;

    for (size_t i = 0; picks && i < CP_REGION_PICKS && picks[i].algorithm; i++)
        if (is_offered(comm, query, picks[i]))
            return (cp_candidate){picks[i].algorithm, picks[i].protocol,
                                  cp_steered_channels(picks[i], nodes)};
    return (cp_candidate){0};
}

cp_query cp_query_steered(const cp_table *table, cp_filter *filter)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);

    *filter = (cp_filter){.context = table, .steer = steer};
    query.pick = CP_PICK_NCCL;
    query.filter = filter;
    return query;
}

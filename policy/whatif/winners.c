#include "policy/whatif/winners.h"

cp_status cp_winners_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                          uint64_t max_bytes, cp_ranges *winners, cp_error *err)
{
    cp_status status = cp_ranges_find(comm, query, min_bytes, max_bytes, winners, err);

    if (status == CP_OK)
        cp_ranges_join(winners, cp_same_pair);
    return status;
}

cp_range cp_winning_span(const cp_ranges *winners, cp_candidate pair)
{
    cp_range span = {0};

    for (size_t i = 0; i < winners->count; i++) {
        if (!cp_same_pair(winners->items[i].candidate, pair))
            continue;
        if (!span.max_bytes)
            span = winners->items[i];
        span.max_bytes = winners->items[i].max_bytes;
    }
    return span;
}

bool cp_predict_pair(const cp_comm *comm, const cp_query *query, cp_candidate pair,
                     cp_prediction *prediction)
{
    cp_rival rivals[CP_MAX_RIVALS];
    const size_t count = cp_rivals(comm, query, rivals);
    cp_error unused;
    size_t i = 0;

    while (i < count && (rivals[i].obstacle || !cp_same_pair(rivals[i].candidate, pair)))
        i++;
    if (i == count)
        return false;

    const cp_query forced = {.collective = query->collective,
                             .bytes = query->bytes,
                             .pick = CP_PICK_FORCED,
                             .algorithm = pair.algorithm,
                             .protocol_forced = true,
                             .protocol = pair.protocol,
                             .channels = rivals[i].candidate.channels};

    return cp_predict(comm, &forced, prediction, &unused) == CP_OK;
}

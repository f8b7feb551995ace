#include "policy/whatif/compare.h"

#include "model/range.h"

/* Records where each pair wins in one scenario. */
static void add_winners(cp_comparison *c, int which, const cp_ranges *winners)
{
    for (size_t i = 0; i < winners->count; i++) {
        const cp_candidate pair = winners->items[i].candidate;
        size_t at = 0;

        while (at < c->pair_count && !cp_same_pair(c->pairs[at].pair, pair))
            at++;
        if (at == c->pair_count)
            c->pairs[c->pair_count++].pair = pair;
        c->pairs[at].spans[which] = cp_winning_span(winners, pair);
    }
}

static cp_status add_scenario(cp_comparison *c, int which, const cp_scenario *scenario,
                              uint64_t min_bytes, uint64_t max_bytes, cp_error *err)
{
    cp_confidence *confidence = &c->confidence[which];
    cp_query query = scenario->query;
    cp_ranges winners;

    query.collective = c->collective;
    cp_status status = cp_scenario_comm(scenario, &c->comms[which], err);

    if (status == CP_OK)
        status = cp_winners_find(&c->comms[which], &query, min_bytes, max_bytes, &winners, err);
    if (status != CP_OK)
        return status;
    add_winners(c, which, &winners);
    cp_ranges_free(&winners);

    confidence->widest = 1;
    for (size_t i = 0; i < c->size_count; i++) {
        cp_prediction *prediction = &c->sizes[i].on[which];

        query.bytes = c->sizes[i].bytes;
        status = cp_predict(&c->comms[which], &query, prediction, err);
        if (status != CP_OK)
            return status;
        confidence->sizes[prediction->basis]++;
        confidence->widest = cp_max(confidence->widest, prediction->high_us / prediction->cost.us);
        if (*cp_narrowing_run(prediction))
            confidence->narrowing_run = cp_narrowing_run(prediction);
    }
    return CP_OK;
}

cp_status cp_compare(const cp_scenario scenarios[CP_SCENARIO_COUNT], cp_collective collective,
                     uint64_t min_bytes, uint64_t max_bytes, unsigned factor,
                     cp_comparison *comparison, cp_error *err)
{
    cp_comparison *c = comparison;
    cp_status status = CP_OK;

    *c = (cp_comparison){.collective = collective};
    for (uint64_t bytes = min_bytes; bytes > 0 && bytes < max_bytes; bytes *= factor)
        c->sizes[c->size_count++].bytes = bytes;
    c->sizes[c->size_count++].bytes = max_bytes;
    for (int which = 0; which < CP_SCENARIO_COUNT && status == CP_OK; which++)
        status = add_scenario(c, which, &scenarios[which], min_bytes, max_bytes, err);
    return status;
}

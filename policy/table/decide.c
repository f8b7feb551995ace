#include "policy/table/decide.h"

#include <math.h>

#include "policy/candidate.h"

/* Regions start on a grid of so many even steps between powers of two. Every so many points are
 * decided, and a change between two of those is found by bisection. */
#define STEPS_PER_OCTAVE 64
#define STRIDE 32
#define LAST_POINT (CP_DECIDED_OCTAVES * STEPS_PER_OCTAVE)

typedef struct {
    int point;
    cp_candidate pick;
    size_t stock; /* where NCCL changes its pick, a short stretch may need ours */
} verdict;

static uint64_t size_at(int point)
{
    uint64_t octave = CP_FIRST_DECIDED << (unsigned)(point / STEPS_PER_OCTAVE);

    return octave + octave / STEPS_PER_OCTAVE * (uint64_t)(point % STEPS_PER_OCTAVE);
}

static cp_status blame_rules(const cp_contest *contest, uint64_t bytes, cp_error *err)
{
    const cp_topology *topology = &contest->comm->topology;
    cp_query query = cp_query_best(contest->collective, bytes);

    if (cp_policy_check(contest->tuning->policy, contest->comm, &query, err) == CP_OK)
        cp_error_set(err, "the rules leave nothing that NCCL offers");
    return cp_fail_at(err, CP_ERR_INPUT, "%s of %s on %d x %d ranks",
                      cp_collective_name(contest->collective), cp_format_size(bytes).text,
                      topology->domains, topology->ranks_per_domain);
}

static cp_status decide_at(const cp_contest *contest, int point, verdict *decided, cp_error *err)
{
    cp_heat heat;
    double score = 0;

    cp_heat_run(contest, size_at(point), &heat);
    *decided = (verdict){point, cp_heat_winner(&heat, &score), heat.stock};
    if (isinf(score) && contest->count > 0 && contest->tuning->policy)
        return blame_rules(contest, heat.bytes, err);
    return CP_OK;
}

static cp_status bisect(const cp_contest *contest, verdict low, verdict high, cp_regions *regions,
                        cp_error *err)
{
    if (cp_same_candidate(low.pick, high.pick) && low.stock == high.stock)
        return CP_OK;
    if (high.point - low.point == 1)
        return cp_regions_add(regions, (cp_region){size_at(high.point), {high.pick}}, err);

    verdict middle;
    cp_status status = decide_at(contest, (low.point + high.point) / 2, &middle, err);

    if (status == CP_OK)
        status = bisect(contest, low, middle, regions, err);
    return status == CP_OK ? bisect(contest, middle, high, regions, err) : status;
}

/* Judges by the region's two ends. */
static cp_candidate fallback_for(const cp_contest *contest, cp_candidate pick, uint64_t first,
                                 uint64_t last)
{
    cp_candidate fallback = {0};
    double lowest = INFINITY;
    cp_heat ends[2];

    cp_heat_run(contest, first, &ends[0]);
    cp_heat_run(contest, last, &ends[1]);
    for (size_t i = 0; i < contest->count; i++) {
        cp_candidate other = contest->entrants[i].pair;

        other.channels = CP_CHANNELS_LIBRARY;
        double at_first = cp_heat_score(&ends[0], other);
        double at_last = cp_heat_score(&ends[1], other);

        if (!cp_same_pair(other, pick) && at_first < ends[0].us[ends[0].stock] &&
            at_last < ends[1].us[ends[1].stock] && at_first * at_last < lowest) {
            lowest = at_first * at_last;
            fallback = other;
        }
    }
    return fallback;
}

cp_status cp_decide_regions(const cp_contest *contest, cp_regions *regions, cp_error *err)
{
    verdict low;
    cp_status status = decide_at(contest, 0, &low, err);

    regions->count = 0;
    if (status == CP_OK)
        status = cp_regions_add(regions, (cp_region){0, {low.pick}}, err);
    while (status == CP_OK && low.point < LAST_POINT) {
        verdict high;

        status = decide_at(contest, low.point + STRIDE, &high, err);
        if (status == CP_OK)
            status = bisect(contest, low, high, regions, err);
        low = high;
    }
    for (size_t i = 0; i < regions->count && status == CP_OK; i++) {
        cp_region *region = &regions->items[i];

        if (region->picks[0].algorithm)
            region->picks[1] =
                fallback_for(contest, region->picks[0], i ? region->from : CP_FIRST_DECIDED,
                             i + 1 < regions->count ? region[1].from - 1 : size_at(LAST_POINT));
    }
    return status;
}

#include "policy/table/build/decide.h"

#include <math.h>

#include "model/candidate.h"
#include "policy/table/build/trim.h"

/* Regions start on a grid of so many even steps between powers of two. Every so many points are
 * decided, and a change between two of those is found by bisection. */
#define STEPS_PER_OCTAVE 64
#define STRIDE 32
#define LAST_POINT (CP_DECIDED_OCTAVES * STEPS_PER_OCTAVE)

/* The search over one stretch of sizes, in which the same rules apply. */
typedef struct {
    const cp_selector *selector;
    uint64_t first, last;
    cp_regions *regions;
    cp_error *err;
} search;

typedef struct {
    int point;
    cp_region region;
    cp_candidate incumbent; /* where the baseline changes its pick, a short stretch may need ours */
} point_pick;

static uint64_t size_at(const search *s, int point)
{
    uint64_t octave = CP_FIRST_DECIDED << (unsigned)(point / STEPS_PER_OCTAVE);
    uint64_t bytes = octave + octave / STEPS_PER_OCTAVE * (uint64_t)(point % STEPS_PER_OCTAVE);

    if (bytes < s->first)
        return s->first;
    return bytes < s->last ? bytes : s->last;
}

static cp_status fail_on_rules(const cp_selector *selector, uint64_t bytes, cp_error *err)
{
    const cp_topology *topology = &selector->comm->topology;
    cp_query query = cp_query_best(selector->collective, bytes);

    if (cp_policy_check(selector->tuning->policy, selector->comm, &query, err) == CP_OK)
        cp_error_set(err, "the rules leave nothing that NCCL offers");
    return cp_fail_at(err, CP_ERR_INPUT, "%s of %s on %d x %d ranks",
                      cp_collective_name(selector->collective), cp_format_size(bytes).text,
                      topology->domains, topology->ranks_per_domain);
}

static cp_status decide_at(const search *s, int point, point_pick *decided)
{
    cp_prices prices;
    double score = 0;

    cp_selector_price(s->selector, size_at(s, point), &prices);

    cp_candidate pick = cp_best_pick(&prices, &score);

    *decided = (point_pick){
        point,
        {prices.bytes, {pick}, score == prices.incumbent_us || isinf(prices.incumbent_us)},
        prices.incumbent};
    return prices.ruled && isinf(score) ? fail_on_rules(s->selector, prices.bytes, s->err) : CP_OK;
}

static cp_status bisect(const search *s, point_pick low, point_pick high)
{
    if (cp_same_picks(&low.region, &high.region) &&
        cp_same_candidate(low.incumbent, high.incumbent))
        return CP_OK;
    if (high.point - low.point == 1)
        return cp_regions_add(s->regions, high.region, s->err);

    point_pick middle;
    cp_status status = decide_at(s, (low.point + high.point) / 2, &middle);

    if (status == CP_OK)
        status = bisect(s, low, middle);
    return status == CP_OK ? bisect(s, middle, high) : status;
}

/* NCCL's estimates jump at powers of two, so a pick often holds only just below one. */
static int next_point(int point)
{
    if ((point + 1) % STEPS_PER_OCTAVE == 0)
        return point + 1;
    return (point + STRIDE) % STEPS_PER_OCTAVE == 0 ? point + STRIDE - 1 : point + STRIDE;
}

static cp_status find_picks(const search *s)
{
    point_pick low;
    cp_status status = decide_at(s, 0, &low);

    low.region.from = s->regions->count ? s->first : 0;
    if (status == CP_OK)
        status = cp_regions_add(s->regions, low.region, s->err);
    while (status == CP_OK && low.point < LAST_POINT) {
        point_pick high;

        status = decide_at(s, next_point(low.point), &high);
        if (status == CP_OK)
            status = bisect(s, low, high);
        low = high;
    }
    return status;
}

/* Returns the highest ratio of a pick's score to its rival's at one size, over all the selectors.
 */
static double worst_ratio(const cp_selector *selectors, size_t count, uint64_t bytes,
                          const cp_region *pick, const cp_region *rival)
{
    double worst = 0;

    for (size_t i = 0; i < count; i++) {
        cp_prices prices;

        cp_selector_price(&selectors[i], bytes, &prices);
        worst = cp_max(worst, cp_pick_score(&prices, pick->picks[0]) /
                                  cp_pick_score(&prices, rival->picks[0]));
    }
    return worst;
}

/* Gives the step of the grid below or above a region's start to the other side, if that loses less.
 * A power of two keeps its pick, and so does a step at which the rules change. */
static bool move_edge(const cp_selector *selectors, size_t count, cp_region *above, uint64_t end,
                      bool down)
{
    const cp_region *owner = down ? above - 1 : above;
    const cp_region *taker = down ? above : above - 1;
    uint64_t near = down ? above->from - 1 : above->from;
    uint64_t step = cp_power_of_two_within(near | CP_FIRST_DECIDED) / STEPS_PER_OCTAVE;
    uint64_t first = near / step * step;
    uint64_t next = first + step;

    if (first <= above[-1].from || next >= end || first == cp_power_of_two_within(first) ||
        cp_rules_steady_until(selectors->tuning, first - 1) < next)
        return false;
    double now = worst_ratio(selectors, count, near, owner, taker);

    if (now <= 1 + CP_MOST_LOSS ||
        worst_ratio(selectors, count, down ? first : next - 1, taker, owner) >= now)
        return false;
    above->from = down ? first : next;
    return true;
}

void cp_settle_edges(const cp_selector *selectors, size_t count, cp_regions *draft)
{
    for (size_t i = 1; i < draft->count; i++) {
        uint64_t end = i + 1 < draft->count ? draft->items[i + 1].from : CP_MAX_SIZE;

        while (move_edge(selectors, count, &draft->items[i], end, true))
            continue;
        while (move_edge(selectors, count, &draft->items[i], end, false))
            continue;
    }
}

cp_status cp_draft_regions(const cp_selector *selector, cp_regions *draft, cp_error *err)
{
    search s = {.selector = selector, .regions = draft, .err = err};
    cp_status status = CP_OK;

    draft->count = 0;
    if (!selector->ruled && !selector->may_override)
        return cp_regions_add(draft, (cp_region){.baseline = true}, err);
    while (status == CP_OK && s.last < CP_MAX_SIZE) {
        s.first = s.last + 1;
        s.last = cp_rules_steady_until(selector->tuning, s.first);
        status = find_picks(&s);
    }
    if (status == CP_OK)
        cp_settle_edges(selector, 1, draft);
    return status;
}

static cp_candidate next_best(const cp_selector *selector, cp_candidate pick, uint64_t bytes)
{
    cp_candidate best = {0};
    double lowest = INFINITY;
    cp_prices prices;

    cp_selector_price(selector, bytes, &prices);
    for (size_t i = 0; i < selector->count; i++) {
        if (prices.us[i] < lowest && !cp_same_pair(selector->pairs[i], pick)) {
            lowest = prices.us[i];
            best = selector->pairs[i];
        }
    }
    return best;
}

static cp_region override_at(const cp_selector *selector, const cp_region *ours,
                             cp_candidate theirs, uint64_t bytes)
{
    cp_region region = {.picks = {ours->picks[0]}};
    bool allowed = cp_is_allowed(selector, theirs, bytes);

    /* A draft has the baseline's edges only roughly. */
    if (ours->baseline && allowed)
        region.picks[0] = theirs;
    if (allowed && !cp_same_pair(theirs, region.picks[0]))
        region.picks[1] = theirs;
    else if (cp_is_ruled(selector, bytes))
        region.picks[1] = next_best(selector, region.picks[0], bytes);
    return region;
}

cp_status cp_lay_over(const cp_selector *selector, const cp_regions *draft,
                      const cp_regions *baseline, cp_regions *regions, cp_error *err)
{
    cp_status status = CP_OK;

    regions->count = 0;
    for (uint64_t first = 1, last = 0; last < CP_MAX_SIZE && status == CP_OK; first = last + 1) {
        const cp_region *ours = cp_region_at(draft->items, draft->count, first);
        cp_region region = *cp_region_at(baseline->items, baseline->count, first);
        const uint64_t ends[] = {cp_regions_last(draft, first), cp_regions_last(baseline, first)};

        last = selector->ruled ? cp_rules_steady_until(selector->tuning, first) : CP_MAX_SIZE;
        for (size_t i = 0; i < CP_COUNT(ends); i++)
            last = ends[i] < last ? ends[i] : last;
        if (ours->picks[0].algorithm &&
            (!cp_same_candidate(ours->picks[0], region.picks[0]) || cp_is_ruled(selector, first)))
            region = override_at(selector, ours, region.picks[0], first);
        region.from = regions->count ? first : 0;
        status = cp_regions_add(regions, region, err);
    }
    return status;
}

cp_status cp_decide_regions(const cp_selector *selector, cp_regions *regions, cp_error *err)
{
    cp_regions draft;
    cp_status status = cp_draft_regions(selector, &draft, err);

    if (status == CP_OK)
        status = cp_trim_regions(selector, &draft, err);
    return status == CP_OK ? cp_lay_over(selector, &draft, &selector->baseline, regions, err)
                           : status;
}

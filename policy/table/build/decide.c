#include "policy/table/build/decide.h"

#include <math.h>

#include "model/candidate.h"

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
    cp_candidate pick;
    size_t stock; /* where NCCL changes its pick, a short stretch may need ours */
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
    *decided = (point_pick){point, cp_best_pick(&prices, &score), prices.stock};
    return prices.ruled && isinf(score) ? fail_on_rules(s->selector, prices.bytes, s->err) : CP_OK;
}

static cp_status bisect(const search *s, point_pick low, point_pick high)
{
    if (cp_same_candidate(low.pick, high.pick) && low.stock == high.stock)
        return CP_OK;
    if (high.point - low.point == 1)
        return cp_regions_add(
            s->regions, (cp_region){.from = size_at(s, high.point), .picks = {high.pick}}, s->err);

    point_pick middle;
    cp_status status = decide_at(s, (low.point + high.point) / 2, &middle);

    if (status == CP_OK)
        status = bisect(s, low, middle);
    return status == CP_OK ? bisect(s, middle, high) : status;
}

/* Finds the best other pair that beats NCCL's pick at both ends of a region, or else defers. */
static cp_candidate fallback_for(const cp_selector *selector, cp_candidate pick, uint64_t first,
                                 uint64_t last)
{
    const cp_candidate defer = {0};
    cp_candidate fallback = defer;
    double lowest = INFINITY;
    cp_prices ends[2];

    cp_selector_price(selector, first, &ends[0]);
    cp_selector_price(selector, last, &ends[1]);
    for (size_t i = 0; i < selector->count; i++) {
        cp_candidate other = selector->candidates[i].pair;

        other.channels = CP_CHANNELS_LIBRARY;
        double at_first = cp_pick_score(&ends[0], other);
        double at_last = cp_pick_score(&ends[1], other);

        if (!cp_same_pair(other, pick) && at_first < cp_pick_score(&ends[0], defer) &&
            at_last < cp_pick_score(&ends[1], defer) && at_first * at_last < lowest) {
            lowest = at_first * at_last;
            fallback = other;
        }
    }
    return fallback;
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

    if (status == CP_OK)
        status =
            cp_regions_add(s->regions, (cp_region){.from = s->first, .picks = {low.pick}}, s->err);
    while (status == CP_OK && low.point < LAST_POINT) {
        point_pick high;

        status = decide_at(s, next_point(low.point), &high);
        if (status == CP_OK)
            status = bisect(s, low, high);
        low = high;
    }
    return status;
}

static cp_status decide_stretch(const search *s, cp_regions *all)
{
    const cp_regions *found = s->regions;
    cp_status status = find_picks(s);

    for (size_t i = 0; i < found->count && status == CP_OK; i++) {
        cp_region region = found->items[i];
        uint64_t last =
            i + 1 < found->count ? found->items[i + 1].from - 1 : size_at(s, LAST_POINT);

        region.baseline = !region.picks[0].algorithm;
        if (!region.baseline)
            region.picks[1] =
                fallback_for(s->selector, region.picks[0], i ? region.from : size_at(s, 0), last);
        region.from = all->count ? region.from : 0;
        status = cp_regions_add(all, region, s->err);
    }
    return status;
}

uint64_t cp_rules_steady_until(const cp_tuning *tuning, uint64_t bytes)
{
    if (!tuning->policy)
        return CP_MAX_SIZE;

    cp_filter filter = cp_policy_filter(tuning->policy);
    uint64_t last = filter.steady_until(filter.context, bytes);

    return last < CP_MAX_SIZE ? last : CP_MAX_SIZE;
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

void cp_settle_edges(const cp_selector *selectors, size_t count, cp_regions *regions)
{
    for (size_t i = 1; i < regions->count; i++) {
        uint64_t end = i + 1 < regions->count ? regions->items[i + 1].from : CP_MAX_SIZE;

        while (move_edge(selectors, count, &regions->items[i], end, true))
            continue;
        while (move_edge(selectors, count, &regions->items[i], end, false))
            continue;
    }
}

cp_status cp_decide_regions(const cp_selector *selector, cp_regions *regions, cp_error *err)
{
    cp_regions found;
    search s = {.selector = selector, .regions = &found, .err = err};
    cp_status status = CP_OK;

    regions->count = 0;
    while (status == CP_OK && s.last < CP_MAX_SIZE) {
        s.first = s.last + 1;
        s.last = cp_rules_steady_until(selector->tuning, s.first);
        found.count = 0;
        status = decide_stretch(&s, regions);
    }
    if (status == CP_OK)
        cp_settle_edges(selector, 1, regions);
    return status;
}

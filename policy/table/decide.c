#include "policy/table/decide.h"

#include <math.h>

#include "model/candidate.h"

/* Regions start on a grid of so many even steps between powers of two. Every so many points are
 * decided, and a change between two of those is found by bisection. */
#define STEPS_PER_OCTAVE 64
#define STRIDE 32
#define LAST_POINT (CP_DECIDED_OCTAVES * STEPS_PER_OCTAVE)

/* The search over one stretch of sizes, in which the same rules apply. */
typedef struct {
    const cp_contest *contest;
    uint64_t first, last;
    cp_regions *regions;
    cp_error *err;
} search;

typedef struct {
    int point;
    cp_candidate pick;
    size_t stock; /* where NCCL changes its pick, a short stretch may need ours */
} verdict;

static uint64_t size_at(const search *s, int point)
{
    uint64_t octave = CP_FIRST_DECIDED << (unsigned)(point / STEPS_PER_OCTAVE);
    uint64_t bytes = octave + octave / STEPS_PER_OCTAVE * (uint64_t)(point % STEPS_PER_OCTAVE);

    if (bytes < s->first)
        return s->first;
    return bytes < s->last ? bytes : s->last;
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

static cp_status decide_at(const search *s, int point, verdict *decided)
{
    cp_heat heat;
    double score = 0;

    cp_heat_run(s->contest, size_at(s, point), &heat);
    *decided = (verdict){point, cp_heat_winner(&heat, &score), heat.stock};
    return heat.ruled && isinf(score) ? blame_rules(s->contest, heat.bytes, s->err) : CP_OK;
}

static cp_status bisect(const search *s, verdict low, verdict high)
{
    if (cp_same_candidate(low.pick, high.pick) && low.stock == high.stock)
        return CP_OK;
    if (high.point - low.point == 1)
        return cp_regions_add(s->regions, (cp_region){size_at(s, high.point), {high.pick}}, s->err);

    verdict middle;
    cp_status status = decide_at(s, (low.point + high.point) / 2, &middle);

    if (status == CP_OK)
        status = bisect(s, low, middle);
    return status == CP_OK ? bisect(s, middle, high) : status;
}

/* Judges by the region's two ends. */
static cp_candidate fallback_for(const cp_contest *contest, cp_candidate pick, uint64_t first,
                                 uint64_t last)
{
    const cp_candidate defer = {0};
    cp_candidate fallback = defer;
    double lowest = INFINITY;
    cp_heat ends[2];

    cp_heat_run(contest, first, &ends[0]);
    cp_heat_run(contest, last, &ends[1]);
    for (size_t i = 0; i < contest->count; i++) {
        cp_candidate other = contest->entrants[i].pair;

        other.channels = CP_CHANNELS_LIBRARY;
        double at_first = cp_heat_score(&ends[0], other);
        double at_last = cp_heat_score(&ends[1], other);

        if (!cp_same_pair(other, pick) && at_first < cp_heat_score(&ends[0], defer) &&
            at_last < cp_heat_score(&ends[1], defer) && at_first * at_last < lowest) {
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
    verdict low;
    cp_status status = decide_at(s, 0, &low);

    if (status == CP_OK)
        status = cp_regions_add(s->regions, (cp_region){s->first, {low.pick}}, s->err);
    while (status == CP_OK && low.point < LAST_POINT) {
        verdict high;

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

        if (region.picks[0].algorithm)
            region.picks[1] =
                fallback_for(s->contest, region.picks[0], i ? region.from : size_at(s, 0), last);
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

/* The most that a pick's score is of its rival's at one size, in any of the contests. */
static double worst_ratio(const cp_contest *contests, size_t count, uint64_t bytes,
                          const cp_region *pick, const cp_region *rival)
{
    double worst = 0;

    for (size_t i = 0; i < count; i++) {
        cp_heat heat;

        cp_heat_run(&contests[i], bytes, &heat);
        worst = cp_max(worst, cp_heat_score(&heat, pick->picks[0]) /
                                  cp_heat_score(&heat, rival->picks[0]));
    }
    return worst;
}

static uint64_t power_within(uint64_t bytes)
{
    return UINT64_C(1) << (63U - (unsigned)__builtin_clzll(bytes));
}

/* Gives the step of the grid below or above a region's start to the other side, if that loses less.
 * A power of two keeps its pick, and so does a step at which the rules change. */
static bool move_edge(const cp_contest *contests, size_t count, cp_region *above, uint64_t end,
                      bool down)
{
    const cp_region *owner = down ? above - 1 : above;
    const cp_region *taker = down ? above : above - 1;
    uint64_t near = down ? above->from - 1 : above->from;
    uint64_t step = power_within(near | CP_FIRST_DECIDED) / STEPS_PER_OCTAVE;
    uint64_t first = near / step * step;
    uint64_t next = first + step;

    if (first <= above[-1].from || next >= end || first == power_within(first) ||
        cp_rules_steady_until(contests->tuning, first - 1) < next)
        return false;
    double now = worst_ratio(contests, count, near, owner, taker);

    if (now <= 1 + CP_MOST_LOSS ||
        worst_ratio(contests, count, down ? first : next - 1, taker, owner) >= now)
        return false;
    above->from = down ? first : next;
    return true;
}

void cp_settle_edges(const cp_contest *contests, size_t count, cp_regions *regions)
{
    for (size_t i = 1; i < regions->count; i++) {
        uint64_t end = i + 1 < regions->count ? regions->items[i + 1].from : CP_MAX_SIZE;

        while (move_edge(contests, count, &regions->items[i], end, true))
            continue;
        while (move_edge(contests, count, &regions->items[i], end, false))
            continue;
    }
}

cp_status cp_decide_regions(const cp_contest *contest, cp_regions *regions, cp_error *err)
{
    cp_regions found;
    search s = {.contest = contest, .regions = &found, .err = err};
    cp_status status = CP_OK;

    regions->count = 0;
    while (status == CP_OK && s.last < CP_MAX_SIZE) {
        s.first = s.last + 1;
        s.last = cp_rules_steady_until(contest->tuning, s.first);
        found.count = 0;
        status = decide_stretch(&s, regions);
    }
    if (status == CP_OK)
        cp_settle_edges(contest, 1, regions);
    return status;
}

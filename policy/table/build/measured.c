#include "policy/table/build/measured.h"

#include <math.h>
#include <stdlib.h>

#include "hwdb/platform_match.h"
#include "model/candidate.h"
#include "policy/table/rows.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Each of these says how many members, from the first, two timings are compared by. */
enum {
    BY_SHAPE = 3,
    BY_SIZE = 4,
    BY_PICK = 7,
    BY_TIME = 8
};

static int compare(const cp_timing *a, const cp_timing *b, size_t depth)
{
    const int keys[] = {
        ORDER(a->collective, b->collective),
        ORDER(a->per_node, b->per_node),
        ORDER(a->nodes, b->nodes),
        ORDER(a->bytes, b->bytes),
        depth > BY_SIZE ? ORDER(a->pick.algorithm->nccl, b->pick.algorithm->nccl) : 0,
        ORDER(a->pick.protocol, b->pick.protocol),
        ORDER(a->pick.channels, b->pick.channels),
        ORDER(a->us, b->us),
    };

    for (size_t i = 0; i < depth; i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static int by_everything(const void *a, const void *b)
{
    return compare(a, b, BY_TIME);
}

/* Returns the end of the run of timings that compare equal to the first. */
static const cp_timing *run_end(const cp_timing *first, const cp_timing *end, size_t depth)
{
    const cp_timing *next = first;

    while (next < end && compare(first, next, depth) == 0)
        next++;
    return next;
}

/* *own says whether the row is of the tuning's platform and profile, and if it is not, why says so.
 * A profile that the platform lacks is more likely a slip than another stack, so it is an error. */
static cp_status check_origin(const cp_tuning *tuning, cp_platform_matcher *matcher,
                              const cp_measurement *row, bool *own, cp_error *why, cp_error *err)
{
    const cp_platform *platform = tuning->platform;
    const cp_profile *profile = tuning->profile;

    *own = false;
    if (!cp_platform_matches(matcher, row->platform))
        cp_error_set(why, "it is for %s, not %s", row->platform, platform->name);
    else if (*row->profile && cp_platform_profile(platform, row->profile, &profile, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", row->file, row->line);
    else if (profile != tuning->profile)
        cp_error_set(why, "it is for profile %s, not %s", row->profile, tuning->profile->name);
    else
        *own = true;
    return CP_OK;
}

static cp_status timing_of(const cp_tuning *tuning, const cp_measurement *row, cp_timing *timing,
                           cp_error *err)
{
    const cp_platform *platform = tuning->platform;
    cp_question question;

    if (cp_tuning_resolve_row(tuning, row, CP_PICK_DEFAULT, &question, err) != CP_OK)
        return CP_ERR_INPUT;

    const cp_query query = question.query;
    const cp_comm *comm = &question.comm;

    if (!query.algorithm || query.algorithm->nccl == CP_NCCL_NONE)
        return cp_fail(err, CP_ERR_INPUT, "it forces none of NCCL's algorithms");
    if (!query.protocol_forced && query.algorithm->protocols != CP_BIT(CP_SIMPLE))
        return cp_fail(err, CP_ERR_INPUT, "it forces no protocol");
    if (row->groups != platform->hardware.accelerator.count / comm->topology.ranks_per_node ||
        row->ranks % comm->topology.domains != 0)
        return cp_fail(err, CP_ERR_INPUT, "a table is for groups that fill their nodes evenly");
    if (!(row->time_us > 0) || row->bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "it has no size or no time");

    int channels = row->channels > 0 && row->channels < query.algorithm->channels(comm)
                       ? row->channels
                       : CP_CHANNELS_LIBRARY;

    *timing = (cp_timing){row->collective,
                          comm->topology.ranks_per_domain,
                          comm->topology.domains,
                          row->bytes,
                          {query.algorithm, query.protocol, channels},
                          row->time_us};
    return CP_OK;
}

cp_status cp_timings_gather(const cp_tuning *tuning, const cp_measurement_set *set,
                            cp_timings *timings, cp_error *err)
{
    cp_timing *items = calloc(set->count + 1, sizeof *items);
    cp_platform_matcher matcher = {.platform = tuning->platform};
    cp_error why;

    if (!items)
        return cp_out_of_memory(err);
    *timings = (cp_timings){.items = items, .noise = CP_DEFAULT_NOISE};
    for (size_t i = 0; i < set->count; i++) {
        const cp_measurement *row = &set->rows[i];
        bool own = false;

        if (check_origin(tuning, &matcher, row, &own, &why, err) != CP_OK) {
            free(items);
            *timings = (cp_timings){0};
            return CP_ERR_INPUT;
        }
        timings->own += own;
        if (own && timing_of(tuning, row, &items[timings->used], &why) == CP_OK)
            timings->used++;
        else if (timings->used == i)
            cp_error_set(&timings->why_not, "%s:%zu: %s", row->file, row->line, why.message);
    }
    qsort(items, timings->used, sizeof *items, by_everything);
    for (const cp_timing *run = items, *end = items + timings->used; run < end;) {
        const cp_timing *next = run_end(run, end, BY_PICK);

        items[timings->count++] = run[(next - run) / 2];
        run = next;
    }
    return CP_OK;
}

/* Returns the first timing of this shape or a later one. */
static const cp_timing *seek(const cp_timings *timings, const cp_timing *shape)
{
    size_t low = 0;

    for (size_t high = timings->count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (compare(&timings->items[middle], shape, BY_SHAPE) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return timings->items + low;
}

int cp_timings_first_nodes(const cp_timings *timings, const cp_band *band)
{
    const cp_timing shape = {
        .collective = band->collective, .per_node = band->per_node.min, .nodes = band->nodes.min};
    const cp_timing *found = seek(timings, &shape);

    if (found == timings->items + timings->count || found->collective != shape.collective ||
        found->per_node != shape.per_node || found->nodes > band->nodes.max)
        return 0;
    return found->nodes;
}

/* Returns the timing that overrules the model's pick at one size, or NULL. A lone timing has beaten
 * nothing. If the model's pick was not run, its prediction stands in. */
static const cp_timing *find_winner(const cp_timing *first, const cp_timing *end,
                                    const cp_selector *selector, cp_candidate pick, double noise)
{
    const cp_timing *winner = NULL;
    cp_prices prices;
    cp_cost cost;

    if (end - first < 2 || selector->count == 0)
        return NULL;
    cp_selector_price(selector, first->bytes, &prices);
    if (!pick.algorithm) {
        pick = selector->candidates[prices.stock].pair;
        pick.channels = CP_CHANNELS_LIBRARY;
    }
    cp_candidate priced = pick;

    priced.channels = pick.channels ? pick.channels : pick.algorithm->channels(selector->comm);
    cp_price(selector->comm, selector->collective, first->bytes, priced, &cost);
    for (const cp_timing *timing = first; timing < end; timing++) {
        if (cp_same_candidate(timing->pick, pick))
            cost.us = timing->us;
        if (isfinite(cp_pick_score(&prices, timing->pick)) && (!winner || timing->us < winner->us))
            winner = timing;
    }
    return winner && winner->us * (1 + noise) < cost.us ? winner : NULL;
}

/* A measured size stands for those up to half way to its neighbour on a log scale, and at most a
 * factor of two away. This returns that edge. */
static uint64_t reach_edge(uint64_t bytes, double neighbour)
{
    double own = (double)bytes;

    return (uint64_t)ceil(sqrt(own * cp_min(cp_max(neighbour, own / 4), own * 4)));
}

/* Gives pick the sizes from `from` to below `to`, with what it displaces as its fallback. */
static cp_status override_sizes(cp_regions *regions, uint64_t from, uint64_t to, cp_candidate pick,
                                cp_error *err)
{
    cp_regions changed;
    cp_status status = CP_OK;

    changed.count = 0;
    for (uint64_t at = 0; at != UINT64_MAX && status == CP_OK;) {
        const cp_region *old = cp_region_at(regions->items, regions->count, at);
        uint64_t next = old + 1 < regions->items + regions->count ? old[1].from : UINT64_MAX;
        uint64_t edge = at < from ? from : to;
        cp_region region = *old;

        if (at >= from && at < to)
            region = (cp_region){.picks = {pick, old->picks[cp_same_pair(old->picks[0], pick)]}};
        region.from = at;
        status = cp_regions_add(&changed, region, err);
        at = at < edge && edge < next ? edge : next;
    }
    if (status == CP_OK)
        *regions = changed;
    return status;
}

cp_status cp_timings_apply(const cp_timings *timings, const cp_selector *selector,
                           cp_regions *regions, size_t *overrides, cp_error *err)
{
    const cp_topology *topology = &selector->comm->topology;
    const cp_timing shape = {.collective = selector->collective,
                             .per_node = topology->ranks_per_domain,
                             .nodes = topology->domains};
    const cp_timing *first = seek(timings, &shape);
    const cp_timing *end = timings->items + timings->count;
    cp_status status = CP_OK;

    if (first == end || compare(first, &shape, BY_SHAPE) != 0)
        return CP_OK;
    end = run_end(first, end, BY_SHAPE);
    for (const cp_timing *run = first, *next = NULL; run < end && status == CP_OK; run = next) {
        next = run_end(run, end, BY_SIZE);

        double bytes = (double)run->bytes;
        cp_candidate pick = cp_region_at(regions->items, regions->count, run->bytes)->picks[0];
        const cp_timing *winner = find_winner(run, next, selector, pick, timings->noise);

        if (!winner)
            continue;
        ++*overrides;
        status = override_sizes(
            regions, reach_edge(run->bytes, run > first ? (double)run[-1].bytes : bytes / 2),
            reach_edge(run->bytes, next < end ? (double)next->bytes : bytes * 2), winner->pick,
            err);
    }
    return status;
}

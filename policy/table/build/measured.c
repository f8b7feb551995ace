#include "policy/table/build/measured.h"

#include <math.h>
#include <stdlib.h>

#include "hwdb/platform_match.h"
#include "model/candidate.h"
#include "policy/table/build/trim.h"
#include "policy/table/rows.h"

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
        CP_ORDER(a->collective, b->collective),
        CP_ORDER(a->per_node, b->per_node),
        CP_ORDER(a->nodes, b->nodes),
        CP_ORDER(a->bytes, b->bytes),
        depth > BY_SIZE ? CP_ORDER(a->pick.algorithm->nccl, b->pick.algorithm->nccl) : 0,
        CP_ORDER(a->pick.protocol, b->pick.protocol),
        CP_ORDER(a->pick.channels, b->pick.channels),
        CP_ORDER(a->us, b->us),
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

    if (!cp_comm_runs_as_with(comm, &tuning->settings))
        return cp_fail(err, CP_ERR_INPUT, "it ran with %s, and the table is for other settings",
                       *row->settings ? row->settings : "no settings");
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

/* The timings of one shape and size. */
typedef struct {
    const cp_selector *selector;
    const cp_timing *first, *end;
    double noise;
} timed_size;

static const cp_timing *find_timing(const timed_size *at, cp_candidate pick)
{
    if (pick.channels >= pick.algorithm->channels(at->selector->comm))
        pick.channels = CP_CHANNELS_LIBRARY;
    for (const cp_timing *timing = at->first; timing < at->end; timing++)
        if (cp_same_candidate(timing->pick, pick))
            return timing;
    return NULL;
}

/* Returns the time to beat for a pick. For one that was not timed, that is the low end of its
 * predicted range if the profile has runs of it there, and otherwise 0. */
static double time_to_beat(const timed_size *at, cp_candidate pick)
{
    const cp_selector *selector = at->selector;
    const cp_timing *timing = find_timing(at, pick);
    uint64_t bytes = at->first->bytes;
    cp_prediction outcome;
    cp_error unused;

    if (timing)
        return timing->us;
    for (size_t i = 0; i < selector->tuning->stack_count; i++)
        if (cp_evidence_covers(&selector->evidence[i], selector->comm, pick, bytes, false) &&
            cp_pick_outcome(selector->comm, selector->collective, bytes, pick, &outcome, &unused) ==
                CP_OK)
            return outcome.low_us;
    return 0;
}

/* Returns the timing that overrules a pick of the draft, or NULL. The fastest does if it leads the
 * baseline's pick by the noise, and the draft's too. Otherwise the baseline's does if the draft's
 * was timed, and failed to lead it. A lone timing has beaten nothing. */
static const cp_timing *find_winner(const timed_size *at, const cp_region *drafted)
{
    const cp_selector *selector = at->selector;
    uint64_t bytes = at->first->bytes;
    const cp_timing *fastest = NULL;

    if (at->end - at->first < 2 || selector->count == 0)
        return NULL;
    for (const cp_timing *timing = at->first; timing < at->end; timing++)
        if (cp_is_allowed(selector, timing->pick, bytes) && (!fastest || timing->us < fastest->us))
            fastest = timing;

    cp_candidate incumbent = cp_incumbent(selector, 0, bytes);
    cp_candidate pick = drafted->picks[0].algorithm ? drafted->picks[0] : incumbent;
    bool allowed = cp_is_allowed(selector, incumbent, bytes);
    const cp_timing *theirs = allowed ? find_timing(at, incumbent) : NULL;
    const cp_timing *ours = find_timing(at, pick);
    double lead = 1 + at->noise;
    double bar = allowed ? time_to_beat(at, incumbent) : INFINITY;

    if (theirs && ours && ours != theirs && ours->us * lead >= theirs->us)
        return fastest && fastest->us * lead < bar ? fastest : theirs;
    bar = cp_min(bar, ours ? ours->us : cp_scenario_time(selector, 0, pick, bytes));
    return fastest && fastest->us * lead < bar ? fastest : NULL;
}

/* Scales each prediction by how far off it was at the timed size. The model then says only how the
 * times move with the size and with the groups, on the user's own stack. */
static void anchor(const cp_claim *claim, cp_pick_comparison *comparison)
{
    const timed_size *at = claim->context;
    const cp_selector *selector = at->selector;
    uint64_t timed = at->first->bytes;
    double scale =
        time_to_beat(at, claim->pick) / cp_scenario_time(selector, 0, claim->pick, timed);

    comparison->count = selector->per_stack;
    for (size_t i = 0; i < comparison->count; i++) {
        cp_candidate incumbent = comparison->in[i].incumbent;

        comparison->in[i].us *= scale;
        comparison->in[i].margin = 0;
        if (isfinite(comparison->in[i].incumbent_us))
            comparison->in[i].incumbent_us *=
                time_to_beat(at, incumbent) / cp_scenario_time(selector, 0, incumbent, timed);
    }
}

/* A measured size stands for those up to half way to its neighbour on a log scale, and at most a
 * factor of two away. This returns that edge. */
static uint64_t reach_edge(uint64_t bytes, double neighbour)
{
    double own = (double)bytes;

    return (uint64_t)ceil(sqrt(own * cp_min(cp_max(neighbour, own / 4), own * 4)));
}

/* Gives a region the sizes from its start up to last. */
static cp_status replace_sizes(cp_regions *draft, cp_region region, uint64_t last, cp_error *err)
{
    cp_region after = *cp_region_at(draft->items, draft->count, last + 1);
    cp_regions changed;
    cp_status status = CP_OK;
    size_t i = 0;

    after.from = last + 1;
    for (changed.count = 0; i < draft->count && draft->items[i].from < region.from; i++)
        changed.items[changed.count++] = draft->items[i];
    status = cp_regions_add(&changed, region, err);
    if (status == CP_OK)
        status = cp_regions_add(&changed, after, err);
    for (; i < draft->count && status == CP_OK; i++)
        if (draft->items[i].from > after.from)
            status = cp_regions_add(&changed, draft->items[i], err);
    if (status == CP_OK)
        cp_regions_copy(&changed, draft);
    return status;
}

/* Gives a winner those of the sizes from first to last at which it is allowed and still wins. The
 * others lose any override that it has beaten. */
static cp_status apply_winner(const timed_size *at, const cp_timing *winner, uint64_t first,
                              uint64_t last, cp_regions *draft, cp_error *err)
{
    const cp_selector *selector = at->selector;
    const cp_claim claim = {selector, winner->pick, anchor, at};
    bool is_incumbent = winner == find_timing(at, cp_incumbent(selector, 0, winner->bytes));
    cp_status status = CP_OK;

    for (uint64_t end = 0; first <= last && status == CP_OK; first = end + 1) {
        uint64_t limit = first < winner->bytes ? winner->bytes - 1 : last;
        bool wins = false;

        end = cp_claim_step(&claim, first, first == winner->bytes ? first : limit, &wins);
        status = replace_sizes(draft,
                               wins && !is_incumbent && cp_is_allowed(selector, winner->pick, first)
                                   ? (cp_region){.from = first, .picks = {winner->pick}}
                                   : cp_no_override(selector, first),
                               end, err);
    }
    return status;
}

cp_status cp_timings_apply(const cp_timings *timings, const cp_selector *selector,
                           cp_regions *draft, size_t *overrides, cp_error *err)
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
        const timed_size at = {selector, run, next, timings->noise};
        const cp_timing *winner =
            find_winner(&at, cp_region_at(draft->items, draft->count, run->bytes));

        if (!winner)
            continue;
        ++*overrides;
        status = apply_winner(
            &at, winner, reach_edge(run->bytes, run > first ? (double)run[-1].bytes : bytes / 2),
            reach_edge(run->bytes, next < end ? (double)next->bytes : bytes * 2) - 1, draft, err);
    }
    return status;
}

#include "policy/table/build/selector.h"

#include <math.h>
#include <string.h>

#include "model/candidate.h"
#include "model/nccl/estimate.h"

/* A pick must gain this many times the tuning's margin, according to the evidence for it. */
#define MEASURED_HERE 1.0
#define MEASURED_ELSEWHERE 2.0 /* at other scales, or for another profile of the platform */
#define NEVER_MEASURED 8.0

/* Fewer channels never make up for being this many times slower than the best pick. */
#define TOO_SLOW 2.0
/* Once halving the channels costs this much, bandwidth binds, and halving again cannot help. */
#define BANDWIDTH_BOUND 1.5

/* A profile other than the communicator's describes another software stack. */
static void lower_margins(const cp_selector *selector, const cp_profile *profile,
                          cp_offered_pair *candidate)
{
    bool own = profile == selector->comm->profile;
    int hosts = selector->comm->topology.shape.nodes;
    int local = selector->comm->topology.ranks_per_node;

    for (size_t i = 0; i < profile->coverage_count && !profile->borrowed; i++) {
        const cp_coverage *fitted = &profile->coverage[i];
        bool here = cp_span_holds((cp_span){fitted->min_nodes, fitted->max_nodes}, hosts) &&
                    local >= fitted->min_ranks_per_node && local <= fitted->max_ranks_per_node;
        double margins = own && here ? MEASURED_HERE : MEASURED_ELSEWHERE;

        /* Runs on one node say nothing of the network, and the reverse. */
        if (fitted->collective != selector->collective ||
            fitted->protocol != candidate->pair.protocol ||
            (hosts == 1 ? fitted->min_nodes > 1 : fitted->max_nodes == 1) ||
            strcmp(fitted->algorithm, candidate->pair.algorithm->name) != 0)
            continue;
        candidate->margins = cp_min(candidate->margins, margins);
        if (own && fitted->min_channels < fitted->max_channels)
            candidate->channel_margins = cp_min(candidate->channel_margins, margins);
    }
}

static void set_margins(const cp_selector *selector, cp_offered_pair *candidate)
{
    const cp_platform *platform = selector->comm->platform;
    const cp_profile *own = selector->comm->profile;

    candidate->margins = candidate->channel_margins = NEVER_MEASURED;
    for (size_t i = 0; i < platform->profile_count && own->rows > 0 && !own->borrowed; i++)
        lower_margins(selector, &platform->profiles[i], candidate);
}

static double nccl_estimate(const cp_selector *selector, cp_candidate pair, uint64_t bytes)
{
    return cp_nccl_estimate(&selector->comm->topology, &selector->comm->nccl, selector->collective,
                            pair.algorithm->nccl, pair.protocol, bytes);
}

void cp_selector_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                      cp_selector *selector)
{
    const cp_algorithm *algorithm = NULL;

    *selector = (cp_selector){.tuning = tuning, .comm = comm, .collective = collective};
    if (comm->topology.shape.ranks == 1)
        return; /* NCCL copies, and asks no tuner */
    if (tuning->policy)
        selector->filter = cp_policy_filter(tuning->policy);
    for (size_t i = 0; (algorithm = cp_algorithm_at(i)); i++) {
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT && algorithm->nccl != CP_NCCL_NONE; p++) {
            const cp_call call = {comm, collective, CP_MIB, p, 1};
            cp_offered_pair candidate = {.pair = {algorithm, p, 0}};

            if (cp_obstacle(algorithm, &call) || cp_unproven(algorithm, comm, collective) ||
                nccl_estimate(selector, candidate.pair, CP_MIB) < 0)
                continue;
            candidate.pair.channels = algorithm->channels(comm);
            set_margins(selector, &candidate);
            selector->candidates[selector->count++] = candidate;
        }
    }
}

void cp_selector_price(const cp_selector *selector, uint64_t bytes, cp_prices *prices)
{
    const cp_filter *filter = selector->filter.veto ? &selector->filter : NULL;
    cp_query query = cp_query_best(selector->collective, bytes);
    double lowest = INFINITY;

    query.filter = filter;
    *prices = (cp_prices){.selector = selector, .bytes = bytes, .us = {INFINITY}};
    for (size_t i = 0; i < selector->count; i++) {
        cp_candidate pair = selector->candidates[i].pair;
        double estimate = nccl_estimate(selector, pair, bytes);
        cp_cost cost;

        if (estimate < lowest) {
            lowest = estimate;
            prices->stock = i;
        }
        prices->us[i] = INFINITY;
        if (filter &&
            filter->veto(filter->context, selector->comm, &query, pair.algorithm, pair.protocol)) {
            prices->ruled = true;
            continue;
        }
        cp_price(selector->comm, selector->collective, bytes, pair, &cost);
        prices->us[i] = cost.us;
        prices->channels_used[i] = cost.channels_used;
    }
}

static double time_with(const cp_prices *prices, size_t index, int channels)
{
    const cp_selector *selector = prices->selector;
    cp_candidate candidate = selector->candidates[index].pair;
    cp_cost cost;

    if (channels == CP_CHANNELS_LIBRARY || channels >= prices->channels_used[index])
        return prices->us[index];
    candidate.channels = channels;
    cp_price(selector->comm, selector->collective, prices->bytes, candidate, &cost);
    return cost.us;
}

/* A gain is as uncertain as the less known of its two times. Setting channels is a second change,
 * which must earn its own margin. */
static double margin_factor(const cp_prices *prices, size_t index, int channels)
{
    const cp_offered_pair *candidates = prices->selector->candidates;
    double margin = prices->selector->tuning->margin;
    double pair = 1 + margin * cp_max(candidates[index].margins, candidates[prices->stock].margins);

    /* Where a rule forbids deferring, naming NCCL's own pick takes its place. */
    if (prices->ruled && index == prices->stock && channels == CP_CHANNELS_LIBRARY)
        return 1;

    return channels == CP_CHANNELS_LIBRARY
               ? pair
               : pair * (1 + margin * candidates[index].channel_margins);
}

double cp_pick_score(const cp_prices *prices, cp_candidate pick)
{
    if (!pick.algorithm)
        return prices->ruled ? INFINITY : prices->us[prices->stock];
    for (size_t i = 0; i < prices->selector->count; i++)
        if (cp_same_pair(prices->selector->candidates[i].pair, pick))
            return time_with(prices, i, pick.channels) * margin_factor(prices, i, pick.channels);
    return INFINITY;
}

typedef struct {
    cp_candidate pick;
    double score;
} scored_pick;

static void consider(const cp_prices *prices, size_t index, int channels, double us,
                     scored_pick *best)
{
    double score = us * margin_factor(prices, index, channels);

    if (score < best->score) {
        *best = (scored_pick){prices->selector->candidates[index].pair, score};
        best->pick.channels = channels;
    }
}

static void consider_fewer_channels(const cp_prices *prices, size_t index, scored_pick *best)
{
    double last = prices->us[index];

    for (int channels = CP_MAX_CHANNELS; channels > 0; channels /= 2) {
        if (channels >= prices->channels_used[index])
            continue;
        double us = time_with(prices, index, channels);

        if (us > last * BANDWIDTH_BOUND)
            return;
        consider(prices, index, channels, us, best);
        last = us;
    }
}

cp_candidate cp_best_pick(const cp_prices *prices, double *score)
{
    scored_pick best = {.score = cp_pick_score(prices, (cp_candidate){0})};

    for (size_t i = 0; i < prices->selector->count; i++)
        consider(prices, i, CP_CHANNELS_LIBRARY, prices->us[i], &best);
    for (size_t i = 0; i < prices->selector->count; i++)
        if (prices->us[i] < TOO_SLOW * best.score &&
            cp_tries_fewer_channels(prices->selector->comm,
                                    prices->selector->candidates[i].pair.algorithm))
            consider_fewer_channels(prices, i, &best);
    *score = best.score;
    return best.pick;
}

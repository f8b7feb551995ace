#include "policy/table/build/selector.h"

#include <math.h>

#include "model/candidate.h"
#include "model/nccl/estimate.h"
#include "policy/table/build/baseline.h"
#include "policy/table/words.h"

/* Fewer channels never make up for being this many times slower than the best pick. */
#define TOO_SLOW 2.0
/* Once halving the channels costs this much, bandwidth binds, and halving again cannot help. */
#define BANDWIDTH_BOUND 1.5

static double nccl_estimate(const cp_comm *comm, cp_collective collective, cp_candidate pair,
                            uint64_t bytes)
{
    return cp_nccl_estimate(&comm->topology, &comm->nccl, collective, pair.algorithm->nccl,
                            pair.protocol, bytes);
}

static void list_pairs(cp_selector *selector)
{
    const cp_comm *comm = selector->comm;
    const cp_topology *topology = &comm->topology;
    const cp_band shape = {.collective = selector->collective,
                           .per_node = {topology->ranks_per_domain, topology->ranks_per_domain},
                           .nodes = {topology->domains, topology->domains}};
    const cp_algorithm *algorithm = NULL;

    selector->count = 0;
    /* With one rank NCCL copies, and asks no tuner. */
    for (size_t i = 0; topology->shape.ranks > 1 && (algorithm = cp_algorithm_at(i)); i++) {
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT && algorithm->nccl != CP_NCCL_NONE; p++) {
            const cp_call call = {comm, shape.collective, CP_MIB, p, 1};
            const cp_candidate pair = {algorithm, p, CP_CHANNELS_LIBRARY};

            if (!cp_pick_impossible(&shape, pair) && !cp_obstacle(algorithm, &call) &&
                !cp_unproven(algorithm, comm, shape.collective) &&
                nccl_estimate(comm, shape.collective, pair, CP_MIB) >= 0)
                selector->pairs[selector->count++] = pair;
        }
    }
}

static void list_scenarios(cp_selector *selector)
{
    const cp_tuning *tuning = selector->tuning;
    const cp_comm *comm = selector->comm;
    cp_error unused; /* the communicator shows that the shape fits */

    selector->per_stack = 1;
    while (selector->per_stack < CP_MAX_GROUP_COUNTS &&
           comm->topology.shape.groups >> selector->per_stack)
        selector->per_stack++;
    selector->scenario_count = tuning->stack_count * selector->per_stack;
    for (size_t i = 0; i < selector->scenario_count; i++) {
        cp_shape shape = comm->topology.shape;
        size_t halvings = i % selector->per_stack;

        shape.groups = halvings + 1 < selector->per_stack ? shape.groups >> halvings : 1;
        selector->scenarios[i] = *comm;
        if (i > 0 &&
            cp_comm_init(comm->platform, tuning->stacks[i / selector->per_stack], shape,
                         tuning->library, &selector->scenarios[i], &unused) == CP_OK &&
            tuning->settings.given)
            cp_comm_configure(&selector->scenarios[i], &tuning->settings);
    }
}

void cp_selector_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                      cp_selector *selector)
{
    selector->tuning = tuning;
    selector->comm = comm;
    selector->collective = collective;
    cp_baseline_regions(&tuning->baseline, comm, collective, &selector->baseline);
    list_pairs(selector);
    list_scenarios(selector);

    selector->may_override = isfinite(tuning->unmeasured_margin);
    for (size_t i = 0; i < tuning->stack_count; i++) {
        cp_evidence_find(tuning->platform, &selector->scenarios[i * selector->per_stack],
                         collective, &selector->evidence[i]);
        if (isinf(tuning->margin))
            selector->evidence[i].count = 0;
        selector->may_override |= selector->evidence[i].count > 1;
    }
    selector->may_override &= selector->count > 0;

    uint64_t bytes = 1;

    selector->ruled = tuning->policy != NULL;
    while (bytes <= CP_MAX_SIZE && !cp_is_ruled(selector, bytes))
        bytes = cp_rules_steady_until(tuning, bytes) + 1;
    selector->ruled = bytes <= CP_MAX_SIZE;
}

uint64_t cp_rules_steady_until(const cp_tuning *tuning, uint64_t bytes)
{
    if (!tuning->policy)
        return CP_MAX_SIZE;

    cp_filter filter = cp_policy_filter(tuning->policy);
    uint64_t last = filter.steady_until(filter.context, bytes);

    return last < CP_MAX_SIZE ? last : CP_MAX_SIZE;
}

static bool is_vetoed(const cp_selector *selector, cp_candidate pair, uint64_t bytes)
{
    if (!selector->ruled)
        return false;

    const cp_filter filter = cp_policy_filter(selector->tuning->policy);
    cp_query query = cp_query_best(selector->collective, bytes);

    query.filter = &filter;
    return filter.veto(filter.context, selector->comm, &query, pair.algorithm, pair.protocol);
}

bool cp_is_ruled(const cp_selector *selector, uint64_t bytes)
{
    for (size_t i = 0; i < selector->count; i++)
        if (is_vetoed(selector, selector->pairs[i], bytes))
            return true;
    return false;
}

static bool is_offered(const cp_selector *selector, cp_candidate pick)
{
    for (size_t i = 0; i < selector->count; i++)
        if (cp_same_pair(selector->pairs[i], pick))
            return true;
    return false;
}

bool cp_is_allowed(const cp_selector *selector, cp_candidate pick, uint64_t bytes)
{
    return is_offered(selector, pick) && !is_vetoed(selector, pick, bytes);
}

cp_candidate cp_incumbent(const cp_selector *selector, size_t scenario, uint64_t bytes)
{
    const cp_regions *baseline = &selector->baseline;
    cp_candidate pick = cp_region_at(baseline->items, baseline->count, bytes)->picks[0];
    double lowest = INFINITY;

    if (pick.algorithm && is_offered(selector, pick))
        return pick;
    for (size_t i = 0; i < selector->count; i++) {
        double estimate = nccl_estimate(&selector->scenarios[scenario], selector->collective,
                                        selector->pairs[i], bytes);

        if (estimate >= 0 && estimate < lowest) {
            lowest = estimate;
            pick = selector->pairs[i];
        }
    }
    return pick;
}

/* A tuner can lower the communicator's channel count, but not raise it. */
static void price(const cp_comm *comm, cp_collective collective, cp_candidate pick, uint64_t bytes,
                  cp_cost *cost)
{
    int most = pick.algorithm->channels(comm);

    if (pick.channels == CP_CHANNELS_LIBRARY || pick.channels > most)
        pick.channels = most;
    cp_price(comm, collective, bytes, pick, cost);
}

double cp_scenario_time(const cp_selector *selector, size_t scenario, cp_candidate pick,
                        uint64_t bytes)
{
    cp_cost cost;

    price(&selector->scenarios[scenario], selector->collective, pick, bytes, &cost);
    return cost.us;
}

static double incumbent_time(const cp_selector *selector, size_t scenario, cp_candidate incumbent,
                             uint64_t bytes)
{
    return is_vetoed(selector, incumbent, bytes)
               ? INFINITY
               : cp_scenario_time(selector, scenario, incumbent, bytes);
}

void cp_compare_picks(const cp_selector *selector, cp_candidate pick, uint64_t bytes,
                      cp_pick_comparison *comparison)
{
    bool measured = false;

    comparison->count = selector->scenario_count;
    for (size_t i = 0; i < comparison->count; i++) {
        const cp_evidence *evidence = &selector->evidence[i / selector->per_stack];
        const cp_comm *comm = &selector->scenarios[i];
        cp_candidate incumbent = cp_incumbent(selector, i, bytes);
        bool both = !cp_same_candidate(pick, incumbent) &&
                    cp_evidence_covers(evidence, comm, pick, bytes, true) &&
                    cp_evidence_covers(evidence, comm, incumbent, bytes, false);

        comparison->in[i].incumbent = incumbent;
        comparison->in[i].incumbent_us = incumbent_time(selector, i, incumbent, bytes);
        comparison->in[i].us = cp_scenario_time(selector, i, pick, bytes);
        comparison->in[i].margin = both ? selector->tuning->margin : 0;
        measured |= both;
    }
    for (size_t i = 0; i < comparison->count; i++)
        comparison->in[i].margin =
            cp_max(measured ? comparison->in[i].margin : selector->tuning->unmeasured_margin,
                   CP_LEAST_GAIN);
}

void cp_selector_price(const cp_selector *selector, uint64_t bytes, cp_prices *prices)
{
    *prices = (cp_prices){.selector = selector, .bytes = bytes};
    for (size_t i = 0; i < selector->count; i++) {
        cp_cost cost;

        if (is_vetoed(selector, selector->pairs[i], bytes)) {
            prices->us[i] = INFINITY;
            prices->ruled = true;
            continue;
        }
        price(selector->comm, selector->collective, selector->pairs[i], bytes, &cost);
        prices->us[i] = cost.us;
        prices->channels_used[i] = cost.channels_used;
    }
    if (selector->count > 0) {
        prices->incumbent = cp_incumbent(selector, 0, bytes);
        prices->incumbent_us = incumbent_time(selector, 0, prices->incumbent, bytes);
    }
}

/* Setting channels is a second change, which must earn its own margin. */
static double score_of(const cp_prices *prices, cp_candidate pick, double us)
{
    const cp_tuning *tuning = prices->selector->tuning;
    bool sets_channels = pick.channels != CP_CHANNELS_LIBRARY;
    cp_pick_comparison comparison = {0};
    double worst = 0;

    /* Where a rule forbids deferring, naming the baseline's pick takes its place. If a rule vetoes
     * that pick too, there is nothing to beat. */
    if (prices->ruled && cp_same_candidate(pick, prices->incumbent))
        return us;
    if (isinf(prices->incumbent_us))
        return sets_channels ? us * (1 + tuning->unmeasured_margin) : us;

    cp_compare_picks(prices->selector, pick, prices->bytes, &comparison);
    pick.channels = CP_CHANNELS_LIBRARY;
    if (sets_channels && us * (1 + comparison.in[0].margin) >
                             cp_scenario_time(prices->selector, 0, pick, prices->bytes))
        return INFINITY;
    for (size_t i = 0; i < comparison.count; i++) {
        double gain = 1 + comparison.in[i].margin;

        if (isfinite(comparison.in[i].incumbent_us))
            worst = cp_max(worst, comparison.in[i].us * (sets_channels ? gain * gain : gain) /
                                      comparison.in[i].incumbent_us);
    }
    return prices->incumbent_us * worst;
}

double cp_pick_score(const cp_prices *prices, cp_candidate pick)
{
    if (!pick.algorithm)
        return prices->ruled ? INFINITY : prices->incumbent_us;
    if (!cp_is_allowed(prices->selector, pick, prices->bytes))
        return INFINITY;
    return score_of(prices, pick, cp_scenario_time(prices->selector, 0, pick, prices->bytes));
}

typedef struct {
    cp_candidate pick;
    double score;
} scored_pick;

/* No score is below the pick's time. */
static void consider(const cp_prices *prices, cp_candidate pick, double us, scored_pick *best)
{
    double score = us < best->score ? score_of(prices, pick, us) : us;

    if (score < best->score)
        *best = (scored_pick){pick, score};
}

static void consider_fewer_channels(const cp_prices *prices, size_t index, scored_pick *best)
{
    cp_candidate pick = prices->selector->pairs[index];
    double last = prices->us[index];

    for (pick.channels = CP_MAX_CHANNELS; pick.channels > 0; pick.channels /= 2) {
        if (pick.channels >= prices->channels_used[index])
            continue;
        double us = cp_scenario_time(prices->selector, 0, pick, prices->bytes);

        if (us > last * BANDWIDTH_BOUND)
            return;
        consider(prices, pick, us, best);
        last = us;
    }
}

cp_candidate cp_best_pick(const cp_prices *prices, double *score)
{
    const cp_selector *selector = prices->selector;
    scored_pick best = {.score = prices->incumbent_us};

    if (prices->ruled && isfinite(best.score))
        best.pick = prices->incumbent;
    for (size_t i = 0; i < selector->count; i++)
        consider(prices, selector->pairs[i], prices->us[i], &best);
    for (size_t i = 0; i < selector->count; i++)
        if (prices->us[i] < TOO_SLOW * best.score &&
            cp_tries_fewer_channels(selector->comm, selector->pairs[i].algorithm))
            consider_fewer_channels(prices, i, &best);
    *score = best.score;
    return best.pick;
}

/* Resolves a query to one candidate. */
#include <math.h>
#include <string.h>

#include "model/launch.h"
#include "model/nccl/estimate.h"
#include "model/nccl/vendor.h"
#include "model/parameters.h"
#include "model/predict.h"
#include "model/range.h"

/* Fewer channels must gain more than rounding error to displace the library's count. */
#define CLEAR_GAIN (1 - 1e-9)

static cp_call call_of(const cp_comm *comm, const cp_query *query, cp_protocol protocol)
{
    return (cp_call){
        .comm = comm, .collective = query->collective, .bytes = query->bytes, .protocol = protocol};
}

__attribute__((noinline)) static void add_up_on_tiers(const cp_algorithm *algorithm, cp_call call,
                                                      cp_cost *cost)
{
    cp_comm limited = *call.comm;

    cp_tiers_limit(&limited.topology, algorithm->traffic, call.collective);
    call.comm = &limited;
    cp_call_cost(algorithm, &call, cost);
}

/* A tactic leaves its domain only by way of one of NCCL's algorithms, which pays for the tiers. */
static void add_up(const cp_algorithm *algorithm, const cp_call *call, cp_cost *cost)
{
    cost->us = 0;
    cost->term_count = 0;
    if (call->comm->topology.tiers.unmeasured && !algorithm->tactic)
        add_up_on_tiers(algorithm, *call, cost);
    else
        cp_call_cost(algorithm, call, cost);
}

void cp_price(const cp_comm *comm, cp_collective collective, uint64_t bytes, cp_candidate candidate,
              cp_cost *cost)
{
    const cp_call call = {comm, collective, bytes, candidate.protocol, candidate.channels};
    cp_term largest = {"launch", 0};

    add_up(candidate.algorithm, &call, cost);
    for (size_t i = 0; i < cost->term_count; i++)
        largest = cp_longer(largest, cost->terms[i]);
    cost->bottleneck = largest.name;
}

bool cp_tries_fewer_channels(const cp_comm *comm, const cp_algorithm *algorithm)
{
    return comm->topology.domains > 1 && algorithm->channels_studied;
}

static int channels_of(const cp_comm *comm, const cp_algorithm *algorithm, int asked)
{
    return asked > 0 ? asked : algorithm->channels(comm);
}

/* Prices a pair that can run. With search, it does so at the pair's best channel count. */
static cp_rival price_pair(const cp_algorithm *algorithm, cp_call call, int channels, bool search)
{
    cp_cost cost;

    call.channels = channels_of(call.comm, algorithm, channels);
    add_up(algorithm, &call, &cost);
    cp_rival best = {{algorithm, call.protocol, call.channels}, cost.us, NULL};

    if (!search || channels != CP_CHANNELS_UNSET || !cp_tries_fewer_channels(call.comm, algorithm))
        return best;
    int used = cost.channels_used;

    for (call.channels = CP_MAX_CHANNELS; call.channels >= 1; call.channels /= 2) {
        if (call.channels >= used)
            continue;
        add_up(algorithm, &call, &cost);
        if (cost.us < best.us * CLEAR_GAIN) {
            best.us = cost.us;
            best.candidate.channels = call.channels;
        }
    }
    return best;
}

static const char *veto_of(const cp_comm *comm, const cp_query *query,
                           const cp_algorithm *algorithm, cp_protocol protocol)
{
    const cp_filter *filter = query->filter;

    return filter && filter->veto ? filter->veto(filter->context, comm, query, algorithm, protocol)
                                  : NULL;
}

static bool same_name(const cp_algorithm *a, const cp_algorithm *b)
{
    return a == b || (a->runtime != b->runtime && strcmp(a->name, b->name) == 0);
}

/* Lists the pairs that implement the collective, in the registry's order and not yet priced. */
static size_t list_pairs(const cp_comm *comm, const cp_query *query, const cp_algorithm *only,
                         cp_rival *pairs)
{
    const cp_algorithm *algorithm = NULL;
    size_t count = 0;

    if (only && only->tactic && (only->collectives & CP_BIT(query->collective))) {
        const cp_call call = call_of(comm, query, CP_SIMPLE);

        pairs[0] = (cp_rival){{only, CP_SIMPLE, 0}, INFINITY, cp_obstacle(only, &call)};
        return 1;
    }
    for (size_t i = 0; (algorithm = cp_algorithm_at(i)); i++) {
        if (algorithm->runtime != comm->platform->hardware.runtime.kind ||
            !(algorithm->collectives & CP_BIT(query->collective)) ||
            (only && !same_name(algorithm, only)))
            continue;
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT && count < CP_MAX_RIVALS; p++) {
            const cp_call call = call_of(comm, query, p);

            if (algorithm->protocols & CP_BIT(p))
                pairs[count++] =
                    (cp_rival){{algorithm, p, 0}, INFINITY, cp_obstacle(algorithm, &call)};
        }
    }
    return count;
}

/* Returns what stock NCCL minimises. Where its tuning has no say, or no entry, there is no rival.
 */
static double nccl_score(const cp_comm *comm, const cp_query *query, cp_candidate pair)
{
    double us = pair.algorithm->nccl == CP_NCCL_NONE
                    ? -1
                    : cp_nccl_estimate(&comm->topology, &comm->nccl, query->collective,
                                       pair.algorithm->nccl, pair.protocol, query->bytes);

    return us < 0 ? INFINITY : us;
}

static cp_status refuse(const cp_query *query, const cp_rival *pairs, size_t count, cp_error *err)
{
    const char *collective = cp_collective_name(query->collective);
    const char *name = query->algorithm ? query->algorithm->name : "any algorithm";
    const cp_rival *last = NULL; /* the last has the protocol that is most widely allowed */

    if (count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s does not implement %s on this platform", name,
                       collective);
    for (size_t i = 0; i < count; i++) {
        bool asked = !query->protocol_forced || pairs[i].candidate.protocol == query->protocol;

        if (asked && (!last || last->candidate.algorithm == pairs[i].candidate.algorithm))
            last = &pairs[i];
    }
    if (!last)
        return cp_fail(err, CP_ERR_INPUT, "%s with %s is not implemented by %s", collective,
                       cp_protocol_name(query->protocol), name);
    return cp_fail(err, CP_ERR_INPUT, "%s/%s cannot run this %s: %s",
                   last->candidate.algorithm->name, cp_protocol_name(last->candidate.protocol),
                   collective, last->obstacle);
}

static cp_status check(const cp_comm *comm, const cp_query *query, cp_error *err)
{
    if (query->pick == CP_PICK_NCCL && comm->platform->hardware.runtime.kind != CP_RUNTIME_NCCL)
        return cp_fail(err, CP_ERR_INPUT, "%s does not run NCCL; ask for 'default' instead",
                       comm->platform->name);
    if (query->pick == CP_PICK_DEFAULT && comm->framework)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected the tactic that %s ran; 'collplan tactic allreduce --batch' "
                       "fills it in",
                       comm->framework);
    if (query->bytes < 1)
        return cp_fail(err, CP_ERR_INPUT, "expected a size of at least 1 byte, got 0");
    if (query->channels < CP_CHANNELS_UNSET || query->channels > CP_MAX_CHANNELS)
        return cp_fail(err, CP_ERR_INPUT, "expected 0 to %d channels, got %d", CP_MAX_CHANNELS,
                       query->channels);
    return CP_OK;
}

/* Takes the pair that is fastest by our model, or else by NCCL's. */
static cp_status compare(const cp_comm *comm, const cp_query *query, bool by_time,
                         cp_candidate *candidate, double *us, cp_error *err)
{
    bool ours = query->pick == CP_PICK_BEST;
    bool settled = query->pick == CP_PICK_FORCED && query->protocol_forced;
    cp_rival pairs[CP_MAX_RIVALS];
    cp_rival *best = NULL;
    double best_score = INFINITY;
    size_t count =
        list_pairs(comm, query, query->pick == CP_PICK_FORCED ? query->algorithm : NULL, pairs);

    for (cp_rival *pair = pairs; pair < pairs + count; pair++) {
        cp_candidate c = pair->candidate;

        if (by_time && !pair->obstacle)
            pair->obstacle = cp_unproven(c.algorithm, comm, query->collective);
        if (ours && !pair->obstacle)
            pair->obstacle = veto_of(comm, query, c.algorithm, c.protocol);
        if (pair->obstacle || (query->protocol_forced && c.protocol != query->protocol))
            continue;
        if (by_time)
            *pair =
                price_pair(c.algorithm, call_of(comm, query, c.protocol), query->channels, ours);
        double score = by_time || settled ? pair->us : nccl_score(comm, query, c);

        if (!best || score < best_score) {
            best = pair;
            best_score = score;
        }
    }
    if (!best && query->filter && query->filter->check &&
        query->filter->check(query->filter->context, comm, query, err) != CP_OK)
        return CP_ERR_INPUT;
    if (!best)
        return refuse(query, pairs, count, err);
    *candidate = best->candidate;
    if (!by_time)
        candidate->channels = channels_of(comm, candidate->algorithm, query->channels);
    if (us)
        *us = by_time ? best->us
                      : price_pair(candidate->algorithm, call_of(comm, query, candidate->protocol),
                                   query->channels, false)
                            .us;
    return CP_OK;
}

/* Model 1 took a vendor's tuner to pick the fastest, and fitted that candidate to the tuner's runs.
 * Where a stored profile has such runs, they are still the better answer. */
static bool fitted_as_fastest(const cp_comm *comm, const cp_query *query, cp_candidate real)
{
    cp_candidate fastest = {0};
    cp_error unused;

    return !cp_since_model_2(comm) && !query->protocol_forced &&
           !cp_is_covered(comm, query, real) &&
           compare(comm, query, true, &fastest, NULL, &unused) == CP_OK &&
           cp_is_covered(comm, query, fastest);
}

/* A tuner can lower the communicator's channel count, but not raise it. */
static void follow_tuner(const cp_comm *comm, const cp_query *query, cp_candidate pick,
                         cp_candidate *candidate, double *us)
{
    *candidate = pick;
    candidate->channels = channels_of(comm, pick.algorithm, query->channels);
    if (pick.channels > 0 && pick.channels < candidate->channels)
        candidate->channels = pick.channels;
    if (us)
        *us = price_pair(pick.algorithm, call_of(comm, query, pick.protocol), candidate->channels,
                         false)
                  .us;
}

cp_status cp_choose(const cp_comm *comm, const cp_query *query, cp_candidate *candidate, double *us,
                    cp_error *err)
{
    if (check(comm, query, err) != CP_OK)
        return CP_ERR_INPUT;

    /* A symmetric kernel takes the same time whatever is chosen, so there is nothing to improve. */
    if (query->pick == CP_PICK_BEST && cp_runs_symmetric(comm, query->collective))
        return compare(comm, query, false, candidate, us, err);
    if (query->pick == CP_PICK_NCCL && query->filter && query->filter->steer) {
        const cp_candidate pick = query->filter->steer(query->filter->context, comm, query);

        if (pick.algorithm) {
            follow_tuner(comm, query, pick, candidate, us);
            return CP_OK;
        }
    }
    if (query->pick != CP_PICK_DEFAULT)
        return compare(comm, query, query->pick == CP_PICK_BEST, candidate, us, err);

    const cp_vendor_decision vendor =
        cp_vendor_decide(comm, query->collective, query->bytes,
                         query->protocol_forced ? CP_BIT(query->protocol) : CP_ALL_PROTOCOLS);

    if (vendor.verdict != CP_VENDOR_PICKS)
        return compare(comm, query,
                       vendor.verdict == CP_VENDOR_UNPUBLISHED && !query->protocol_forced,
                       candidate, us, err);

    follow_tuner(comm, query, vendor.candidate, candidate, us);
    if (fitted_as_fastest(comm, query, *candidate))
        return compare(comm, query, true, candidate, us, err);
    return CP_OK;
}

size_t cp_rivals(const cp_comm *comm, const cp_query *query, cp_rival rivals[CP_MAX_RIVALS])
{
    size_t count = list_pairs(comm, query, NULL, rivals);

    for (size_t i = 0; i < count; i++) {
        cp_rival rival = rivals[i];
        cp_candidate c = rival.candidate;
        size_t at = i;

        if (!rival.obstacle)
            rival.obstacle = cp_unproven(c.algorithm, comm, query->collective);
        if (!rival.obstacle)
            rival.obstacle = veto_of(comm, query, c.algorithm, c.protocol);
        if (!rival.obstacle)
            rival =
                price_pair(c.algorithm, call_of(comm, query, c.protocol), query->channels, true);
        for (; at > 0 && rival.us < rivals[at - 1].us; at--)
            rivals[at] = rivals[at - 1];
        rivals[at] = rival;
    }
    return count;
}

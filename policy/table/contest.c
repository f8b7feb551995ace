#include "policy/table/contest.h"

#include <math.h>
#include <string.h>

#include "model/candidate.h"
#include "model/nccl/estimate.h"

/* In margins. */
#define MEASURED_HERE 1.0
#define MEASURED_ELSEWHERE 2.0 /* at other scales, or for another profile of the platform */
#define NEVER_MEASURED 8.0

/* Fewer channels never make up for being this many times slower than the leader. */
#define OUT_OF_REACH 2.0
/* Once halving the channels costs this much, bandwidth binds, and halving again cannot help. */
#define PAST_THE_DIP 1.5

/* A profile other than the communicator's speaks of another software stack. */
static void weigh_profile(const cp_contest *contest, const cp_profile *profile, cp_entrant *entrant)
{
    bool own = profile == contest->comm->profile;
    int hosts = contest->comm->topology.shape.nodes;
    int local = contest->comm->topology.ranks_per_node;

    for (size_t i = 0; i < profile->coverage_count && !profile->borrowed; i++) {
        const cp_coverage *fitted = &profile->coverage[i];
        bool here = cp_span_holds((cp_span){fitted->min_nodes, fitted->max_nodes}, hosts) &&
                    local >= fitted->min_ranks_per_node && local <= fitted->max_ranks_per_node;
        double doubt = own && here ? MEASURED_HERE : MEASURED_ELSEWHERE;

        /* Runs on one node say nothing of the network, and the reverse. */
        if (fitted->collective != contest->collective ||
            fitted->protocol != entrant->pair.protocol ||
            (hosts == 1 ? fitted->min_nodes > 1 : fitted->max_nodes == 1) ||
            strcmp(fitted->algorithm, entrant->pair.algorithm->name) != 0)
            continue;
        entrant->doubt = cp_min(entrant->doubt, doubt);
        if (own && fitted->min_channels < fitted->max_channels)
            entrant->channel_doubt = cp_min(entrant->channel_doubt, doubt);
    }
}

static void weigh_evidence(const cp_contest *contest, cp_entrant *entrant)
{
    const cp_platform *platform = contest->comm->platform;
    const cp_profile *own = contest->comm->profile;

    entrant->doubt = entrant->channel_doubt = NEVER_MEASURED;
    for (size_t i = 0; i < platform->profile_count && own->rows > 0 && !own->borrowed; i++)
        weigh_profile(contest, &platform->profiles[i], entrant);
}

static double nccl_estimate(const cp_contest *contest, cp_candidate pair, uint64_t bytes)
{
    return cp_nccl_estimate(&contest->comm->topology, &contest->comm->nccl, contest->collective,
                            pair.algorithm->nccl, pair.protocol, bytes);
}

void cp_contest_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                     cp_contest *contest)
{
    const cp_algorithm *algorithm = NULL;

    *contest = (cp_contest){.tuning = tuning, .comm = comm, .collective = collective};
    if (comm->topology.shape.ranks == 1)
        return; /* NCCL copies, and asks no tuner */
    if (tuning->policy)
        contest->filter = cp_policy_filter(tuning->policy);
    for (size_t i = 0; (algorithm = cp_algorithm_at(i)); i++) {
        for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT && algorithm->nccl != CP_NCCL_NONE; p++) {
            const cp_call call = {comm, collective, CP_MIB, p, 1};
            cp_entrant entrant = {.pair = {algorithm, p, 0}};

            if (cp_obstacle(algorithm, &call) || nccl_estimate(contest, entrant.pair, CP_MIB) < 0)
                continue;
            entrant.pair.channels = algorithm->channels(comm);
            weigh_evidence(contest, &entrant);
            contest->entrants[contest->count++] = entrant;
        }
    }
}

void cp_heat_run(const cp_contest *contest, uint64_t bytes, cp_heat *heat)
{
    const cp_filter *filter = contest->filter.veto ? &contest->filter : NULL;
    cp_query query = cp_query_best(contest->collective, bytes);
    double lowest = INFINITY;

    query.filter = filter;
    *heat = (cp_heat){.contest = contest, .bytes = bytes, .us = {INFINITY}};
    for (size_t i = 0; i < contest->count; i++) {
        cp_candidate pair = contest->entrants[i].pair;
        double estimate = nccl_estimate(contest, pair, bytes);
        cp_cost cost;

        if (estimate < lowest) {
            lowest = estimate;
            heat->stock = i;
        }
        heat->us[i] = INFINITY;
        if (filter &&
            filter->veto(filter->context, contest->comm, &query, pair.algorithm, pair.protocol)) {
            heat->ruled = true;
            continue;
        }
        cp_price(contest->comm, contest->collective, bytes, pair, &cost);
        heat->us[i] = cost.us;
        heat->channels_used[i] = cost.channels_used;
    }
}

static double time_with(const cp_heat *heat, size_t entrant, int channels)
{
    const cp_contest *contest = heat->contest;
    cp_candidate candidate = contest->entrants[entrant].pair;
    cp_cost cost;

    if (channels == CP_CHANNELS_LIBRARY || channels >= heat->channels_used[entrant])
        return heat->us[entrant];
    candidate.channels = channels;
    cp_price(contest->comm, contest->collective, heat->bytes, candidate, &cost);
    return cost.us;
}

/* A gain is as doubtful as the less known of its two times. Setting channels is a second change,
 * which must earn its own margin. */
static double handicap(const cp_heat *heat, size_t entrant, int channels)
{
    const cp_entrant *entrants = heat->contest->entrants;
    double margin = heat->contest->tuning->margin;
    double pair = 1 + margin * cp_max(entrants[entrant].doubt, entrants[heat->stock].doubt);

    /* Naming NCCL's own pick then stands in for deferring. */
    if (heat->ruled && entrant == heat->stock && channels == CP_CHANNELS_LIBRARY)
        return 1;

    return channels == CP_CHANNELS_LIBRARY ? pair
                                           : pair * (1 + margin * entrants[entrant].channel_doubt);
}

double cp_heat_score(const cp_heat *heat, cp_candidate pick)
{
    if (!pick.algorithm)
        return heat->ruled ? INFINITY : heat->us[heat->stock];
    for (size_t i = 0; i < heat->contest->count; i++)
        if (cp_same_pair(heat->contest->entrants[i].pair, pick))
            return time_with(heat, i, pick.channels) * handicap(heat, i, pick.channels);
    return INFINITY;
}

typedef struct {
    cp_candidate pick;
    double score;
} leader;

static void challenge(const cp_heat *heat, size_t entrant, int channels, double us, leader *best)
{
    double score = us * handicap(heat, entrant, channels);

    if (score < best->score) {
        *best = (leader){heat->contest->entrants[entrant].pair, score};
        best->pick.channels = channels;
    }
}

static void challenge_with_fewer_channels(const cp_heat *heat, size_t entrant, leader *best)
{
    double last = heat->us[entrant];

    for (int channels = CP_MAX_CHANNELS; channels > 0; channels /= 2) {
        if (channels >= heat->channels_used[entrant])
            continue;
        double us = time_with(heat, entrant, channels);

        if (us > last * PAST_THE_DIP)
            return;
        challenge(heat, entrant, channels, us, best);
        last = us;
    }
}

cp_candidate cp_heat_winner(const cp_heat *heat, double *score)
{
    leader best = {.score = cp_heat_score(heat, (cp_candidate){0})};

    for (size_t i = 0; i < heat->contest->count; i++)
        challenge(heat, i, CP_CHANNELS_LIBRARY, heat->us[i], &best);
    for (size_t i = 0; i < heat->contest->count; i++)
        if (heat->us[i] < OUT_OF_REACH * best.score &&
            cp_tries_fewer_channels(heat->contest->comm, heat->contest->entrants[i].pair.algorithm))
            challenge_with_fewer_channels(heat, i, &best);
    *score = best.score;
    return best.pick;
}

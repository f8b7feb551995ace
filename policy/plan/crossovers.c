/* A candidate can win for a few percent of sizes only, just after its rival starts one more chunk
 * or shares an adapter among more channels. A grid fine enough to see that would be too slow, so
 * this is a branch and bound: it halves an interval for as long as a rival could win inside it,
 * and prices only such rivals. */
#include "policy/plan/crossovers.h"

#include <math.h>

#include "model/candidate.h"

#define MAX_ENTRANTS 128
/* An interval narrower than this fraction of its size is taken to hold at most one jump in cost. */
#define SHORT_INTERVAL 64
/* A tie that the bounds cannot show on an interval of this fraction of its size is given up. */
#define FINEST_TIE 1024
/* Figures within this factor are equal. */
#define ROUNDING (1 + 1e-9)

typedef struct {
    const cp_comm *comm;
    const cp_query *query;
    cp_crossover_sink sink;
    cp_candidate entrants[MAX_ENTRANTS]; /* in the order in which cp_choose() settles a draw */
} race;

/* The entrants that may still win. */
typedef struct {
    size_t count;
    uint8_t members[MAX_ENTRANTS];
} field;

typedef struct {
    uint64_t bytes;
    size_t winner;
    double us[MAX_ENTRANTS], chunk[MAX_ENTRANTS]; /* set for the members of the field */
} standings;

static bool is_allowed(const race *r, cp_candidate pair, uint64_t bytes)
{
    const cp_call call = {r->comm, r->query->collective, bytes, pair.protocol, 0};
    const cp_filter *filter = r->query->filter;
    cp_query query = *r->query;

    query.bytes = bytes;
    return pair.algorithm->runtime == r->comm->platform->hardware.runtime.kind &&
           (pair.algorithm->collectives & CP_BIT(query.collective)) &&
           (pair.algorithm->protocols & CP_BIT(pair.protocol)) &&
           (!query.protocol_forced || query.protocol == pair.protocol) &&
           !cp_obstacle(pair.algorithm, &call) &&
           !cp_unproven(pair.algorithm, call.comm, call.collective) &&
           !(filter &&
             filter->veto(filter->context, r->comm, &query, pair.algorithm, pair.protocol));
}

static void enter(race *r, field *all, cp_candidate candidate)
{
    if (all->count == MAX_ENTRANTS)
        return;
    r->entrants[all->count] = candidate;
    all->members[all->count] = (uint8_t)all->count;
    all->count++;
}

/* Enters a pair at the query's channel count, or at each that `best` may give it. */
static void enter_pair(race *r, field *all, cp_candidate pair, uint64_t max_bytes)
{
    int asked = r->query->channels;
    cp_cost cost;

    pair.channels = asked > 0 ? asked : pair.algorithm->channels(r->comm);
    enter(r, all, pair);
    if (asked != CP_CHANNELS_UNSET || !cp_tries_fewer_channels(r->comm, pair.algorithm))
        return;
    cp_price(r->comm, r->query->collective, max_bytes, pair, &cost);
    for (pair.channels = CP_MAX_CHANNELS; pair.channels >= 1; pair.channels /= 2)
        if (pair.channels < cost.channels_used)
            enter(r, all, pair);
}

static void run_at(const race *r, const field *live, uint64_t bytes, standings *at)
{
    double best_us = INFINITY;

    at->bytes = bytes;
    at->winner = live->members[0];
    for (size_t i = 0; i < live->count; i++) {
        size_t entrant = live->members[i];
        cp_cost cost;

        cp_price(r->comm, r->query->collective, bytes, r->entrants[entrant], &cost);
        at->us[entrant] = cost.us;
        at->chunk[entrant] = cost.chunk_bytes;
        /* As in cp_choose(), fewer channels must gain more than rounding error. */
        bool fewer = cp_same_pair(r->entrants[entrant], r->entrants[at->winner]);
        if (cost.us * (fewer ? ROUNDING : 1) < best_us) {
            best_us = cost.us;
            at->winner = entrant;
        }
    }
}

typedef struct {
    double least, most;
} bounds;

/* An entrant's time lies between those at the ends, unless it moves to a larger chunk on the way.
 * It may then fall at a stroke, but on either side it grows no faster than the size. */
static bounds bounds_of(size_t entrant, const standings *low, const standings *high)
{
    double first = low->us[entrant];
    double last = high->us[entrant];
    double growth = (double)high->bytes / (double)low->bytes;

    if (high->chunk[entrant] > low->chunk[entrant] * growth * ROUNDING)
        return (bounds){cp_min(first, last / growth), cp_max(first * growth, last)};
    return (bounds){cp_min(first, last), cp_max(first, last)};
}

/* Keeps the winners at the two ends, and those that might beat both between them. */
static void narrow(const field *live, const standings *low, const standings *high, field *kept)
{
    double bar =
        cp_min(bounds_of(low->winner, low, high).most, bounds_of(high->winner, low, high).most);

    kept->count = 0;
    for (size_t i = 0; i < live->count; i++) {
        uint8_t entrant = live->members[i];

        if (entrant == low->winner || entrant == high->winner ||
            bounds_of(entrant, low, high).least * ROUNDING < bar)
            kept->members[kept->count++] = entrant;
    }
}

/* The bounds cannot part rivals that run side by side. But a jump puts the middle of their gap off
 * the straight line by half its height, so a gap that is well clear of that never closes. */
static void drop_steady_losers(const standings *low, const standings *middle, const standings *high,
                               field *live)
{
    size_t winner = low->winner;
    size_t count = 0;

    for (size_t i = 0; i < live->count; i++) {
        uint8_t entrant = live->members[i];
        double first = low->us[entrant] - low->us[winner];
        double last = high->us[entrant] - high->us[winner];
        double bend = fabs(middle->us[entrant] - middle->us[winner] - (first + last) / 2);

        if (entrant == winner ||
            (4 * bend > cp_min(first, last) && bend > (ROUNDING - 1) * low->us[winner]))
            live->members[count++] = entrant;
    }
    live->count = count;
}

static cp_status search(const race *r, const field *live, const standings *low,
                        const standings *high)
{
    uint64_t width = high->bytes - low->bytes;
    bool same = low->winner == high->winner;
    standings middle;
    field kept;

    if (width <= 1)
        return same ? CP_OK : r->sink.found(r->sink.context, low->bytes);
    narrow(live, low, high, &kept);
    if (kept.count < 2)
        return CP_OK;
    run_at(r, &kept, low->bytes + width / 2, &middle);
    if (same && middle.winner == low->winner && width <= low->bytes / SHORT_INTERVAL)
        drop_steady_losers(low, &middle, high, &kept);

    cp_status status = search(r, &kept, low, &middle);
    return status == CP_OK ? search(r, &kept, &middle, high) : status;
}

cp_status cp_crossovers_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                             uint64_t max_bytes, cp_crossover_sink sink)
{
    race r = {.comm = comm, .query = query, .sink = sink};
    field all = {0};
    standings low;
    standings high;

    for (size_t i = 0; cp_algorithm_at(i); i++) {
        for (cp_protocol protocol = CP_LL; protocol < CP_PROTOCOL_COUNT; protocol++) {
            cp_candidate pair = {cp_algorithm_at(i), protocol, 0};

            if (is_allowed(&r, pair, min_bytes) && is_allowed(&r, pair, max_bytes))
                enter_pair(&r, &all, pair, max_bytes);
        }
    }
    if (all.count < 2)
        return CP_OK;
    run_at(&r, &all, min_bytes, &low);
    run_at(&r, &all, max_bytes, &high);
    return search(&r, &all, &low, &high);
}

/* The first entrant is the candidate, and the second the winner. */
static bool tied_between(const race *r, const field *both, const standings *low,
                         const standings *high)
{
    double limit = 1 + cp_tie_margin(r->comm);
    uint64_t width = high->bytes - low->bytes;
    standings middle = {0};

    if (low->us[0] > limit * low->us[1] || high->us[0] > limit * high->us[1])
        return false;
    if (width <= 1 || bounds_of(0, low, high).most <= limit * bounds_of(1, low, high).least)
        return true;
    if (width <= low->bytes / FINEST_TIE)
        return false;
    run_at(r, both, low->bytes + width / 2, &middle);
    return tied_between(r, both, low, &middle) && tied_between(r, both, &middle, high);
}

bool cp_stays_tied(const cp_comm *comm, const cp_query *query, cp_candidate candidate,
                   cp_candidate winner, uint64_t min_bytes, uint64_t max_bytes)
{
    const race r = {.comm = comm, .query = query, .entrants = {candidate, winner}};
    const field both = {2, {0, 1}};
    standings low = {0};
    standings high = {0};

    if (!is_allowed(&r, candidate, min_bytes) || !is_allowed(&r, candidate, max_bytes))
        return false;
    run_at(&r, &both, min_bytes, &low);
    run_at(&r, &both, max_bytes, &high);
    return tied_between(&r, &both, &low, &high);
}

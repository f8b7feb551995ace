#include "exec/diagnose/fleet/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/load.h"

/* With 3% of noise in each run, so many show a node that is 10% slow among a thousand. */
#define USUAL_ROUNDS 5
#define MOST_NODES_FOR_FEWER 128 /* in pairs, whose many runs show the noise well */
#define ROUNDS_ALONE 2
#define MOST_EXTRA_ROUNDS 24

#define SMALLEST_SIZE (64 * CP_KIB)
#define SIZES 17                     /* up to 4 GiB */
#define SLOW_RATE (10 * CP_GB_PER_S) /* a run that is slower still may be taken to have hung */

#define STEEPEST 8 /* doublings of the cost of meeting again */
#define HALF_GOLDEN 0.309
#define NO_GROUP (-1)

/* Returns how far the circle turns in a round. A node's partner moves by twice that, which is about
 * the golden section of the circle, so that its partners are not all in one faulty rack. */
static int stride_of(int turning)
{
    for (int stride = (int)(HALF_GOLDEN * turning) + 1;; stride++) {
        int factor = 2;

        while (factor <= stride && (stride % factor || turning % factor))
            factor++;
        if (factor > stride)
            return stride;
    }
}

/* In the circle method, one node stays while the others turn around it, so that no pair repeats. If
 * the count is odd, the one that stays does not exist, and its partner sits out. */
static void pair_round(int nodes, int round, int *places)
{
    const int turning = nodes - 1 + nodes % 2;
    const int turn = round * stride_of(turning) % turning;

    for (int i = nodes % 2; 2 * i < turning; i++) {
        const int a = (turn + i) % turning;
        const int b = i == 0 ? turning : (turn + turning - i) % turning;

        *places++ = a < b ? a : b;
        *places++ = a < b ? b : a;
    }
}

/* What placing the nodes in groups of more than two takes. */
typedef struct {
    int *group_of;     /* of each node, round after round */
    int *meetings;     /* of each node with the one being placed */
    int *cost, *sizes; /* of each group of this round */
} dealer;

/* Charges each group of this round for its members that have met the node. Each meeting with one
 * member costs twice what the last did. */
static void charge_groups(const cp_rounds *s, const dealer *d, int round, int node)
{
    const int *now = d->group_of + (size_t)round * (size_t)s->nodes;

    memset(d->cost, 0, (size_t)s->groups * sizeof *d->cost);
    for (int pass = 0; pass < 2; pass++) {
        for (int r = 0; r < round; r++) {
            const int group = d->group_of[r * s->nodes + node];

            for (int i = 0; group >= 0 && i < s->group_size; i++) {
                const int other = cp_rounds_group(s, r, group)[i];
                const int met = d->meetings[other];

                if (pass == 0 && now[other] >= 0)
                    d->cost[now[other]] += 1 << (met < STEEPEST ? met : STEEPEST);
                d->meetings[other] = pass == 0 ? met + 1 : 0;
            }
        }
    }
}

/* Deals each node to the group whose members it has met least. The last nodes have little choice,
 * so each round starts elsewhere. */
static void group_round(cp_rounds *s, const dealer *d, int round)
{
    const int playing = s->groups * s->group_size, spare = s->nodes - playing;
    const int first = round * (spare ? spare : s->nodes / 2 + 1) % s->nodes;
    int *now = d->group_of + (size_t)round * (size_t)s->nodes;

    for (int i = 0; i < s->nodes; i++)
        now[i] = NO_GROUP;
    memset(d->sizes, 0, (size_t)s->groups * sizeof *d->sizes);
    for (int k = 0; k < playing; k++) {
        const int node = (first + k) % s->nodes;
        int best = 0;

        charge_groups(s, d, round, node);
        for (int g = 1; g < s->groups; g++)
            if (d->sizes[best] == s->group_size ||
                (d->sizes[g] < s->group_size &&
                 (d->cost[g] != d->cost[best] ? d->cost[g] < d->cost[best]
                                              : d->sizes[g] < d->sizes[best])))
                best = g;
        now[node] = best;
        cp_rounds_group(s, round, best)[d->sizes[best]++] = node;
    }
}

static int usual_rounds(int nodes, int group_size)
{
    if (group_size == 1)
        return ROUNDS_ALONE;

    const bool small = group_size == 2 && nodes <= MOST_NODES_FOR_FEWER;
    const int wanted = USUAL_ROUNDS - small + (nodes % group_size != 0);
    const int room = nodes < group_size ? wanted : CP_MAX_LOG_RUNS / (nodes / group_size);

    return room > 1 && room < wanted ? room : wanted;
}

/* Whether some node has never run without another, so that a fault in it could be the other's. */
static bool has_twins(const cp_rounds *s, const int *group_of)
{
    for (int node = 0; node < s->nodes; node++) {
        const int first = group_of[node] == NO_GROUP; /* no node sits out twice running */
        const int *group = cp_rounds_group(s, first, group_of[first * s->nodes + node]);

        for (int i = 0; i < s->group_size; i++) {
            bool always = group[i] != node;

            for (int at = 0; always && at < s->rounds * s->nodes; at += s->nodes)
                always = group_of[at + node] == NO_GROUP ||
                         group_of[at + node] == group_of[at + group[i]];
            if (always)
                return true;
        }
    }
    return false;
}

static cp_status check_shape(int nodes, int group_size, int rounds, cp_error *err)
{
    if (group_size > nodes || (group_size > 2 && 2 * group_size > nodes))
        return cp_fail(err, CP_ERR_INPUT,
                       "%d nodes are too few to compare groups of %d with one another", nodes,
                       group_size);
    if (nodes / group_size * rounds > CP_MAX_LOG_RUNS)
        return cp_fail(err, CP_ERR_INPUT,
                       "that makes %d runs, and %d can be diagnosed together; use larger groups or "
                       "fewer rounds",
                       nodes / group_size * rounds, CP_MAX_LOG_RUNS);
    return CP_OK;
}

cp_status cp_schedule_rounds(int nodes, int group_size, int rounds, cp_rounds *schedule,
                             cp_error *err)
{
    cp_rounds s = {nodes, group_size, nodes / group_size,
                   rounds ? rounds : usual_rounds(nodes, group_size), NULL};

    if (group_size == 2 && s.rounds > nodes - 1 + nodes % 2)
        s.rounds = nodes - 1 + nodes % 2;
    if (check_shape(nodes, group_size, s.rounds, err) != CP_OK)
        return CP_ERR_INPUT;

    const int extra = rounds == 0 && group_size > 2 ? MOST_EXTRA_ROUNDS : 0;
    const size_t places = (size_t)(s.rounds + extra) * (size_t)nodes;
    int *work = calloc(places + 3 * (size_t)nodes, sizeof *work);
    s.places = calloc(places, sizeof *s.places);
    if (!work || !s.places) {
        free(work);
        free(s.places);
        return cp_out_of_memory(err);
    }

    int *rest = work + places;
    const dealer d = {work, rest, rest + nodes, rest + nodes + nodes};
    for (int round = 0; round < s.rounds; round++) {
        if (group_size == 2)
            pair_round(nodes, round, cp_rounds_group(&s, round, 0));
        else
            group_round(&s, &d, round);
    }
    for (int i = 0; i < extra && has_twins(&s, work); i++)
        group_round(&s, &d, s.rounds++);
    free(work);
    *schedule = s;
    return CP_OK;
}

/* All-reduce is forced onto a ring, since on few nodes its other algorithms spare the network. */
cp_status cp_write_schedule_script(const cp_platform *platform, const cp_rounds *schedule,
                                   cp_collective collective, FILE *stream, cp_error *err)
{
    const int nodes = schedule->group_size;
    const bool ring = collective == CP_ALLREDUCE && nodes > 1;
    const cp_script_request request = {.platform = platform, .rounds = schedule};
    cp_planned_run runs[SIZES];

    for (unsigned i = 0; i < SIZES; i++) {
        const uint64_t bytes = (uint64_t)SMALLEST_SIZE << i;

        runs[i] = (cp_planned_run){
            .shape = {nodes, nodes * platform->hardware.accelerator.count, 1},
            .collective = collective,
            .algorithm = ring ? "ring" : "default",
            .protocol = "default",
            .bytes = bytes,
            .cluster_us = 2 * (CP_WARM_UP_CALLS + CP_TIMED_CALLS) * (double)bytes / SLOW_RATE};
    }
    return cp_write_script(&request, &(cp_planned_runs){runs, SIZES, SIZES}, stream, err);
}

/* A schedule: what every rank sends, receives, adds and copies in one collective. The checker, the
 * simulator and the fabric backend all read it. It needs no platform.
 *
 * Each rank runs several lanes at once, and each lane runs its rounds in order. A round starts all
 * of its sends and receives together, and ends when all of its steps are done. Rounds are computed
 * on demand, so a schedule is small however long it is.
 *
 * What a reader may rely on, and the checker in tests/schedule/support/ proves:
 * - The nth send from a rank to a lane of a peer meets that lane's nth receive from the rank, and
 *   their lengths agree. Only one lane of the rank sends there.
 * - Nothing deadlocks, even if no send ends before its receiver has started the matching round.
 * - Steps that write take effect in the order listed. No step writes what a send of its round
 *   reads, and no earlier step of the round touches the target of a CP_STEP_RECEIVE, so those
 *   messages may land in place at any time. The reader stages those of CP_STEP_RECEIVE_REDUCE.
 * - What one lane writes, no other lane touches. The input is never written, and must not overlap
 *   the output. No step is empty, and ranges within a step are equal or disjoint. */
#ifndef COLLPLAN_MODEL_SCHEDULE_SCHEDULE_H
#define COLLPLAN_MODEL_SCHEDULE_SCHEDULE_H

#include <stdint.h>

#include "base/names.h"

#define CP_SCHEDULE_MAX_RANKS (1 << 20)
#define CP_SCHEDULE_MAX_CHANNELS 1024
#define CP_SCHEDULE_MAX_ELEMENTS (UINT64_C(1) << 50) /* in any one buffer */

/* What a hierarchical algorithm runs within a domain. */
typedef enum {
    CP_LOCAL_ALIKE, /* the pattern that it runs across domains */
    CP_LOCAL_MESH,
    CP_LOCAL_RDH,
    CP_LOCAL_RING
} cp_local_pattern;

/* Describes the call that a schedule is for. Lengths and offsets are in elements, of any type. A
 * member that is zero takes its default. */
typedef struct {
    cp_collective collective; /* in CP_SENDRECV each rank sends its input to the next rank */
    int ranks;
    /* Neighbouring ranks form a node or NVLink domain; the last may have fewer. The default is
     * 1. */
    int ranks_per_domain;
    int ranks_per_chip; /* default: 1 */
    uint64_t count; /* as in NCCL: one rank's block in all-gather, reduce-scatter and all-to-all */
    int root;       /* of broadcast and reduce */
    int channels;   /* equal parts of the data that move independently; default: 1 */
    uint64_t chunk; /* the most of a block or pipeline that moves in a step; default: no limit */
    int heads;      /* ranks of a domain that drive its switch or the network's; default: all */
    int batch;      /* the most blocks (pat) or peers (p2p) in one round; default: all */
    cp_local_pattern local;

    /* Rings and chains run through a domain in these orders: order_count permutations of 0 to
     * ranks_per_domain - 1, end to end. Channels take them in turn. The default is rank order. */
    const int *orders;
    int order_count;
} cp_schedule_spec;

typedef enum {
    CP_BUFFER_INPUT,
    CP_BUFFER_OUTPUT,
    CP_BUFFER_SCRATCH,
    CP_BUFFER_COUNT
} cp_buffer;

typedef struct {
    cp_buffer buffer;
    uint64_t offset;
} cp_place;

typedef enum {
    CP_STEP_SEND,           /* source goes to peer */
    CP_STEP_RECEIVE,        /* target = message from peer */
    CP_STEP_RECEIVE_REDUCE, /* target = source + message from peer */
    CP_STEP_COPY,           /* target = source */
    CP_STEP_REDUCE          /* target = target + source */
} cp_step_kind;

typedef struct {
    cp_step_kind kind;
    int peer;
    int lane; /* the lane that receives: the peer's in a send, otherwise this one */
    cp_place source, target;
    uint64_t length;
} cp_step;

/* The steps of one round. It starts zeroed, may be filled again and again, and is released with
 * cp_round_free(). */
typedef struct {
    cp_step *steps;
    size_t count, capacity;
} cp_round;

typedef struct cp_builder cp_builder;

typedef struct {
    const cp_builder *builder;
    cp_schedule_spec spec; /* with defaults filled in, and without orders */
    int domains;

    /* The endpoints are the ranks, then any switches that add: one for each domain, then the
     * network's. A switch has lanes and scratch like a rank. A reader without such hardware needs
     * endpoints == ranks. */
    int endpoints;
    int lanes;       /* of each endpoint: the same number for each channel, channel by channel */
    uint64_t rounds; /* of each lane; some may be empty */
    uint64_t length[CP_BUFFER_COUNT];
    /* Every channel does the same work but for a rotation of each domain's ranks. */
    bool channels_alike;
    int channel_period; /* channels this far apart do the same work on the same ranks; 0: none do */

    int *rank_at, *position_of; /* for each order, all ranks along it, and the inverse */
} cp_schedule;

/* Returns the name of the index-th algorithm that has a schedule, or NULL past the last. */
const char *cp_schedule_algorithm_at(size_t index);

/* Returns whether an algorithm has a schedule for a collective. This and cp_schedule_init() also
 * take the name of an all-reduce tactic, for the algorithm that moves data as it does. */
bool cp_schedule_implements(const char *algorithm, cp_collective collective);

/* Makes a schedule. It fails, saying why, if the algorithm is unknown or cannot run the spec. On
 * CP_OK the caller releases *schedule with cp_schedule_free(). Threads may share a schedule. */
cp_status cp_schedule_init(const char *algorithm, const cp_schedule_spec *spec,
                           cp_schedule *schedule, cp_error *err);
void cp_schedule_free(cp_schedule *schedule);

/* Replaces the steps in *round with those of one round of one lane, in time proportional to their
 * number. It fails only if memory is short. */
cp_status cp_schedule_round(const cp_schedule *schedule, int endpoint, int lane, uint64_t index,
                            cp_round *round, cp_error *err);
void cp_round_free(cp_round *round);

static inline uint64_t cp_divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

static inline bool cp_step_receives(const cp_step *step)
{
    return step->kind == CP_STEP_RECEIVE || step->kind == CP_STEP_RECEIVE_REDUCE;
}

#endif

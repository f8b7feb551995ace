/* The registry of algorithms. Each is one file under algorithms/ and one row in algorithm.c. */
#ifndef COLLPLAN_MODEL_ALGORITHM_H
#define COLLPLAN_MODEL_ALGORITHM_H

#include "model/comm.h"
#include "model/cost.h"
#include "model/tiers.h"

#define CP_BIT(index) (1U << (unsigned)(index))
#define CP_ALL_PROTOCOLS (CP_BIT(CP_LL) | CP_BIT(CP_LL128) | CP_BIT(CP_SIMPLE))

/* One collective call, as an algorithm sees it. */
typedef struct {
    const cp_comm *comm;
    cp_collective collective;
    uint64_t bytes; /* nccl-tests' size: the whole buffer for all-gather and reduce-scatter */
    cp_protocol protocol;
    int channels; /* the upper limit, at least 1 */
} cp_call;

/* These are defined in model/algorithms/step_timing.h. */
typedef struct cp_cutting cp_cutting;
typedef struct cp_timed_call cp_timed_call;
typedef struct cp_step_timing cp_step_timing;

typedef struct {
    const char *name;
    cp_runtime_kind runtime; /* each runtime has its own row for a name such as "ring" */
    /* Tactics are listed in model/tactic.h, and not by cp_algorithm_at(). */
    bool tactic;
    cp_nccl_algorithm nccl;
    unsigned collectives;       /* bit per cp_collective */
    unsigned protocols;         /* bit per cp_protocol */
    cp_traffic_pattern traffic; /* which decides what it loses to switch tiers */
    /* The cost was checked against runs at several channel counts, so it may advise one. */
    bool channels_studied;

    /* Returns why the algorithm cannot run the call at any channel count, or NULL if it can. */
    const char *(*obstacle)(const cp_call *call);
    /* If set, this returns why the cost of a call that can run is only a guess, or NULL if it is
     * more. Such a call can be forced, but is never chosen. */
    const char *(*unproven)(const cp_comm *comm, cp_collective collective);
    /* Returns the channel count that the library gives the algorithm. */
    int (*channels)(const cp_comm *comm);
    /* Adds the terms of the call's time to a cost that starts empty. */
    void (*cost)(const cp_call *call, cp_cost *cost);

    /* Changes how the simulator cuts a call into channels and chunks. If it is NULL, the cut is
     * the one that the cost recorded. */
    void (*cut)(const cp_cutting *cutting);
    /* Tells the simulator what software adds to each step of the algorithm's schedule. It is NULL
     * only if the algorithm has no schedule. */
    cp_step_timing (*step_timing)(const cp_timed_call *call);
    /* If set, this returns why the schedule is not what runs on a communicator, or NULL if it is.
     */
    const char *(*unscheduled)(const cp_comm *comm);
} cp_algorithm;

/* Returns the algorithm at an index of the registry, or NULL past its end. */
const cp_algorithm *cp_algorithm_at(size_t index);

/* Returns why a protocol is unsafe on a communicator, or NULL if it is safe. */
const char *cp_protocol_obstacle(const cp_comm *comm, cp_protocol protocol);

/* Returns why an algorithm cannot run a call, or NULL if it can. This checks the runtime, the
 * collective and the protocol, and then asks the algorithm. */
const char *cp_obstacle(const cp_algorithm *algorithm, const cp_call *call);

/* Returns why an algorithm that can run must not be chosen on its predicted time, or NULL. */
static inline const char *cp_unproven(const cp_algorithm *algorithm, const cp_comm *comm,
                                      cp_collective collective)
{
    return algorithm->unproven ? algorithm->unproven(comm, collective) : NULL;
}

#endif

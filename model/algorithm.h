/* The registry of algorithms. Each is one file under algorithms/ and one row in algorithm.c. */
#ifndef COLLPLAN_MODEL_ALGORITHM_H
#define COLLPLAN_MODEL_ALGORITHM_H

#include "model/comm.h"
#include "model/cost.h"

#define CP_BIT(index) (1U << (unsigned)(index))
#define CP_ALL_PROTOCOLS (CP_BIT(CP_LL) | CP_BIT(CP_LL128) | CP_BIT(CP_SIMPLE))

/* One collective call, as an algorithm sees it. */
typedef struct {
    const cp_comm *comm;
    cp_collective collective;
    uint64_t bytes; /* nccl-tests' size: the whole buffer for all-gather and reduce-scatter */
    cp_protocol protocol;
    int channels; /* the most that it may use, from 1 */
} cp_call;

typedef struct {
    const char *name;
    cp_runtime_kind runtime; /* that has it; each runtime has its own row of a name like "ring" */
    bool tactic;             /* one of model/tactic.h, which are in a list of their own */
    cp_nccl_algorithm nccl;
    unsigned collectives; /* bit per cp_collective */
    unsigned protocols;   /* bit per cp_protocol */
    /* The cost was checked against runs at several channel counts, so it may advise one. */
    bool channels_studied;

    /* Why it cannot run this call, whatever its channels, or NULL if it can. */
    const char *(*obstacle)(const cp_call *call);
    /* The channel count that the library gives it. */
    int (*channels)(const cp_comm *comm);
    /* Adds its terms to a cost that starts empty. */
    void (*cost)(const cp_call *call, cp_cost *cost);
} cp_algorithm;

/* The algorithms in order, then NULL. */
const cp_algorithm *cp_algorithm_at(size_t index);

/* Why a protocol is unsafe on a communicator, or NULL. */
const char *cp_protocol_obstacle(const cp_comm *comm, cp_protocol protocol);

/* Why an algorithm cannot run a call, for any reason, or NULL. */
const char *cp_obstacle(const cp_algorithm *algorithm, const cp_call *call);

#endif

/* The collectives that one accelerator takes part in during one step of a recipe.
 * docs/reference/workloads.md has the formulas. */
#ifndef COLLPLAN_MODEL_STEP_CALLS_H
#define COLLPLAN_MODEL_STEP_CALLS_H

#include "model/step/recipe.h"

#define CP_MAX_DERIVED_CALLS 24

typedef enum {
    CP_ROLE_OTHER, /* it was listed or logged */
    CP_ROLE_TENSOR,
    CP_ROLE_CONTEXT,
    CP_ROLE_EXPERT,
    CP_ROLE_PIPELINE,
    CP_ROLE_SHARDS,   /* weights or gradients that travel for every micro-batch */
    CP_ROLE_REPLICAS, /* those that travel once in a step */
    CP_ROLE_COUNT
} cp_call_role;

/* The calls of one collective and size that a group of ranks makes. Every accelerator of the job is
 * in one such group, and all the groups run at once. */
typedef struct {
    char group[CP_NAME_SIZE];
    const char *purpose; /* static text, or NULL */
    cp_collective collective;
    uint64_t bytes;
    double count; /* per step */
    int ranks;    /* 0: as many as the job has at this stride */
    /* Neighbours in the group are this many ranks apart in the job. 0 makes the group the job's own
     * communicator. */
    int stride;
    int per_node; /* ranks in one node, if a log says so; else 0 */
    cp_call_role role;
    /* For CP_ROLE_EXPERT this is what is priced. The collective and the size are those of NCCL's
     * all-to-all, whatever the backend. */
    cp_exchange exchange;
    cp_exchange_backend exchange_in_domain; /* its backend if the group is in one scale-up domain */
} cp_workload_call;

typedef struct {
    cp_parallelism layout; /* as in cp_arrangement */
    int micro_batches;
    int layers, moe_layers; /* of the stage whose calls these are */
    double state_bytes;     /* weights, gradients and optimizer state on the fullest accelerator */
    cp_workload_call calls[CP_MAX_DERIVED_CALLS];
    size_t count;
} cp_derivation;

/* Works out the calls of one step. It fails as cp_recipe_arrange() does. */
cp_status cp_recipe_derive(const cp_recipe *recipe, int accelerators, cp_derivation *derived,
                           cp_error *err);

#endif

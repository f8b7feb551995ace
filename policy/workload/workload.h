/* A workload: the collectives that one accelerator takes part in during one step of a job.
 * docs/reference/workloads.md has the file format and the formulas. */
#ifndef COLLPLAN_POLICY_WORKLOAD_WORKLOAD_H
#define COLLPLAN_POLICY_WORKLOAD_WORKLOAD_H

#include "model/transformer/transformer.h"

#define CP_MAX_WORKLOAD_CALLS 4096
#define CP_MAX_DERIVED_CALLS 16
#define CP_MAX_DEGREE (1 << 22)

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
} cp_workload_call;

typedef enum {
    CP_SHARD_NONE,      /* plain data parallelism */
    CP_SHARD_OPTIMIZER, /* ZeRO-1, or a distributed optimizer */
    CP_SHARD_FSDP,      /* weights and gradients too */
    CP_SHARDING_COUNT
} cp_sharding;

extern const char *const cp_sharding_names[CP_SHARDING_COUNT];

/* Ranks are ordered by tp, then dp, then pp. An ep group is neighbours within one stage. */
typedef struct {
    int tp, pp, ep;
    int dp; /* 0: what tp and pp leave of the job */
    cp_sharding sharding;
} cp_parallelism;

/* A model and how it is run. */
typedef struct {
    cp_transformer model;
    cp_parallelism layout;
    bool decode;               /* otherwise training */
    int batch;                 /* sequences in a step, over the whole job */
    int sequence, micro_batch; /* training only */
    bool sequence_parallel;    /* training only */
    int activation_bytes, weight_bytes, gradient_bytes, dispatch_bytes; /* of one value */
} cp_recipe;

typedef struct {
    char name[CP_NAME_SIZE];
    char description[CP_TEXT_SIZE];
    char caveat[CP_TEXT_SIZE]; /* what the reader had to assume or leave out; may be empty */
    cp_workload_call *calls;   /* NULL if they are derived from the recipe */
    size_t count;
    bool logged; /* the counts are those of a whole log */
    cp_recipe recipe;
} cp_workload;

/* Loads a workload. name is a shipped workload, a YAML file or an NCCL debug log. On CP_OK the
 * caller calls cp_workload_free(), which also accepts a zeroed workload. */
cp_status cp_workload_load(const char *name, cp_workload *workload, cp_error *err);
void cp_workload_free(cp_workload *workload);

/* Does the same, with values such as "experts=256,topk=8" in place of the model's. model_set may be
 * NULL. What the model's file leaves in doubt is in the workload's caveat. */
cp_status cp_workload_read(const char *name, const char *model_set, cp_workload *workload,
                           cp_error *err);

/* Reads an NCCL debug log for cp_workload_load(). The workload must have room for
 * CP_MAX_WORKLOAD_CALLS calls. */
cp_status cp_workload_read_log(const char *path, cp_workload *workload, cp_error *err);

/* Sets the strides of a logged workload, given the accelerators in a node of the machine that it
 * ran on, and makes its counts those of one step. */
void cp_workload_settle_log(cp_workload *workload, int node_size, int steps);

/* Reads a layout such as "tp=8,pp=4,sharding=fsdp". If the text leaves them out, tp, pp and ep are
 * 1, dp is 0, and the sharding stays as it was. */
cp_status cp_parallelism_parse(const char *text, cp_parallelism *layout, cp_error *err);

typedef struct {
    cp_parallelism layout; /* with dp filled in */
    int micro_batches;
    double state_bytes; /* weights, gradients and optimizer state on the fullest accelerator */
    cp_workload_call calls[CP_MAX_DERIVED_CALLS];
    size_t count;
} cp_derivation;

/* Works out the calls of one step. It fails, saying why, if the layout does not suit the model, the
 * batch or so many accelerators. */
cp_status cp_recipe_derive(const cp_recipe *recipe, int accelerators, cp_derivation *derived,
                           cp_error *err);

#endif

/* A recipe: a model, its batch, and how both are laid out over a job's accelerators.
 * docs/reference/workloads.md has the keys. */
#ifndef COLLPLAN_MODEL_STEP_RECIPE_H
#define COLLPLAN_MODEL_STEP_RECIPE_H

#include "model/step/stack.h"
#include "model/transformer/transformer.h"

#define CP_LAYOUT_EXAMPLE "tp=8,pp=4"
#define CP_OPTIMIZER_BYTES 12 /* a parameter's: Adam's two moments and a master copy, in fp32 */

#define CP_MAX_DEGREE (1 << 22)
#define CP_MAX_SEQUENCE (1 << 24)
#define CP_MAX_MICRO_BATCH (1 << 16)
#define CP_MAX_PIPELINE 1024

typedef enum {
    CP_SHARD_NONE,      /* plain data parallelism */
    CP_SHARD_OPTIMIZER, /* ZeRO-1, or a distributed optimizer */
    CP_SHARD_FSDP,      /* weights and gradients too, which is ZeRO-3 */
    CP_SHARD_HSDP,      /* FSDP within groups of neighbours, which replicate each other */
    CP_SHARD_GRADIENTS, /* the optimizer and the gradients, which is ZeRO-2 */
    CP_SHARDING_COUNT
} cp_sharding;

typedef enum {
    CP_RECOMPUTE_NONE,
    CP_RECOMPUTE_SELECTIVE, /* norms, activation functions and latent projections */
    CP_RECOMPUTE_FULL,      /* a layer keeps only its input */
    CP_RECOMPUTE_COUNT
} cp_recompute;

extern const char *const cp_sharding_names[CP_SHARDING_COUNT];
extern const char *const cp_recompute_names[CP_RECOMPUTE_COUNT];

/* Ranks are ordered by tp, cp, dp and pp. An ep group is neighbours within one stage. Gradients are
 * summed over cp as well as dp. A cp or vp of 0 means 1. */
typedef struct {
    int tp, pp, ep;
    int dp; /* 0: what tp, cp and pp leave of the job */
    cp_sharding sharding;
    int cp;
    int vp; /* interleaving: the chunks of layers that each stage holds */
    /* HSDP shards over so many of the dp x cp ranks. 0 takes as many as fit in 8 accelerators. */
    int shards;
    cp_recompute recompute;
} cp_parallelism;

typedef struct {
    cp_transformer model;
    cp_parallelism layout;
    bool decode;               /* otherwise training */
    int batch;                 /* sequences in a step, over the whole job */
    int sequence, micro_batch; /* training only */
    bool sequence_parallel;    /* training only, and only if the stack has it */
    cp_dtype precision;        /* of the layers' matmuls: fp32, fp16, bf16, fp8 or nvfp4 */
    cp_stack stack;
    cp_exchange_backend exchange; /* CP_EXCHANGE_BACKEND_COUNT: the stack's */
    /* These are the bytes of one value as it travels. gradient_bytes may be 0, for the stack's. */
    int activation_bytes, weight_bytes, gradient_bytes, dispatch_bytes;
} cp_recipe;

/* Returns a recipe for training in bf16 without parallelism. It has no model, batch or sequence. */
cp_recipe cp_recipe_default(void);

/* Fails unless a model gives all the dimensions that a recipe needs. */
cp_status cp_recipe_check_model(const cp_transformer *model, cp_error *err);

/* Sets one key of a layout from its text. The keys are tp, pp, vp, cp, ep, dp, fsdp, hsdp,
 * sharding, recompute, micro_batch, precision, stack and exchange. */
cp_status cp_recipe_set(cp_recipe *recipe, const char *key, const char *text, cp_error *err);

/* These are the keys that are neither degrees nor the sharding. */
#define CP_RECIPE_SETTING_COUNT 5
extern const char *const cp_recipe_settings[CP_RECIPE_SETTING_COUNT];

/* Reads a layout such as "tp=8,pp=4,sharding=fsdp". If the text leaves them out, tp, pp, vp, cp and
 * ep are 1 and dp is 0, and the other keys stay as they were. A text of settings alone keeps the
 * degrees too. */
cp_status cp_recipe_parse_layout(const char *text, cp_recipe *recipe, cp_error *err);

typedef struct {
    char text[192];
} cp_layout_text;

/* Writes a layout as cp_recipe_parse_layout() reads it, without the degrees that are 1. */
cp_layout_text cp_format_layout(cp_parallelism layout, int micro_batch);

/* A recipe on a number of accelerators. */
typedef struct {
    cp_parallelism layout; /* with nothing left at 0; vp is 1 without a pipeline */
    int micro_batches;
    int replicas; /* the ranks that hold the same dense weights: dp x cp */
    /* The experts have their own. Without expert parallelism these equal replicas and shards. */
    int expert_replicas, expert_shards;
    bool sequence_parallel;
    int gradient_bytes;
    cp_exchange_backend exchange, exchange_in_domain; /* as in cp_stack */
} cp_arrangement;

/* A layer's experts wait for its dispatch, so only another micro-batch can run meanwhile. An
 * interleaved pipeline has one at hand, and kernels made for exchanges leave it most of the SMs. */
static inline bool cp_hides_exchange(const cp_arrangement *a)
{
    return a->layout.vp > 1 && a->exchange != CP_EXCHANGE_NCCL &&
           a->exchange != CP_EXCHANGE_ALLGATHER;
}

/* Fails, saying why, if the layout does not suit the model, the batch or so many accelerators. */
cp_status cp_recipe_arrange(const cp_recipe *recipe, int accelerators, cp_arrangement *arranged,
                            cp_error *err);

/* Whether weights are gathered for each use, as FSDP and HSDP do. */
static inline bool cp_shards_weights(cp_sharding sharding)
{
    return sharding == CP_SHARD_FSDP || sharding == CP_SHARD_HSDP;
}

#endif

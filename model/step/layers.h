/* What one accelerator holds and does for each layer of a model, and which layers each stage of a
 * pipeline has. Nothing here depends on the hardware or on a fit. */
#ifndef COLLPLAN_MODEL_STEP_LAYERS_H
#define COLLPLAN_MODEL_STEP_LAYERS_H

#include "model/step/recipe.h"

typedef enum {
    CP_LAYER_DENSE,
    CP_LAYER_MOE,
    CP_LAYER_KINDS
} cp_layer_kind;

/* A hybrid's attention and other mixers, and the layers with a sliding window, are spread evenly
 * over all layers. Operations are those of one micro-batch, forward and backward. */
typedef struct {
    double blocks;                  /* 2 in a plain layer: attention, and an MLP or experts */
    double weights, expert_weights; /* before any sharding over dp */
    double matmul_flops, expert_flops, attention_flops;
    double expert_rows;    /* the tokens that one expert takes */
    double expert_padding; /* the factor by which whole tiles exceed the experts' matrices */
    double score_flops;    /* what one more value in each key would add to attention_flops */

    /* These count the values that one micro-batch stores for the backward pass. */
    double hidden_values; /* the inputs of norms and blocks */
    double inner_values;  /* within attention and dense MLPs */
    double expert_values;
    double cheap_values; /* those of all three that selective recomputation drops */
} cp_layer_work;

typedef struct {
    cp_layer_work layers[CP_LAYER_KINDS];
    double tokens;       /* of a micro-batch, on one rank of a cp group */
    double input_values; /* a layer's input, as one rank stores it */
    double table_weights, head_flops, logits;
    double model_flops; /* of a whole step on all accelerators, without recomputation */
} cp_model_work;

cp_model_work cp_model_work_of(const cp_recipe *recipe, const cp_arrangement *arranged);

/* The stages that hold the same. A model has at most 13 such kinds. */
typedef struct {
    int first, count;
    int layers[CP_LAYER_KINDS]; /* multi-token-prediction layers included */
    int tables;                 /* the embeddings and the head, of which a tied pair is one */
    int heads;                  /* how often a micro-batch meets the head */
} cp_stage_kind;

#define CP_MAX_STAGE_KINDS 16

typedef struct {
    cp_stage_kind kinds[CP_MAX_STAGE_KINDS];
    size_t count;
} cp_stages;

/* Returns how many of so many layers a stage holds, where stages are balanced by count. */
int cp_even_share(int layers, int pp, int stage);

void cp_stages_of(const cp_recipe *recipe, const cp_arrangement *arranged, cp_stages *stages);

#endif

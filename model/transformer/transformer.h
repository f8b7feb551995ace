/* The dimensions of a language model, from a preset in configs/models/ or a Hugging Face
 * config.json. Members are named after the presets' keys, and 0 is "none" or "not given". */
#ifndef COLLPLAN_MODEL_TRANSFORMER_TRANSFORMER_H
#define COLLPLAN_MODEL_TRANSFORMER_TRANSFORMER_H

#include "hwdb/profile.h"

#define CP_CONFIG_MAX_BYTES ((size_t)8 << 20)

typedef struct {
    char name[CP_NAME_SIZE];
    char dtype[CP_NAME_SIZE]; /* the type of the checkpoint's weights, modelled or not */
    int layers, hidden, vocabulary;
    int heads, kv_heads, head_size;
    int intermediate; /* of a dense layer */

    /* Latent attention: the ranks of the query's and the cache's projections, and the part of each
     * query and key that is rotated, beside head_size. */
    int query_rank, kv_rank, rope_size;

    int moe_layers; /* how many layers have experts; the others are dense */
    int experts, topk, shared_experts, expert_intermediate;
} cp_transformer;

/* Loads a model. name is a preset, with or without its publisher ("Qwen/Qwen3-30B-A3B"); a
 * config.json or its folder; or a YAML file like the presets. */
cp_status cp_transformer_load(const char *name, cp_transformer *model, cp_error *err);

#endif

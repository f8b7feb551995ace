/* The dimensions of a language model, from a preset in configs/models/ or a Hugging Face
 * config.json. Members are named after the presets' keys. In a loaded model every default has been
 * filled in, and 0 is "none" or "not given". model/transformer/weights.h counts the weights. */
#ifndef COLLPLAN_MODEL_TRANSFORMER_TRANSFORMER_H
#define COLLPLAN_MODEL_TRANSFORMER_TRANSFORMER_H

#include "base/yaml/yaml.h"
#include "hwdb/profile.h"

#define CP_CONFIG_MAX_BYTES ((size_t)8 << 20)

typedef struct {
    char name[CP_NAME_SIZE];
    char dtype[CP_NAME_SIZE];        /* the type of the checkpoint's weights, modelled or not */
    char expert_dtype[CP_NAME_SIZE]; /* the same for its routed experts, which may be narrower */
    char caveat[CP_TEXT_SIZE];       /* what the file leaves in doubt; warn of it unless empty */
    int hidden, vocabulary;
    int tied_embeddings; /* 1 if the output head is the embedding table */

    /* A plain layer has attention and then either a dense MLP or experts. A hybrid's layer may have
     * another mixer in place of attention or beside it, or may be one block alone. So the counts of
     * the four kinds of block need not add up to a multiple of layers. */
    int layers, attention_layers, mixer_layers, dense_layers, moe_layers;
    int mtp_layers; /* multi-token-prediction layers, which none of those counts includes */

    int heads, kv_heads;
    int head_size, value_size; /* of one head's key, without rope_size, and of its value */
    int window, window_layers; /* so many of the attention layers see only window tokens */
    int attention_extra;       /* a layer's other weights, such as an output gate or an indexer */

    /* Latent attention: the ranks of the query's and the cache's projections, and the part of each
     * query and key that is rotated, beside head_size. */
    int query_rank, kv_rank, rope_size;

    int mixer_weights; /* of one Mamba, linear-attention or convolution block */

    int intermediate; /* of a dense MLP */
    int mlp_matrices; /* 3 if MLPs are gated, else 2; experts are built as dense MLPs are */

    int experts, topk, expert_intermediate;
    int expert_groups, topk_groups; /* the router keeps a token to topk_groups of these groups */
    int expert_hidden; /* the width that routed experts take and give: hidden, or a latent one */
    int shared_experts, shared_intermediate; /* the latter is the width of them all together */
} cp_transformer;

/* What is wanted of a model, and the values that its user gives in place of the file's. */
typedef struct {
    /* Only the routed experts matter, so the rest may be missing or wrong without a word. */
    bool experts_only;
    bool partial;      /* the heads, the vocabulary and the dense MLP's width may be missing */
    bool dtype_chosen; /* the caller has a data type, so doubts about the file's do not matter */
    const cp_yaml *stated; /* a map of the presets' keys, or NULL */
    const char *set;       /* a list like "experts=256,topk=8", which overrides that map, or NULL */
    const char *setter;    /* what messages call the means of giving such values, or NULL */
} cp_model_request;

/* Loads a model. name is a preset, with or without its publisher ("Qwen/Qwen3-30B-A3B"); a
 * config.json or its folder; or a YAML file like the presets. */
cp_status cp_transformer_read(const char *name, const cp_model_request *request,
                              cp_transformer *model, cp_error *err);

/* Loads as much of a model as its file has, with no values of the user's. */
cp_status cp_transformer_load(const char *name, cp_transformer *model, cp_error *err);

#endif

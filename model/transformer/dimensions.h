/* The members of cp_transformer by key, and a draft in which each of them may still be open. */
#ifndef COLLPLAN_MODEL_TRANSFORMER_DIMENSIONS_H
#define COLLPLAN_MODEL_TRANSFORMER_DIMENSIONS_H

#include "model/transformer/transformer.h"

#define CP_MODEL_KEY_COUNT 32
#define CP_MODEL_MAX_COUNT 4096

typedef struct {
    const char *key;
    size_t offset;
    int min, max;    /* both are 0 for a data type, which is text */
    bool of_experts; /* whether the routed experts' time or memory depends on it */
} cp_model_key;

extern const cp_model_key cp_model_keys[CP_MODEL_KEY_COUNT];

typedef struct {
    cp_transformer model;
    bool given[CP_MODEL_KEY_COUNT]; /* by a preset or by the user, in the order of cp_model_keys */
} cp_model_draft;

/* Returns the key's place in cp_model_keys, or CP_MODEL_KEY_COUNT if it is none of them. */
size_t cp_model_key_index(const char *key);

/* These give the member that a key names. */
int *cp_model_number(cp_transformer *model, size_t index);
char *cp_model_text(cp_transformer *model, size_t index);

/* Reads a file like the presets into the draft. */
cp_status cp_model_draft_preset(const cp_yaml *root, cp_model_draft *draft, cp_error *err);

/* Puts the user's values into the draft, over any that it has. */
cp_status cp_model_draft_request(const cp_model_request *request, cp_model_draft *draft,
                                 cp_error *err);

#endif

/* Finds the data types of a quantized checkpoint, from its config.json and the files beside that.
 */
#ifndef COLLPLAN_MODEL_TRANSFORMER_QUANTIZATION_H
#define COLLPLAN_MODEL_TRANSFORMER_QUANTIZATION_H

#include "hwdb/profile.h"
#include "model/transformer/formula.h"

/* Each text is empty if there is nothing to say. */
typedef struct {
    char weights[CP_NAME_SIZE];
    char experts[CP_NAME_SIZE]; /* only if the routed experts are named apart from the rest */
    bool experts_skipped;       /* they were left as they were */
    char doubt[CP_TEXT_SIZE];
} cp_quantization;

/* rules is the section `quantization` of the spellings, stated is what the config.json at path has
 * on the subject or NULL, and *found starts zeroed. */
cp_status cp_quantization_read(const cp_yaml *rules, const json_t *stated, const char *path,
                               cp_quantization *found, cp_error *err);

#endif

/* Reads the JSON of a config.json, or of a file beside it, as Python and editors save it. */
#ifndef COLLPLAN_MODEL_TRANSFORMER_CONFIG_H
#define COLLPLAN_MODEL_TRANSFORMER_CONFIG_H

#include <jansson.h>

#include "base/error.h"

/* Reads an object of JSON in UTF-8 or UTF-16. Python's Infinity, -Infinity and NaN are accepted as
 * values, and become empty objects, so that they never pass for numbers. The caller releases *root.
 */
cp_status cp_model_json_load(const char *path, json_t **root, cp_error *err);

#endif

/* Reads the options that name a model and supply what its file does not. */
#ifndef COLLPLAN_API_MODEL_H
#define COLLPLAN_API_MODEL_H

#include "api/options.h"
#include "model/transformer/transformer.h"

/* Loads the routed experts of the option `model`, and warns of what its file leaves in doubt. The
 * options hidden, intermediate, experts, topk, layers and dtype stand for the file's values, and so
 * does model-set. Without the option `model` it leaves *model as it is. */
cp_status cp_read_moe_model(const cp_warnings *warnings, const cp_options *options,
                            cp_transformer *model, cp_error *err);

#endif

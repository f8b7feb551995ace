/* Fills in a model by the formulas of configs/models/spellings/, and says what they leave in doubt.
 */
#ifndef COLLPLAN_MODEL_TRANSFORMER_INTERPRET_H
#define COLLPLAN_MODEL_TRANSFORMER_INTERPRET_H

#include "model/transformer/dimensions.h"

/* Gives a value to each key that the draft leaves open, from the config.json at path. If path is
 * NULL they get their defaults. Messages begin with name. */
cp_status cp_model_interpret(const char *name, const char *path, const cp_model_request *request,
                             cp_model_draft *draft, cp_error *err);

#endif

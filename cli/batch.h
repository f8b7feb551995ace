/* `predict --batch`: a row out for each row in, in constant memory. */
#ifndef COLLPLAN_CLI_BATCH_H
#define COLLPLAN_CLI_BATCH_H

#include "cli/args.h"
#include "model/predict.h"

/* A row without an answer does not stop the rest; the failure at the end counts such rows. */
cp_status cli_predict_batch(const cli_args *args, const char *path, const cp_filter *filter,
                            cp_error *err);

#endif

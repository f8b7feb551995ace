/* `predict --batch`: a row out for each row in, in constant memory. */
#ifndef COLLPLAN_CLI_BATCH_H
#define COLLPLAN_CLI_BATCH_H

#include "cli/rules.h"

/* The file is in the measurement format, or has the columns of `tactic allreduce --batch`.
 * A row without an answer does not stop the rest; the failure at the end counts such rows. */
cp_status cli_predict_batch(const cli_args *args, const char *path, const cli_policy *policy,
                            cp_error *err);

#endif

/* What `verify --backend` prints beyond the comparison that it shares with `verify` of files. */
#ifndef COLLPLAN_CLI_PRINT_RUN_TRIAL_H
#define COLLPLAN_CLI_PRINT_RUN_TRIAL_H

#include "base/output/output.h"
#include "exec/benchmark/trial.h"

/* Prints the parts "profile" and "traffic": rank 0's time and bytes, beside the model's terms. */
void cli_print_trial_profile(cp_output *out, const cp_trial *trial);

/* Prints the part "gains", with a row for each size that ran both with the table and without. */
void cli_print_trial_gains(cp_output *out, const cp_trial *trial);

#endif

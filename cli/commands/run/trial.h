/* The running half of `verify --backend`: a sweep whose results are kept for comparing. */
#ifndef COLLPLAN_CLI_COMMANDS_RUN_TRIAL_H
#define COLLPLAN_CLI_COMMANDS_RUN_TRIAL_H

#include "cli/commands/run/job.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    cli_run job;
    cp_result *results; /* those that were timed */
    size_t count;
    cp_measurement_set rows; /* those that the model can predict, each at its fastest run */
} cli_trial;

/* A failure keeps what was finished before it. Whatever the outcome, the caller calls
 * cli_trial_end(), which is as cli_run_end(). */
cp_status cli_trial_run(const cli_args *args, cli_trial *trial, cp_error *err);
cp_status cli_trial_end(cli_trial *trial, cp_status status, cp_error *err);

/* The parts "profile" and "traffic": rank 0's time and bytes, beside the model's terms. */
void cli_print_trial_profile(cp_output *out, const cli_trial *trial);

/* The part "gains", if a table was tried. Returns the most that it clearly lost at any size,
 * as a share, or NaN if there was nothing to compare. */
double cli_print_trial_gains(cp_output *out, const cli_trial *trial);

/* The likeliest reason why predictions missed, and what to do about it. */
cp_error cli_trial_advice(const cli_trial *trial, double tolerance);

#endif

/* What `tune` prints. */
#ifndef COLLPLAN_CLI_PRINT_TUNE_H
#define COLLPLAN_CLI_PRINT_TUNE_H

#include "base/output/output.h"
#include "policy/tune/next.h"

/* Prints the runs as measurement rows without times. */
void cli_print_planned_runs(cp_output *out, const cp_platform *platform,
                            const cp_planned_runs *runs);

/* Says in a sentence what the runs cost and should bring, or that there is no need for any. */
cp_phrase cli_runs_summary(const cp_next_runs *next, bool listed);

/* Prints the verdict, the step's times and the changes. subject names the job. */
void cli_print_verdict(cp_output *out, const cp_tune_verdict *verdict, const char *subject);

/* Names the channels only if the pick limits them. */
cp_phrase cli_pick_name(cp_candidate pick);

/* Prints what runs for the job's calls, before and after. Of a sweep it prints the sizes whose pick
 * changes, and a few others. */
void cli_print_tuned_calls(cp_output *out, const cp_tune_verdict *verdict);

#endif

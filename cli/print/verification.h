/* How a verification is printed. */
#ifndef COLLPLAN_CLI_PRINT_VERIFICATION_H
#define COLLPLAN_CLI_PRINT_VERIFICATION_H

#include "cli/print/answer.h"
#include "exec/verify/verify.h"

/* The parts are "rows", "runs", "winners" and "summary"; CSV has only the first. wrong_runs counts
 * those that failed before they could be compared. */
void cli_print_verification(cp_output *out, const cp_verification *result, size_t wrong_runs);

/* "a.log:1: allreduce, 2 nodes, 16 ranks", from the first row of a curve. */
cp_phrase cli_curve_title(const cp_measurement *row);

#endif

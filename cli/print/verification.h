/* How a verification is printed. */
#ifndef COLLPLAN_CLI_PRINT_VERIFICATION_H
#define COLLPLAN_CLI_PRINT_VERIFICATION_H

#include "cli/print/answer.h"
#include "exec/verify/verify.h"

/* Prints the parts "rows", "runs", "winners" and "summary". CSV has only the first of them. */
void cli_print_verification(cp_output *out, const cp_verification *result);

/* Names a curve from its first row, as in "a.log:1: allreduce, 2 nodes, 16 ranks". */
cp_phrase cli_curve_title(const cp_measurement *row);

#endif

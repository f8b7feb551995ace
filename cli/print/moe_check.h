/* What `calibrate` and `verify` print for timings of MoE layers. */
#ifndef COLLPLAN_CLI_PRINT_MOE_CHECK_H
#define COLLPLAN_CLI_PRINT_MOE_CHECK_H

#include "base/output/output.h"
#include "model/moe/calibrate/from_files.h"

/* path is the file that the fits were written to. */
void cli_print_moe_calibration(cp_output *out, const cp_platform *platform, const char *path,
                               const cp_moe_files_result *result);

void cli_print_moe_verification(cp_output *out, const cp_platform *platform,
                                const cp_moe_check *check);

#endif

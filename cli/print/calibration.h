/* What `calibrate` prints. */
#ifndef COLLPLAN_CLI_PRINT_CALIBRATION_H
#define COLLPLAN_CLI_PRINT_CALIBRATION_H

#include "base/output/output.h"
#include "model/calibrate/from_logs/from_logs.h"

/* path is the file that the profile was written to. */
void cli_print_calibration(cp_output *out, const char *path, const cp_calibration_result *result);

#endif

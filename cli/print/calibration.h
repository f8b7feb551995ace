/* What `calibrate` prints. */
#ifndef COLLPLAN_CLI_PRINT_CALIBRATION_H
#define COLLPLAN_CLI_PRINT_CALIBRATION_H

#include "base/output/output.h"
#include "model/calibrate/calibrate.h"

void cli_print_calibration(cp_output *out, const char *path, const cp_profile *parent,
                           const cp_calibration *calibration);

#endif

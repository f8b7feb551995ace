/* What link tests add to a calibration: the network's latency, and the efficiency of its NICs.
 * Private to this folder. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_LINKS_H
#define COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_LINKS_H

#include "model/calibrate/from_logs/from_logs.h"

/* Sets the result's link figures and its platform, which start zeroed. */
cp_status cp_read_link_figures(const cp_calibration_request *request, const cp_warnings *warnings,
                               cp_calibration_result *result, cp_error *err);

/* Puts the efficiency, if there is one, into profile. */
void cp_apply_link_figures(const cp_link_figures *figures, cp_profile *profile);

#endif

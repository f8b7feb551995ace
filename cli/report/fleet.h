/* The heat maps of `diagnose --format html`. */
#ifndef COLLPLAN_CLI_REPORT_FLEET_H
#define COLLPLAN_CLI_REPORT_FLEET_H

#include "base/output/output.h"
#include "exec/diagnose/fleet/fleet.h"

/* Draws a tile for each host, and for a small fleet a matrix of its pairs. It does nothing unless
 * out is a page and the fleet has hosts. */
void cli_report_fleet(cp_output *out, const cp_fleet *fleet);

#endif

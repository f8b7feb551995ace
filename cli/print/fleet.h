/* How the comparison of a fleet's runs is printed. */
#ifndef COLLPLAN_CLI_PRINT_FLEET_H
#define COLLPLAN_CLI_PRINT_FLEET_H

#include "base/output/output.h"
#include "exec/diagnose/fleet/fleet.h"

/* Returns the sentences that name the hosts at fault, each with a space after it. */
cp_phrase cli_fleet_verdict(const cp_fleet *fleet);

/* Returns a sentence on a cause that the groups share, with a space before it, or "". */
cp_phrase cli_shared_cause(const cp_fleet *fleet);

/* A table shows only the first few, unless all is set. CSV has none. */
cp_status cli_print_next_runs(cp_output *out, const cp_fleet *fleet, bool all, cp_error *err);

/* Writes JSON's parts "pairs" and "hosts". */
void cli_list_fleet(cp_output *out, const cp_fleet *fleet);

/* Returns "sound", "untested", "suspect" or "faulty". */
const char *cli_standing_name(cp_host_standing standing);

#endif

/* What link tests add to a calibration: the network's latency, and the efficiency of its NICs. */
#ifndef COLLPLAN_CLI_COMMANDS_CALIBRATE_LINKS_H
#define COLLPLAN_CLI_COMMANDS_CALIBRATE_LINKS_H

#include "cli/inputs.h"
#include "cli/options.h"

extern const cli_option cli_link_options[]; /* --link-nics */

/* Each is 0 if no test shows it. Starts zeroed. */
typedef struct {
    double latency, rate; /* the best of the tests' */
    double efficiency;
    cp_platform *platform; /* with that latency, or NULL; the caller frees it */
} cli_link_figures;

cp_status cli_read_link_figures(const cli_args *args, const cp_platform *platform,
                                const cp_logs *logs, cli_link_figures *figures, cp_error *err);

/* Puts the efficiency, if there is one, into profile. */
void cli_apply_link_figures(const cli_link_figures *figures, cp_profile *profile);

void cli_print_link_figures(cp_output *out, const cli_link_figures *figures);

#endif

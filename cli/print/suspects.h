/* How the suspects of a diagnosis are printed. */
#ifndef COLLPLAN_CLI_PRINT_SUSPECTS_H
#define COLLPLAN_CLI_PRINT_SUSPECTS_H

#include "base/output/output.h"
#include "exec/diagnose/suspects.h"

/* A table shows the first suspects, and a command that drains the hosts that are shown to be
 * faulty. JSON always has the list "suspects" and the record "node_lists". CSV has neither. */
cp_status cli_print_suspects(cp_output *out, const cp_suspects *suspects, cp_error *err);

#endif

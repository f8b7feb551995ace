/* What `tactic moe` prints of one layer. CSV has the list of backends alone. */
#ifndef COLLPLAN_CLI_PRINT_MOE_H
#define COLLPLAN_CLI_PRINT_MOE_H

#include "api/moe.h"

/* backend is the one to deploy, or CP_MOE_ANY. */
void cli_print_moe_study(cp_output *out, const cp_moe_study *study, cp_moe_pair pair);

#endif

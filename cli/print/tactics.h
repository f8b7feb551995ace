/* How the choice of an all-reduce tactic at each token count is printed, with its reasons. */
#ifndef COLLPLAN_CLI_PRINT_TACTICS_H
#define COLLPLAN_CLI_PRINT_TACTICS_H

#include "api/tactic.h"

/* Fails, after printing everything, if a token count has no choice. */
cp_status cli_print_tactics(cp_output *out, const cp_tactic_study *study, bool explaining,
                            cp_error *err);

#endif

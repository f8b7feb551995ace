/* Warnings about rates that another figure keeps out of reach. */
#ifndef COLLPLAN_CLI_PRINT_CAPS_H
#define COLLPLAN_CLI_PRINT_CAPS_H

#include "cli/print/answer.h"
#include "policy/whatif/side.h"

cp_phrase cli_cap_text(const cp_cap *cap);

/* Returns how many it gave. */
int cli_warn_of_caps(const cp_hardware *hardware);

#endif

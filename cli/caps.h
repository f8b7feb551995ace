/* Warnings about rates that another figure keeps out of reach. */
#ifndef COLLPLAN_CLI_CAPS_H
#define COLLPLAN_CLI_CAPS_H

#include "cli/answer.h"
#include "policy/whatif/side.h"

cli_phrase cli_cap_text(const cp_cap *cap);

/* Returns how many it gave. */
int cli_warn_of_caps(const cp_hardware *hardware);

#endif

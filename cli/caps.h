/* Warnings about rates that another figure keeps out of reach. */
#ifndef COLLPLAN_CLI_CAPS_H
#define COLLPLAN_CLI_CAPS_H

#include "hwdb/platform.h"

/* Returns how many it gave. */
int cli_warn_of_caps(const cp_hardware *hardware);

#endif

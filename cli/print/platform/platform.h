/* What `platforms show` prints: a platform's figures, what follows from them, and its profiles. */
#ifndef COLLPLAN_CLI_PRINT_PLATFORM_PLATFORM_H
#define COLLPLAN_CLI_PRINT_PLATFORM_PLATFORM_H

#include "api/platforms.h"
#include "base/output/output.h"
#include "cli/command.h"
#include "cli/print/answer.h"

/* Prints all about a platform. comms are communicators of all its accelerators at several
 * scales. */
cp_status cli_show_platform(cp_output *out, const cp_comm *comms, size_t comm_count, cp_error *err);

extern const cli_command cli_platforms_import;

#endif

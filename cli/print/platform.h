/* What `platforms show` prints: a platform's figures, what follows from them, and its profiles. */
#ifndef COLLPLAN_CLI_PRINT_PLATFORM_H
#define COLLPLAN_CLI_PRINT_PLATFORM_H

#include "base/output/output.h"
#include "cli/command.h"
#include "cli/print/answer.h"

/* These describe a platform in a few words, such as "8 x H200 SXM" and "16 x 200 Gb/s efa". */
cp_phrase cli_describe_accelerators(const cp_platform *platform);
cp_phrase cli_describe_network(const cp_platform *platform);

/* These list names, such as "2025, 2026". With mark_default, the default has a star: "2025,
 * 2026*". */
cp_phrase cli_list_profiles(const cp_platform *platform, bool mark_default);
cp_phrase cli_list_aliases(const cp_platform *platform);

/* Returns the value of one of the platform's keys as text, or "". */
const char *cli_figure_value(const cp_platform *platform, const char *key);

/* Prints all about a platform. comms are communicators of all its accelerators at several
 * scales. */
cp_status cli_show_platform(cp_output *out, const cp_comm *comms, size_t comm_count, cp_error *err);

extern const cli_command cli_platforms_import;

#endif

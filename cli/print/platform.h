/* What `platforms show` prints: a platform's figures, what follows from them, and its profiles. */
#ifndef COLLPLAN_CLI_PRINT_PLATFORM_H
#define COLLPLAN_CLI_PRINT_PLATFORM_H

#include "base/output/output.h"
#include "cli/command.h"
#include "cli/print/answer.h"

/* "8 x H200 SXM"; "16 x 200 Gb/s efa"; "2025, 2026", or with mark_default "2025, 2026*". */
cp_phrase cli_describe_accelerators(const cp_platform *platform);
cp_phrase cli_describe_network(const cp_platform *platform);
cp_phrase cli_list_profiles(const cp_platform *platform, bool mark_default);
cp_phrase cli_list_aliases(const cp_platform *platform);

/* The value of one of the platform's keys as text, or "". */
const char *cli_figure_value(const cp_platform *platform, const char *key);

/* comms are full communicators on the platform, whose channel counts are shown. */
cp_status cli_show_platform(cp_output *out, const cp_comm *comms, size_t comm_count, cp_error *err);

extern const cli_command cli_platforms_import;

#endif

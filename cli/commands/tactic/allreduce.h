/* What the parts of `collplan tactic allreduce` share. */
#ifndef COLLPLAN_CLI_COMMANDS_TACTIC_ALLREDUCE_H
#define COLLPLAN_CLI_COMMANDS_TACTIC_ALLREDUCE_H

#include "cli/rules.h"
#include "policy/tactic/choose.h"

/* --export: the framework that a target is for, and its text on standard output. */
cp_status cli_export_framework(const char *target, const char **framework, cp_error *err);
cp_status cli_tactic_export(const cli_args *args, const cp_tactic_query *query, cp_error *err);

#endif

/* What the subcommands of `collplan table` share. */
#ifndef COLLPLAN_CLI_COMMANDS_TABLE_COMMON_H
#define COLLPLAN_CLI_COMMANDS_TABLE_COMMON_H

#include "api/table.h"
#include "cli/options.h"
#include "cli/print/answer.h"
#include "policy/table/tuning.h"
#include "policy/table/words.h"

extern const cli_command cli_table_build, cli_table_check, cli_table_diff, cli_table_export,
    cli_table_import, cli_table_audit, cli_table_pack;

/* The options --platform, --set, --profile and --library. */
#define CLI_TUNING_OPTIONS cli_platform_options, cli_set_options, cli_profile_options

/* A tuning that owns its platform, which is NULL if none is known. */
typedef struct {
    cp_platform *platform;
    cp_tuning tuning;
} cli_tuning;

/* Loads the platform of -p. Without that option, and if table is not NULL, it loads the built-in
 * platform that the table names, if any. The result borrows args and table. Whatever the outcome,
 * the caller calls cli_tuning_free(). */
cp_status cli_tuning_load(const cli_args *args, const cp_table *table, cli_tuning *loaded,
                          cp_error *err);
void cli_tuning_free(cli_tuning *loaded);

/* Whether -o names standard output, which then has no room for other results. */
bool cli_table_to_stdout(const cli_args *args);

/* Warns if the table was made for a version of NCCL that is not modelled, and no other is named. */
void cli_warn_of_table(const cli_args *args, const cp_table *table);

#endif

/* `collplan table`: tuner tables. Each subcommand has a file in table/. */
#include "cli/commands/table/common.h"

static const cli_command *const subcommands[] = {
    &cli_table_build,  &cli_table_check, &cli_table_diff, &cli_table_export,
    &cli_table_import, &cli_table_audit, &cli_table_pack, NULL};

const cli_command cmd_table = {
    .name = "table",
    .summary = "build, check, convert and pack tables for NCCL's tuner plugin, or audit a tuner",
    .usage = "COMMAND [OPTION...]",
    .example = "collplan table build -p p5en -o p5en.table\ncollplan table check p5en.table",
    .subcommands = subcommands,
};

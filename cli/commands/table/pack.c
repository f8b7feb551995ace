/* `collplan table pack`. */
#include "policy/tuner/pack/pack.h"

#include <unistd.h>

#include "cli/commands/table/common.h"

static cp_status run(const cli_args *args, cp_error *err)
{
    const cp_pack_request request = {args->operands[0], cli_text(args, "next-tuner"),
                                     cli_text(args, "output"), cli_warnings};
    cp_output *out = NULL;
    cp_table table = {0};
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK && cli_table_to_stdout(args) && isatty(STDOUT_FILENO))
        return cp_fail(err, CP_ERR_INPUT, "a plugin is binary data, so it cannot go to a terminal");
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;
    status = cp_table_pack(&request, &table, err);
    cli_warn_of_table(args, &table);
    if (status == CP_OK && !cli_table_to_stdout(args))
        cp_write_table_summary(out, request.output, &table);
    cp_table_free(&table);
    return cli_output_close(out, status, err);
}

static const cli_option options[] = {
    {"output", "PLUGIN.so", "the file to write, such as libnccl-tuner-NAME.so", 'o', false},
    {"next-tuner", "LIBRARY", "the tuner that gets every call which the table does not override", 0,
     false},
    {0}};

const cli_command cli_table_pack = {
    .name = "pack",
    .summary = "make one plugin that carries a table, and needs only libc and libm",
    .usage = "TABLE -o PLUGIN.so [OPTION...]",
    .details =
        "The plugin ignores every COLLPLAN_ variable, so nodes that have the same file agree.\n"
        "It is for the same kind of CPU as this program. 'collplan table check', 'diff' and\n"
        "'export' read its table.",
    .example = "collplan table pack p5en.table -o libnccl-tuner-p5en.so",
    .options = {options, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

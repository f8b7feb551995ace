/* `collplan table import`. */
#include "cli/commands/table/common.h"
#include "policy/table/file.h"
#include "policy/table/import/conf.h"

static cp_status save(const cli_args *args, cp_table *table, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_table_save(table, cli_text(args, "output"), err);
    if (status == CP_OK && !cli_table_to_stdout(args))
        cp_write_table_summary(out, cli_text(args, "output"), table);
    return cli_output_close(out, status, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    const cp_conf_request request = {.path = args->operands[0],
                                     .skip = cli_has(args, "skip-unsupported"),
                                     .skip_label = "--skip-unsupported",
                                     .warnings = cli_warnings};
    cp_table table = {0};
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK)
        status = cp_table_import(&request, &table, err);
    if (status == CP_OK)
        status = save(args, &table, err);
    cp_table_free(&table);
    return status;
}

static const cli_option options[] = {{"output", "TABLE", "the file to write", 'o', false},
                                     {"skip-unsupported", NULL,
                                      "leave out the rules that a table cannot hold, and list them",
                                      0, false},
                                     {0}};

const cli_command cli_table_import = {
    .name = "import",
    .summary = "make a table from a file of NVIDIA's example tuner",
    .usage = "FILE -o TABLE [OPTION...]",
    .details = "What no rule matches is left to NCCL. Follow it with 'collplan table check -p P'.",
    .example = "collplan table import nccl_tuner.conf -o mine.table",
    .options = {options, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

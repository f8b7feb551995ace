/* `collplan table import`. */
#include <stdlib.h>

#include "base/file.h"
#include "cli/commands/table/common.h"
#include "policy/table/conf.h"

static cp_status convert(const cli_args *args, const cp_conf *conf, cp_output *out, cp_error *err)
{
    const char *file = cp_file_name(args->operands[0]);
    cp_table table = {0};
    bool quiet = false;
    cp_status status = cp_table_note(&table, "made_by", "collplan " COLLPLAN_VERSION, err);

    if (status == CP_OK)
        status = cp_table_note(&table, "imported_from", cli_base_name(file), err);
    if (status == CP_OK && (status = cp_conf_to_table(conf, &table, err)) != CP_OK)
        cp_error_locate(err, "%s", file);
    if (status == CP_OK)
        status = cli_table_save(args, &table, &quiet, err);
    if (status == CP_OK && conf->open_channels > 0)
        cli_warn("%s with channels -1 will use NCCL's channel count; the example tuner runs such "
                 "rules on one channel",
                 cp_counted((int)conf->open_channels, "rule").text);
    if (status == CP_OK && !quiet)
        cli_print_table_summary(out, cli_text(args, "output"), &table);
    cp_table_free(&table);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_output *out = NULL;
    cp_conf conf = {0};
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK)
        status = cp_conf_read(args->operands[0], &conf, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, convert(args, &conf, out, err), err);
    free(conf.rules);
    return status;
}

static const cli_option options[] = {{"output", "TABLE", "the file to write", 'o', false}, {0}};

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

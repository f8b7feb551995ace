/* `collplan table export`. */
#include <stdlib.h>

#include "base/file.h"
#include "cli/commands/table/common.h"
#include "policy/table/export/export.h"
#include "policy/table/file.h"

static const cp_export_labels labels = {"-p", "-n", "--per-node", "--to env"};

static cp_status read_request(const cli_args *args, cp_export_request *request, cp_error *err)
{
    cp_status status = cli_require(args, "to", err);

    if (status == CP_OK)
        status = cli_blame(cp_parse_export_format(cli_text(args, "to"), &request->format, err),
                           "to", err);
    if (status == CP_OK && cli_has(args, "size") && request->format != CP_EXPORT_ENV)
        return cp_fail(err, CP_ERR_INPUT, "--size goes only with --to env");
    if (status == CP_OK)
        status = cp_option_spans(&args->options, "nodes", CP_MAX_NODES, &request->nodes, err);
    if (status == CP_OK)
        status =
            cp_option_spans(&args->options, "per-node", CP_MAX_PER_NODE, &request->per_node, err);
    return status == CP_OK ? cli_size(args, "size", &request->size, err) : status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    const char *path = cli_has(args, "output") ? cli_text(args, "output") : "-";
    cp_table table = {0};
    cli_tuning loaded = {0};
    cp_export_request request = {.table = &table, .labels = &labels, .warnings = cli_warnings};
    char *text = NULL;
    size_t length = 0;
    cp_status status = read_request(args, &request, err);

    if (status == CP_OK)
        status = cp_table_load(args->operands[0], &table, err);
    cli_warn_of_table(args, &table);
    if (status == CP_OK && cp_export_uses_tuning(request.format))
        status = cli_tuning_load(args, &table, &loaded, err);
    request.tuning = loaded.platform ? &loaded.tuning : NULL;
    if (status == CP_OK)
        status = cp_table_export(&request, &text, &length, err);
    if (status == CP_OK)
        status = cp_file_write(path, text, length, err);
    free(text);
    cli_tuning_free(&loaded);
    cp_table_free(&table);
    return status;
}

static const cli_option options[] = {
    {"to", "FORMAT", "nccl-conf (NVIDIA's example tuner), csv, or env (NCCL_ALGO and NCCL_PROTO)",
     0, false},
    {"output", "FILE", "the file to write (default: standard output)", 'o', false},
    {"nodes", "LIST", "the node counts to export; for env, one", 'n', false},
    {"per-node", "LIST", "the counts of ranks per node (default: all; for env, a full node)", 0,
     false},
    {"size", "SIZE", "for env: the size that matters (default: allow what any size needs)", 's',
     false},
    {0}};

const cli_command cli_table_export = {
    .name = "export",
    .summary = "write a table for another tuner, as CSV, or as NCCL's own variables",
    .usage = "TABLE --to FORMAT [OPTION...]",
    .details = "Only csv holds all that a table says; the others warn of what they lose.",
    .example = "collplan table export p5en.table --to nccl-conf -n 1,16 -o nccl_tuner.conf\n"
               "collplan table export p5en.table --to env -n 16 -s 64M",
    .options = {options, CLI_TUNING_OPTIONS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

/* `collplan table build`. */
#include "policy/table/build/build.h"
#include "cli/commands/table/common.h"
#include "cli/inputs.h"
#include "cli/rules.h"
#include "policy/table/file.h"

static void print_gains(cp_output *out, const cp_table_job *j, const cp_table_summary *summary)
{
    cp_write_table_gains(out, summary);
    cp_output_paragraph(out, "Gains are predicted, over stock NCCL, for full nodes and powers of "
                             "two from 1 KiB to 16 GiB.");
    if (j->logs.rows.count > 0)
        cp_output_paragraph(out, "Measurements overruled the model at %zu sizes.",
                            summary->overruled);
    if (*j->lease.platform->hardware.vendor_tuner.name)
        cp_output_paragraph(out,
                            "The plugin displaces %s's tuner, so the gain over this platform's "
                            "default may be smaller; 'collplan table audit' compares the two.",
                            j->lease.platform->hardware.vendor_tuner.name);
    cp_output_paragraph(out,
                        "To load it, give the job NCCL_TUNER_PLUGIN=libnccl-tuner-collplan.so, "
                        "and the table's path in COLLPLAN_TABLE.");
}

static cp_status build(const cli_args *args, const cp_table_job *j, cp_output *out, cp_error *err)
{
    const char *path = cli_text(args, "output");
    bool quiet = cli_table_to_stdout(args);
    cp_table table;
    cp_table_summary summary;
    cp_status status = cp_table_build(&j->request, &table, quiet ? NULL : &summary, err);

    if (status != CP_OK)
        return status;
    status = cp_table_save(&table, path, err);
    if (status == CP_OK && !quiet) {
        cli_print_table_summary(out, path, &table);
        print_gains(out, j, &summary);
    }
    cp_table_free(&table);
    return status;
}

/* The second and later files after --measurements arrive as operands. */
static cp_status run(const cli_args *args, cp_error *err)
{
    cp_table_job j;
    cp_output *out = NULL;

    if (!cli_has(args, "measurements") && args->operand_count > 0)
        return cp_fail(err, CP_ERR_INPUT, "unexpected '%s'; files follow --measurements or -o",
                       args->operands[0]);

    cp_status status = cp_read_table_job(args->context, &args->options, args->operands,
                                         args->operand_count, &j, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, build(args, &j, out, err), err);
    cp_table_job_free(&j);
    return status;
}

static const cli_option options[] = {
    {"output", "TABLE", "the file to write", 'o', false},
    {"nodes", "LIST", "node counts, such as 2,4,16-32 (default: 1-4096)", 'n', false},
    {"margin", "SHARE", "the gain needed to override NCCL, such as 5% (default: by the profile)", 0,
     false},
    {"measurements", "FILE...", "logs or CSV whose winners override the model", 0, true},
    {"noise", "SHARE", "the lead that a measured winner needs (default: 2%)", 0, false},
    {0}};

const cli_command cli_table_build = {
    .name = "build",
    .summary = "write the table of a platform, and say what it should gain over stock NCCL",
    .usage = "-p P -o TABLE [OPTION...]",
    .details = "The table covers every count of ranks per node, and assumes that smaller groups "
               "fill their nodes.\n"
               "A node is what NCCL calls one: an NVLink domain. Picks that were not measured at "
               "that scale need\n"
               "twice the margin, and those never measured on the platform eight times.",
    .example = "collplan table build -p p5en -o p5en.table",
    .options = {CLI_TUNING_OPTIONS, options, CLI_POLICY_OPTIONS, cli_prefixed_log_options,
                cli_format_options},
    .max_operands = CLI_MANY,
    .run = run,
};

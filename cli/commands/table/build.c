/* `collplan table build`. */
#include <string.h>

#include "cli/commands/table/common.h"
#include "cli/inputs.h"
#include "cli/rules.h"
#include "policy/table/build/build.h"
#include "policy/table/file.h"

static void print_verdict(cp_output *out, cp_worth worth, const char *baseline)
{
    if (worth == CP_WORTH_NOTHING) {
        cp_output_paragraph(out,
                            "This table is not worth deploying. It only repeats %s, as no other "
                            "pick has the evidence to beat it. "
                            "Calibrate on your cluster, or give --measurements, and build again.",
                            baseline);
        return;
    }
    if (worth == CP_WORTH_RULES)
        cp_output_paragraph(out, "This table is worth deploying for its rules, not for speed.");
    if (worth == CP_WORTH_SOME_CALLS)
        cp_output_paragraph(out, "On full nodes this table gains under 1%% on average. It is not "
                                 "worth deploying unless your job spends "
                                 "its time in the calls that it overrides.");
    cp_output_paragraph(
        out,
        "To load it, run 'collplan table pack TABLE -o libnccl-tuner-NAME.so', and name that file "
        "in the job's NCCL_TUNER_PLUGIN.%s",
        strcmp(baseline, "nccl") == 0
            ? ""
            : " To keep the baseline's chunk sizes, pack it with --next-tuner.");
}

static void print_gains(cp_output *out, const cp_table_job *j, const cp_table *table,
                        const cp_table_summary *summary)
{
    cp_write_table_gains(out, summary);
    cp_output_paragraph(
        out,
        "Gains are predicted, over %s. The first four figures are for full nodes and powers of "
        "two from 1 KiB to 16 GiB, and the rest for the overrides on every shape.",
        cp_table_baseline(table));
    if (j->logs.rows.count > 0)
        cp_output_paragraph(out, "Measurements overruled the model at %zu sizes.",
                            summary->overruled);
    print_verdict(out, cp_table_worth(summary->gains), cp_table_baseline(table));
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
        cp_write_table_summary(out, path, &table);
        print_gains(out, j, &table, &summary);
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
                                         args->operand_count, cp_table_from_plugin, &j, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, build(args, &j, out, err), err);
    cp_table_job_free(&j);
    return status;
}

static const cli_option options[] = {
    {"output", "TABLE", "the file to write", 'o', false},
    {"baseline", "TUNER",
     "nccl, a shipped vendor's version, a file of decisions or a plugin (default: the platform's)",
     0, false},
    {"nodes", "LIST", "the node counts to override on, such as 2,4,16-32 (default: 1-4096)", 'n',
     false},
    {"margin", "SHARE", "the gain that an override needs, such as 5% (default: the model's error)",
     0, false},
    {"measurements", "FILE...", "logs or CSV whose winners override the model", 0, true},
    {"noise", "SHARE", "the lead that a measured winner needs (default: 2%)", 0, false},
    {0}};

const cli_command cli_table_build = {
    .name = "build",
    .summary = "write the table of a platform, and say what it should gain over the tuner that it "
               "replaces",
    .usage = "-p P -o TABLE [OPTION...]",
    .details = "The table repeats its baseline on every shape, and overrides it only where both "
               "picks were measured.\n"
               "With --margin, a pick that was not measured may win by eight times the margin.\n"
               "A node is what NCCL calls one: an NVLink domain.",
    .example = "collplan table build -p p5en -o p5en.table",
    .options = {CLI_TUNING_OPTIONS, cli_settings_options, options, CLI_POLICY_OPTIONS,
                cli_prefixed_log_options, cli_format_options},
    .max_operands = CLI_MANY,
    .run = run,
};

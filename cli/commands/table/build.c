/* `collplan table build`. */
#include <stdlib.h>

#include "cli/commands/table/common.h"
#include "cli/inputs.h"
#include "cli/rules.h"
#include "policy/table/build.h"
#include "policy/table/file.h"

/* The request, and everything that it borrows. */
typedef struct {
    cp_table_request request;
    cli_tuning loaded;
    cli_policy policy;
    cp_logs logs;
    double margin, noise;
    const char **texts; /* holds the request's lists, one after another */
    size_t text_count;
} job;

/* Appends an option's values to the job's texts, and returns where they start. */
static const char *const *list_option(const cli_args *args, const char *name, job *j, size_t *count)
{
    const char **list = j->texts + j->text_count;

    for (*count = 0; cli_text_at(args, name, *count); ++*count)
        list[*count] = cli_text_at(args, name, *count);
    j->text_count += *count;
    return list;
}

static cp_status read_lists(const cli_args *args, job *j, cp_error *err)
{
    cp_table_request *request = &j->request;

    if (!cli_has(args, "measurements") && args->operand_count > 0)
        return cp_fail(err, CP_ERR_INPUT, "unexpected '%s'; files follow --measurements or -o",
                       args->operands[0]);
    j->texts = (const char **)calloc(args->setting_count + args->operand_count, sizeof *j->texts);
    if (!j->texts)
        return cp_out_of_memory(err);
    request->overrides.items = list_option(args, "set", j, &request->overrides.count);
    request->traits = list_option(args, "trait", j, &request->trait_count);
    request->measurement_files =
        list_option(args, "measurements", j, &request->measurement_file_count);
    /* The second and later files after --measurements arrive as operands. */
    for (size_t i = 0; i < args->operand_count; i++)
        j->texts[j->text_count++] = args->operands[i];
    request->measurement_file_count += args->operand_count;
    return CP_OK;
}

static cp_status read_options(const cli_args *args, job *j, cp_error *err)
{
    cp_spans nodes; /* read only so that a fault is reported under the option's name */
    cp_status status = cli_tuning_load(args, NULL, &j->loaded, err);

    if (status == CP_OK)
        status = cli_require(args, "output", err);
    if (status == CP_OK)
        status = cli_spans(args, "nodes", CP_MAX_NODES, &nodes, err);
    if (status == CP_OK)
        status = cli_share(args, "margin", &j->margin, err);
    if (status == CP_OK)
        status = cli_policy_load(args, &j->policy, err);
    if (status != CP_OK)
        return status;
    j->request = (cp_table_request){.platform = j->loaded.platform,
                                    .platform_name = cli_text(args, "platform"),
                                    .profile = cli_text(args, "profile"),
                                    .library = cli_text(args, "library"),
                                    .nodes = cli_text(args, "nodes"),
                                    .margin = cli_has(args, "margin") ? &j->margin : NULL,
                                    .rules = j->policy.rules,
                                    .framework = cli_text(args, "framework"),
                                    .dtype = cli_text(args, "dtype"),
                                    .measurements = &j->logs.rows,
                                    .noise = cli_has(args, "noise") ? &j->noise : NULL,
                                    .warnings = cli_warnings};
    return read_lists(args, j, err);
}

static cp_status read_measurements(const cli_args *args, job *j, cp_error *err)
{
    cp_status status =
        cli_load_logs(args, j->request.measurement_files, j->request.measurement_file_count,
                      j->loaded.platform, CLI_TUNING_DATA, &j->logs, err);

    cli_ignore_link_tests(&j->logs);
    return status == CP_OK ? cli_share(args, "noise", &j->noise, err) : status;
}

static void print_gains(cp_output *out, const job *j, const cp_table_summary *summary)
{
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        cp_table_gain gain = summary->gains[c];
        double cases = (double)gain.cases;
        const cp_field fields[] = {
            {{"collective", "Collective"}, cp_cell_text(cp_collective_name(c))},
            {{"cases", NULL}, cp_cell_integer((int64_t)gain.cases)},
            {{"overridden_percent", "Overridden"},
             cp_cell_percent((double)gain.overridden / cases)},
            {{"channels_set_percent", "Channels set"},
             cp_cell_percent((double)gain.with_channels / cases)},
            {{"mean_gain_percent", "Mean gain"}, cp_cell_percent(gain.mean_gain)},
            {{"most_gain_percent", "Largest gain"}, cp_cell_percent(gain.most_gain)},
        };

        cp_output_fields(out, "expected_gain", fields, CP_COUNT(fields));
    }
    cp_output_paragraph(out, "Gains are predicted, over stock NCCL, for full nodes and powers of "
                             "two from 1 KiB to 16 GiB.");
    if (j->logs.rows.count > 0)
        cp_output_paragraph(out, "Measurements overruled the model at %zu sizes.",
                            summary->overruled);
    if (*j->loaded.platform->hardware.vendor_tuner.name)
        cp_output_paragraph(out,
                            "The plugin displaces %s's tuner, so the gain over this platform's "
                            "default may be smaller; 'collplan table audit' compares the two.",
                            j->loaded.platform->hardware.vendor_tuner.name);
    cp_output_paragraph(out,
                        "To load it, give the job NCCL_TUNER_PLUGIN=libnccl-tuner-collplan.so, "
                        "and the table's path in COLLPLAN_TABLE.");
}

static cp_status build(const cli_args *args, const job *j, cp_output *out, cp_error *err)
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

static cp_status run(const cli_args *args, cp_error *err)
{
    job j = {0};
    cp_output *out = NULL;
    cp_status status = read_options(args, &j, err);

    if (status == CP_OK)
        status = read_measurements(args, &j, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, build(args, &j, out, err), err);
    free((void *)j.texts);
    cp_logs_free(&j.logs);
    cli_policy_free(&j.policy);
    cli_tuning_free(&j.loaded);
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

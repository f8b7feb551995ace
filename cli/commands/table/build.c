/* `collplan table build`. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/table/common.h"
#include "cli/inputs.h"
#include "cli/rules.h"
#include "model/nccl/version.h"
#include "policy/table/build.h"

typedef struct {
    cli_tuning loaded;
    cli_policy policy;
    cp_spans nodes;
    size_t file_count;
    cp_logs logs;
    cp_timings timings;
    cp_table table;
    size_t overrides;
} job;

/* The files after --measurements, in order, then NULL. */
static const char *measurement_file(const cli_args *args, size_t index)
{
    size_t flagged = 0;

    while (cli_text_at(args, "measurements", flagged))
        flagged++;
    if (index < flagged)
        return cli_text_at(args, "measurements", index);
    return index - flagged < args->operand_count ? args->operands[index - flagged] : NULL;
}

static cp_status load_files(const cli_args *args, job *j, cp_error *err)
{
    if (!cli_has(args, "measurements") && args->operand_count > 0)
        return cp_fail(err, CP_ERR_INPUT, "unexpected '%s'; files follow --measurements or -o",
                       args->operands[0]);

    const char **paths =
        (const char **)calloc(args->setting_count + args->operand_count, sizeof *paths);
    if (!paths)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (; measurement_file(args, j->file_count); j->file_count++)
        paths[j->file_count] = measurement_file(args, j->file_count);

    cp_status status = cli_load_logs(args, paths, j->file_count, j->loaded.platform,
                                     CLI_TUNING_DATA, &j->logs, err);

    cli_ignore_link_tests(&j->logs);
    free((void *)paths);
    return status;
}

static cp_status load_timings(const cli_args *args, job *j, cp_error *err)
{
    cp_status status = load_files(args, j, err);

    if (status == CP_OK)
        status = cp_timings_gather(&j->loaded.tuning, &j->logs.rows, &j->timings, err);
    if (status != CP_OK)
        return status;
    if (j->logs.rows.count > 0 && j->timings.own == 0)
        return cp_fail(err, CP_ERR_INPUT, "no measurement can be used; the first: %s",
                       j->timings.why_not.message);
    if (j->timings.used < j->logs.rows.count)
        cli_warn("%zu of %zu measurements are not used; the first: %s",
                 j->logs.rows.count - j->timings.used, j->logs.rows.count,
                 j->timings.why_not.message);
    return cli_share(args, "noise", &j->timings.noise, err);
}

static cp_phrase percent_of(double share)
{
    return cp_phrase_of("%s%%", cp_format_number(100 * share, 4).text);
}

static bool is_built_in(const cli_args *args, const cp_platform *platform)
{
    for (size_t i = 0; cp_platform_builtin(i); i++)
        if (strcmp(cp_platform_builtin(i), platform->name) == 0)
            return cp_platform_answers_to(platform, cli_text(args, "platform"));
    return false;
}

static cp_status note_lists(const cli_args *args, cp_table *table, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; status == CP_OK && cli_text_at(args, "set", i); i++)
        status = cp_table_note(table, "set", cli_text_at(args, "set", i), err);
    for (const cli_option *option = cli_job_options; option->name; option++)
        for (size_t i = 0; status == CP_OK && cli_text_at(args, option->name, i); i++)
            status = cp_table_note(
                table, "job",
                cp_phrase_of("%s %s", option->name, cli_text_at(args, option->name, i)).text, err);
    return status;
}

static cp_phrase describe_measurements(const cli_args *args, const job *j)
{
    size_t files = j->file_count;

    if (files == 0)
        return (cp_phrase){""};
    return cp_phrase_of("%zu rows of %s%s", j->timings.used,
                        cli_base_name(measurement_file(args, 0)),
                        files > 1 ? cp_phrase_of(" and %zu more", files - 1).text : "");
}

static cp_status note_provenance(const cli_args *args, job *j, cp_error *err)
{
    const cp_tuning *tuning = &j->loaded.tuning;
    cp_site site;
    cp_status status = cp_site_init(tuning, 1, 1, &site, err);

    if (status != CP_OK)
        return status;
    cp_text library = cp_nccl_version_name(site.comm.nccl.version);
    cp_text per_node = cp_span_name((cp_span){1, cp_most_per_node(tuning->platform)});
    cp_text usual_nodes = cp_span_name(cp_table_usual_nodes(tuning->platform));
    cp_phrase margin = percent_of(tuning->margin);
    cp_phrase noise = percent_of(j->timings.noise);
    cp_phrase measurements = describe_measurements(args, j);
    const char *const notes[][2] = {
        {"made_by", "collplan " COLLPLAN_VERSION},
        {"platform", tuning->platform->name},
        {"platform_file",
         is_built_in(args, tuning->platform) ? "" : cli_base_name(cli_text(args, "platform"))},
        {"profile", tuning->profile->name},
        {"fitted_to", tuning->profile->borrowed ? "" : tuning->profile->fitted_to},
        {"library", library.text},
        {"rules", cp_rules_names(j->policy.rules)},
        {"margin", margin.text},
        {"measurements", measurements.text},
        {"noise", *measurements.text ? noise.text : ""},
        {"nodes", cli_has(args, "nodes") ? cli_text(args, "nodes") : usual_nodes.text},
        {"per_node", per_node.text},
    };

    for (size_t i = 0; i < CP_COUNT(notes) && status == CP_OK; i++)
        if (*notes[i][1])
            status = cp_table_note(&j->table, notes[i][0], notes[i][1], err);
    return status == CP_OK ? note_lists(args, &j->table, err) : status;
}

static void print_gains(cp_output *out, const job *j)
{
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        cp_table_gain gain = cp_table_expect(&j->table, &j->loaded.tuning, &j->nodes, c);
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
        cp_output_paragraph(out, "Measurements overruled the model at %zu sizes.", j->overrides);
    if (*j->loaded.platform->hardware.vendor_tuner.name)
        cp_output_paragraph(out,
                            "The plugin displaces %s's tuner, so the gain over this platform's "
                            "default may be smaller; 'collplan table audit' compares the two.",
                            j->loaded.platform->hardware.vendor_tuner.name);
    cp_output_paragraph(out,
                        "To load it, give the job NCCL_TUNER_PLUGIN=libnccl-tuner-collplan.so, "
                        "and the table's path in COLLPLAN_TABLE.");
}

static cp_status prepare(const cli_args *args, job *j, cp_error *err)
{
    cp_status status = cli_tuning_load(args, NULL, &j->loaded, err);

    if (status == CP_OK)
        status = cli_require(args, "output", err);
    if (status == CP_OK)
        status =
            cli_spans(args, "nodes", cp_span_name(cp_table_usual_nodes(j->loaded.platform)).text,
                      CP_MAX_NODES, &j->nodes, err);
    if (status == CP_OK)
        status = cli_share(args, "margin", &j->loaded.tuning.margin, err);
    if (status == CP_OK)
        status = cli_policy_load(args, &j->policy, err);
    j->loaded.tuning.policy = &j->policy.policy;
    if (status == CP_OK)
        status = load_timings(args, j, err);
    return status == CP_OK ? note_provenance(args, j, err) : status;
}

static cp_status build(const cli_args *args, job *j, cp_output *out, cp_error *err)
{
    bool quiet = false;
    cp_status status =
        cp_table_build(&j->loaded.tuning, &j->nodes, &j->timings, &j->table, &j->overrides, err);

    if (status == CP_OK)
        status = cli_table_save(args, &j->table, &quiet, err);
    if (status != CP_OK)
        return status;
    if (j->loaded.tuning.profile->rows == 0 || j->loaded.tuning.profile->borrowed)
        cli_warn("nothing was measured on %s, so the table rests on its datasheet; try it with "
                 "nccl-tests before a real job",
                 j->loaded.platform->name);
    if (!quiet) {
        cli_print_table_summary(out, cli_text(args, "output"), &j->table);
        print_gains(out, j);
    }
    return CP_OK;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    job j = {0};
    cp_output *out = NULL;
    cp_status status = prepare(args, &j, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, build(args, &j, out, err), err);
    cp_table_free(&j.table);
    free(j.timings.items);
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

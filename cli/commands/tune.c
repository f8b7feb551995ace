/* `collplan tune`: chooses the runs that a job needs, and turns their times into settings. */
#include <stdlib.h>

#include "api/table.h"
#include "cli/commands/tune/script.h"
#include "cli/inputs.h"
#include "cli/print/tune.h"
#include "cli/report/report.h"
#include "cli/rules.h"
#include "policy/tune/deployment.h"

#define MOST_RUNS 1000
#define USUAL_RUNS 20

typedef struct {
    const cli_args *args;
    cp_table_job table;
    cp_workload workload;
    cp_tune_job job;
    cp_phrase subject;
    cp_study study;
    cp_tune_verdict verdict;
} session;

static cp_status check_combination(const cli_args *args, cp_error *err)
{
    static const char *const not_of_workload[] = {"collective", "min-size", "max-size", "ranks",
                                                  "groups"};
    static const char *const needs[][2] = {
        {"layout", "workload"}, {"model-set", "workload"}, {"steps", "workload"},
        {"from", "next"},       {"tried", "next"},         {"script", "next"},
        {"benchmark", "next"},  {"image", "next"},         {"next-tuner", "output"}};

    if (!cli_has(args, "measurements") && args->operand_count > 0)
        return cp_fail(err, CP_ERR_INPUT, "unexpected '%s'; files follow --measurements",
                       args->operands[0]);
    if (cli_has(args, "next") && cli_has(args, "output"))
        return cp_fail(err, CP_ERR_INPUT, "--output cannot go with --next");
    for (size_t i = 0; i < CP_COUNT(not_of_workload); i++)
        if (cli_has(args, "workload") && cli_has(args, not_of_workload[i]))
            return cp_fail(err, CP_ERR_INPUT, "--%s cannot go with --workload", not_of_workload[i]);
    for (size_t i = 0; i < CP_COUNT(needs); i++)
        if (cli_has(args, needs[i][0]) && !cli_has(args, needs[i][1]))
            return cp_fail(err, CP_ERR_INPUT, "--%s needs --%s", needs[i][0], needs[i][1]);
    return CP_OK;
}

static cp_status read_sizes(session *s, const cp_comm *comm, cp_error *err)
{
    const char *name = cli_text(s->args, "collective");
    cp_collective collective = CP_ALLREDUCE;
    uint64_t least = CP_KIB;
    uint64_t most = 16 * CP_GIB;

    if ((name && cli_blame(cp_parse_collective(name, &collective, err), "collective", err)) ||
        cli_size(s->args, "min-size", &least, err) || cli_size(s->args, "max-size", &most, err))
        return CP_ERR_INPUT;
    if (least > most)
        return cp_fail(err, CP_ERR_INPUT, "--min-size: expected at most --max-size, %s, got %s",
                       cp_format_size(most).text, cp_format_size(least).text);
    s->subject = cp_phrase_of("a typical %s of %s to %s", cp_collective_name(collective),
                              cp_format_size(least).text, cp_format_size(most).text);
    return cp_tune_job_of_sizes(comm->topology.shape, collective, least, most, &s->job, err);
}

static cp_status read_workload(session *s, const cp_comm *comm, cp_error *err)
{
    int steps = 1;
    const cp_status status = cli_load_workload(s->args, &s->workload, &steps, err);

    if (status != CP_OK)
        return status;
    if (s->workload.logged)
        cp_workload_settle_log(&s->workload, comm->platform->hardware.accelerator.count, steps);
    if (*s->workload.caveat)
        cli_warn("%s", s->workload.caveat);
    s->subject = cp_phrase_of("a step of %s", s->workload.name);
    return cp_tune_job_of_workload(&s->workload, comm, cli_text(s->args, "library"), &s->job, err);
}

static cp_status read_session(session *s, cp_error *err)
{
    const cli_args *args = s->args;
    const cp_table_inputs inputs = {args->operands, args->operand_count, cp_table_from_plugin,
                                    CP_SCREEN_TOLERATE};
    cp_comm comm;
    cp_status status = cp_read_table_inputs(args->context, &args->options, &inputs, &s->table, err);

    if (status == CP_OK)
        status = cp_read_comm(&args->options, s->table.lease.platform, &comm, err);
    if (status == CP_OK)
        status = (cli_has(args, "workload") ? read_workload : read_sizes)(s, &comm, err);
    if (status != CP_OK)
        return status;
    s->subject =
        cp_phrase_of("%s on %s of %s", s->subject.text,
                     cp_counted(comm.topology.shape.nodes, "node").text, comm.platform->name);
    status = cp_study_init(&s->table.request, &s->table.policy.policy, &s->job, &s->table.logs,
                           &s->study, err);
    return status == CP_OK ? cp_reach_verdict(&s->study, &s->verdict, err) : status;
}

/* Writes the runs to standard output, in the form that the options ask for. */
static cp_status write_runs(const cli_args *args, const cp_platform *platform,
                            const cp_planned_runs *runs, cp_error *err)
{
    if (cli_wants_script(args))
        return cli_write_script(args, platform, runs, err);

    cp_output *out = NULL;
    const cp_status status = cli_output_open(args, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_planned_runs(out, platform, runs);
    return cli_output_close(out, CP_OK, err);
}

static cp_status ask_for_runs(session *s, cp_error *err)
{
    const cli_args *args = s->args;
    const bool limited = cli_has(args, "from");
    cp_measurement_set listed = {0};
    cp_measurement_set *tried = &s->table.logs.untimed;
    cp_next_runs next = {0};
    int most = 0;
    cp_status status = cli_int(args, "next", 1, MOST_RUNS, &most, err);

    if (status == CP_OK && limited)
        status = cp_load_runs(cli_text(args, "from"), &listed, err);
    for (size_t i = 0; status == CP_OK && cli_text_at(args, "tried", i); i++)
        status = cp_load_runs(cli_text_at(args, "tried", i), tried, err);
    if (status == CP_OK)
        status = cp_choose_runs(&s->verdict,
                                &(cp_next_request){(size_t)most, limited ? &listed : NULL, tried},
                                &next, err);
    if (status == CP_OK)
        status = write_runs(args, s->table.lease.platform, &next.runs, err);
    if (status == CP_OK)
        (void)fprintf(stderr, "%s\n", cli_runs_summary(&next, limited).text);
    free(next.runs.items);

    cp_measurement_set_free(&listed);
    return status;
}

static cp_status write_folder(const session *s, cp_error *err)
{
    cp_output *out = NULL;
    cp_memstream page;
    cp_status status = cp_memstream_open(&page, err);

    if (status != CP_OK)
        return status;
    status = cp_output_open_page(page.out, s->args->path, &out, err);
    if (status == CP_OK) {
        cli_print_verdict(out, &s->verdict, s->subject.text);
        cli_report_tuning(out, &s->verdict);
        cli_print_tuned_calls(out, &s->verdict);
        status = cp_output_close(out, err);
    }
    status = cp_memstream_close(&page, status, err);
    if (status == CP_OK)
        status = cp_write_deployment(&s->verdict,
                                     &(cp_deployment){cli_text(s->args, "output"),
                                                      cli_text(s->args, "next-tuner"), page.text},
                                     err);
    free(page.text);
    return status;
}

static cp_status give_verdict(session *s, cp_error *err)
{
    const char *folder = cli_text(s->args, "output");
    cp_next_runs next = {0};
    cp_output *out = NULL;
    cp_status status = cli_output_open(s->args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_choose_runs(
        &s->verdict, &(cp_next_request){USUAL_RUNS, NULL, &s->table.logs.untimed}, &next, err);
    if (status == CP_OK && folder)
        status = write_folder(s, err);
    if (status == CP_OK) {
        cli_print_verdict(out, &s->verdict, s->subject.text);
        if (cp_output_format(out) != CP_FORMAT_TABLE)
            cli_print_tuned_calls(out, &s->verdict);
        cp_output_paragraph(out, "%s%s", cli_runs_summary(&next, false).text,
                            next.runs.count ? " --next lists them." : "");
        if (s->verdict.deploy && folder)
            cp_output_paragraph(
                out, "To deploy, source %s/" CP_TUNED_ENVIRONMENT_FILE " in the job.", folder);
    }
    free(next.runs.items);
    return cli_output_close(out, status, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    session *s = calloc(1, sizeof *s);

    if (!s)
        return cp_out_of_memory(err);
    s->args = args;

    cp_status status = check_combination(args, err);

    if (status == CP_OK)
        status = read_session(s, err);
    if (status == CP_OK)
        status = (cli_has(args, "next") ? ask_for_runs : give_verdict)(s, err);
    cp_tune_verdict_free(&s->verdict);
    cp_study_free(&s->study);
    free(s->job.calls);
    cp_workload_free(&s->workload);
    cp_table_job_free(&s->table);
    free(s);
    return status;
}

static const cli_option options[] = {
    {"workload", "W", "tune a step of a shipped workload, a YAML file, an NCCL log or a trace", 0,
     false},
    {"layout", "LIST", "replace the workload's layout: tp=8,pp=4,ep=1,sharding=fsdp", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"steps", "N", "how many steps the log covers (default: 1, or as a trace marks)", 0, false},
    {"collective", "NAME", "tune this one at every size instead (default: allreduce)", 'c', false},
    {"min-size", "SIZE", "the smallest such size (default: 1 KiB)", 'b', false},
    {"max-size", "SIZE", "the largest (default: 16 GiB)", 'e', false},
    {"measurements", "FILE...", "the logs or CSV of all rounds so far", 0, true},
    {"next", "RUNS", "print at most so many runs to make next", 0, false},
    {"from", "FILE", "ask only for runs that this CSV lists", 0, false},
    {"tried", "FILE", "runs asked for before; any without a timing is not asked for again", 0,
     true},
    {"output", "FOLDER", "write the platform, table, plugin, env.sh and report there", 'o', false},
    {"next-tuner", "LIBRARY", "the tuner that gets the calls which the plugin does not override", 0,
     false},
    {0}};

const cli_command cmd_tune = {
    .name = "tune",
    .summary = "choose the runs that a job needs, and turn their times into settings to deploy",
    .usage = "-p P -n NODES [--workload W | -c COLLECTIVE] [--measurements FILE...] --next RUNS\n"
             "-p P -n NODES [--workload W | -c COLLECTIVE] [--measurements FILE...] [-o FOLDER]",
    .details =
        "Make the runs, give all results so far to --measurements, and ask again until none is "
        "worth it.\n"
        "Without --next it gives the verdict. Only what was measured on the job's nodes is "
        "deployed.\n"
        "--settings are those that the job already has.",
    .example = "collplan tune -p p5en -n 16 --workload llama-3-70b-training --next 20\n"
               "collplan tune -p p5en -n 16 -c allreduce --measurements sweep.csv -o tuned",
    .options = {CLI_CLUSTER_OPTIONS, options, cli_script_options, CLI_POLICY_OPTIONS,
                cli_prefixed_log_options, cli_format_options},
    .max_operands = CLI_MANY,
    .run = run,
};

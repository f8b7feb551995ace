/* `collplan diagnose`: whether runs were as fast as they should be, and if not, why. */
#include "base/phrase.h"
#include "cli/commands/diagnose/schedule.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/print/diagnosis.h"
#include "cli/print/job_diagnosis.h"
#include "cli/print/suspects.h"
#include "cli/print/traces.h"
#include "cli/report/fleet.h"
#include "cli/row_context.h"

#define LEAST_TOLERANCE 1e-9 /* to the library, 0 is its own limits */

static const cli_option options[] = {
    {"tolerance", "PERCENT", "how much slower than expected, or than like runs, a run may be", 0,
     false},
    {"all", NULL, "of many runs, list every one, and tell of each that is not healthy", 0, false},
    {0}};

/* All that the operands show. Each kind of input has a report, which stays empty without such
 * input, and all of them add to one list of suspects. */
typedef struct {
    cp_logs logs;
    cp_diagnosed_runs runs;
    cp_job_log job_log;
    cp_job_diagnosis job;
    cp_trace_reports traces;
    cp_suspects suspects;
} reports;

static cp_status read_tolerance(const cli_args *args, double *tolerance, cp_error *err)
{
    const cp_status status = cli_read_tolerance(args, tolerance, err);

    if (cli_has(args, "tolerance") && *tolerance == 0)
        *tolerance = LEAST_TOLERANCE;
    return status;
}

static cp_status diagnose_runs(const cli_args *args, const cp_platform *platform, double tolerance,
                               reports *all, cp_error *err)
{
    cp_diagnose_request request = {.context.platform = platform,
                                   .tolerance = tolerance,
                                   .too_fast_advice = "Check -p and --nodes."};
    cp_status status = CP_OK;

    cp_ignore_link_tests(&all->logs, &cli_warnings);
    if (all->logs.rows.count > 0)
        status = cli_read_row_context(args, platform, &request.context, err);
    if (status == CP_OK)
        status =
            cp_diagnose_runs(&request, &all->logs, &cli_warnings, &all->runs, &all->suspects, err);
    return status;
}

static cp_status diagnose_traces(const cli_args *args, const cp_platform *platform,
                                 double tolerance, reports *all, cp_error *err)
{
    cp_row_context context;
    int nodes = 0;

    if (cli_int(args, "nodes", 1, CP_MAX_NODES, &nodes, err) ||
        cli_read_row_context(args, platform, &context, err))
        return CP_ERR_INPUT;
    return cp_diagnose_traces(&context, nodes, tolerance, &all->traces, &all->suspects, err);
}

static cp_status diagnose_job(const cli_args *args, const cp_platform *platform, double tolerance,
                              reports *all, cp_error *err)
{
    cp_row_context context;

    if (cli_read_row_context(args, platform, &context, err) != CP_OK)
        return CP_ERR_INPUT;
    return cp_diagnose_job(&context, tolerance, &all->job_log, &all->job, &all->suspects, err);
}

static cp_status make_reports(const cli_args *args, const cp_platform *platform, reports *all,
                              cp_error *err)
{
    cli_args logs = *args; /* its operands become those that are no traces */
    double tolerance = 0;
    cp_status status = read_tolerance(args, &tolerance, err);

    if (status == CP_OK)
        status = cp_trace_reports_read(logs.operands, &logs.operand_count, &all->traces, err);
    if (status == CP_OK && logs.operand_count < args->operand_count)
        status = diagnose_traces(args, platform, tolerance, all, err);
    if (status != CP_OK || logs.operand_count == 0)
        return status;
    all->logs.job = &all->job_log;
    status = cli_load_logs(&logs, platform, CP_SCREEN_FLEET, &all->logs, err);
    if (status == CP_OK && all->job_log.files > 0)
        status = diagnose_job(args, platform, tolerance, all, err);
    if (status == CP_OK && (!all->job.file || all->logs.run_count > 0 || all->logs.rows.count > 0))
        status = diagnose_runs(args, platform, tolerance, all, err);
    return status;
}

/* The verdicts come first, then a page's maps, the suspects and each report's details. */
static cp_status print_reports(const cli_args *args, const reports *all, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_runs_verdict(out, &all->runs);
    cli_print_job_verdict(out, &all->job);
    cli_print_trace_verdicts(out, &all->traces);
    cli_report_fleet(out, &all->runs.fleet);
    status = cli_print_suspects(out, &all->suspects, err);
    if (status == CP_OK)
        status = cli_print_diagnoses(out, &all->runs, &all->job, cli_has(args, "all"), err);
    cli_print_job(out, &all->job);
    cli_print_traces(out, &all->traces);
    return cli_output_close(out, status, err);
}

/* Fails with the first report that found a fault. */
static cp_status check_reports(const reports *all, cp_error *err)
{
    cp_status status = cp_diagnosed_runs_check(&all->runs, err);

    if (status == CP_OK)
        status = cp_job_diagnosis_check(&all->job, err);
    if (status == CP_OK)
        status = cp_trace_reports_check(&all->traces, err);
    if (status == CP_OK && all->suspects.count > 0)
        status = cp_fail(err, CP_ERR_FAILED, "found %s",
                         cp_counted((int)all->suspects.count, "suspect").text);
    return status;
}

static void free_reports(reports *all)
{
    cp_suspects_free(&all->suspects);
    cp_trace_reports_free(&all->traces);
    cp_diagnosed_runs_free(&all->runs);
    cp_logs_free(&all->logs);
    cp_job_log_free(&all->job_log);
}

static cp_status diagnose(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    reports all = {0};
    cp_status status = cli_load_platform(args, NULL, &platform, err);

    if (status == CP_OK)
        status = make_reports(args, platform, &all, err);
    if (status == CP_OK)
        status = print_reports(args, &all, err);
    if (status == CP_OK)
        status = check_reports(&all, err);
    free_reports(&all);
    cp_platform_free(platform);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    if (cli_wants_schedule(args))
        return cli_write_schedule(args, err);
    if (args->operand_count == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "an argument is missing; usage: %s -p P LOG_OR_TRACE... [OPTION...]",
                       args->path);
    return diagnose(args, err);
}

const cli_command cmd_diagnose = {
    .name = "diagnose",
    .summary = "say whether benchmarks, job logs or traces are healthy, and if not, why",
    .usage = "-p P LOG_OR_TRACE... [OPTION...]\n--schedule NODES [--script slurm -p P] [OPTION...]",
    .details = "Each run is healthy, slow or wrong, against the curve expected for its hardware, "
               "shape and\n"
               "forced algorithm. Causes come from the curve and from NCCL_DEBUG=INFO lines. Runs "
               "on different\n"
               "nodes are also compared with one another, to name the hosts and paths that are "
               "slow, hang or fail.\n"
               "A job's log has no timings: it gives the faults that NCCL's lines show, and the "
               "hosts that differ.\n"
               "Traces (PyTorch's profiler or flight recorder, or NCCL Inspector; one for each "
               "rank) give\n"
               "measured and expected times, stragglers, and the rank that a hung job waits for.\n"
               "The exit status is 1 if anything is slow, wrong or hung.",
    .example = "collplan diagnose -p p5 all_reduce.log\ncollplan diagnose -p p5 pairs/*.log\n"
               "collplan diagnose -p p5 train.log traces/*.json.gz\n"
               "collplan diagnose -p p5 --schedule 64 --script slurm",
    .options = {cli_platform_options, options, cli_log_options, cli_set_options,
                cli_profile_options, cli_report_options, cli_schedule_options},
    .max_operands = CLI_MANY,
    .run = run,
};

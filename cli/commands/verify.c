/* `collplan verify`: predictions against measurements, as a gate. */
#include <stdio.h>
#include <string.h>

#include "cli/commands/calibrate/exchange.h"
#include "cli/commands/calibrate/moe.h"
#include "cli/commands/run/job.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/print/run/trial.h"
#include "cli/print/verification.h"
#include "cli/report/report.h"
#include "cli/row_context.h"

static const cli_option options[] = {
    {"tolerance", "PERCENT", "the largest median error that passes (default: 25%)", 0, false},
    CLI_MOE_INPUT_OPTION,
    CLI_EXCHANGE_INPUT_OPTION,
    {0}};

/* Prints the comparison, and fails if it does. trial is NULL for rows from files. */
static cp_status verify_rows(const cli_args *args, const cp_platform *platform,
                             const cp_measurement_set *rows, double tolerance, size_t wrong_runs,
                             const cp_trial *trial, cp_error *err)
{
    cp_verify_request request = {.rows = rows, .tolerance = tolerance, .wrong_runs = wrong_runs};
    cp_verification result;
    cp_output *out = NULL;
    cp_status status = cli_read_row_context(args, platform, &request.context, err);

    if (status == CP_OK)
        status = cp_verify(&request, &cli_warnings, &result, err);
    if (status != CP_OK)
        return status;
    result.inconclusive = trial && trial->inconclusive;
    status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        cli_report_verification(out, &result);
        if (trial)
            cli_print_trial_profile(out, trial);
        cli_print_verification(out, &result);
        status = cp_output_close(out, err);
    }
    if (status == CP_OK && trial && trial->inconclusive)
        status = cp_fail(err, CP_ERR_FAILED,
                         "could not tell in %d attempts whether the predictions hold: %s",
                         trial->attempts, cp_trial_advice(trial, tolerance).text);
    if (status == CP_OK && result.failed_curves)
        status = cp_fail(err, CP_ERR_FAILED, "%zu of %s beyond the tolerance of %s%%; %s",
                         result.failed_curves, cp_counted((int)result.curve_count, "run").text,
                         cp_format_number(100 * tolerance, 4).text,
                         trial ? cp_trial_advice(trial, tolerance).text
                               : "'collplan diagnose' looks for the cause");
    if (status == CP_OK && !result.passed)
        status = cp_fail(err, CP_ERR_FAILED, "%s went wrong; see the warnings",
                         cp_counted((int)wrong_runs, "run").text);
    cp_verification_free(&result);
    return status;
}

static cp_status verify_files(const cli_args *args, const cp_platform *platform, double tolerance,
                              cp_error *err)
{
    cp_logs logs = {0};
    cp_status status = cli_load_logs(args, platform, CP_SCREEN_NOTHING, &logs, err);
    const size_t wrong_runs = cp_count_wrong_runs(&logs);

    if (status == CP_OK) {
        cp_ignore_link_tests(&logs, &cli_warnings);
        status = cp_logs_check_runs(&logs, 0, logs.rows.count > 0, &cli_warnings, err);
        if (status != CP_OK && wrong_runs)
            status = CP_ERR_FAILED;
    }
    if (status == CP_OK)
        status = verify_rows(args, platform, &logs.rows, tolerance, wrong_runs, NULL, err);
    cp_logs_free(&logs);
    return status;
}

static cp_status verify_gains(const cli_args *args, const cp_trial *trial, double tolerance,
                              cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_trial_gains(out, trial);
    return cli_output_close(out, cp_trial_check_table(trial, tolerance, err), err);
}

/* What was finished is compared even if the job then failed, but that failure comes first. */
static cp_status verify_backend(const cli_args *args, double tolerance, cp_error *err)
{
    cli_run job;
    cp_trial trial = {0};
    cp_error verdict;
    cp_status compared = CP_OK;

    if (args->operand_count > 0 || cli_has(args, "groups"))
        return cp_fail(err, CP_ERR_INPUT, "--backend measures anew, so takes no files or --groups");
    if (cli_has(args, "settings"))
        return cp_fail(
            err, CP_ERR_INPUT,
            "--backend takes NCCL's variables from the environment, not from --settings");
    cp_status status = cli_run_start(args, CLI_TO_VERIFY, &job, err);

    if (status == CP_OK && cp_benchmark_is_leader(&job.benchmark))
        status = cp_trial_run(&job.benchmark, &trial, err);
    if (status == CP_OK && trial.rows.count > 0 && !cli_has(args, "table"))
        status = cp_trial_retry(&job.benchmark, &trial, tolerance, err);
    if (trial.count > 0 && cli_has(args, "table"))
        compared = verify_gains(args, &trial, tolerance, &verdict);
    else if (trial.rows.count > 0)
        compared = verify_rows(args, job.benchmark.platform, &trial.rows, tolerance,
                               job.benchmark.wrong + (status != CP_OK), &trial, &verdict);
    cp_trial_free(&trial);
    status = cli_run_end(&job, status, err);
    if (status == CP_OK && compared != CP_OK)
        *err = verdict;
    return status == CP_OK ? compared : status;
}

static cp_status require_files(const cli_args *args, cp_error *err)
{
    for (const cli_option *option = cli_run_options; option->name; option++)
        if (cli_has(args, option->name))
            return cp_fail(err, CP_ERR_INPUT, "--%s is for a run: give --backend", option->name);
    if (args->operand_count == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected a FILE of timings, or --backend to measure");
    return CP_OK;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    double tolerance = CP_DEFAULT_TOLERANCE;
    cp_platform *platform = NULL;
    cp_status status = cli_read_tolerance(args, &tolerance, err);

    if (status == CP_OK && cli_has(args, "backend"))
        return verify_backend(args, tolerance, err);
    if (status == CP_OK)
        status = require_files(args, err);
    if (status == CP_OK && cli_has_exchange_timings(args))
        return cli_verify_exchanges(args, tolerance, err);
    if (status == CP_OK && cli_has_moe_timings(args))
        return cli_verify_moe(args, tolerance, err);
    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &platform, err);
    if (status == CP_OK)
        status = verify_files(args, platform, tolerance, err);
    cp_platform_free(platform);
    return status;
}

const cli_command cmd_verify = {
    .name = "verify",
    .summary = "compare predictions with logs or measurements, and pass or fail them",
    .usage = "-p P FILE... [OPTION...]\n[-p P] --backend fabric|cuda|nccl [OPTION...]",
    .details =
        "A run fails if its median error, over all sizes or over the large ones, is beyond the\n"
        "tolerance, or if it went wrong. A stall or a warm-up row is flagged and not counted.\n"
        "Where a size was measured with several algorithms, the winners are compared too.\n"
        "\n"
        "With --backend it measures as 'collplan run' does, and -c, -n, -r, --algorithm, "
        "--protocol\n"
        "and --channels mean what they do there; by default it tries every algorithm. Without -p\n"
        "the fabric backend probes the machine first. With --table it shows that table's gain.",
    .example = "collplan verify -p p5 all_reduce.log --tolerance 15%\n"
               "collplan verify --backend fabric -r 2",
    .options = {cli_platform_options, options, cli_log_options, cli_run_options, cli_set_options,
                cli_profile_options, cli_report_options},
    .max_operands = CLI_MANY,
    .run = run,
};

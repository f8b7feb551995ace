/* `collplan diagnose`: whether runs were as fast as they should be, and if not, why. */
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/print/diagnosis.h"
#include "cli/row_context.h"

/* Prints the diagnoses, and fails unless every run is healthy. */
static cp_status report(const cli_args *args, const cp_diagnosed_runs *result, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_diagnoses(out, result);
    status = cp_output_close(out, err);
    if (status != CP_OK || result->by_health[CP_HEALTHY] == result->count)
        return status;
    if (result->count == 1)
        return cp_fail(err, CP_ERR_FAILED, "the run is %s",
                       cp_health_name(result->runs->diagnosis.health));
    return cp_fail(err, CP_ERR_FAILED, "of %zu runs: %zu slow, %zu wrong", result->count,
                   result->by_health[CP_SLOW], result->by_health[CP_WRONG]);
}

static cp_status diagnose(const cli_args *args, const cp_platform *platform, const cp_logs *logs,
                          cp_error *err)
{
    cp_diagnose_request request = {.context.platform = platform,
                                   .too_fast_advice = "Check -p and --nodes."};
    cp_diagnosed_runs result;
    cp_status status = CP_OK;

    cp_ignore_link_tests(logs, &cli_warnings);
    if (logs->rows.count > 0)
        status = cli_read_row_context(args, platform, &request.context, err);
    if (status == CP_OK)
        status = cp_diagnose_runs(&request, logs, &cli_warnings, &result, err);
    if (status != CP_OK)
        return status;
    status = report(args, &result, err);
    cp_diagnosed_runs_free(&result);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_logs logs = {0};
    cp_status status = cli_load_platform(args, NULL, &platform, err);

    if (status == CP_OK)
        status = cli_load_logs(args, platform, CP_SCREEN_NOTHING, &logs, err);
    if (status == CP_OK)
        status = diagnose(args, platform, &logs, err);
    cp_logs_free(&logs);
    cp_platform_free(platform);
    return status;
}

const cli_command cmd_diagnose = {
    .name = "diagnose",
    .summary = "say whether logs show a healthy cluster, and if not, why",
    .usage = "-p P LOG... [OPTION...]",
    .details = "Each run is healthy, slow or wrong, against the curve expected for its hardware, "
               "shape and\n"
               "forced algorithm. Causes come from the curve and from NCCL_DEBUG=INFO lines. Runs "
               "on several\n"
               "pairs of nodes tell a bad node from a bad path. The exit status is 0 only if all "
               "are healthy.",
    .example = "collplan diagnose -p p5 all_reduce.log\ncollplan diagnose -p p5 pairs/*.log",
    .options = {cli_platform_options, cli_log_options, cli_set_options, cli_profile_options,
                cli_format_options},
    .min_operands = 1,
    .max_operands = CLI_MANY,
    .run = run,
};

/* `collplan calibrate`: fits a profile to measurements and writes a platform file. */
#include <string.h>

#include "cli/commands/calibrate/exchange.h"
#include "cli/commands/calibrate/moe.h"
#include "cli/commands/calibrate/steps.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/print/calibration.h"
#include "cli/print/progress.h"
#include "model/nccl/version.h"

static const cli_option options[] = {
    {"output", "FILE", "the platform file to write; it may be the one that -p names", 'o', false},
    {"name", "NAME", "of the new profile; by default the rows' own, or 'calibrated'", 0, false},
    {"parent", "P[:PROFILE]", "start from another platform's profile", 0, false},
    {"network-parent", "P[:PROFILE]", "take the parameters that act across nodes from this one", 0,
     false},
    {"vendor-tuner", "VERSION", "of the vendor's tuner that the rows ran under, such as 1.16.3", 0,
     false},
    {"keep-default", NULL, "do not make the new profile the default", 0, false},
    CLI_MOE_INPUT_OPTION,
    CLI_EXCHANGE_INPUT_OPTION,
    {"training", NULL, "the files time training steps; needed only for a pipe", 0, false},
    {0}};

static const cli_option link_options[] = {
    {"link-nics", "N", "the NICs that a bandwidth test of OSU or fabtests used (default: 1)", 0,
     false},
    {0}};

static cp_status read_request(const cli_args *args, const cp_platform *platform,
                              const cp_logs *logs, cp_calibration_request *request, cp_error *err)
{
    static const cp_calibration_origins flags = {.name = "--name",
                                                 .profile = "--profile",
                                                 .parent = "--parent",
                                                 .network_parent = "--network-parent",
                                                 .link_nics = "--link-nics"};

    *request = (cp_calibration_request){.platform = platform,
                                        .logs = logs,
                                        .name = cli_text(args, "name"),
                                        .profile = cli_text(args, "profile"),
                                        .parent = cli_text(args, "parent"),
                                        .network_parent = cli_text(args, "network-parent"),
                                        .library = cli_text(args, "library"),
                                        .vendor_tuner = cli_text(args, "vendor-tuner"),
                                        .origins = &flags,
                                        .progress = &cli_progress};
    /* --link-nics is read only if there is a bandwidth test for it to describe. */
    for (size_t i = 0; i < logs->link_count; i++)
        if (cp_link_rate(&logs->links[i]) > 0)
            return cli_int(args, "link-nics", 1, platform->hardware.network.nics,
                           &request->link_nics, err);
    return CP_OK;
}

static cp_status write_results(const cli_args *args, const cp_calibration_result *result,
                               cp_error *err)
{
    const char *path = cli_text(args, "output");
    const bool make_default = !result->tactics && !cli_has(args, "keep-default");
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_platform_save(result->platform, &result->fit.profile, make_default, path, err);
    if (status == CP_OK && strcmp(path, "-") != 0)
        cli_print_calibration(out, path, result);
    return cli_output_close(out, status, err);
}

static cp_status calibrate(const cli_args *args, const cp_platform *platform, cp_error *err)
{
    cp_logs logs = {0};
    cp_calibration_request request;
    cp_calibration_result *result = NULL;
    cp_status status = cli_load_logs(args, platform, CP_SCREEN_DROP, &logs, err);

    if (status == CP_OK)
        status = read_request(args, platform, &logs, &request, err);
    if (status == CP_OK)
        status = cp_calibrate_logs(&request, &cli_warnings, &result, err);
    if (status == CP_OK)
        status = write_results(args, result, err);
    cp_calibration_result_free(result);
    cp_logs_free(&logs);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    if (cli_has_step_timings(args))
        return cli_calibrate_steps(args, err);
    if (cli_has_exchange_timings(args))
        return cli_calibrate_exchanges(args, err);
    if (cli_has_moe_timings(args))
        return cli_calibrate_moe(args, err);

    cp_platform *platform = NULL;
    int version = 0;
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK && cli_has(args, "library"))
        status = cli_blame(cp_nccl_parse_version(cli_text(args, "library"), &version, err),
                           "library", err);
    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &platform, err);
    if (status == CP_OK)
        status = calibrate(args, platform, err);
    cp_platform_free(platform);
    return status;
}

const cli_command cmd_calibrate = {
    .name = "calibrate",
    .summary = "fit the model to measurements or logs, and write a platform file",
    .usage = "-p P FILE... -o PLATFORM.yaml [OPTION...]",
    .details =
        "The fit starts from the profile that --profile names, or else the one that the rows "
        "name, or\n"
        "the default. It frees at most one parameter for each ten rows; the others keep "
        "their values.\n"
        "A FILE is measurement CSV or a log. Tests of one link (OSU, fabtests) set the network's\n"
        "latency and the efficiency of its NICs. CSV with a column step_ms or memory_gib fits the "
        "model\n"
        "of training steps, and CSV with a column phase fits the exchanges of expert parallelism.",
    .example = "collplan calibrate -p p5en sweep.csv -o my-cluster.yaml",
    .options = {cli_platform_options, options, cli_log_options, link_options, cli_set_options,
                cli_profile_options, cli_format_options},
    .min_operands = 1,
    .max_operands = CLI_MANY,
    .run = run,
};

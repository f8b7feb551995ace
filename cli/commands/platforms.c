/* `collplan platforms`: list the built-in platforms, show or draw one, check a file, or
 * import one. */
#include <stdlib.h>

#include "cli/options.h"
#include "cli/print/platform/drawing.h"
#include "cli/print/platform/platform.h"
#include "model/exchange/profiles.h"
#include "model/moe/fits.h"
#include "model/step/profiles.h"
#include "model/summary.h"
#include "policy/whatif/caps.h"

static cp_status run_list(const cli_args *args, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_write_platforms(&args->options, out, err);
    cp_output_paragraph(
        out, "* The default. Where nothing was fitted, predictions rest on the datasheet.");
    return cli_output_close(out, status, err);
}

static cp_status make_sample_comms(const cli_args *args, const cp_platform *platform,
                                   cp_comm comms[CP_SAMPLE_COMMS], cp_error *err)
{
    const cp_profile *profile = NULL;
    cp_status status = cp_platform_profile(platform, cli_text(args, "profile"), &profile, err);

    if (status != CP_OK)
        return status;
    return cp_sample_comms(platform, profile, cli_text(args, "library"), comms, err);
}

typedef cp_status (*platform_printer)(cp_output *out, const char *name, const cp_comm *comms,
                                      cp_error *err);

/* Loads the platform that the operand names, and prints something about it. */
static cp_status with_platform(const cli_args *args, platform_printer print, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_output *out = NULL;
    cp_comm comms[CP_SAMPLE_COMMS];
    cp_status status = cli_load_platform(args, args->operands[0], &platform, err);

    if (status != CP_OK)
        return status;
    status = make_sample_comms(args, platform, comms, err);
    if (status == CP_OK)
        status = cp_moe_check_section(platform, err);
    if (status == CP_OK)
        status = cp_step_check_section(platform, err);
    if (status == CP_OK)
        status = cp_exchange_check_section(platform, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, print(out, args->operands[0], comms, err), err);
    cp_platform_free(platform);
    return status;
}

static cp_status print_all(cp_output *out, const char *name, const cp_comm *comms, cp_error *err)
{
    (void)name;
    return cli_show_platform(out, comms, CP_SAMPLE_COMMS, err);
}

static cp_status run_show(const cli_args *args, cp_error *err)
{
    cp_settings *vars = NULL;
    cp_platform *platform = NULL;
    cp_status status = cp_read_settings(&args->options, &vars, err);

    if (status != CP_OK)
        return status;
    const char *format = cp_settings_text(vars, CP_SETTING_FORMAT);

    if (cli_is_drawing_format(format))
        status = cli_load_platform(args, args->operands[0], &platform, err);
    else
        status = with_platform(args, print_all, err);
    if (platform)
        status = cli_draw_platform(platform, format, err);
    cp_platform_free(platform);
    cp_settings_free(vars);
    return status;
}

static cp_status print_check(cp_output *out, const char *file, const cp_comm *comms, cp_error *err)
{
    const cp_platform *platform = comms->platform;
    cp_phrase accelerators = cp_describe_accelerators(platform);
    cp_phrase network = cp_describe_network(platform);
    size_t warnings = cp_caps_warn(&platform->hardware, &cli_warnings);
    const cp_field fields[] = {
        {{"file", "File"}, cp_cell_text(file)},
        {{"valid", "Valid"}, cp_cell_bool(true)},
        {{"name", "Platform"}, cp_cell_text(platform->name)},
        {{"accelerators", "Accelerators"}, cp_cell_text(accelerators.text)},
        {{"network", "Network"}, cp_cell_text(network.text)},
        {{"fitted", "Fitted"}, cp_cell_bool(cp_is_fitted(platform))},
        {{"assumed_figures", "Assumed figures"}, cp_cell_integer(cp_assumed_figures(platform))},
        {{"warnings", "Warnings"}, cp_cell_integer((int64_t)warnings)},
    };

    (void)err;
    cp_output_record(out, NULL, fields, CP_COUNT(fields));
    return CP_OK;
}

static cp_status run_check(const cli_args *args, cp_error *err)
{
    return with_platform(args, print_check, err);
}

static const cli_command show = {
    .name = "show",
    .summary = "show a platform's figures with their sources, its topology and its profiles",
    .usage = "P [OPTION...]",
    .details = "With --format dot or --format svg, it draws one node instead.",
    .example = "collplan platforms show p5en --profile 2025\n"
               "collplan platforms show p5en --format svg > p5en.svg",
    .options = {cli_set_options, cli_profile_options, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_show,
};

static const cli_command check = {
    .name = "check",
    .summary = "check a platform file, and warn where one figure is capped by another",
    .usage = "FILE [OPTION...]",
    .details = "The exit status is 2 if the file cannot be used. Warnings do not change it.",
    .example = "collplan platforms check my-cluster.yaml",
    .options = {cli_set_options, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};

static const cli_command *const subcommands[] = {&show, &check, &cli_platforms_import, NULL};

const cli_command cmd_platforms = {
    .name = "platforms",
    .summary = "list the built-in platforms, show one, or check or import a platform file",
    .usage = "[OPTION...]\nCOMMAND [OPTION...]",
    .example = "collplan platforms\ncollplan platforms show p5en",
    .options = {cli_format_options},
    .subcommands = subcommands,
    .run = run_list,
};

#include "cli/options.h"

#include <string.h>

#include "model/nccl/version.h"

const cli_option cli_platform_options[] = {
    {"platform", "P", "a name from 'collplan platforms', an alias or a YAML file", 'p', false},
    {0}};

const cli_option cli_set_options[] = {
    {"set", "KEY=VALUE", "override a key of the platform; may be repeated", 0, true}, {0}};

const cli_option cli_profile_options[] = {
    {"profile", "NAME", "the calibration to use (default: the platform's own)", 0, false},
    {"library", "VERSION", "such as nccl-2.32.7 (default: the profile's, or 2.30.7)", 0, false},
    {0}};

const cli_option cli_settings_options[] = {
    {"settings", "LIST", "NCCL's variables and ways of running: 'NCCL_BUFFSIZE=1048576 graph=1'", 0,
     false},
    {0}};

const cli_option cli_shape_options[] = {
    {"nodes", "NODES", "how many nodes", 'n', false},
    {"ranks", "RANKS", "in one communicator, over all nodes (default: all that fit)", 'r', false},
    {"groups", "N", "such communicators that run at once on those nodes (default: 1)", 0, false},
    {0}};

const cli_option cli_query_options[] = {
    {"collective", "NAME",
     "allreduce, allgather, reducescatter, broadcast, reduce, alltoall, sendrecv", 'c', false},
    {"size", "SIZE", "as in nccl-tests' size column: 4096, 64K, 1.5MiB", 's', false},
    {"algorithm", "NAME", "best (the default), nccl, default, or one to force, such as ring", 0,
     false},
    {"protocol", "NAME", "force ll, ll128 or simple", 0, false},
    {"channels", "N", "the most channels to use; 0 is the library's count", 0, false},
    {0}};

const cli_option cli_format_options[] = {{"format", "FORMAT", "table, csv or json", 0, false}, {0}};

const cli_option cli_report_options[] = {
    {"format", "FORMAT", "table, csv, json, or html for a page with charts", 0, false}, {0}};

cp_status cli_load_platform(const cli_args *args, const char *name, cp_platform **platform,
                            cp_error *err)
{
    cp_status status = name ? CP_OK : cli_require(args, "platform", err);

    if (status == CP_OK)
        status = cp_platform_open(name ? name : cli_text(args, "platform"), args->options.overrides,
                                  cp_model_schema(), platform, err);
    if (status != CP_OK)
        return status;
    (*platform)->name_origin = args->options.style->platform;
    (*platform)->warnings = cp_context_warnings_once(args->context);
    if (!args->command->heeds_faults)
        cp_warn_of_faults(&cli_warnings, *platform);
    return CP_OK;
}

void cli_warn_of_library(const cli_args *args, const char *library)
{
    const cp_warnings once = cp_context_warnings_once(args->context);

    cp_warn_of_library(&once, library);
}

bool cli_format_is(const cli_args *args, const char *name)
{
    cp_settings *vars = NULL;
    cp_error unused;
    bool same = cp_read_settings(&args->options, &vars, &unused) == CP_OK &&
                cp_name_equal(cp_settings_text(vars, CP_SETTING_FORMAT), name);

    cp_settings_free(vars);
    return same;
}

cp_status cli_check_format(const cli_args *args, cp_error *err)
{
    for (size_t i = 0; i < CLI_MAX_OPTION_TABLES; i++)
        if (args->command->options[i] == cli_report_options)
            return CP_OK;
    for (size_t i = 0; cli_option_at(args->command, i); i++)
        if (cp_name_equal(cli_option_at(args->command, i)->name, "format") &&
            cli_format_is(args, "html"))
            return cp_fail(
                err, CP_ERR_INPUT,
                "--format: only diagnose, plan, step, verify and whatif have html; for '%s' "
                "use table, csv or json",
                args->path);
    return CP_OK;
}

cp_status cli_output_open(const cli_args *args, cp_format usual, cp_output **out, cp_error *err)
{
    if (cli_format_is(args, "html"))
        return cp_output_open_page(stdout, args->path, out, err);

    cp_settings *vars = NULL;
    cp_format format = usual;
    cp_status status = cp_read_settings(&args->options, &vars, err);

    if (status == CP_OK && cp_settings_source(vars, CP_SETTING_FORMAT) != CP_FROM_DEFAULT)
        status = cli_blame(cp_parse_format(cp_settings_text(vars, CP_SETTING_FORMAT), &format, err),
                           "format", err);
    cp_settings_free(vars);
    return status == CP_OK ? cp_output_open(stdout, format, out, err) : status;
}

cp_status cli_output_close(cp_output *out, cp_status status, cp_error *err)
{
    cp_error unreported;
    cp_status closed = cp_output_close(out, status == CP_OK ? err : &unreported);

    return status == CP_OK ? closed : status;
}

cp_status cli_read_tolerance(const cli_args *args, double *tolerance, cp_error *err)
{
    const char *text = cli_text(args, "tolerance");
    cp_text digits;
    double value = 0;

    if (!text)
        return CP_OK;

    const size_t length = strcspn(text, "%");
    (void)snprintf(digits.text, sizeof digits.text, "%.*s", (int)length, text);
    if (length >= sizeof digits.text || (text[length] && text[length + 1]) ||
        cp_parse_number(digits.text, &value, err) != CP_OK || value < 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "--tolerance: expected a percentage such as 15%%, got '%.40s'", text);
    *tolerance = text[length] || value >= 1 ? value / 100 : value;
    if (!text[length] && value > 0 && value <= 1)
        cli_warn("taking --tolerance %s as %s%%", text, cp_format_number(100 * *tolerance, 6).text);
    return CP_OK;
}

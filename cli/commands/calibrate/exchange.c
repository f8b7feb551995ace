#include "cli/commands/calibrate/exchange.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/calibrate/timings.h"
#include "cli/options.h"
#include "model/calibrate/calibrate.h"
#include "model/exchange/calibrate/from_files.h"
#include "model/exchange/timings.h"

bool cli_has_exchange_timings(const cli_args *args)
{
    return cli_has_timings(args, "exchange", cp_exchange_is_file);
}

static void print_group(cp_output *out, const cp_exchange_group *group, bool refit)
{
    const bool tested = group->held_out.rows > 0;
    const cp_field held_out = {{"held_out_median_error_percent", "Left out"},
                               cp_cell_percent(tested ? group->held_out.error.median : NAN)};
    const cp_field verdict = {{"verdict", "Verdict"},
                              cp_cell_text(group->passed ? "pass" : "fail")};
    const cp_field fields[] = {
        {{"backend", "Backend"}, cp_cell_text(cp_exchange_backends[group->key.backend])},
        {{"phase", "Phase"}, cp_cell_text(cp_exchange_phases[group->key.phase])},
        {{"over", "Over"}, cp_cell_text(group->key.networked ? "network" : "nvlink")},
        {{"rows", "Rows"}, cp_cell_integer((int64_t)group->score.rows)},
        {{"median_error_percent", "Median"}, cp_cell_percent(group->score.error.median)},
        {{"p90_error_percent", "p90"}, cp_cell_percent(group->score.error.p90)},
        {{"bias_percent", "Bias"}, cp_cell_percent(group->score.bias)},
        refit ? held_out : verdict,
    };

    cp_output_fields(out, "kernels", fields, CP_COUNT(fields));
}

static cp_status report(const cli_args *args, const cp_exchange_files_request *request,
                        const cp_exchange_files_result *result, cp_error *err)
{
    const char *path = request->refit ? cli_text(args, "output") : NULL;
    const cp_phrase failed = cp_counted(result->failed_groups, "kernel");
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    if (path)
        status = cp_exchange_profiles_save(request->platform, result->profiles, false, path, err);
    if (status != CP_OK || (path && strcmp(path, "-") == 0))
        return cli_output_close(out, status, err);
    cp_output_paragraph(
        out, "Errors on %s; a bias above zero predicts too long a time:", request->platform->name);
    for (size_t i = 0; i < result->group_count; i++)
        print_group(out, &result->groups[i], request->refit);
    if (path)
        cp_output_paragraph(out, "Each token count was left out of a fit in turn. Wrote %s.", path);
    if (result->failed_groups && path)
        cli_warn("the fit of %s is poor: check that the rows are from this platform", failed.text);
    else if (result->failed_groups)
        status = cp_fail(err, CP_ERR_FAILED, "%s beyond the tolerance of %s%%", failed.text,
                         cp_format_number(100 * request->tolerance, 4).text);
    return cli_output_close(out, status, err);
}

static cp_status check(const cli_args *args, bool refit, double tolerance, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_exchange_files_result result = {0};
    cp_status status = cli_check_timing_options(args, "exchange", "exchange timings", err);

    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &platform, err);
    const cp_exchange_files_request request = {
        platform, cli_text(args, "profile"), args->operands, args->operand_count, refit, tolerance};

    if (status == CP_OK)
        status = cp_exchange_check_files(&request, &cli_warnings, &result, err);
    if (status == CP_OK)
        status = report(args, &request, &result, err);
    free(result.profiles);
    cp_platform_free(platform);
    return status;
}

cp_status cli_calibrate_exchanges(const cli_args *args, cp_error *err)
{
    cp_status status = cli_require(args, "output", err);

    return status == CP_OK ? check(args, true, CP_POOR_FIT, err) : status;
}

cp_status cli_verify_exchanges(const cli_args *args, double tolerance, cp_error *err)
{
    return check(args, false, tolerance, err);
}

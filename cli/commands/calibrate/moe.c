#include "cli/commands/calibrate/moe.h"

#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "cli/commands/calibrate/timings.h"
#include "cli/options.h"
#include "cli/print/moe_check.h"

bool cli_has_moe_timings(const cli_args *args)
{
    return cli_has_timings(args, "moe", cp_moe_is_file);
}

/* On CP_OK the caller frees *platform, which the request borrows. */
static cp_status read_request(const cli_args *args, cp_platform **platform,
                              cp_moe_files_request *request, cp_error *err)
{
    cp_status status = cli_check_timing_options(args, "moe", "MoE timings", err);

    if (status == CP_OK)
        status = cli_load_platform(args, NULL, platform, err);
    *request = (cp_moe_files_request){*platform, cli_text(args, "profile"), args->operands,
                                      args->operand_count};
    return status;
}

static cp_status write_calibration(const cli_args *args, const cp_platform *platform,
                                   const cp_moe_files_result *result, cp_error *err)
{
    const char *path = cli_text(args, "output");
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_moe_fits_save(platform, &result->fits, path, err);
    if (status != CP_OK || strcmp(path, "-") == 0)
        return cli_output_close(out, status, err);
    if (result->held_out.count == 0)
        cli_warn("the rows are of one model shape, so the error on others is not known");
    if (result->check.failed_kernels)
        cli_warn("the fit of %s is poor: check that the rows are from this GPU",
                 cp_counted(result->check.failed_kernels, "kernel").text);
    cli_print_moe_calibration(out, platform, path, result);
    return cp_output_close(out, err);
}

cp_status cli_calibrate_moe(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_moe_files_request request;
    cp_moe_files_result *result = NULL;
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK)
        status = read_request(args, &platform, &request, err);
    if (status == CP_OK)
        status = cp_moe_calibrate_files(&request, &cli_warnings, &result, err);
    if (status == CP_OK)
        status = write_calibration(args, platform, result, err);
    cp_moe_files_result_free(result);
    cp_platform_free(platform);
    return status;
}

static cp_status write_verification(const cli_args *args, const cp_platform *platform,
                                    const cp_moe_check *check, double tolerance, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_moe_verification(out, platform, check);
    if (check->failed_kernels)
        status = cp_fail(err, CP_ERR_FAILED, "%s beyond the tolerance of %s%%",
                         cp_counted(check->failed_kernels, "kernel").text,
                         cp_format_number(100 * tolerance, 4).text);
    return cli_output_close(out, status, err);
}

cp_status cli_verify_moe(const cli_args *args, double tolerance, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_moe_files_request request;
    cp_moe_files_result *result = NULL;
    cp_status status = read_request(args, &platform, &request, err);

    if (status == CP_OK)
        status = cp_moe_verify_files(&request, tolerance, &cli_warnings, &result, err);
    if (status == CP_OK)
        status = write_verification(args, platform, &result->check, tolerance, err);
    cp_moe_files_result_free(result);
    cp_platform_free(platform);
    return status;
}

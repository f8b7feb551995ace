#include "model/moe/calibrate/from_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/phrase.h"
#include "model/calibrate/calibrate.h"

static cp_status load(const cp_moe_files_request *request, const cp_warnings *warnings,
                      cp_moe_files_result *result, cp_error *err)
{
    cp_moe_timings *timings = &result->timings;
    cp_status status = cp_moe_fits_load(request->platform, request->profile, &result->fits, err);

    for (size_t i = 0; i < request->path_count && status == CP_OK; i++)
        status = cp_moe_timings_load(request->paths[i], request->platform, timings, err);
    if (status != CP_OK)
        return status;
    if (timings->count + timings->other_rows == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows below the header", request->paths[0]);
    if (timings->count == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected rows for '%s', and found %zu of other platforms only",
                       request->platform->name, timings->other_rows);
    if (timings->other_rows)
        cp_warn(warnings, "left out %zu rows of other platforms", timings->other_rows);
    return CP_OK;
}

static int most_rows_of_one_kernel(const cp_moe_timings *timings)
{
    int most = 0;

    for (int k = 0; k < CP_MOE_KERNEL_COUNT; k++) {
        const cp_moe_kernel kernel = cp_moe_kernel_at(k);
        int rows = 0;

        for (size_t i = 0; i < timings->count; i++)
            rows += cp_moe_kernel_equal(kernel, timings->rows[i].kernel);
        most = rows > most ? rows : most;
    }
    return most;
}

/* Appends the files' names to those of earlier fits. */
static void list_files(const cp_moe_files_request *request, char list[CP_TEXT_SIZE])
{
    for (size_t i = 0; i < request->path_count; i++)
        cp_append(list, CP_TEXT_SIZE, ", ", "%s", cp_base_name(request->paths[i]));
}

static cp_status fit(const cp_moe_files_request *request, cp_moe_files_result *result,
                     cp_error *err)
{
    const int rows = most_rows_of_one_kernel(&result->timings);

    if (rows < CP_ROWS_PER_PARAMETER)
        return cp_fail(
            err, CP_ERR_INPUT,
            "expected at least %d rows of one framework, backend and data type, found %d",
            CP_ROWS_PER_PARAMETER, rows);
    list_files(request, result->fits.fitted_to);

    const cp_status status =
        cp_moe_calibrate(&request->platform->hardware, &result->timings, &result->fits, err);
    return status == CP_OK ? cp_moe_score_subsets(&result->timings, &result->held_out, err)
                           : status;
}

static cp_status check_files(const cp_moe_files_request *request, bool refit, double tolerance,
                             const cp_warnings *warnings, cp_moe_files_result **result,
                             cp_error *err)
{
    cp_moe_files_result *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    cp_status status = load(request, warnings, made, err);

    if (status == CP_OK && refit)
        status = fit(request, made, err);
    if (status == CP_OK)
        status = cp_moe_check_fits(&made->fits, &made->timings, tolerance, &made->check, err);
    if (status == CP_OK)
        *result = made;
    else
        cp_moe_files_result_free(made);
    return status;
}

cp_status cp_moe_calibrate_files(const cp_moe_files_request *request, const cp_warnings *warnings,
                                 cp_moe_files_result **result, cp_error *err)
{
    return check_files(request, true, CP_POOR_FIT, warnings, result, err);
}

cp_status cp_moe_verify_files(const cp_moe_files_request *request, double tolerance,
                              const cp_warnings *warnings, cp_moe_files_result **result,
                              cp_error *err)
{
    return check_files(request, false, tolerance, warnings, result, err);
}

void cp_moe_files_result_free(cp_moe_files_result *result)
{
    if (result)
        free(result->timings.rows);
    free(result);
}

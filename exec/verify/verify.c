#include "exec/verify/verify.h"

#include <stdlib.h>

#include "exec/verify/picks.h"
#include "exec/verify/unfitted.h"
#include "hwdb/platform_match.h"

size_t cp_count_wrong_runs(const cp_logs *logs)
{
    size_t count = 0;

    for (size_t i = 0; i < logs->run_count; i++)
        count += logs->runs[i].state != CP_RUN_TIMED && logs->runs[i].state != CP_RUN_NOT_MODELLED;
    return count;
}

static cp_status find_best(const cp_comm *comm, cp_checked_row *checked, cp_error *err)
{
    const cp_query query = cp_query_best(checked->row->collective, checked->row->bytes);
    double best_us = 0;
    const cp_status status = cp_choose(comm, &query, &checked->best, &best_us, err);

    if (status != CP_OK)
        return status;
    checked->best_gain = checked->predicted_us / best_us - 1;
    checked->beaten = (checked->best.algorithm != checked->candidate.algorithm ||
                       checked->best.protocol != checked->candidate.protocol) &&
                      checked->best_gain > CP_DEFAULT_TIE_MARGIN;
    return CP_OK;
}

static cp_status check_row(const cp_row_context *context, cp_curve_point point,
                           cp_checked_row *checked, cp_comm *comm, cp_error *err)
{
    const cp_measurement row = cp_without_unfitted_profile(context, point.row);
    cp_observation observation;
    cp_prediction prediction;
    cp_status status = cp_observe(context, &row, &observation, err);

    if (status == CP_OK)
        status = cp_predict(&observation.comm, &observation.query, &prediction, err);
    if (status != CP_OK)
        return status;
    *comm = observation.comm;
    *checked = (cp_checked_row){
        .row = point.row,
        .flag = point.flag,
        .candidate = prediction.candidate,
        .predicted_us = prediction.cost.us,
        .low_us = prediction.low_us,
        .high_us = prediction.high_us,
        .basis = prediction.basis,
        .large = cp_latency_share(comm, row.collective, prediction.candidate, prediction.cost.us) <
                 CP_LARGE_LATENCY_SHARE,
        .error = cp_relative_error(prediction.cost.us, row.time_us),
    };
    return find_best(comm, checked, err);
}

/* Scores the rows that are not flagged. scratch has room for count numbers. */
static cp_score score_rows(const cp_checked_row *rows, size_t count, bool large_only,
                           double *scratch)
{
    size_t listed = 0;

    for (const cp_checked_row *row = rows; row < rows + count; row++)
        if (row->flag == CP_POINT_SOUND && (row->large || !large_only))
            scratch[listed++] = row->error;
    return cp_score_of(scratch, listed);
}

/* Most of a sweep's rows are small, so its median alone would pass half the bandwidth. */
static void score_curve(cp_checked_curve *curve, double tolerance, double *scratch)
{
    const cp_score all = score_rows(curve->rows, curve->count, false, scratch);
    const cp_score large = score_rows(curve->rows, curve->count, true, scratch);
    const cp_score *deciding = large.error.median > tolerance ? &large : &all;

    curve->error = all.error;
    curve->large_error = large.error.median;
    curve->passed = !(deciding->error.median > tolerance);
    curve->slower = 2 * deciding->slower > deciding->rows;
}

static cp_status check_curve(const cp_row_context *context, const cp_curve *curve,
                             cp_verification *result, cp_error *err)
{
    cp_checked_curve *checked = &result->curves[result->curve_count++];
    cp_status status = CP_OK;

    checked->rows = result->rows + result->row_count;
    checked->count = curve->count;
    result->row_count += curve->count;
    for (size_t i = 0; i < curve->count && status == CP_OK; i++)
        status = check_row(context, curve->points[i], &checked->rows[i], &checked->comm, err);
    return status;
}

static cp_status check_curves(const cp_row_context *context, const cp_curves *curves,
                              cp_verification *result, cp_error *err)
{
    cp_platform_matcher matcher = {.platform = context->platform};
    cp_status status = CP_OK;

    result->curves = calloc(curves->count, sizeof *result->curves);
    if (!result->curves)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < curves->count && status == CP_OK; i++)
        if (cp_platform_matches(&matcher, curves->curves[i].points->row->platform))
            status = check_curve(context, &curves->curves[i], result, err);
    if (status == CP_OK && result->row_count == 0)
        return cp_refuse_other_platform(context->platform, curves->points->row, err);
    return status;
}

static cp_status sum_up(cp_verification *result, cp_error *err)
{
    double *scratch = calloc(result->row_count + 1, sizeof *scratch);
    size_t in_range = 0;

    if (!scratch)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < result->curve_count; i++) {
        score_curve(&result->curves[i], result->tolerance, scratch);
        result->failed_curves += !result->curves[i].passed;
    }
    for (const cp_checked_row *at = result->rows; at < result->rows + result->row_count; at++) {
        if (at->flag != CP_POINT_SOUND)
            result->flagged_rows++;
        else if (at->row->time_us >= at->low_us && at->row->time_us <= at->high_us)
            in_range++;
    }
    result->share_in_range = (double)in_range / (double)(result->row_count - result->flagged_rows);
    result->error = score_rows(result->rows, result->row_count, false, scratch).error;
    result->passed = result->failed_curves + result->wrong_runs == 0;
    free(scratch);
    return CP_OK;
}

cp_status cp_verify(const cp_verify_request *request, const cp_warnings *warnings,
                    cp_verification *result, cp_error *err)
{
    const cp_measurement_set *rows = request->rows;

    if (rows->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "there are no timings of collectives to verify");

    cp_verification made = {.rows = calloc(rows->count, sizeof *made.rows),
                            .tolerance = request->tolerance,
                            .wrong_runs = request->wrong_runs};
    cp_curves curves = {0};

    if (!made.rows)
        return cp_out_of_memory(err);
    cp_status status = cp_curves_find(rows, &curves, err);

    if (status == CP_OK)
        status = check_curves(&request->context, &curves, &made, err);
    if (status == CP_OK)
        status = cp_check_picks(&made, err);
    if (status == CP_OK)
        status = sum_up(&made, err);
    cp_curves_free(&curves);
    if (status != CP_OK) {
        cp_verification_free(&made);
        return status;
    }
    if (made.row_count < rows->count)
        cp_warn(warnings, "left out %zu rows of other platforms", rows->count - made.row_count);
    cp_warn_of_unfitted_profiles(&request->context, rows, warnings);
    *result = made;
    return CP_OK;
}

void cp_verification_free(cp_verification *result)
{
    free(result->rows);
    free(result->curves);
    free(result->picks);
    *result = (cp_verification){0};
}

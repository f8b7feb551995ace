#include "exec/verify/verify.h"

#include <math.h>
#include <stdlib.h>

#include "exec/verify/contests.h"
#include "model/calibrate/calibrate.h"

cp_status cp_reference_ask(const cp_reference *reference, const cp_measurement *row, cp_comm *comm,
                           cp_query *query, cp_error *err)
{
    const cp_platform *platform = reference->platform;
    const cp_profile *profile = NULL;
    cp_observation observation;
    cp_status status = CP_OK;

    if (reference->profile || cp_platform_profile(platform, row->profile, &profile, err) != CP_OK)
        status = cp_platform_profile(platform, reference->profile, &profile, err);
    if (status == CP_OK)
        status = cp_observe(
            &(cp_row_context){platform, profile, NULL, reference->library, CP_PICK_DEFAULT}, row,
            &observation, err);
    if (status == CP_OK) {
        *comm = observation.comm;
        *query = observation.query;
    }
    return status;
}

static cp_status check_row(const cp_reference *reference, cp_curve_point point,
                           cp_checked_row *checked, const cp_profile **profile, cp_error *err)
{
    const cp_measurement *row = point.row;
    const cp_query best = cp_query_best(row->collective, row->bytes);
    cp_prediction prediction;
    cp_query query;
    cp_comm comm;
    cp_status status = cp_reference_ask(reference, row, &comm, &query, err);

    if (status == CP_OK)
        status = cp_predict(&comm, &query, &prediction, err);
    if (status != CP_OK)
        return status;
    *profile = comm.profile;
    *checked = (cp_checked_row){
        .row = row,
        .flag = point.flag,
        .candidate = prediction.candidate,
        .predicted_us = prediction.cost.us,
        .low_us = prediction.low_us,
        .high_us = prediction.high_us,
        .basis = prediction.basis,
        .large = cp_latency_share(&comm, row->collective, prediction.candidate,
                                  prediction.cost.us) < CP_LARGE_LATENCY_SHARE,
        .error = prediction.cost.us / row->time_us - 1,
    };
    return cp_choose(&comm, &best, &checked->best, &checked->best_us, err);
}

/* Puts the sizes of the errors that count into scratch, and returns how many. *slower is whether
 * most of those rows took longer than predicted. */
static size_t list_errors(const cp_checked_row *rows, size_t count, bool large_only,
                          double *scratch, bool *slower)
{
    size_t listed = 0;
    size_t slow = 0;

    for (const cp_checked_row *row = rows; row < rows + count; row++) {
        if (row->flag != CP_POINT_SOUND || (large_only && !row->large))
            continue;
        scratch[listed++] = fabs(row->error);
        slow += row->error < 0;
    }
    *slower = 2 * slow > listed;
    return listed;
}

static cp_accuracy accuracy_of(const cp_checked_row *rows, size_t count, double *scratch,
                               bool *slower)
{
    const size_t listed = list_errors(rows, count, false, scratch, slower);

    return (cp_accuracy){cp_quantile(scratch, listed, 0.5), cp_quantile(scratch, listed, 0.9)};
}

/* Most of a sweep's rows are small, so its median alone would pass half the bandwidth. */
static void judge_curve(cp_checked_curve *curve, double tolerance, double *scratch)
{
    bool large_slower = false;
    const size_t large = list_errors(curve->rows, curve->count, true, scratch, &large_slower);

    curve->large_error = cp_quantile(scratch, large, 0.5);
    curve->error = accuracy_of(curve->rows, curve->count, scratch, &curve->slower);
    curve->passed = !(curve->error.median > tolerance || curve->large_error > tolerance);
    if (curve->large_error > tolerance)
        curve->slower = large_slower;
}

static cp_status check_curve(const cp_reference *reference, const cp_curve *curve,
                             cp_verification *result, cp_error *err)
{
    cp_checked_curve *checked = &result->curves[result->curve_count++];
    cp_status status = CP_OK;

    checked->rows = result->rows + result->row_count;
    checked->count = curve->count;
    result->row_count += curve->count;
    for (size_t i = 0; i < curve->count && status == CP_OK; i++)
        status = check_row(reference, curve->points[i], &checked->rows[i], &checked->profile, err);
    return status;
}

static void sum_up(cp_verification *result, double *scratch)
{
    bool slower = false;

    for (size_t i = 0; i < result->curve_count; i++) {
        judge_curve(&result->curves[i], result->tolerance, scratch);
        result->failed_curves += !result->curves[i].passed;
    }
    for (const cp_checked_row *at = result->rows; at < result->rows + result->row_count; at++) {
        if (at->flag != CP_POINT_SOUND)
            result->flagged_rows++;
        else if (at->row->time_us >= at->low_us && at->row->time_us <= at->high_us)
            result->rows_in_range++;
    }
    result->error = accuracy_of(result->rows, result->row_count, scratch, &slower);
}

static cp_status check_all(const cp_reference *reference, const cp_curves *curves,
                           cp_verification *result, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < curves->count && status == CP_OK; i++) {
        const cp_curve *curve = &curves->curves[i];

        if (cp_platform_answers_to(reference->platform, curve->points->row->platform))
            status = check_curve(reference, curve, result, err);
        else
            result->other_rows += curve->count;
    }
    if (status == CP_OK && result->row_count == 0) {
        const cp_measurement *row = curves->points->row;

        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: platform: expected rows for '%s', got '%s'",
                       row->file, row->line, reference->platform->name, row->platform);
    }
    return status;
}

cp_status cp_verify(const cp_reference *reference, const cp_measurement_set *set, double tolerance,
                    cp_verification *result, cp_error *err)
{
    if (set->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "there are no timings of collectives to verify");

    cp_verification made = {.rows = calloc(set->count, sizeof *made.rows),
                            .curves = calloc(set->count, sizeof *made.curves),
                            .tolerance = tolerance};
    double *scratch = calloc(set->count, sizeof *scratch);
    cp_curves curves = {0};
    cp_status status = CP_OK;

    if (!made.rows || !made.curves || !scratch)
        status = cp_fail(err, CP_ERR_FAILED, "out of memory");
    if (status == CP_OK)
        status = cp_curves_find(set, &curves, err);
    if (status == CP_OK)
        status = check_all(reference, &curves, &made, err);
    if (status == CP_OK)
        status = cp_hold_contests(&made, err);
    if (status == CP_OK) {
        sum_up(&made, scratch);
        *result = made;
    } else {
        cp_verification_free(&made);
    }
    cp_curves_free(&curves);
    free(scratch);
    return status;
}

void cp_verification_free(cp_verification *result)
{
    free(result->rows);
    free(result->curves);
    free(result->contests);
    *result = (cp_verification){0};
}

#include "exec/diagnose/runs.h"

#include <math.h>
#include <stdlib.h>

#include "exec/diagnose/peers.h"
#include "exec/verify/unfitted.h"
#include "hwdb/logs/screen.h"
#include "hwdb/platform_match.h"

static cp_status add_run(const cp_diagnose_request *request, const cp_curve *curve,
                         const cp_log_run *run, cp_diagnosed_runs *result, cp_error *err)
{
    cp_diagnosed_run *added = &result->runs[result->count++];
    const cp_status status = cp_diagnose(request, curve, run, &added->diagnosis, err);

    added->run = run;
    added->row = curve ? curve->points->row : NULL;
    added->peer_ratio = NAN;
    return status;
}

static cp_status add_runs(const cp_diagnose_request *request, const cp_logs *logs,
                          const cp_curves *curves, const cp_warnings *warnings,
                          cp_diagnosed_runs *result, cp_error *err)
{
    cp_platform_matcher matcher = {.platform = request->context.platform};
    size_t others = 0;
    cp_status status = CP_OK;

    if (curves->count > CP_MAX_LOG_RUNS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d runs", CP_MAX_LOG_RUNS);
    result->runs = calloc(curves->count + logs->run_count + 1, sizeof *result->runs);
    if (!result->runs)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < curves->count && status == CP_OK; i++) {
        const cp_curve *curve = &curves->curves[i];
        const cp_measurement *row = curve->points->row;

        if (cp_platform_matches(&matcher, row->platform))
            status = add_run(request, curve, cp_logs_run_of(logs, row), result, err);
        else
            others += curve->count;
    }
    if (others)
        cp_warn(warnings, "left out %zu rows of other platforms", others);
    for (size_t i = 0; i < logs->run_count && status == CP_OK; i++) {
        const cp_log_run *run = &logs->runs[i];

        if (run->state != CP_RUN_NOT_MODELLED && run->row_count == 0)
            status = add_run(request, NULL, run, result, err);
    }
    return status;
}

/* Warns of the runs that have no model. If nothing was diagnosed, the last of them is the error. */
static cp_status check_anything_left(const cp_platform *platform, const cp_logs *logs,
                                     size_t diagnosed, const cp_warnings *warnings, cp_error *err)
{
    if (diagnosed == 0 && cp_logs_check_runs(logs, 0, false, warnings, err) != CP_OK)
        return CP_ERR_INPUT;
    if (diagnosed == 0)
        return cp_fail(err, CP_ERR_INPUT, "there is no run of a collective on %s to diagnose",
                       platform->name);
    for (size_t i = 0; i < logs->run_count; i++)
        if (logs->runs[i].state == CP_RUN_NOT_MODELLED)
            cp_warn(warnings, "%s:%zu: %s", logs->runs[i].file, logs->runs[i].line,
                    logs->runs[i].problem);
    return CP_OK;
}

cp_status cp_diagnose_runs(const cp_diagnose_request *request, const cp_logs *logs,
                           const cp_warnings *warnings, cp_diagnosed_runs *result,
                           cp_suspects *suspects, cp_error *err)
{
    cp_diagnosed_runs made = {0};
    cp_curves curves = {0};
    cp_status status = cp_curves_find(&logs->rows, &curves, err);

    if (status == CP_OK)
        status = add_runs(request, logs, &curves, warnings, &made, err);
    if (status == CP_OK)
        status = check_anything_left(request->context.platform, logs, made.count, warnings, err);
    if (status == CP_OK)
        status = cp_compare_peers(&made, request->tolerance, suspects, err);
    for (size_t i = 0; i < made.count; i++)
        made.by_health[made.runs[i].diagnosis.health]++;
    cp_curves_free(&curves);
    if (status != CP_OK) {
        cp_diagnosed_runs_free(&made);
        return status;
    }
    cp_warn_of_unfitted_profiles(&request->context, &logs->rows, warnings);
    *result = made;
    return CP_OK;
}

void cp_diagnosed_runs_free(cp_diagnosed_runs *result)
{
    for (size_t i = 0; i < result->count; i++)
        cp_host_list_free(&result->runs[i].hosts);
    free(result->runs);
    free(result->kinds);
    cp_fleet_free(&result->fleet);
    *result = (cp_diagnosed_runs){0};
}

cp_status cp_diagnosed_runs_check(const cp_diagnosed_runs *result, cp_error *err)
{
    if (result->by_health[CP_HEALTHY] == result->count)
        return CP_OK;
    if (result->count == 1)
        return cp_fail(err, CP_ERR_FAILED, "the run is %s",
                       cp_health_name(result->runs->diagnosis.health));
    return cp_fail(err, CP_ERR_FAILED, "of %zu runs: %zu slow, %zu wrong", result->count,
                   result->by_health[CP_SLOW], result->by_health[CP_WRONG]);
}

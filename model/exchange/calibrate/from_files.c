#include "model/exchange/calibrate/from_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/phrase.h"
#include "model/exchange/calibrate/calibrate.h"

/* No run beats the wire. This leaves room for a routing that is kinder than the assumed one. */
#define LEAST_SHARE_OF_WIRE 0.5

static cp_status load(const cp_exchange_files_request *request, const cp_warnings *warnings,
                      cp_exchange_runs *runs, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < request->path_count && status == CP_OK; i++)
        status = cp_exchange_runs_load(request->paths[i], request->platform, runs, err);
    if (status != CP_OK)
        return status;
    if (runs->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows for '%s', and found %zu of others",
                       request->paths[0], request->platform->name, runs->other_rows);
    if (runs->other_rows)
        cp_warn(warnings, "left out %zu rows of other platforms", runs->other_rows);
    return CP_OK;
}

/* Keeps the runs that can be fitted. */
static cp_status screen(cp_exchange_runs *runs, const cp_warnings *warnings, cp_error *err)
{
    size_t kept = 0;

    for (const cp_exchange_run *run = runs->items; run < runs->items + runs->count; run++) {
        double wire_us = cp_max(run->traffic.nvlink_us, run->traffic.nic_us);

        if (!cp_exchange_is_fitted(run))
            continue;
        if (run->us < LEAST_SHARE_OF_WIRE * wire_us)
            return cp_fail(
                err, CP_ERR_INPUT,
                "a %s of %.0f tokens by %s took %g us, but the links need %.0f us; check "
                "that times are in microseconds and that tokens are those of one rank",
                cp_exchange_phases[run->key.phase], run->exchange.tokens,
                cp_exchange_backends[run->key.backend], run->us, wire_us);
        runs->items[kept++] = *run;
    }
    if (kept == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "every row is of NCCL's collectives; calibrate those with nccl-tests' logs");
    if (kept < runs->count)
        cp_warn(warnings, "left out %s of NCCL's collectives, which nccl-tests' logs calibrate",
                cp_counted((int)(runs->count - kept), "row").text);
    runs->count = kept;
    return CP_OK;
}

static cp_status refit(const cp_exchange_files_request *request, const cp_warnings *warnings,
                       cp_exchange_runs *runs, cp_exchange_profiles *profiles, cp_error *err)
{
    if (screen(runs, warnings, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < request->path_count; i++)
        cp_append(profiles->fitted_to, CP_TEXT_SIZE, ", ", "%s", cp_base_name(request->paths[i]));
    return cp_exchange_calibrate(runs, CP_FOLD_BY_TOKENS, false, profiles, err);
}

/* The runs come with their held-out predictions, if there was a refit. */
static cp_status score_groups(const cp_exchange_files_request *request, cp_exchange_runs *runs,
                              cp_exchange_files_result *result, cp_error *err)
{
    cp_score held_out[CP_EXCHANGE_KEY_COUNT] = {0};
    cp_status status = CP_OK;

    for (int i = 0; i < CP_EXCHANGE_KEY_COUNT && request->refit && status == CP_OK; i++) {
        const cp_exchange_key key = cp_exchange_key_at(i);

        status = cp_exchange_score(runs, &key, NULL, &held_out[i], err);
    }
    for (size_t i = 0; i < runs->count; i++)
        cp_exchange_predict_run(result->profiles, &runs->items[i]);
    for (int i = 0; i < CP_EXCHANGE_KEY_COUNT && status == CP_OK; i++) {
        cp_exchange_group group = {.key = cp_exchange_key_at(i), .held_out = held_out[i]};

        status = cp_exchange_score(runs, &group.key, NULL, &group.score, err);
        if (group.score.rows == 0)
            continue;
        group.passed = group.score.error.median <= request->tolerance;
        result->failed_groups += !group.passed;
        result->groups[result->group_count++] = group;
    }
    return status;
}

cp_status cp_exchange_check_files(const cp_exchange_files_request *request,
                                  const cp_warnings *warnings, cp_exchange_files_result *result,
                                  cp_error *err)
{
    cp_exchange_runs runs = {0};

    *result = (cp_exchange_files_result){0};
    cp_status status =
        cp_exchange_profiles_load(request->platform, request->profile, &result->profiles, err);

    if (status == CP_OK)
        status = load(request, warnings, &runs, err);
    if (status == CP_OK && request->refit)
        status = refit(request, warnings, &runs, result->profiles, err);
    if (status == CP_OK)
        status = score_groups(request, &runs, result, err);
    free(runs.items);
    return status;
}

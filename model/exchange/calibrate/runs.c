#include "model/exchange/calibrate/runs.h"

#include <stdlib.h>

#include "base/array.h"
#include "hwdb/platform_match.h"
#include "model/exchange/timings.h"

bool cp_exchange_is_fitted(const cp_exchange_run *run)
{
    return cp_exchange_designs[run->key.backend].copying != CP_COPY_BY_COLLECTIVE;
}

static cp_status append(cp_exchange_runs *runs, const cp_platform *platform,
                        const cp_exchange_fits *fits, const cp_exchange_row *row, cp_error *err)
{
    cp_exchange_run run = {.site = cp_exchange_site_of(&platform->hardware),
                           .exchange = row->exchange,
                           .us = row->time_us};
    cp_comm comm;

    if (cp_exchange_comm(platform, NULL, NULL, row->shape, &comm, err) != CP_OK ||
        cp_exchange_predict(fits, &comm, &row->exchange, &run.prediction, err) != CP_OK)
        return CP_ERR_INPUT;
    run.key = cp_exchange_key_of(&row->exchange, &comm.topology);
    run.traffic = cp_exchange_traffic_of(&comm.topology, &row->exchange);
    if (runs->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "more than %d rows", CP_MAX_MEASUREMENTS);
    if (!CP_RESERVE(runs->items, runs->capacity, runs->count + 1))
        return cp_out_of_memory(err);
    runs->items[runs->count++] = run;
    return CP_OK;
}

cp_status cp_exchange_runs_load(const char *path, const cp_platform *platform,
                                cp_exchange_runs *runs, cp_error *err)
{
    cp_platform_matcher matcher = {.platform = platform};
    cp_exchange_fits *fits = NULL;
    cp_exchange_reader reader;
    cp_exchange_row row;
    cp_row_status read = CP_ROW_END;
    cp_status status = cp_exchange_open(path, CP_READ_TIMINGS, &reader, err);

    if (status != CP_OK)
        return status;
    status = cp_exchange_fits_load(platform, "datasheet", &fits, err);
    while (status == CP_OK && (read = cp_exchange_next(&reader, &row, err)) == CP_ROW_OK) {
        if (*row.platform && !cp_platform_matches(&matcher, row.platform))
            runs->other_rows++;
        else if ((status = append(runs, platform, fits, &row, err)) != CP_OK)
            cp_error_locate(err, "%s:%zu", cp_csv_file(reader.csv), cp_csv_line(reader.csv));
    }
    free(fits);
    cp_csv_close(reader.csv);
    return status == CP_OK && read != CP_ROW_END ? CP_ERR_INPUT : status;
}

void cp_exchange_predict_run(const cp_exchange_profiles *profiles, cp_exchange_run *run)
{
    if (!cp_exchange_is_fitted(run))
        return;
    const cp_exchange_fit fit = cp_exchange_nearest_fit(profiles, &run->site, run->key);

    run->prediction = cp_exchange_price(&fit, &run->exchange, &run->traffic);
}

cp_status cp_exchange_score(const cp_exchange_runs *runs, const cp_exchange_key *key,
                            const cp_exchange_site *site, cp_score *score, cp_error *err)
{
    double *errors = calloc(runs->count + 1, sizeof *errors);
    size_t count = 0;

    if (!errors)
        return cp_out_of_memory(err);
    for (const cp_exchange_run *run = runs->items; run < runs->items + runs->count; run++)
        if (run->prediction.cost.us > 0 && (!key || cp_exchange_key_equal(*key, run->key)) &&
            (!site || cp_same_site(site, &run->site)))
            errors[count++] = cp_relative_error(run->prediction.cost.us, run->us);
    *score = cp_score_of(errors, count);
    free(errors);
    return CP_OK;
}

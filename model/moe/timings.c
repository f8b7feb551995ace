#include "model/moe/timings.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/csv_fields.h"
#include "hwdb/platform_match.h"

/* Every file must have the columns before FRAMEWORK. Timings must have all before PLATFORM. */
enum {
    HIDDEN,
    INTERMEDIATE,
    EXPERTS,
    TOPK,
    TOKENS,
    DTYPE,
    FRAMEWORK,
    BACKEND,
    TIME,
    PLATFORM,
    VERSION,
    TP,
    EP,
    DISTRIBUTION,
    EXCHANGE,
    REDUNDANT,
    MATRICES
};

static const char *const names[CP_MOE_COLUMN_COUNT] = {
    "hidden",   "intermediate",      "experts",  "topk",    "tokens", "dtype", "framework",
    "backend",  "time_us",           "platform", "version", "tp",     "ep",    "distribution",
    "exchange", "redundant_experts", "matrices"};

/* A degree's name is too short to be misspelt, but "ep_size" is one too. */
static bool stands_for(const char *column, const char *name)
{
    const bool is_degree = name == names[TP] || name == names[EP];

    return cp_column_misspells(column, name) ||
           (is_degree && strstr(column, "_size") && strstr(column, name));
}

cp_status cp_moe_open(const char *path, cp_read_mode mode, cp_moe_reader *reader, cp_error *err)
{
    cp_status status =
        cp_csv_open(path, names, mode == CP_READ_TIMINGS ? PLATFORM : FRAMEWORK, &reader->csv, err);

    if (status != CP_OK)
        return status;
    reader->mode = mode;
    status =
        cp_csv_find_all(reader->csv, names, CP_MOE_COLUMN_COUNT, stands_for, reader->columns, err);
    if (status != CP_OK)
        cp_csv_close(reader->csv);
    return status;
}

bool cp_moe_is_file(const char *path)
{
    return cp_csv_file_has(path, &names[EXPERTS], 1);
}

static const char *cell(const cp_moe_reader *reader, size_t column)
{
    return cp_csv_cell(reader->csv, reader->columns[column]);
}

static cp_status read_layer(cp_moe_reader *reader, cp_moe_layer *layer, cp_error *err)
{
    const struct {
        size_t column;
        int max, *value;
    } counts[] = {{TOKENS, CP_MOE_MAX_TOKENS, &layer->tokens},
                  {HIDDEN, CP_MOE_MAX_WIDTH, &layer->hidden},
                  {INTERMEDIATE, CP_MOE_MAX_WIDTH, &layer->intermediate},
                  {EXPERTS, CP_MOE_MAX_EXPERTS, &layer->experts},
                  {TOPK, CP_MOE_MAX_EXPERTS, &layer->topk},
                  {TP, CP_MOE_MAX_EXPERTS, &layer->tp},
                  {EP, CP_MOE_MAX_EXPERTS, &layer->ep}};
    cp_csv *csv = reader->csv;
    int matrices = 3;

    *layer = (cp_moe_layer){.tp = 1, .ep = 1};
    for (size_t i = 0; i < CP_COUNT(counts); i++)
        if ((counts[i].column < TP || *cell(reader, counts[i].column)) &&
            cp_csv_int(csv, reader->columns[counts[i].column], 1, counts[i].max, counts[i].value,
                       err) != CP_OK)
            return CP_ERR_INPUT;
    if (*cell(reader, DISTRIBUTION) &&
        cp_moe_parse_distribution(cell(reader, DISTRIBUTION), &layer->skew, err) != CP_OK)
        return cp_csv_fail_at(csv, reader->columns[DISTRIBUTION], err);
    layer->redundant = cp_moe_least_redundant(layer);
    if ((*cell(reader, REDUNDANT) &&
         cp_csv_int(csv, reader->columns[REDUNDANT], 0, CP_MOE_MAX_EXPERTS, &layer->redundant,
                    err) != CP_OK) ||
        (*cell(reader, MATRICES) &&
         cp_csv_int(csv, reader->columns[MATRICES], 2, 3, &matrices, err) != CP_OK))
        return CP_ERR_INPUT;
    layer->ungated = matrices == 2;
    if (cp_moe_check_layer(layer, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", cp_csv_file(csv), cp_csv_line(csv));
    return CP_OK;
}

static cp_status read_kernel(const cp_moe_reader *reader, cp_moe_kernel *kernel, cp_error *err)
{
    const char *framework = cell(reader, FRAMEWORK), *backend = cell(reader, BACKEND);
    bool timed = reader->mode == CP_READ_TIMINGS;

    *kernel = (cp_moe_kernel){CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY};
    if ((timed || *framework) &&
        cp_moe_parse_framework(framework, &kernel->framework, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[FRAMEWORK], err);
    if ((timed || (*backend && !cp_name_equal(backend, "best"))) &&
        cp_moe_parse_backend(backend, &kernel->backend, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[BACKEND], err);
    if (cp_moe_parse_dtype(cell(reader, DTYPE), &kernel->dtype, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[DTYPE], err);
    return CP_OK;
}

/* A row that names no exchange holds the whole batch, unless its backend runs only after a
 * dispatch. */
static cp_status read_exchange(const cp_moe_reader *reader, cp_moe_row *row, cp_error *err)
{
    const char *name = cell(reader, EXCHANGE);
    bool needed = cp_moe_needs_dispatch(row->kernel.backend);

    row->exchange = CP_EXCHANGE_BACKEND_COUNT;
    if (*name && cp_exchange_parse_backend(name, &row->exchange, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[EXCHANGE], err);
    row->layer.dispatched =
        row->layer.ep > 1 && (*name ? row->exchange != CP_EXCHANGE_ALLGATHER : needed);
    return CP_OK;
}

cp_row_status cp_moe_next(cp_moe_reader *reader, cp_moe_row *row, cp_error *err)
{
    cp_row_status status = cp_csv_next(reader->csv, err);

    if (status != CP_ROW_OK)
        return status;
    *row = (cp_moe_row){.platform = cell(reader, PLATFORM), .version = cell(reader, VERSION)};
    bool bad = read_kernel(reader, &row->kernel, err) || read_layer(reader, &row->layer, err) ||
               read_exchange(reader, row, err) ||
               (reader->mode == CP_READ_TIMINGS &&
                cp_csv_time(reader->csv, reader->columns[TIME], &row->time_us, err));

    return bad ? CP_ROW_BAD : CP_ROW_OK;
}

static cp_status append(cp_moe_timings *timings, const cp_platform *platform, cp_moe_router *router,
                        const cp_moe_row *row, cp_error *err)
{
    cp_moe_timing timing = {
        .platform = platform, .kernel = row->kernel, .layer = row->layer, .us = row->time_us};

    if (cp_moe_demand_of(&platform->hardware, platform->override_origin, &row->layer,
                         row->kernel.dtype, cp_moe_route(router, &row->layer), &timing.demand,
                         err) != CP_OK)
        return CP_ERR_INPUT;
    if (timings->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "more than %d rows", CP_MAX_MEASUREMENTS);
    if (!CP_RESERVE(timings->rows, timings->capacity, timings->count + 1))
        return cp_out_of_memory(err);
    timings->rows[timings->count++] = timing;
    return CP_OK;
}

cp_status cp_moe_timings_load(const char *path, const cp_platform *platform,
                              cp_moe_timings *timings, cp_error *err)
{
    cp_moe_reader reader;
    cp_status status = cp_moe_open(path, CP_READ_TIMINGS, &reader, err);

    if (status != CP_OK)
        return status;
    cp_platform_matcher matcher = {.platform = platform};
    cp_moe_router *router = calloc(1, sizeof *router);

    if (!router)
        status = cp_out_of_memory(err);
    while (status == CP_OK) {
        cp_moe_row row;
        cp_row_status read = cp_moe_next(&reader, &row, err);

        if (read != CP_ROW_OK) {
            status = read == CP_ROW_END ? CP_OK : CP_ERR_INPUT;
            break;
        }
        if (*row.platform && !cp_platform_matches(&matcher, row.platform))
            timings->other_rows++;
        else
            status = append(timings, platform, router, &row, err);
        if (status != CP_OK)
            cp_error_locate(err, "%s:%zu", cp_csv_file(reader.csv), cp_csv_line(reader.csv));
    }
    free(router);
    cp_csv_close(reader.csv);
    return status;
}

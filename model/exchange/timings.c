#include "model/exchange/timings.h"

#include <limits.h>

#include "base/csv_fields.h"

/* Every file must have the columns before BACKEND. Timings must have all before PLATFORM. */
enum {
    PHASE,
    EXPERTS,
    RANKS,
    TOKENS,
    HIDDEN,
    TOPK,
    DTYPE,
    BACKEND,
    TIME,
    PLATFORM,
    NODES,
    GROUPS,
    SMS,
    ROUTING,
    NODES_PER_TOKEN,
    FRAMEWORK
};

static const char *const names[CP_EXCHANGE_COLUMN_COUNT] = {
    "phase",   "experts",  "ranks", "tokens", "hidden", "topk",    "dtype",           "backend",
    "time_us", "platform", "nodes", "groups", "sms",    "routing", "nodes_per_token", "framework"};

cp_status cp_exchange_open(const char *path, cp_read_mode mode, cp_exchange_reader *reader,
                           cp_error *err)
{
    cp_status status =
        cp_csv_open(path, names, mode == CP_READ_TIMINGS ? PLATFORM : BACKEND, &reader->csv, err);

    if (status != CP_OK)
        return status;
    reader->mode = mode;
    status = cp_csv_find_all(reader->csv, names, CP_EXCHANGE_COLUMN_COUNT, cp_column_misspells,
                             reader->columns, err);
    if (status != CP_OK)
        cp_csv_close(reader->csv);
    return status;
}

bool cp_exchange_is_file(const char *path)
{
    return cp_csv_file_has(path, names, RANKS);
}

static const char *cell(const cp_exchange_reader *reader, size_t column)
{
    return cp_csv_cell(reader->csv, reader->columns[column]);
}

static cp_status read_counts(cp_exchange_reader *reader, cp_exchange_row *row, cp_error *err)
{
    cp_exchange *exchange = &row->exchange;
    int tokens = 0;
    const struct {
        size_t column;
        int min, max, *value;
    } counts[] = {{RANKS, 2, INT_MAX, &row->shape.ranks},
                  {NODES, 1, CP_MAX_NODES, &row->shape.nodes},
                  {GROUPS, 1, CP_MAX_NODES, &row->shape.groups},
                  {TOKENS, 1, CP_EXCHANGE_MAX_TOKENS, &tokens},
                  {HIDDEN, 1, CP_EXCHANGE_MAX_HIDDEN, &exchange->hidden},
                  {EXPERTS, 1, CP_EXCHANGE_MAX_EXPERTS, &exchange->experts},
                  {TOPK, 1, CP_EXCHANGE_MAX_EXPERTS, &exchange->topk},
                  {SMS, 0, CP_EXCHANGE_MAX_SMS, &exchange->sms},
                  {NODES_PER_TOKEN, 0, CP_MAX_NODES, &exchange->nodes_per_token}};

    for (size_t i = 0; i < CP_COUNT(counts); i++)
        if ((counts[i].column < BACKEND || *cell(reader, counts[i].column)) &&
            cp_csv_int(reader->csv, reader->columns[counts[i].column], counts[i].min, counts[i].max,
                       counts[i].value, err) != CP_OK)
            return CP_ERR_INPUT;
    exchange->tokens = tokens;
    return CP_OK;
}

static cp_status read_names(const cp_exchange_reader *reader, cp_exchange *exchange, cp_error *err)
{
    const char *backend = cell(reader, BACKEND), *routing_name = cell(reader, ROUTING);
    bool named = reader->mode == CP_READ_TIMINGS || (*backend && !cp_name_equal(backend, "best"));
    size_t phase = 0, routing = CP_ROUTING_BENCHMARK;

    if (named && cp_exchange_parse_backend(backend, &exchange->backend, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[BACKEND], err);
    if (cp_parse_name(cell(reader, PHASE), "phase", cp_exchange_phases, CP_EXCHANGE_PHASE_COUNT,
                      &phase, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[PHASE], err);
    if (cp_parse_dtype(cell(reader, DTYPE), CP_EXCHANGE_DTYPES, &exchange->dtype, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[DTYPE], err);
    if (*routing_name && cp_parse_name(routing_name, "routing", cp_exchange_routings,
                                       CP_ROUTING_COUNT, &routing, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[ROUTING], err);
    exchange->phase = (cp_exchange_phase)phase;
    exchange->routing = (cp_exchange_routing)routing;
    return CP_OK;
}

cp_row_status cp_exchange_next(cp_exchange_reader *reader, cp_exchange_row *row, cp_error *err)
{
    cp_csv *csv = reader->csv;
    cp_row_status status = cp_csv_next(csv, err);

    if (status != CP_ROW_OK)
        return status;
    *row = (cp_exchange_row){.platform = cell(reader, PLATFORM),
                             .framework = cell(reader, FRAMEWORK),
                             .shape = {.groups = 1},
                             .exchange = {.backend = CP_NO_EXCHANGE}};
    if (read_names(reader, &row->exchange, err) || read_counts(reader, row, err) ||
        (reader->mode == CP_READ_TIMINGS &&
         cp_csv_time(csv, reader->columns[TIME], &row->time_us, err)))
        return CP_ROW_BAD;
    if (cp_exchange_check(&row->exchange, err) != CP_OK)
        return cp_fail_at(err, CP_ROW_BAD, "%s:%zu", cp_csv_file(csv), cp_csv_line(csv));
    return CP_ROW_OK;
}

cp_status cp_exchange_comm(const cp_platform *platform, const char *profile, const char *library,
                           cp_shape shape, cp_comm *comm, cp_error *err)
{
    const cp_profile *found = NULL;
    cp_status status = cp_platform_profile(platform, profile, &found, err);

    if (shape.nodes == 0)
        shape = cp_exchange_shape(&platform->hardware, shape.ranks, shape.groups);
    return status == CP_OK ? cp_comm_init(platform, found, shape, library, comm, err) : status;
}

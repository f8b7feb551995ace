/* `collplan table export`. */
#include "cli/commands/table/export.h"

#include <stdlib.h>

#include "base/file.h"
#include "policy/plan/ranges.h"
#include "policy/table/file.h"

static cp_status add_nccl_picks(const cp_comm *comm, cp_collective collective, uint64_t first,
                                uint64_t last, cp_regions *regions, cp_error *err)
{
    cp_query query = cp_query_best(collective, 1);
    cp_ranges ranges = {0};

    query.pick = CP_PICK_NCCL;
    cp_status status =
        cp_ranges_find(comm, &query, first ? first : 1,
                       last < CP_MAX_SIZE ? last + !last : CP_MAX_SIZE, &ranges, err);

    for (size_t i = 0; status == CP_OK && i < ranges.count; i++) {
        cp_region region = {i ? ranges.items[i].min_bytes : first, {ranges.items[i].candidate}};

        region.picks[0].channels = CP_CHANNELS_LIBRARY;
        status = cp_regions_add(regions, region, err);
    }
    cp_ranges_free(&ranges);
    return status;
}

cp_status cli_spell_out(const cp_table *table, const cp_band *band, const cp_comm *comm,
                        cp_collective collective, cp_regions *regions, cp_error *err)
{
    cp_status status = CP_OK;

    regions->count = 0;
    if (!band)
        return add_nccl_picks(comm, collective, 0, UINT64_MAX, regions, err);
    for (size_t i = 0; i < band->count && status == CP_OK; i++) {
        const cp_region *region = &table->regions[band->first + i];

        if (region->picks[0].algorithm)
            status = cp_regions_add(regions, *region, err);
        else
            status = add_nccl_picks(comm, collective, region->from,
                                    cp_region_last(table, band, region), regions, err);
    }
    return status;
}

static bool meets(const cp_spans *spans, cp_span span)
{
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i].min <= span.max && spans->items[i].max >= span.min)
            return true;
    return false;
}

static void print_region(cp_output *out, const cp_table *table, const cp_band *band,
                         const cp_region *region)
{
    cp_candidate pick = region->picks[0];
    cp_text fallback = cp_pick_name(region->picks[1]);
    const cp_cell cells[] = {
        cp_cell_text(cp_collective_name(band->collective)),
        cp_cell_integer(band->per_node.min),
        cp_cell_integer(band->per_node.max),
        cp_cell_integer(band->nodes.min),
        cp_cell_integer(band->nodes.max),
        cp_cell_size(region->from),
        cli_cell_last_size(out, cp_region_last(table, band, region)),
        cp_cell_text(pick.algorithm ? pick.algorithm->name : "nccl"),
        cp_cell_text(pick.algorithm ? cp_protocol_name(pick.protocol) : NULL),
        cp_cell_integer(pick.channels),
        cp_cell_text(region->picks[1].algorithm ? fallback.text : NULL),
    };

    cp_output_row(out, cells);
}

static cp_status export_csv(const cli_export *job, cp_error *err)
{
    static const cp_column columns[] = {
        {"collective", NULL}, {"min_per_node", NULL}, {"max_per_node", NULL}, {"min_nodes", NULL},
        {"max_nodes", NULL},  {"min_bytes", NULL},    {"max_bytes", NULL},    {"algorithm", NULL},
        {"protocol", NULL},   {"channels", NULL},     {"fallback", NULL}};
    const cp_table *table = job->table;
    cp_output *out = NULL;
    cp_status status = cp_output_open(job->stream, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    cp_output_list(out, NULL, columns, CP_COUNT(columns));
    for (size_t b = 0; b < table->band_count; b++) {
        const cp_band *band = &table->bands[b];

        if (meets(&job->nodes, band->nodes) && meets(&job->per_node, band->per_node))
            for (size_t i = 0; i < band->count; i++)
                print_region(out, table, band, &table->regions[band->first + i]);
    }
    return cp_output_close(out, err);
}

typedef cp_status exporter(const cli_export *job, cp_error *err);

static cp_status export_whole(cli_export *job, exporter *export, cp_error *err)
{
    const char *path = cli_has(job->args, "output") ? cli_text(job->args, "output") : "-";
    char *text = NULL;
    size_t length = 0;

    job->stream = open_memstream(&text, &length);
    if (!job->stream)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = export(job, err);
    bool failed = ferror(job->stream);

    if ((fclose(job->stream) != 0 || failed) && status == CP_OK)
        status = cp_fail(err, CP_ERR_FAILED, "out of memory");
    if (status == CP_OK)
        status = cp_file_write(path, text, length, err);
    free(text);
    return status;
}

static cp_status read_request(cli_export *job, exporter **export, cp_error *err)
{
    static const char *const names[] = {"nccl-conf", "csv", "env"};
    static exporter *const exporters[] = {cli_export_conf, export_csv, cli_export_env};
    const cli_args *args = job->args;
    size_t index = 0;
    cp_status status = cli_require(args, "to", err);

    if (status == CP_OK)
        status = cli_blame(
            cp_parse_name(cli_text(args, "to"), "format", names, CP_COUNT(names), &index, err),
            "to", err);
    *export = exporters[index];
    if (status == CP_OK && cli_has(args, "size") && *export != cli_export_env)
        return cp_fail(err, CP_ERR_INPUT, "--size goes only with --to env");
    if (status == CP_OK)
        status = cli_spans(args, "nodes", cp_span_name((cp_span){1, CP_MAX_NODES}).text,
                           CP_MAX_NODES, &job->nodes, err);
    if (status == CP_OK)
        status = cli_spans(args, "per-node", cp_span_name((cp_span){1, CP_MAX_PER_NODE}).text,
                           CP_MAX_PER_NODE, &job->per_node, err);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_table table = {0};
    cli_tuning loaded = {0};
    cli_export job = {.args = args, .table = &table};
    exporter *export = NULL;
    cp_status status = read_request(&job, &export, err);

    if (status == CP_OK)
        status = cp_table_load(args->operands[0], &table, err);
    if (status == CP_OK && export != export_csv)
        status = cli_tuning_load(args, &table, &loaded, err);
    job.tuning = loaded.platform ? &loaded.tuning : NULL;
    if (status == CP_OK)
        status = export_whole(&job, export, err);
    cli_tuning_free(&loaded);
    cp_table_free(&table);
    return status;
}

static const cli_option options[] = {
    {"to", "FORMAT", "nccl-conf (NVIDIA's example tuner), csv, or env (NCCL_ALGO and NCCL_PROTO)",
     0, false},
    {"output", "FILE", "the file to write (default: standard output)", 'o', false},
    {"nodes", "LIST", "the node counts to export; for env, one", 'n', false},
    {"per-node", "LIST", "the counts of ranks per node (default: all; for env, a full node)", 0,
     false},
    {"size", "SIZE", "for env: the size that matters (default: allow what any size needs)", 's',
     false},
    {0}};

const cli_command cli_table_export = {
    .name = "export",
    .summary = "write a table for another tuner, as CSV, or as NCCL's own variables",
    .usage = "TABLE --to FORMAT [OPTION...]",
    .details = "Only csv holds all that a table says; the others warn of what they lose.",
    .example = "collplan table export p5en.table --to nccl-conf -n 1,16 -o nccl_tuner.conf\n"
               "collplan table export p5en.table --to env -n 16 -s 64M",
    .options = {options, CLI_TUNING_OPTIONS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

/* Writes a table as CSV, with one row for each region. */
#include "base/output/output.h"
#include "policy/table/export/writer.h"

static bool meets(const cp_spans *spans, cp_span span)
{
    if (!spans)
        return true;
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
    uint64_t last = cp_region_last(table, band, region);
    const cp_cell cells[] = {
        cp_cell_text(cp_collective_name(band->collective)),
        cp_cell_integer(band->per_node.min),
        cp_cell_integer(band->per_node.max),
        cp_cell_integer(band->nodes.min),
        cp_cell_integer(band->nodes.max),
        cp_cell_size(region->from),
        last == UINT64_MAX ? cp_cell_empty() : cp_cell_size(last),
        cp_cell_text(pick.algorithm ? pick.algorithm->name : "nccl"),
        cp_cell_text(pick.algorithm ? cp_protocol_name(pick.protocol) : NULL),
        cp_cell_integer(pick.channels),
        cp_cell_text(region->picks[1].algorithm ? fallback.text : NULL),
        cp_cell_text(region->baseline ? CP_BASELINE_WORD : "override"),
    };

    cp_output_row(out, cells);
}

void cp_write_table_rows(cp_output *out, const cp_table *table, const cp_spans *nodes,
                         const cp_spans *per_node)
{
    static const cp_column columns[] = {
        {"collective", NULL}, {"min_per_node", NULL}, {"max_per_node", NULL}, {"min_nodes", NULL},
        {"max_nodes", NULL},  {"min_bytes", NULL},    {"max_bytes", NULL},    {"algorithm", NULL},
        {"protocol", NULL},   {"channels", NULL},     {"fallback", NULL},     {"origin", NULL}};

    cp_output_list(out, NULL, columns, CP_COUNT(columns));
    for (size_t b = 0; b < table->band_count; b++) {
        const cp_band *band = &table->bands[b];

        if (meets(nodes, band->nodes) && meets(per_node, band->per_node))
            for (size_t i = 0; i < band->count; i++)
                print_region(out, table, band, &table->regions[band->first + i]);
    }
}

cp_status cp_export_csv(const cp_export_job *job, cp_error *err)
{
    cp_output *out = NULL;
    const cp_status status = cp_output_open(job->stream, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    cp_write_table_rows(out, job->request->table, &job->nodes, &job->per_node);
    return cp_output_close(out, err);
}

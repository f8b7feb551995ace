#include "policy/table/export/export.h"

#include <stdlib.h>

#include "base/memstream.h"
#include "policy/table/export/writer.h"

typedef cp_status format_writer(const cp_export_job *job, cp_error *err);

/* Both are indexed by cp_export_format. */
static const char *const format_names[] = {"nccl-conf", "csv", "env"};
static format_writer *const writers[] = {cp_export_conf, cp_export_csv, cp_export_env};

static const cp_export_labels plain_labels = {"a platform", "nodes", "per_node", "the env format"};

cp_status cp_parse_export_format(const char *text, cp_export_format *format, cp_error *err)
{
    size_t index = 0;
    cp_status status =
        cp_parse_name(text, "format", format_names, CP_COUNT(format_names), &index, err);

    if (status == CP_OK)
        *format = (cp_export_format)index;
    return status;
}

bool cp_export_uses_tuning(cp_export_format format)
{
    return format != CP_EXPORT_CSV;
}

static cp_spans listed_or_all(const cp_spans *listed, int max)
{
    return listed->count > 0 ? *listed : (cp_spans){1, {{1, max}}};
}

/* The example tuner scans every rule, so it gets only the node counts that a table was built for.
 */
static cp_spans wanted_nodes(const cp_export_request *request)
{
    const char *noted = cp_table_noted(request->table, "nodes", 0);
    cp_spans nodes;
    cp_error unused;

    if (request->format == CP_EXPORT_NCCL_CONF && request->nodes.count == 0 && noted &&
        cp_table_baseline(request->table) &&
        cp_parse_spans(noted, CP_MAX_NODES, &nodes, &unused) == CP_OK)
        return nodes;
    return listed_or_all(&request->nodes, CP_MAX_NODES);
}

cp_status cp_table_export(const cp_export_request *request, char **text, size_t *length,
                          cp_error *err)
{
    cp_memstream written;

    if (cp_memstream_open(&written, err) != CP_OK)
        return CP_ERR_FAILED;

    const cp_export_job job = {.request = request,
                               .labels = request->labels ? request->labels : &plain_labels,
                               .nodes = wanted_nodes(request),
                               .per_node = listed_or_all(&request->per_node, CP_MAX_PER_NODE),
                               .stream = written.out};
    const cp_status status = cp_memstream_close(&written, writers[request->format](&job, err), err);

    if (status != CP_OK) {
        free(written.text);
        return status;
    }
    *text = written.text;
    *length = written.length;
    return CP_OK;
}

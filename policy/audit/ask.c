/* Asking a plugin is apart from reading a file, as libcollplan may not start a process. */
#include <string.h>
#include <unistd.h>

#include "base/phrase.h"
#include "policy/audit/decisions.h"

static cp_status add_shape(const cp_tuning *tuning, int nodes, int per_node,
                           cp_plugin_decisions *decisions, cp_error *err)
{
    cp_plugin_decision query = {.nodes = nodes, .per_node = per_node};
    cp_status status = CP_OK;
    cp_tuner_comm assumed;

    if (nodes * per_node == 1 ||
        cp_tuner_comm_init(tuning, nodes, per_node, &assumed, err) != CP_OK)
        return CP_OK;
    for (; query.collective < CP_TUNED_COLLECTIVES; query.collective++)
        for (query.bytes = CP_KIB; query.bytes <= 16 * CP_GIB && status == CP_OK; query.bytes *= 2)
            status = cp_decisions_add(decisions, query, err);
    return status;
}

static cp_status list_queries(const cp_plugin_request *request, const cp_tuning *tuning,
                              cp_plugin_decisions *decisions, cp_error *err)
{
    cp_phrase usual = cp_phrase_of("1,2,4,%d", cp_most_per_node(tuning->platform));
    cp_spans nodes = request->nodes;
    cp_spans per_node = request->per_node;
    cp_status status = CP_OK;

    if ((!nodes.count && cp_parse_spans(CP_AUDIT_NODES, CP_MAX_NODES, &nodes, err) != CP_OK) ||
        (!per_node.count && cp_parse_spans(usual.text, CP_MAX_PER_NODE, &per_node, err) != CP_OK))
        return CP_ERR_INPUT;
    for (const cp_span *a = nodes.items; a < nodes.items + nodes.count; a++)
        for (int n = a->min; n <= a->max; n++)
            for (const cp_span *b = per_node.items; b < per_node.items + per_node.count; b++)
                for (int r = b->min; r <= b->max && status == CP_OK; r++)
                    status = add_shape(tuning, n, r, decisions, err);
    if (status == CP_OK && decisions->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s has none of those shapes with two ranks or more",
                       tuning->platform->name);
    return status;
}

const char *cp_plugin_path(const char *name, cp_phrase *room)
{
    *room = cp_phrase_of("./%s", name);
    return !strchr(name, '/') && access(name, F_OK) == 0 ? room->text : name;
}

cp_status cp_decisions_ask(const cp_plugin_request *request, const cp_tuning *tuning,
                           cp_plugin_decisions *decisions, cp_plugin_report *report, cp_error *err)
{
    cp_phrase here;
    cp_status status = list_queries(request, tuning, decisions, err);

    if (status == CP_OK)
        status = cp_query_plugin(cp_plugin_path(request->path, &here), request->api, tuning,
                                 decisions->items, decisions->count, report, err);
    if (status == CP_OK && *report->warning.message)
        cp_warn(&request->warnings, "the plugin says: %s", report->warning.message);
    return status;
}

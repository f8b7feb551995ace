/* The plugin is first asked about the powers of two. Each round then divides every interval whose
 * ends got different answers. A round starts the plugin again for each shape, so it asks much. */
#include <stdlib.h>

#include "base/file.h"
#include "model/candidate.h"
#include "policy/table/build/baseline.h"
#include "policy/table/foreign/foreign.h"

#define LARGEST_ASKED (CP_TIB / 4)
#define PARTS 32

typedef struct {
    const char *path;
    const cp_tuning *tuning;
    cp_plugin_decisions asked;  /* this round's queries, and then their answers */
    cp_plugin_decisions open;   /* the two ends of each interval that is being divided */
    cp_plugin_decisions starts; /* the first size of each answer */
    cp_error *err;
} inquiry;

static cp_status ask(inquiry *q)
{
    cp_status status =
        cp_query_plugin(q->path, 0, q->tuning, q->asked.items, q->asked.count, NULL, q->err);

    for (size_t i = 0; i < q->asked.count && status == CP_OK; i++) {
        const cp_plugin_decision *at = &q->asked.items[i];

        if (at->fault)
            status = cp_fail(q->err, CP_ERR_FAILED, "for %s of %s on %d x %d ranks, the plugin %s",
                             cp_collective_name(at->collective), cp_format_size(at->bytes).text,
                             at->nodes, at->per_node, at->fault);
    }
    return status;
}

static cp_status note_interval(inquiry *q, cp_plugin_decision low, cp_plugin_decision high)
{
    if (low.defers == high.defers && (low.defers || cp_same_candidate(low.pick, high.pick)))
        return CP_OK;
    if (low.bytes + 1 == high.bytes)
        return cp_decisions_add(&q->starts, high, q->err);
    return cp_decisions_add(&q->open, low, q->err) == CP_OK
               ? cp_decisions_add(&q->open, high, q->err)
               : CP_ERR_INPUT;
}

static cp_status add_queries(inquiry *q, int nodes, int per_node)
{
    cp_plugin_decision query = {.nodes = nodes, .per_node = per_node};
    cp_status status = CP_OK;
    cp_tuner_comm assumed;

    if (nodes * per_node == 1 ||
        cp_tuner_comm_init(q->tuning, nodes, per_node, &assumed, q->err) != CP_OK)
        return CP_OK;
    for (; query.collective < CP_TUNED_COLLECTIVES; query.collective++)
        for (query.bytes = 1; query.bytes <= LARGEST_ASKED && status == CP_OK; query.bytes *= 2)
            status = cp_decisions_add(&q->asked, query, q->err);
    return status;
}

static cp_status first_round(inquiry *q, int per_node)
{
    int exact = cp_exact_nodes(q->tuning->platform);
    cp_status status = CP_OK;

    q->asked.count = 0;
    for (int n = 1; n <= CP_MAX_NODES && status == CP_OK; n = (n < exact ? n : cp_band_end(n)) + 1)
        status = add_queries(q, n, per_node);
    if (status == CP_OK && q->asked.count > 0)
        status = ask(q);
    for (size_t i = 0; i < q->asked.count && status == CP_OK; i++) {
        const cp_plugin_decision *at = &q->asked.items[i];

        status = at->bytes == 1 ? cp_decisions_add(&q->starts, *at, q->err)
                                : note_interval(q, at[-1], *at);
    }
    return status;
}

static cp_status next_round(inquiry *q)
{
    cp_plugin_decisions ends = q->open;
    cp_status status = CP_OK;

    q->open = (cp_plugin_decisions){0};
    q->asked.count = 0;
    for (size_t i = 0; i < ends.count && status == CP_OK; i += 2) {
        cp_plugin_decision query = ends.items[i];
        uint64_t last = ends.items[i + 1].bytes;
        uint64_t step = (last - query.bytes + PARTS - 1) / PARTS;

        for (query.bytes += step; query.bytes < last && status == CP_OK; query.bytes += step)
            status = cp_decisions_add(&q->asked, query, q->err);
    }
    if (status == CP_OK)
        status = ask(q);
    for (size_t i = 0, next = 0; i < ends.count && status == CP_OK; i += 2) {
        cp_plugin_decision low = ends.items[i];
        const cp_plugin_decision *high = &ends.items[i + 1];

        for (; next < q->asked.count && status == CP_OK &&
               cp_same_call_shape(high, &q->asked.items[next]) &&
               q->asked.items[next].bytes < high->bytes;
             next++) {
            status = note_interval(q, low, q->asked.items[next]);
            low = q->asked.items[next];
        }
        if (status == CP_OK)
            status = note_interval(q, low, *high);
    }
    free(ends.items);
    return status;
}

static bool names_a_pick(const cp_table *table)
{
    for (size_t i = 0; i < table->region_count; i++)
        if (table->regions[i].picks[0].algorithm)
            return true;
    return false;
}

cp_status cp_table_from_plugin(const char *path, const cp_tuning *tuning,
                               const cp_warnings *warnings, cp_table *table, cp_error *err)
{
    cp_phrase here;
    inquiry q = {.path = cp_plugin_path(path, &here), .tuning = tuning, .err = err};
    cp_table made = {0};
    cp_status status =
        cp_table_note(&made, "baseline", cp_phrase_of("plugin %s", cp_base_name(path)).text, err);

    for (int r = 1; r <= cp_most_per_node(tuning->platform) && status == CP_OK; r++) {
        q.starts.count = 0;
        status = first_round(&q, r);
        while (status == CP_OK && q.open.count > 0)
            status = next_round(&q);
        cp_decisions_sort(&q.starts);
        if (status == CP_OK && q.starts.count > 0)
            status = cp_table_add_decisions(&made, &q.starts, err);
    }
    free(q.asked.items);
    free(q.open.items);
    free(q.starts.items);
    if (status != CP_OK) {
        cp_table_free(&made);
        return status;
    }
    if (!names_a_pick(&made))
        cp_warn(warnings,
                "%s left every call to NCCL; a plugin that detects its hardware must be asked on a "
                "node of the cluster",
                cp_base_name(path));
    *table = made;
    return CP_OK;
}

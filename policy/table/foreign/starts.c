#include <math.h>
#include <stdlib.h>

#include "policy/table/foreign/foreign.h"

static int in_order(const void *left, const void *right)
{
    const cp_plugin_decision *a = left;
    const cp_plugin_decision *b = right;

    if (a->per_node != b->per_node)
        return a->per_node - b->per_node;
    if (a->collective != b->collective)
        return (int)a->collective - (int)b->collective;
    if (a->nodes != b->nodes)
        return a->nodes - b->nodes;
    return CP_ORDER(a->bytes, b->bytes);
}

void cp_decisions_sort(cp_plugin_decisions *decisions)
{
    if (decisions->count > 0)
        qsort(decisions->items, decisions->count, sizeof *decisions->items, in_order);
}

static bool same_series(const cp_plugin_decision *a, const cp_plugin_decision *b)
{
    return a->per_node == b->per_node && a->collective == b->collective;
}

bool cp_same_call_shape(const cp_plugin_decision *a, const cp_plugin_decision *b)
{
    return same_series(a, b) && a->nodes == b->nodes;
}

/* Returns the last node count that is nearer to one decision's than to the next's. */
static int last_nearer(const cp_plugin_decision *at, const cp_plugin_decision *next)
{
    return (int)sqrt((double)at->nodes * next->nodes);
}

/* One node has no network, so it stands alone. */
static bool shares_nodes(const cp_plugin_decision *at, const cp_plugin_decision *next)
{
    return same_series(at, next) && at->nodes > 1;
}

cp_status cp_table_add_decisions(cp_table *table, const cp_plugin_decisions *starts, cp_error *err)
{
    const cp_plugin_decision *end = starts->items + starts->count;
    cp_status status = CP_OK;
    cp_regions regions;

    for (const cp_plugin_decision *at = starts->items, *next = at; at < end && status == CP_OK;
         at = next) {
        cp_band band = {.collective = at->collective,
                        .per_node = {at->per_node, at->per_node},
                        .nodes = {at->nodes, at->nodes}};

        regions.count = 0;
        for (; next < end && cp_same_call_shape(at, next) && status == CP_OK; next++) {
            cp_region region = {.from = next == at ? 0 : next->bytes, .baseline = true};

            if (!next->defers && !cp_pick_impossible(&band, next->pick))
                region.picks[0] = next->pick;
            status = cp_regions_add(&regions, region, err);
        }
        if (at > starts->items && shares_nodes(at - 1, at))
            band.nodes.min = last_nearer(at - 1, at) + 1;
        if (next < end && shares_nodes(at, next))
            band.nodes.max = last_nearer(at, next);
        if (status == CP_OK)
            status = cp_table_extend(table, band, &regions, err);
    }
    return status;
}

#include "policy/table/diff.h"

#include <stdlib.h>

typedef struct {
    const cp_table *tables;
    cp_difference_visitor *visit;
    void *context;
    cp_difference at;
} walk;

/* A table that names no baseline cannot mark its ranges. The plugin treats those that it leaves to
 * NCCL as the baseline's, with or without a next tuner. */
static bool decide_alike(const walk *w)
{
    cp_region regions[2];

    for (size_t side = 0; side < 2; side++) {
        if (!w->at.sides[side])
            return false;
        regions[side] = *w->at.sides[side];
        if (!cp_table_baseline(&w->tables[side]) && !regions[side].picks[0].algorithm)
            regions[side].baseline = true;
    }
    return cp_same_picks(&regions[0], &regions[1]);
}

static void compare_bands(walk *w, const cp_band *const bands[2])
{
    cp_difference *at = &w->at;

    for (at->first = 0;; at->first = at->last + 1) {
        at->last = UINT64_MAX;
        for (size_t side = 0; side < 2; side++) {
            at->sides[side] = NULL;
            if (!bands[side])
                continue;
            at->sides[side] = cp_band_region_at(&w->tables[side], bands[side], at->first);

            uint64_t last = cp_region_last(&w->tables[side], bands[side], at->sides[side]);
            at->last = last < at->last ? last : at->last;
        }
        if (!decide_alike(w))
            w->visit(w->context, at);
        if (at->last == UINT64_MAX)
            return;
    }
}

/* Returns the band that holds nodes->min, or NULL, and lowers nodes->max to where that changes. */
static const cp_band *band_from(const cp_series *series, size_t *next, cp_span *nodes)
{
    while (*next < series->count && series->bands[*next].nodes.max < nodes->min)
        ++*next;
    if (*next == series->count)
        return NULL;

    const cp_band *band = &series->bands[*next];
    bool holds = band->nodes.min <= nodes->min;
    int last = holds ? band->nodes.max : band->nodes.min - 1;

    if (last < nodes->max)
        nodes->max = last;
    return holds ? band : NULL;
}

static void compare_series(walk *w, const cp_series series[2])
{
    size_t next[2] = {0};

    for (int nodes = 1; nodes <= CP_MAX_NODES; nodes = w->at.nodes.max + 1) {
        const cp_band *bands[2];

        w->at.nodes = (cp_span){nodes, CP_MAX_NODES};
        for (size_t side = 0; side < 2; side++)
            bands[side] = band_from(&series[side], &next[side], &w->at.nodes);
        if (bands[0] || bands[1])
            compare_bands(w, bands);
    }
}

cp_status cp_table_diff(const cp_table tables[2], cp_difference_visitor *visit, void *context,
                        cp_error *err)
{
    walk w = {.tables = tables, .visit = visit, .context = context};
    cp_status status = CP_OK;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        for (int r = 1; r <= CP_MAX_PER_NODE && status == CP_OK; r = w.at.per_node.max + 1) {
            cp_series series[2] = {{0}};

            w.at = (cp_difference){.collective = c, .per_node = {r, CP_MAX_PER_NODE}};
            for (size_t side = 0; side < 2 && status == CP_OK; side++) {
                status = cp_table_series(&tables[side], c, r, &series[side], err);
                if (series[side].last_per_node < w.at.per_node.max)
                    w.at.per_node.max = series[side].last_per_node;
            }
            if (status == CP_OK)
                compare_series(&w, series);
            free(series[0].bands);
            free(series[1].bands);
        }
    }
    return status;
}

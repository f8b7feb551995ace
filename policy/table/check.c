#include "policy/table/check.h"

#include <stdlib.h>

#include "policy/table/words.h"

/* Returns the first stretch of the wanted node counts that no band holds. Its min is 0 if none. */
static cp_span first_gap(const cp_series *series, cp_span wanted)
{
    for (size_t i = 0; i < series->count && wanted.min <= wanted.max; i++) {
        cp_span held = series->bands[i].nodes;

        if (held.min > wanted.min)
            return (cp_span){wanted.min, held.min <= wanted.max ? held.min - 1 : wanted.max};
        if (held.max >= wanted.min)
            wanted.min = held.max + 1;
    }
    return wanted.min <= wanted.max ? wanted : (cp_span){0, 0};
}

static cp_status check_gaps_at(const cp_table *table, const char *file, int per_node,
                               const cp_spans *nodes, cp_findings *findings, cp_error *err)
{
    cp_status status = CP_OK;
    cp_series series;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES && status == CP_OK; c++) {
        if (cp_table_series(table, c, per_node, &series, err) != CP_OK)
            return CP_ERR_FAILED;
        for (size_t i = 0; i < nodes->count && status == CP_OK; i++) {
            cp_span gap = first_gap(&series, nodes->items[i]);

            if (gap.min == 0)
                continue;
            cp_error_set(err, "%s: gap: no band for %s per_node %d nodes %s, as the top promises",
                         file, cp_collective_name(c), per_node, cp_span_name(gap).text);
            status = cp_found(findings, err);
        }
        free(series.bands);
    }
    return status;
}

cp_status cp_table_check_gaps(const cp_table *table, const char *file, cp_findings *findings,
                              cp_error *err)
{
    const char *nodes_text = cp_table_noted(table, "nodes", 0);
    const char *per_node_text = cp_table_noted(table, "per_node", 0);
    cp_spans nodes;
    cp_spans per_node;
    cp_status status = CP_OK;

    if (!nodes_text || !per_node_text)
        return CP_OK;
    if (cp_parse_spans(nodes_text, CP_MAX_NODES, &nodes, err) != CP_OK ||
        cp_parse_spans(per_node_text, CP_MAX_PER_NODE, &per_node, err) != CP_OK) {
        cp_error_locate(err, "%s: nodes and per_node", file);
        return cp_found(findings, err);
    }
    for (size_t i = 0; i < per_node.count; i++)
        for (int r = per_node.items[i].min; r <= per_node.items[i].max && status == CP_OK; r++)
            status = check_gaps_at(table, file, r, &nodes, findings, err);
    return status;
}

/* Returns why a pick can run at none of a band's corners, or NULL. One corner is enough, because
 * NCCL disables the pick wherever it cannot run. */
static const char *obstacle_in(const cp_tuner_comm *assumed, size_t count, cp_collective collective,
                               uint64_t bytes, cp_candidate pick)
{
    const char *obstacle = NULL;

    for (size_t i = 0; i < count && pick.algorithm; i++) {
        const cp_call call = {&assumed[i].comm, collective, bytes ? bytes : 1, pick.protocol, 1};

        obstacle = cp_obstacle(pick.algorithm, &call);
        if (!obstacle)
            break;
    }
    return obstacle;
}

/* Sets up those of the band's four extreme shapes that the platform has, and returns how many. */
static size_t find_corners(const cp_tuning *tuning, const cp_band *band, cp_tuner_comm assumed[4])
{
    int most = cp_most_per_node(tuning->platform);
    int fullest = band->per_node.max < most ? band->per_node.max : most;
    size_t count = 0;
    cp_error unused;

    for (unsigned corner = 0; corner < 4 && band->per_node.min <= most; corner++)
        count += cp_tuner_comm_init(tuning, corner & 1U ? band->nodes.min : band->nodes.max,
                                    corner & 2U ? band->per_node.min : fullest, &assumed[count],
                                    &unused) == CP_OK;
    return count;
}

static cp_status check_band(const cp_table *table, const cp_band *band, const cp_tuning *tuning,
                            cp_error *err)
{
    /* NCCL asks no tuner about one rank, and an imported wildcard gives that shape a band. */
    if (band->nodes.max == 1 && band->per_node.max == 1)
        return CP_OK;

    cp_tuner_comm assumed[4];
    size_t count = find_corners(tuning, band, assumed);

    for (size_t i = 0; i < band->count; i++) {
        const cp_region *region = &table->regions[band->first + i];

        for (size_t p = 0; p < CP_REGION_PICKS; p++) {
            const char *obstacle =
                obstacle_in(assumed, count, band->collective, region->from, region->picks[p]);

            if (obstacle)
                return cp_fail(err, CP_ERR_INPUT, "%s, from size %s, cannot run on %s: %s",
                               cp_pick_name(region->picks[p]).text,
                               cp_exact_size(region->from).text, tuning->platform->name, obstacle);
        }
    }
    return CP_OK;
}

cp_status cp_table_check_hardware(const cp_table *table, const char *file, const cp_tuning *tuning,
                                  cp_findings *findings, cp_error *err)
{
    for (size_t i = 0; i < table->band_count; i++) {
        if (check_band(table, &table->bands[i], tuning, err) == CP_OK)
            continue;
        cp_error_locate(err, "%s:%zu", file, table->bands[i].line);
        if (cp_found(findings, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

/* The one check that reading a table makes. It is apart from the others because they need
 * platforms, and so libyaml, which a packed plugin must not link. */
#include <stdlib.h>

#include "policy/table/check.h"

static cp_status check_series_overlaps(const cp_series *series, int per_node, const char *file,
                                       cp_findings *findings, cp_error *err)
{
    const cp_band *widest = series->bands;

    for (size_t i = 1; i < series->count; i++) {
        const cp_band *band = &series->bands[i];
        bool seen_before = band->per_node.min < per_node && widest->per_node.min < per_node;

        if (band->nodes.min <= widest->nodes.max && !seen_before) {
            cp_error_set(err, "%s:%zu: overlap: line %zu also answers for %s per_node %d nodes %d",
                         file, band->line, widest->line, cp_collective_name(band->collective),
                         per_node, band->nodes.min);
            if (cp_found(findings, err) != CP_OK)
                return CP_ERR_INPUT;
        }
        if (band->nodes.max > widest->nodes.max)
            widest = band;
    }
    return CP_OK;
}

cp_status cp_table_check_overlaps(const cp_table *table, const char *file, cp_findings *findings,
                                  cp_error *err)
{
    cp_status status = CP_OK;
    cp_series series;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES && status == CP_OK; c++) {
        for (int per_node = 1; per_node <= CP_MAX_PER_NODE && status == CP_OK;) {
            if (cp_table_series(table, c, per_node, &series, err) != CP_OK)
                return CP_ERR_FAILED;
            status = check_series_overlaps(&series, per_node, file, findings, err);
            per_node = series.last_per_node + 1;
            free(series.bands);
        }
    }
    return status;
}

/* Writes a table as a file of NVIDIA's example tuner. That tuner asks for one channel unless a rule
 * matches a pair that NCCL has enabled, and cannot defer. */
#include <inttypes.h>

#include "base/phrase.h"
#include "policy/table/export/writer.h"
#include "policy/table/file.h"
#include "policy/table/import/conf.h"

#define ANY (-1)
#define MANY_RULES 1000

typedef struct {
    const cp_export_job *job;
    size_t rules, shapes;
} writer;

static void write_rule(writer *w, cp_collective collective, uint64_t first, uint64_t last,
                       cp_candidate pick, int nodes, int ranks)
{
    (void)fprintf(w->job->stream, "%s,%" PRIu64 ",%" PRIu64 ",%s,%s,%d,%d,%d,-1,-1\n",
                  cp_collective_name(collective), first, last, pick.algorithm->name,
                  cp_protocol_name(pick.protocol), pick.channels, nodes, ranks);
    w->rules++;
}

static void write_regions(writer *w, cp_collective collective, const cp_region *regions,
                          size_t count, int nodes, int per_node)
{
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < CP_REGION_PICKS && regions[i].picks[p].algorithm; p++)
            write_rule(w, collective, regions[i].from,
                       i + 1 < count ? regions[i + 1].from - 1 : UINT64_MAX, regions[i].picks[p],
                       nodes, nodes * per_node);
}

static cp_status write_shape(writer *w, int nodes, int per_node, cp_error *err)
{
    const cp_table *table = w->job->request->table;
    const cp_band *bands[CP_TUNED_COLLECTIVES];
    bool any = false;
    cp_regions regions;
    cp_tuner_comm assumed;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        bands[c] = cp_table_find(table, c, nodes, per_node);
        any |= bands[c] != NULL;
    }
    if (!any || nodes * per_node == 1)
        return CP_OK;
    bool modelled = w->job->request->tuning && cp_tuner_comm_init(w->job->request->tuning, nodes,
                                                                  per_node, &assumed, err) == CP_OK;

    w->shapes++;
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        if (modelled &&
            cp_resolve_deferrals(table, bands[c], &assumed.comm, c, &regions, err) != CP_OK)
            return CP_ERR_INPUT;
        if (modelled)
            write_regions(w, c, regions.items, regions.count, nodes, per_node);
        else if (bands[c])
            write_regions(w, c, table->regions + bands[c]->first, bands[c]->count, nodes, per_node);
    }
    if (w->rules > CP_CONF_MAX_RULES)
        return cp_fail(err, CP_ERR_INPUT,
                       "that would be over %d rules, which the example tuner scans on every call; "
                       "list fewer shapes with %s and %s",
                       CP_CONF_MAX_RULES, w->job->labels->nodes, w->job->labels->per_node);
    return CP_OK;
}

/* Lists every pair, ring/simple first, so that one matches whatever NCCL has disabled. */
static void write_catch_alls(writer *w)
{
    static const cp_nccl_algorithm order[] = {
        CP_NCCL_RING, CP_NCCL_TREE,           CP_NCCL_NVLS,         CP_NCCL_NVLS_TREE,
        CP_NCCL_PAT,  CP_NCCL_COLLNET_DIRECT, CP_NCCL_COLLNET_CHAIN};

    (void)fputs("# Catch-all rules. Without a match, the example tuner uses one channel.\n",
                w->job->stream);
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        for (size_t i = 0; i < CP_COUNT(order); i++) {
            const cp_algorithm *algorithm = cp_tuned_algorithm(order[i]);

            for (int p = CP_SIMPLE; p >= CP_LL; p--)
                if (algorithm->collectives & CP_BIT(c) && algorithm->protocols & CP_BIT(p))
                    write_rule(w, c, 0, UINT64_MAX, (cp_candidate){algorithm, (cp_protocol)p, 0},
                               ANY, ANY);
        }
    }
}

static int most_per_node(const cp_table *table)
{
    int most = 0;

    for (size_t i = 0; i < table->band_count; i++)
        if (table->bands[i].per_node.max > most)
            most = table->bands[i].per_node.max;
    return most;
}

static cp_status write_node_count(writer *w, int nodes, cp_error *err)
{
    const cp_export_job *job = w->job;
    int most = job->request->tuning ? cp_most_per_node(job->request->tuning->platform)
                                    : most_per_node(job->request->table);
    cp_status status = CP_OK;

    for (size_t i = job->per_node.count; i-- > 0;) {
        cp_span span = job->per_node.items[i];

        for (int r = span.max < most ? span.max : most; r >= span.min && status == CP_OK; r--)
            status = write_shape(w, nodes, r, err);
    }
    return status;
}

/* Node counts that the table lacks are skipped, with a warning if the caller listed them. */
static bool is_wanted(const cp_export_job *job, int nodes)
{
    for (size_t i = 0; i < job->request->table->band_count; i++)
        if (cp_span_holds(job->request->table->bands[i].nodes, nodes))
            return true;
    if (job->request->nodes.count > 0)
        cp_warn(&job->request->warnings, "the table has nothing for %s",
                cp_counted(nodes, "node").text);
    return false;
}

cp_status cp_export_conf(const cp_export_job *job, cp_error *err)
{
    writer w = {.job = job};
    cp_status status = CP_OK;

    (void)fprintf(job->stream,
                  "# From the collplan table with digest %s.\n"
                  "# collective,min_bytes,max_bytes,algorithm,protocol,channels,nNodes,nRanks,"
                  "numPipeOps,regBuff\n",
                  cp_digest_name(job->request->table->digest).text);
    for (size_t i = 0; i < job->nodes.count; i++)
        for (int n = job->nodes.items[i].min; n <= job->nodes.items[i].max && status == CP_OK; n++)
            status = is_wanted(job, n) ? write_node_count(&w, n, err) : CP_OK;
    if (status != CP_OK)
        return status;
    if (w.shapes == 0)
        return cp_fail(err, CP_ERR_INPUT, "the table has none of those shapes");
    write_catch_alls(&w);

    cp_warn(&job->request->warnings,
            "this format cannot defer to NCCL: where the table does, the file forces %s",
            job->request->tuning
                ? "the pick that NCCL is expected to make"
                : cp_phrase_of("ring/simple; give %s to force NCCL's expected pick instead",
                               job->labels->platform)
                      .text);
    cp_warn(&job->request->warnings,
            "shapes that are not listed get ring/simple at every size, and forcing ring loses "
            "NCCL's fp8 precision guard");
    if (w.rules > MANY_RULES)
        cp_warn(&job->request->warnings,
                "the example tuner scans these %zu rules on every call; %s and %s list "
                "fewer shapes",
                w.rules, job->labels->nodes, job->labels->per_node);
    return CP_OK;
}

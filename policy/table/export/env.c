/* Writes one shape of a table as NCCL_ALGO and NCCL_PROTO, which can only narrow NCCL's own choice.
 */
#include "policy/table/export/writer.h"
#include "policy/table/file.h"

/* For each collective, a bit for each algorithm and protocol that it may use. */
typedef struct {
    unsigned algorithms[CP_TUNED_COLLECTIVES], protocols[CP_TUNED_COLLECTIVES];
} allowed_masks;

static void write_variable(FILE *stream, bool algorithm, const unsigned *masks)
{
    (void)fprintf(stream, "export %s='", algorithm ? "NCCL_ALGO" : "NCCL_PROTO");
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        char separator = ':';

        (void)fprintf(stream, "%s%s", c == CP_ALLREDUCE ? "" : ";", cp_collective_name(c));
        for (int i = 0; cp_nccl_choice_name(algorithm, i); i++) {
            if (masks[c] & CP_BIT(i)) {
                (void)fprintf(stream, "%c%s", separator, cp_nccl_choice_spelling(algorithm, i));
                separator = ',';
            }
        }
    }
    (void)fputs("'\n", stream);
}

/* A size of 0 stands for every size. Naming a protocol overrules NCCL's own safety test, so nothing
 * that cannot run is ever allowed. */
static cp_status allow(const cp_export_job *job, const cp_comm *comm, cp_collective collective,
                       uint64_t size, allowed_masks *allowed, cp_error *err)
{
    const cp_band *band = cp_table_find(job->request->table, collective, comm->topology.domains,
                                        comm->topology.ranks_per_domain);
    cp_regions regions;
    cp_prediction outcome;

    if (cp_resolve_deferrals(job->request->table, band, comm, collective, &regions, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const cp_region *region = regions.items; region < regions.items + regions.count;
         region++) {
        cp_candidate pick = region->picks[0];

        if (size && region != cp_region_at(regions.items, regions.count, size))
            continue;
        if (cp_pick_outcome(comm, collective, region->from + 1, pick, &outcome, err) != CP_OK)
            return CP_ERR_INPUT;
        allowed->algorithms[collective] |= CP_BIT(pick.algorithm->nccl);
        allowed->protocols[collective] |= CP_BIT(pick.protocol);
    }
    return CP_OK;
}

static bool is_single(const cp_spans *spans)
{
    return spans->count == 1 && spans->items[0].min == spans->items[0].max;
}

static cp_status find_comm(const cp_export_job *job, cp_tuner_comm *assumed, cp_error *err)
{
    bool given = job->request->per_node.count > 0;

    if (!job->request->tuning)
        return cp_fail(err, CP_ERR_INPUT, "%s needs %s, to keep to protocols that are safe",
                       job->labels->env_format, job->labels->platform);
    if (!is_single(&job->nodes) || (given && !is_single(&job->per_node)))
        return cp_fail(err, CP_ERR_INPUT, "%s is for one shape: expected one count after %s and %s",
                       job->labels->env_format, job->labels->nodes, job->labels->per_node);
    int nodes = job->nodes.items[0].min;
    int per_node =
        given ? job->per_node.items[0].min : cp_most_per_node(job->request->tuning->platform);

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++)
        if (cp_table_find(job->request->table, c, nodes, per_node))
            return cp_tuner_comm_init(job->request->tuning, nodes, per_node, assumed, err);
    return cp_fail(err, CP_ERR_INPUT, "the table has nothing for %d x %d ranks", nodes, per_node);
}

cp_status cp_export_env(const cp_export_job *job, cp_error *err)
{
    allowed_masks allowed = {0};
    cp_tuner_comm assumed;
    cp_status status = find_comm(job, &assumed, err);

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES && status == CP_OK; c++)
        status = allow(job, &assumed.comm, c, job->request->size, &allowed, err);
    if (status != CP_OK)
        return status;

    (void)fprintf(job->stream,
                  "# For %d x %d ranks on %s, from the collplan table with digest %s.\n",
                  assumed.comm.topology.domains, assumed.comm.topology.ranks_per_domain,
                  assumed.platform.name, cp_digest_name(job->request->table->digest).text);
    write_variable(job->stream, true, allowed.algorithms);
    write_variable(job->stream, false, allowed.protocols);
    cp_warn(&job->request->warnings,
            "these need NCCL 2.24 or later and apply to every size, data type and communicator of "
            "the job; a call that none of the listed algorithms can serve fails");
    cp_warn(&job->request->warnings,
            "naming a protocol overrules NCCL's own safety checks, so use them only on %s",
            assumed.platform.name);
    return CP_OK;
}

/* One shape of a table as NCCL_ALGO and NCCL_PROTO, which can only narrow NCCL's own choice. */
#include "cli/commands/table/export.h"
#include "policy/table/file.h"

/* As NCCL spells them. */
static const char *const algorithm_names[CP_NCCL_ALGORITHM_COUNT] = {
    "Tree", "Ring", "CollNetDirect", "CollNetChain", "NVLS", "NVLSTree", "PAT"};
static const char *const protocol_names[CP_PROTOCOL_COUNT] = {"LL", "LL128", "Simple"};

/* Bits of what each collective may use. */
typedef struct {
    unsigned algorithms[CP_TUNED_COLLECTIVES], protocols[CP_TUNED_COLLECTIVES];
} allowance;

static void write_variable(FILE *stream, const char *variable, const unsigned *masks,
                           const char *const *names, size_t count)
{
    (void)fprintf(stream, "export %s='", variable);
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        char separator = ':';

        (void)fprintf(stream, "%s%s", c == CP_ALLREDUCE ? "" : ";", cp_collective_name(c));
        for (size_t i = 0; i < count; i++) {
            if (masks[c] & CP_BIT(i)) {
                (void)fprintf(stream, "%c%s", separator, names[i]);
                separator = ',';
            }
        }
    }
    (void)fputs("'\n", stream);
}

/* size 0 stands for every size. Naming a protocol overrules NCCL's own safety test, so nothing
 * that cannot run is ever allowed. */
static cp_status allow(const cli_export *job, const cp_comm *comm, cp_collective collective,
                       uint64_t size, allowance *allowed, cp_error *err)
{
    const cp_band *band = cp_table_find(job->table, collective, comm->topology.domains,
                                        comm->topology.ranks_per_domain);
    cp_regions regions;
    cp_prediction outcome;

    if (cli_spell_out(job->table, band, comm, collective, &regions, err) != CP_OK)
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

static cp_status find_site(const cli_export *job, cp_site *site, cp_error *err)
{
    bool given = cli_has(job->args, "per-node");

    if (!job->tuning)
        return cp_fail(err, CP_ERR_INPUT, "--to env needs -p, to keep to protocols that are safe");
    if (!is_single(&job->nodes) || (given && !is_single(&job->per_node)))
        return cp_fail(err, CP_ERR_INPUT,
                       "--to env is for one shape: expected one count after -n and --per-node");
    int nodes = job->nodes.items[0].min;
    int per_node = given ? job->per_node.items[0].min : cp_most_per_node(job->tuning->platform);

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++)
        if (cp_table_find(job->table, c, nodes, per_node))
            return cp_site_init(job->tuning, nodes, per_node, site, err);
    return cp_fail(err, CP_ERR_INPUT, "the table has nothing for %d x %d ranks", nodes, per_node);
}

cp_status cli_export_env(const cli_export *job, cp_error *err)
{
    allowance allowed = {0};
    uint64_t size = 0;
    cp_site site;
    cp_status status = cli_size(job->args, "size", &size, err);

    if (status == CP_OK)
        status = find_site(job, &site, err);
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES && status == CP_OK; c++)
        status = allow(job, &site.comm, c, size, &allowed, err);
    if (status != CP_OK)
        return status;

    (void)fprintf(job->stream,
                  "# For %d x %d ranks on %s, from the collplan table with digest %s.\n",
                  site.comm.topology.domains, site.comm.topology.ranks_per_domain,
                  site.platform.name, cp_digest_name(job->table->digest).text);
    write_variable(job->stream, "NCCL_ALGO", allowed.algorithms, algorithm_names,
                   CP_COUNT(algorithm_names));
    write_variable(job->stream, "NCCL_PROTO", allowed.protocols, protocol_names,
                   CP_COUNT(protocol_names));
    cli_warn("these need NCCL 2.24 or later and apply to every size, data type and communicator of "
             "the job; a call that none of the listed algorithms can serve fails");
    cli_warn("naming a protocol overrules NCCL's own safety checks, so use them only on %s",
             site.platform.name);
    return CP_OK;
}

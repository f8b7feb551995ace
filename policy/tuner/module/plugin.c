/* What NCCL loads. There is no global state: each communicator reads its sources and starts its
 * next tuner afresh, and a null context defers everything. */
#include "policy/tuner/module/plugin.h"

#include <stdlib.h>
#include <string.h>

#include "policy/table/file.h"
#include "policy/tuner/tuner.h"

#define EXPORTED __attribute__((visibility("default")))

/* One communicator's context. It never changes once made. */
typedef struct {
    cp_tuner *tuner;
    cp_plugin next; /* zeroed if there is none */
    void *next_context;
    bool
        restricted; /* NCCL_ALGO or NCCL_PROTO is set, and API v2 does not show what they disable */
} tuners;

void cp_plugin_log(const cp_plugin_comm *comm, int level, const char *message, const char *outcome)
{
    if (comm->log)
        comm->log(level, CP_ABI_LOG_INIT | CP_ABI_LOG_TUNING, CP_PLAIN_NAME, 0,
                  "TUNER/" CP_PLAIN_NAME ": %zu ranks on %zu nodes: %s%s", comm->ranks, comm->nodes,
                  message, outcome);
}

/* Returns 0 for a shape that tables cannot describe. */
static int ranks_per_node(const cp_plugin_comm *comm)
{
    if (comm->domains.least_ranks != comm->domains.most_ranks || comm->nodes < 1 ||
        comm->nodes > CP_MAX_NODES || comm->ranks % comm->nodes != 0 ||
        comm->ranks / comm->nodes > CP_MAX_PER_NODE)
        return 0;
    return (int)(comm->ranks / comm->nodes);
}

/* Empties the ranges that the next tuner is to decide. A file that names no baseline has no way to
 * mark them, so there they are the ranges that it leaves to NCCL. */
static void keep_only_overrides(cp_table *table)
{
    for (size_t b = 0; b < table->band_count; b++) {
        const cp_band *band = &table->bands[b];
        bool unmarked = band->line > 0 && !cp_table_baseline(table);

        for (size_t i = 0; i < band->count; i++) {
            cp_region *region = &table->regions[band->first + i];

            if (region->baseline || (unmarked && !region->picks[0].algorithm))
                *region = (cp_region){.from = region->from, .baseline = true};
        }
    }
}

static cp_status make_tuner(const cp_plugin_comm *comm, cp_plugin_sources *sources, tuners *made,
                            cp_error *err)
{
    int per_node = ranks_per_node(comm);
    int nodes = per_node ? (int)comm->nodes : 1;
    cp_status status = cp_plugin_load_sources(comm, nodes, per_node, sources, err);

    if (made->restricted) {
        cp_table_free(&sources->table);
        cp_summary_add(&sources->summary, "NCCL_ALGO or NCCL_PROTO is set under API v2; ");
    } else if (status != CP_OK && sources->may_defer) {
        cp_plugin_log(comm, CP_ABI_LOG_WARN, err->message,
                      ". Deferring, as COLLPLAN_DEFER_ON_ERROR asks; the job may hang unless every "
                      "rank does");
        sources->summary = (cp_tuner_summary){""};
    } else if (status != CP_OK) {
        return status;
    }
    if (*sources->next)
        keep_only_overrides(&sources->table);
    return cp_tuner_make(&sources->table, nodes, per_node, &made->tuner, err);
}

/* A plain plugin would read the same variable again, and a packed one could name itself. */
static bool would_recurse(const cp_plugin *next)
{
    return strcmp(next->name, CP_PLAIN_NAME) == 0 || strcmp(next->name, cp_plugin_name) == 0;
}

static cp_status start_next(cp_plugin_comm *comm, int api, const char *name, tuners *made,
                            cp_error *err)
{
    if (!*name || cp_name_equal(name, "none"))
        return CP_OK;

    cp_status status = cp_plugin_find(name, api, &made->next, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "the next tuner");
    if (would_recurse(&made->next)) {
        status = cp_fail(err, CP_ERR_INPUT,
                         "the next tuner, %s, is collplan's own plugin; name the vendor's", name);
    } else {
        int result = cp_plugin_start(&made->next, comm, &made->next_context);

        if (result != CP_ABI_SUCCESS)
            status = cp_fail(err, result == CP_ABI_INVALID_USAGE ? CP_ERR_INPUT : CP_ERR_FAILED,
                             "the init of the next tuner, %s, failed with status %d", name, result);
    }
    if (status != CP_OK)
        cp_plugin_close(&made->next);
    return status;
}

static void log_summary(const cp_plugin_comm *comm, cp_plugin_sources *sources,
                        const cp_plugin *next)
{
    cp_tuner_summary *summary = &sources->summary;
    uint64_t digest = cp_decisions_digest(&sources->table);

    if (next->entry) {
        digest = cp_plugin_digest(next, digest);
        cp_summary_add(summary, "next tuner %.60s (v%d); ", next->name, next->api);
    }
    if (sources->table.band_count > 0 || next->entry)
        cp_summary_add(summary, "%zu of %d collectives, decisions %s", sources->table.band_count,
                       CP_TUNED_COLLECTIVES, cp_digest_name(digest).text);
    else
        cp_summary_add(summary, "%s, so NCCL chooses",
                       ranks_per_node(comm) ? "no answer for this shape"
                                            : "ranks are uneven over the nodes");
    cp_plugin_log(comm, CP_ABI_LOG_INFO, summary->text, "");
}

static int finish(void *context)
{
    tuners *ending = context;
    int result = CP_ABI_SUCCESS;

    if (!ending)
        return result;
    if (ending->next.entry) {
        result = cp_plugin_finish(&ending->next, ending->next_context);
        cp_plugin_close(&ending->next);
    }
    free(ending->tuner);
    free(ending);
    return result;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

static cp_status make_tuners(cp_plugin_comm *comm, int api, tuners *made, cp_error *err)
{
    cp_plugin_sources sources = {0};

    made->restricted = api == 2 && (is_set("NCCL_ALGO") || is_set("NCCL_PROTO"));

    cp_status status = make_tuner(comm, &sources, made, err);
    if (status == CP_OK)
        status = start_next(comm, api, sources.next, made, err);
    if (status == CP_OK)
        log_summary(comm, &sources, &made->next);
    cp_table_free(&sources.table);
    return status;
}

static int start(cp_plugin_comm *comm, int api, void **context)
{
    cp_error err;

    if (!context)
        return CP_ABI_INVALID_USAGE;

    tuners *made = calloc(1, sizeof *made);
    cp_status status = CP_ERR_FAILED;

    if (made)
        status = make_tuners(comm, api, made, &err);
    else
        (void)cp_out_of_memory(&err);
    *context = status == CP_OK ? made : NULL;
    if (status == CP_OK)
        return CP_ABI_SUCCESS;
    (void)finish(made);
    cp_plugin_log(comm, CP_ABI_LOG_WARN, err.message,
                  ". Failing, because a rank that chose alone could hang the job");
    return status == CP_ERR_INPUT ? CP_ABI_INVALID_USAGE : CP_ABI_SYSTEM_ERROR;
}

/* Before v5 there is no id and there are no constants, and ranks are taken to be spread evenly. */
static cp_plugin_comm comm_of(size_t ranks, size_t nodes, cp_abi_logger log,
                              const cp_abi_domains *domains)
{
    size_t count = nodes ? nodes : 1;
    cp_abi_domains even = {(int)nodes, (int)(ranks / count), (int)((ranks + count - 1) / count)};

    return (cp_plugin_comm){
        .ranks = ranks, .nodes = nodes, .domains = domains ? *domains : even, .log = log};
}

static int start_v2(int api, size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    cp_plugin_comm comm = comm_of(ranks, nodes, log, NULL);

    return start(&comm, api, context);
}

static int init_v2(size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    return start_v2(2, ranks, nodes, log, context);
}

static int init_v3(size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    return start_v2(3, ranks, nodes, log, context);
}

static int init_v4(size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    return start_v2(4, ranks, nodes, log, context);
}

static int start_v5(int api, void **context, uint64_t id, cp_plugin_comm comm,
                    cp_abi_constants *constants)
{
    comm.id = id;
    if (constants)
        cp_constants_to_v7(constants, &comm.constants);

    int result = start(&comm, api, context);

    if (constants)
        cp_constants_from_v7(&comm.constants, constants);
    return result;
}

static int init_v5(void **context, uint64_t id, size_t ranks, size_t nodes, cp_abi_logger log,
                   cp_abi_domains *domains, cp_abi_constants *constants)
{
    return start_v5(5, context, id, comm_of(ranks, nodes, log, domains), constants);
}

static int init_v6(void **context, uint64_t id, size_t ranks, size_t nodes, cp_abi_logger log,
                   cp_abi_domains *domains, cp_abi_constants *constants)
{
    return start_v5(6, context, id, comm_of(ranks, nodes, log, domains), constants);
}

static int init_v7(void **context, uint64_t id, size_t ranks, size_t nodes, cp_abi_logger log,
                   cp_abi_domains *domains, cp_abi_constants_v7 *constants)
{
    cp_plugin_comm comm = comm_of(ranks, nodes, log, domains);

    comm.id = id;
    if (constants)
        comm.constants = *constants;

    int result = start(&comm, 7, context);

    if (constants)
        *constants = comm.constants;
    return result;
}

/* NCCL 2.21 has no costs to show a newer tuner. So that is offered the pairs that are sure to run,
 * all at one cost, and has picked the one that it makes cheapest. */
static int ask_newer_next(const tuners *both, int collective, size_t bytes, bool has_collnet,
                          bool has_nvls, int pipelined, int *algorithm, int *protocol,
                          int *channels)
{
    float costs[CP_NCCL_ALGORITHM_COUNT][CP_PROTOCOL_COUNT];
    bool safe[CP_NCCL_ALGORITHM_COUNT];
    float lowest = 1;

    for (cp_nccl_algorithm a = CP_NCCL_TREE; a < CP_NCCL_ALGORITHM_COUNT; a++) {
        safe[a] = cp_tuner_safe_unseen(both->tuner, collective, a, has_collnet, has_nvls);
        costs[a][CP_LL] = costs[a][CP_LL128] = -1;
        costs[a][CP_SIMPLE] = safe[a] ? lowest : -1;
    }
    int result =
        cp_plugin_steer(&both->next, both->next_context, collective, bytes, pipelined,
                        (float *)costs, CP_NCCL_ALGORITHM_COUNT, CP_PROTOCOL_COUNT, 0, channels);

    for (cp_nccl_algorithm a = CP_NCCL_TREE; a < CP_NCCL_ALGORITHM_COUNT; a++) {
        if (safe[a] && costs[a][CP_SIMPLE] >= 0 && costs[a][CP_SIMPLE] < lowest) {
            lowest = costs[a][CP_SIMPLE];
            *algorithm = a;
            *protocol = CP_SIMPLE;
        }
    }
    return result;
}

static int ask_v2(void *context, int collective, size_t bytes, int has_collnet, int has_nvls,
                  int pipelined, int *algorithm, int *protocol, int *channels)
{
    const tuners *both = context;

    if (!both || !algorithm || !protocol ||
        cp_tuner_name_pick(both->tuner, collective, bytes, has_collnet, has_nvls, algorithm,
                           protocol, channels))
        return CP_ABI_SUCCESS;
    if (both->next.api == 2)
        return ((const cp_abi_v2 *)both->next.entry)
            ->ask(both->next_context, collective, bytes, has_collnet, has_nvls, pipelined,
                  algorithm, protocol, channels);
    if (!both->next.entry || both->restricted)
        return CP_ABI_SUCCESS;
    return ask_newer_next(both, collective, bytes, has_collnet, has_nvls, pipelined, algorithm,
                          protocol, channels);
}

/* Whether buffers are registered can differ between ranks, so the table must not go by it. */
static int ask_v4(void *context, int collective, size_t bytes, int pipelined, float **costs,
                  int algorithms, int protocols, int registered, int *channels)
{
    const tuners *both = context;

    if (!both ||
        cp_tuner_steer(both->tuner, collective, bytes, (float *)costs, algorithms, protocols,
                       channels) ||
        !both->next.entry)
        return CP_ABI_SUCCESS;
    return cp_plugin_steer(&both->next, both->next_context, collective, bytes, pipelined,
                           (float *)costs, algorithms, protocols, registered, channels);
}

static int ask_v3(void *context, int collective, size_t bytes, int pipelined, float **costs,
                  int algorithms, int protocols, int *channels)
{
    return ask_v4(context, collective, bytes, pipelined, costs, algorithms, protocols, 0, channels);
}

static int ask_chunk(void *context, int collective, size_t bytes, int algorithm, int protocol,
                     int channels, size_t *chunk)
{
    const tuners *both = context;

    if (!both || !both->next.ask_chunk)
        return CP_ABI_SUCCESS;
    return both->next.ask_chunk(both->next_context, collective, bytes, algorithm, protocol,
                                channels, chunk);
}

EXPORTED const cp_abi_v2 ncclTunerPlugin_v2 = {cp_plugin_name, init_v2, ask_v2, finish};
EXPORTED const cp_abi_v3 ncclTunerPlugin_v3 = {cp_plugin_name, init_v3, ask_v3, finish};
EXPORTED const cp_abi_v4 ncclTunerPlugin_v4 = {cp_plugin_name, init_v4, ask_v4, finish};
EXPORTED const cp_abi_v5 ncclTunerPlugin_v5 = {cp_plugin_name, init_v5, ask_v4, finish};
EXPORTED const cp_abi_v6 ncclTunerPlugin_v6 = {{cp_plugin_name, init_v6, ask_v4, finish},
                                               ask_chunk};
EXPORTED const cp_abi_v7 ncclTunerPlugin_v7 = {cp_plugin_name, init_v7, ask_v4, finish, ask_chunk};

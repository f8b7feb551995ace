/* What NCCL loads. There is no global state: each communicator reads the environment and its
 * sources afresh, and a null context defers everything. */
#include <stdlib.h>

#include "base/settings.h"
#include "policy/tuner/abi.h"
#include "policy/tuner/sources.h"
#include "policy/tuner/tuner.h"

#define EXPORTED __attribute__((visibility("default")))
#define NAME "collplan"

typedef struct {
    size_t ranks, nodes;
    bool even;
    cp_abi_logger log; /* or NULL */
} communicator;

static void log_message(const communicator *comm, int level, const char *message,
                        const char *outcome)
{
    if (comm->log)
        comm->log(level, CP_ABI_LOG_INIT | CP_ABI_LOG_TUNING, NAME, 0,
                  "TUNER/" NAME ": %zu ranks on %zu nodes: %s%s", comm->ranks, comm->nodes, message,
                  outcome);
}

/* Returns 0 for a shape that tables cannot describe. */
static int ranks_per_node(const communicator *comm)
{
    if (!comm->even || comm->nodes < 1 || comm->nodes > CP_MAX_NODES ||
        comm->ranks % comm->nodes != 0 || comm->ranks / comm->nodes > CP_MAX_PER_NODE)
        return 0;
    return (int)(comm->ranks / comm->nodes);
}

static cp_status make_tuner(const communicator *comm, const cp_settings *settings, cp_tuner **tuner,
                            cp_error *err)
{
    const cp_sources sources = {cp_settings_text(settings, CP_SETTING_TABLE),
                                cp_settings_text(settings, CP_SETTING_PLATFORM),
                                CP_PRODUCT_NAME_FILE};
    int per_node = ranks_per_node(comm);
    int nodes = per_node ? (int)comm->nodes : 1;
    cp_tuner_summary summary;
    cp_table table;

    if (!*sources.table && !*sources.platform) {
        log_message(comm, CP_ABI_LOG_WARN,
                    "neither COLLPLAN_TABLE nor COLLPLAN_PLATFORM is set, so stock NCCL chooses",
                    "; being loaded, this plugin has displaced any vendor's tuner");
        return CP_OK;
    }
    cp_status status = cp_sources_load(&sources, nodes, per_node, &table, &summary, err);

    if (status != CP_OK)
        return status;
    status = cp_tuner_make(&table, nodes, per_node, tuner, err);
    cp_table_free(&table);
    if (status == CP_OK)
        log_message(comm, CP_ABI_LOG_INFO, summary.text, "");
    return status;
}

static int start(const communicator *comm, void **context)
{
    cp_settings *settings = NULL;
    cp_tuner *tuner = NULL;
    bool may_defer = false;
    cp_error err;

    if (!context)
        return CP_ABI_INVALID_USAGE;
    for (size_t cursor = 0; cp_settings_next_unknown(NULL, &cursor, &err);)
        log_message(comm, CP_ABI_LOG_WARN, err.message, "");

    cp_status status = cp_settings_load(CP_SETTINGS_PLUGIN, NULL, &settings, &err);
    if (status == CP_OK) {
        may_defer = cp_settings_bool(settings, CP_SETTING_DEFER_ON_ERROR);
        status = make_tuner(comm, settings, &tuner, &err);
        cp_settings_free(settings);
    }
    *context = tuner;
    if (status == CP_OK)
        return CP_ABI_SUCCESS;
    log_message(comm, CP_ABI_LOG_WARN, err.message,
                may_defer
                    ? ". Deferring to NCCL, as COLLPLAN_DEFER_ON_ERROR asks; the job may hang "
                      "unless every rank does"
                    : ". Failing, because a rank that chose alone could hang the job");
    if (may_defer)
        return CP_ABI_SUCCESS;
    return status == CP_ERR_INPUT ? CP_ABI_INVALID_USAGE : CP_ABI_SYSTEM_ERROR;
}

static int finish(void *context)
{
    free(context);
    return CP_ABI_SUCCESS;
}

static int init_v3(size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    return start(&(communicator){ranks, nodes, true, log}, context);
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

/* Unlike later versions, v2 does not show what NCCL_ALGO and NCCL_PROTO have disabled, so the
 * plugin defers if either is set. */
static int init_v2(size_t ranks, size_t nodes, cp_abi_logger log, void **context)
{
    const communicator comm = {ranks, nodes, true, log};

    if (!context || (!is_set("NCCL_ALGO") && !is_set("NCCL_PROTO")))
        return start(&comm, context);
    log_message(&comm, CP_ABI_LOG_INFO, "NCCL_ALGO or NCCL_PROTO is set under API v2",
                ", so NCCL chooses");
    *context = NULL;
    return CP_ABI_SUCCESS;
}

static int init_v5(void **context, uint64_t id, size_t ranks, size_t nodes, cp_abi_logger log,
                   cp_abi_domains *domains, cp_abi_constants *constants)
{
    bool even = !domains || domains->least_ranks == domains->most_ranks;

    (void)id;
    (void)constants;
    return start(&(communicator){ranks, nodes, even, log}, context);
}

static int ask_v2(void *context, int collective, size_t bytes, int has_collnet, int has_nvls,
                  int pipelined, int *algorithm, int *protocol, int *channels)
{
    (void)pipelined;
    cp_tuner_name_pick(context, collective, bytes, has_collnet, has_nvls, algorithm, protocol,
                       channels);
    return CP_ABI_SUCCESS;
}

static int ask_v3(void *context, int collective, size_t bytes, int pipelined, float **costs,
                  int algorithms, int protocols, int *channels)
{
    (void)pipelined;
    cp_tuner_steer(context, collective, bytes, (float *)costs, algorithms, protocols, channels);
    return CP_ABI_SUCCESS;
}

/* Whether buffers are registered can differ between ranks, so it must not count. */
static int ask_v4(void *context, int collective, size_t bytes, int pipelined, float **costs,
                  int algorithms, int protocols, int registered, int *channels)
{
    (void)registered;
    return ask_v3(context, collective, bytes, pipelined, costs, algorithms, protocols, channels);
}

EXPORTED const cp_abi_v2 ncclTunerPlugin_v2 = {NAME, init_v2, ask_v2, finish};
EXPORTED const cp_abi_v3 ncclTunerPlugin_v3 = {NAME, init_v3, ask_v3, finish};
EXPORTED const cp_abi_v4 ncclTunerPlugin_v4 = {NAME, init_v3, ask_v4, finish};
EXPORTED const cp_abi_v5 ncclTunerPlugin_v5 = {NAME, init_v5, ask_v4, finish};
EXPORTED const cp_abi_v6 ncclTunerPlugin_v6 = {{NAME, init_v5, ask_v4, finish}, NULL};

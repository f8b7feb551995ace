#include "exec/backends/nccl/communicator.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "exec/backends/nccl/network.h"
#include "exec/backends/nccl/plugin_abi.h"
#include "exec/backends/nccl/plugins.h"

#define TUNER_VARIABLE "NCCL_TUNER_PLUGIN"
#define TABLE_PLUGIN "libnccl-tuner-collplan.so"
#define NEWEST_TUNER_INTERFACE 9 /* with room for some to come */
#define STOPS_NETWORK_SINCE 22800

static cp_status set_variable(const char *name, const char *value, cp_error *err)
{
    if (setenv(name, value, 1) != 0)
        return cp_fail(err, CP_ERR_FAILED, "cannot set %s: out of memory", name);
    return CP_OK;
}

/* With RTLD_NOLOAD in flags, only a library that is loaded already counts. */
static bool is_tuner(const char *name, int flags)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL | flags);
    bool found = false;

    if (!library)
        return false;
    for (int version = 2; version <= NEWEST_TUNER_INTERFACE && !found; version++) {
        char symbol[32];

        (void)snprintf(symbol, sizeof symbol, "ncclTunerPlugin_v%d", version);
        found = dlsym(library, symbol) != NULL;
    }
    (void)dlclose(library);
    return found;
}

static const struct link_map *loaded_libraries(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    struct link_map *loaded = NULL;

    if (program) {
        (void)dlinfo(program, RTLD_DI_LINKMAP, &loaded);
        (void)dlclose(program);
    }
    return loaded;
}

static ncclResult_t already_started(void **context, uint64_t communicator, const int *traffic_class,
                                    void *logger, void *profiler)
{
    (void)context, (void)communicator, (void)traffic_class, (void)logger, (void)profiler;
    return ncclSuccess;
}

/* With interface v11, aws-ofi-nccl counts its users, so this joins as one more, for good. Once
 * started, it needs no logger. With v9 or v10 it never stops, but fails a second start, so that
 * entry of its table is replaced. Those tables are writable, as the plugin renames itself there. */
static void keep_started(void *library, const char *network)
{
    static const char *const older[] = {"ncclNetPlugin_v9", "ncclNetPlugin_v10"};
    static const int no_traffic_class = -1;
    const cp_network_plugin *counting = dlsym(library, "ncclNetPlugin_v11");
    void *context = NULL;

    if (counting && cp_name_equal(counting->name, network))
        (void)counting->start(&context, 0, &no_traffic_class, NULL, NULL);
    for (size_t i = 0; !counting && i < CP_COUNT(older); i++) {
        cp_network_plugin *plugin = dlsym(library, older[i]);

        if (plugin && cp_name_equal(plugin->name, network))
            plugin->start = already_started;
    }
}

/* From 2.28, NCCL starts its network plugin anew after the last communicator has gone, which
 * aws-ofi-nccl before 1.19 refuses. Only the plugin that NCCL_NET names is sure to have started. */
static void keep_aws_plugin_started(const cp_libnccl *nccl)
{
    const char *network = getenv("NCCL_NET");

    if (nccl->version < STOPS_NETWORK_SINCE || !network || !cp_network_is_libfabric(network))
        return;
    for (const struct link_map *loaded = loaded_libraries(); loaded; loaded = loaded->l_next) {
        void *library = dlopen(loaded->l_name, RTLD_LAZY | RTLD_NOLOAD);

        if (library) {
            keep_started(library, network);
            (void)dlclose(library);
        }
    }
}

/* Returns the tuner that NCCL finds with the variable unset. AWS's is inside its network plugin,
 * which is loaded once there is a communicator. */
static const char *find_unnamed_tuner(void)
{
    for (const struct link_map *loaded = loaded_libraries(); loaded; loaded = loaded->l_next) {
        if (strstr(loaded->l_name, "libnccl-net") && is_tuner(loaded->l_name, RTLD_NOLOAD))
            return loaded->l_name;
    }
    return is_tuner("libnccl-tuner.so", 0) ? "libnccl-tuner.so" : "";
}

/* The plugin is in the folder above the modules, both in a build and once installed. */
static cp_status find_table_tuner(cp_communicator *comm, const char *table, cp_error *err)
{
    Dl_info module;
    const char *path = dladdr(TABLE_PLUGIN, &module) ? module.dli_fname : "";
    const char *slash = strrchr(path, '/');

    (void)snprintf(comm->table_tuner, sizeof comm->table_tuner, "%.*s../" TABLE_PLUGIN,
                   slash ? (int)(slash + 1 - path) : 0, path);
    if (access(comm->table_tuner, R_OK) != 0)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "a table needs the tuner plugin, which is not at %s", comm->table_tuner);
    (void)unsetenv("COLLPLAN_PLATFORM");
    (void)unsetenv("COLLPLAN_DEFER_ON_ERROR");
    return set_variable("COLLPLAN_TABLE", table, err);
}

static cp_status share_id(const cp_communicator *comm, ncclUniqueId *id, cp_error *err)
{
    const cp_team *team = comm->team;
    ncclUniqueId *all = calloc((size_t)team->ranks, sizeof *all);

    if (!all)
        return cp_out_of_memory(err);

    cp_status status = team->rank == 0 ? CP_LIBNCCL(err, &comm->nccl, ncclGetUniqueId, id) : CP_OK;

    if (status == CP_OK)
        status = team->allgather(team, id, sizeof *id, all, err);
    *id = all[0];
    free(all);
    return status;
}

static cp_status connect_with(cp_communicator *comm, cp_tuner_kind tuner, cp_error *err)
{
    const char *const names[] = {CP_PLUGINS_NAME, comm->site_tuner, comm->table_tuner};
    ncclUniqueId id = {{0}};
    cp_status status = set_variable(TUNER_VARIABLE, names[tuner], err);

    if (status == CP_OK)
        status = share_id(comm, &id, err);
    if (status == CP_OK)
        status = CP_LIBNCCL(err, &comm->nccl, ncclCommInitRank, &comm->handle, comm->team->ranks,
                            id, comm->team->rank);
    if (status != CP_OK)
        return status;
    comm->tuner = tuner;

    /* NCCL goes on without a tuner that it cannot load, and says so only in its INFO log. */
    bool steering = cp_plugins_tuner_is_loaded();

    if (steering != (tuner == CP_TUNER_STEERING) ||
        (tuner == CP_TUNER_TABLE && !is_tuner(comm->table_tuner, RTLD_NOLOAD)))
        return cp_fail(err, CP_ERR_FAILED,
                       "%s did not load the tuner %s; NCCL_DEBUG=INFO shows why, and a wrong "
                       "NCCL_TUNER_PLUGIN is one cause",
                       comm->nccl.name, names[tuner]);
    return CP_OK;
}

/* NCCL copies nccl.conf into the environment when it is first used, as here. */
static cp_status apply_config_files(const cp_libnccl *nccl, cp_error *err)
{
    void *memory = NULL;
    cp_status status = CP_LIBNCCL(err, nccl, ncclMemAlloc, &memory, 1);

    return status == CP_OK ? CP_LIBNCCL(err, nccl, ncclMemFree, memory) : status;
}

/* Ranks with and without a tuner would make communicators at different times, and hang. */
static cp_status agree_on_site_tuner(const cp_communicator *comm, cp_error *err)
{
    const cp_team *team = comm->team;
    bool mine = *comm->site_tuner != '\0';
    bool *all = calloc((size_t)team->ranks, sizeof *all);

    if (!all)
        return cp_out_of_memory(err);

    cp_status status = team->allgather(team, &mine, sizeof mine, all, err);

    for (int rank = 1; rank < team->ranks && status == CP_OK; rank++) {
        if (all[rank] != all[0])
            status = cp_fail(err, CP_ERR_INPUT, "rank %d has a tuner plugin and rank %d has none",
                             all[0] ? 0 : rank, all[0] ? rank : 0);
    }
    free(all);
    return status;
}

cp_status cp_communicator_open(cp_communicator *comm, const char *table, cp_error *err)
{
    cp_status status = apply_config_files(&comm->nccl, err);
    const char *named = getenv(TUNER_VARIABLE);
    bool is_named = named && *named;

    if (is_named && !cp_name_equal(named, "none"))
        (void)snprintf(comm->site_tuner, sizeof comm->site_tuner, "%s", named);
    if (status == CP_OK && table)
        status = find_table_tuner(comm, table, err);
    if (status == CP_OK)
        status = set_variable("NCCL_PROFILER_PLUGIN", CP_PLUGINS_NAME, err);
    /* From 2.29, a broadcast that might be merged with others is hidden from the profiler. A lone
     * one runs the same kernel either way. */
    if (status == CP_OK)
        status = set_variable("NCCL_ALLGATHERV_ENABLE", "0", err);
    /* From 2.28 the last communicator takes the network plugin with it, unless it has one more
     * reference. Up to 2.29.7 NCCL then cannot find the plugin again. */
    if (status == CP_OK)
        status = set_variable("NCCL_NET_PLUGIN_REF_COUNT", "1", err);
    if (status == CP_OK)
        status = connect_with(comm, CP_TUNER_STEERING, err);
    if (status == CP_OK)
        keep_aws_plugin_started(&comm->nccl);
    if (status == CP_OK && !is_named)
        (void)snprintf(comm->site_tuner, sizeof comm->site_tuner, "%s", find_unnamed_tuner());
    return status == CP_OK ? agree_on_site_tuner(comm, err) : status;
}

cp_status cp_communicator_use(cp_communicator *comm, cp_tuner_kind tuner, cp_error *err)
{
    ncclComm_t old = comm->handle;

    if (tuner == CP_TUNER_SITE && !*comm->site_tuner)
        tuner = CP_TUNER_STEERING;
    if (tuner == comm->tuner)
        return CP_OK;
    comm->handle = NULL;

    cp_status status = CP_LIBNCCL(err, &comm->nccl, ncclCommDestroy, old);

    return status == CP_OK ? connect_with(comm, tuner, err) : status;
}

void cp_communicator_abort(cp_communicator *comm)
{
    if (comm->handle)
        (void)comm->nccl.ncclCommAbort(comm->handle);
    comm->handle = NULL;
}

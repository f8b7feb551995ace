#include "policy/tuner/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "policy/table/digest.h"
#include "policy/table/words.h"

static bool take_version(void *library, int api, cp_plugin *plugin)
{
    char symbol[32];

    (void)snprintf(symbol, sizeof symbol, "ncclTunerPlugin_v%d", api);

    const void *entry = dlsym(library, symbol);
    if (!entry)
        return false;

    /* Every version starts with a name and three functions, and only their types differ. */
    cp_abi_v6 members = {0};

    memcpy(&members, entry, api >= 6 ? sizeof members : sizeof members.v5);
    *plugin = (cp_plugin){.library = library,
                          .api = api,
                          .name = members.v5.name ? members.v5.name : "",
                          .entry = entry,
                          .ask = api >= 4 ? members.v5.ask : NULL,
                          .ask_chunk = members.ask_chunk,
                          .finish = members.v5.finish};
    return true;
}

/* Tries the versions from the wanted one down, and then those above it. */
static cp_status take_nearest(void *library, const char *name, int wanted, cp_span versions,
                              cp_plugin *plugin, cp_error *err)
{
    for (int api = wanted; api >= versions.min; api--)
        if (take_version(library, api, plugin))
            return CP_OK;
    for (int api = wanted + 1; api <= versions.max; api++)
        if (take_version(library, api, plugin))
            return CP_OK;
    (void)dlclose(library);
    return cp_fail(err, CP_ERR_INPUT, "%s: not a tuner: expected a symbol ncclTunerPlugin_v%s",
                   name, cp_span_name(versions).text);
}

static void *open_library(const char *path, cp_error *err)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (!library)
        cp_error_set(err, "cannot load the plugin: %s", dlerror());
    return library;
}

cp_status cp_plugin_open(const char *path, int api, cp_plugin *plugin, cp_error *err)
{
    cp_span versions = api ? (cp_span){api, api} : (cp_span){CP_ABI_OLDEST, CP_ABI_NEWEST};
    void *library = open_library(path, err);

    return library ? take_nearest(library, path, versions.max, versions, plugin, err)
                   : CP_ERR_INPUT;
}

static bool is_short_name(const char *name)
{
    const char *dot = strrchr(name, '.');

    return !strchr(name, '/') &&
           (strncmp(name, "lib", strlen("lib")) != 0 || !dot || strcmp(dot, ".so") != 0);
}

cp_status cp_plugin_find(const char *name, int api, cp_plugin *plugin, cp_error *err)
{
    void *library = open_library(cp_name_equal(name, "STATIC_PLUGIN") ? NULL : name, err);

    if (!library && is_short_name(name)) {
        const cp_error first = *err;
        char whole[PATH_MAX];

        (void)snprintf(whole, sizeof whole, "libnccl-tuner-%s.so", name);
        library = dlopen(whole, RTLD_NOW | RTLD_LOCAL);
        if (!library)
            cp_error_set(err, "%s; %s", first.message, dlerror());
    }
    return library ? take_nearest(library, name, api, (cp_span){CP_ABI_OLDEST, CP_ABI_NEWEST},
                                  plugin, err)
                   : CP_ERR_INPUT;
}

void cp_plugin_close(cp_plugin *plugin)
{
    (void)dlclose(plugin->library);
    *plugin = (cp_plugin){0};
}

uint64_t cp_plugin_digest(const cp_plugin *plugin, uint64_t digest)
{
    char block[16384];
    size_t count = 0;
    int descriptor = -1;
    cp_error unread;
    Dl_info found;

    digest = cp_digest_bytes(digest, plugin->name, strlen(plugin->name));
    if (!dladdr(plugin->entry, &found) ||
        cp_file_open(found.dli_fname, &descriptor, &unread) != CP_OK)
        return digest;
    while (cp_file_take(descriptor, block, sizeof block, &count, &unread) == CP_OK && count > 0)
        digest = cp_digest_bytes(digest, block, count);
    cp_file_close(descriptor);
    return digest;
}

void cp_constants_to_v7(const cp_abi_constants *older, cp_abi_constants_v7 *newer)
{
    memcpy(newer->latencies, older->latencies, sizeof older->latencies);
    for (size_t i = 0; i < CP_COUNT(older->ceilings); i++)
        memcpy(newer->ceilings[i], older->ceilings[i], sizeof older->ceilings[i]);
}

void cp_constants_from_v7(const cp_abi_constants_v7 *newer, cp_abi_constants *older)
{
    memcpy(older->latencies, newer->latencies, sizeof older->latencies);
    for (size_t i = 0; i < CP_COUNT(older->ceilings); i++)
        memcpy(older->ceilings[i], newer->ceilings[i], sizeof older->ceilings[i]);
}

static int start_v5(const cp_abi_v5 *entry, cp_plugin_comm *comm, void **context)
{
    cp_abi_constants older;

    cp_constants_from_v7(&comm->constants, &older);

    int result =
        entry->init(context, comm->id, comm->ranks, comm->nodes, comm->log, &comm->domains, &older);

    cp_constants_to_v7(&older, &comm->constants);
    return result;
}

int cp_plugin_start(const cp_plugin *plugin, cp_plugin_comm *comm, void **context)
{
    const void *entry = plugin->entry;

    *context = NULL; /* a tuner that defers may not set it */
    switch (plugin->api) {
    case 2:
        return ((const cp_abi_v2 *)entry)->init(comm->ranks, comm->nodes, comm->log, context);
    case 3:
        return ((const cp_abi_v3 *)entry)->init(comm->ranks, comm->nodes, comm->log, context);
    case 4:
        return ((const cp_abi_v4 *)entry)->init(comm->ranks, comm->nodes, comm->log, context);
    case 5:
    case 6:
        return start_v5(entry, comm, context);
    default:
        return ((const cp_abi_v7 *)entry)
            ->init(context, comm->id, comm->ranks, comm->nodes, comm->log, &comm->domains,
                   &comm->constants);
    }
}

int cp_plugin_finish(const cp_plugin *plugin, void *context)
{
    return plugin->finish(context);
}

static bool offers(const float *costs, int algorithms, cp_nccl_algorithm algorithm)
{
    return algorithm < algorithms && costs[algorithm * CP_PROTOCOL_COUNT + CP_SIMPLE] >= 0;
}

int cp_plugin_name_entry(const cp_plugin *plugin, void *context, int collective, size_t bytes,
                         int pipelined, float *costs, int algorithms, float **named, int *channels)
{
    bool has_collnet = offers(costs, algorithms, CP_NCCL_COLLNET_CHAIN);
    bool has_nvls =
        offers(costs, algorithms, CP_NCCL_NVLS) || offers(costs, algorithms, CP_NCCL_NVLS_TREE);
    int algorithm = -1;
    int protocol = -1;
    int result = ((const cp_abi_v2 *)plugin->entry)
                     ->ask(context, collective, bytes, has_collnet, has_nvls, pipelined, &algorithm,
                           &protocol, channels);

    if (algorithm >= 0 && algorithm < algorithms && protocol >= 0 && protocol < CP_PROTOCOL_COUNT)
        *named = &costs[algorithm * CP_PROTOCOL_COUNT + protocol];
    return result;
}

int cp_plugin_steer(const cp_plugin *plugin, void *context, int collective, size_t bytes,
                    int pipelined, float *costs, int algorithms, int protocols, int registered,
                    int *channels)
{
    float **table = (float **)(void *)costs;
    float *named = NULL;

    if (plugin->ask)
        return plugin->ask(context, collective, bytes, pipelined, table, algorithms, protocols,
                           registered, channels);
    if (plugin->api == 3)
        return ((const cp_abi_v3 *)plugin->entry)
            ->ask(context, collective, bytes, pipelined, table, algorithms, protocols, channels);
    if (!costs || protocols != CP_PROTOCOL_COUNT)
        return CP_ABI_SUCCESS;

    int result = cp_plugin_name_entry(plugin, context, collective, bytes, pipelined, costs,
                                      algorithms, &named, channels);
    if (named && *named >= 0)
        *named = 0;
    return result;
}

#include "cli/comm_cache.h"

#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "cli/print/answer.h"
#include "model/candidate.h"

#define PLATFORM_SLOTS 64
#define NAME_SIZE 4096

typedef struct {
    char name[NAME_SIZE];
    uint64_t last_used; /* 0: the slot is free */
    cp_status status;
    cp_error error;
    cp_platform *platform;
} platform_slot;

struct cli_comm_cache {
    const cli_args *args;
    const char *profile, *library; /* for rows that name none */
    uint64_t clock;
    platform_slot *latest;
    platform_slot platforms[PLATFORM_SLOTS];

    cp_comm comm;
    int noted_version;
    cp_phrase note;
};

cp_status cli_comm_cache_open(const cli_args *args, cli_comm_cache **cache, cp_error *err)
{
    cli_comm_cache *opened = calloc(1, sizeof *opened);

    if (!opened)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    opened->args = args;
    opened->profile = cli_has(args, "profile") ? cli_text(args, "profile") : "";
    opened->library = cli_has(args, "library") ? cli_text(args, "library") : "";
    opened->latest = opened->platforms;
    *cache = opened;
    return CP_OK;
}

void cli_comm_cache_close(cli_comm_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < PLATFORM_SLOTS; i++)
        cp_platform_free(cache->platforms[i].platform);
    free(cache);
}

static bool holds(const platform_slot *slot, const char *name)
{
    return slot->last_used && strcmp(slot->name, name) == 0;
}

/* The slot that holds name, or else the one that has gone unused longest. */
static platform_slot *slot_for(cli_comm_cache *cache, const char *name)
{
    platform_slot *oldest = cache->platforms;

    if (holds(cache->latest, name))
        return cache->latest;
    for (size_t i = 0; i < PLATFORM_SLOTS; i++) {
        if (holds(&cache->platforms[i], name))
            return &cache->platforms[i];
        if (cache->platforms[i].last_used < oldest->last_used)
            oldest = &cache->platforms[i];
    }
    return oldest;
}

static cp_status find_platform(cli_comm_cache *cache, const char *name, const platform_slot **found,
                               cp_error *err)
{
    platform_slot *slot = slot_for(cache, name);

    if (!holds(slot, name)) {
        if (strcmp(name, "-") == 0 || strlen(name) >= NAME_SIZE)
            return cp_fail(err, CP_ERR_INPUT, "platform: expected a name or a path, got '%.40s'",
                           name);
        cp_platform_free(slot->platform);
        slot->platform = NULL;
        memcpy(slot->name, name, strlen(name) + 1);
        slot->status = cli_load_platform(cache->args, name, &slot->platform, &slot->error);
    }
    slot->last_used = ++cache->clock;
    cache->latest = slot;
    *found = slot;
    if (slot->status != CP_OK)
        *err = slot->error;
    return slot->status;
}

cp_status cli_comm_cache_find(cli_comm_cache *cache, const cp_measurement *row,
                              const cp_comm **comm, const char **note, cp_error *err)
{
    const platform_slot *loaded = NULL;
    const cp_profile *profile = NULL;
    cp_status status = find_platform(cache, row->platform, &loaded, err);

    if (status == CP_OK)
        status = cp_platform_profile(loaded->platform,
                                     *row->profile ? row->profile : cache->profile, &profile, err);
    if (status == CP_OK)
        status =
            cp_comm_init(loaded->platform, profile, (cp_shape){row->nodes, row->ranks, row->groups},
                         *row->library ? row->library : cache->library, &cache->comm, err);
    if (status != CP_OK)
        return status;
    int version = cp_runs_nccl(&cache->comm) ? cache->comm.nccl.version : 0;
    if (cache->noted_version != version) {
        cache->noted_version = version;
        cache->note = cp_library_note(&cache->comm);
    }
    *comm = &cache->comm;
    *note = cache->note.text;
    return CP_OK;
}

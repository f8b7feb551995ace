#include "cli/comm_cache.h"

#include <stdlib.h>
#include <string.h>

#include "cli/answer.h"
#include "cli/options.h"

#define PLATFORM_SLOTS 64
#define COMM_SLOTS 4096 /* each key has one slot, by its hash */
#define MAX_PLATFORM_NAME 4096

typedef struct {
    char *name; /* NULL: the slot is free */
    uint64_t serial, last_used;
    cp_status status;
    cp_error error;
    cp_platform *platform;
} platform_slot;

/* Hashed as bytes, so it is zeroed first. */
typedef struct {
    uint64_t platform_serial; /* never reused, so an evicted platform's communicators never match */
    const cp_profile *profile;
    cp_shape shape;
    char library[CP_NAME_SIZE];
} comm_key;

typedef struct {
    comm_key key;
    cp_comm comm;
    cli_phrase note;
} comm_slot;

struct cli_comm_cache {
    const cli_args *args;
    const char *profile, *library; /* for rows that name none */
    uint64_t clock;
    platform_slot *latest;
    platform_slot platforms[PLATFORM_SLOTS];
    comm_slot comms[COMM_SLOTS];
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

static void clear_platform(platform_slot *slot)
{
    if (slot->platform)
        cp_platform_free(slot->platform);
    free(slot->name);
    slot->platform = NULL;
    slot->name = NULL;
}

void cli_comm_cache_close(cli_comm_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < PLATFORM_SLOTS; i++)
        clear_platform(&cache->platforms[i]);
    free(cache);
}

static bool holds(const platform_slot *slot, const char *name)
{
    return slot->name && strcmp(slot->name, name) == 0;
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
        if (strcmp(name, "-") == 0 || strlen(name) > MAX_PLATFORM_NAME)
            return cp_fail(err, CP_ERR_INPUT, "platform: expected a name or a path, got '%.40s'",
                           name);
        clear_platform(slot);
        slot->name = strdup(name);
        if (!slot->name)
            return cp_fail(err, CP_ERR_FAILED, "out of memory");
        slot->serial = ++cache->clock;
        slot->status = cli_load_platform(cache->args, name, &slot->platform, &slot->error);
    }
    slot->last_used = ++cache->clock;
    cache->latest = slot;
    *found = slot;
    if (slot->status != CP_OK)
        *err = slot->error;
    return slot->status;
}

static size_t hash(const comm_key *key)
{
    uint64_t words[sizeof *key / sizeof(uint64_t)];
    uint64_t mixed = 0;

    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < CP_COUNT(words); i++) {
        mixed = (mixed ^ words[i]) * 0x9e3779b97f4a7c15U;
        mixed ^= mixed >> 32;
    }
    return (size_t)mixed;
}

static bool same_key(const comm_key *a, const comm_key *b)
{
    return a->platform_serial == b->platform_serial && a->profile == b->profile &&
           a->shape.nodes == b->shape.nodes && a->shape.ranks == b->shape.ranks &&
           a->shape.groups == b->shape.groups && strcmp(a->library, b->library) == 0;
}

cp_status cli_comm_cache_find(cli_comm_cache *cache, const cp_measurement *row,
                              const cp_comm **comm, const char **note, cp_error *err)
{
    const char *library = *row->library ? row->library : cache->library;
    size_t library_length = strlen(library);
    const platform_slot *loaded = NULL;
    comm_key key;

    memset(&key, 0, sizeof key);
    if (library_length >= sizeof key.library)
        return cp_fail(err, CP_ERR_INPUT,
                       "library: expected a version such as nccl-2.30.7, got '%.40s...'", library);

    cp_status status = find_platform(cache, row->platform, &loaded, err);
    if (status == CP_OK)
        status = cp_platform_profile(
            loaded->platform, *row->profile ? row->profile : cache->profile, &key.profile, err);
    if (status != CP_OK)
        return status;
    key.platform_serial = loaded->serial;
    key.shape = (cp_shape){row->nodes, row->ranks, row->groups};
    memcpy(key.library, library, library_length + 1);

    comm_slot *slot = &cache->comms[hash(&key) % COMM_SLOTS];
    if (!same_key(&slot->key, &key)) {
        cp_comm made;

        status = cp_comm_init(loaded->platform, key.profile, key.shape, library, &made, err);
        if (status != CP_OK)
            return status;
        *slot = (comm_slot){key, made, cli_library_note(&made, library)};
    }
    *comm = &slot->comm;
    *note = slot->note.text;
    return CP_OK;
}

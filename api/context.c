#include "api/context.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Only `next` and `users` change once it is in the cache, and only under the context's lock. */
typedef struct cp_cached_platform {
    struct cp_cached_platform *next;
    size_t users;

    uint64_t loaded_at;
    cp_status status;
    cp_error error;
    cp_platform *platform;
    cp_moe_fits *moe;
    cp_exchange_fits *exchanges;

    size_t variant_size;
    char key[]; /* the lease's variant, then the name */
} entry;

struct cp_context {
    cp_warnings warnings;
    pthread_mutex_t lock;
    entry *entries; /* the most recently used comes first */
    uint64_t loads;
    cp_error *heard; /* the warnings that are not to be repeated */
    size_t heard_count, heard_capacity;
};

cp_status cp_context_open(cp_warnings warnings, cp_context **context, cp_error *err)
{
    cp_context *made = calloc(1, sizeof *made);

    if (!made || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(made);
        return cp_out_of_memory(err);
    }
    made->warnings = warnings;
    *context = made;
    return CP_OK;
}

static void warn_once(void *user, const char *message)
{
    cp_context *context = user;
    size_t at = 0;

    (void)pthread_mutex_lock(&context->lock);
    while (at < context->heard_count && strcmp(context->heard[at].message, message) != 0)
        at++;
    const bool first = at == context->heard_count;

    if (first && CP_RESERVE(context->heard, context->heard_capacity, at + 1))
        cp_error_set(&context->heard[context->heard_count++], "%s", message);
    (void)pthread_mutex_unlock(&context->lock);
    if (first)
        cp_warn(&context->warnings, "%s", message);
}

cp_warnings cp_context_warnings_once(cp_context *context)
{
    return (cp_warnings){warn_once, context};
}

/* Frees the entries that are not in use, apart from those among the first `kept`. */
static void evict(cp_context *context, size_t kept)
{
    entry **link = &context->entries;

    for (size_t place = 0; *link; place++) {
        entry *at = *link;

        if (place < kept || at->users > 0) {
            link = &at->next;
            continue;
        }
        *link = at->next;
        cp_platform_free(at->platform);
        free(at->moe);
        free(at->exchanges);
        free(at);
    }
}

void cp_context_close(cp_context *context)
{
    if (!context)
        return;
    evict(context, 0);
    (void)pthread_mutex_destroy(&context->lock);
    free(context->heard);
    free(context);
}

const cp_warnings *cp_context_warnings(const cp_context *context)
{
    return &context->warnings;
}

void cp_warn_of_faults(const cp_warnings *warnings, const cp_platform *platform)
{
    if (cp_has_faults(&platform->hardware.faults))
        cp_warn(warnings,
                "the closed form ignores the faults of %s; 'collplan simulate' applies them",
                platform->name);
}

/* The variant is all that decides what a name loads as: the fits and the overrides. */
static cp_status describe_variant(cp_lease *lease, cp_error *err)
{
    if (cp_memstream_open(&lease->variant, err) != CP_OK)
        return CP_ERR_FAILED;
    if (lease->kind != CP_PLATFORM_ALONE)
        (void)fprintf(lease->variant.out, "%d %s", (int)lease->kind, lease->profile);
    for (size_t i = 0; i < lease->overrides.count; i++)
        (void)fprintf(lease->variant.out, "%c%s", '\0', lease->overrides.items[i]);
    return cp_memstream_close(&lease->variant, CP_OK, err);
}

cp_status cp_lease_open(cp_context *context, const cp_options *options, cp_lease_kind kind,
                        cp_lease *lease, cp_error *err)
{
    const char *profile = cp_option_text(options, "profile");

    *lease = (cp_lease){.context = context,
                        .overrides = options->overrides,
                        .kind = kind,
                        .profile = profile ? profile : ""};
    (void)pthread_mutex_lock(&context->lock);
    lease->opened_at = context->loads;
    (void)pthread_mutex_unlock(&context->lock);
    return describe_variant(lease, err);
}

void cp_lease_close(cp_lease *lease)
{
    if (lease->held) {
        (void)pthread_mutex_lock(&lease->context->lock);
        lease->held->users--;
        (void)pthread_mutex_unlock(&lease->context->lock);
    }
    free(lease->variant.text);
    *lease = (cp_lease){0};
}

static bool serves(const entry *at, const cp_lease *lease, const char *name)
{
    return at->variant_size == lease->variant.length &&
           strcmp(at->key + at->variant_size, name) == 0 &&
           memcmp(at->key, lease->variant.text, at->variant_size) == 0 &&
           (at->status == CP_OK || at->loaded_at > lease->opened_at);
}

/* Takes the entry out of the list, or returns NULL if there is none. */
static entry *unlink_entry(const cp_lease *lease, const char *name)
{
    for (entry **link = &lease->context->entries; *link; link = &(*link)->next) {
        entry *at = *link;

        if (serves(at, lease, name)) {
            *link = at->next;
            return at;
        }
    }
    return NULL;
}

/* Returns NULL only if memory is short. Any other failure is kept in the entry. */
static entry *load_entry(const cp_lease *lease, const char *name)
{
    const char *profile = *lease->profile ? lease->profile : NULL;
    const size_t name_size = strlen(name) + 1;
    entry *made = calloc(1, sizeof *made + lease->variant.length + name_size);

    if (!made)
        return NULL;
    made->loaded_at = ++lease->context->loads;
    made->variant_size = lease->variant.length;
    memcpy(made->key, lease->variant.text, lease->variant.length);
    memcpy(made->key + lease->variant.length, name, name_size);
    made->status =
        cp_platform_open(name, lease->overrides, cp_model_schema(), &made->platform, &made->error);
    if (made->status == CP_OK)
        made->platform->warnings = cp_context_warnings_once(lease->context);
    if (made->status == CP_OK && lease->kind != CP_PLATFORM_ALONE)
        made->status =
            cp_exchange_fits_load(made->platform, profile, &made->exchanges, &made->error);
    if (made->status != CP_OK || lease->kind != CP_PLATFORM_WITH_MOE)
        return made;
    made->moe = malloc(sizeof *made->moe);
    if (made->moe)
        made->status = cp_moe_fits_load(made->platform, profile, made->moe, &made->error);
    else
        made->status = cp_out_of_memory(&made->error);
    return made;
}

/* Moves the lease to the entry for name, and returns whether that had to be loaded. */
static bool move_lease(cp_lease *lease, const char *name)
{
    cp_context *context = lease->context;

    (void)pthread_mutex_lock(&context->lock);
    if (lease->held)
        lease->held->users--;

    entry *found = unlink_entry(lease, name);
    const bool loaded = !found;

    lease->held = found ? found : load_entry(lease, name);
    if (lease->held) {
        lease->held->users++;
        lease->held->next = context->entries;
        context->entries = lease->held;
    }
    if (loaded)
        evict(context, CP_CACHED_PLATFORMS);
    (void)pthread_mutex_unlock(&context->lock);
    return loaded;
}

cp_status cp_lease_take(cp_lease *lease, const char *name, cp_error *err)
{
    const bool loaded =
        (!lease->held || !serves(lease->held, lease, name)) && move_lease(lease, name);
    const entry *held = lease->held;

    lease->platform = NULL;
    lease->moe = NULL;
    lease->exchanges = NULL;
    if (!held)
        return cp_out_of_memory(err);
    if (held->status != CP_OK) {
        *err = held->error;
        return held->status;
    }
    /* The lock is not held here, so the caller's function may use the context. */
    if (loaded)
        cp_warn_of_faults(&lease->context->warnings, held->platform);
    lease->platform = held->platform;
    lease->moe = held->moe;
    lease->exchanges = held->exchanges;
    return CP_OK;
}

cp_status cp_lease_named(cp_context *context, const cp_options *options, cp_lease_kind kind,
                         cp_lease *lease, cp_error *err)
{
    cp_status status = cp_lease_open(context, options, kind, lease, err);

    if (status == CP_OK)
        status = cp_option_require(options, "platform", err);
    return status == CP_OK ? cp_lease_take(lease, cp_option_text(options, "platform"), err)
                           : status;
}

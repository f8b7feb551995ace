/* The context that requests run in. It hears their warnings, and it holds the one cache of loaded
 * platforms. Any number of threads may use a context at once. */
#ifndef COLLPLAN_API_CONTEXT_H
#define COLLPLAN_API_CONTEXT_H

#include "api/options.h"
#include "base/memstream.h"
#include "model/exchange/exchange.h"
#include "model/moe/fits.h"

/* The cache keeps this many platforms, besides those that are in use. */
#define CP_CACHED_PLATFORMS 64

typedef struct cp_context cp_context;

cp_status cp_context_open(cp_warnings warnings, cp_context **context, cp_error *err);

/* Every lease must have been closed. The context may be NULL. */
void cp_context_close(cp_context *context);

const cp_warnings *cp_context_warnings(const cp_context *context);

/* Hands a warning on only the first time that the context hears it. */
cp_warnings cp_context_warnings_once(cp_context *context);

/* Warns if the platform has faults, which only the simulator applies. */
void cp_warn_of_faults(const cp_warnings *warnings, const cp_platform *platform);

/* The fits are those that the option `profile` selects. */
typedef enum {
    CP_PLATFORM_ALONE,
    CP_PLATFORM_WITH_EXCHANGES,
    CP_PLATFORM_WITH_MOE /* and with the exchanges too */
} cp_lease_kind;

/* A request's hold on one cached platform at a time. The platform stays loaded until the lease
 * takes another or is closed. */
typedef struct {
    const cp_platform *platform;       /* NULL unless the last cp_lease_take() succeeded */
    const cp_moe_fits *moe;            /* the platform's MoE fits, if they were asked for */
    const cp_exchange_fits *exchanges; /* and its exchange fits */

    /* The rest is private. */
    cp_context *context;
    struct cp_cached_platform *held;
    cp_overrides overrides;
    cp_lease_kind kind;
    const char *profile; /* of the fits */
    cp_memstream variant;
    uint64_t opened_at;
} cp_lease;

/* The lease applies every `set` of the options to each platform that it takes, and it borrows
 * their text until the last cp_lease_take(). Whatever the outcome, the caller calls
 * cp_lease_close(), which also accepts a zeroed lease. */
cp_status cp_lease_open(cp_context *context, const cp_options *options, cp_lease_kind kind,
                        cp_lease *lease, cp_error *err);
void cp_lease_close(cp_lease *lease);

/* Finds or loads a built-in name, an alias or a path. A failure is remembered only by the leases
 * that were open when it happened, so a batch tries a bad name once and a later request tries it
 * again. */
cp_status cp_lease_take(cp_lease *lease, const char *name, cp_error *err);

/* Opens a lease on the platform that the option `platform`, which is required, names. */
cp_status cp_lease_named(cp_context *context, const cp_options *options, cp_lease_kind kind,
                         cp_lease *lease, cp_error *err);

#endif

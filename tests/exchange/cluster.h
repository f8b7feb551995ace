/* A platform with its exchange fits and one communicator, for the tests of this folder. */
#ifndef COLLPLAN_TESTS_EXCHANGE_CLUSTER_H
#define COLLPLAN_TESTS_EXCHANGE_CLUSTER_H

#include <stdlib.h>

#include "model/exchange/timings.h"
#include "tests/support/support.h"

typedef struct {
    cp_platform *platform;
    cp_exchange_fits *fits;
    cp_comm comm;
} test_cluster;

/* override is one KEY=VALUE, or NULL. */
static inline test_cluster open_cluster(const char *name, const char *override, int ranks)
{
    test_cluster c = {0};
    cp_error err;

    assert_ok(
        cp_platform_load(name, &override, override != NULL, cp_model_schema(), &c.platform, &err),
        &err);
    assert_ok(cp_exchange_fits_load(c.platform, NULL, &c.fits, &err), &err);
    assert_ok(cp_exchange_comm(c.platform, NULL, NULL, (cp_shape){0, ranks, 1}, &c.comm, &err),
              &err);
    return c;
}

static inline void close_cluster(test_cluster *c)
{
    free(c->fits);
    cp_platform_free(c->platform);
}

/* The dispatch of a layer like DeepSeek-V3's. */
static inline cp_exchange usual_exchange(cp_exchange_backend backend, double tokens)
{
    return (cp_exchange){.backend = backend,
                         .tokens = tokens,
                         .hidden = 7168,
                         .experts = 256,
                         .topk = 8,
                         .dtype = CP_FP8};
}

#endif

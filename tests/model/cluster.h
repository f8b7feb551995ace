/* A loaded platform and a communicator on it, for tests of predictions. */
#ifndef COLLPLAN_TESTS_MODEL_CLUSTER_H
#define COLLPLAN_TESTS_MODEL_CLUSTER_H

#include "base/units.h"
#include "model/predict.h"
#include "tests/support/support.h"

/* The arguments after the name are overrides. The platform lasts until the next call. */
#define LOAD(...) load_platform((const char *const[]){__VA_ARGS__, NULL})

static inline cp_platform *load_platform(const char *const *words)
{
    static cp_platform *platform;
    size_t overrides = 0;
    cp_error err;

    while (words[overrides + 1])
        overrides++;
    cp_platform_free(platform);
    platform = NULL;
    assert_ok(cp_platform_load(words[0], words + 1, overrides, cp_model_schema(), &platform, &err),
              &err);
    return platform;
}

static inline cp_comm comm_with(const cp_platform *platform, cp_shape shape, const char *library)
{
    cp_comm comm;
    cp_error err;

    assert_ok(cp_comm_init(platform, &platform->profiles[platform->default_profile], shape, library,
                           &comm, &err),
              &err);
    return comm;
}

static inline cp_comm comm_on(const cp_platform *platform, int nodes, int ranks)
{
    return comm_with(platform, (cp_shape){nodes, ranks, 1}, NULL);
}

static inline cp_query query_for(cp_collective collective, uint64_t bytes, const char *algorithm,
                                 const char *protocol)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_error err;

    assert_ok(cp_query_choose(algorithm, protocol, CP_PICK_BEST, &query, &err), &err);
    return query;
}

static inline cp_prediction answer(cp_comm comm, cp_query query)
{
    cp_prediction prediction;
    cp_error err;

    assert_ok(cp_predict(&comm, &query, &prediction, &err), &err);
    return prediction;
}

/* Why the query has no answer. It must have none. */
static inline const char *refusal(cp_comm comm, cp_query query)
{
    cp_prediction prediction;
    cp_error err;

    require(cp_predict(&comm, &query, &prediction, &err) == CP_ERR_INPUT);
    return test_format("%s", err.message);
}

#endif

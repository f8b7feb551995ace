/* Stored exchange profiles and timings load with the values that they state. */
#include <stdlib.h>

#include "model/exchange/calibrate/runs.h"
#include "tests/support/support.h"

static void exchange_files_keep_their_values(void **state)
{
    static const double values[] = {20, 0.25, 0.01, 5e3, 0.8, 0.02, 30e3, 0.1, 10e3, 1.5, 0.05,
                                    3,  1.25, 6,    0.5, 0.4, 0.9,  0.06, 2,   0.2,  5};
    const char *path = test_source_path("tests/compat/v1.1/exchange-profiles.yaml");
    const char *timings = test_source_path("tests/compat/v1.1/exchange-timings.csv");
    cp_platform *platform = NULL;
    cp_exchange_fits *fits = NULL;
    cp_exchange_runs runs = {0};
    cp_error err;

    (void)state;
    assert_ok(cp_platform_load(path, NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_exchange_fits_load(platform, NULL, &fits, &err), &err);
    const cp_exchange_fit *fit = &fits->of[CP_EXCHANGE_PPLX][CP_COMBINE][1];

    assert_true(fit->provenance == CP_RAN_HERE && fit->profile.rows == 24);
    assert_true(fit->profile.spans[CP_SPAN_TOKENS_WHEN_WIDEST].max == 64);
    assert_near(fit->profile.held_out_error.p90, 0.11, 1e-12);
    for (size_t i = 0; i < CP_COUNT(values); i++)
        assert_near(fit->profile.values[i], values[i], 1e-9);

    assert_ok(cp_exchange_runs_load(timings, platform, &runs, &err), &err);
    require(runs.count == 3);
    const cp_exchange *first = &runs.items[0].exchange;

    assert_true(runs.items[0].us == 480.5 && runs.items[0].key.networked && first->sms == 16);
    assert_true(first->routing == CP_ROUTING_RANDOM && first->nodes_per_token == 2);
    assert_int_equal(runs.items[1].exchange.routing, CP_ROUTING_BENCHMARK);
    free(runs.items);
    free(fits);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(exchange_files_keep_their_values)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

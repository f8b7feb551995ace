/* cp_calibrate_logs(), as a caller without a command line sees it. */
#include <string.h>

#include "model/calibrate/from_logs/from_logs.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static const cp_warnings silent;

static cp_platform *p5en(void)
{
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err), &err);
    return platform;
}

static void link_tests_set_the_latency_and_the_efficiency(void **state)
{
    (void)state;
    /* Two NICs of 200 Gb/s carry 50,000 bytes a microsecond, and 9 MB in 200 us is 90% of that. */
    cp_link_test tests[] = {
        {.file = "logs/latency.log", .kind = CP_LINK_PINGPONG, .points = {{8, 17}}, .count = 1},
        {.file = "rate.log", .kind = CP_LINK_STREAM, .points = {{9000000, 200}}, .count = 1}};
    const cp_logs logs = {.links = tests, .link_count = CP_COUNT(tests)};
    cp_platform *platform = p5en();
    cp_calibration_request request = {.platform = platform, .logs = &logs};
    cp_calibration_result *result = NULL;
    cp_error err;

    assert_int_equal(cp_calibrate_logs(&request, &silent, &result, &err), CP_ERR_INPUT);
    assert_contains(err.message, "pass link_nics");
    request.link_nics = 2;
    assert_ok(cp_calibrate_logs(&request, &silent, &result, &err), &err);
    assert_near(result->platform->hardware.network.latency, 17, 1e-9);
    assert_near(result->fit.profile.values[CP_NET_EFFICIENCY], 0.9, 1e-9);
    assert_int_equal(result->fitted_rows, 0);
    assert_string_equal(result->fit.profile.name, "calibrated");
    assert_string_equal(result->fit.profile.parent, "p5en:2026");
    assert_string_equal(result->fit.profile.fitted_to, "latency.log, rate.log");
    cp_calibration_result_free(result);
    cp_platform_free(platform);
}

static void the_name_chooses_the_rows_and_their_parent(void **state)
{
    (void)state;
    cp_measurement rows[24];
    const cp_logs logs = {.rows = {.rows = rows, .count = CP_COUNT(rows)}};
    cp_platform *platform = p5en();
    cp_calibration_request request = {.platform = platform, .logs = &logs};
    cp_calibration_result *result = NULL;
    cp_error err;

    for (unsigned i = 0; i < CP_COUNT(rows); i++)
        rows[i] = (cp_measurement){.platform = "p5en",
                                   .nodes = 2,
                                   .ranks = 16,
                                   .groups = 1,
                                   .collective = CP_ALLREDUCE,
                                   .algorithm = "ring",
                                   .protocol = "simple",
                                   .bytes = 1024ULL << i,
                                   .time_us = 200 + (double)(1024ULL << i) / 1e5,
                                   .library = "",
                                   .profile = i % 2 ? "2025.0" : "new",
                                   .source = i % 2 ? "odd" : "even",
                                   .file = "data/rows.csv",
                                   .line = i + 2};
    assert_int_equal(cp_calibrate_logs(&request, &silent, &result, &err), CP_ERR_INPUT);
    assert_contains(err.message, "rows.csv:3");
    assert_null(strstr(err.message, "--"));
    request.name = "2025";
    assert_ok(cp_calibrate_logs(&request, &silent, &result, &err), &err);
    assert_int_equal(result->fitted_rows, 12);
    assert_string_equal(result->fit.profile.parent, "p5en:2025");
    assert_string_equal(result->fit.profile.fitted_to, "rows.csv (odd)");
    cp_calibration_result_free(result);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(link_tests_set_the_latency_and_the_efficiency),
        cmocka_unit_test(the_name_chooses_the_rows_and_their_parent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

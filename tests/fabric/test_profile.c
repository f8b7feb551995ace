/* The profiler, on real runs. */
#include <jansson.h>
#include <string.h>

#include "tests/fabric/support/job.h"

static size_t phases_with(bool by_default, const char *setting)
{
    const test_job job = {2, {.provider = "shm", .profile = by_default}, .settings = {setting}};
    cp_runner *runner = job_start(&job);
    const cp_result *result = job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 64), 1);

    job_stop(runner);
    assert_int_equal(result->traffic_count > 0, result->outcome.phase_count > 0);
    return result->outcome.phase_count;
}

static void an_explicit_setting_beats_the_layer_above(void **state)
{
    (void)state;
    assert_int_equal(phases_with(false, NULL), 0);
    assert_int_equal(phases_with(true, NULL), 4);
    assert_int_equal(phases_with(true, "COLLPLAN_PROFILER=false"), 0);
    assert_int_equal(phases_with(false, "COLLPLAN_PROFILER=true"), 4);
}

static json_t *load(const char *path)
{
    json_error_t error;
    json_t *document = json_load_file(path, 0, &error);

    if (!document)
        test_fail("%s: %s", path, error.text);
    return document;
}

static double number(const json_t *object, const char *key)
{
    require(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static bool has(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));

    return value && strcmp(value, text) == 0;
}

/* In a ring all-reduce of 3 x 256 KiB, a rank sends 4 blocks to the next, each in 2 stripes. */
static void check_ring(const json_t *profile, int rank)
{
    const json_t *sent = json_object_get(profile, "sent");

    assert_near(number(profile, "samples"), 3, 0);
    assert_true(number(profile, "first_registration_us") > 0);
    assert_true(number(profile, "control_us") > 0 && number(profile, "data_us") > 0);
    assert_true(number(profile, "reduction_us") > 0);
    assert_int_equal(json_array_size(sent), 2);
    for (size_t rail = 0; rail < 2; rail++) {
        assert_near(number(json_array_get(sent, rail), "peer"), (rank + 1) % 3, 0);
        assert_near(number(json_array_get(sent, rail), "rail"), (double)rail, 0);
        assert_near(number(json_array_get(sent, rail), "bytes"), 4 * 131072, 0);
    }
}

static void check_trace(const json_t *events)
{
    int calls = 0, sends = 0, sums = 0, open = 0;
    double call_start_us = 0, call_end_us = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (has(event, "name", "allreduce")) {
            call_start_us = number(event, "ts");
            call_end_us = call_start_us + number(event, "dur");
            calls++;
        } else if (!has(event, "ph", "M")) {
            assert_true(number(event, "ts") >= call_start_us);
            assert_true(number(event, "ts") <= call_end_us + 1e-6);
        }
        sends += has(event, "name", "send") && has(event, "ph", "b");
        sums += has(event, "name", "reduce");
        open += has(event, "ph", "b") - has(event, "ph", "e");
    }
    /* Two cases on three ranks. */
    assert_int_equal(calls, 6);
    assert_int_equal(sends, 6 * 4);
    assert_int_equal(sums, 6 * 2);
    assert_int_equal(open, 0);
}

static void the_files_hold_every_rank(void **state)
{
    const char *json_path = test_scratch_path("p.json"), *trace_path = test_scratch_path("t.json");
    const test_job job = {3,
                          {.provider = "shm"},
                          .settings = {test_format("COLLPLAN_PROFILER_JSON=%s", json_path),
                                       test_format("COLLPLAN_PROFILER_TRACE=%s", trace_path),
                                       "COLLPLAN_PROFILER_EVERY=2",
                                       "COLLPLAN_FABRIC_INTERFACES=shm,shm"}};
    cp_runner *runner = job_start(&job);

    (void)state;
    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 3 * 262144), 5);
    job_try(runner, job_case(runner, CP_ALLREDUCE, "nvls", 120), 5);
    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 120), 5);
    job_stop(runner);

    json_t *profile = load(json_path), *trace = load(trace_path);
    const json_t *cases = json_object_get(profile, "cases"), *first = json_array_get(cases, 0);

    assert_int_equal(json_array_size(cases), 2);
    assert_true(has(first, "algorithm", "ring") && has(first, "type", "fp32"));
    for (int rank = 0; rank < 3; rank++)
        check_ring(json_array_get(json_object_get(first, "ranks"), (size_t)rank), rank);
    check_trace(json_object_get(trace, "traceEvents"));
    json_decref(trace);
    json_decref(profile);
}

static void a_bad_path_fails_before_any_case(void **state)
{
    const char *path = test_scratch_path("absent/p.json");
    const test_job job = {
        2, {.provider = "shm"}, .settings = {test_format("COLLPLAN_PROFILER_JSON=%s", path)}};
    cp_runner *runner = NULL;
    cp_error err;
    cp_status status = job_try_start(&job, &runner, &err);

    (void)state;
    assert_int_not_equal(status, CP_OK);
    assert_contains(err.message, path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_explicit_setting_beats_the_layer_above),
        cmocka_unit_test(the_files_hold_every_rank),
        cmocka_unit_test(a_bad_path_fails_before_any_case),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

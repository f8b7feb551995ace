/* The benchmark and the trial, called as a library, over the test double of a backend.
 *
 * The double's slower rank of two takes 2 us and 500 bytes a microsecond in its first run, and 10%
 * more in each later one. */
#include <string.h>

#include "exec/benchmark/results.h"
#include "exec/benchmark/trial.h"
#include "model/parameters.h"
#include "tests/run/support/job.h"

/* What the callbacks have seen. */
typedef struct {
    const char *events, *progress, *warnings;
    int cases, stop_after;
    double last_us;
} record;

static void note_progress(void *context, const char *text)
{
    record *seen = context;

    seen->progress = test_format("%s[%s]", seen->progress, text);
}

static void note_warning(void *context, const char *message)
{
    record *seen = context;

    seen->warnings = test_format("%s[%s]", seen->warnings, message);
}

static bool note_case(void *context, const cp_case_results *results)
{
    record *seen = context;

    seen->events = test_format("%s%s:%d ", seen->events, results->planned->series.text,
                               (int)results->result->call.bytes);
    seen->last_us = results->result->timing.median_us;
    return ++seen->cases != seen->stop_after;
}

static void note_series_end(void *context)
{
    record *seen = context;

    seen->events = test_format("%s| ", seen->events);
}

/* Asks for all-reduces of 500 and 1000 bytes on two ranks, in three runs each. */
static cp_benchmark_request request_for(const char *algorithm, record *seen)
{
    cp_benchmark_request request = {.backend_name = "fabric",
                                    .runner = {.ranks = 2, .job.timeout_us = 60e6},
                                    .sweep = {.collectives = CP_BIT(CP_ALLREDUCE),
                                              .min_bytes = 500,
                                              .max_bytes = 1000,
                                              .factor = 2,
                                              .element = CP_ELEMENT_FP32},
                                    .method = {.warmup = 1, .calls = 1, .runs = 3},
                                    .progress = {note_progress, seen},
                                    .warnings = {note_warning, seen}};
    cp_error err;

    *seen = (record){.events = "", .progress = "", .warnings = ""};
    assert_ok(cp_backend_load("fabric", CP_DOUBLES, &request.runner.backend, &err), &err);
    request.sweep.backend = request.runner.backend;
    assert_ok(cp_sweep_choose(algorithm, NULL, CP_CHANNELS_UNSET, &request.sweep, &err), &err);
    return request;
}

/* With a path, it resumes from that file and adds to it. */
static cp_status sweep(const cp_benchmark_request *request, const char *path, record *seen,
                       cp_error *err)
{
    const cp_benchmark_observer observer = {
        .on_case = note_case, .on_series_end = note_series_end, .context = seen};
    cp_results_file file = {.path = path};
    cp_benchmark benchmark;
    cp_status status = cp_benchmark_start(request, &benchmark, err);

    if (status == CP_OK)
        status = cp_benchmark_plan(&benchmark, err);
    if (status == CP_OK && path)
        status = cp_results_file_resume(&file, &benchmark, err);
    if (status == CP_OK)
        status = cp_benchmark_run(&benchmark, &observer, path ? &file : NULL, err);
    status = cp_results_file_close(&file, &request->warnings, status, err);
    return cp_benchmark_end(&benchmark, status, err);
}

static void callbacks_see_each_case_and_series(void **state)
{
    record seen;
    const cp_benchmark_request request = request_for("all", &seen);
    cp_error err;

    (void)state;
    assert_ok(sweep(&request, NULL, &seen, &err), &err);
    assert_string_equal(seen.events,
                        "ring/simple:500 ring/simple:1000 | tree/simple:500 tree/simple:1000 | ");
    assert_contains(seen.progress, "[][3 of 4: allreduce of 500 B with tree/simple][]");
    assert_string_equal(seen.warnings, "");
    assert_near(seen.last_us, (2 + 2) * 1.1, 1e-9);
}

static void a_stopped_sweep_resumes_where_it_left_off(void **state)
{
    const char *path = test_scratch_path("resumed.csv");
    record seen;
    cp_benchmark_request request = request_for("all", &seen);
    cp_error err;

    (void)state;
    seen.stop_after = 3;
    assert_ok(sweep(&request, path, &seen, &err), &err);
    assert_int_equal(seen.cases, 3);
    request = request_for("all", &seen);
    assert_ok(sweep(&request, path, &seen, &err), &err);
    assert_string_equal(seen.events, "tree/simple:1000 | ");
    assert_contains(test_read_file(path), "\nlocal,1,2,1,allreduce,ring,simple,0,500,3.3");
    assert_contains(test_read_file(path), "\nlocal,1,2,1,allreduce,tree,simple,0,1000,4.4");
}

static void a_refusal_is_warned_of_once(void **state)
{
    record seen;
    cp_benchmark_request request = request_for("ring", &seen);
    cp_error err;

    (void)state;
    request.runner.job.provider = "refuse";
    request.sweep.min_bytes = 1024;
    request.sweep.max_bytes = 4096;
    assert_int_equal(sweep(&request, NULL, &seen, &err), CP_ERR_INPUT);
    assert_string_equal(err.message, "every case was refused");
    assert_string_equal(seen.warnings, "[allreduce with ring was refused: it is too large]");
}

static void a_request_that_cannot_be_planned_is_an_error(void **state)
{
    record seen;
    cp_benchmark_request request = request_for("ring", &seen);
    cp_error err;

    (void)state;
    request.sweep.factor = 1;
    assert_int_equal(sweep(&request, NULL, &seen, &err), CP_ERR_INPUT);
    assert_contains(err.message, "at least double");
    request = request_for("best", &seen);
    request.backend_name = "cuda";
    assert_ok(cp_backend_load("cuda", CP_DOUBLES, &request.runner.backend, &err), &err);
    assert_int_equal(sweep(&request, NULL, &seen, &err), CP_ERR_INPUT);
    assert_string_equal(err.message, "predictions for the cuda backend need a platform");
}

static void a_trial_keeps_each_fastest_run_and_names_no_flag(void **state)
{
    record seen;
    cp_benchmark_request request = request_for("ring", &seen);
    cp_platform *platform = NULL;
    cp_benchmark benchmark;
    cp_trial trial;
    cp_error err;

    (void)state;
    assert_ok(cp_platform_open("p5", (cp_overrides){0}, cp_model_schema(), &platform, &err), &err);
    request.platform = platform;
    request.predicts = true;
    assert_ok(cp_benchmark_start(&request, &benchmark, &err), &err);
    assert_ok(cp_trial_run(&benchmark, &trial, &err), &err);
    require(trial.rows.count == 2);
    assert_near(trial.rows.rows[0].time_us, 2 + 1, 1e-9);
    assert_near(trial.rows.rows[1].time_us, 2 + 2, 1e-9);
    assert_contains(seen.warnings, "; without a platform, the machine is probed]");

    /* The runs spread by 0.2 / 1.1, which is 18%. */
    assert_contains(cp_trial_advice(&trial, 0.17).text, "in 2 of 2 cases");
    assert_contains(cp_trial_advice(&trial, 0.19).text, "; raise the tolerance");
    benchmark.request.runner.job.names.tolerance = "SLACK";
    assert_contains(cp_trial_advice(&trial, 0.19).text, "; raise SLACK");
    cp_trial_free(&trial);
    assert_ok(cp_benchmark_end(&benchmark, CP_OK, &err), &err);
    cp_platform_free(platform);
}

static void a_table_fails_only_for_a_loss_beyond_noise(void **state)
{
    cp_result results[] = {{.call.bytes = 8, .timing = {7, 8, 9}},
                           {.call = {.bytes = 8, .choice.table = true}, .timing = {9.5, 10, 11}}};
    cp_trial trial = {.results = results, .count = 2};
    cp_trial_gain gain;
    cp_error err;

    (void)state;
    assert_false(cp_trial_gain_of(&trial, &results[0], &gain));
    require(cp_trial_gain_of(&trial, &results[1], &gain));
    assert_near(gain.gain, -0.2, 1e-12);
    assert_ok(cp_trial_check_table(&trial, 0.21, &err), &err);
    assert_int_equal(cp_trial_check_table(&trial, 0.19, &err), CP_ERR_FAILED);
    assert_string_equal(err.message, "the table loses up to 20% against the default");

    results[1].timing.min_us = 8.5;
    assert_ok(cp_trial_check_table(&trial, 0, &err), &err);
    results[1].call.bytes = 16;
    assert_int_equal(cp_trial_check_table(&trial, 1, &err), CP_ERR_FAILED);
    assert_contains(err.message, "no size ran both");
}

/* The second sweep runs from start to end after the first has read the file. */
static void sweeps_that_share_a_file_keep_each_others_rows(void **state)
{
    const char *path = test_scratch_path("shared.csv");
    record seen;
    const cp_benchmark_request request = request_for("ring", &seen);
    const cp_benchmark_observer observer = {.on_case = note_case, .context = &seen};
    cp_results_file file = {.path = path};
    cp_benchmark benchmark;
    cp_error err;

    (void)state;
    use_doubles();
    assert_ok(cp_benchmark_start(&request, &benchmark, &err), &err);
    assert_ok(cp_benchmark_plan(&benchmark, &err), &err);
    assert_ok(cp_results_file_resume(&file, &benchmark, &err), &err);
    run_ok(test_format("run --backend fabric --algorithm tree -s 64 --resume -o %s", path));
    assert_ok(cp_benchmark_run(&benchmark, &observer, &file, &err), &err);
    assert_ok(cp_results_file_close(&file, &request.warnings, CP_OK, &err), &err);
    assert_ok(cp_benchmark_end(&benchmark, CP_OK, &err), &err);

    const char *rows = test_read_file(path);

    assert_int_equal(count_lines(rows), 1 + 3);
    assert_contains(line_of(rows, 1), ",tree,default,0,64,");
    assert_contains(line_of(rows, 3), ",ring,default,0,1000,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_see_each_case_and_series),
        cmocka_unit_test(a_stopped_sweep_resumes_where_it_left_off),
        cmocka_unit_test(a_refusal_is_warned_of_once),
        cmocka_unit_test(a_request_that_cannot_be_planned_is_an_error),
        cmocka_unit_test(a_trial_keeps_each_fastest_run_and_names_no_flag),
        cmocka_unit_test(a_table_fails_only_for_a_loss_beyond_noise),
        cmocka_unit_test(sweeps_that_share_a_file_keep_each_others_rows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

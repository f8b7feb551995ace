#include "hwdb/logs/screen.h"

#include <string.h>

#include "hwdb/logs/curves.h"
#include "tests/logs/fixture.h"

static const char *heard;

static void hear(void *context, const char *message)
{
    (void)context;
    heard = test_format("%s%s\n", heard, message);
}

/* Five sizes on 16 ranks. The third takes ten times as long as its neighbours. */
static const char *stalled_log(const char *name)
{
    const char *text = "";

    for (int i = 0; i < 5; i++)
        text = test_format("%s%s", text,
                           allreduce_row(1e8 * (1 + i), (i == 2 ? 1e4 : 1e3) * (1 + i), 16));
    return test_write_file(name, text);
}

static cp_status load(const char *first, const char *second, cp_screening screening, cp_logs *logs,
                      cp_error *err)
{
    const cp_log_options options = {.nodes = 2, .ranks = 16, .warnings = {hear, NULL}};

    heard = "";

    const cp_status status =
        cp_logs_load_files((const char *[]){first, second}, 2, &options, screening, logs, err);
    return status == CP_OK ? cp_logs_screen_rows(logs, screening, &options.warnings, err) : status;
}

static void stalls_are_ignored_named_or_dropped(void **state)
{
    (void)state;
    for (cp_screening screening = CP_SCREEN_NOTHING; screening <= CP_SCREEN_DROP; screening++) {
        const size_t each = screening == CP_SCREEN_DROP ? 4 : 5;
        cp_logs logs = {0};
        cp_error err;

        assert_ok(load(stalled_log("a.log"), stalled_log("b.log"), screening, &logs, &err), &err);
        assert_int_equal(strstr(heard, "b.log:3: stall at") != NULL,
                         screening != CP_SCREEN_NOTHING);
        assert_int_equal(logs.rows.count, 2 * each);
        require(logs.run_count == 2);
        assert_int_equal(logs.runs[0].row_count, each);
        assert_int_equal(logs.runs[1].first_row, each);
        cp_logs_free(&logs);
    }
}

static void a_file_without_results_fails_unless_the_caller_will_look(void **state)
{
    (void)state;
    const char *stopped = test_write_file("stopped.log", START HEADER);
    cp_logs logs = {0};
    cp_error err;

    assert_int_equal(load(stalled_log("a.log"), stopped, CP_SCREEN_WARN, &logs, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message, "stopped.log:1: the run has no results");
    cp_logs_free(&logs);
    assert_ok(load(stalled_log("a.log"), stopped, CP_SCREEN_NOTHING, &logs, &err), &err);
    assert_int_equal(logs.runs[1].state, CP_RUN_NO_RESULTS);
    cp_logs_free(&logs);
}

static void advice_names_no_flag_unless_the_caller_does(void **state)
{
    (void)state;
    const char *path = test_write_file("a.log", allreduce_row(1e9, 4000, 16));
    cp_log_options options = {0};
    cp_logs logs = {0};
    cp_error err;

    assert_int_equal(cp_logs_load(path, &options, &logs, &err), CP_ERR_INPUT);
    assert_contains(err.message, "pass the nodes option or the platform");
    options.names.nodes = "nodes=";
    assert_int_equal(cp_logs_load(path, &options, &logs, &err), CP_ERR_INPUT);
    assert_contains(err.message, "pass nodes= or the platform");
    cp_logs_free(&logs);
}

static void a_profile_saved_as_a_float_stays_on_its_curve(void **state)
{
    (void)state;
    const cp_measurement whole = {.profile = "2025"}, saved = {.profile = "2025.0"};
    const cp_measurement later = {.profile = "2025-b"};

    assert_int_equal(cp_measurement_order(&whole, &saved), 0);
    assert_true(cp_measurement_order(&whole, &later) < 0);
    assert_true(cp_measurement_order(&saved, &later) < 0);
    assert_true(cp_measurement_order(&later, &saved) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stalls_are_ignored_named_or_dropped),
        cmocka_unit_test(a_file_without_results_fails_unless_the_caller_will_look),
        cmocka_unit_test(advice_names_no_flag_unless_the_caller_does),
        cmocka_unit_test(a_profile_saved_as_a_float_stays_on_its_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

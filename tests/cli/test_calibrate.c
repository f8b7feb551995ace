/* `collplan calibrate`, from a file of measurements to a platform that predicts them. */
#include <unistd.h>

#include "tests/cli/support/program.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us,profile\n"

/* A ring on 16 ranks that takes 700 us plus 30/16 of its size at 200 GB/s. */
static double ring_us(double bytes)
{
    return 700 + bytes * 30 / 16 / 200000;
}

static const char *sweep(const char *platform, const char *profile)
{
    const char *text = "";

    for (unsigned long long bytes = 16; bytes <= 1ULL << 33; bytes *= 2)
        text = test_format("%s%s,2,16,allreduce,ring,simple,%llu,%.0f,%s\n", text, platform, bytes,
                           ring_us((double)bytes), profile);
    return text;
}

static const char *file_of(const char *rows)
{
    return test_write_file("rows.csv", test_format(HEADER "%s", rows));
}

static void one_sweep_gives_a_platform_that_predicts_it(void **state)
{
    (void)state;
    const char *made = test_scratch_path("mine.yaml");
    json_t *report = run_json(
        test_format("calibrate -p p5en %s -o %s", file_of(sweep("p5en.48xlarge", "")), made));
    json_t *answers = run_json(test_format(
        "predict -p %s -n 2 -c allreduce -s 3G --algorithm ring --protocol simple", made));
    const json_t *answer = json_array_get(answers, 0);
    const json_t *errors = json_object_get(report, "errors");

    assert_near(number_of(answer, "predicted_us") / ring_us(3.0 * (1 << 30)), 1, 0.1);
    assert_string_equal(text_of(answer, "basis"), "calibrated");
    assert_contains(test_read_file(made), "extends: p5en");
    assert_contains(
        text_of(row_with(json_object_get(report, "parameters"), "parameter", "pat.step"), "status"),
        "no row depends");
    require(number_of(row_with(errors, "of", "cross-validation"), "median_percent") <
            number_of(row_with(errors, "of", "parent"), "median_percent"));
    json_decref(answers);
    json_decref(report);
}

static void the_same_rows_give_the_same_file(void **state)
{
    (void)state;
    const char *made = test_scratch_path("same.yaml");
    const char *command = test_format("calibrate -p p5 %s -o %s", file_of(sweep("p5", "")), made);

    run_ok(command);
    const char *first = test_read_file(made);

    run_ok(command);
    assert_string_equal(test_read_file(made), first);
}

static void rows_of_two_software_stacks_are_not_mixed(void **state)
{
    (void)state;
    const char *rows = file_of(test_format("%s%s", sweep("p5en", "old"), sweep("p5en", "new")));
    const char *command =
        test_format("calibrate -p p5en %s -o %s", rows, test_scratch_path("two.yaml"));

    assert_refused(command, "rows.csv:32", "'old'", "'new'", "--name");
    outcome chosen = run(test_format("%s --name new", command));

    assert_int_equal(chosen.status, 0);
    assert_contains(chosen.err, "left out 30 rows");
}

static void bad_input_writes_nothing(void **state)
{
    (void)state;
    const char *made = test_scratch_path("never.yaml");
    const char *start = test_format("calibrate -p p5en -o %s", made);

    assert_refused(test_format("%s %s", start, file_of(sweep("p4d", ""))), "rows.csv:2", "'p5en'",
                   "'p4d'");
    assert_refused(test_format("%s %s", start, file_of("p5en,2,16,allreduce,pat,,8,9,\n")),
                   "rows.csv:2", "pat");
    assert_refused(test_format("%s %s", start, file_of("p5en,2,16,allreduce,,,8,9,\n")),
                   "at least 10");
    assert_refused(test_format("%s %s --parent p5:publishd", start, file_of(sweep("p5en", ""))),
                   "--parent", "'published'");
    assert_refused(test_format("%s %s --parent dgx-h100:vllm", start, file_of(sweep("p5en", ""))),
                   "dgx-h100:vllm", "tactics");
    assert_int_not_equal(access(made, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sweep_gives_a_platform_that_predicts_it),
        cmocka_unit_test(the_same_rows_give_the_same_file),
        cmocka_unit_test(rows_of_two_software_stacks_are_not_mixed),
        cmocka_unit_test(bad_input_writes_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Rules and settings, as the program's user meets them. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"

#define QUESTION "predict -p p5en -n 16 -c allreduce -s 1K"

static const char *ring_only(void)
{
    return test_write_file("ring.yaml", "format: 1\nrules:\n"
                                        "- {name: ring-only, when: {collective: allreduce},\n"
                                        "   pin: ring/simple, reason: a test, source: here}\n");
}

static double predicted(const char *arguments)
{
    json_t *rows = run_json(arguments);
    double us = number_of(json_array_get(rows, 0), "predicted_us");

    json_decref(rows);
    return us;
}

static void every_command_that_chooses_follows_the_rules(void **state)
{
    (void)state;
    assert_contains(run_ok(test_format(QUESTION " --rules %s", ring_only())), "ring/simple");
    assert_contains(run_ok(test_format("plan -p p5en -n 16 --rules %s", ring_only())),
                    "Rule ring-only (pin ring/simple): a test.");
    assert_contains(run_with_input(test_format("predict --batch - --rules %s", ring_only()),
                                   "platform,nodes,ranks,collective,bytes\np5en,2,16,allreduce,8\n")
                        .out,
                    ",8,ring,simple,");
}

static void a_forced_algorithm_beats_the_rules(void **state)
{
    (void)state;
    assert_contains(run_ok(test_format(QUESTION " --algorithm tree --rules %s", ring_only())),
                    "tree/");
}

static void explain_prices_each_rule(void **state)
{
    (void)state;
    json_t *result = run_json(test_format(QUESTION " --explain --rules %s", ring_only()));
    const json_t *rule = row_with(json_object_get(result, "rules"), "rule", "ring-only");
    double forced = predicted(QUESTION " --algorithm ring --protocol simple");

    assert_near(number_of(rule, "cost_us"), forced - predicted(QUESTION), 0.01 * forced);
    assert_string_equal(text_of(rule, "source"), "here");
    json_decref(result);
}

static void vars_says_where_each_value_came_from(void **state)
{
    (void)state;
    const char *config = test_write_file("config", "COLLPLAN_RULES=no-ll128\nCOLLPLAN_FORMAT=json");

    assert_int_equal(setenv("COLLPLAN_CONFIG", config, 1), 0);
    assert_int_equal(setenv("COLLPLAN_FORMAT", "csv", 1), 0);
    assert_contains(run_ok("vars"), test_format("COLLPLAN_RULES,no-ll128,%s:1,", config));
    assert_contains(run_ok("vars"), "COLLPLAN_FORMAT,csv,environment,");
    assert_contains(run_ok("vars --rules a --rules b"), "COLLPLAN_RULES,\"a,b\",flag,");
    assert_contains(run_ok("rules"), "\nno-ll128,");

    assert_int_equal(setenv("COLLPLAN_FROMAT", "csv", 1), 0);
    assert_contains(run(QUESTION).err, "did you mean COLLPLAN_FORMAT?");
    assert_int_equal(unsetenv("COLLPLAN_FROMAT"), 0);
    assert_int_equal(setenv("COLLPLAN_FORMAT", "xml", 1), 0);
    assert_refused(QUESTION, "environment: COLLPLAN_FORMAT", "'xml'");
    assert_int_equal(unsetenv("COLLPLAN_FORMAT") | unsetenv("COLLPLAN_CONFIG"), 0);
}

static void the_reference_page_is_current(void **state)
{
    (void)state;
    if (strcmp(run_ok("vars --reference"), test_read_file(test_source_path("docs/settings.md"))) !=
        0)
        test_fail("run: collplan vars --reference > docs/settings.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_that_chooses_follows_the_rules),
        cmocka_unit_test(a_forced_algorithm_beats_the_rules),
        cmocka_unit_test(explain_prices_each_rule),
        cmocka_unit_test(the_reference_page_is_current),
        cmocka_unit_test(vars_says_where_each_value_came_from),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

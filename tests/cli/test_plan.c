/* What `plan` prints. tests/policy checks the ranges themselves more widely. */
#include <string.h>

#include "tests/cli/support/program.h"

#define CLUSTER "-p p5en -n 16"
#define PAGE_WIDTH 120

static void the_table_covers_every_collective_and_fits_the_page(void **state)
{
    static const char *const collectives[] = {
        "allreduce", "allgather", "reducescatter", "broadcast", "reduce", "alltoall", "sendrecv"};
    const char *out = run_ok("plan " CLUSTER);

    (void)state;
    assert_contains(out, "p5en: 16 nodes, 128 ranks (8 per node), 1 group");
    for (size_t i = 0; i < CP_COUNT(collectives); i++)
        assert_contains(out, test_format("\n%s, from 1 B\n", collectives[i]));
    for (int i = 0; i < count_lines(out); i++)
        assert_in_range(strlen(line_of(out, i)), 0, PAGE_WIDTH);
}

static void check_end(const json_t *row, const char *size_key, const char *end)
{
    double bytes = number_of(row, size_key);
    const char *question = test_format("predict " CLUSTER " -c allreduce -s %.0f", bytes);
    /* Inside a tie the row's choice need not be the fastest, so there it is asked for by name. */
    const char *choice =
        test_format("--algorithm %s --protocol %s --channels %.0f", text_of(row, "algorithm"),
                    text_of(row, "protocol"), number_of(row, "channels"));
    bool tie = json_is_true(json_object_get(row, "tie"));
    json_t *ours = run_json(test_format("%s %s", question, tie ? choice : ""));
    json_t *theirs = run_json(test_format("%s --algorithm nccl", question));
    json_t *tuned = run_json(test_format("%s --algorithm default", question));
    const json_t *usual = json_array_get(tuned, 0);
    const json_t *best = json_array_get(ours, 0);
    const json_t *nccl = json_array_get(theirs, 0);
    double us = number_of(best, "predicted_us");
    /* All-reduce on n ranks moves 2 (n - 1) / n of the size; a byte per microsecond is 0.001 GB/s.
     */
    double bus = 2.0 * 127 / 128 * bytes / us / 1000;

    assert_string_equal(text_of(row, "algorithm"), text_of(best, "chosen_algorithm"));
    assert_string_equal(text_of(row, "protocol"), text_of(best, "chosen_protocol"));
    assert_near(number_of(row, "channels"), number_of(best, "chosen_channels"), 0);
    assert_string_equal(text_of(row, "nccl_algorithm"), text_of(nccl, "chosen_algorithm"));
    assert_string_equal(text_of(row, "nccl_protocol"), text_of(nccl, "chosen_protocol"));
    assert_near(number_of(row, test_format("%s_us", end)), us, 0);
    assert_near(number_of(row, test_format("%s_busbw_gb_per_s", end)), bus, 1e-5 * bus);
    assert_near(number_of(row, test_format("%s_gain_percent", end)),
                100 * (number_of(nccl, "predicted_us") / us - 1), 1e-3);
    assert_string_equal(text_of(row, "default_algorithm"), text_of(usual, "chosen_algorithm"));
    assert_string_equal(text_of(row, "default_protocol"), text_of(usual, "chosen_protocol"));
    assert_near(number_of(row, "default_channels"), number_of(usual, "chosen_channels"), 0);
    assert_near(number_of(row, test_format("%s_default_gain_percent", end)),
                100 * (number_of(usual, "predicted_us") / us - 1), 1e-3);
    json_decref(tuned);
    json_decref(ours);
    json_decref(theirs);
}

static void rows_tile_the_sizes_and_agree_with_predict(void **state)
{
    json_t *rows = run_json("plan " CLUSTER " -c allreduce -b 1000 -e 2T");
    double next = 1000;

    (void)state;
    assert_true(json_array_size(rows) >= 3);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);

        assert_near(number_of(row, "min_bytes"), next, 0);
        next = number_of(row, "max_bytes") + 1;
        check_end(row, "min_bytes", "first");
        check_end(row, "max_bytes", "last");
    }
    assert_near(next, 0x1p41 + 1, 0);
    json_decref(rows);
}

static void csv_has_stable_columns(void **state)
{
    (void)state;
    assert_string_equal(
        line_of(run_ok("plan " CLUSTER " --format csv"), 0),
        "platform,nodes,ranks,groups,collective,min_bytes,max_bytes,algorithm,protocol,channels,"
        "first_us,last_us,first_busbw_gb_per_s,last_busbw_gb_per_s,runner_up_algorithm,"
        "runner_up_protocol,runner_up_channels,runner_up_slower_percent,tie,nccl_algorithm,nccl_"
        "protocol,"
        "nccl_channels,first_gain_percent,last_gain_percent,basis,library,profile,note,"
        "default_algorithm,default_protocol,default_channels,first_default_gain_percent,"
        "last_default_gain_percent");
}

static void a_library_that_is_not_modelled_is_noted(void **state)
{
    (void)state;
    assert_contains(run("plan " CLUSTER " --library 2.27.5").out, "nccl-2.27.5 is not modelled");
}

static void a_neuron_plan_says_that_nothing_can_be_forced(void **state)
{
    const char *out = run_ok("plan -p trn2 -n 2");
    json_t *rows = run_json("plan -p trn2 -n 2");

    (void)state;
    assert_contains(out, "Neuron offers no way to force an algorithm");
    assert_null(strstr(out, "NCCL"));
    assert_null(strstr(out, "nccl"));
    assert_true(json_is_null(json_object_get(json_array_get(rows, 0), "nccl_algorithm")));
    json_decref(rows);
}

static void the_gain_over_the_default_needs_published_rules(void **state)
{
    json_t *rows = run_json("plan " CLUSTER " -c allreduce --set vendor_tuner.name=secret");

    (void)state;
    assert_true(json_is_null(json_object_get(json_array_get(rows, 0), "default_algorithm")));
    assert_true(
        json_is_null(json_object_get(json_array_get(rows, 0), "last_default_gain_percent")));
    json_decref(rows);
    assert_contains(run_ok("plan " CLUSTER), "Gain over it");
    assert_contains(run_ok("plan " CLUSTER " -c allreduce --format html"), "aws-ofi-nccl-1.21.1");
    assert_null(strstr(run_ok("plan -p dgx-h100 -n 16"), "Gain over it"));
}

static void one_rank_has_a_plan(void **state)
{
    (void)state;
    assert_contains(run_ok("plan -p p5en -n 1 -r 1"), "1 node, 1 rank ");
}

static void a_wide_plan_names_the_run_to_make(void **state)
{
    (void)state;
    const char *call = "plan -p p5en -n 16 -c allreduce";

    assert_contains(run(test_format("%s --set network.kind=roce", call)).out, "narrow");
    assert_null(strstr(run(call).out, "narrow"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_covers_every_collective_and_fits_the_page),
        cmocka_unit_test(rows_tile_the_sizes_and_agree_with_predict),
        cmocka_unit_test(csv_has_stable_columns),
        cmocka_unit_test(a_library_that_is_not_modelled_is_noted),
        cmocka_unit_test(a_neuron_plan_says_that_nothing_can_be_forced),
        cmocka_unit_test(the_gain_over_the_default_needs_published_rules),
        cmocka_unit_test(one_rank_has_a_plan),
        cmocka_unit_test(a_wide_plan_names_the_run_to_make),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

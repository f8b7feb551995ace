/* `whatif` against `predict`, which loads each changed platform from its YAML. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"

static double predicted(const char *arguments)
{
    json_t *rows = run_json(test_format("predict %s", arguments));
    double us = number_of(json_array_get(rows, 0), "predicted_us");

    json_decref(rows);
    return us;
}

static void assert_close(double got, double want)
{
    assert_near(got, want, 1e-4 * want);
}

static void set_changes_the_second_side_only(void **state)
{
    (void)state;
    json_t *answer = run_json("whatif -p p5en -n 4 -s 64M --set network.nics=4");
    const json_t *row = json_array_get(json_object_get(answer, "sizes"), 0);

    assert_close(number_of(row, "before_us"), predicted("-p p5en -n 4 -c allreduce -s 64M"));
    assert_close(number_of(row, "after_us"),
                 predicted("-p p5en -n 4 -c allreduce -s 64M --set network.nics=4"));
    assert_string_not_equal(text_of(row, "before_basis"), "datasheet");
    assert_string_equal(text_of(row, "after_basis"), "datasheet");
    json_decref(answer);
}

static void each_side_picks_afresh(void **state)
{
    (void)state;
    json_t *answer = run_json("whatif -p p5en -n 1 --set scale_up.reduces=false");
    const json_t *row = row_with(json_object_get(answer, "crossovers"), "algorithm", "nvls");

    assert_true(number_of(row, "before_min_bytes") > 0);
    assert_true(json_is_null(json_object_get(row, "after_min_bytes")));
    json_decref(answer);
}

static void a_capped_change_is_warned_of(void **state)
{
    (void)state;
    outcome result = run("whatif -p p6-b200 -n 16 --set network.bandwidth=800Gb/s");

    assert_int_equal(result.status, 0);
    assert_contains(result.err, "100 GB/s, is capped at 63 GB/s by host.pcie_bandwidth");
    assert_contains(result.out, "-> PCIe");
    result = run("whatif -p p6-b200 -n 16 -s 1G --set network.bandwidth=800Gb/s --format html");
    assert_contains(result.out, "is capped at 63 GB/s");
}

static void a_cap_is_noted_only_on_the_rate_that_it_caps(void **state)
{
    (void)state;
    outcome result = run("whatif -p p6-b200 -n 16 -s 1G --set network.bandwidth=800Gb/s "
                         "--sensitivity --format json");
    json_t *rows = json_loads(result.out, 0, NULL);

    assert_contains(text_of(row_with(rows, "key", "network.nics"), "note"), "host.pcie_bandwidth");
    assert_true(json_is_null(json_object_get(row_with(rows, "key", "network.latency"), "note")));
    json_decref(rows);
}

static void unlike_sides_are_warned_of(void **state)
{
    (void)state;
    outcome result = run("whatif -p p5en -n 2 -s 1M --against gb200-nvl72");

    assert_contains(result.err, "16 ranks against 8");
    assert_contains(result.err, "software");
    assert_string_equal(run("whatif -p p5en -n 2 -s 1M --set network.nics=8").err, "");
}

static void a_sweep_keeps_the_job_whatever_a_node_holds(void **state)
{
    (void)state;
    static const char job[] = "whatif -p p5en -n 16 --workload llama-3-70b-training";
    json_t *set = run_json(test_format("%s --set accelerator.count=16", job));
    json_t *swept = run_json(test_format("%s --sweep accelerator.count=16", job));
    json_t *grid = run_json(test_format("%s --sweep accelerator.count=16 --sweep nodes=8", job));
    double want = number_of(row_with(json_object_get(set, "groups"), "group", "total"), "speedup");

    assert_close(number_of(json_array_get(swept, 0), "speedup"), want);
    assert_close(number_of(json_array_get(grid, 0), "speedup"), want);
    json_decref(set);
    json_decref(swept);
    json_decref(grid);
    /* 70 billion weights in bf16 are 140 GB, and an H100 has 80. */
    assert_contains(run_ok("whatif -p p5 --workload tp8-decode --layout tp=1 --sweep nodes=1"),
                    "does not fit");
}

static void a_sweep_matches_set(void **state)
{
    (void)state;
    /* The kind of network decides several defaults, which must follow it. */
    json_t *rows =
        run_json("whatif -p dgx-h100 -s 1M --sweep network.kind=tcp,efa --sweep nodes=2,8");

    assert_int_equal(json_array_size(rows), 4);
    for (size_t i = 0; i < 4; i++)
        assert_close(number_of(json_array_get(rows, i), "time_us"),
                     predicted(test_format("-p dgx-h100 -c allreduce -s 1M -n %d --set "
                                           "network.kind=%s",
                                           i % 2 ? 8 : 2, i / 2 ? "efa" : "tcp")));
    json_decref(rows);

    outcome result = run("whatif -p p5en --workload llama-3-70b-training --sweep nodes=6,8");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "no answer at 1 point");
    assert_contains(result.out, "NVLink");
}

static void sensitivity_follows_the_size(void **state)
{
    (void)state;
    json_t *small = run_json("whatif -p p5en -n 64 -s 1K --sensitivity");
    json_t *large = run_json("whatif -p p5en -n 1 -s 1G -c allgather --sensitivity");

    assert_string_equal(text_of(json_array_get(small, 0), "key"), "network.latency");
    assert_string_equal(text_of(json_array_get(large, 0), "key"), "scale_up.bandwidth");
    assert_near(number_of(row_with(large, "key", "network.bandwidth"), "saved_percent"), 0, 0);
    json_decref(small);
    json_decref(large);
}

static void a_goal_is_the_least_value_or_none(void **state)
{
    (void)state;
    static const char call[] = "-p p5en -n 16 -c allreduce -s 1G";
    json_t *rows = run_json(test_format("whatif %s --goal network.bandwidth=20ms", call));
    double gbps = strtod(text_of(json_array_get(rows, 0), "needed_value"), NULL);

    assert_true(predicted(test_format("%s --set network.bandwidth=%gGb/s", call, gbps)) <= 20000);
    assert_true(predicted(test_format("%s --set network.bandwidth=%gGb/s", call, 0.99 * gbps)) >
                20000);
    json_decref(rows);
    /* Even NVLink alone needs 1 GiB / 450 GB/s = 2.4 ms. */
    assert_contains(run_ok(test_format("whatif %s --goal network.bandwidth=2ms", call)),
                    "none is enough");
}

static void groups_sit_where_their_stride_puts_them(void **state)
{
    (void)state;
    const char *path = test_write_file(
        "list.yaml", "name: ''\ncollectives:\n"
                     "- {group: a, collective: allreduce, size: 8M, count: 3, ranks: 4}\n"
                     "- {group: b, collective: allgather, size: 8M, stride: 4}\n"
                     "- {group: c, collective: allgather, size: 8M, ranks: 2, stride: 64}\n");
    json_t *answer = run_json(test_format("whatif -p p5en -n 16 --workload %s", path));
    double want = 3 * predicted("-p p5en -n 1 -r 4 --groups 2 -c allreduce -s 8M") +
                  predicted("-p p5en -n 16 -r 32 --groups 4 -c allgather -s 8M") +
                  predicted("-p p5en -n 2 -r 2 --groups 8 -c allgather -s 8M");

    assert_close(
        number_of(row_with(json_object_get(answer, "groups"), "group", "total"), "time_us"), want);
    json_decref(answer);
    assert_contains(run_ok(test_format("whatif -p p5en -n 16 --workload %s", path)), "Overlap");

    /* 32 nodes of 4 are two racks of 16, and ranks 64 apart are in different ones. */
    answer = run_json(test_format("whatif -p gb200-nvl72 -n 32 --workload %s", path));
    assert_close(number_of(row_with(json_object_get(answer, "groups"), "group", "c"), "time_us"),
                 predicted("-p gb200-nvl72 -n 2 -r 2 --groups 4 -c allgather -s 8M --set "
                           "scale_up.nodes=1"));
    json_decref(answer);
}

static void layouts_fit_and_are_in_order(void **state)
{
    (void)state;
    json_t *answer = run_json("whatif -p p5 -n 8 --workload llama-3-70b-training --rank-layouts");
    const json_t *rows = json_object_get(answer, "layouts");
    double previous = 0;

    assert_true(json_array_size(rows) > 10);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);

        assert_near(number_of(row, "tp") * number_of(row, "pp") * number_of(row, "dp"), 64, 0);
        assert_true(number_of(row, "state_bytes") <= 80.0 * (1 << 30));
        assert_true(number_of(row, "memory_bytes") <= 80.0 * (1 << 30));
        assert_true(number_of(row, "time_us") > 0);
        assert_true(number_of(row, "step_us") >= previous);
        previous = number_of(row, "step_us");
    }
    json_decref(answer);
}

static void bad_questions_are_refused(void **state)
{
    (void)state;
    assert_refused("whatif -p p5en -n 2", "--against");
    assert_refused("whatif -p p5en -n 2 --sweep network.bandwith=1Gb/s", "'network.bandwidth'");
    assert_refused("whatif -p p5en -n 2 --sweep network.bandwidth=400", "--sweep", "'400'");
    assert_refused("whatif -p p5en --sweep nodes=2 --sweep nodes=4", "twice");
    assert_refused("whatif -p p5en -n 2 --goal 1ms", "-s SIZE");
    assert_refused("whatif -p p5en -n 2 --workload tp8-decod", "'tp8-decode'");
    assert_refused("whatif -p p5en -n 2 --workload tp8-decode -s 1M", "--size", "--workload");
    assert_refused("whatif -p p5en -n 3 --workload tp8-decode --layout tp=3", "64 heads");
    assert_refused("whatif -p p5en -n 16 --workload deepseek-v3-training", "multiple of 1024");
    assert_refused("whatif -p p5en -n 2 --set nodes=4", "--sweep nodes=");
    assert_refused("whatif -p p5en -n 2 --workload tp8-decode --layout tp=8,fsdp=2", "training");
    assert_refused("whatif -p p5en -n 2 --workload llama-3-70b-training --layout dp=2,fsdp=16",
                   "hybrid");
}

/* NCCL has no CollNet on p5en, and a tuner cannot raise the channel count. */
static void a_table_steers_the_second_side(void **state)
{
    (void)state;
    const char *table = test_write_file("steer.table", "format: 1\n"
                                                       "allreduce per_node 8 nodes 4\n"
                                                       "  0..2M ring/ll:2\n"
                                                       "  2M..8M collnet_chain/simple tree/ll\n"
                                                       "  8M..32M ring/simple:64\n"
                                                       "  32M..max nccl\n"
                                                       "digest: 0000000000000000\n");
    const char *const cases[][2] = {
        {"-n 4 -c allreduce -s 1M", "ring --protocol ll --channels 2"},
        {"-n 4 -c allreduce -s 2M", "tree --protocol ll"},
        {"-n 4 -c allreduce -s 16M", "ring --protocol simple"},
        {"-n 4 -c allreduce -s 64M", "nccl"},
        {"-n 4 -c allgather -s 1M", "nccl"},
    };

    assert_int_equal(run(test_format("table check --reseal %s", table)).status, 0);
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *call = test_format("-p p5en %s", cases[i][0]);
        json_t *answer = run_json(test_format("whatif %s --table %s", call, table));
        const json_t *row = json_array_get(json_object_get(answer, "sizes"), 0);

        assert_close(number_of(row, "before_us"),
                     predicted(test_format("%s --algorithm default", call)));
        assert_close(number_of(row, "after_us"),
                     predicted(test_format("%s --algorithm %s", call, cases[i][1])));
        json_decref(answer);
    }

    const char *job = test_write_file(
        "steered.yaml", "collectives:\n  - {collective: allreduce, size: 1M, count: 3}\n");
    json_t *step =
        run_json(test_format("whatif -p p5en -n 4 --workload %s --table %s", job, table));

    assert_close(number_of(row_with(json_object_get(step, "groups"), "group", "total"), "after_us"),
                 3 * predicted(test_format("-p p5en %s --algorithm %s", cases[0][0], cases[0][1])));
    json_decref(step);
    assert_contains(run(test_format("whatif -p p5en -n 8 --table %s", table)).err,
                    "nothing for 8 nodes");
}

static void a_wide_side_names_the_run_to_make(void **state)
{
    (void)state;
    const char *call = "whatif -p p5en -n 16 -c allreduce -s 1G --set network.";

    assert_contains(run(test_format("%skind=roce", call)).out, "narrow");
    assert_null(strstr(run(test_format("%snics=8", call)).out, "narrow"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(set_changes_the_second_side_only),
        cmocka_unit_test(each_side_picks_afresh),
        cmocka_unit_test(a_capped_change_is_warned_of),
        cmocka_unit_test(a_cap_is_noted_only_on_the_rate_that_it_caps),
        cmocka_unit_test(unlike_sides_are_warned_of),
        cmocka_unit_test(a_sweep_keeps_the_job_whatever_a_node_holds),
        cmocka_unit_test(a_sweep_matches_set),
        cmocka_unit_test(sensitivity_follows_the_size),
        cmocka_unit_test(a_goal_is_the_least_value_or_none),
        cmocka_unit_test(groups_sit_where_their_stride_puts_them),
        cmocka_unit_test(layouts_fit_and_are_in_order),
        cmocka_unit_test(a_table_steers_the_second_side),
        cmocka_unit_test(bad_questions_are_refused),
        cmocka_unit_test(a_wide_side_names_the_run_to_make),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `collplan simulate`, and what other commands say of faults. */
#include <string.h>
#include <unistd.h>

#include "tests/cli/support/program.h"

#define RING "-p p5en -n 2 -c allreduce -s 64M --algorithm ring --protocol simple"

static void csv_has_the_columns_of_predict(void **state)
{
    (void)state;
    const char *simulated = run_ok("simulate " RING " --format csv");

    assert_string_equal(line_of(simulated, 0), line_of(run_ok("predict " RING " --format csv"), 0));
    assert_int_equal(count_lines(simulated), 2);
    assert_contains(line_of(simulated, 1), "simulated; the closed form gives");
}

static void a_files_fault_tops_the_busiest_links(void **state)
{
    (void)state;
    const char *path = test_write_file(
        "sick.yaml",
        "format: 1\nextends: p5en\nfaults: {node: 1, slow_nic: 5, slow_nic_share: 0.25}\n");
    const char *command =
        test_format("simulate -p %s -n 2 -c allreduce -s 1G --algorithm ring", path);
    json_t *result = run_json(command);
    const json_t *links = json_object_get(result, "links");
    const json_t *healthy = row_with(links, "link", "node 0, NIC 0, out");

    assert_contains(text_of(json_array_get(links, 0), "link"), "node 1, NIC 5");
    assert_near(number_of(json_array_get(links, 0), "busy_us") / number_of(healthy, "busy_us"), 4,
                0.01);
    json_decref(result);
    assert_contains(run_ok(command), "without faults");
    assert_null(strstr(run_ok(test_format("%s --set faults.slow_nic=none", command)), "faults"));
}

static void a_dead_second_nic_slows_alltoall(void **state)
{
    (void)state;
    const char *command = "simulate -p p5en -n 32 -c alltoall -s 64M";
    json_t *healthy = run_json(command);
    json_t *faulty = run_json(test_format("%s --set faults.dead_nic=1", command));
    const json_t *before = json_object_get(healthy, "run");

    /* Of a rank's 256 blocks 248 are for other nodes. Two NICs share them, or one has them all. */
    assert_near(number_of(json_array_get(json_object_get(healthy, "links"), 0), "bytes"),
                124 * 262144, 0);
    assert_near(
        number_of(json_array_get(json_object_get(healthy, "prediction"), 0), "predicted_us") /
            number_of(before, "closed_form_us"),
        1, 0.15);
    assert_near(number_of(json_object_get(faulty, "run"), "last_rank_us") /
                    number_of(before, "last_rank_us"),
                2, 0.15);
    json_decref(healthy);
    json_decref(faulty);
}

static void exact_runs_every_channel_of_a_long_call(void **state)
{
    (void)state;
    const char *command = "simulate -p p5en -n 47 -c allgather -s 1G --algorithm ring "
                          "--protocol simple --channels 16";

    assert_contains(run_ok(command), "16, all alike, so one was run");
    /* Each of 376 ranks sends 375 messages on each channel. */
    assert_contains(run(test_format("%s --exact", command)).out, "2256000");
}

static void the_closed_form_says_that_it_ignores_faults(void **state)
{
    (void)state;
    outcome predicted = run("predict " RING " --set faults.dead_nic=1");

    assert_int_equal(predicted.status, 0);
    assert_contains(predicted.err, "ignores the faults");
    assert_string_equal(predicted.out, run_ok("predict " RING));
    assert_contains(run("plan -p p5en -n 2 --set faults.straggler=0").err, "collplan simulate");
}

static void impossible_faults_are_refused(void **state)
{
    (void)state;
    assert_refused("simulate " RING " --set faults.slow_nic=16", "faults.slow_nic", "network.nics");
    assert_refused("simulate " RING " --set faults.degraded_link=8", "faults.degraded_link");
    assert_refused("simulate " RING " --set faults.straggler=16", "faults.straggler", "0 to 15");
    assert_refused("simulate " RING " --set faults.dead_nic=0 --set faults.node=2", "0 to 1");
    assert_refused("simulate " RING " --set faults.slow_nic_share=0.5", "faults.slow_nic as well");
    assert_refused("simulate " RING " --set faults.dead_nic=0 --set network.nics=1", "never end");
}

static void the_trace_has_every_message(void **state)
{
    (void)state;
    const char *path = test_scratch_path("trace.json");
    json_t *result = run_json(test_format("simulate " RING " --channels 1 --trace %s", path));
    json_t *trace = json_load_file(path, 0, NULL);
    const json_t *events = json_object_get(trace, "traceEvents");
    double bytes = 0;
    double last_us = 0;
    int open = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (strcmp(text_of(event, "ph"), "b") == 0) {
            bytes += number_of(json_object_get(event, "args"), "bytes");
            open++;
        } else if (strcmp(text_of(event, "ph"), "e") == 0) {
            last_us = number_of(event, "ts") > last_us ? number_of(event, "ts") : last_us;
            open--;
        }
    }
    assert_int_equal(open, 0);
    assert_near(bytes, 2.0 * 15 * 64 * 1048576, 0);
    assert_near(last_us / number_of(json_object_get(result, "run"), "last_rank_us"), 0.97, 0.03);
    json_decref(trace);
    json_decref(result);
}

static void runs_past_a_limit_are_refused(void **state)
{
    (void)state;
    const char *path = test_scratch_path("large.json");

    assert_refused("simulate -p p5en -n 8192 -c allreduce -s 1M", "32768", "collplan predict");
    assert_refused("simulate -p p5en -n 2048 -c allreduce -s 1G --algorithm ring", "steps",
                   "collplan predict");
    assert_refused("simulate -p p5en -n 512 -c alltoall -s 1M", "connections", "collplan predict");
    assert_refused("simulate -p p5en -n 1 -r 1 -c allreduce -s 1M", "one rank");
    assert_refused(
        test_format("simulate -p p5en -n 128 -c allreduce -s 1G --algorithm ring --trace %s", path),
        "too large to trace");
    assert_int_not_equal(access(path, F_OK), 0);
}

static void every_platform_can_be_simulated(void **state)
{
    (void)state;
    json_t *platforms = run_json("platforms");

    assert_true(json_array_size(platforms) > 10);
    for (size_t i = 0; i < json_array_size(platforms); i++) {
        const char *name = text_of(json_array_get(platforms, i), "name");
        outcome result = run(test_format("simulate -p %s -n 2 -c allreduce -s 1M", name));

        assert_int_equal(result.status, 0);
        assert_contains(result.out, "busiest links");
    }
    json_decref(platforms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_has_the_columns_of_predict),
        cmocka_unit_test(a_files_fault_tops_the_busiest_links),
        cmocka_unit_test(a_dead_second_nic_slows_alltoall),
        cmocka_unit_test(exact_runs_every_channel_of_a_long_call),
        cmocka_unit_test(the_closed_form_says_that_it_ignores_faults),
        cmocka_unit_test(impossible_faults_are_refused),
        cmocka_unit_test(the_trace_has_every_message),
        cmocka_unit_test(runs_past_a_limit_are_refused),
        cmocka_unit_test(every_platform_can_be_simulated),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

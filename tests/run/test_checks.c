/* The runner's checks, statistics and output, on a backend whose faults and times are known. */
#include <stdlib.h>
#include <string.h>

#include "tests/run/support/job.h"

#define RING "run --backend fabric --algorithm ring "

static const char *const types[] = {"fp32", "fp16", "bf16", "int32"};

static int set_up(void **state)
{
    (void)state;
    use_doubles();
    return 0;
}

static void reference_agrees_with_plain_arithmetic(void **state)
{
    (void)state;
    for (size_t i = 0; i < CP_COUNT(types); i++) {
        for (int in_place = 0; in_place < 2; in_place++) {
            json_t *rows =
                run_json(test_format(RING "-r 5 -c all -s 1234 --root 3 --runs 1 -d %s%s", types[i],
                                     in_place ? " --in-place" : ""));

            assert_int_equal(json_array_size(rows), 7);
            json_decref(rows);
        }
    }
}

/* bf16 holds integers up to 256, so here not every rank can add to every element. */
static void sums_stay_exact_with_many_ranks(void **state)
{
    (void)state;
    assert_contains(run_ok(RING "-r 70 -s 512 -d bf16 --runs 1 --format csv"), "local,1,70,");
}

static void every_fault_is_caught_in_every_type(void **state)
{
    static const struct {
        const char *fault, *count, *where;
    } faults[] = {
        {"omit", NULL, "on rank 1, output element 0 "},
        {"flip", "has 1 wrong", "on rank 1, output element"},
        {"scribble", "has 1 wrong", "on rank 1, input element 0 "},
        {"once", NULL, "(the poison)"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(faults) * CP_COUNT(types); i++) {
        size_t f = i / CP_COUNT(types);
        const char *type = types[i % CP_COUNT(types)];
        outcome result = run(test_format(RING "-r 3 -b 512 -e 1K --format csv --provider %s -d %s",
                                         faults[f].fault, type));
        const char *all = strstr(type, "16") ? "has 512 wrong" : "has 256 wrong";

        assert_int_equal(result.status, 1);
        assert_contains(result.err, "allreduce of 1 KiB with ring");
        assert_contains(result.err, faults[f].count ? faults[f].count : all);
        assert_contains(result.err, faults[f].where);
        assert_int_equal(count_lines(result.out), 2); /* the header, and 512 B */
    }
}

/* The slower of two ranks takes 2 x (1 + 1) us, times 1, 1.1, 1.2, 1.3 and 1.4. */
static void statistics_are_of_the_slowest_rank(void **state)
{
    json_t *rows = run_json(RING "-r 2 -s 1000 --iters 3");
    const json_t *row = json_array_get(rows, 0);

    (void)state;
    assert_near(number_of(row, "min_us"), 4, 1e-6);
    assert_near(number_of(row, "time_us"), 4.8, 1e-6);
    assert_near(number_of(row, "spread_percent"), 100 * 1.6 / 4.8, 1e-3);
    assert_near(number_of(row, "calls"), 3, 0);
    json_decref(rows);

    rows = run_json(RING "-r 2 -s 1000 --runs 4");
    assert_near(number_of(json_array_get(rows, 0), "time_us"), 4.6, 1e-6);
    json_decref(rows);
}

/* 4 x (1 + 4) x 1.2 = 24 us. 4000 B in that time is 0.17 GB/s, and 3/4 of it crosses the bus. */
static void table_has_the_columns_of_nccl_tests(void **state)
{
    const char *table = run_ok(RING "-r 4 -c allgather -s 4010");

    (void)state;
    assert_contains(table, "# Collective test starting: all_gather_perf\n");
    assert_contains(table, "\n        4000           250     float    none      -1    24.00    0.17"
                           "    0.12       0    24.00    0.17    0.12       0\n");
    assert_contains(table, "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 0.125\n");
    assert_contains(table, "20 us       24 us    33.3%");
}

static void wrong_results_show_in_the_table_without_a_time(void **state)
{
    outcome result = run(RING "-s 1K --provider flip");

    (void)state;
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "N/A     N/A     N/A       1");
    assert_contains(result.out, "# Out of bounds values : 2 FAILED");
}

static void refusals_are_never_timings(void **state)
{
    outcome some = run(RING "-b 512 -e 4K --provider refuse --format csv");
    outcome all = run(RING "-s 4K --provider refuse");

    (void)state;
    assert_int_equal(some.status, 0);
    assert_int_equal(count_lines(some.out), 2);
    assert_int_equal(count_lines(some.err), 1);
    assert_contains(some.err, "allreduce with ring was refused: it is too large");
    assert_int_equal(all.status, 2);
    assert_string_equal(all.out, "");
}

static void a_sweep_resumes_where_it_stopped(void **state)
{
    const char *path = test_scratch_path("sweep.csv");
    const char *sweep = test_format(RING "-b 256 -e 2K --format csv --resume -o %s", path);

    (void)state;
    assert_int_equal(run(test_format("%s --provider kill", sweep)).status, 1);
    const char *before = test_read_file(path);

    assert_int_equal(count_lines(before), 3);
    assert_int_equal(count_lines(run_ok(sweep)), 3);
    assert_int_equal(count_lines(run_ok(sweep)), 1);
    assert_int_equal(count_lines(test_read_file(path)), 5);
    assert_memory_equal(test_read_file(path), before, strlen(before));
    assert_int_equal(count_lines(run_ok(test_format("%s -d bf16", sweep))), 5);
}

static void resuming_leaves_another_file_alone(void **state)
{
    const char *text = "platform,nodes,ranks,collective,bytes,time_us\np5,1,8,allreduce,8,9\n";
    const char *path = test_write_file("other.csv", text);

    (void)state;
    assert_refused(test_format(RING "--resume -o %s", path), "other.csv:1", "columns");
    assert_string_equal(test_read_file(path), text);
}

static void ranks_can_be_threads_and_default_to_the_gpus(void **state)
{
    const char *table = run_ok("run --backend cuda -s 1K");

    (void)state;
    assert_int_equal(pid_of_rank(table, 0), pid_of_rank(table, 2));
    assert_null(strstr(table, "Rank  3"));
    assert_contains(table, "ring/simple/1");
    assert_int_equal(run("run --backend cuda --provider absent").status, 3);
    assert_int_equal(run("run --backend nccl").status, 3);
}

static void times_from_a_shared_gpu_cannot_calibrate(void **state)
{
    const char *path = test_scratch_path("shared.csv");

    (void)state;
    assert_contains(run(test_format("run --backend cuda -p p5 -r 4 -e 1K -o %s", path)).err,
                    "ranks share a GPU");
    assert_refused(test_format("calibrate -p p5 %s -o %s", path, test_scratch_path("fit.yaml")),
                   "shared.csv:2", "a GPU for each rank");
}

static void bad_options_are_explained(void **state)
{
    (void)state;
    assert_refused("run", "--backend");
    assert_refused("run --backend fabirc", "fabric");
    assert_refused("run --backend fabric --algorithm rnig", "'ring'");
    assert_refused(RING "-n 20", "--iters");
    assert_refused(RING "-o sum", "operation");
    assert_refused(RING "-b 2M -e 1M", "2 MiB to 1 MiB");
    assert_refused(RING "-f 1", "--stepfactor");
    assert_refused(RING "-d double", "--datatype");
    assert_refused(RING "-r 4 -c allgather -s 8", "too small");
    assert_refused(RING "-r 257", "1 to 256");
    assert_refused(RING "--root 2", "0 to 1");
    assert_refused(RING "--timeout 5", "--timeout");
    assert_refused(RING "--netns no-such-namespace-", "no-such-namespace-");
    assert_refused("run --backend cuda --algorithm best", "-p");
    assert_refused("run --probe -r 1", "two ranks");
}

static void sweeps_may_resume_into_one_file_at_once(void **state)
{
    const char *path = test_scratch_path("together.csv");
    const char *script = test_write_file(
        "together.sh",
        "for size in 1 2 3 4 5 6; do \"$@\" -b ${size}00 -e ${size}000 -f 10 & done\n"
        "wait\n");

    (void)state;
    job_finish(job_start(test_format("sh %s", script), test_format(RING "--resume -o %s", path)));
    assert_int_equal(count_lines(test_read_file(path)), 1 + 6 * 2);
}

static void a_row_that_names_no_fabric_resumes_on_any(void **state)
{
    const char *sweep =
        test_format(RING "--format csv --resume -o %s", test_scratch_path("fabrics.csv"));

    (void)state;
    run_ok(test_format("%s -s 8", sweep));
    assert_int_equal(count_lines(run_ok(test_format("%s -b 8 -e 16 --provider direct", sweep))),
                     1 + 1);
    assert_contains(run_ok(test_format("%s -b 8 -e 16", sweep)), ",16,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_agrees_with_plain_arithmetic),
        cmocka_unit_test(sums_stay_exact_with_many_ranks),
        cmocka_unit_test(every_fault_is_caught_in_every_type),
        cmocka_unit_test(statistics_are_of_the_slowest_rank),
        cmocka_unit_test(table_has_the_columns_of_nccl_tests),
        cmocka_unit_test(wrong_results_show_in_the_table_without_a_time),
        cmocka_unit_test(refusals_are_never_timings),
        cmocka_unit_test(a_sweep_resumes_where_it_stopped),
        cmocka_unit_test(resuming_leaves_another_file_alone),
        cmocka_unit_test(ranks_can_be_threads_and_default_to_the_gpus),
        cmocka_unit_test(times_from_a_shared_gpu_cannot_calibrate),
        cmocka_unit_test(bad_options_are_explained),
        cmocka_unit_test(sweeps_may_resume_into_one_file_at_once),
        cmocka_unit_test(a_row_that_names_no_fabric_resumes_on_any),
    };

    return cmocka_run_group_tests(tests, set_up, NULL);
}

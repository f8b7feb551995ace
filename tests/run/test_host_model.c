/* The probe, the host runtime's costs, and `verify --backend`. */
#include <stdlib.h>
#include <string.h>

#include "tests/run/support/job.h"

/* 10 us a message and 1000 bytes a microsecond between nodes; 1 us and 5000 within one. Sums and
 * copies keep their initial 10000. */
static const char cluster[] = "format: 1\nruntime: {kind: host}\naccelerator: {count: 2, sm: 0}\n"
                              "scale_up: {kind: switch, bandwidth: 5 GB/s}\n"
                              "network: {kind: tcp, nics: 2, bandwidth: 1 GB/s, latency: 10 us}\n"
                              "profiles: {plain: {fitted: {host.latency: 1 us}}}\n";

static double predict(const char *platform, const char *question)
{
    json_t *answer = run_json(test_format("predict -p %s %s", platform, question));
    double us =
        number_of(json_is_array(answer) ? json_array_get(answer, 0) : answer, "predicted_us");

    json_decref(answer);
    return us;
}

static void costs_match_their_step_counts(void **state)
{
    /* Each further message of a round adds half a latency. */
    static const struct {
        const char *question;
        double us;
    } cases[] = {
        {"-r 4 -c allreduce --algorithm ring", 6 * (10 + 100) + 3 * 10},
        {"-r 4 -c allreduce --algorithm rdh", 2 * (2 * 10 + 200 + 100) + 30},
        {"-r 4 -c allreduce --algorithm mesh", 2 * (20 + 300) + 30},
        {"-r 4 -c allreduce --algorithm single_step_mesh", 20 + 1200 + 120},
        /* Two leaves, their parent, and the root above it: there and back. */
        {"-r 4 -c allreduce --algorithm tree", 2 * (15 + 800 + 10 + 400) + 120},
        {"-r 4 -c allgather --algorithm pat", 10 + 100 + 15 + 200 + 10},
        {"-r 4 -c reducescatter --algorithm ring", 3 * (10 + 100 + 10)},
        {"-r 4 -c broadcast", 2 * (10 + 400)},
        {"-r 4 -c alltoall", 20 + 300 + 10},
        {"-r 4 -c sendrecv", 10 + 400},
        /* Halves within a node, then eighths round the nodes. */
        {"-r 8 -c allreduce --algorithm hier_ring", 2 * (1 + 40) + 20 + 6 * (10 + 50) + 3 * 5},
    };
    const char *platform = test_write_file("cluster.yaml", cluster);

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_near(predict(platform, test_format("-n 4 -s 400000 %s", cases[i].question)),
                    cases[i].us, 0.01);
}

/* The double's slower rank takes 2 us and 500 bytes a microsecond, and it sums 4000. */
static void a_probe_gives_a_platform_that_predicts(void **state)
{
    const char *platform = test_scratch_path("probed.yaml");

    (void)state;
    use_doubles();
    run_ok(test_format("run --probe -o %s", platform));
    assert_near(predict(platform, "-n 1 -c allreduce -s 1000000 --algorithm ring"),
                2 * (2 + 1000) + 125, 1);
    assert_near(predict(platform, "-n 1 -c allreduce -s 1000000 --algorithm ring "
                                  "--set scale_up.bandwidth=1GB/s"),
                2 * (2 + 500) + 125, 1);
    run_ok(test_format("plan -p %s -n 1", platform));
}

static void best_runs_what_the_model_picks_among_the_backends_choices(void **state)
{
    (void)state;
    use_doubles();
    json_t *rows = run_json(test_format("run --backend fabric -p %s -s 64K -r 2",
                                        test_write_file("cluster.yaml", cluster)));

    /* The double lacks single_step_mesh, and its tree would move twice the ring's bytes. */
    assert_string_equal(text_of(json_array_get(rows, 0), "algorithm"), "ring");
    json_decref(rows);
}

/* The double's fastest sendrecv is that of such a link; its median is 20% slower. */
static void verify_passes_and_fails_by_the_fastest_run(void **state)
{
    const char *command = test_format("verify --backend fabric -c sendrecv -b 8K -e 64K -p %s "
                                      "--set parameters.host.latency=2us --tolerance 1%% "
                                      "--set scale_up.bandwidth=",
                                      test_write_file("cluster.yaml", cluster));

    (void)state;
    use_doubles();
    assert_int_equal(run(test_format("%s500MB/s", command)).status, 0);
    outcome unsteady = run(test_format("%s600MB/s", command));
    outcome steady = run(test_format("%s600MB/s --runs 1", command));

    assert_int_equal(unsteady.status, 1);
    assert_contains(unsteady.err, "in 2 of 2 cases the timings differed");
    assert_int_equal(steady.status, 1);
    assert_contains(steady.err, "over shared memory");
    assert_refused("verify -p p5 --iters 3 a.log", "--backend");
    assert_refused("verify --backend fabric a.log", "no files");
    assert_refused("verify --backend cuda", "-p");
}

static void verify_reports_the_sizes_before_a_failure(void **state)
{
    (void)state;
    use_doubles();
    outcome result = run(test_format("verify --backend fabric --provider kill --format csv -p %s",
                                     test_write_file("cluster.yaml", cluster)));

    assert_int_equal(result.status, 1);
    assert_contains(result.err, "rank 1 was killed");
    assert_int_equal(count_lines(result.out), 4); /* the header, 8, 64 and 512 B */
}

static void verify_shows_a_tables_gain(void **state)
{
    (void)state;
    use_doubles();
    json_t *report = run_json("verify --backend cuda --table any -s 1000");
    const json_t *row = json_array_get(json_object_get(report, "gains"), 0);

    assert_near(number_of(row, "gain_percent"), 100, 1e-3);
    assert_true(json_is_true(json_object_get(row, "beyond_noise")));
    json_decref(report);
}

static size_t profile_rows_of_real_verify(const char *platform)
{
    json_t *report = rows_of(run(test_format(
        "verify --backend fabric --provider shm -s 64K --runs 1 --tolerance 1e9%% --format json %s",
        platform)));
    const json_t *profile = json_object_get(report, "profile");
    size_t rows = json_array_size(profile);

    if (rows > 0) {
        const json_t *ring = row_with(profile, "ran", "ring/simple/1");
        const json_t *sent = row_with(json_object_get(report, "traffic"), "ran", "ring/simple/1");

        assert_true(number_of(ring, "data_us") > 0 && number_of(ring, "model_messages_us") > 0);
        assert_near(number_of(sent, "sent_bytes"), 65536, 0); /* two halves */
    }
    json_decref(report);
    return rows;
}

static void verify_probes_and_profiles_unless_told_not_to(void **state)
{
    (void)state;
    use_module("fabric");
    assert_true(profile_rows_of_real_verify("") >= 5);
    require(setenv("COLLPLAN_PROFILER", "false", 1) == 0);
    size_t rows =
        profile_rows_of_real_verify(test_format("-p %s", test_write_file("cluster.yaml", cluster)));

    require(unsetenv("COLLPLAN_PROFILER") == 0);
    assert_int_equal(rows, 0);
}

/* With one run there is no spread, so only the wait for a CPU shows the other work. */
static void verify_retries_on_a_busy_machine(void **state)
{
    const char *command =
        test_format("verify --backend fabric -c sendrecv -b 8K -e 64K --runs 1 -p %s "
                    "--set parameters.host.latency=2us --set scale_up.bandwidth=500MB/s",
                    test_write_file("cluster.yaml", cluster));

    (void)state;
    use_doubles();
    const outcome burst = run(test_format("%s --provider burst", command));
    const outcome busy = run(test_format("%s --provider busy", command));
    const outcome json = run(test_format("%s --provider busy --format json", command));
    const outcome wrong = run(test_format("%s --set parameters.host.latency=1ms", command));

    assert_int_equal(burst.status, 0);
    assert_contains(burst.err, "attempt 2 of 3");
    assert_int_equal(busy.status, 1);
    assert_contains(busy.err, "could not tell in 3 attempts");
    assert_contains(busy.out, "cannot tell");
    assert_contains(json.out, "\"inconclusive\": true");
    assert_int_equal(wrong.status, 1);
    assert_contains(wrong.out, "fail: faster");
    assert_null(strstr(wrong.err, "attempt"));
}

static void a_probe_tells_local_peers_from_remote_ones(void **state)
{
    const char *namespaces = test_format("'%s'", test_source_path("tests/cluster/namespaces"));
    const char *platform = test_scratch_path("two-links.yaml");

    (void)state;
    use_doubles();
    need_command(test_format("%s true", namespaces), "network namespaces cannot be made here");
    assert_int_equal(
        job_finish(job_start(namespaces,
                             test_format("run --probe --netns node -n 2 -r 4 -o %s", platform)))
            .status,
        0);
    /* Halves within a node and quarters between the nodes, each there and back, and their sums. A
     * node's two ranks share its NIC. */
    assert_near(predict(platform, "-n 2 -c allreduce -s 400000 --algorithm hier_ring"),
                2 * (5 + 100) + 50 + 2 * (20 + 2 * 100) + 25, 1);
    assert_refused("run --probe --netns node -n 2 -r 3", "3 ranks", "2 namespaces");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_match_their_step_counts),
        cmocka_unit_test(a_probe_gives_a_platform_that_predicts),
        cmocka_unit_test(best_runs_what_the_model_picks_among_the_backends_choices),
        cmocka_unit_test(verify_passes_and_fails_by_the_fastest_run),
        cmocka_unit_test(verify_reports_the_sizes_before_a_failure),
        cmocka_unit_test(verify_shows_a_tables_gain),
        cmocka_unit_test(verify_probes_and_profiles_unless_told_not_to),
        cmocka_unit_test(verify_retries_on_a_busy_machine),
        cmocka_unit_test(a_probe_tells_local_peers_from_remote_ones),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

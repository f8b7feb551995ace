/* The fabric backend between real processes. Exit status 0 means that every result was checked. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tests/run/support/job.h"

#define EVERYTHING "run --backend fabric -c all --algorithm all " BRIEFLY
/* One size is eager and the other is not, and neither divides evenly. */
#define TWO_SIZES "-b 1100 -e 44000 -f 40 "
#define BRIEFLY "-w 0 --iters 1 --runs 1 --format json "

static void assert_everything_ran(outcome result, int ranks, int nodes)
{
    static const char *const collectives[] = {
        "allreduce", "allgather", "reducescatter", "broadcast", "reduce", "alltoall", "sendrecv"};
    static const char *const algorithms[] = {"ring", "tree", "rdh", "pat", "mesh", "p2p"};
    json_t *rows = rows_of(result);

    assert_null(strstr(result.err, "refused"));
    for (size_t i = 0; i < CP_COUNT(collectives); i++)
        assert_near(number_of(row_with(rows, "collective", collectives[i]), "ranks"), ranks, 0);
    for (size_t i = 0; i < CP_COUNT(algorithms); i++)
        assert_near(number_of(row_with(rows, "algorithm", algorithms[i]), "nodes"), nodes, 0);
    json_decref(rows);
}

static void sweep_rank_counts(const char *provider, bool networked)
{
    static const struct {
        int ranks;
        const char *wrapper, *options;
    } jobs[] = {
        {2, "", TWO_SIZES "-d fp32"},
        {3, "", TWO_SIZES "-d fp16 --in-place"},
        {4, "", TWO_SIZES "-d int32"},
        {8, "env COLLPLAN_FABRIC_EAGER_LIMIT=1K", "-b 1010 -e 10100 -f 10 -d bf16 --root 5"}};

    use_module("fabric");
    for (size_t i = 0; i < CP_COUNT(jobs); i++) {
        pid_t job =
            job_start(jobs[i].wrapper, test_format(EVERYTHING "--provider %s -r %d %s", provider,
                                                   jobs[i].ranks, jobs[i].options));

        assert_everything_ran(job_finish(job), jobs[i].ranks, networked ? jobs[i].ranks : 1);
    }
}

static void on_shared_memory(void **state)
{
    (void)state;
    sweep_rank_counts("shm", false);
}

static void on_loopback_tcp(void **state)
{
    (void)state;
    sweep_rank_counts("tcp", true);
}

static void efa_is_never_replaced_in_silence(void **state)
{
    (void)state;
    use_module("fabric");
    need_command("test ! -d /sys/module/efa", "this machine has EFA");
    outcome result = run("run --backend fabric --provider efa");

    assert_int_equal(result.status, 3);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "shm");
}

static void gpu_protocols_are_refused_by_name(void **state)
{
    (void)state;
    use_module("fabric");
    assert_refused("run --backend fabric --protocol ll", "GPU protocols");
    assert_refused("run --backend fabric --algorithm ring --protocol ll128", "GPU protocols");
    assert_refused("verify --backend fabric --protocol ll", "GPU protocols");
}

static const char *mpirun(void)
{
    use_module("fabric");
    use_module("pmix");
    const char *command = test_format("'%s'", test_source_path("tests/cluster/mpirun"));

    need_command(test_format("%s --version", command), "Open MPI is not installed");
    return test_format("%s -n 3", command);
}

static void under_mpirun(void **state)
{
    (void)state;
    assert_everything_ran(job_finish(job_start(mpirun(), EVERYTHING TWO_SIZES "--provider shm")), 3,
                          1);
}

static void a_rank_is_killed_under_mpirun(void **state)
{
    pid_t job = job_start(mpirun(), "run --backend fabric --provider shm --algorithm ring -e 256M "
                                    "--iters 5 --runs 1");
    const char *table = job_await(job, "float");

    (void)state;
    require(kill(pid_of_rank(table, 1), SIGKILL) == 0);
    outcome result = job_finish(job);

    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "rank 1 was killed by signal 9");
    for (int rank = 0; rank < 3; rank++)
        assert_no_trace_of(pid_of_rank(table, rank));
}

/* Its times are a benchmark's business: see bench_cluster.c. */
static void on_a_cluster_of_namespaces(void **state)
{
    const char *cluster = test_format("'%s'", test_source_path("tests/cluster/namespaces"));

    (void)state;
    use_module("fabric");
    need_command(test_format("%s true", cluster), "network namespaces cannot be made here");
    /* The links are slow, so small stripes stand in for large messages. */
    outcome result =
        job_finish(job_start(test_format("%s env COLLPLAN_FABRIC_STRIPE_SIZE=8K", cluster),
                             EVERYTHING "--provider tcp -r 4 --netns node -s 60000"));

    assert_everything_ran(result, 4, 4);
}

static double rate_after(const char *text, const char *key)
{
    const char *line = strstr(text, key);

    require(line && strstr(line, "bandwidth: "));
    return strtod(strstr(line, "bandwidth: ") + strlen("bandwidth: "), NULL);
}

/* Only what leaves a node is shaped, to 0.005 GB/s, so the rates show which pairs were timed. */
static void with_several_ranks_on_a_node(void **state)
{
    const char *cluster =
        test_format("env RATE=40mbit '%s'", test_source_path("tests/cluster/namespaces"));
    const char *options = "--provider tcp --netns node -n 2 -r 4 --rails 1";

    (void)state;
    use_module("fabric");
    need_command(test_format("%s true", cluster), "network namespaces cannot be made here");
    assert_everything_ran(
        job_finish(job_start(cluster, test_format(EVERYTHING "-s 10000 %s", options))), 4, 2);

    const outcome probe = job_finish(job_start(cluster, test_format("run --probe %s", options)));

    assert_int_equal(probe.status, 0);
    assert_contains(probe.out, "scale_up: measured");
    assert_contains(probe.out, "nics: 1,");
    assert_true(rate_after(probe.out, "network: {") < 0.01);
    assert_true(rate_after(probe.out, "scale_up: {") > 2 * rate_after(probe.out, "network: {"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_shared_memory),
        cmocka_unit_test(on_loopback_tcp),
        cmocka_unit_test(efa_is_never_replaced_in_silence),
        cmocka_unit_test(gpu_protocols_are_refused_by_name),
        cmocka_unit_test(under_mpirun),
        cmocka_unit_test(a_rank_is_killed_under_mpirun),
        cmocka_unit_test(on_a_cluster_of_namespaces),
        cmocka_unit_test(with_several_ranks_on_a_node),
    };

    /* Otherwise each TCP rank of libfabric 1.17 starts by clearing 150 MB of buffers. */
    if (setenv("FI_OFI_RXM_MSG_RX_SIZE", "16", 0) != 0 ||
        setenv("FI_OFI_RXM_BUFFER_SIZE", "1024", 0) != 0)
        return EXIT_FAILURE;
    return cmocka_run_group_tests(tests, NULL, NULL);
}

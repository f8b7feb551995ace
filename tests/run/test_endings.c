/* However a job ends, it says why, keeps what was finished, and leaves nothing behind. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tests/run/support/job.h"

#define RANKS 3
#define FIRST_ROW "\n           8             2     float"

static void assert_ended(outcome result, const char *message)
{
    assert_int_equal(result.status, 1);
    assert_contains(result.err, message);
    assert_contains(result.out, FIRST_ROW);
    assert_null(strstr(result.out, "Out of bounds values : 0 OK"));
    for (int rank = 0; rank < RANKS; rank++)
        assert_no_trace_of(pid_of_rank(result.out, rank));
}

static outcome run_with_fault(const char *fault)
{
    use_doubles();
    return run(
        test_format("run --backend fabric --algorithm ring -r 3 -f 16 --provider %s", fault));
}

static void a_failing_rank_is_named(void **state)
{
    (void)state;
    assert_ended(run_with_fault("fail"), "allreduce of 2 KiB with ring: rank 1: the link is down");
    assert_ended(run_with_fault("kill"), "rank 1 was killed by signal 9");
    assert_ended(run_with_fault("exit"), "rank 1 exited early");
}

static void a_hung_rank_meets_the_deadline(void **state)
{
    (void)state;
    assert_ended(run_with_fault("hang --timeout 500ms"), "rank 1 did not respond and was killed");
}

static void json_stays_whole(void **state)
{
    outcome result = run_with_fault("kill --format json");
    json_t *rows = json_loads(result.out, 0, NULL);

    (void)state;
    assert_int_equal(result.status, 1);
    assert_int_equal(json_array_size(rows), 2);
    json_decref(rows);
}

/* A real sweep that is far too long to finish, once it has printed a row. */
static pid_t start_long_sweep(const char *options, const char **table)
{
    use_module("fabric");
    pid_t job = job_start("", test_format("run --backend fabric --algorithm ring -r 3 -e 256M "
                                          "--iters 5 --runs 1 %s",
                                          options));

    *table = job_await(job, FIRST_ROW);
    return job;
}

static void a_rank_is_killed_in_mid_run(void **state)
{
    static const char *const providers[] = {"--provider shm", "--provider tcp"};

    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *table = NULL;
        pid_t job = start_long_sweep(providers[i], &table);

        require(kill(pid_of_rank(table, 2 * i), SIGKILL) == 0);
        assert_ended(job_finish(job), test_format("rank %d was killed by signal 9", 2 * i));
    }
}

static void ctrl_c_ends_every_rank(void **state)
{
    const char *table = NULL;
    const char *file = test_scratch_path("kept.csv");
    pid_t job = start_long_sweep(test_format("--provider shm -o %s", file), &table);

    (void)state;
    require(kill(-job, SIGINT) == 0);
    assert_ended(job_finish(job), "interrupted");
    assert_contains(test_read_file(file), "allreduce,ring,default,0,8,");
}

static void a_request_to_end_is_named(void **state)
{
    const char *table = NULL;
    pid_t job = start_long_sweep("--provider shm", &table);

    (void)state;
    require(kill(job, SIGTERM) == 0);
    assert_ended(job_finish(job), "interrupted by signal 15");
}

static void ranks_do_not_outlive_the_program(void **state)
{
    const char *table = NULL;
    pid_t job = start_long_sweep("--provider shm", &table);

    (void)state;
    require(kill(job, SIGKILL) == 0);
    assert_int_equal(job_finish(job).status, 128 + SIGKILL);
    for (int rank = 0; rank < RANKS; rank++)
        assert_no_trace_of(pid_of_rank(table, rank));
}

static void a_launcher_without_pmix_is_refused(void **state)
{
    (void)state;
    use_doubles();
    outcome result = job_finish(job_start("env PMI_SIZE=4", "run --backend fabric"));

    assert_int_equal(result.status, 3);
    assert_contains(result.err, "srun --mpi=pmix");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failing_rank_is_named),
        cmocka_unit_test(a_hung_rank_meets_the_deadline),
        cmocka_unit_test(json_stays_whole),
        cmocka_unit_test(a_rank_is_killed_in_mid_run),
        cmocka_unit_test(ctrl_c_ends_every_rank),
        cmocka_unit_test(a_request_to_end_is_named),
        cmocka_unit_test(ranks_do_not_outlive_the_program),
        cmocka_unit_test(a_launcher_without_pmix_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

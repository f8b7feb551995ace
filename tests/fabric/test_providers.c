/* The backend on libfabric's own providers, and what it refuses. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/fabric/support/job.h"
#include "tests/fabric/support/strict_efa.h"

static void sweep(const test_job *job, const char *transport, int rails)
{
    cp_runner *runner = job_start(job);
    cp_setup setup = cp_runner_world(runner)->setup;

    job_sweep(runner, 70000);
    job_stop(runner);
    assert_contains(setup.transport, transport);
    assert_int_equal(setup.rails, rails);
}

/* Naming an interface picks TCP, which writes to offsets where shm writes to addresses. */
static void tcp_stripes_over_rails(void **state)
{
    const test_job job = {
        3,
        {.rails = 2},
        .settings = {"COLLPLAN_FABRIC_INTERFACES=lo,lo,lo", "COLLPLAN_FABRIC_STRIPE_SIZE=8K"}};

    (void)state;
    sweep(&job, "RDMA write", 2);
}

static void send_and_receive_work_on_tcp_and_shm(void **state)
{
    const test_job tcp = {
        2, {.provider = "tcp"}, .settings = {"COLLPLAN_FABRIC_TRANSFER=sendrecv"}};
    const test_job shm = {
        5,
        {.provider = "shm"},
        .settings = {"COLLPLAN_FABRIC_TRANSFER=sendrecv", "COLLPLAN_FABRIC_EAGER_LIMIT=0"}};

    (void)state;
    sweep(&tcp, "send and receive", 1);
    sweep(&shm, "provider shm, send and receive", 1);
}

static void one_rank_needs_no_peer(void **state)
{
    const test_job job = {.ranks = 1, .job.provider = "shm"};

    (void)state;
    sweep(&job, "provider shm, RDMA write", 1);
}

static const char *failure(const test_job *job, cp_status want)
{
    cp_runner *runner = NULL;
    cp_error err;

    assert_int_equal(job_try_start(job, &runner, &err), want);
    return test_format("%s", err.message);
}

static void an_absent_provider_is_never_replaced(void **state)
{
    const test_job job = {.ranks = 2, .job.provider = "efa"};

    (void)state;
    strict_efa_install(&(strict_config){"efa", .no_writes = true, .no_tags = true});
    const char *message = failure(&job, CP_ERR_UNAVAILABLE);

    assert_contains(message, "no provider 'efa' on this machine; the providers present are: ");
    assert_contains(message, "shm");
    assert_contains(message, "tcp");
}

static void differ_on_rank_one(const cp_team *team)
{
    if (team->rank == 1)
        strict_efa_install(&(strict_config){"strict", .nics = 1, .no_writes = true});
}

static void bad_settings_are_named(void **state)
{
    static const struct {
        const char *setting, *message;
        cp_status status;
    } cases[] = {
        {"COLLPLAN_FABRIC_EAGER_LIMIT=1M", "EAGER_LIMIT: want at most 64K", CP_ERR_INPUT},
        {"COLLPLAN_FABRIC_STRIPE_SIZE=4K", "eager messages are not striped", CP_ERR_INPUT},
        {"COLLPLAN_FABRIC_STRIPE_SIZE=0", "STRIPE_SIZE: want at least 1K", CP_ERR_INPUT},
        {"COLLPLAN_FABRIC_CHUNK_SIZE=2", "CHUNK_SIZE: want 1K to 64M", CP_ERR_INPUT},
        {"COLLPLAN_FABRIC_INTERFACES=nic0,nik1", "nic1", CP_ERR_UNAVAILABLE},
    };
    test_job job = {.ranks = 2, .job.provider = "strict"};

    (void)state;
    strict_efa_install(&(strict_config){"strict", .nics = 2});
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        job.settings[0] = cases[i].setting;
        assert_contains(failure(&job, cases[i].status), cases[i].message);
    }
    job.settings[0] = NULL;
    job.before_open = differ_on_rank_one;
    assert_contains(failure(&job, CP_ERR_INPUT), "ranks 0 and 1 disagree on whether to use RDMA");
}

static void refusals_leave_the_job_running(void **state)
{
    const test_job job = {
        .ranks = 4, .job.provider = "shm", .settings = {"COLLPLAN_FABRIC_TRANSFER=sendrecv"}};
    cp_runner *runner = job_start(&job);
    cp_case call = job_case(runner, CP_ALLREDUCE, "ring", 1000);

    (void)state;
    strcpy(call.choice.protocol, "ll128");
    assert_contains(job_try(runner, call, 1)->outcome.refusal, "ll and ll128 are GPU protocols");
    call = job_case(runner, CP_ALLREDUCE, "nvls", 1000);
    assert_contains(job_try(runner, call, 1)->outcome.refusal, "nvls needs a switch that adds");
    call = job_case(runner, CP_BROADCAST, "pat", 1000);
    assert_contains(job_try(runner, call, 1)->outcome.refusal, "pat does not implement broadcast");
    call = job_case(runner, CP_ALLREDUCE, "mesh", 1 << 20);
    call.choice.channels = 512;
    assert_contains(job_try(runner, call, 1)->outcome.refusal, "1536 receives open at once");

    cp_choice ran =
        job_run(runner, job_case(runner, CP_ALLREDUCE, "default", 1 << 20), 1)->outcome.ran;

    job_stop(runner);
    assert_string_equal(ran.algorithm, "ring");
    assert_string_equal(ran.protocol, "simple");
    assert_int_equal(ran.channels, 1);
}

static pid_t *pids;

static void note_pid(const cp_team *team)
{
    pids[team->rank] = getpid();
}

/* The provider names its file after the process. */
static void shared_memory_has_no_name_while_ranks_run(void **state)
{
    const test_job job = {.ranks = 2, .job.provider = "shm", .before_open = note_pid};

    (void)state;
    pids = job_shared_memory(2 * sizeof *pids);
    cp_runner *runner = job_start(&job);

    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 100000), 1);
    for (int rank = 0; rank < 2; rank++) {
        const char *path = test_format("/dev/shm/%d:%d:0", pids[rank], (int)getuid());
        char *maps = NULL;
        size_t length;
        cp_error err;

        assert_ok(
            cp_file_read(test_format("/proc/%d/maps", pids[rank]), 1 << 20, &maps, &length, &err),
            &err);
        assert_contains(maps, path);
        free(maps);
        assert_int_not_equal(access(path, F_OK), 0);
    }
    job_stop(runner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tcp_stripes_over_rails),
        cmocka_unit_test(send_and_receive_work_on_tcp_and_shm),
        cmocka_unit_test(one_rank_needs_no_peer),
        cmocka_unit_test(an_absent_provider_is_never_replaced),
        cmocka_unit_test(bad_settings_are_named),
        cmocka_unit_test(refusals_leave_the_job_running),
        cmocka_unit_test(shared_memory_has_no_name_while_ranks_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

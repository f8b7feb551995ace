/* The backend on a provider with EFA's rules and liberties. */
#include <string.h>

#include "exec/backends/fabric/provider.h"
#include "tests/fabric/support/fake_gpu.h"
#include "tests/fabric/support/job.h"
#include "tests/fabric/support/strict_efa.h"

/* Small enough that modest buffers take many steps, stripes and packets. */
#define SMALL_STEPS                                                                                \
    "COLLPLAN_FABRIC_EAGER_LIMIT=512", "COLLPLAN_FABRIC_STRIPE_SIZE=1K",                           \
        "COLLPLAN_FABRIC_CHUNK_SIZE=5K"

static const strict_counts *counts;

static int rules_were_kept(void **state)
{
    (void)state;
    assert_string_equal(counts->violation, "");
    assert_int_equal(counts->open_objects, 0);
    return 0;
}

static void sweep(const test_job *job, cp_setup *setup)
{
    cp_runner *runner = job_start(job);

    *setup = cp_runner_world(runner)->setup;
    job_sweep(runner, 200);
    job_sweep(runner, 21100);
    job_stop(runner);
}

/* As efa-direct, it has no tagged messages. */
static void writes_survive_any_order(void **state)
{
    const test_job job = {3, {.provider = "strict"}, .settings = {SMALL_STEPS}};
    cp_setup setup;

    (void)state;
    counts = strict_efa_install(&(strict_config){"strict", .nics = 12, .no_tags = true});
    sweep(&job, &setup);
    assert_int_equal(setup.rails, 4);
    assert_string_equal(setup.warning, "");
    assert_true(counts->writes > 0 && counts->low_latency_packets > 0 && counts->other_packets > 0);
    assert_true(counts->refusals > 0);
    assert_true(counts->overtaken_posts > 0 && counts->overtaken_completions > 0);
    for (int nic = 0; nic < 12; nic++)
        assert_int_equal(counts->opens[nic], 1);
}

static void without_writes_it_sends_and_says_so(void **state)
{
    const test_job job = {
        4, {.provider = "strict"}, .settings = {SMALL_STEPS, "COLLPLAN_FABRIC_LOW_LATENCY=false"}};
    cp_setup setup;

    (void)state;
    counts = strict_efa_install(&(strict_config){"strict", .nics = 8, .no_writes = true});
    sweep(&job, &setup);
    assert_int_equal(setup.rails, 2);
    assert_contains(setup.warning, "no RDMA write, so data goes by send and receive");
    assert_true(counts->tagged_sends > 0);
    assert_int_equal(counts->writes + counts->low_latency_packets, 0);
}

/* The root never hears data from the others, so only their grants let it go on. */
static void a_sender_can_run_far_ahead(void **state)
{
    const test_job job = {
        3, {.provider = "strict"}, .settings = {"COLLPLAN_FABRIC_EAGER_LIMIT=64K"}};

    (void)state;
    counts = strict_efa_install(&(strict_config){"strict", .nics = 1});
    cp_runner *runner = job_start(&job);

    job_run(runner, job_case(runner, CP_BROADCAST, "ring", 8), 300);
    job_run(runner, job_case(runner, CP_REDUCE, "ring", 65536), 70);
    job_stop(runner);
    assert_int_equal(counts->writes, 0);
}

static void buffers_are_registered_once(void **state)
{
    const test_job job = {2, .job.provider = "strict"};

    (void)state;
    counts = strict_efa_install(&(strict_config){"strict", .nics = 1});
    cp_runner *runner = job_start(&job);

    /* On each rank: the packets; then the input and the output; then the grown ones. */
    job_run(runner, job_case(runner, CP_SENDRECV, "p2p", 8192), 5);
    assert_int_equal(counts->registrations, 2 * 1);
    job_run(runner, job_case(runner, CP_SENDRECV, "p2p", 100000), 5);
    job_run(runner, job_case(runner, CP_SENDRECV, "p2p", 8196), 5);
    assert_int_equal(counts->registrations, 2 * 3);
    job_run(runner, job_case(runner, CP_SENDRECV, "p2p", 400000), 5);
    assert_int_equal(counts->registrations, 2 * 5);
    job_stop(runner);
}

static void run_on_gpus(bool hmem, bool has_dmabuf, const char *setting, cp_setup *setup,
                        int *flushes)
{
    const test_job job = {2, {.provider = "strict"}, {SMALL_STEPS, setting}, .device = &fake_gpu};
    const fake_gpu_counts *gpu = fake_gpu_reset(has_dmabuf);

    counts = strict_efa_install(&(strict_config){"strict", .nics = 4, .hmem = hmem});
    sweep(&job, setup);
    assert_int_equal(gpu->allocations, 0);
    assert_string_equal(setup->device, "fake GPU");
    *flushes = gpu->flushes;
    rules_were_kept(NULL);
}

static void gpu_buffers_go_through_hmem(void **state)
{
    bool can_dmabuf = CP_HEADERS_SINCE(1, 20) && fi_version() >= FI_VERSION(1, 20);
    cp_setup setup;
    int flushes;

    (void)state;
    run_on_gpus(true, true, NULL, &setup, &flushes);
    assert_contains(setup.transport, "GPUDirect");
    assert_true(counts->gpu_registrations > 0 && flushes > 0 && counts->reads == 0);
    assert_int_equal(counts->dmabuf_registrations, can_dmabuf ? counts->gpu_registrations : 0);
    if (!can_dmabuf) {
        assert_contains(setup.warning, "too old for dmabuf (1.20)");
        return;
    }
    run_on_gpus(true, false, NULL, &setup, &flushes);
    assert_true(counts->gpu_registrations > 0 && counts->dmabuf_registrations == 0);
}

static void dmabuf_can_be_turned_off(void **state)
{
    cp_setup setup;
    int flushes;

    (void)state;
    run_on_gpus(true, true, "COLLPLAN_FABRIC_DMABUF=false", &setup, &flushes);
    assert_true(counts->gpu_registrations > 0 && counts->dmabuf_registrations == 0);
    assert_string_equal(setup.warning, "");
}

static void without_hmem_gpu_buffers_are_staged(void **state)
{
    cp_setup setup;
    int flushes;

    (void)state;
    run_on_gpus(false, true, NULL, &setup, &flushes);
    assert_contains(setup.warning, "no FI_HMEM, so GPU buffers are staged through the host");
    assert_true(counts->writes > 0);
    assert_int_equal(counts->gpu_registrations + flushes, 0);
}

static void efa_is_preferred_and_an_old_library_is_named(void **state)
{
    const test_job any = {.ranks = 2};
    const test_job writing = {2, .settings = {"COLLPLAN_FABRIC_TRANSFER=write"}};
    cp_error err;

    (void)state;
    counts = strict_efa_install(&(strict_config){"efa", .nics = 2, .version = FI_VERSION(1, 17)});
    cp_runner *runner = job_start(&any);
    const cp_setup *setup = &cp_runner_world(runner)->setup;

    assert_string_equal(setup->transport, "libfabric 1.17, provider efa, send and receive");
    assert_contains(setup->warning, "libfabric 1.17, which is too old for EFA's RDMA write (1.18)");
    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 100000), 1);
    job_stop(runner);

    assert_int_equal(job_try_start(&writing, &runner, &err), CP_ERR_UNAVAILABLE);
    assert_contains(err.message, "too old for EFA's RDMA write");

    counts = strict_efa_install(&(strict_config){"efa", .nics = 2, .version = FI_VERSION(1, 16)});
    assert_int_equal(job_try_start(&any, &runner, &err), CP_ERR_UNAVAILABLE);
    assert_contains(err.message, "libfabric 1.16, which is too old for the fabric backend (1.17)");
}

static void efa_writes_if_the_library_allows(void **state)
{
    const test_job job = {.ranks = 2};

    (void)state;
    counts = strict_efa_install(&(strict_config){"efa", .nics = 2});
    cp_runner *runner = job_start(&job);

    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 100000), 1);
    job_stop(runner);
    assert_int_equal(counts->writes > 0,
                     CP_HEADERS_SINCE(1, 18) && fi_version() >= FI_VERSION(1, 18));
}

static void the_providers_own_error_is_told(void **state)
{
    const test_job job = {2, .job.provider = "strict"};
    cp_result result;
    cp_error err, ignored;

    (void)state;
    counts = strict_efa_install(&(strict_config){"strict", .nics = 1, .unreachable = true});
    cp_runner *runner = job_start(&job);
    const cp_case call = job_case(runner, CP_SENDRECV, "p2p", 100000);
    const cp_status status =
        cp_runner_measure(runner, &call, (cp_method){.runs = 1}, &result, &err);

    assert_int_equal(cp_runner_stop(runner, status, &ignored), CP_ERR_FAILED);
    assert_contains(err.message,
                    "on nic0: No route to host (provider error 15: check the security group)");
}

/* As srun does with --gpus-per-task=1. A third rank gets the first GPU again. */
static void show_one_gpu(const cp_team *team)
{
    fake_gpus = (fake_gpu_view){.first = team->rank % FAKE_GPUS, .count = 1};
}

static void gpus_are_told_apart_by_uuid(void **state)
{
    (void)state;
    for (int ranks = 2; ranks <= 3; ranks++) {
        const test_job job = {
            ranks, {.provider = "strict"}, .device = &fake_gpu, .before_open = show_one_gpu};

        fake_gpu_reset(true);
        counts = strict_efa_install(&(strict_config){"strict", .nics = 4, .hmem = true});
        cp_runner *runner = job_start(&job);
        const cp_setup setup = cp_runner_world(runner)->setup;

        job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 100000), 1);
        job_stop(runner);
        assert_int_equal(setup.shared_device, ranks == 3);
        assert_int_equal(setup.rails, 2);
        for (int nic = 0; nic < 4; nic++)
            assert_int_equal(counts->opens[nic], nic < 2 ? ranks - 1 : 1);
    }
}

/* p4d has RDMA read and no RDMA write, and GB200 has both. */
static void each_rail_reads_back_where_the_gpu_needs_it(void **state)
{
    for (int writes = 0; writes < 2; writes++) {
        const fake_gpu_counts *gpu = fake_gpu_reset(true);
        const test_job job = {
            2, {.provider = writes ? "strict" : "efa"}, {SMALL_STEPS}, .device = &fake_gpu};

        fake_gpus.needs_flush_read = true;
        counts = strict_efa_install(
            &(strict_config){job.job.provider, .nics = 4, .no_writes = !writes, .hmem = true});
        cp_runner *runner = job_start(&job);

        job_sweep(runner, 21100);
        job_stop(runner);
        /* The device is told of each receive, and each rank has two rails. */
        assert_true(gpu->flushes > 0);
        assert_int_equal(counts->reads, 2 * gpu->flushes);
        rules_were_kept(state);
    }
}

static void a_refused_dmabuf_is_registered_by_address(void **state)
{
    const test_job job = {2, {.provider = "strict"}, .device = &fake_gpu};

    (void)state;
    if (!CP_HEADERS_SINCE(1, 20) || fi_version() < FI_VERSION(1, 20))
        skip();
    fake_gpu_reset(true);
    counts = strict_efa_install(
        &(strict_config){"strict", .nics = 4, .hmem = true, .no_dmabuf_on_odd_nics = true});
    cp_runner *runner = job_start(&job);

    job_run(runner, job_case(runner, CP_ALLREDUCE, "ring", 1000000), 1);
    job_stop(runner);
    assert_true(counts->dmabuf_registrations > 0);
}

static void efa_direct_is_named(void **state)
{
    const test_job job = {.ranks = 2};

    (void)state;
    counts = strict_efa_install(&(strict_config){"efa", .nics = 2, .fabric = "efa-direct"});
    cp_runner *runner = job_start(&job);
    const cp_setup setup = cp_runner_world(runner)->setup;

    job_stop(runner);
    assert_contains(setup.transport, ", fabric efa-direct");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(writes_survive_any_order, rules_were_kept),
        cmocka_unit_test_teardown(without_writes_it_sends_and_says_so, rules_were_kept),
        cmocka_unit_test_teardown(a_sender_can_run_far_ahead, rules_were_kept),
        cmocka_unit_test_teardown(buffers_are_registered_once, rules_were_kept),
        cmocka_unit_test(gpu_buffers_go_through_hmem),
        cmocka_unit_test(dmabuf_can_be_turned_off),
        cmocka_unit_test(without_hmem_gpu_buffers_are_staged),
        cmocka_unit_test_teardown(efa_is_preferred_and_an_old_library_is_named, rules_were_kept),
        cmocka_unit_test_teardown(efa_writes_if_the_library_allows, rules_were_kept),
        cmocka_unit_test(the_providers_own_error_is_told),
        cmocka_unit_test_teardown(gpus_are_told_apart_by_uuid, rules_were_kept),
        cmocka_unit_test(each_rail_reads_back_where_the_gpu_needs_it),
        cmocka_unit_test_teardown(a_refused_dmabuf_is_registered_by_address, rules_were_kept),
        cmocka_unit_test_teardown(efa_direct_is_named, rules_were_kept),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

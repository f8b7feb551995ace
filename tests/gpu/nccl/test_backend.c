/* The host code of the nccl backend, against the doubles of NCCL and CUDA. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "tests/gpu/doubles/nccl.h"
#include "tests/gpu/support/drive.h"

static int reset(void **state)
{
    (void)state;
    double_reset();
    double_nccl_reset();
    return 0;
}

static drive try_one(cp_collective collective, const char *algorithm, const char *protocol,
                     int channels)
{
    drive d = drive_of("nccl", 2);

    add_case(&d, collective, algorithm, protocol, channels);
    drive_ranks(&d);
    return d;
}

/* "algorithm/protocol/channels", or the refusal. */
static const char *told(const drive *d, size_t index)
{
    const cp_outcome *o = &d->outcomes[index];

    assert_ok(d->status, &d->err);
    if (*o->refusal)
        return test_format("refused: %s", o->refusal);
    return test_format("%s/%s/%d", o->ran.algorithm, o->ran.protocol, o->ran.channels);
}

static const char *fate_of(cp_collective collective, const char *algorithm, const char *protocol,
                           int channels)
{
    drive d = try_one(collective, algorithm, protocol, channels);

    return told(&d, 0);
}

static void what_ran_is_reported(void **state)
{
    (void)state;
    assert_string_equal(fate_of(CP_ALLREDUCE, "default", "default", 0), "ring/simple/16");
    assert_string_equal(fate_of(CP_ALLREDUCE, "tree", "default", 0), "tree/ll/0");
    assert_string_equal(fate_of(CP_ALLREDUCE, "default", "ll", 4), "tree/ll/4");
    assert_string_equal(fate_of(CP_ALLGATHER, "ring", "ll", 64), "ring/ll/16");
}

static void a_broadcast_is_seen_on_newer_versions(void **state)
{
    (void)state;
    double_nccl.version = 23007;
    assert_string_equal(fate_of(CP_BROADCAST, "ring", "ll", 0), "ring/ll/0");
}

static void channels_are_not_forced_where_the_network_sums(void **state)
{
    (void)state;
    assert_string_equal(fate_of(CP_ALLREDUCE, "nvls", "simple", 64), "nvls/simple/16");
    double_nccl.nodes = 2;
    assert_contains(fate_of(CP_ALLREDUCE, "nvls", "simple", 64), "does not check a forced channel");
    assert_string_equal(fate_of(CP_ALLREDUCE, "nvls", "simple", 0), "nvls/simple/0");
    assert_string_equal(fate_of(CP_ALLREDUCE, "ring", "simple", 64), "ring/simple/16");
}

static void timed_calls_are_steered_but_not_profiled(void **state)
{
    (void)state;
    assert_string_equal(fate_of(CP_ALLREDUCE, "nvls", "simple", 0), "nvls/simple/0");
    assert_int_equal(double_nccl.last_algorithm, 4);
    assert_int_equal(double_nccl.profiled_calls, 1);
}

static void what_nccl_does_not_run_is_refused(void **state)
{
    (void)state;
    assert_contains(fate_of(CP_ALLREDUCE, "ring", "ll128", 0), "does not allow ring/ll128");
    assert_int_equal(double_nccl.last_protocol, 2);
    assert_contains(fate_of(CP_BROADCAST, "tree", "default", 0), "does not allow tree");
    assert_contains(fate_of(CP_ALLREDUCE, "twoshot", "default", 0), "has no twoshot");
    assert_contains(fate_of(CP_ALLTOALL, "ring", "default", 0), "no tuner can steer");
    assert_contains(fate_of(CP_SENDRECV, "p2p", "simple", 0), "as p2p/ll");
    double_nccl.obeys_tuner = false;
    assert_contains(fate_of(CP_ALLREDUCE, "tree", "ll", 0), "ran ring/simple instead");
    double_nccl.reports_to_profiler = false;
    assert_contains(fate_of(CP_ALLREDUCE, "ring", "simple", 0), "did not say what ran");
}

static void windows_count_only_with_a_symmetric_kernel(void **state)
{
    (void)state;
    assert_string_equal(fate_of(CP_ALLREDUCE, "nccl_symmetric", "default", 0),
                        "nccl_symmetric/default/0");
    double_nccl.symmetric_kernels = false;
    assert_contains(fate_of(CP_ALLREDUCE, "nccl_symmetric", "default", 0), "no symmetric kernel");
}

static void newer_versions_are_steered_alike(void **state)
{
    static const int versions[] = {23007, 23102, 23207};

    for (size_t i = 0; i < CP_COUNT(versions); i++) {
        reset(state);
        double_nccl.version = versions[i];
        what_ran_is_reported(state);
        windows_count_only_with_a_symmetric_kernel(state);
        what_nccl_does_not_run_is_refused(state);
    }
}

static drive default_forced_default(void)
{
    drive d = drive_of("nccl", 2);

    d.machines = double_nccl.nodes;
    add_case(&d, CP_ALLREDUCE, "default", "default", 0);
    add_case(&d, CP_ALLREDUCE, "nvls", "default", 0);
    add_case(&d, CP_ALLREDUCE, "default", "default", 0);
    drive_ranks(&d);
    return d;
}

static void one_communicator_serves_a_sweep(void **state)
{
    drive d = default_forced_default();

    (void)state;
    assert_string_equal(told(&d, 1), "nvls/simple/0");
    assert_string_equal(told(&d, 2), "ring/simple/16");
    assert_int_equal(double_nccl.communicators_made, 1);
    assert_contains(d.setup.transport, "default tuner: none");
}

static void assert_vendor_decides_the_default(void)
{
    drive d = default_forced_default();

    assert_string_equal(told(&d, 0), "tree/ll/16");
    assert_string_equal(told(&d, 1), "nvls/simple/0");
    assert_string_equal(told(&d, 2), "tree/ll/16");
    assert_contains(d.setup.transport, "libnccl-net-vendor.so");
}

static void the_default_is_the_sites_own_tuner(void **state)
{
    (void)state;
    setenv("NCCL_TUNER_PLUGIN", VENDOR_PLUGIN, 1);
    assert_vendor_decides_the_default();

    void *network = dlopen(VENDOR_PLUGIN, RTLD_NOW);

    require(network);
    assert_vendor_decides_the_default();
    setenv("NCCL_TUNER_PLUGIN", "none", 1);
    assert_string_equal(fate_of(CP_ALLREDUCE, "default", "default", 0), "ring/simple/16");
    dlclose(network);
}

static drive switch_tuners_on_two_machines(void)
{
    double_nccl.nodes = 2;
    setenv("NCCL_NET_PLUGIN", VENDOR_PLUGIN, 1);

    drive d = default_forced_default();

    unsetenv("NCCL_NET_PLUGIN");
    return d;
}

static void the_network_outlasts_a_change_of_tuner(void **state)
{
    drive d = switch_tuners_on_two_machines();

    (void)state;
    assert_string_equal(told(&d, 2), "tree/ll/16");
    assert_int_equal(double_nccl.communicators_made, 4);
    assert_string_equal(double_nccl.network, "Libfabric");
    assert_string_equal(d.setup.network, "efa");
    assert_null(strstr(d.setup.settings.text, "NCCL_NET"));
    assert_null(getenv("NCCL_DEBUG"));
}

static void a_plugin_that_cannot_start_twice_is_never_stopped(void **state)
{
    static const char *const plugins[] = {COUNTING_PLUGIN, UNCOUNTED_PLUGIN};

    for (size_t i = 0; i < CP_COUNT(plugins); i++) {
        reset(state);
        double_nccl.nodes = 2;
        setenv("NCCL_NET_PLUGIN", plugins[i], 1);
        setenv("NCCL_TUNER_PLUGIN", VENDOR_PLUGIN, 1);

        drive d = default_forced_default();

        unsetenv("NCCL_NET_PLUGIN");
        assert_ok(d.status, &d.err);
        assert_int_equal(double_nccl.communicators_made, 4);
        assert_string_equal(double_nccl.network, "Libfabric");
    }
}

static void a_network_that_is_lost_is_an_error(void **state)
{
    (void)state;
    double_nccl.net_starts_once = true;

    drive d = switch_tuners_on_two_machines();

    assert_int_equal(d.status, CP_ERR_FAILED);
    assert_contains(d.err.message, "ncclCommInitRank");
}

static void the_network_is_the_one_that_nccl_took(void **state)
{
    double_nccl.nodes = 2;

    const drive without_plugin = default_forced_default();

    assert_string_equal(without_plugin.setup.network, "Socket");
    assert_string_equal(without_plugin.setup.settings.text, "");
    reset(state);
    setenv("NCCL_NET", "Socket", 1);
    assert_string_equal(switch_tuners_on_two_machines().setup.network, "Socket");
    reset(state);
    setenv("FI_PROVIDER", "tcp", 1);
    assert_string_equal(switch_tuners_on_two_machines().setup.network, "tcp");
    unsetenv("FI_PROVIDER");
    reset(state);
    setenv("NCCL_NET", "IB", 1);
    assert_contains(switch_tuners_on_two_machines().err.message,
                    "finding NCCL's network: ncclCommInitRank");
}

static void a_tuner_that_does_not_load_is_an_error(void **state)
{
    (void)state;
    setenv("NCCL_TUNER_PLUGIN", "mistyped", 1);

    drive d = default_forced_default();

    assert_int_equal(d.status, CP_ERR_FAILED);
    assert_contains(d.err.message, "did not load the tuner");
}

static void an_old_library_is_unavailable(void **state)
{
    (void)state;
    double_nccl.version = 22105;

    drive d = try_one(CP_ALLREDUCE, "default", "default", 0);

    assert_int_equal(d.status, CP_ERR_UNAVAILABLE);
    assert_contains(d.err.message, "nccl-2.21.5");
}

static void a_hang_or_a_lost_peer_is_an_error(void **state)
{
    drive hung = drive_of("nccl", 2);

    (void)state;
    hung.job.timeout_us = 20e3;
    add_case(&hung, CP_ALLREDUCE, "default", "default", 0);
    double_nccl.hangs = true;
    drive_ranks(&hung);
    assert_contains(hung.err.message, "did not finish within 20 ms");
    double_nccl.loses_a_peer = true;
    hung = try_one(CP_ALLREDUCE, "default", "default", 0);
    assert_contains(hung.err.message, "a peer was lost: its last warning");
}

static void any_call_may_fail(void **state)
{
    void *network = dlopen(VENDOR_PLUGIN, RTLD_NOW);
    drive d = drive_of("nccl", 2);

    (void)state;
    require(network);
    add_case(&d, CP_ALLREDUCE, "default", "default", 0);
    add_case(&d, CP_ALLGATHER, "default", "default", 0)->choice.symmetric = true;
    add_case(&d, CP_REDUCESCATTER, "ring", "ll", 0)->in_place = true;
    add_case(&d, CP_BROADCAST, "ring", "default", 0);
    add_case(&d, CP_REDUCE, "ring", "default", 0);
    add_case(&d, CP_ALLTOALL, "default", "default", 0);
    /* Closing makes this call, and has no one to tell. */
    assert_true(fail_each_call(&d, "cudaStreamSynchronize") > 120);
    dlclose(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(what_ran_is_reported, reset),
        cmocka_unit_test_setup(a_broadcast_is_seen_on_newer_versions, reset),
        cmocka_unit_test_setup(channels_are_not_forced_where_the_network_sums, reset),
        cmocka_unit_test_setup(timed_calls_are_steered_but_not_profiled, reset),
        cmocka_unit_test_setup(what_nccl_does_not_run_is_refused, reset),
        cmocka_unit_test_setup(windows_count_only_with_a_symmetric_kernel, reset),
        cmocka_unit_test_setup(newer_versions_are_steered_alike, reset),
        cmocka_unit_test_setup(one_communicator_serves_a_sweep, reset),
        cmocka_unit_test_setup(the_default_is_the_sites_own_tuner, reset),
        cmocka_unit_test_setup(the_network_outlasts_a_change_of_tuner, reset),
        cmocka_unit_test_setup(a_plugin_that_cannot_start_twice_is_never_stopped, reset),
        cmocka_unit_test_setup(a_network_that_is_lost_is_an_error, reset),
        cmocka_unit_test_setup(the_network_is_the_one_that_nccl_took, reset),
        cmocka_unit_test_setup(a_tuner_that_does_not_load_is_an_error, reset),
        cmocka_unit_test_setup(an_old_library_is_unavailable, reset),
        cmocka_unit_test_setup(a_hang_or_a_lost_peer_is_an_error, reset),
        cmocka_unit_test_setup(any_call_may_fail, reset),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

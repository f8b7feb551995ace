/* What follows from a platform as a whole. */
#include <math.h>

#include "model/parameters.h"
#include "model/summary.h"
#include "tests/model/cluster.h"

static void the_slower_link_limits_a_ring(void **state)
{
    const cp_platform *platform = LOAD("p5en");
    cp_comm comms[CP_SAMPLE_COMMS];
    cp_error err;

    (void)state;
    assert_ok(cp_sample_comms(platform, platform->profiles, NULL, comms, &err), &err);
    assert_int_equal(comms[2].topology.shape.ranks, 16 * 8);
    assert_true(isnan(cp_domain_network_rate(&comms[0].topology)));
    assert_string_equal(cp_ring_bottleneck(&comms[0].topology), "scale-up link");
    /* 16 NICs of 25 GB/s are slower than NVLink's 450 GB/s. */
    assert_near(cp_domain_network_rate(&comms[1].topology), 400 * CP_GB_PER_S, 1e-6);
    assert_string_equal(cp_ring_bottleneck(&comms[1].topology), "NIC");
    assert_true(cp_is_fitted(platform));

    cp_comm slow = comm_on(LOAD("p5en", "scale_up.bandwidth=300GB/s"), 2, 0);

    assert_string_equal(cp_ring_bottleneck(&slow.topology), "scale-up link");
    assert_false(cp_is_fitted(slow.platform));
}

static void a_runtime_uses_its_own_parameters(void **state)
{
    cp_comm comm = comm_on(LOAD("trn2"), 1, 0);
    bool in_use[CP_MAX_PARAMETERS] = {false};

    (void)state;
    cp_parameters_in_use(&comm, in_use);
    assert_true(in_use[CP_NEURON_NET_EFFICIENCY]);
    assert_false(in_use[CP_LAUNCH] || in_use[CP_HOST_LATENCY] || in_use[CP_TACTIC_PEER]);
}

static void a_resized_job_keeps_its_ranks_per_node(void **state)
{
    const cp_platform *platform = LOAD("p5en");
    cp_comm two_each = comm_on(platform, 4, 8);
    cp_comm one_each = comm_on(platform, 4, 4);
    cp_comm resized;

    (void)state;
    require(cp_comm_resize(&two_each, 16, &resized));
    assert_int_equal(resized.topology.shape.ranks, 32);
    assert_false(cp_comm_resize(&one_each, 1, &resized));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slower_link_limits_a_ring),
        cmocka_unit_test(a_runtime_uses_its_own_parameters),
        cmocka_unit_test(a_resized_job_keeps_its_ranks_per_node),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

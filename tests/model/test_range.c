/* What widens a range, what it stops at, and which run is named to narrow it. */
#include "model/range.h"
#include "tests/model/cluster.h"

static cp_prediction large_ring(const cp_platform *platform, int nodes)
{
    return answer(comm_on(platform, nodes, 8 * nodes),
                  query_for(CP_ALLREDUCE, 4 * CP_GIB, "ring", "simple"));
}

static double width(cp_prediction prediction)
{
    return prediction.high_us / prediction.low_us;
}

static void one_changed_figure_is_surer_than_another_network(void **state)
{
    (void)state;
    cp_prediction measured = large_ring(LOAD("p5en"), 16);
    cp_prediction changed = large_ring(LOAD("p5en", "network.bandwidth=400 Gb/s"), 16);
    cp_prediction other = large_ring(LOAD("p5en", "network.kind=roce"), 16);

    assert_int_equal(measured.basis, CP_BASIS_CALIBRATED);
    assert_int_equal(changed.basis, CP_BASIS_DATASHEET);
    assert_true(width(measured) < width(changed) && width(changed) < 2 && width(other) > 2);
    assert_string_equal(cp_narrowing_run(&changed), "");
    assert_contains(cp_narrowing_run(&other), "two or more of these nodes");
}

static void a_network_does_not_widen_the_range_of_one_node(void **state)
{
    (void)state;
    double measured = width(large_ring(LOAD("dgx-h100"), 1));

    assert_near(width(large_ring(LOAD("dgx-h100", "network.kind=roce"), 1)), measured, 1e-9);
}

static void only_a_users_own_runs_earn_a_narrow_range(void **state)
{
    (void)state;
    cp_platform *platform = LOAD("p5en");
    cp_profile *profile = &platform->profiles[platform->default_profile];

    profile->latency_spread = profile->bandwidth_spread = 0.03;
    cp_prediction published = large_ring(platform, 16);

    profile->published = false;
    cp_prediction own = large_ring(platform, 16);

    assert_near(own.high_us / own.cost.us, 1.03, 1e-9);
    assert_true(published.high_us / published.cost.us > 1.1);
}

static void a_range_widens_with_each_doubling_beyond_the_runs(void **state)
{
    (void)state;
    const cp_platform *platform = LOAD("p5en");
    const cp_query query = query_for(CP_ALLREDUCE, 8, "tree", "ll");
    double last = 0;

    for (int nodes = 16; nodes <= 1024; nodes *= 2) {
        double now = width(answer(comm_on(platform, nodes, 8 * nodes), query));

        assert_true(now > last);
        last = now;
    }
}

/* Makes the default profile a user's own, with large rings on up to so many nodes. */
static void calibrate_on(cp_platform *platform, int nodes)
{
    cp_profile *profile = &platform->profiles[platform->default_profile];
    const int local = platform->hardware.accelerator.count;

    profile->published = profile->borrowed = false;
    profile->departure = (cp_departure){0};
    profile->latency_spread = profile->bandwidth_spread = 0.03;
    profile->coverage_count = 1;
    profile->coverage[0] = (cp_coverage){.collective = CP_ALLREDUCE,
                                         .algorithm = "ring",
                                         .protocol = CP_SIMPLE,
                                         .min_nodes = nodes,
                                         .max_nodes = nodes,
                                         .min_ranks_per_node = local,
                                         .max_ranks_per_node = local,
                                         .min_bytes = 1,
                                         .max_bytes = 16 * CP_GIB};
}

static void runs_in_one_rack_say_nothing_of_the_network(void **state)
{
    (void)state;
    const cp_query query = query_for(CP_ALLREDUCE, 4 * CP_GIB, "ring", "simple");
    cp_platform *platform = LOAD("gb200-nvl72");

    calibrate_on(platform, 16);
    assert_true(width(answer(comm_on(platform, 18, 72), query)) < 1.3);
    assert_true(width(answer(comm_on(platform, 32, 128), query)) > 1.5);
}

static void a_network_stays_unknown_until_runs_cross_it(void **state)
{
    (void)state;
    cp_platform *platform = LOAD("dgx-h100", "network.kind=roce");

    calibrate_on(platform, 1);
    cp_prediction before = large_ring(platform, 2);

    assert_contains(cp_narrowing_run(&before), "two or more of these nodes");
    calibrate_on(platform, 2);
    assert_true(width(large_ring(platform, 2)) < 1.1);
}

/* The model assumes 10 GB/s a node over sockets, where the NICs have 400. */
static void a_setting_that_turns_off_rdma_has_sockets_in_its_range(void **state)
{
    (void)state;
    const double sockets_us = large_ring(LOAD("dgx-h100", "network.kind=tcp"), 4).cost.us;
    cp_comm comm = comm_on(LOAD("dgx-h100"), 4, 32);
    cp_run_settings settings = {0};
    cp_error err;

    assert_ok(cp_run_settings_parse("NCCL_IB_DISABLE=1", &settings, &err), &err);
    cp_comm_configure(&comm, &settings);
    cp_prediction prediction = answer(comm, query_for(CP_ALLREDUCE, 4 * CP_GIB, "ring", "simple"));

    assert_true(prediction.high_us > sockets_us);
    assert_contains(cp_narrowing_run(&prediction), "links that are left");
}

/* The all-to-alls that were run across racks start at 4 GiB. */
static void runs_in_one_rack_do_not_cover_their_sizes_across_racks(void **state)
{
    (void)state;
    const cp_platform *platform = LOAD("gb200-nvl72");
    const cp_query query = cp_query_best(CP_ALLTOALL, 256 * CP_MIB);

    assert_int_equal(answer(comm_on(platform, 16, 64), query).basis, CP_BASIS_CALIBRATED);
    assert_int_equal(answer(comm_on(platform, 32, 128), query).basis, CP_BASIS_EXTRAPOLATED);
}

/* Each of 16 nodes must send 2 * 15/16 of the data, through 800 GB/s of NICs. */
static void no_range_goes_below_the_wire(void **state)
{
    (void)state;
    const cp_comm comm = comm_on(LOAD("p6-b300"), 16, 128);
    const double wire_us = 2.0 * 15 / 16 * 8 * CP_GIB / 800000;

    assert_near(cp_wire_time(&comm, CP_ALLREDUCE, 8 * CP_GIB), wire_us, 1e-6);
    assert_true(answer(comm, cp_query_best(CP_ALLREDUCE, 8 * CP_GIB)).low_us >= wire_us - 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_changed_figure_is_surer_than_another_network),
        cmocka_unit_test(a_network_does_not_widen_the_range_of_one_node),
        cmocka_unit_test(only_a_users_own_runs_earn_a_narrow_range),
        cmocka_unit_test(a_range_widens_with_each_doubling_beyond_the_runs),
        cmocka_unit_test(runs_in_one_rack_say_nothing_of_the_network),
        cmocka_unit_test(a_network_stays_unknown_until_runs_cross_it),
        cmocka_unit_test(a_setting_that_turns_off_rdma_has_sockets_in_its_range),
        cmocka_unit_test(runs_in_one_rack_do_not_cover_their_sizes_across_racks),
        cmocka_unit_test(no_range_goes_below_the_wire),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

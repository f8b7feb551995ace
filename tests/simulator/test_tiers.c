/* Switch tiers in the closed form and in the simulator, against arithmetic. One kind of link is
 * made so slow that it alone sets the time, whatever the profile holds. */
#include <math.h>

#include "model/simulator/simulate.h"
#include "tests/model/cluster.h"

#define CALIBRATED "format: 1\nextends: p5en\nprofiles: {own: {rows: 9}}\n"
#define SLOW_NICS "network.bandwidth=3GB/s"

typedef struct {
    double closed_form, simulated;
} times;

static times times_of(const cp_platform *platform, cp_shape shape, cp_query query)
{
    cp_comm comm = comm_with(platform, shape, NULL);
    cp_prediction closed_form = answer(comm, query);
    cp_simulation simulation = {0};
    cp_error err;

    assert_ok(
        cp_simulate(&comm, &query, &closed_form, &(cp_simulate_options){0}, &simulation, &err),
        &err);
    return (times){closed_form.cost.us, simulation.prediction.cost.us};
}

static void check_slowdown(const char *what, times before, times after, double factor)
{
    double closed_form = after.closed_form / before.closed_form;
    double simulated = after.simulated / before.simulated;

    if (fabs(closed_form / factor - 1) > 0.03 || fabs(simulated / factor - 1) > 0.1)
        test_fail(
            "%s: expected %.3f times as long; the closed form has %.3f and the simulator %.3f",
            what, factor, closed_form, simulated);
}

static void each_pattern_pays_for_what_leaves_a_leaf(void **state)
{
    (void)state;
    /* Sixteen nodes are under four leaves. At 8 to 1 a rail's uplinks carry half an adapter, and at
     * 2 to 1 two adapters. */
    static const struct {
        const char *platform, *algorithm;
        cp_collective collective;
        int ranks, oversubscription;
        double factor;
    } cases[] = {
        {"dgx-h100", "ring", CP_ALLREDUCE, 128, 2, 1},
        {"dgx-h100", "ring", CP_ALLREDUCE, 128, 8, 1 / 0.5},
        {"dgx-h100", "p2p", CP_SENDRECV, 128, 8, 1 / 0.5},
        /* Four nodes send to 12 of their 15 others. */
        {"dgx-h100", "p2p", CP_ALLTOALL, 128, 2, 4 * 12.0 / 15 / 2},
        {"dgx-h100", "p2p", CP_ALLTOALL, 128, 8, 4 * 12.0 / 15 / 0.5},
        /* Nodes 8 to 11 have the edges 8-0, 8-4, 8-12 and 10-12 in the first tree, and their mirror
         * images 4-8 and 4-2. The busiest node has 4 edges. */
        {"dgx-h100", "tree", CP_ALLREDUCE, 128, 2, 1},
        {"dgx-h100", "tree", CP_ALLREDUCE, 128, 8, 6.0 / 4 / 0.5},
        {"dgx-h100", "nvls_tree", CP_ALLREDUCE, 128, 8, 6.0 / 4 / 0.5},
        /* Of 15 blocks, 8 go 1 node ahead, 4 go 2, and 3 go further, which all 4 nodes send out. */
        {"dgx-h100", "pat", CP_ALLGATHER, 16, 8, (8 * 1 + 4 * 2 + 3 * 4) / 0.5 / 15},
        /* Of 15 blocks, 12 go to a node 4 or 8 away, and 3 stay under the leaf. */
        {"trn2", "rdh", CP_ALLREDUCE, 16, 8, (12 * 4 / 0.5 + 3) / 15},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *ratio = test_format("network.oversubscription=%d", cases[i].oversubscription);
        cp_query query = query_for(cases[i].collective, CP_GIB, cases[i].algorithm, "simple");
        cp_shape shape = {16, cases[i].ranks, 1};

        query.channels =
            cases[i].ranks == 128 && cases[i].collective == CP_ALLREDUCE ? 16 : CP_CHANNELS_LIBRARY;
        if (cases[i].collective == CP_ALLTOALL)
            query.bytes = 64 * CP_MIB;
        times flat = times_of(LOAD(cases[i].platform, SLOW_NICS), shape, query);
        times tiered = times_of(
            LOAD(cases[i].platform, SLOW_NICS, "network.nodes_per_leaf=4", ratio), shape, query);

        check_slowdown(test_format("%s, %s", cases[i].algorithm, ratio), flat, tiered,
                       cases[i].factor);
    }
}

static void scattered_nodes_pay_as_if_no_leaves_were_stated(void **state)
{
    (void)state;
    const cp_query query = query_for(CP_ALLREDUCE, 256 * CP_MIB, "ring", "simple");
    const cp_shape shape = {4, 32, 1};
    const char *ratio = "network.oversubscription=3";
    times flat = times_of(LOAD("dgx-h100", SLOW_NICS), shape, query);

    check_slowdown("no leaves", flat, times_of(LOAD("dgx-h100", SLOW_NICS, ratio), shape, query),
                   3);
    check_slowdown("scattered", flat,
                   times_of(LOAD("dgx-h100", SLOW_NICS, ratio, "network.nodes_per_leaf=32",
                                 "network.placement=scattered"),
                            shape, query),
                   3);
}

static void a_leaf_holds_whole_racks(void **state)
{
    (void)state;
    const cp_query query = query_for(CP_ALLTOALL, 256 * CP_MIB, "p2p", "");
    const cp_shape shape = {12, 48, 1};
    times flat = times_of(LOAD("gb200-nvl72", SLOW_NICS, "scale_up.nodes=3"), shape, query);
    times tiered = times_of(LOAD("gb200-nvl72", SLOW_NICS, "scale_up.nodes=3",
                                 "network.nodes_per_leaf=6", "network.oversubscription=6"),
                            shape, query);

    /* Two of four racks send to 2 of their 3 others, through a third of one rack's rate. */
    check_slowdown("racks", flat, tiered, 2 * 2.0 / 3 * 3);
}

static void traffic_between_rails_crosses_the_scale_up_link(void **state)
{
    (void)state;
    const cp_query query = query_for(CP_ALLTOALL, 256 * CP_MIB, "p2p", "");
    const char *slow = "scale_up.bandwidth=100MB/s";
    const cp_shape shape = {4, 32, 1};
    times joined = times_of(LOAD("dgx-h100", slow), shape, query);

    /* A rank has 7 blocks for its own node, and of the 24 for others, 21 are for other rails. */
    check_slowdown("rail-only", joined,
                   times_of(LOAD("dgx-h100", slow, "network.rail_only=true"), shape, query),
                   (7 + 21) / 7.0);
}

static void without_nvlink_nothing_crosses_between_rails(void **state)
{
    (void)state;
    cp_platform *cards = LOAD("pcie-l40s", "network.nics=2", "network.rail_only=true");
    cp_query all = cp_query_best(CP_ALLTOALL, CP_MIB);

    assert_contains(refusal(comm_on(cards, 2, 0), all), "network.rail_only");
    assert_true(answer(comm_on(cards, 2, 2), all).cost.us > 0);
    assert_true(answer(comm_on(cards, 2, 0), cp_query_best(CP_ALLREDUCE, CP_MIB)).cost.us > 0);
}

static void only_jobs_that_meet_the_tiers_lose_their_calibration(void **state)
{
    (void)state;
    static const struct {
        const char *changes[3];
        int nodes, ranks;
        bool unmeasured;
    } cases[] = {
        {{"network.nodes_per_leaf=4", "network.oversubscription=4"}, 4, 32, false},
        {{"network.nodes_per_leaf=4", "network.oversubscription=4"}, 5, 40, true},
        {{"network.nodes_per_leaf=4"}, 16, 128, false},
        {{"network.nodes_per_leaf=4", "network.oversubscription=4", "network.placement=scattered"},
         2,
         16,
         true},
        {{"network.rail_only=true"}, 1, 8, false},
        {{"network.rail_only=true"}, 4, 4, false},
        {{"network.rail_only=true"}, 4, 32, true},
    };
    const cp_query query = query_for(CP_ALLREDUCE, 64 * CP_MIB, "ring", "simple");

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *const *c = cases[i].changes;
        cp_prediction plain = answer(comm_on(LOAD("p5en"), cases[i].nodes, cases[i].ranks), query);
        cp_comm comm = comm_on(LOAD("p5en", c[0], c[1], c[2]), cases[i].nodes, cases[i].ranks);
        cp_prediction tiered = answer(comm, query);

        assert_false(comm.profile->borrowed);
        assert_int_not_equal(plain.basis, CP_BASIS_DATASHEET);
        assert_int_equal(tiered.basis, cases[i].unmeasured ? CP_BASIS_DATASHEET : plain.basis);
        if (!cases[i].unmeasured)
            assert_near(tiered.high_us, plain.high_us, 0);
    }
}

static void a_profile_is_borrowed_if_the_fabric_of_its_runs_changes(void **state)
{
    (void)state;
    const char *flat = test_write_file("flat.yaml", CALIBRATED "network: {oversubscription: 2}");
    const char *tiered = test_write_file("tiered.yaml", CALIBRATED
                                         "network: {oversubscription: 2, nodes_per_leaf: 4}");

    assert_false(comm_on(LOAD(tiered), 2, 0).profile->borrowed);
    assert_true(comm_on(LOAD(tiered, "network.nodes_per_leaf=64"), 2, 0).profile->borrowed);
    assert_true(comm_on(LOAD(flat, "network.nodes_per_leaf=64"), 2, 0).profile->borrowed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pattern_pays_for_what_leaves_a_leaf),
        cmocka_unit_test(scattered_nodes_pay_as_if_no_leaves_were_stated),
        cmocka_unit_test(a_leaf_holds_whole_racks),
        cmocka_unit_test(traffic_between_rails_crosses_the_scale_up_link),
        cmocka_unit_test(without_nvlink_nothing_crosses_between_rails),
        cmocka_unit_test(only_jobs_that_meet_the_tiers_lose_their_calibration),
        cmocka_unit_test(a_profile_is_borrowed_if_the_fabric_of_its_runs_changes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

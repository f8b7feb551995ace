/* Expected values are worked out here from the rules in NCCL's source. */
#include <math.h>

#include "model/nccl/estimate.h"
#include "model/nccl/version.h"
#include "tests/model/machines.h"

#define OLDER CP_NCCL(2, 28, 9)

static cp_nccl_setup setup_on(const cp_hardware *hardware, int nodes, int ranks, int version)
{
    cp_topology topology = place(hardware, nodes, ranks, 1);
    cp_nccl_setup setup;

    cp_nccl_setup_init(&topology, version, &setup);
    return setup;
}

static cp_nccl_setup setup_of(const char *name, int nodes, int ranks, int version)
{
    cp_hardware hardware = machine(name);

    return setup_on(&hardware, nodes, ranks, version);
}

typedef struct {
    cp_hardware hardware;
    int nodes, ranks, version;
} job;

static double estimate(const job *on, cp_collective collective, cp_nccl_algorithm algorithm,
                       cp_protocol protocol, uint64_t bytes)
{
    cp_topology topology = place(&on->hardware, on->nodes, on->ranks, 1);
    cp_nccl_setup setup = setup_on(&on->hardware, on->nodes, on->ranks, on->version);

    return cp_nccl_estimate(&topology, &setup, collective, algorithm, protocol, bytes);
}

static bool offers(job on, cp_collective collective, cp_nccl_algorithm algorithm,
                   cp_protocol protocol)
{
    return estimate(&on, collective, algorithm, protocol, CP_MIB) >= 0;
}

static void assert_graph(cp_nccl_graph graph, int channels, double intra_gb, double inter_gb)
{
    assert_int_equal(graph.channels, channels);
    assert_near(graph.intra_rate, intra_gb * 1e3, 1e-6);
    assert_near(graph.inter_rate, inter_gb * 1e3, 1e-6);
}

static void versions_are_read_as_tools_print_them(void **state)
{
    (void)state;
    const char *good[] = {"nccl-2.28.9", "2.28.9", "NCCL 2.28.9+cuda13.0", "v2.28.9-1"};
    const char *bad[] = {"", "nccl", "2", "2.", "2.28.", "2.28.9.1", "2.280", "3.0", "rccl-2.28.9"};
    int version = 0;
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(good); i++) {
        assert_ok(cp_nccl_parse_version(good[i], &version, &err), &err);
        assert_int_equal(version, 22809);
    }
    for (size_t i = 0; i < CP_COUNT(bad); i++) {
        assert_int_equal(cp_nccl_parse_version(bad[i], &version, &err), CP_ERR_INPUT);
        assert_contains(err.message, "nccl-2.30.7");
    }
    assert_ok(cp_nccl_parse_version("2.30", &version, &err), &err);
    assert_string_equal(cp_nccl_version_name(version).text, "nccl-2.30.0");
    assert_int_equal(cp_nccl_modelled_version(version), 23007);
    assert_int_equal(cp_nccl_modelled_version(22304), 22809);
    assert_int_equal(cp_nccl_modelled_version(22907), 23007);
    assert_int_equal(cp_nccl_modelled_version(23100), 23102);
    assert_int_equal(cp_nccl_modelled_version(23301), 23207);
}

static void one_h100_node_fills_its_nvlinks(void **state)
{
    (void)state;
    /* 18 links of 20.6 GB/s are 370.8: six rings of 60, split to 12 and doubled to 24. Eight NVLS
     * heads load each link nine times, and 370.8 / 9 = 41.2 falls to the rung of 40. */
    cp_nccl_setup setup = setup_of("dgx-h100", 1, 8, CP_NCCL_DEFAULT);

    assert_graph(setup.ring, 12, 30, 30);
    assert_graph(setup.nvls, 8, 40, 60);
    assert_int_equal(setup.channels, 24);
    assert_int_equal(setup.nvls_channels, 16);
    assert_int_equal(setup.p2p_channels, 32);
    assert_int_equal(setup.p2p_peer_channels, 32);
}

static void channels_follow_the_adapters_in_use(void **state)
{
    (void)state;
    /* A ring of 48 GB/s for each adapter, doubled. Up to four rings are split first; five to seven
     * are doubled again afterwards, being fast and fewer than 16. */
    const int want[] = {4, 8, 12, 16, 20, 24, 28, 16};

    for (int r = 1; r <= 8; r++)
        assert_int_equal(setup_of("dgx-h100", 5, 5 * r, CP_NCCL_DEFAULT).channels, want[r - 1]);
    assert_int_equal(setup_of("hgx-b300", 5, 5, CP_NCCL_DEFAULT).channels, 8);
    assert_int_equal(setup_of("hgx-b300", 5, 40, CP_NCCL_DEFAULT).channels, 32);
    assert_int_equal(setup_of("p4d", 5, 40, CP_NCCL_DEFAULT).channels, 8);
}

static void a_rack_is_one_node(void **state)
{
    (void)state;
    /* 18 links of 40.1 GB/s are 721.8: 16 rings of 45.1, or 32 heads at 721.8 / 33 = 21.9. */
    cp_nccl_setup racks = setup_of("gb200-nvl72", 36, 0, CP_NCCL_DEFAULT);
    job rack = {machine("gb200-nvl72"), 18, 0, CP_NCCL_DEFAULT};

    assert_graph(racks.ring, 16, 45.1, 45.1);
    assert_graph(racks.nvls, 32, 20, 40);
    assert_int_equal(racks.channels, 32);
    assert_true(offers(rack, CP_ALLREDUCE, CP_NCCL_NVLS, CP_SIMPLE));
    assert_false(offers(rack, CP_ALLREDUCE, CP_NCCL_NVLS_TREE, CP_SIMPLE));
    assert_false(offers(rack, CP_ALLGATHER, CP_NCCL_NVLS, CP_SIMPLE)); /* over 32 ranks */
    rack.nodes = 8;
    assert_true(offers(rack, CP_ALLGATHER, CP_NCCL_NVLS, CP_SIMPLE));
    rack.ranks = 8;
    assert_false(offers(rack, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE));
}

static void nodes_without_a_switch_have_no_nvls(void **state)
{
    (void)state;
    /* Six links of 20.6 GB/s to each of three peers carry two rings of 60 each. */
    cp_nccl_setup direct = setup_of("hgx-h100-4", 1, 4, CP_NCCL_DEFAULT);
    /* NCCL allows 16 GB/s between AMD sockets. */
    cp_nccl_setup pcie = setup_of("pcie-l40s", 1, 8, CP_NCCL_DEFAULT);

    assert_graph(direct.ring, 12, 30, 30);
    assert_int_equal(direct.nvls_channels, 0);
    assert_true(direct.ll128_safe);
    assert_graph(pcie.ring, 1, 15, 15);
    assert_int_equal(pcie.channels, 2);
    assert_false(pcie.ll128_safe);
}

static void peers_get_fewer_channels_at_scale(void **state)
{
    (void)state;
    /* Of 16 channels. 2.28: two, or one once 2 x ranks passes 4 x 16. */
    assert_int_equal(setup_of("p5", 4, 0, OLDER).p2p_peer_channels, 2);
    assert_int_equal(setup_of("p5", 5, 0, OLDER).p2p_peer_channels, 1);
    /* Later: one for each 14 of 48 GB/s, halved until every batch of 8 peers has its own. */
    assert_int_equal(setup_of("p5", 4, 0, CP_NCCL_DEFAULT).p2p_peer_channels, 4);
    assert_int_equal(setup_of("p5", 5, 0, CP_NCCL_DEFAULT).p2p_peer_channels, 2);
    assert_int_equal(setup_of("p5", 9, 0, CP_NCCL_DEFAULT).p2p_peer_channels, 1);
}

static void availability_follows_the_real_version(void **state)
{
    (void)state;
    cp_hardware p5 = machine("p5");

    assert_false(offers((job){p5, 4, 4, 22203}, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE));
    assert_true(offers((job){p5, 4, 4, 22304}, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE));
    assert_false(offers((job){p5, 4, 8, 22304}, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE));
    assert_false(offers((job){p5, 1, 2, 22707}, CP_ALLREDUCE, CP_NCCL_NVLS, CP_SIMPLE));
    assert_true(offers((job){p5, 1, 3, 22707}, CP_ALLREDUCE, CP_NCCL_NVLS, CP_SIMPLE));
    assert_true(offers((job){p5, 1, 2, OLDER}, CP_ALLREDUCE, CP_NCCL_NVLS, CP_SIMPLE));
    assert_false(offers((job){p5, 4, 4, OLDER}, CP_ALLREDUCE, CP_NCCL_NVLS_TREE, CP_SIMPLE));
}

static void unsafe_efa_leaves_only_simple(void **state)
{
    (void)state;
    job unordered = {machine("p4d"), 1, 8, CP_NCCL_DEFAULT};
    job staged = {machine("p5"), 1, 8, CP_NCCL_DEFAULT};

    staged.hardware.network.gpudirect = false;
    for (cp_protocol protocol = CP_LL; protocol <= CP_SIMPLE; protocol++) {
        assert_int_equal(offers(unordered, CP_ALLREDUCE, CP_NCCL_RING, protocol),
                         protocol == CP_SIMPLE);
        assert_int_equal(offers(staged, CP_ALLREDUCE, CP_NCCL_RING, protocol),
                         protocol == CP_SIMPLE);
    }
}

static void collnet_needs_a_network_that_reduces(void **state)
{
    (void)state;
    job sharp = {machine("dgx-h100"), 4, 0, CP_NCCL_DEFAULT};

    assert_false(offers(sharp, CP_ALLREDUCE, CP_NCCL_COLLNET_CHAIN, CP_SIMPLE));
    assert_false(offers(sharp, CP_ALLREDUCE, CP_NCCL_NVLS, CP_SIMPLE));
    sharp.hardware.network.reduces = true;
    assert_true(offers(sharp, CP_ALLGATHER, CP_NCCL_NVLS, CP_SIMPLE));
    /* Seven hops of 2.8 us each way and 30 in the network; half of 8 x 48 GB/s. */
    assert_near(estimate(&sharp, CP_ALLREDUCE, CP_NCCL_COLLNET_CHAIN, CP_SIMPLE, 192000), 70.2,
                1e-9);
    sharp.nodes = 1;
    assert_false(offers(sharp, CP_ALLREDUCE, CP_NCCL_COLLNET_DIRECT, CP_SIMPLE));
}

static void estimates_match_arithmetic(void **state)
{
    (void)state;
    job p5en = {machine("p5en"), 5, 40, CP_NCCL_DEFAULT};
    /* 78 steps: 8 cross the network at 14 + 2 x 35 us and 70 stay on NVLink at 3.4. */
    double ring = 1.4 * (8.4 + 8 * 84 + 70 * 3.4) + 1e9 / (384e3 * 40 / 78);
    /* Seven local hops and two levels, up and down. LL gets 20.4 GB/s, less 15% for a tree that is
     * not balanced, halved; at 1 MiB NCCL halves that again. */
    double tree = 6.8 + 2 * (7 * 0.6 + 2 * (5 + 35)) + 1048576 / (20400 * 0.85 / 4);

    assert_near(estimate(&p5en, CP_ALLREDUCE, CP_NCCL_RING, CP_SIMPLE, 1000000000), ring, 1e-6);
    assert_near(estimate(&p5en, CP_ALLREDUCE, CP_NCCL_TREE, CP_LL, CP_MIB), tree, 1e-6);
    assert_false(offers(p5en, CP_ALLTOALL, CP_NCCL_RING, CP_SIMPLE));
    assert_false(offers(p5en, CP_ALLREDUCE, CP_NCCL_NONE, CP_SIMPLE));
}

static void any_machine_has_a_ring_and_upgrades_keep_their_channels(void **state)
{
    (void)state;
    test_rng rng = {3};

    for (int i = 0; i < 100000; i++) {
        cp_hardware slow = random_machine(&rng);
        cp_hardware fast = upgraded(&rng, slow);
        cp_shape shape = random_shape(&rng, &slow);
        job on = {slow, shape.nodes, shape.ranks, i % 2 ? OLDER : CP_NCCL_DEFAULT};
        cp_nccl_setup before = setup_on(&slow, on.nodes, on.ranks, on.version);
        cp_nccl_setup after = setup_on(&fast, on.nodes, on.ranks, on.version);
        double us = estimate(&on, CP_ALLREDUCE, CP_NCCL_RING, CP_SIMPLE, CP_TIB);

        assert_true(isfinite(us) && (us > 0 || on.ranks == 1));
        assert_in_range(before.channels, 1, 64);
        assert_in_range(before.p2p_peer_channels, 1, (unsigned)before.p2p_channels);
        if (after.channels < before.channels || after.nvls_channels < before.nvls_channels ||
            after.p2p_peer_channels < before.p2p_peer_channels)
            test_fail("case %d: channels %d to %d, NVLS %d to %d, per peer %d to %d", i,
                      before.channels, after.channels, before.nvls_channels, after.nvls_channels,
                      before.p2p_peer_channels, after.p2p_peer_channels);
    }
}

/* These entries were read from the cost tables that NVIDIA's binaries hand to a tuner. */
static void the_estimates_of_2_31_and_2_32_are_those_of_the_real_libraries(void **state)
{
    static const int versions[] = {CP_NCCL(2, 30, 7), CP_NCCL(2, 31, 2), CP_NCCL(2, 32, 7)};
    static const struct {
        const char *platform;
        int nodes, ranks;
        cp_collective collective;
        cp_nccl_algorithm algorithm;
        cp_protocol protocol;
        int mib;
        double us[3];
    } cases[] = {
        {"p6-b200", 1, 2, CP_ALLREDUCE, CP_NCCL_RING, CP_SIMPLE, 64, {108.407, 108.407, 111.827}},
        {"p6-b200", 1, 4, CP_ALLGATHER, CP_NCCL_RING, CP_SIMPLE, 32, {53.5525, 60.9925, 60.5275}},
        {"p5en", 2, 2, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE, 4, {95.8542, 144.108, 144.108}},
        {"p6-b200", 2, 8, CP_ALLREDUCE, CP_NCCL_TREE, CP_SIMPLE, 1024, {7579.05, 14503.2, 14503.2}},
        {"p6-b300", 2, 16, CP_ALLREDUCE, CP_NCCL_TREE, CP_LL128, 1024, {5104.39, 5104.39, 4421.04}},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        for (size_t v = 0; v < CP_COUNT(versions); v++) {
            job on = {machine(cases[i].platform), cases[i].nodes, cases[i].ranks, versions[v]};

            assert_near(estimate(&on, cases[i].collective, cases[i].algorithm, cases[i].protocol,
                                 (uint64_t)cases[i].mib * CP_MIB),
                        cases[i].us[v], 1e-5 * cases[i].us[v]);
        }
    }
    job full = {machine("p5en"), 4, 32, CP_NCCL(2, 31, 2)};

    assert_near(estimate(&full, CP_ALLGATHER, CP_NCCL_PAT, CP_SIMPLE, CP_MIB), 1.7e38, 1e36);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimates_of_2_31_and_2_32_are_those_of_the_real_libraries),
        cmocka_unit_test(versions_are_read_as_tools_print_them),
        cmocka_unit_test(one_h100_node_fills_its_nvlinks),
        cmocka_unit_test(channels_follow_the_adapters_in_use),
        cmocka_unit_test(a_rack_is_one_node),
        cmocka_unit_test(nodes_without_a_switch_have_no_nvls),
        cmocka_unit_test(peers_get_fewer_channels_at_scale),
        cmocka_unit_test(availability_follows_the_real_version),
        cmocka_unit_test(unsafe_efa_leaves_only_simple),
        cmocka_unit_test(collnet_needs_a_network_that_reduces),
        cmocka_unit_test(estimates_match_arithmetic),
        cmocka_unit_test(any_machine_has_a_ring_and_upgrades_keep_their_channels),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/model/machines.h"

static void p5en_has_two_rails_for_each_gpu(void **state)
{
    (void)state;
    cp_hardware hardware = machine("p5en");
    cp_topology topology = place(&hardware, 16, 0, 1);

    assert_int_equal(topology.shape.ranks, 128);
    assert_int_equal(topology.domains, 16);
    assert_int_equal(topology.adapters, 8);
    assert_near(topology.rails, 2, 0);
    assert_near(topology.adapter_rate, 2 * 200e3 / 8, 1e-6);
    assert_string_equal(topology.adapter_limit, "NIC");
    assert_near(topology.scale_up_rate, 450e3, 0);
    assert_near(topology.peer_rate, 450e3, 0);
}

static void a_subgroup_uses_only_its_own_adapters(void **state)
{
    (void)state;
    cp_hardware hardware = machine("p5en");

    assert_int_equal(place(&hardware, 4, 12, 1).adapters, 3);
    assert_int_equal(place(&hardware, 4, 0, 3).shape.ranks, 8);
    assert_near(place(&hardware, 4, 4, 8).adapter_rate, 50e3, 1e-6);
    assert_int_equal(place(&hardware, 1, 1, 1).ranks_per_domain, 1);
}

static void groups_share_scarce_adapters(void **state)
{
    (void)state;
    cp_hardware hardware = machine("p4d"); /* a NIC of 12.5 GB/s for each two GPUs */

    assert_near(place(&hardware, 2, 2, 1).adapter_rate, 12500, 1e-6);
    assert_near(place(&hardware, 2, 2, 8).adapter_rate, 6250, 1e-6);
    assert_contains(place(&hardware, 2, 2, 8).adapter_limit, "shared");
    assert_near(place(&hardware, 2, 4, 4).adapter_rate, 12500, 1e-6);

    /* GPUs 0 to 2 and 3 to 5 reach two NICs each, but only one is their own. */
    cp_topology threes = place(&hardware, 2, 6, 2);

    assert_near(threes.adapters * threes.adapter_rate, 12500, 1e-6);
}

static void the_narrowest_limit_is_named(void **state)
{
    (void)state;
    cp_hardware hardware = machine("dgx-h100");

    hardware.network.nics = 12;
    assert_near(place(&hardware, 2, 0, 1).rails, 1.5, 0);
    assert_near(place(&hardware, 2, 0, 1).adapter_rate, 63e3, 1e-6);
    assert_string_equal(place(&hardware, 2, 0, 1).adapter_limit, "PCIe");

    hardware.host.pcie_bandwidth = 0;
    assert_near(place(&hardware, 2, 0, 1).adapter_rate, 75e3, 1e-6);

    hardware.network.oversubscription = 3;
    assert_near(place(&hardware, 2, 0, 1).adapter_rate, 25e3, 1e-6);
    assert_string_equal(place(&hardware, 2, 0, 1).adapter_limit, "oversubscribed fabric");
}

static void nodes_split_evenly_over_the_fewest_racks(void **state)
{
    (void)state;
    cp_hardware hardware = machine("gb200-nvl72");
    cp_topology uneven = place(&hardware, 19, 0, 1); /* 10 nodes and 9 */

    assert_int_equal(place(&hardware, 18, 0, 1).domains, 1);
    assert_int_equal(place(&hardware, 32, 0, 1).ranks_per_domain, 64);
    assert_int_equal(uneven.domains, 2);
    assert_int_equal(uneven.ranks_per_domain, 40);
    assert_int_equal(uneven.adapters, 36);
}

static void direct_links_to_absent_peers_lie_idle(void **state)
{
    (void)state;
    cp_hardware hardware = machine("hgx-h100-4");

    assert_near(place(&hardware, 1, 4, 1).peer_rate, 150e3, 1e-6);
    assert_near(place(&hardware, 1, 4, 1).scale_up_rate, 450e3, 1e-6);
    assert_near(place(&hardware, 1, 2, 1).scale_up_rate, 150e3, 1e-6);
}

static void shapes_that_do_not_fit_are_explained(void **state)
{
    (void)state;
    static const struct {
        cp_shape shape;
        const char *message;
    } cases[] = {
        {{0, 0, 1}, "nodes: expected 1 to 65536, got 0"},
        {{65537, 0, 1}, "nodes: expected 1 to 65536"},
        {{2, 0, 0}, "groups: expected 1 to 8"},
        {{2, 0, 9}, "groups: expected 1 to 8"},
        {{2, -1, 1}, "ranks: expected 1 to 16, got -1"},
        {{2, 17, 1}, "17 do not fit on 2 nodes of 8 accelerators; expected at most 16"},
        {{2, INT32_MAX, 8}, "expected at most 2 in each"},
        {{2, 6, 3}, "3 groups of 6 do not fit"},
        {{16, 8, 1}, "expected the total over all nodes, from 16 to 128"},
        {{4, 10, 1}, "the nearest that do are 8 and 12"},
    };
    cp_hardware hardware = machine("p5en");

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_topology topology;
        cp_error err;

        assert_int_equal(cp_topology_init(&hardware, cases[i].shape, &topology, &err),
                         CP_ERR_INPUT);
        assert_contains(err.message, cases[i].message);
    }
}

static void an_upgrade_never_lowers_a_rate(void **state)
{
    (void)state;
    test_rng rng = {1};

    for (int i = 0; i < 50000; i++) {
        cp_hardware slow = random_machine(&rng);
        cp_hardware fast = upgraded(&rng, slow);
        cp_shape shape = random_shape(&rng, &slow);
        cp_topology before = place(&slow, shape.nodes, shape.ranks, shape.groups);
        cp_topology after = place(&fast, shape.nodes, shape.ranks, shape.groups);
        double network = before.adapters * before.adapter_rate;

        assert_true(after.adapters * after.adapter_rate >= network * (1 - 1e-12));
        assert_true(after.scale_up_rate >= before.scale_up_rate);
        assert_true(network * shape.groups <= before.nodes_per_domain * slow.network.nics *
                                                  slow.network.bandwidth * (1 + 1e-12));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p5en_has_two_rails_for_each_gpu),
        cmocka_unit_test(a_subgroup_uses_only_its_own_adapters),
        cmocka_unit_test(groups_share_scarce_adapters),
        cmocka_unit_test(the_narrowest_limit_is_named),
        cmocka_unit_test(nodes_split_evenly_over_the_fewest_racks),
        cmocka_unit_test(direct_links_to_absent_peers_lie_idle),
        cmocka_unit_test(shapes_that_do_not_fit_are_explained),
        cmocka_unit_test(an_upgrade_never_lowers_a_rate),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

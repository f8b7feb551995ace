#include "model/layout.h"

#include <math.h>

#include "tests/model/machines.h"

static cp_layout layout_of(const cp_hardware *hardware)
{
    cp_layout layout;
    cp_error err;

    assert_ok(cp_layout_init(hardware, &layout, &err), &err);
    return layout;
}

static bool same(cp_part a, cp_part b)
{
    return a.kind == b.kind && a.index == b.index;
}

/* The rates of a part's links of one kind, summed. */
static double rate_at(const cp_layout *layout, cp_part part, cp_link_kind kind)
{
    double sum = 0;

    for (size_t i = 0; i < layout->link_count; i++) {
        const cp_link *link = &layout->links[i];

        if (link->kind == kind && (same(link->a, part) || same(link->b, part)))
            sum += link->rate;
    }
    return sum;
}

static cp_part above(const cp_layout *layout, cp_part_kind kind, int index)
{
    for (size_t i = 0; i < layout->link_count; i++)
        if (layout->links[i].kind == CP_LINK_PCIE &&
            same(layout->links[i].b, (cp_part){kind, index}))
            return layout->links[i].a;
    test_fail("%s %d has no PCIe link", cp_part_kind_name(kind), index);
}

static void p4d_has_two_gpus_and_a_nic_on_each_switch(void **state)
{
    (void)state;
    cp_hardware hardware = machine("p4d");
    cp_layout layout = layout_of(&hardware);

    assert_int_equal(layout.part_count[CP_PART_PCIE_SWITCH], 4);
    /* 1 between sockets, 4 to switches, 8 + 4 to devices, 8 NVLink, 4 rails, 4 to the network. */
    assert_int_equal(layout.link_count, 33);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(above(&layout, CP_PART_PCIE_SWITCH, i).index, i / 2);
        assert_int_equal(above(&layout, CP_PART_ADAPTER, i).index, i);
        assert_int_equal(above(&layout, CP_PART_ACCELERATOR, 2 * i).index, i);
        assert_int_equal(above(&layout, CP_PART_ACCELERATOR, 2 * i + 1).index, i);
    }
    cp_layout_free(&layout);
}

static void nested_switches_meet_one_level_up(void **state)
{
    (void)state;
    cp_hardware hardware = machine("dgx-a100");
    cp_layout layout = layout_of(&hardware);
    cp_part of_gpu = above(&layout, CP_PART_ACCELERATOR, 5);
    cp_part of_adapter = above(&layout, CP_PART_ADAPTER, 5);

    assert_int_not_equal(of_gpu.index, of_adapter.index);
    assert_int_equal(above(&layout, CP_PART_PCIE_SWITCH, of_gpu.index).index, 2);
    assert_int_equal(above(&layout, CP_PART_PCIE_SWITCH, of_adapter.index).index, 2);
    cp_layout_free(&layout);
}

static void an_accelerators_links_add_up_to_its_bandwidth(void **state)
{
    (void)state;
    const cp_scale_up_kind kinds[] = {CP_SCALE_UP_NVSWITCH, CP_SCALE_UP_NVLINK, CP_SCALE_UP_TORUS};
    cp_hardware hardware = machine("dgx-h100");

    for (size_t k = 0; k < CP_COUNT(kinds); k++) {
        for (int count = 2; count <= 16; count++) {
            hardware.scale_up.kind = kinds[k];
            hardware.accelerator.count = count;

            cp_layout layout = layout_of(&hardware);

            for (int i = 0; i < count; i++)
                assert_near(rate_at(&layout, (cp_part){CP_PART_ACCELERATOR, i}, CP_LINK_SCALE_UP),
                            450e3, 1e-6);
            cp_layout_free(&layout);
        }
    }
}

/* What an adapter can push into the network, sharing each NIC's link as it shares the NIC. */
static double beyond_adapter(const cp_layout *layout, int adapter)
{
    double sum = 0;

    for (size_t i = 0; i < layout->link_count; i++) {
        const cp_link *rail = &layout->links[i];

        if (rail->kind == CP_LINK_RAIL && rail->a.index == adapter)
            sum += rail->rate * fmin(1, rate_at(layout, rail->b, CP_LINK_NETWORK) /
                                            rate_at(layout, rail->b, CP_LINK_RAIL));
    }
    return sum;
}

static void the_bottleneck_is_the_narrowest_link_on_the_path(void **state)
{
    (void)state;
    test_rng rng = {2};

    for (int i = 0; i < 1000; i++) {
        cp_hardware hardware = random_machine(&rng);
        cp_topology topology = place(&hardware, 2 * hardware.scale_up.nodes, 0, 1);
        cp_layout layout = layout_of(&hardware);
        int gpu = test_random_int(&rng, 0, hardware.accelerator.count - 1);
        int adapter = cp_adapter_of(&hardware, gpu);
        double pcie = fmin(
            rate_at(&layout, (cp_part){CP_PART_ACCELERATOR, gpu / cp_cores_per_chip(&hardware)},
                    CP_LINK_PCIE),
            rate_at(&layout, (cp_part){CP_PART_ADAPTER, adapter}, CP_LINK_PCIE));

        assert_near(topology.adapter_rate, fmin(pcie, beyond_adapter(&layout, adapter)), 1e-6);
        assert_int_equal(topology.adapters,
                         layout.part_count[CP_PART_ADAPTER] * hardware.scale_up.nodes);
        assert_int_equal(layout.part_count[CP_PART_NIC], hardware.network.nics);
        for (int nic = 0; nic < hardware.network.nics; nic++)
            assert_near(rate_at(&layout, (cp_part){CP_PART_NIC, nic}, CP_LINK_RAIL),
                        hardware.network.bandwidth, 1e-6);
        cp_layout_free(&layout);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p4d_has_two_gpus_and_a_nic_on_each_switch),
        cmocka_unit_test(nested_switches_meet_one_level_up),
        cmocka_unit_test(an_accelerators_links_add_up_to_its_bandwidth),
        cmocka_unit_test(the_bottleneck_is_the_narrowest_link_on_the_path),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

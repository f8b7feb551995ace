/* The simulator on ideal links, against times worked out by hand. Every hop takes 5 us. A NIC
 * carries 10,000 bytes in a microsecond, and a scale-up link 100,000. */
#include <stdlib.h>

#include "model/simulator/engine.h"
#include "model/simulator/orders.h"
#include "tests/support/support.h"

#define HOP 5.0
#define NIC 1e4
#define LINK 1e5

typedef struct {
    cp_hardware hardware;
    cp_step_timing timing;
    int nodes;
    cp_schedule_spec spec; /* the ranks are filled in */
} bench;

static bench nodes_of(int nodes, int accelerators)
{
    return (bench){
        .hardware = {.accelerator = {.count = accelerators, .cores = 1},
                     .scale_up = {.kind = CP_SCALE_UP_NVSWITCH, .bandwidth = LINK, .nodes = 1},
                     .host = {.sockets = 1, .accelerators_per_switch = 1},
                     .network = {.nics = accelerators, .bandwidth = NIC, .oversubscription = 1}},
        .timing = {.local = {.hop_us = HOP}, .remote = {.hop_us = HOP}},
        .nodes = nodes,
    };
}

static double time_of(bench b, const char *algorithm, cp_collective collective, uint64_t count)
{
    cp_topology topology;
    cp_schedule schedule;
    cp_network network;
    cp_run_totals totals = {0};
    cp_error err;

    assert_ok(cp_topology_init(&b.hardware, (cp_shape){b.nodes, 0, 1}, &topology, &err), &err);
    b.spec.collective = collective;
    b.spec.count = count;
    b.spec.ranks = topology.shape.ranks;
    b.spec.ranks_per_domain = topology.ranks_per_domain;
    b.spec.order_count = b.spec.channels > 1 && topology.ranks_per_domain > 1 ? b.spec.channels : 1;
    int *orders = cp_orders_make(&topology, b.spec.order_count);

    b.spec.orders = orders;
    assert_ok(cp_schedule_init(algorithm, &b.spec, &schedule, &err), &err);
    free(orders);
    assert_ok(cp_network_init(&topology, &b.timing, &b.hardware.faults, CP_SINGLE_CHANNEL, &network,
                              &err),
              &err);
    assert_ok(cp_engine_run(&schedule, &network, NULL, NULL, &totals, &err), &err);
    cp_network_free(&network);
    cp_schedule_free(&schedule);
    return totals.us;
}

#define assert_time(got, want) assert_near(got, want, 0.01 * (want))

/* Thakur, Rabenseifner and Gropp, "Optimization of collective communication operations in MPICH".
 */
static void ring_and_recursive_doubling_take_the_textbook_time(void **state)
{
    (void)state;
    for (int log = 1; log <= 6; log++) {
        for (uint64_t n = 64; n <= 1U << 30; n *= 64) {
            int p = 1 << log;
            double transfer = (double)n * (p - 1) / p / NIC;
            bench b = nodes_of(p, 1);

            assert_time(time_of(b, "ring", CP_ALLREDUCE, n), 2 * ((p - 1) * HOP + transfer));
            assert_time(time_of(b, "rdh", CP_ALLREDUCE, n), 2 * (log * HOP + transfer));
            assert_time(time_of(b, "rdh", CP_ALLGATHER, n >> log), log * HOP + transfer);
            assert_time(time_of(b, "mesh", CP_ALLREDUCE, n), 2 * (HOP + transfer));
        }
    }
    /* Seven ranks on one switch: 12 steps of 1 MB. */
    assert_time(time_of(nodes_of(1, 7), "ring", CP_ALLREDUCE, 7000000), 12 * (HOP + 10));
}

static void a_tree_takes_the_textbook_time(void **state)
{
    (void)state;
    for (int depth = 1; depth <= 6; depth++) {
        bench b = nodes_of(1 << depth, 1);

        assert_time(time_of(b, "tree", CP_ALLREDUCE, 1), 2 * depth * HOP);
        /* Whole, 1 MB takes 100 us on a link. The root has one child, and every other level two,
         * which share their parent's link on the way up and again on the way down. */
        assert_time(time_of(b, "tree", CP_ALLREDUCE, 1000000),
                    2 * (depth * HOP + (2 * depth - 1) * 100));
    }
    /* Pipelined over both trees, each rank sends the data twice (Sanders, Speck and Traeff). */
    bench b = nodes_of(16, 1);

    b.spec = (cp_schedule_spec){.channels = 2, .chunk = 100000};
    assert_time(time_of(b, "tree", CP_ALLREDUCE, 1000000000), 2 * 1e9 / NIC);
}

static void a_chain_takes_its_length_plus_its_chunks(void **state)
{
    (void)state;
    bench b = nodes_of(9, 1);

    b.spec.chunk = 100000;
    assert_time(time_of(b, "ring", CP_BROADCAST, 2000000), 8 * (HOP + 10) + 19 * 10);
}

static void a_window_limits_a_long_link(void **state)
{
    (void)state;
    bench b = nodes_of(2, 1);

    /* Two messages in each round trip of 5 + 45 us. */
    b.spec.chunk = 1;
    b.timing.credit_us = 45;
    b.timing.remote.window = 2;
    assert_time(time_of(b, "p2p", CP_SENDRECV, 2000), 1000 * 50);
}

static void only_large_messages_wait_for_the_receiver(void **state)
{
    (void)state;
    bench b = nodes_of(2, 1);

    b.hardware.network.eager_limit = 10000;
    b.timing.credit_us = HOP;
    assert_time(time_of(b, "p2p", CP_SENDRECV, 10000), HOP + 1);
    assert_time(time_of(b, "p2p", CP_SENDRECV, 10001), 2 * HOP + 1);

    /* An eager message lies ready for a late receiver. */
    b.hardware.faults = (cp_faults){.straggler = {true, 1}, .straggler_delay = 100};
    assert_time(time_of(b, "ring", CP_BROADCAST, 10000), 100);
    assert_time(time_of(b, "ring", CP_BROADCAST, 10001), 100 + 2 * HOP + 1);
}

static void messages_are_striped_by_size(void **state)
{
    (void)state;
    static const struct {
        uint64_t kib;
        int stripes;
    } cases[] = {{128, 1}, {129, 2}, {384, 2}, {385, 4}, {4096, 4}};
    bench b = nodes_of(2, 1);

    b.hardware.network.nics = 4;
    b.hardware.network.stripe_size = 131072;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_time(time_of(b, "p2p", CP_SENDRECV, cases[i].kib * 1024),
                    HOP + (double)cases[i].kib * 1024 / cases[i].stripes / NIC);

    /* Small messages take the rails in turn. */
    b.spec.chunk = 100000;
    assert_time(time_of(b, "p2p", CP_SENDRECV, 100000000), HOP + 1e8 / 4 / NIC);
}

/* Four nodes of four ranks, with two NICs for each rank and one ring through each pair. */
static bench cluster(void)
{
    bench b = nodes_of(4, 4);

    b.hardware.network.nics = 8;
    b.hardware.scale_up.bandwidth = 10 * LINK;
    b.spec.channels = 4;
    return b;
}

static void faults_cost_what_arithmetic_predicts(void **state)
{
    (void)state;
    const uint64_t n = 6400000000;
    const double per_ring = 2.0 * 15 / 16 * (double)n / 4;
    const double healthy = per_ring / (2 * NIC);
    static const struct {
        cp_faults faults;
        double factor;
    } cases[] = {
        {{.node = 1}, 1},
        {{.node = 2, .slow_nic = {true, 5}, .slow_nic_share = 0.5}, 2},
        {{.slow_nic = {true, 0}, .slow_nic_share = 0.8}, 1.25},
        {{.node = 3, .dead_nic = {true, 6}}, 2},
        /* Three rings use the chip's link, which is left with a quarter of one NIC's rate each. */
        {{.node = 1, .degraded_link = {true, 2}, .degraded_link_share = 0.0075}, 8},
    };
    bench b = cluster();

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        b.hardware.faults = cases[i].faults;
        assert_time(time_of(b, "ring", CP_ALLREDUCE, n), cases[i].factor * healthy);
    }
    b.hardware.faults = (cp_faults){.straggler = {true, 12}, .straggler_delay = 50000};
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), healthy + 50000);

    /* Of four rails three are left; of one, the next adapter's carries both. */
    b.hardware.faults = (cp_faults){.dead_nic = {true, 1}};
    b.hardware.network.nics = 16;
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), per_ring / (3 * NIC));
    b.hardware.network.nics = 4;
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), 2 * per_ring / NIC);
}

static void the_slowest_stage_of_the_way_binds(void **state)
{
    (void)state;
    const uint64_t n = 6400000000;
    const double per_ring = 2.0 * 15 / 16 * (double)n / 4;
    bench b = cluster();

    b.hardware.network.oversubscription = 3;
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), 3 * per_ring / (2 * NIC));
    b = cluster();
    b.hardware.host.pcie_bandwidth = NIC / 2;
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), per_ring / (NIC / 2));

    /* As one NVLink domain, the nodes need no NIC. */
    b.hardware.scale_up.nodes = 4;
    assert_time(time_of(b, "ring", CP_ALLREDUCE, n), 4 * per_ring / (10 * LINK));
}

static void incoming_traffic_takes_every_nic(void **state)
{
    (void)state;
    /* Each message is one stripe, and senders in step would all pick the same rail. */
    for (int ranks = 1; ranks <= 8; ranks *= 2) {
        for (int rails = 2; rails <= 4; rails += 2) {
            bench b = nodes_of(13, ranks);
            double received = 12.0 * ranks * 1e8;

            b.hardware.network.nics = rails * ranks;
            b.hardware.network.stripe_size = 1U << 30;
            assert_time(time_of(b, "p2p", CP_ALLTOALL, 100000000), received / rails / NIC);
            b.hardware.faults.dead_nic = (cp_index){true, 1};
            assert_time(time_of(b, "p2p", CP_ALLTOALL, 100000000), received / (rails - 1) / NIC);
        }
    }
}

static void a_leaf_sends_one_sum_to_the_networks_switch(void **state)
{
    (void)state;
    bench b = nodes_of(8, 1);

    /* The uplinks of four nodes carry half of a NIC. */
    b.hardware.network.nodes_per_leaf = 4;
    b.hardware.network.oversubscription = 8;
    b.spec.chunk = 1000000;
    assert_time(time_of(b, "collnet_chain", CP_ALLREDUCE, 1000000000), 1e9 / (NIC / 2));
}

static void the_next_rail_stands_in_for_a_dead_one(void **state)
{
    (void)state;
    bench b = nodes_of(2, 4);

    /* An adapter sends 4 blocks. With node 0's first one dead, the second rail carries two rails'
     * blocks. */
    b.hardware.network.rail_only = true;
    assert_time(time_of(b, "p2p", CP_ALLTOALL, 100000000), 4e8 / NIC);
    b.hardware.faults.dead_nic = (cp_index){true, 0};
    assert_time(time_of(b, "p2p", CP_ALLTOALL, 100000000), 8e8 / NIC);
}

static double rings_on(cp_scale_up_kind kind, int chips, int rings, uint64_t count)
{
    bench b = nodes_of(1, chips);

    b.hardware.scale_up.kind = kind;
    b.spec.channels = rings;
    b.timing.local.hop_us = 0;
    return time_of(b, "ring", CP_ALLGATHER, count);
}

static void rings_fill_a_torus_and_direct_links(void **state)
{
    (void)state;
    /* A chip passes on all blocks but one, over all of its links or over one of them. */
    assert_time(rings_on(CP_SCALE_UP_TORUS, 16, 4, 1200000), 15 * 12);
    assert_time(rings_on(CP_SCALE_UP_TORUS, 16, 1, 1200000), 15 * 12 * 4);
    assert_time(rings_on(CP_SCALE_UP_NVLINK, 8, 1, 1400000), 7 * 14 * 7);
    assert_time(rings_on(CP_SCALE_UP_NVLINK, 4, 6, 1200000), 3 * 12);
    assert_time(rings_on(CP_SCALE_UP_NVLINK, 5, 8, 1200000), 4 * 12);
}

static void a_torus_routes_the_shorter_way(void **state)
{
    (void)state;
    bench b = nodes_of(1, 16);

    /* Along an axis of 4, a chip's 16 blocks go 0, 1, 2 or 1 hops: 16 hops over its 2 links. */
    b.hardware.scale_up.kind = CP_SCALE_UP_TORUS;
    assert_time(time_of(b, "p2p", CP_ALLTOALL, 10000000), HOP + 8 * 1e7 / (LINK / 4));

    /* Four such nodes in a ring of slower links: 64 hops over 2 links. */
    b.nodes = b.hardware.scale_up.nodes = 4;
    b.hardware.scale_up.between_nodes = LINK / 10;
    assert_time(time_of(b, "p2p", CP_ALLTOALL, 10000000), 32 * 1e7 / (LINK / 20));
}

static void pcie_switches_share_their_uplinks(void **state)
{
    (void)state;
    bench b = nodes_of(1, 8);

    /* Four ranks each send four blocks through one uplink. */
    b.hardware.scale_up.kind = CP_SCALE_UP_PCIE;
    b.hardware.host.accelerators_per_switch = 4;
    assert_time(time_of(b, "p2p", CP_ALLTOALL, 1000000), HOP + 16 * 10);
}

static void a_switch_that_adds_nearly_halves_the_traffic(void **state)
{
    (void)state;
    bench b = nodes_of(1, 8);

    b.spec.chunk = 200000;
    assert_time(time_of(b, "nvls", CP_ALLREDUCE, 3200000000), 3.2e9 * 9 / 8 / LINK);
}

static void every_algorithm_runs_to_its_end(void **state)
{
    (void)state;
    bench b = nodes_of(3, 2);

    b.spec = (cp_schedule_spec){.channels = 2, .chunk = 1000, .batch = 2};
    b.timing.local.window = b.timing.remote.window = 1;
    /* Each node must get at least one whole block through its two NICs. */
    for (size_t i = 0; cp_schedule_algorithm_at(i); i++)
        for (int c = 0; c < CP_COLLECTIVE_COUNT; c++)
            if (cp_schedule_implements(cp_schedule_algorithm_at(i), (cp_collective)c))
                assert_true(time_of(b, cp_schedule_algorithm_at(i), (cp_collective)c, 30001) >
                            HOP + 30001 / (2 * NIC));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ring_and_recursive_doubling_take_the_textbook_time),
        cmocka_unit_test(a_tree_takes_the_textbook_time),
        cmocka_unit_test(a_chain_takes_its_length_plus_its_chunks),
        cmocka_unit_test(a_window_limits_a_long_link),
        cmocka_unit_test(only_large_messages_wait_for_the_receiver),
        cmocka_unit_test(messages_are_striped_by_size),
        cmocka_unit_test(faults_cost_what_arithmetic_predicts),
        cmocka_unit_test(the_slowest_stage_of_the_way_binds),
        cmocka_unit_test(incoming_traffic_takes_every_nic),
        cmocka_unit_test(a_leaf_sends_one_sum_to_the_networks_switch),
        cmocka_unit_test(the_next_rail_stands_in_for_a_dead_one),
        cmocka_unit_test(rings_fill_a_torus_and_direct_links),
        cmocka_unit_test(a_torus_routes_the_shorter_way),
        cmocka_unit_test(pcie_switches_share_their_uplinks),
        cmocka_unit_test(a_switch_that_adds_nearly_halves_the_traffic),
        cmocka_unit_test(every_algorithm_runs_to_its_end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

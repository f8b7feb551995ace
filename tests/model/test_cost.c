/* The closed forms against arithmetic done by hand. Each test starts from an ideal machine, on
 * which only the links take time, and may bring back one cost. */
#include <math.h>

#include "model/algorithms/double_tree.h"
#include "model/channel.h"
#include "model/parameters.h"
#include "tests/model/cluster.h"

#define NIC 50000.0     /* bytes per microsecond */
#define NVLINK 450000.0 /* the same */
#define GIB 1073741824.0
#define ENDLESS 1e18

static double *values;

/* The arguments after the name are overrides. */
#define IDEAL(...) make_ideal(LOAD(__VA_ARGS__))

static cp_platform *make_ideal(cp_platform *platform)
{
    const cp_profile_schema *schema = cp_model_schema();
    const cp_parameter_id efficiencies[] = {
        CP_SCALE_UP_EFFICIENCY,   CP_NET_EFFICIENCY,           CP_TREE_EFFICIENCY,
        CP_NVLS_EFFICIENCY,       CP_P2P_NET_EFFICIENCY,       CP_NEURON_LINK_EFFICIENCY,
        CP_NEURON_NET_EFFICIENCY, CP_NEURON_ROUTED_EFFICIENCY, CP_NEURON_ALLTOALL_EFFICIENCY,
        CP_NET_RAMP_SIZE,         CP_NVLS_TREE_RACK_SHARE};

    values = platform->profiles[platform->default_profile].values;
    for (size_t i = 0; i < schema->count; i++)
        values[i] = schema->parameters[i].unit == CP_UNIT_RATE ? ENDLESS : 0;
    for (size_t i = 0; i < CP_COUNT(efficiencies); i++)
        values[efficiencies[i]] = 1;
    platform->hardware.accelerator.memory_bandwidth = 0;
    return platform;
}

static double time_of(cp_comm comm, cp_collective collective, double bytes, const char *algorithm,
                      const char *protocol)
{
    return answer(comm, query_for(collective, (uint64_t)bytes, algorithm, protocol)).cost.us;
}

#define assert_close(got, want, share) assert_near(got, want, (share) * (want))

static void a_ring_on_nvlink_takes_the_textbook_time(void **state)
{
    (void)state;
    cp_comm comm = comm_on(IDEAL("dgx-h100"), 1, 8);
    double phase = GIB * 7 / 8 / NVLINK;

    assert_close(time_of(comm, CP_ALLREDUCE, GIB, "ring", "simple"), 2 * phase, 1e-6);
    assert_close(time_of(comm, CP_ALLGATHER, GIB, "ring", "simple"), phase, 1e-6);
    assert_close(time_of(comm, CP_REDUCESCATTER, GIB, "ring", "ll"), phase * 2, 1e-6);
    assert_close(time_of(comm, CP_REDUCESCATTER, GIB, "ring", "ll128"), phase * 128 / 120, 1e-6);
    assert_close(time_of(comm, CP_BROADCAST, GIB, "ring", "simple"), GIB / NVLINK, 1e-6);
}

static void a_small_ring_takes_one_hop_for_each_step(void **state)
{
    (void)state;
    cp_comm comm = comm_on(IDEAL("dgx-h100"), 1, 6);

    values[CP_LAUNCH] = 5;
    values[CP_SCALE_UP_HOP] = 2;
    assert_close(time_of(comm, CP_ALLREDUCE, 8, "ring", "ll"), 5 + 10 * 2.0, 1e-6);
    assert_close(time_of(comm, CP_ALLGATHER, 8, "ring", "ll"), 5 + 5 * 2.0, 1e-6);
}

static void a_ring_across_nodes_runs_at_the_rate_of_the_nics_in_use(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("dgx-h100", "scale_up.bandwidth=90000 GB/s");

    assert_close(time_of(comm_on(platform, 4, 32), CP_ALLREDUCE, GIB, "ring", "simple"),
                 2 * GIB * 31 / 32 / (8 * NIC), 0.001);
    assert_close(time_of(comm_on(platform, 4, 8), CP_ALLREDUCE, GIB, "ring", "simple"),
                 2 * GIB * 7 / 8 / (2 * NIC), 0.001);
}

static void groups_share_a_nic(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("p4d"); /* two GPUs for each NIC of 100 Gb/s */
    double alone = GIB * 3 / 4 / 12500;

    assert_close(time_of(comm_on(platform, 4, 4), CP_ALLGATHER, GIB, "ring", "simple"), alone,
                 1e-3);
    assert_close(time_of(comm_with(platform, (cp_shape){4, 4, 8}, NULL), CP_ALLGATHER, GIB, "ring",
                         "simple"),
                 2 * alone, 1e-3);
}

/* Each half of the data leaves an inner node three times, and a leaf once. */
static void a_tree_sends_the_data_twice_but_once_between_two_nodes(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("dgx-h100", "scale_up.bandwidth=90000 GB/s");
    double once = 64 * GIB / (8 * NIC);

    assert_close(time_of(comm_on(platform, 2, 16), CP_ALLREDUCE, 64 * GIB, "tree", "simple"), once,
                 0.01);
    assert_close(time_of(comm_on(platform, 3, 24), CP_ALLREDUCE, 64 * GIB, "tree", "simple"),
                 1.5 * once, 0.01);
    assert_close(time_of(comm_on(platform, 9, 72), CP_ALLREDUCE, 64 * GIB, "tree", "simple"),
                 2 * once, 0.01);
    assert_close(time_of(comm_on(platform, 9, 72), CP_ALLREDUCE, 64 * GIB, "nvls_tree", ""),
                 2 * once, 0.01);
}

/* A position's parent is found by clearing its lowest bit and setting the next, if that exists. */
static void the_double_tree_has_the_shape_that_nccl_builds(void **state)
{
    (void)state;
    for (int count = 2; count <= 200; count++) {
        int peers[200] = {0};
        int deepest = 0;
        int busiest = 0;

        for (int leaf = 1; leaf < count; leaf++) {
            int depth = 0;

            for (int at = leaf; at != 0; depth++) {
                int low = at & -at;
                int parent = ((at - low) | (2 * low)) < count ? (at - low) | (2 * low) : at - low;

                peers[parent] += depth == 0;
                at = parent;
            }
            peers[leaf]++;
            deepest = depth > deepest ? depth : deepest;
        }
        for (int i = 0; i < count; i++)
            busiest = peers[i] > busiest ? peers[i] : busiest;
        assert_int_equal(cp_double_tree_of(count).depth, deepest);
        assert_int_equal(cp_double_tree_of(count).peers, busiest);
    }
}

static void small_trees_take_a_hop_for_each_level(void **state)
{
    (void)state;
    cp_comm comm = comm_on(IDEAL("dgx-h100", "network.latency=10 us"), 48, 48);

    values[CP_NET_HOP] = 1;
    assert_close(time_of(comm, CP_ALLREDUCE, 4, "tree", "ll"), 2 * 6 * 10.0, 1e-3);
    assert_close(time_of(comm, CP_ALLGATHER, 48, "pat", ""), 6 * 10.0, 1e-3);
    assert_close(time_of(comm, CP_ALLGATHER, 48, "ring", "ll"), 47 * 10.0, 1e-3);
}

static void switches_that_reduce_carry_the_data_once(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("dgx-h100");

    assert_close(time_of(comm_on(platform, 1, 8), CP_ALLREDUCE, 64 * GIB, "nvls", ""),
                 64 * GIB * 9 / 8 / NVLINK, 0.001);
    platform = IDEAL("dgx-h100", "network.reduces=true", "scale_up.bandwidth=90000 GB/s");
    for (const char *const *name =
             (const char *const[]){"nvls", "collnet_chain", "collnet_direct", NULL};
         *name; name++)
        assert_close(time_of(comm_on(platform, 64, 512), CP_ALLREDUCE, 64 * GIB, *name, ""),
                     64 * GIB / (8 * NIC), 0.01);
}

static void all_to_all_sends_each_rank_its_part(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("dgx-h100");

    assert_close(time_of(comm_on(platform, 1, 8), CP_ALLTOALL, GIB, "", ""), GIB * 7 / 8 / NVLINK,
                 1e-6);
    assert_close(time_of(comm_on(platform, 4, 32), CP_ALLTOALL, GIB, "", ""), GIB * 24 / 32 / NIC,
                 1e-3);
    assert_close(time_of(comm_on(platform, 4, 32), CP_SENDRECV, GIB, "", ""), GIB / NIC, 1e-3);
}

/* A tree on two nodes pays one hop each way, and then a step at the adapter's whole rate. */
static void a_lone_message_uses_one_rail_until_it_is_striped(void **state)
{
    (void)state;
    cp_query query = query_for(CP_ALLREDUCE, 65536, "tree", "simple");

    query.channels = 1;
    assert_close(answer(comm_on(IDEAL("p5"), 2, 2), query).cost.us,
                 2 * 65536 / 12500.0 + 65536 / NIC, 1e-6);
    assert_close(answer(comm_on(IDEAL("p5", "network.stripe_size=16K"), 2, 2), query).cost.us,
                 3 * 65536 / NIC, 1e-6);
}

static void only_messages_past_the_eager_limit_wait_for_the_receiver(void **state)
{
    (void)state;
    cp_comm comm =
        comm_on(IDEAL("p5", "network.bandwidth=90000 GB/s", "host.pcie_bandwidth=none"), 2, 2);

    values[CP_NET_RENDEZVOUS] = 1;
    assert_near(time_of(comm, CP_ALLREDUCE, 8192, "tree", "simple"), 0, 0.01);
    assert_near(time_of(comm, CP_ALLREDUCE, 16384, "tree", "simple"), 2 * 20 * 0.5, 0.01);
}

/* Ring and tree want 32 KiB for each Simple channel; LL's cell is 4 KiB, or 2 before 2.29. */
static void small_messages_use_few_channels(void **state)
{
    (void)state;
    cp_platform *platform = LOAD("p5en");
    cp_comm comm = comm_on(platform, 4, 32);
    cp_comm older = comm_with(platform, (cp_shape){4, 32, 1}, "2.28.9");

    assert_int_equal(
        answer(comm, query_for(CP_ALLREDUCE, 131072, "tree", "simple")).cost.channels_used, 4);
    assert_int_equal(answer(comm, query_for(CP_ALLREDUCE, 131072, "ring", "ll")).cost.channels_used,
                     1);
    assert_int_equal(
        answer(comm, query_for(CP_ALLREDUCE, 65536, "ring", "ll128")).cost.channels_used, 4);
    assert_int_equal(
        answer(older, query_for(CP_ALLREDUCE, 65536, "ring", "ll128")).cost.channels_used, 8);
    assert_int_equal(
        answer(comm, query_for(CP_ALLREDUCE, CP_GIB, "ring", "simple")).cost.channels_used, 16);
}

static void a_step_lasts_as_long_as_its_longest_limit_plus_contention(void **state)
{
    (void)state;
    const cp_term limits[] = {{"first", 3}, {"second", 3}};
    cp_cost cost = {0};

    cp_cost_add_steps(&cost, 10, limits, 1, 2);
    assert_near(cost.us, 30, 1e-12);
    cost = (cp_cost){0};
    cp_cost_add_steps(&cost, 10, limits, 2, 1);
    assert_near(cost.us, 30 * pow(2, 0.25), 1e-12);
    assert_string_equal(cost.terms[1].name, "contention");
}

/* 16 chips, each with 512 GB/s of NeuronLink and one NIC of 200 Gb/s. */
static void neuron_algorithms_take_their_textbook_times(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("trn2");
    cp_comm node = comm_on(platform, 1, 64);
    cp_comm across = comm_on(platform, 8, 8);

    assert_close(time_of(node, CP_ALLGATHER, GIB, "kangaring", ""), GIB * 63 / 64 / 512000, 1e-6);
    assert_close(time_of(node, CP_ALLGATHER, GIB, "rdh", ""), GIB * 15 / 16 / 512000, 1e-6);
    /* Chips are two hops apart on average, counting a chip itself as none. */
    assert_close(time_of(node, CP_ALLGATHER, GIB, "mesh", ""), GIB * 2 / 512000, 1e-6);
    assert_close(time_of(comm_on(platform, 4, 256), CP_ALLREDUCE, GIB, "hier_ring", ""),
                 2 * GIB * (15.0 / 16 / 512000 + 3.0 / 4 / 400000), 1e-6);

    values[CP_NEURON_NET_LATENCY_SHARE] = 1;
    assert_close(time_of(across, CP_ALLREDUCE, 8, "ring", ""), 14 * 15.0, 1e-3);
    assert_close(time_of(across, CP_ALLREDUCE, 8, "rdh", ""), 6 * 15.0, 1e-3);
    assert_close(time_of(across, CP_ALLREDUCE, 8, "mesh", ""), 2 * 15.0, 1e-3);
    assert_close(time_of(across, CP_ALLREDUCE, 8, "single_step_mesh", ""), 15.0, 1e-3);
}

/* Each node has 16 chips of 4 ranks. */
static void neuron_latency_counts_handshakes_once_and_rounds_by_shape(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("trn3");
    const struct {
        int nodes, ranks;
        cp_collective collective;
        const char *algorithm;
        int rounds;
    } cases[] = {{2, 2, CP_ALLTOALL, "p2p", 1},
                 {1, 4, CP_ALLTOALL, "p2p", 1},
                 {1, 8, CP_ALLTOALL, "p2p", 2},
                 {3, 192, CP_ALLTOALL, "p2p", 2},
                 {1, 64, CP_ALLREDUCE, "mesh", 4},
                 {1, 64, CP_ALLREDUCE, "single_step_mesh", 1},
                 {2, 128, CP_ALLREDUCE, "single_step_mesh", 3},
                 {4, 4, CP_ALLREDUCE, "single_step_mesh", 1}};

    values[CP_NEURON_STEP] = 2;
    values[CP_NEURON_HANDSHAKE] = 0.05;
    values[CP_NEURON_EXCHANGE] = 3;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_close(time_of(comm_on(platform, cases[i].nodes, cases[i].ranks), cases[i].collective,
                             1, cases[i].algorithm, ""),
                     0.1 * (cases[i].ranks - 1) + 6 * cases[i].rounds, 1e-3);
}

/* A chip has 1280 GB/s. The model of a stored profile has no such relief. */
static void a_neuron_alltoall_among_few_chips_collides_less(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("trn3");
    cp_comm two = comm_on(platform, 2, 2);
    cp_comm four = comm_on(platform, 4, 4);

    values[CP_NEURON_ALLTOALL_EFFICIENCY] = 0.3;
    assert_close(time_of(two, CP_ALLTOALL, GIB, "p2p", ""), GIB / 2 / (0.6 * 1280000), 1e-6);
    assert_close(time_of(four, CP_ALLTOALL, GIB, "p2p", ""), GIB * 3 / 4 / (0.4 * 1280000), 1e-6);
    platform->profiles[platform->default_profile].model_version = 1;
    assert_close(time_of(two, CP_ALLTOALL, GIB, "p2p", ""), GIB / 2 / (0.3 * 1280000), 1e-6);
}

/* Four groups share each NIC of 25 GB/s, and a hop takes 15 us. Half of the buffer crosses. */
static void neuron_groups_send_while_one_of_them_waits(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("trn2");
    cp_comm pairs;
    cp_error err;

    assert_ok(cp_comm_init(platform, &platform->profiles[platform->default_profile],
                           (cp_shape){2, 2, 64}, NULL, &pairs, &err),
              &err);
    values[CP_NEURON_NET_LATENCY_SHARE] = 1;
    assert_close(time_of(pairs, CP_ALLTOALL, 500000, "p2p", ""), 15 + 4 * 10.0, 1e-6);
    values[CP_NEURON_GROUP_OVERLAP] = 1;
    assert_close(time_of(pairs, CP_ALLTOALL, 50000, "p2p", ""), 15 + 1.0, 1e-6);
    assert_close(time_of(pairs, CP_ALLTOALL, 500000, "p2p", ""), 4 * 10.0, 1e-6);
    assert_close(time_of(pairs, CP_ALLGATHER, 500000, "ring", ""), 4 * 10.0, 1e-6);
    assert_close(time_of(comm_on(platform, 2, 2), CP_ALLTOALL, 500000, "p2p", ""), 15 + 10.0, 1e-6);
}

/* A ring in LL wants 512 threads of 8 bytes for each rank, which is 512 KiB a channel here. The
 * ninth channel is the first to share one of the 8 adapters. */
static void a_ring_adds_a_channel_only_once_it_can_fill_it(void **state)
{
    (void)state;
    cp_comm comm = comm_on(IDEAL("dgx-h100", "scale_up.bandwidth=90000 GB/s"), 16, 128);
    double eight = time_of(comm, CP_ALLGATHER, 4096 * 1024, "ring", "ll");

    assert_close(time_of(comm, CP_ALLGATHER, 4128 * 1024, "ring", "ll"), eight * 4128 / 4096, 1e-3);
    assert_close(time_of(comm, CP_ALLGATHER, 4608 * 1024, "ring", "ll"), eight * 2, 1e-3);
}

static void one_thread_paces_its_gpus_unless_a_graph_launches_them(void **state)
{
    (void)state;
    cp_comm comm = comm_on(IDEAL("dgx-h100"), 1, 8);

    values[CP_LAUNCH] = 1;
    values[CP_LAUNCH_HOST] = 3;
    values[CP_LAUNCH_GRAPH] = 2;
    cp_comm_configure(&comm, &(cp_run_settings){.gpus_per_thread = 8});
    assert_close(time_of(comm, CP_ALLGATHER, 8, "ring", "ll"), 8 * 3.0, 1e-3);
    assert_close(time_of(comm, CP_ALLGATHER, GIB, "ring", "simple"), 1 + GIB * 7 / 8 / NVLINK,
                 1e-3);
    cp_comm_configure(&comm, &(cp_run_settings){.gpus_per_thread = 8, .graph = true});
    assert_close(time_of(comm, CP_ALLGATHER, 8, "ring", "ll"), 1 + 2.0, 1e-3);
}

static void a_symmetric_kernel_takes_no_hops_and_stays_in_its_domain(void **state)
{
    (void)state;
    const cp_run_settings symmetric = {.registration = CP_REGISTER_SYMMETRIC};
    cp_platform *platform = IDEAL("dgx-h100");
    cp_comm one = comm_with(platform, (cp_shape){1, 8, 1}, "nccl-2.28.9");
    cp_comm two = comm_with(platform, (cp_shape){2, 16, 1}, "nccl-2.28.9");

    values[CP_SCALE_UP_HOP] = 2;
    values[CP_SYMMETRIC_LATENCY] = 5;
    double across = time_of(two, CP_ALLGATHER, 1024, "ring", "ll");

    cp_comm_configure(&one, &symmetric);
    cp_comm_configure(&two, &symmetric);
    assert_close(time_of(one, CP_ALLGATHER, 1024, "ring", "ll"), 5 + 1024 * 7 / 8.0 / NVLINK, 1e-6);
    assert_close(time_of(two, CP_ALLGATHER, 1024, "ring", "ll"), across, 1e-9);
}

/* A rank's 8 peers in the other node each take the proxy's time, however little they are sent. */
static void a_small_all_to_all_pays_for_each_remote_peer(void **state)
{
    (void)state;
    cp_platform *platform = IDEAL("dgx-h100");

    values[CP_P2P_NET_PEER] = 5;
    assert_close(time_of(comm_on(platform, 2, 16), CP_ALLTOALL, 256, "best", ""), 8 * 5.0, 0.01);
    assert_close(time_of(comm_on(platform, 5, 40), CP_ALLTOALL, 640, "best", ""), 32 * 5.0, 0.01);
}

static void bus_bandwidth_is_that_of_nccl_tests(void **state)
{
    (void)state;
    assert_near(cp_bus_bandwidth(CP_ALLREDUCE, 8, 1000, 2), 875, 1e-9);
    assert_near(cp_bus_bandwidth(CP_ALLTOALL, 4, 1000, 2), 375, 1e-9);
    assert_near(cp_bus_bandwidth(CP_BROADCAST, 4, 1000, 2), 500, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_on_nvlink_takes_the_textbook_time),
        cmocka_unit_test(a_small_ring_takes_one_hop_for_each_step),
        cmocka_unit_test(a_ring_across_nodes_runs_at_the_rate_of_the_nics_in_use),
        cmocka_unit_test(groups_share_a_nic),
        cmocka_unit_test(a_tree_sends_the_data_twice_but_once_between_two_nodes),
        cmocka_unit_test(the_double_tree_has_the_shape_that_nccl_builds),
        cmocka_unit_test(small_trees_take_a_hop_for_each_level),
        cmocka_unit_test(switches_that_reduce_carry_the_data_once),
        cmocka_unit_test(all_to_all_sends_each_rank_its_part),
        cmocka_unit_test(a_lone_message_uses_one_rail_until_it_is_striped),
        cmocka_unit_test(only_messages_past_the_eager_limit_wait_for_the_receiver),
        cmocka_unit_test(small_messages_use_few_channels),
        cmocka_unit_test(a_step_lasts_as_long_as_its_longest_limit_plus_contention),
        cmocka_unit_test(neuron_algorithms_take_their_textbook_times),
        cmocka_unit_test(neuron_latency_counts_handshakes_once_and_rounds_by_shape),
        cmocka_unit_test(a_neuron_alltoall_among_few_chips_collides_less),
        cmocka_unit_test(neuron_groups_send_while_one_of_them_waits),
        cmocka_unit_test(a_ring_adds_a_channel_only_once_it_can_fill_it),
        cmocka_unit_test(one_thread_paces_its_gpus_unless_a_graph_launches_them),
        cmocka_unit_test(a_symmetric_kernel_takes_no_hops_and_stays_in_its_domain),
        cmocka_unit_test(a_small_all_to_all_pays_for_each_remote_peer),
        cmocka_unit_test(bus_bandwidth_is_that_of_nccl_tests),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

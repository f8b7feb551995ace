/* Eligibility, the ways to pick, and what a prediction says of itself. */
#include <string.h>

#include "tests/model/cluster.h"

static const char *pick(cp_comm comm, cp_collective collective, uint64_t bytes, const char *how)
{
    cp_candidate candidate = answer(comm, query_for(collective, bytes, how, "")).candidate;

    return test_format("%s/%s", candidate.algorithm->name, cp_protocol_name(candidate.protocol));
}

static const char *why_not(cp_comm comm, cp_collective collective, const char *algorithm,
                           const char *protocol)
{
    return refusal(comm, query_for(collective, CP_MIB, algorithm, protocol));
}

static void nvls_needs_a_reducing_switch_and_company(void **state)
{
    (void)state;
    cp_platform *p5en = LOAD("p5en");

    assert_contains(why_not(comm_on(p5en, 4, 4), CP_ALLREDUCE, "nvls_tree", ""),
                    "more than one rank per node");
    assert_contains(why_not(comm_on(p5en, 1, 8), CP_ALLREDUCE, "nvls_tree", ""),
                    "more than one node");
    assert_contains(why_not(comm_on(p5en, 2, 16), CP_ALLREDUCE, "nvls", ""), "network.reduces");
    assert_contains(
        why_not(comm_with(p5en, (cp_shape){1, 2, 1}, "2.27.7"), CP_ALLREDUCE, "nvls", ""),
        "so few ranks");
    assert_string_equal(pick(comm_on(p5en, 1, 2), CP_ALLREDUCE, CP_MIB, "NVLS"), "nvls/simple");
    assert_contains(why_not(comm_on(LOAD("dgx-a100"), 1, 8), CP_ALLREDUCE, "nvls", ""),
                    "scale_up.reduces");
}

static void pat_needs_one_rank_per_node_and_nccl_2_23(void **state)
{
    (void)state;
    cp_platform *p5en = LOAD("p5en");
    cp_shape spread = {16, 16, 1};

    assert_string_equal(pick(comm_with(p5en, spread, "2.23.4"), CP_REDUCESCATTER, CP_MIB, "pat"),
                        "pat/simple");
    assert_contains(why_not(comm_with(p5en, spread, "2.22.3"), CP_ALLGATHER, "pat", ""), "2.23");
    assert_contains(why_not(comm_on(p5en, 16, 32), CP_ALLGATHER, "pat", ""), "one rank per node");
    assert_contains(why_not(comm_on(p5en, 16, 16), CP_ALLREDUCE, "pat", ""),
                    "does not implement allreduce");
    assert_contains(why_not(comm_on(p5en, 16, 16), CP_ALLGATHER, "pat", "ll"),
                    "not implemented by pat");
}

static void ll128_runs_only_where_it_is_safe(void **state)
{
    (void)state;
    assert_contains(why_not(comm_on(LOAD("p4d"), 2, 16), CP_ALLREDUCE, "ring", "ll128"),
                    "network.ordered");
    assert_contains(why_not(comm_on(LOAD("pcie-l40s"), 1, 4), CP_ALLREDUCE, "ring", "ll128"),
                    "corrupt");
    assert_contains(why_not(comm_on(LOAD("p5", "network.gpudirect=false"), 2, 16), CP_ALLREDUCE,
                            "tree", "ll128"),
                    "network.gpudirect");
    assert_contains(pick(comm_on(LOAD("p4d"), 2, 16), CP_ALLREDUCE, 8, "best"), "/simple");
}

/* To NCCL a rack is one node. */
static void a_rack_runs_the_algorithms_of_one_node(void **state)
{
    (void)state;
    cp_platform *racks = LOAD("gb200-nvl72");

    assert_string_equal(pick(comm_on(racks, 18, 72), CP_ALLREDUCE, CP_GIB, "nvls"), "nvls/simple");
    assert_contains(why_not(comm_on(racks, 18, 72), CP_ALLREDUCE, "nvls_tree", ""),
                    "more than one node");
    assert_string_equal(pick(comm_on(racks, 36, 144), CP_ALLREDUCE, CP_GIB, "nvls_tree"),
                        "nvls_tree/simple");
    assert_contains(why_not(comm_on(racks, 36, 36), CP_ALLGATHER, "pat", ""), "one rank per node");
}

static void neuron_has_its_own_algorithms_and_groups(void **state)
{
    (void)state;
    cp_platform *trn2 = LOAD("trn2");

    assert_contains(why_not(comm_on(trn2, 1, 64), CP_ALLREDUCE, "nccl", ""), "does not run NCCL");
    assert_contains(why_not(comm_on(trn2, 1, 64), CP_ALLREDUCE, "tree", ""), "on this platform");
    assert_contains(why_not(comm_on(trn2, 1, 24), CP_ALLREDUCE, "best", ""), "power of two");
    assert_contains(why_not(comm_on(trn2, 2, 128), CP_ALLREDUCE, "ring", ""), "hierarchical");
    assert_contains(why_not(comm_on(trn2, 3, 192), CP_ALLREDUCE, "hier_rdh", ""), "power of two");
    assert_contains(why_not(comm_on(trn2, 1, 2), CP_ALLREDUCE, "kangaring", ""), "several chips");
    assert_string_equal(pick(comm_on(LOAD("trn1"), 2, 64), CP_ALLREDUCE, CP_GIB, "ring"),
                        "ring/simple");
    assert_contains(why_not(comm_on(LOAD("p5"), 1, 8), CP_ALLREDUCE, "mesh", ""),
                    "on this platform");
}

/* Neuron's documentation: mesh below 1 MB, RDH up to 56 MB, KangaRing above. */
static void trn2_follows_neurons_guidance_within_a_factor_of_4(void **state)
{
    (void)state;
    cp_comm comm = comm_on(LOAD("trn2"), 1, 64);

    for (cp_collective c = CP_ALLREDUCE; c <= CP_REDUCESCATTER; c++) {
        assert_string_equal(pick(comm, c, 1000000 / 4, "default"), "mesh/simple");
        assert_string_equal(pick(comm, c, 4000000, "default"), "rdh/simple");
        assert_string_equal(pick(comm, c, 56000000 / 4, "default"), "rdh/simple");
        assert_string_equal(pick(comm, c, 224000000, "default"), "kangaring/simple");
    }
}

static void pat_with_several_ranks_per_node_is_chosen_only_after_calibration(void **state)
{
    (void)state;
    cp_platform *p5en = LOAD("p5en");
    cp_comm comm = comm_with(p5en, (cp_shape){64, 512, 1}, "2.31.2");
    cp_profile measured = *comm.profile;
    cp_prediction forced = answer(comm, query_for(CP_ALLGATHER, CP_MIB, "pat", ""));

    /* It takes 6 hops where a ring takes 511. */
    assert_true(forced.cost.us < answer(comm, query_for(CP_ALLGATHER, CP_MIB, "best", "")).cost.us);
    assert_int_not_equal(forced.basis, CP_BASIS_CALIBRATED);
    assert_contains(pick(comm, CP_ALLGATHER, CP_MIB, "best"), "ring/");
    assert_contains(pick(comm, CP_ALLGATHER, CP_MIB, "nccl"), "ring/");
    measured.coverage[0] = (cp_coverage){.collective = CP_ALLGATHER,
                                         .algorithm = "pat",
                                         .protocol = CP_SIMPLE,
                                         .min_nodes = 64,
                                         .max_nodes = 64,
                                         .min_ranks_per_node = 8,
                                         .max_ranks_per_node = 8};
    measured.coverage_count = 1;
    comm.profile = &measured;
    assert_string_equal(pick(comm, CP_ALLGATHER, CP_MIB, "best"), "pat/simple");
    assert_contains(pick(comm, CP_REDUCESCATTER, CP_MIB, "best"), "ring/");

    /* A rank receives a share from each of 63 other nodes, through 400 Gb/s. */
    assert_true(answer(comm, query_for(CP_ALLGATHER, 64 * CP_GIB, "pat", "")).cost.us >
                63.0 / 512 * 64 * CP_GIB / 50e3);
    assert_contains(why_not(comm_with(LOAD("dgx-a100"), (cp_shape){4, 32, 1}, "2.32.7"),
                            CP_ALLGATHER, "pat", ""),
                    "NVLS");
}

static const char *no_trees(const void *context, const cp_comm *comm, const cp_query *query,
                            const cp_algorithm *algorithm, cp_protocol protocol)
{
    (void)comm, (void)query, (void)protocol;
    return strstr(algorithm->name, "tree") ? context : NULL;
}

static void a_filter_narrows_only_our_own_choice(void **state)
{
    (void)state;
    const cp_filter filter = {.veto = no_trees, .context = "no trees"};
    cp_comm comm = comm_on(LOAD("p5en"), 16, 128);
    cp_query query = cp_query_best(CP_ALLREDUCE, 1024);

    query.filter = &filter;
    assert_string_equal(answer(comm, query).candidate.algorithm->name, "ring");
    query.pick = CP_PICK_NCCL;
    assert_string_equal(answer(comm, query).candidate.algorithm->name, "tree");
}

static cp_prediction ring_on(cp_comm comm, cp_collective collective)
{
    return answer(comm, query_for(collective, CP_GIB, "ring", "simple"));
}

static void the_range_widens_with_the_distance_from_the_data(void **state)
{
    (void)state;
    cp_platform *p5en = LOAD("p5en");
    const cp_prediction answers[] = {
        ring_on(comm_on(p5en, 8, 64), CP_ALLREDUCE), ring_on(comm_on(p5en, 64, 512), CP_ALLREDUCE),
        ring_on(comm_on(p5en, 64, 512), CP_BROADCAST),
        ring_on(comm_on(LOAD("p5en", "network.nics=8"), 64, 512), CP_BROADCAST)};
    const cp_basis bases[] = {CP_BASIS_CALIBRATED, CP_BASIS_EXTRAPOLATED, CP_BASIS_EXTRAPOLATED,
                              CP_BASIS_DATASHEET};

    for (size_t i = 0; i < CP_COUNT(answers); i++) {
        assert_int_equal(answers[i].basis, bases[i]);
        require(i == 0 || answers[i].high_us / answers[i].low_us >
                              answers[i - 1].high_us / answers[i - 1].low_us);
    }
}

static void names_are_read_in_their_tools_spellings(void **state)
{
    (void)state;
    cp_query query = query_for(CP_ALLREDUCE, 1, "NVLSTree", "Simple");
    cp_error err;

    assert_string_equal(query.algorithm->name, "nvls_tree");
    assert_int_equal(cp_query_choose("rnig", "", CP_PICK_BEST, &query, &err), CP_ERR_INPUT);
    assert_contains(err.message, "'ring'");
    assert_string_equal(query.algorithm->name, "nvls_tree");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvls_needs_a_reducing_switch_and_company),
        cmocka_unit_test(pat_needs_one_rank_per_node_and_nccl_2_23),
        cmocka_unit_test(ll128_runs_only_where_it_is_safe),
        cmocka_unit_test(a_rack_runs_the_algorithms_of_one_node),
        cmocka_unit_test(neuron_has_its_own_algorithms_and_groups),
        cmocka_unit_test(trn2_follows_neurons_guidance_within_a_factor_of_4),
        cmocka_unit_test(pat_with_several_ranks_per_node_is_chosen_only_after_calibration),
        cmocka_unit_test(a_filter_narrows_only_our_own_choice),
        cmocka_unit_test(the_range_widens_with_the_distance_from_the_data),
        cmocka_unit_test(names_are_read_in_their_tools_spellings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

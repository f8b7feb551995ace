/* What the plugin does to NCCL's cost table, under every API. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "tests/tuner/support/session.h"

#define BANDS                                                                                      \
    "allreduce per_node 8 nodes 1-16\n"                                                            \
    "0..1K nccl\n"                                                                                 \
    "1K..1000K tree/ll128:4 ring/simple\n"                                                         \
    "1000K..1G nvls_tree/simple\n"                                                                 \
    "1G..max ring/simple:8 tree/simple\n"                                                          \
    "allgather per_node 1 nodes 16\n"                                                              \
    "0..max pat/simple:2 ring/ll\n"

#define assert_picks(s, call, name)                                                                \
    assert_string_equal(cp_pick_name(session_pick(s, call)).text, name)

static bool is_untouched(const session *s, cp_plugin_call call)
{
    const cp_plugin_call before = call;
    bool same = true;

    assert_int_equal(cp_plugin_ask(&s->plugin, s->context, &call), CP_ABI_SUCCESS);
    for (size_t a = 0; a < CP_NCCL_ALGORITHM_COUNT; a++)
        for (size_t p = 0; p < CP_PROTOCOL_COUNT; p++)
            same &= call.costs[a][p] == before.costs[a][p];
    return same && call.channels == before.channels;
}

static int use_bands(void **state)
{
    (void)state;
    configure_tuner(table_with(BANDS), NULL);
    return 0;
}

static void every_api_with_costs_follows_the_table(void **state)
{
    (void)state;
    for (int api = 3; api <= CP_ABI_NEWEST; api++) {
        session s = open_session(api, 16, 8);

        assert_int_equal(s.plugin.api, api);
        assert_string_equal(s.plugin.name, "collplan");
        assert_true(is_untouched(&s, offer(CP_ALLREDUCE, 0)));
        assert_true(is_untouched(&s, offer(CP_ALLREDUCE, 1023)));
        assert_picks(&s, offer(CP_ALLREDUCE, 1024), "tree/ll128:4");
        assert_picks(&s, offer(CP_ALLREDUCE, 1023999), "tree/ll128:4");
        assert_picks(&s, offer(CP_ALLREDUCE, 1024000), "nvls_tree/simple");
        assert_picks(&s, offer(CP_ALLREDUCE, UINT64_MAX), "ring/simple:8");
        assert_true(is_untouched(&s, offer(CP_ALLGATHER, 4096)));
        close_session(&s);
    }
}

static void a_disabled_pick_gives_way_to_its_fallback_and_then_to_nccl(void **state)
{
    session s = open_session(0, 16, 8);
    cp_plugin_call call = offer(CP_ALLREDUCE, 4096);

    (void)state;
    call.costs[CP_NCCL_TREE][CP_LL128] = NAN;
    assert_picks(&s, call, "ring/simple");
    call.costs[CP_NCCL_TREE][CP_LL128] = -1;
    assert_picks(&s, call, "ring/simple");
    call.costs[CP_NCCL_RING][CP_SIMPLE] = -1024; /* disabled, and then multiplied for fp8 */
    assert_true(is_untouched(&s, call));
    close_session(&s);
}

static void whatever_is_disabled_stays_so(void **state)
{
    test_rng rng = {3};

    (void)state;
    set_variable("NCCL_ALGO", "^tree");
    set_variable("NCCL_PROTO", "simple");
    for (int api = 3; api <= CP_ABI_NEWEST; api++) {
        session s = open_session(api, 16, 8);

        for (int i = 0; i < 2000; i++) {
            cp_plugin_call before =
                offer(CP_ALLREDUCE, test_random(&rng) >> (24U + (unsigned)i % 40U));

            for (int k = 0; k < 21; k++)
                if (test_random(&rng) % 2)
                    before.costs[k / 3][k % 3] = -1;
            cp_plugin_call after = before;

            assert_int_equal(cp_plugin_ask(&s.plugin, s.context, &after), CP_ABI_SUCCESS);
            for (int k = 0; k < 21; k++)
                assert_int_equal(after.costs[k / 3][k % 3] < 0, before.costs[k / 3][k % 3] < 0);
        }
        close_session(&s);
    }
}

static void six_rows_have_no_pat(void **state)
{
    session s = open_session(3, 16, 1);
    cp_plugin_call call = offer(CP_ALLGATHER, 4096);

    (void)state;
    assert_picks(&s, call, "pat/simple:2");
    call.algorithms = 6; /* NCCL 2.22; what follows them on its stack is not ours to touch */
    assert_int_equal(cp_plugin_ask(&s.plugin, s.context, &call), CP_ABI_SUCCESS);
    assert_near(call.costs[CP_NCCL_PAT][CP_SIMPLE], 65, 0);
    assert_string_equal(cp_pick_name(cp_plugin_call_pick(&call)).text, "ring/ll");
    close_session(&s);
}

static void the_fp8_guard_keeps_ring_out(void **state)
{
    session s = open_session(0, 16, 8);
    cp_plugin_call call = offer(CP_ALLREDUCE, CP_GIB);

    (void)state;
    /* Even where ring is otherwise NCCL's clear favourite, and its 254 steps take 0.6 us each. */
    call.costs[CP_NCCL_TREE][CP_LL] = call.costs[CP_NCCL_TREE][CP_LL128] = 800;
    call.costs[CP_NCCL_TREE][CP_SIMPLE] = call.costs[CP_NCCL_NVLS_TREE][CP_SIMPLE] = 900;
    call.costs[CP_NCCL_RING][CP_SIMPLE] = 254 * 0.6F;
    assert_picks(&s, call, "ring/simple:8");
    for (size_t p = 0; p < CP_PROTOCOL_COUNT; p++)
        call.costs[CP_NCCL_RING][p] *= 1024;
    assert_picks(&s, call, "tree/simple");
    close_session(&s);
}

/* From 2.31, NCCL offers PAT with several ranks on a node at half the largest float. */
static void a_prohibitive_cost_is_an_offer_and_hides_no_guard(void **state)
{
    cp_plugin_call call = offer(CP_REDUCESCATTER, 8);

    (void)state;
    configure_tuner(table_with("reducescatter per_node 8 nodes 16\n"
                               "0..1K pat/simple\n"
                               "1K..max ring/ll\n"),
                    NULL);
    session s = open_session(0, 16, 8);

    call.costs[CP_NCCL_PAT][CP_SIMPLE] = FLT_MAX / 2;
    assert_picks(&s, call, "pat/simple");
    call.bytes = CP_GIB;
    for (size_t p = 0; p < CP_PROTOCOL_COUNT; p++)
        call.costs[CP_NCCL_RING][p] *= 1024;
    assert_picks(&s, call, "ring/ll"); /* NCCL too would run a ring */
    call.costs[CP_NCCL_NVLS][CP_SIMPLE] = 100;
    assert_true(is_untouched(&s, call));
    close_session(&s);
}

static void a_call_with_only_symmetric_kernels_is_left_alone(void **state)
{
    session s = open_session(0, 16, 8);
    cp_plugin_call call = offer(CP_ALLREDUCE, 4096);

    (void)state;
    for (int k = 0; k < 21; k++)
        call.costs[k / 3][k % 3] = -1;
    assert_true(is_untouched(&s, call));
    close_session(&s);
}

/* With NCCL's own costs, and a table that allows only ring. */
static void check_guard_on(const cp_tuning *tuning, int nodes, int per_node)
{
    session s = open_session(0, nodes, per_node);
    cp_tuner_comm assumed;
    cp_error err;

    assert_ok(cp_tuner_comm_init(tuning, nodes, per_node, &assumed, &err), &err);
    for (uint64_t bytes = 8; bytes <= 64 * CP_GIB; bytes *= 2) {
        cp_plugin_call call = cp_plugin_call_for(&assumed.comm, CP_ALLREDUCE, bytes);

        assert_picks(&s, call, "ring/simple");
        for (size_t p = 0; p < CP_PROTOCOL_COUNT; p++)
            call.costs[CP_NCCL_RING][p] *= 1024;
        assert_true(is_untouched(&s, call));
    }
    close_session(&s);
}

static void the_fp8_guard_is_seen_only_when_it_is_there(void **state)
{
    static const char *const names[] = {"p4d", "p5", "p6-b300", "dgx-h100", "gb200-nvl72"};

    (void)state;
    configure_tuner(table_with("allreduce per_node 1-72 nodes 1-4096\n0..max ring/simple\n"), NULL);
    for (size_t i = 0; i < CP_COUNT(names); i++) {
        cp_platform *platform = NULL;
        cp_tuning tuning;
        cp_error err;

        assert_ok(cp_platform_load(names[i], NULL, 0, cp_model_schema(), &platform, &err), &err);
        assert_ok(cp_tuning_init(platform, NULL, NULL, &tuning, &err), &err);
        for (int nodes = 16; nodes <= 4096; nodes *= 4) {
            check_guard_on(&tuning, nodes, 1);
            check_guard_on(&tuning, nodes, 8);
        }
        check_guard_on(&tuning, 2, cp_most_per_node(platform));
        cp_platform_free(platform);
    }
}

static void channels_are_not_set_where_nccl_would_not_cap_them(void **state)
{
    cp_plugin_call call = offer(CP_ALLREDUCE, 1);

    (void)state;
    configure_tuner(table_with("allreduce per_node 8 nodes 1-16\n"
                               "0..1K nvls/simple:64\n"
                               "1K..2K collnet_chain/simple:64\n"
                               "2K..max collnet_direct/simple:64\n"),
                    NULL);
    for (int a = CP_NCCL_COLLNET_DIRECT; a <= CP_NCCL_NVLS; a++)
        call.costs[a][CP_SIMPLE] = 99;
    session s = open_session(0, 1, 8);

    assert_picks(&s, call, "nvls/simple:64");
    close_session(&s);
    s = open_session(0, 16, 8);
    assert_picks(&s, call, "nvls/simple");
    call.bytes = 1024;
    assert_picks(&s, call, "collnet_chain/simple");
    call.bytes = 2048;
    assert_picks(&s, call, "collnet_direct/simple");
    close_session(&s);
}

static void api_v2_picks_only_what_is_safe_unseen(void **state)
{
    session s = open_session(2, 16, 8);
    cp_plugin_call no_nvls = offer(CP_ALLREDUCE, CP_MIB);

    (void)state;
    no_nvls.costs[CP_NCCL_NVLS_TREE][CP_SIMPLE] = -1;
    assert_picks(&s, offer(CP_ALLREDUCE, 4096), "ring/simple");
    assert_picks(&s, offer(CP_ALLREDUCE, CP_MIB), "nvls_tree/simple");
    assert_true(is_untouched(&s, no_nvls));
    assert_picks(&s, offer(CP_ALLREDUCE, CP_GIB), "ring/simple:8");
    close_session(&s);

    s = open_session(2, 1, 8);
    assert_true(is_untouched(&s, offer(CP_ALLREDUCE, CP_MIB)));
    close_session(&s);
    s = open_session(2, 16, 1);
    assert_true(is_untouched(&s, offer(CP_ALLGATHER, 4096)));
    close_session(&s);
}

static void api_v2_defers_to_nccls_variables(void **state)
{
    static const char *const variables[] = {"NCCL_ALGO", "NCCL_PROTO"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(variables); i++) {
        set_variable(variables[i], "^x");
        session s = open_session(2, 16, 8);

        assert_true(is_untouched(&s, offer(CP_ALLREDUCE, CP_GIB)));
        close_session(&s);
        set_variable(variables[i], NULL);
    }
}

static void uneven_or_unlisted_shapes_are_left_alone(void **state)
{
    static const struct {
        int api, ranks;
        cp_abi_domains domains;
        const char *why;
    } cases[] = {{6, 128, {16, 4, 12}, "uneven"},
                 {4, 129, {16, 8, 9}, "uneven"},
                 {6, 136, {17, 8, 8}, "no answer"},
                 {3, 8, {0, 0, 0}, "NCCL chooses"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        session s = try_session(cases[i].api, cases[i].ranks, cases[i].domains);

        assert_int_equal(s.result, CP_ABI_SUCCESS);
        assert_contains(session_log(), cases[i].why);
        assert_true(is_untouched(&s, offer(CP_ALLREDUCE, CP_GIB)));
        close_session(&s);
    }
}

static void regions_are_found_to_the_byte(void **state)
{
    uint64_t starts[60] = {0};
    const char *text = "allreduce per_node 8 nodes 16\n0..";
    test_rng rng = {9};

    (void)state;
    /* Some crowd together, some fall on powers of two, and region i sets i + 1 channels. */
    for (size_t i = 1; i < CP_COUNT(starts); i++) {
        uint64_t step = i % 3 ? 1 + test_random(&rng) % 3 : starts[i - 1] * 2 + 7;

        starts[i] = starts[i - 1] + step;
        if (i % 9 == 0)
            starts[i] = UINT64_C(1) << (64U - (unsigned)__builtin_clzll(starts[i]));
        text =
            test_format("%s%" PRIu64 " tree/ll:%zu\n%" PRIu64 "..", text, starts[i], i, starts[i]);
    }
    configure_tuner(table_with(test_format("%smax tree/ll:60\n", text)), NULL);
    session s = open_session(0, 16, 8);

    for (size_t i = 1; i < CP_COUNT(starts); i++) {
        assert_int_equal(session_pick(&s, offer(CP_ALLREDUCE, starts[i] - 1)).channels, i);
        assert_int_equal(session_pick(&s, offer(CP_ALLREDUCE, starts[i])).channels, i + 1);
    }
    close_session(&s);
}

static void odd_calls_succeed_and_registration_does_not_count(void **state)
{
    session s = open_session(6, 16, 8);
    const cp_abi_v6 *entry = s.plugin.entry;
    cp_plugin_call call = offer(CP_ALLREDUCE, 4096);
    float **costs = (float **)(void *)call.costs;

    (void)state;
    for (int collective = -1; collective < 12; collective++)
        if (collective != CP_ABI_ALLREDUCE)
            assert_int_equal(
                entry->v5.ask(s.context, collective, 4096, 1, costs, 7, 3, 0, &call.channels), 0);
    assert_int_equal(entry->v5.ask(s.context, CP_ABI_ALLREDUCE, 4096, 1, NULL, 7, 3, 0, NULL), 0);
    assert_int_equal(entry->v5.ask(s.context, CP_ABI_ALLREDUCE, 4096, 1, costs, 5, 4, 0, NULL), 0);
    assert_string_equal(cp_pick_name(cp_plugin_call_pick(&call)).text, "tree/ll");
    assert_int_equal(
        entry->v5.ask(s.context, CP_ABI_ALLREDUCE, 4096, 9, costs, 7, 3, 1, &call.channels), 0);
    assert_string_equal(cp_pick_name(cp_plugin_call_pick(&call)).text, "tree/ll128:4");
    close_session(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_api_with_costs_follows_the_table, use_bands),
        cmocka_unit_test_setup(a_disabled_pick_gives_way_to_its_fallback_and_then_to_nccl,
                               use_bands),
        cmocka_unit_test_setup(whatever_is_disabled_stays_so, use_bands),
        cmocka_unit_test_setup(six_rows_have_no_pat, use_bands),
        cmocka_unit_test_setup(the_fp8_guard_keeps_ring_out, use_bands),
        cmocka_unit_test(a_prohibitive_cost_is_an_offer_and_hides_no_guard),
        cmocka_unit_test_setup(a_call_with_only_symmetric_kernels_is_left_alone, use_bands),
        cmocka_unit_test(the_fp8_guard_is_seen_only_when_it_is_there),
        cmocka_unit_test(channels_are_not_set_where_nccl_would_not_cap_them),
        cmocka_unit_test_setup(api_v2_picks_only_what_is_safe_unseen, use_bands),
        cmocka_unit_test_setup(api_v2_defers_to_nccls_variables, use_bands),
        cmocka_unit_test_setup(uneven_or_unlisted_shapes_are_left_alone, use_bands),
        cmocka_unit_test(regions_are_found_to_the_byte),
        cmocka_unit_test_setup(odd_calls_succeed_and_registration_does_not_count, use_bands),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

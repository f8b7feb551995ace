#include "base/units.h"
#include "model/predict.h"
#include "model/tactic.h"
#include "tests/support/support.h"

static cp_error err;

typedef struct {
    cp_platform *platform;
    cp_comm comm;
} setup;

static setup set_up(const char *platform, const char *profile, cp_shape shape, const char *library)
{
    const cp_profile *found = NULL;
    setup s;

    assert_ok(cp_platform_load(platform, NULL, 0, cp_model_schema(), &s.platform, &err), &err);
    assert_ok(cp_platform_profile(s.platform, profile, &found, &err), &err);
    assert_ok(cp_comm_init(s.platform, found, shape, library, &s.comm, &err), &err);
    return s;
}

static cp_status predict(const cp_comm *comm, const char *name, uint64_t bytes, cp_prediction *p)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, bytes);

    assert_ok(cp_query_choose(name, NULL, CP_PICK_BEST, &query, &err), &err);
    return cp_predict(comm, &query, p, &err);
}

static double time_of(const cp_comm *comm, const char *name, uint64_t bytes)
{
    cp_prediction prediction;

    assert_ok(predict(comm, name, bytes, &prediction), &err);
    return prediction.cost.us;
}

static void costs_match_the_traffic(void **state)
{
    (void)state;
    /* 8 H100 with the initial parameters. 4.5 MB take 10 us at the link's 450 GB/s. */
    setup s = set_up("dgx-h100", "datasheet", (cp_shape){1, 8, 1}, NULL);
    const uint64_t bytes = 4500000;
    const double copies = 2 * 1 + 4 * 4.5e6 / (3350e3 * 0.8);

    assert_near(time_of(&s.comm, "oneshot", bytes), 3.5 + 0.7 + 7 * 10 / 0.7 + 3, 1e-6);
    assert_near(time_of(&s.comm, "twoshot", bytes), 12 + 1.4 + 1.75 * 10 / 0.75 + 7.5, 1e-6);
    assert_near(time_of(&s.comm, "twoshot_symm_mem", bytes), 12 + 1.4 + 1.75 * 10 / 0.6 + copies,
                1e-6);
    assert_near(time_of(&s.comm, "multimem", bytes), 9 + 1.4 + 1.125 * 10 / 0.6 + copies, 1e-6);
    assert_near(time_of(&s.comm, "nccl_symmetric", bytes), time_of(&s.comm, "nccl", bytes) + copies,
                1e-6);
    /* 87.5 us on the link overlap 15 us in the kernel: the root of the sum of their squares. */
    assert_near(time_of(&s.comm, "oneshot_pull", bytes), 5 + 0.7 + 88.7764, 1e-3);
    cp_platform_free(s.platform);
}

static void hardware_decides_what_can_run(void **state)
{
    static const struct {
        const char *platform, *tactic, *obstacle;
        int nodes, ranks;
    } cases[] = {
        {"p5en", "oneshot", "on one node", 2, 16},
        {"p5en", "multimem", "one NVLink domain", 2, 16},
        {"p4d", "multimem", "multicasts", 1, 8},
        {"pcie-l40s", "twoshot", "peer access over NVLink", 1, 4},
        {"pcie-l40s", "oneshot_pull", NULL, 1, 2},
        {"gb200-nvl72", "mnnvl", "several nodes", 1, 4},
        {"gb200-nvl72", "mnnvl", NULL, 2, 8},
        {"trn2", "oneshot", "another runtime", 1, 0},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        setup s =
            set_up(cases[i].platform, NULL, (cp_shape){cases[i].nodes, cases[i].ranks, 1}, NULL);
        cp_prediction prediction;

        assert_int_equal(predict(&s.comm, cases[i].tactic, CP_MIB, &prediction),
                         cases[i].obstacle ? CP_ERR_INPUT : CP_OK);
        if (cases[i].obstacle)
            assert_contains(err.message, cases[i].obstacle);
        cp_platform_free(s.platform);
    }
}

static void tactics_and_nccl_keep_to_their_own_profiles(void **state)
{
    (void)state;
    const cp_shape node = {1, 8, 1};
    setup plain = set_up("hgx-b300", NULL, node, NULL);
    setup named = set_up("hgx-b300", "vllm", node, NULL);
    setup by_library = set_up("hgx-b300", NULL, node, "vLLM-0.24.0");
    cp_prediction prediction;

    assert_string_equal(plain.comm.tactics->name, "tactics");
    assert_string_equal(named.comm.tactics->name, "vllm");
    assert_string_equal(by_library.comm.tactics->name, "vllm");
    assert_string_equal(named.comm.profile->name, plain.comm.profile->name);

    /* One-shot is several times faster here, and still NCCL cannot be told to run it. */
    assert_ok(predict(&plain.comm, "best", CP_KIB, &prediction), &err);
    assert_false(prediction.candidate.algorithm->tactic);
    assert_true(time_of(&plain.comm, "oneshot", CP_KIB) < prediction.cost.us);

    assert_int_equal(predict(&by_library.comm, "default", CP_KIB, &prediction), CP_ERR_INPUT);
    assert_contains(err.message, "the tactic that vllm ran");
    cp_platform_free(plain.platform);
    cp_platform_free(named.platform);
    cp_platform_free(by_library.platform);
}

static void only_measured_hardware_is_called_calibrated(void **state)
{
    static const struct {
        const char *platform;
        cp_basis basis;
    } cases[] = {{"dgx-h200", CP_BASIS_CALIBRATED},
                 {"p5en", CP_BASIS_DATASHEET},
                 {"p4d", CP_BASIS_DATASHEET}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        setup s = set_up(cases[i].platform, NULL, (cp_shape){1, 8, 1}, NULL);
        cp_prediction prediction;

        assert_ok(predict(&s.comm, "oneshot", 64 * CP_KIB, &prediction), &err);
        assert_int_equal(prediction.basis, cases[i].basis);
        cp_platform_free(s.platform);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_match_the_traffic),
        cmocka_unit_test(hardware_decides_what_can_run),
        cmocka_unit_test(tactics_and_nccl_keep_to_their_own_profiles),
        cmocka_unit_test(only_measured_hardware_is_called_calibrated),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

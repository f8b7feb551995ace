/* Eligibility and defaults as the frameworks' sources have them, and how evidence limits a choice.
 */
#include <string.h>

#include "policy/exchange/choose.h"
#include "tests/exchange/cluster.h"

static cp_exchange_choice choose(const char *platform, int ranks, const char *framework,
                                 cp_exchange exchange)
{
    test_cluster c = open_cluster(platform, NULL, ranks);
    cp_exchange_catalog *catalog = NULL;
    cp_policy policy = {0};
    cp_exchange_choice choice;
    cp_error err;

    assert_ok(cp_job_set_any_framework(&policy.job, framework, &err), &err);
    assert_ok(cp_exchange_catalog_load(policy.job.framework, &catalog, &err), &err);
    const cp_exchange_question question = {c.fits, catalog, &policy, &c.comm, exchange, 1};

    assert_ok(cp_exchange_choose(&question, &choice, &err), &err);
    cp_exchange_catalog_free(catalog);
    close_cluster(&c);
    return choice;
}

static void defaults_are_the_frameworks(void **state)
{
    const struct {
        const char *platform, *framework;
        int ranks;
        cp_exchange_backend usual;
    } cases[] = {{"gb200-nvl72", "vllm", 32, CP_EXCHANGE_NVLINK_ONE_SIDED},
                 {"dgx-b200", "vllm", 8, CP_EXCHANGE_NVLINK_ONE_SIDED},
                 {"dgx-b200", "vllm", 16, CP_EXCHANGE_ALLGATHER},
                 {"dgx-h200", "vllm", 8, CP_EXCHANGE_ALLGATHER},
                 {"gb200-nvl72", "sglang", 32, CP_EXCHANGE_ALLGATHER},
                 {"dgx-h100", "trtllm", 8, CP_EXCHANGE_NVLINK_ONE_SIDED},
                 {"dgx-h100", "trtllm", 16, CP_EXCHANGE_DEEPEP_NORMAL},
                 {"dgx-h100", "trtllm", 256, CP_EXCHANGE_ALLGATHER},
                 {"p5en", "megatron", 16, CP_EXCHANGE_ALLGATHER},
                 {"p5en", NULL, 16, CP_NO_EXCHANGE}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_int_equal(choose(cases[i].platform, cases[i].ranks, cases[i].framework,
                                usual_exchange(CP_NO_EXCHANGE, 64))
                             .by_default,
                         cases[i].usual);
}

static void limits_are_the_kernels_and_the_frameworks(void **state)
{
    const struct {
        const char *platform, *framework;
        int ranks, tokens, hidden, experts, topk;
        cp_exchange_backend backend;
        const char *reason; /* NULL: it runs */
    } cases[] = {
        {"dgx-a100", NULL, 8, 64, 7168, 256, 8, CP_EXCHANGE_DEEPEP_NORMAL, "SM90"},
        {"dgx-h100", NULL, 16, 64, 7168, 256, 8, CP_EXCHANGE_NVLINK_ONE_SIDED, "one NVLink domain"},
        {"gb200-nvl72", NULL, 72, 64, 7168, 256, 8, CP_EXCHANGE_NVLINK_ONE_SIDED, NULL},
        {"gb200-nvl72", NULL, 72, 64, 7168, 256, 8, CP_EXCHANGE_NVLINK_TWO_SIDED,
         "as many experts"},
        {"gb200-nvl72", NULL, 16, 64, 7168, 256, 8, CP_EXCHANGE_DEEPEP_NORMAL, "8 ranks in each"},
        {"dgx-h100", NULL, 144, 64, 7168, 288, 8, CP_EXCHANGE_DEEPEP_NORMAL, NULL},
        {"dgx-h100", NULL, 72, 64, 7168, 288, 8, CP_EXCHANGE_DEEPEP_NORMAL, "18 or 20 nodes"},
        {"dgx-h100", NULL, 8, 64, 7168, 256, 12, CP_EXCHANGE_DEEPEP_LOW_LATENCY, "at most 11"},
        {"dgx-h100", "sglang", 8, 64, 2880, 128, 4, CP_EXCHANGE_DEEPEP_LOW_LATENCY, "hidden size"},
        {"dgx-h100", "vllm", 8, 64, 2880, 128, 4, CP_EXCHANGE_DEEPEP_LOW_LATENCY, NULL},
        {"dgx-h100", "trtllm", 8, 64, 3584, 128, 4, CP_EXCHANGE_DEEPEP_LOW_LATENCY, NULL},
        {"dgx-h100", "sglang", 8, 1024, 7168, 256, 8, CP_EXCHANGE_DEEPEP_LOW_LATENCY, NULL},
        {"dgx-h100", "sglang", 8, 1025, 7168, 256, 8, CP_EXCHANGE_DEEPEP_LOW_LATENCY, "1024"},
        {"p5en", NULL, 128, 64, 7168, 256, 8, CP_EXCHANGE_UCCL_LOW_LATENCY, "failed at 128"},
        {"p5en", "trtllm", 16, 64, 7168, 256, 8, CP_EXCHANGE_DEEPEP_NORMAL, "EFA"},
        {"p5en", "vllm", 16, 64, 7168, 256, 8, CP_EXCHANGE_PPLX, "not in this framework"},
        {"p5en", "vllm", 16, 64, 7168, 256, 8, CP_EXCHANGE_NCCL, "not in this framework"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const cp_exchange exchange = {cases[i].backend, CP_DISPATCH,      cases[i].tokens,
                                      cases[i].hidden,  cases[i].experts, cases[i].topk,
                                      .dtype = CP_BF16};
        test_cluster c = open_cluster(cases[i].platform, NULL, cases[i].ranks);
        const cp_situation situation =
            cp_exchange_situation(&(cp_exchange_question){.comm = &c.comm, .exchange = exchange});
        cp_exchange_catalog *catalog = NULL;
        cp_error err;

        assert_ok(cp_exchange_catalog_load(cases[i].framework, &catalog, &err), &err);
        const char *obstacle =
            cp_exchange_obstacle(catalog, exchange.backend, &(cp_job){0}, &situation);

        assert_contains(obstacle ? obstacle : "it runs",
                        cases[i].reason ? cases[i].reason : "it runs");
        cp_exchange_catalog_free(catalog);
        close_cluster(&c);
    }
}

static void decode_and_prefill_get_deepeps_two_modes_on_infiniband(void **state)
{
    (void)state;
    assert_int_equal(choose("dgx-h100", 64, "sglang", usual_exchange(CP_NO_EXCHANGE, 32)).chosen,
                     CP_EXCHANGE_DEEPEP_LOW_LATENCY);
    assert_int_equal(choose("dgx-h100", 64, "sglang", usual_exchange(CP_NO_EXCHANGE, 4096)).chosen,
                     CP_EXCHANGE_DEEPEP_NORMAL);
}

static void megatron_dispatches_in_16_bits(void **state)
{
    const cp_exchange exchange = usual_exchange(CP_NO_EXCHANGE, 4096);

    (void)state;
    assert_int_equal(
        choose("dgx-h100", 16, "megatron", exchange).options[CP_EXCHANGE_DEEPEP_NORMAL].dtype,
        CP_BF16);
    assert_int_equal(
        choose("dgx-h100", 16, "vllm", exchange).options[CP_EXCHANGE_DEEPEP_NORMAL].dtype, CP_FP8);
}

static void check_evidence(const cp_exchange_choice *choice)
{
    const cp_exchange_option *chosen = &choice->options[choice->chosen];

    require(choice->by_default != CP_NO_EXCHANGE);
    const cp_exchange_option *usual = &choice->options[choice->by_default];

    assert_null(chosen->obstacle);
    if (!chosen->supported)
        assert_true(strcmp(cp_exchange_confidence(choice), "unconfirmed") == 0 ||
                    strcmp(cp_exchange_confidence(choice), "no") == 0);
    if (chosen == usual)
        return;
    assert_true(chosen->us < usual->us && chosen->phases[CP_DISPATCH].related);
    if (!chosen->supported)
        assert_true(chosen->high_us < usual->us);
}

static void only_evidence_displaces_a_default(void **state)
{
    static const char *const platforms[] = {"dgx-h100",    "p5",        "p5en",
                                            "p6-b200",     "p6-b300",   "hgx-b300",
                                            "gb200-nvl72", "p6e-gb200", "p4d"};
    test_rng rng = {3};

    (void)state;
    for (size_t i = 0; i < 16 * CP_COUNT(platforms); i++) {
        const cp_exchange exchange =
            usual_exchange(CP_NO_EXCHANGE, 1 << test_random_int(&rng, 0, 13));
        const cp_exchange_choice choice =
            choose(platforms[i / 16], 4 << test_random_int(&rng, 0, 6),
                   cp_job_frameworks[i % CP_JOB_FRAMEWORK_COUNT], exchange);

        check_evidence(&choice);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_the_frameworks),
        cmocka_unit_test(limits_are_the_kernels_and_the_frameworks),
        cmocka_unit_test(decode_and_prefill_get_deepeps_two_modes_on_infiniband),
        cmocka_unit_test(megatron_dispatches_in_16_bits),
        cmocka_unit_test(only_evidence_displaces_a_default),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `tactic moe` with expert parallelism: the exchange, redundant experts, and the settings. */
#include <string.h>

#include "tests/cli/support/program.h"

#define DEEPSEEK "tactic moe --model DeepSeek-V3 "
#define HOPPER DEEPSEEK "-p dgx-h200 --framework sglang "
#define HEADER "platform,framework,backend,dtype,tokens,hidden,intermediate,experts,topk,ep"

/* The answer, which may come with warnings. It lives until the next call. */
static const json_t *ask(const char *arguments)
{
    static json_t *kept;
    outcome result = run(test_format("%s --format json", arguments));

    assert_int_equal(result.status, 0);
    json_decref(kept);
    kept = json_loads(result.out, 0, NULL);
    return kept;
}

static const json_t *chosen_row(const json_t *answer)
{
    return row_with(json_object_get(answer, "backends"), "status", "chosen");
}

static const char *choice_of(const char *arguments, const char *key)
{
    return text_of(json_object_get(ask(arguments), "choice"), key);
}

/* The published run of this case took 88 us. */
static void wide_ep_prices_only_what_a_rank_receives(void **state)
{
    const json_t *answer = ask(HOPPER "--ep 256 --tokens 32768"), *row = chosen_row(answer);
    const json_t *triton = row_with(json_object_get(answer, "backends"), "backend", "triton");

    (void)state;
    assert_string_equal(text_of(row, "backend"), "deepgemm_masked");
    assert_string_equal(text_of(row, "exchange"), "deepep_low_latency");
    assert_near(number_of(row, "predicted_us"), 88, 0.23 * 88);
    assert_true(number_of(row, "low_us") < 88 && 88 < number_of(row, "high_us"));
    assert_near(number_of(row, "total_us"),
                number_of(row, "predicted_us") + number_of(row, "dispatch_us") +
                    number_of(row, "combine_us"),
                0.01);
    /* SGLang's Triton follows only an all-gather, so it passes over the whole batch. */
    assert_string_equal(text_of(triton, "exchange"), "allgather_reducescatter");
    assert_true(number_of(triton, "predicted_us") > 10 * 88);
    assert_contains(run(HOPPER "--ep 256 --tokens 32768").err, "no runs support");
}

static void trtllm_gen_takes_nvfp4(void **state)
{
    (void)state;
    assert_contains(
        run_ok(
            DEEPSEEK
            "-p dgx-b200 --ep 8 --tokens 16 --dtype nvfp4 --framework trtllm --backend trtllm_gen"),
        "moe_config.backend: TRTLLM\n");
}

static void an_all_gather_is_that_of_predict(void **state)
{
    /* 1024 tokens of 7168 values return in 2 bytes each: 14 MiB. */
    json_t *alone = run_json("predict -p p5en -n 2 -c reducescatter -s 14M --algorithm default");
    const json_t *row = chosen_row(
        ask(DEEPSEEK "-p p5en --ep 16 --tokens 1024 --exchange allgather_reducescatter"));

    (void)state;
    assert_near(number_of(row, "combine_us"), number_of(json_array_get(alone, 0), "predicted_us"),
                0.01);
    json_decref(alone);
}

static void an_exchange_costs_what_its_own_command_says(void **state)
{
    const char *job = "--model DeepSeek-V3 -p dgx-h100 --framework sglang --ep 64";
    const double alone = number_of(
        chosen_row(
            ask(test_format("tactic exchange %s --tokens 1024 --backend deepep_normal", job))),
        "predicted_us");
    const json_t *row =
        chosen_row(ask(test_format("tactic moe %s --tokens 65536 --exchange deepep_normal", job)));

    (void)state;
    assert_near(number_of(row, "dispatch_us") + number_of(row, "combine_us"), alone, 0.01);
}

static void one_pair_serves_every_batch(void **state)
{
    (void)state;
    assert_string_equal(choice_of(HOPPER "--ep 32 --tokens 4096", "backend"), "deepgemm_masked");
    /* 8192 tokens a rank are too many for the low-latency kernels. */
    assert_string_equal(choice_of(HOPPER "--ep 32 --tokens 4096,262144", "backend"),
                        "deepgemm_contiguous");
    assert_string_equal(
        choice_of(HOPPER "--ep 32 --tokens 64,8192 --exchange deepep_low_latency", "environment"),
        "SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK=256");
}

static void rules_bear_on_both_halves(void **state)
{
    const char *no_kernel = test_write_file(
        "a.yaml",
        "format: 1\nrules:\n- {name: r, for: moe, exclude: deepgemm, reason: x, source: y}\n");
    const char *no_exchange =
        test_write_file("b.yaml", "format: 1\nrules:\n- {name: r, for: exchange, pin: "
                                  "deepep_normal, reason: x, source: y}\n");
    const char *pinned = test_write_file("c.yaml", "format: 1\nrules:\n- {name: r, for: moe, pin: "
                                                   "deepgemm_contiguous, reason: x, source: y}\n");
    const char *asked = HOPPER "--ep 32 --tokens 4096";

    (void)state;
    assert_string_equal(choice_of(test_format("%s --rules %s", asked, no_kernel), "backend"),
                        "triton");
    assert_string_equal(choice_of(test_format("%s --refit", asked), "backend"), "triton");
    assert_string_equal(choice_of(test_format("%s --rules %s", asked, pinned), "backend"),
                        "deepgemm_contiguous");
    const json_t *answer = ask(test_format("%s --rules %s", asked, no_exchange));

    assert_string_equal(text_of(chosen_row(answer), "exchange"), "deepep_normal");
    assert_true(number_of(json_array_get(json_object_get(answer, "rule_costs"), 0), "cost_us") > 0);
}

static void redundant_experts_fill_any_ep(void **state)
{
    static const int cases[][3] = {{72, 32, 4}, {144, 32, 2}, {320, 64, 1}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const json_t *layer =
            json_object_get(ask(test_format(HOPPER "--ep %d --tokens 4096", cases[i][0])), "layer");

        assert_near(number_of(layer, "redundant_experts"), cases[i][1], 0);
        assert_near(number_of(layer, "expert_bytes_per_gpu"), 58.0 * cases[i][2] * 3 * 7168 * 2048,
                    0);
    }
    assert_contains(run(HOPPER "--ep 72").err, "32 redundant ones are added");
    assert_string_equal(choice_of(HOPPER "--ep 32 --redundant-experts 32", "balancer_setting"),
                        "--enable-eplb --ep-num-redundant-experts 32");
    assert_contains(
        choice_of(DEEPSEEK "-p gb200-nvl72 --framework trtllm --ep 72", "balancer_setting"),
        "num_slots: 288");
}

static void settings_are_in_each_frameworks_words(void **state)
{
    static const char *const cases[][2] = {
        {"--framework trtllm --dtype nvfp4 --ep 8 --backend trtllm_cutlass_wideep",
         "moe_config.backend: CUTLASS"},
        {"--ep 8 --tokens 64 --backend deepgemm_masked", "--moe-backend deep_gemm"},
        {"--dtype w4a8_mxfp4_mxfp8 --backend flashinfer_trtllm",
         "--moe-backend flashinfer_trtllm_afp8"},
        {"--framework sglang --dtype w4a16_mxfp4",
         "--moe-runner-backend flashinfer_mxfp4 --flashinfer-mxfp4-moe-precision bf16"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_string_equal(
            choice_of(test_format(DEEPSEEK "-p dgx-b200 %s", cases[i][0]), "setting"), cases[i][1]);
}

static void pairs_that_cannot_run_are_refused(void **state)
{
    (void)state;
    assert_refused(HOPPER "--backend deepgemm_masked", "needs an ep above 1");
    assert_refused(HOPPER "--exchange deepep_normal", "--ep above 1");
    assert_refused(HOPPER "--ep 8 --exchange deepep_normal --backend triton",
                   "cannot follow this exchange");
    assert_refused(HOPPER "--ep 16 --exchange nvlink_one_sided", "nvlink_one_sided");
    assert_refused(HOPPER "--ep 8 --exchange deepep_norml", "deepep_normal");
    assert_refused(HOPPER "--ep 72 --redundant-experts 0", "would take 32");
    assert_refused(HOPPER "--redundant-experts 8", "ep above 1");
    assert_refused("tactic moe -p p5 --model gpt-oss-120b --framework trtllm --backend triton_oai "
                   "--ep 8 --redundant-experts 8",
                   "takes no load balancer");
    assert_contains(choice_of(DEEPSEEK "-p p5en --ep 8 --tp 2", "note"), "keeps each expert whole");
}

static void a_row_of_a_batch_may_name_its_exchange(void **state)
{
    outcome result =
        run_with_input("tactic moe --batch - --format json",
                       HEADER ",exchange,redundant_experts,matrices\n"
                              "p5,vllm,triton,fp8_block,8192,7168,2048,256,8,64,,,\n"
                              "p5,vllm,triton,fp8_block,8192,7168,2048,256,8,64,deepep_normal,,\n"
                              "p5,vllm,triton,fp8_block,8192,7168,2048,256,8,64,deepep_normal,,2\n"
                              "p5,sglang,,fp8_block,8192,7168,2048,256,8,72,deepep_low_latency,,\n"
                              "p5,sglang,,fp8_block,8192,7168,2048,256,8,72,,8,\n");
    json_t *rows = json_loads(result.out, 0, NULL);

    (void)state;
    for (size_t i = 0; i < 2; i++)
        assert_true(number_of(json_array_get(rows, i + 1), "predicted_us") <
                    number_of(json_array_get(rows, i), "predicted_us"));
    assert_string_equal(text_of(json_array_get(rows, 1), "note"), "timed only without a dispatch");
    assert_string_equal(text_of(json_array_get(rows, 3), "chosen_backend"), "deepgemm_masked");
    assert_contains(text_of(json_array_get(rows, 4), "note"), "8 redundant ones");
    json_decref(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_ep_prices_only_what_a_rank_receives),
        cmocka_unit_test(trtllm_gen_takes_nvfp4),
        cmocka_unit_test(an_all_gather_is_that_of_predict),
        cmocka_unit_test(an_exchange_costs_what_its_own_command_says),
        cmocka_unit_test(one_pair_serves_every_batch),
        cmocka_unit_test(rules_bear_on_both_halves),
        cmocka_unit_test(redundant_experts_fill_any_ep),
        cmocka_unit_test(settings_are_in_each_frameworks_words),
        cmocka_unit_test(pairs_that_cannot_run_are_refused),
        cmocka_unit_test(a_row_of_a_batch_may_name_its_exchange),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

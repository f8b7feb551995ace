/* `tactic exchange`, and `calibrate` and `verify` on timings of exchanges. */
#include <string.h>

#include "tests/cli/support/program.h"

#define ASK "tactic exchange --model DeepSeek-V3 "
#define HEADER "platform,nodes,ranks,backend,phase,tokens,hidden,experts,topk,dtype,sms"

static const char *choice_of(const char *arguments, const char *key)
{
    json_t *result = run_json(arguments);
    const char *text =
        test_format("%s", text_of(json_array_get(json_object_get(result, "choices"), 0), key));

    json_decref(result);
    return text;
}

static void each_framework_gets_its_own_setting(void **state)
{
    const char *decode =
        ASK "-p dgx-h100 -n 8 --tokens 200 --backend deepep_low_latency --framework";

    (void)state;
    assert_string_equal(choice_of(test_format("%s vllm", decode), "setting"),
                        "--enable-expert-parallel --all2all-backend deepep_low_latency");
    assert_string_equal(choice_of(test_format("%s sglang", decode), "environment"),
                        "SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK=200");
    /* Left at 1, SGLang's --ep-size splits every expert among the ranks. */
    assert_string_equal(
        choice_of(ASK "-p p5 -n 2 --backend allgather_reducescatter --framework sglang", "setting"),
        "--moe-a2a-backend none --ep-size 16");
    assert_contains(run_ok(test_format("%s trtllm", decode)),
                    "export TRTLLM_FORCE_COMM_METHOD=DEEPEPLOWLATENCY ");
    assert_contains(run_ok(ASK "-p dgx-h100 -n 8 --tokens 4096 --sms 24 --framework megatron"),
                    "--moe-flex-dispatcher-backend deepep --moe-flex-dispatcher-num-sms 24 ");
    assert_contains(run_ok(ASK "-p p5en -n 2 --backend deepep_v2 --framework vllm"),
                    "NCCL_GIN_TYPE=5");
    assert_null(strstr(run_ok(ASK "-p dgx-h100 -n 2 --backend deepep_v2 --framework vllm"),
                       "NCCL_GIN_TYPE"));
}

static void the_models_router_limits_the_nodes_of_a_token(void **state)
{
    const char *asked = ASK "-p dgx-h100 -n 8 --tokens 4096 --backend deepep_normal --format csv";
    const char *limited = test_format("%s", run_ok(asked));

    (void)state;
    /* Each of eight nodes holds one of DeepSeek-V3's groups, of which a token uses four. */
    assert_string_equal(limited, run_ok(test_format("%s --nodes-per-token 4", asked)));
    assert_string_not_equal(limited, run_ok(test_format("%s --model-set topk_groups=0", asked)));
}

static void bad_questions_are_refused(void **state)
{
    assert_refused(ASK "-p trn2 --framework vllm", "known only for CUDA");
    (void)state;
    assert_refused("tactic exchange -p p5en -n 2", "expected --model");
    assert_refused(ASK "-p p5en -n 2 --backend nvlink_one_sided", "--backend", "one NVLink domain");
    assert_refused(ASK "-p p5en --backend deepep_nromal", "deepep_normal");
    assert_refused(ASK "-p p5en -r 16 --ep 32", "--ep and --ranks");
    assert_refused(ASK "-p p5en -n 1 -r 16", "16");
    assert_refused(ASK "-p p5en --dtype int8", "--dtype");
    assert_refused("tactic exchange -p p5en --hidden 64 --experts 4 --topk 8", "only 4 experts");
    assert_refused("tactic exchange --batch - --tokens 4", "--tokens cannot be used with --batch");
    assert_contains(run(ASK "-p dgx-h100 --ep 72").err, "32 more by --redundant-experts");
    run_ok(ASK "-p dgx-h100 --ep 72 --redundant-experts 32");
}

static const char *with_rule(const char *body)
{
    const char *path = test_write_file(
        "rules.yaml",
        test_format(
            "format: 1\nrules:\n- {name: ours, for: exchange, reason: why, source: us, %s}\n",
            body));

    return test_format(ASK "-p dgx-h100 -n 8 --tokens 32 --framework vllm --rules %s", path);
}

static void rules_exclude_pin_and_fall_back(void **state)
{
    (void)state;
    assert_string_equal(
        choice_of(with_rule("when: {topk: ..4}, exclude: deepep_low_latency"), "backend"),
        "deepep_low_latency");
    assert_string_equal(
        choice_of(with_rule("when: {domains: 2..}, exclude: deepep_low_latency"), "backend"),
        "deepep_normal");
    assert_string_equal(choice_of(with_rule("exclude: deepep_low_latency"), "without_rules"),
                        "deepep_low_latency");
    assert_string_equal(choice_of(with_rule("pin: deepep_v2"), "backend"), "deepep_v2");
    assert_string_equal(
        choice_of(
            with_rule("fallback: deepep_normal, exclude: [allgather_reducescatter, deepep_normal, "
                      "deepep_low_latency, deepep_v2, uccl_normal, uccl_low_latency]"),
            "backend"),
        "deepep_normal");
    assert_refused(with_rule("pin: nvlink_one_sided"), "rule ours", "one NVLink domain");
    assert_refused(with_rule("when: {size: 1M}, pin: nccl"), "rules.yaml:3", "never known");
}

static void a_batch_agrees_with_a_question_and_keeps_bad_rows_in_place(void **state)
{
    outcome batch = run_with_input("tactic exchange --batch - --format json", HEADER
                                   "\ndgx-h100,8,64,deepep_normal,dispatch,512,7168,256,8,fp8,16\n"
                                   "dgx-h100,8,64,deepep_normal,scatter,512,7168,256,8,fp8,16\n"
                                   "dgx-h100,,64,,combine,16,7168,256,8,bf16,\n"
                                   "dgx-h100,2,16,nvlink_one_sided,combine,16,7168,256,8,bf16,\n");
    json_t *rows = json_loads(batch.out, 0, NULL);
    json_t *one = run_json("tactic exchange -p dgx-h100 -n 8 --hidden 7168 --experts 256 --topk 8 "
                           "--dtype fp8 --sms 16 --tokens 512 --backend deepep_normal");

    (void)state;
    assert_int_equal(batch.status, 2);
    assert_near(number_of(json_array_get(rows, 0), "predicted_us"),
                number_of(json_array_get(json_object_get(one, "backends"), 0), "dispatch_us"), 0);
    assert_contains(text_of(json_array_get(rows, 1), "note"), ":3: phase");
    assert_string_equal(text_of(json_array_get(rows, 2), "chosen_backend"), "deepep_low_latency");
    assert_contains(text_of(json_array_get(rows, 3), "note"), "not known to run");
    assert_contains(run_with_input("tactic exchange --batch -",
                                   "phase,experts,ranks,tokens,hidden,topk,dtype,bakend\n")
                        .err,
                    "did you mean 'backend'");
    json_decref(rows);
    json_decref(one);
}

/* These are invented: 300 us, and 4 copies of 7392 bytes a token at 5 GB/s. */
static double invented_us(int tokens)
{
    return 300 + tokens * 4 * 7392 / 5e3;
}

static const char *invented_timings(const char *name, double scale)
{
    const char *text = HEADER ",time_us\n";

    for (int tokens = 4; tokens <= 512; tokens *= 2)
        text = test_format("%sp6-b300,2,16,pplx,dispatch,%d,7168,256,8,fp8,0,%g\n", text, tokens,
                           scale * invented_us(tokens));
    return test_write_file(name, text);
}

static void calibration_learns_a_cluster_that_verify_rejects(void **state)
{
    const char *rows = invented_timings("runs.csv", 1), *path = test_scratch_path("mine.yaml");

    (void)state;
    assert_int_equal(run(test_format("verify -p p6-b300 %s", rows)).status, 1);
    assert_contains(run_ok(test_format("calibrate -p p6-b300 %s -o %s", rows, path)), "pplx");
    assert_contains(run_ok(test_format("verify -p %s %s --tolerance 5%%", path, rows)), "pass");
    run_ok(test_format("platforms check %s", path));

    outcome asked =
        run_with_input(test_format("tactic exchange -p %s --batch - --format json", path),
                       HEADER "\n,2,16,pplx,dispatch,100,7168,256,8,fp8,0\n"
                              ",2,16,pplx,combine,100,7168,256,8,bf16,0\n");
    json_t *answers = json_loads(asked.out, 0, NULL);

    assert_near(number_of(json_array_get(answers, 0), "predicted_us"), invented_us(100),
                0.05 * invented_us(100));
    assert_string_equal(text_of(json_array_get(answers, 0), "basis"), "calibrated");
    assert_string_equal(text_of(json_array_get(answers, 1), "basis"), "datasheet");
    json_decref(answers);
    assert_refused(
        test_format("calibrate -p p6-b300 %s -o %s", invented_timings("ms.csv", 1e-3), path),
        "microseconds");
    assert_refused(test_format("calibrate -p p5 %s -o %s", rows, path), "expected rows for 'p5'");
}

static void a_few_runs_of_ones_own_keep_the_support_of_published_ones(void **state)
{
    const char *path = test_scratch_path("few.yaml");
    const char *rows = test_write_file(
        "few.csv", HEADER ",time_us\n"
                          ",2,16,deepep_low_latency,dispatch,128,7168,256,8,fp8,0,110\n"
                          ",2,16,deepep_low_latency,combine,128,7168,256,8,bf16,0,200\n");

    (void)state;
    run_ok(test_format("calibrate -p dgx-h200 %s -o %s", rows, path));
    json_t *result = run_json(test_format(ASK "-p %s -n 8 --tokens 8 --framework vllm", path));

    assert_true(json_is_true(json_object_get(
        row_with(json_object_get(result, "backends"), "backend", "deepep_low_latency"),
        "supported")));
    json_decref(result);
}

static void the_published_runs_are_met(void **state)
{
    json_t *groups = run_json(test_format("tactic exchange --score --batch %s",
                                          test_shared_path("tactics/exchange.csv")));

    (void)state;
    assert_true(json_array_size(groups) >= 10);
    for (size_t i = 0; i < json_array_size(groups); i++)
        assert_true(number_of(json_array_get(groups, i), "median_error_percent") < 12);
    json_decref(groups);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_framework_gets_its_own_setting),
        cmocka_unit_test(the_models_router_limits_the_nodes_of_a_token),
        cmocka_unit_test(bad_questions_are_refused),
        cmocka_unit_test(rules_exclude_pin_and_fall_back),
        cmocka_unit_test(a_batch_agrees_with_a_question_and_keeps_bad_rows_in_place),
        cmocka_unit_test(calibration_learns_a_cluster_that_verify_rejects),
        cmocka_unit_test(a_few_runs_of_ones_own_keep_the_support_of_published_ones),
        cmocka_unit_test(the_published_runs_are_met),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

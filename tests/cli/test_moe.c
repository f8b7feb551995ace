/* `tactic moe`, and `calibrate` and `verify` on MoE timings. */
#include <string.h>

#include "tests/cli/support/program.h"

#define QWEN "tactic moe -p dgx-b200 --model Qwen3-30B-A3B --tokens 4096"
#define HEADER "platform,framework,backend,dtype,tokens,hidden,intermediate,experts,topk"

static const json_t *first_of(const json_t *result, const char *part)
{
    return json_array_get(json_object_get(result, part), 0);
}

static const char *chosen_by(const char *arguments)
{
    outcome result = run(test_format("%s --format json", arguments));
    json_t *parsed = json_loads(result.out, 0, NULL);
    const char *name = test_format("%s", text_of(json_object_get(parsed, "choice"), "backend"));

    json_decref(parsed);
    return name;
}

static void refit_pins_triton_and_says_what_that_costs(void **state)
{
    json_t *result = run_json(QWEN " --refit");
    const json_t *backends = json_object_get(result, "backends");
    double pinned = number_of(row_with(backends, "backend", "triton"), "predicted_us");
    double fastest = number_of(row_with(backends, "backend", "flashinfer_trtllm"), "predicted_us");

    (void)state;
    assert_string_equal(chosen_by(QWEN), "flashinfer_trtllm");
    assert_contains(run_ok(QWEN " --refit"), "policy.generation.vllm_kwargs.moe_backend: triton\n");
    assert_true(pinned > fastest);
    assert_near(number_of(first_of(result, "rule_costs"), "cost_us"), pinned - fastest, 0.01);
    json_decref(result);
}

static void refit_rules_go_by_version_and_yield_to_a_named_backend(void **state)
{
    (void)state;
    assert_string_equal(chosen_by(QWEN " --refit --framework vllm-0.20.1"), "triton");
    assert_string_equal(chosen_by(QWEN " --refit --framework sglang"), "triton");
    assert_string_equal(chosen_by(QWEN " --refit --framework vllm-0.24.0 --dtype fp8"), "triton");
    assert_string_equal(chosen_by(QWEN " --refit --framework vllm-0.24.0"), "flashinfer_trtllm");
    assert_contains(run(QWEN " --refit --framework vllm-0.24.0").err, "only triton is known");
    assert_contains(run(QWEN " --refit --backend flashinfer_cutlass").err,
                    "against rule refit-flashinfer-cutlass");
    assert_refused(QWEN " --refit --dtype nvfp4", "triton: not for this data type",
                   "excluded by rule");
}

static void refit_falls_back_to_bf16_and_admits_an_unknown_cost(void **state)
{
    outcome mxfp4 = run("tactic moe -p dgx-b200 --model gpt-oss-120b --ep 8 --refit");

    (void)state;
    assert_int_equal(mxfp4.status, 0);
    assert_contains(mxfp4.err, "taken to be in bf16");
    assert_contains(mxfp4.out, "moe_backend: triton\n");
    assert_contains(run("tactic moe -p dgx-b200 --model DeepSeek-V3 --refit").out, "fp8_block");
    /* On Hopper, flashinfer_cutlass was timed only in fp8. */
    assert_contains(run_ok("tactic moe -p p5en --model Qwen3-30B-A3B --refit"),
                    "nothing that is known");
}

static void weights_that_do_not_fit_are_warned_of(void **state)
{
    (void)state;
    /* 58 layers x 256 experts x 3 x 7168 x 2048 bytes are 609 GiB. */
    assert_contains(run("tactic moe -p p5 --model DeepSeek-V3").err, "609 GiB of 80 GiB");
    assert_string_equal(run("tactic moe -p p5 --model DeepSeek-V3 --ep 8").err, "");
}

static void the_basis_follows_the_gpu(void **state)
{
    (void)state;
    assert_contains(
        run_ok("tactic moe -p p5en --model Mixtral-8x7B --backend triton --set network.nics=8"),
        "calibrated");
    assert_null(strstr(run_ok(QWEN " --set accelerator.bf16_flops=1PFLOP/s"), "calibrated"));
    assert_contains(run_ok(QWEN " --backend triton --hidden 128"), "extrapolated");
}

static void bad_questions_are_refused(void **state)
{
    (void)state;
    assert_refused("tactic moe -p p5 --model Qwen3-30B-A3", "qwen3-30b-a3b");
    assert_refused("tactic moe -p p5 --model Llama-3-70B", "dense");
    assert_refused("tactic moe -p p5 --hidden 128", "--intermediate");
    assert_refused("tactic moe -p trn2 --model Mixtral-8x7B", "no CUDA GPU");
    assert_refused("tactic moe -p p5 --model Mixtral-8x7B --backend flashinfer_trtllm", "SM90");
    assert_refused(QWEN " --ep 3 --redundant-experts 0", "a divisor of the 128 experts");
    assert_refused(QWEN " --backend trtllm_gen", "not in this framework");
    assert_refused(QWEN " --set accelerator.bf16_flops=none", "accelerator.bf16_flops");
    assert_refused(QWEN " --batch x.csv", "cannot go with --batch");
    assert_refused(
        test_format(
            "tactic moe -p %s --model Mixtral-8x7B",
            test_write_file("bad.yaml",
                            "extends: p5\nmoe:\n  kernels:\n    any: {values: {overlap: 0}}\n")),
        "bad.yaml:4", "overlap");
    assert_refused(test_format("platforms check %s", test_scratch_path("bad.yaml")), "overlap");
}

static void a_batch_keeps_bad_rows_in_place(void **state)
{
    outcome result = run_with_input("tactic moe --batch - -p dgx-b200 --format json",
                                    HEADER "\n,,,bfloat16,4096,2048,768,128,8\n"
                                           "p5,vllm,tritn,bf16,1,2048,768,128,8\n"
                                           "p5,vllm,triton,bf16,1,2048,768,128,8\n");
    json_t *rows = json_loads(result.out, 0, NULL), *alone = run_json(QWEN);

    (void)state;
    assert_int_equal(result.status, 2);
    assert_near(number_of(json_array_get(rows, 0), "predicted_us"),
                number_of(first_of(alone, "backends"), "predicted_us"), 0);
    assert_contains(text_of(json_array_get(rows, 1), "note"), "'triton'");
    assert_true(number_of(json_array_get(rows, 2), "predicted_us") > 0);
    assert_contains(run_with_input("tactic moe --batch -", HEADER ",moe_ep_size\n").err,
                    "did you mean 'ep'");
    json_decref(rows);
    json_decref(alone);
}

static void calibrating_on_slow_timings_makes_them_verify(void **state)
{
    const char *text = HEADER ",time_us\n", *output = test_scratch_path("mine.yaml");

    (void)state;
    /* Invented: 60 us, and each active expert's 100.7 MB at 1.5 TB/s. */
    for (int i = 0; i < 32; i++)
        text = test_format("%sp5,vllm,triton,bf16,%d,4096,4096,64,2,%d\n", text, i + 1,
                           60 + 2 * (i + 1) * 67);
    const char *path = test_write_file("slow.csv", text);

    assert_int_equal(run(test_format("verify -p p5 %s", path)).status, 1);
    assert_contains(run(test_format("calibrate -p p5 %s -o %s", path, output)).err,
                    "one model shape");
    assert_int_equal(run(test_format("verify -p %s %s --tolerance 5%%", output, path)).status, 0);
    assert_int_equal(run_with_input(test_format("verify -p %s --moe -", output), text).status, 0);
    /* Other kernels, and collectives, are as they were. */
    assert_string_equal(
        run_ok(
            test_format("tactic moe -p %s --model Mixtral-8x7B --dtype fp8 --format csv", output)),
        run_ok("tactic moe -p p5 --model Mixtral-8x7B --dtype fp8 --format csv"));
    assert_string_equal(
        strchr(line_of(run_ok(test_format("predict -p %s -n 4 -c allreduce -s 1G --format csv",
                                          output)),
                       1),
               ','),
        strchr(line_of(run_ok("predict -p p5 -n 4 -c allreduce -s 1G --format csv"), 1), ','));
}

static void a_fit_to_one_gpu_predicts_the_shapes_left_out(void **state)
{
    const char *timings = test_shared_path("tactics/moe.csv"),
               *output = test_scratch_path("dgx-h200.yaml");
    outcome result = run(test_format(
        "calibrate -p dgx-h200 --profile datasheet %s -o %s --format json", timings, output));
    json_t *report = json_loads(result.out, 0, NULL);
    const json_t *errors = json_object_get(report, "held_out_errors");

    (void)state;
    assert_true(number_of(row_with(errors, "subset", "ep 1"), "median_error_percent") <= 10);
    assert_true(number_of(row_with(errors, "subset", "ep 1"), "p90_error_percent") <= 30);
    assert_true(number_of(row_with(errors, "subset", "all"), "median_error_percent") <= 15);
    assert_true(number_of(row_with(errors, "subset", "all"), "p90_error_percent") <= 45);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refit_pins_triton_and_says_what_that_costs),
        cmocka_unit_test(refit_rules_go_by_version_and_yield_to_a_named_backend),
        cmocka_unit_test(refit_falls_back_to_bf16_and_admits_an_unknown_cost),
        cmocka_unit_test(weights_that_do_not_fit_are_warned_of),
        cmocka_unit_test(the_basis_follows_the_gpu),
        cmocka_unit_test(bad_questions_are_refused),
        cmocka_unit_test(a_batch_keeps_bad_rows_in_place),
        cmocka_unit_test(calibrating_on_slow_timings_makes_them_verify),
        cmocka_unit_test(a_fit_to_one_gpu_predicts_the_shapes_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

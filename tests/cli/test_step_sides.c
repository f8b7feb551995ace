/* `step` for one job on one platform or several, and the step in `whatif`. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"

#define JOB "-n 64 --workload llama-3-70b-training"
#define TOKENS (2048.0 * 8192)

static void assert_close(double got, double want)
{
    assert_near(got, want, 1e-4 * want);
}

static double step_us(const char *arguments)
{
    json_t *rows = run_json(test_format("step %s", arguments));
    const double us = 1000 * number_of(json_array_get(rows, 0), "predicted_ms");

    json_decref(rows);
    return us;
}

/* The answer of a run that may warn. */
static json_t *warned_json(const char *arguments, int status)
{
    const outcome result = run(test_format("%s --format json", arguments));

    assert_int_equal(result.status, status);
    return json_loads(result.out, 0, NULL);
}

static void a_step_is_that_of_a_batch_row(void **state)
{
    const char *path = test_write_file(
        "row.csv",
        "platform,accelerators,model,sequence,batch,micro_batch,tp,pp,cp,vp,ep,sharding,"
        "recompute,dtype,stack\np5en,512,llama-3-70b,8192,2048,2,4,4,2,5,1,optimizer,full,"
        "fp8,nemo\n");

    (void)state;
    assert_close(step_us("-p p5en " JOB " --stack nemo --precision fp8 --layout "
                         "tp=4,pp=4,cp=2,vp=5,recompute=full,micro_batch=2"),
                 step_us(test_format("--batch %s", path)));
}

static void platforms_get_equal_chips_and_their_own_prices(void **state)
{
    json_t *rows = run_json("step -p p5en,gb200-nvl72,trn2 " JOB " --price 4,,32/node");
    static const double nodes[] = {64, 128, 32};
    static const double hourly[] = {512 * 4, 0, 32 * 32};

    (void)state;
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = json_array_get(rows, i);
        const double seconds = number_of(row, "predicted_ms") / 1000;

        assert_near(number_of(row, "chips"), 512, 0);
        assert_near(number_of(row, "nodes"), nodes[i], 0);
        assert_close(number_of(row, "tokens_per_s"), TOKENS / seconds);
        if (hourly[i] > 0)
            assert_close(number_of(row, "cost_per_million_tokens"),
                         hourly[i] * seconds / 3600 / (TOKENS / 1e6));
        else
            assert_true(json_is_null(json_object_get(row, "cost_per_million_tokens")));
    }
    json_decref(rows);
}

static void a_platform_without_an_answer_keeps_its_row(void **state)
{
    json_t *rows = warned_json("step -p p5en,p6-b200 " JOB " --precision nvfp4", 2);

    (void)state;
    assert_contains(text_of(json_array_get(rows, 0), "note"), "fp4_flops");
    assert_true(json_is_null(json_object_get(json_array_get(rows, 0), "predicted_ms")));
    assert_true(number_of(json_array_get(rows, 1), "predicted_ms") > 0);
    json_decref(rows);
}

static void a_table_steers_the_step(void **state)
{
    const char *table = test_write_file("slow.table", "format: 1\n"
                                                      "allgather per_node 8 nodes 1\n"
                                                      "  0..max ring/ll:1\n"
                                                      "digest: 0000000000000000\n");
    const char *job = "-p p5en -n 1 --workload llama-3-70b-training --layout tp=8";

    (void)state;
    assert_int_equal(run(test_format("table check --reseal %s", table)).status, 0);
    assert_true(step_us(test_format("%s --table %s", job, table)) > 2 * step_us(job));
}

static void the_winner_is_a_layout_that_can_be_asked_for(void **state)
{
    const char *job = "-p p5en -n 4 --workload llama-3-70b-training";
    json_t *rows = run_json(test_format("step %s --search", job));
    const json_t *best = json_array_get(rows, 0);
    const char *text = run_ok(test_format("step %s --search", job));

    (void)state;
    assert_close(step_us(test_format("%s --layout %s", job, text_of(best, "layout"))),
                 1000 * number_of(best, "predicted_ms"));
    assert_contains(text, text_of(best, "megatron"));
    assert_contains(text, "No run covers it");
    assert_contains(text, "torchtitan");
    json_decref(rows);
}

static void a_fixed_precision_is_in_the_settings(void **state)
{
    const char *text = run_ok("step -p p5en " JOB " --search --fix tp=8,pp=4,precision=fp8");

    (void)state;
    assert_contains(text, "--fp8-format");
    assert_contains(text, "in fp8");
}

/* Megatron-LM asserts that gathers overlap only with reductions, and PyTorch's Schedule1F1B that
 * there are as many micro-batches as stages. */
static void settings_are_those_that_the_trainers_accept(void **state)
{
    const char *job = "step -p p5en -n 4 --workload llama-3-70b-training --launch";

    (void)state;
    assert_contains(run_ok(job), "--overlap-grad-reduce --use-distributed-optimizer");
    assert_null(strstr(run_ok(test_format("%s --layout pp=32,sharding=none,micro_batch=128", job)),
                       "1F1B"));
}

static void a_row_says_what_its_settings_leave_out(void **state)
{
    json_t *rows = run_json("step -p gb200-nvl72 -n 64 --workload deepseek-v3-training --stack "
                            "megatron-bridge --layout pp=4,vp=4,ep=64,sharding=optimizer");
    const json_t *row = json_array_get(rows, 0);

    (void)state;
    assert_contains(text_of(row, "megatron_note"), "--overlap-moe-expert-parallel-comm");
    assert_contains(text_of(row, "torchtitan_note"), "optimizer");
    json_decref(rows);
}

static void whatif_takes_the_stack(void **state)
{
    json_t *answer = run_json("whatif -p p5en " JOB " --stack nanotron");

    (void)state;
    assert_close(
        number_of(row_with(json_object_get(answer, "groups"), "group", "total"), "step_us"),
        step_us("-p p5en " JOB " --algorithm best --stack nanotron"));
    assert_refused("whatif -p p5en -n 2 --workload tp8-decode --stack nanotron", "training");
    json_decref(answer);
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    assert_refused("step -p p5en -n 2 --workload tp8-decode", "decode");
    assert_refused("step -p p5en,p5 " JOB " --price 3", "--price", "2 prices");
    assert_refused("step -p p5en " JOB " --price 3/day", "--price", "3/day");
    assert_refused("step -p p5en " JOB " --search --layout tp=8", "--layout", "--search");
    assert_refused("step -p p5en " JOB " --search --fix tq=8", "'tp'");
    assert_refused("step -p p5en " JOB " --search --fix tp=3", "none that was tried divides");
    assert_refused("step -p p5en " JOB " --layout tp=3", "64 heads");
    assert_refused("step -p p5 -n 1 --workload deepseek-v3-training --search", "memory");
    assert_refused("step --batch runs.csv --search", "--search");
    assert_refused("whatif -p p5en -n 2 --workload tp8-decode --step-goal 1s", "training");
}

/* From shared/cases/cases.csv: 512 GPUs were compared with 128 chips, which are 512 cores. */
static void whatif_gives_trainium_as_many_chips(void **state)
{
    static const char *const layouts[] = {"", "--layout tp=8,pp=4,dp=16"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(layouts); i++) {
        json_t *answer =
            warned_json(test_format("whatif -p p5en --against trn2 " JOB " %s", layouts[i]), 0);
        const json_t *steps = json_object_get(answer, "steps");
        const json_t *tp = row_with(json_object_get(answer, "calls"), "group", "tp");

        assert_near(number_of(row_with(steps, "platform", "p5en"), "chips"), 512, 0);
        assert_near(number_of(row_with(steps, "platform", "trn2"), "chips"), 512, 0);
        assert_near(number_of(row_with(steps, "platform", "trn2"), "dp"), 4 * 16, 0);
        assert_near(number_of(tp, "after_count"), number_of(tp, "count") / 4, 0);
        json_decref(answer);
    }

    /* Only Trainium's side has replicas here, and so calls among them. */
    json_t *answer =
        warned_json("whatif -p p5en -n 4 --against trn2 --workload llama-3-70b-training", 0);
    const json_t *dp = row_with(json_object_get(answer, "groups"), "group", "dp");

    assert_near(number_of(dp, "before_us"), 0, 0);
    assert_true(number_of(dp, "after_us") > 0);
    json_decref(answer);
}

/* 128 micro-batches cross 20 layers twice, and each layer gathers twice. */
static void counts_of_calls_are_exact(void **state)
{
    const char *path = test_write_file(
        "many.yaml", "collectives:\n  - {collective: allreduce, size: 1M, count: 123456789}\n");

    (void)state;
    assert_contains(run_ok("whatif -p p5en " JOB), " 10240 ");
    assert_contains(run_ok(test_format("whatif -p p5en -n 2 --workload %s", path)), " 123456789 ");
}

static void sweeps_sensitivity_and_goals_have_the_step(void **state)
{
    const char *job = "-p p5en " JOB " --algorithm best";
    const double now = step_us(job);
    const double slow = step_us(test_format("%s --set network.bandwidth=100Gb/s", job));
    json_t *sweep =
        run_json(test_format("whatif %s --sweep network.bandwidth=50Gb/s,100Gb/s", job));
    json_t *effects = run_json(test_format("whatif %s --sensitivity", job));
    json_t *goals =
        run_json(test_format("whatif %s --step-goal network.bandwidth=%.0fus", job, slow + 1));

    (void)state;
    assert_close(number_of(json_array_get(sweep, 1), "step_us"), slow);
    assert_close(number_of(json_array_get(sweep, 1), "step_speedup"), now / slow);
    assert_close(number_of(row_with(effects, "key", "network.bandwidth"), "step_worse_us"), slow);
    assert_string_equal(text_of(json_array_get(effects, 0), "key"), "accelerator.bf16_flops");
    assert_near(strtod(text_of(json_array_get(goals, 0), "needed_value"), NULL), 100, 1);
    json_decref(sweep);
    json_decref(effects);
    json_decref(goals);
}

static void the_total_is_the_last_line_and_has_the_step(void **state)
{
    const char *call = "whatif -p p5en " JOB " --set network.nics=4";
    json_t *answer = run_json(call);
    const char *total = strstr(run_ok(test_format("%s --format csv", call)), "\ntotal,");

    (void)state;
    assert_non_null(total);
    assert_string_equal(strchr(total + 1, '\n'), "\n");
    assert_close(
        number_of(row_with(json_object_get(answer, "groups"), "group", "total"), "step_after_us"),
        step_us("-p p5en " JOB " --algorithm best --set network.nics=4"));
    json_decref(answer);
}

/* A rank holds 2.2 billion weights, whose values and gradients alone are 13 GB. */
static void a_conclusion_heeds_the_memory(void **state)
{
    const char *sweep = run_ok("whatif -p p5en " JOB " --sweep accelerator.memory=8GiB,141GiB");

    (void)state;
    assert_contains(sweep, "accelerator.memory=141GiB");
    assert_null(strstr(sweep, "accelerator.memory=8GiB"));
    assert_contains(run("whatif -p p5en " JOB " --layout tp=1 --sensitivity").out,
                    "The layout does not fit");
}

static void a_platform_without_flops_still_has_its_communication(void **state)
{
    const outcome result =
        run("whatif -p p5en " JOB " --set accelerator.bf16_flops=none --rank-layouts");

    (void)state;
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "only communication is timed");
    assert_contains(result.out, "communicates least");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_that_of_a_batch_row),
        cmocka_unit_test(platforms_get_equal_chips_and_their_own_prices),
        cmocka_unit_test(a_platform_without_an_answer_keeps_its_row),
        cmocka_unit_test(a_table_steers_the_step),
        cmocka_unit_test(the_winner_is_a_layout_that_can_be_asked_for),
        cmocka_unit_test(a_fixed_precision_is_in_the_settings),
        cmocka_unit_test(settings_are_those_that_the_trainers_accept),
        cmocka_unit_test(a_row_says_what_its_settings_leave_out),
        cmocka_unit_test(whatif_takes_the_stack),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(whatif_gives_trainium_as_many_chips),
        cmocka_unit_test(counts_of_calls_are_exact),
        cmocka_unit_test(sweeps_sensitivity_and_goals_have_the_step),
        cmocka_unit_test(the_total_is_the_last_line_and_has_the_step),
        cmocka_unit_test(a_conclusion_heeds_the_memory),
        cmocka_unit_test(a_platform_without_flops_still_has_its_communication),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

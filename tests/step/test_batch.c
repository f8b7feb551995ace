/* `step --batch`, and `calibrate` with measured steps. */
#include <string.h>

#include "tests/cli/support/program.h"

#define HEADER "platform,accelerators,model,sequence,batch,micro_batch,tp,pp,sharding,stack"
#define RUN(layout) "p5en,64,llama-3-70b,4096,256," layout ",optimizer,nemo-25.02"

static const char *const runs[] = {RUN("1,8,1"),  RUN("1,8,2"), RUN("1,8,4"), RUN("2,8,2"),
                                   RUN("2,8,4"),  RUN("1,4,4"), RUN("1,4,8"), RUN("2,4,8"),
                                   RUN("1,2,16"), RUN("4,8,8")};
#define RUN_COUNT (sizeof runs / sizeof runs[0])

static json_t *ask(const char *options, const char *row)
{
    const char *path = test_write_file("ask.csv", test_format(HEADER "\n%s\n", row));
    json_t *rows = run_json(test_format("step --batch %s%s", path, options));
    json_t *first = json_incref(json_array_get(rows, 0));

    json_decref(rows);
    return first;
}

static double ask_number(const char *options, const char *row, const char *key)
{
    json_t *answer = ask(options, row);
    double value = number_of(answer, key);

    json_decref(answer);
    return value;
}

static void expect_basis(const char *options, const char *row, const char *basis, const char *note)
{
    json_t *answer = ask(options, row);

    assert_string_equal(text_of(answer, "basis"), basis);
    if (note)
        assert_contains(text_of(answer, "note"), note);
    json_decref(answer);
}

/* Writes the first runs as a cluster would time them that is slower than the shipped profile. */
static const char *write_slow_runs(size_t count, double factor)
{
    const char *text = HEADER ",step_ms\n";

    for (size_t i = 0; i < count; i++)
        text = test_format("%s%s,%.1f\n", text, runs[i],
                           factor * ask_number("", runs[i], "predicted_ms"));
    return test_write_file("measured.csv", text);
}

static void a_row_without_an_answer_keeps_its_place(void **state)
{
    (void)state;
    outcome o = run_with_input("step --batch -",
                               HEADER ",dtype\n" RUN("1,3,1") ",\n" RUN("1,8,4") ",fp8\n" RUN(
                                   "1,8,4") ",nvfp4\n" RUN("1,1,1") ",bf16\n");

    assert_int_equal(o.status, 2);
    assert_string_equal(line_of(o.out, 0), HEADER
                        ",dtype,predicted_ms,low_ms,high_ms,predicted_memory_gib,basis,note");
    assert_contains(line_of(o.out, 1), "tp=3 does not split");
    assert_contains(line_of(o.out, 2), "datasheet");
    assert_contains(line_of(o.out, 3), "p5en states no accelerator.fp4_flops");
    assert_contains(line_of(o.out, 4), "does not fit in 141 GiB");
    assert_contains(o.err, "2 of 4 rows");
}

static void a_question_passes_over_what_was_measured(void **state)
{
    (void)state;
    const char *rows = HEADER ",step_ms\n" RUN("1,8,4") ",OOM\n";

    assert_int_equal(run_with_input("step --batch -", rows).status, 0);
    assert_contains(run_with_input("step --batch - --score", rows).err, ":2: step_ms");
}

static void misnamed_columns_are_refused(void **state)
{
    (void)state;
    const char *start = "platform,accelerators,model,sequence,batch";

    assert_refused(test_format("step --batch %s",
                               test_write_file("a.csv", test_format("%s,tp_size\n", start))),
                   "did you mean 'tp'");
    assert_refused(test_format("step --score --batch %s",
                               test_write_file("b.csv", test_format("%s\n", start))),
                   "step_ms");

    const char *gigabytes = test_write_file("c.csv", test_format("%s,step_ms,memory_gb\n", start));
    assert_refused(test_format("calibrate -p p5 %s -o %s", gigabytes, test_scratch_path("c.yaml")),
                   "did you mean 'memory_gib'");
    assert_refused(
        test_format("step -p p5 --batch %s",
                    test_write_file("d.csv", "platfrom,accelerators,model,sequence,batch\n")),
        "did you mean 'platform'");
}

static void the_choice_of_algorithm_reaches_the_step(void **state)
{
    (void)state;
    double best = ask_number(" --algorithm best", runs[0], "predicted_ms");

    assert_true(ask_number(" --algorithm ring --settings NCCL_PROTO=LL", runs[0], "predicted_ms") >
                1.05 * best);
}

static void calibration_learns_a_slower_cluster(void **state)
{
    (void)state;
    const char *unseen = runs[RUN_COUNT - 1];
    const char *path = test_scratch_path("mine.yaml");
    const char *mine = test_format(" -p %s", path);
    double shipped = ask_number("", unseen, "predicted_ms");
    json_t *report = run_json(
        test_format("calibrate -p p5en %s -o %s", write_slow_runs(RUN_COUNT - 1, 1.3), path));

    assert_near(number_of(json_array_get(report, 0), "median_error_before_percent"),
                100 * (1 - 1 / 1.3), 0.1);
    json_decref(report);
    assert_near(ask_number(mine, unseen, "predicted_ms") / shipped, 1.3, 0.05);
    assert_true(ask_number(mine, runs[0], "high_ms") <
                1.1 * ask_number(mine, runs[0], "predicted_ms"));
    expect_basis(mine, runs[0], "calibrated", NULL);
    expect_basis(mine, "p5en,128,llama-3-70b,4096,256,1,8,4,optimizer,nemo-25.02", "extrapolated",
                 "scale");
    expect_basis(mine, "p5en,64,llama-3-70b,4096,256,1,8,4,optimizer,", "extrapolated",
                 "calibration of nemo-25.02");
    expect_basis(test_format("%s --set accelerator.bf16_flops=2PFLOP/s", mine), runs[0],
                 "datasheet", "this hardware");
}

static void one_run_moves_the_answer_and_leaves_the_range_wide(void **state)
{
    (void)state;
    const char *path = test_scratch_path("one.yaml");
    const char *mine = test_format(" -p %s", path);
    double shipped = ask_number("", runs[0], "predicted_ms");
    outcome o = run(test_format("calibrate -p p5en %s -o %s", write_slow_runs(1, 1.3), path));

    assert_int_equal(o.status, 0);
    assert_contains(o.err, "stay wide");
    assert_near(ask_number(mine, runs[0], "predicted_ms") / shipped, 1.3, 0.06);
    assert_true(ask_number(mine, runs[0], "high_ms") > 1.45 * shipped);

    /* A second stack joins the first in the file. */
    const char *other = test_write_file(
        "other.csv", "accelerators,model,sequence,batch,tp,stack,step_ms,memory_gib\n"
                     "8,qwen3-30b-a3b,4096,8,4,ours-1.0,2500,160\n");
    assert_int_equal(run(test_format("calibrate -p %s %s -o %s", path, other, path)).status, 0);
    assert_contains(test_read_file(path), "    nemo-25.02:");
    assert_contains(test_read_file(path), "    ours-1.0:");
}

static void memory_alone_leaves_the_range_of_the_time_as_it_was(void **state)
{
    (void)state;
    const char *row = "p5en,64,llama-3-70b,8192,256,1,8,2,optimizer,ours";
    const char *path = test_scratch_path("memory.yaml");
    const char *mine = test_format(" -p %s", path);
    const char *file =
        test_write_file("memory.csv", test_format(HEADER ",memory_gib\n%s,10\n", row));
    outcome o = run(test_format("calibrate -p p5en %s -o %s", file, path));

    /* The weights, gradients and optimizer state alone take over 30 GiB. */
    assert_contains(o.err, "the fit of ours is poor");
    assert_near(ask_number(mine, row, "high_ms") / ask_number("", row, "high_ms"), 1, 1e-3);
    expect_basis(mine, row, "datasheet", "no run of ours");
}

static void impossible_steps_are_not_fitted(void **state)
{
    (void)state;
    const char *out = test_scratch_path("no.yaml");

    assert_refused(test_format("calibrate -p p5en %s -o %s", write_slow_runs(1, 0.001), out),
                   "measured.csv:2", "faster than the datasheet");
    assert_refused(test_format("calibrate -p p5 %s -o %s", write_slow_runs(1, 1), out),
                   "other platforms only");
}

static void calibration_warns_once_of_a_doubtful_model(void **state)
{
    (void)state;
    test_write_file(
        "odd.json",
        "{\"hidden_size\": 1024, \"num_hidden_layers\": 8, \"vocab_size\": 32000, "
        "\"num_attention_heads\": 8, \"intermediate_size\": 4096, \"num_strange_layers\": 3}");

    const char *path = test_write_file("odd.csv", "accelerators,model,sequence,batch,step_ms\n"
                                                  "8,odd.json,4096,8,90\n8,odd.json,4096,16,150\n");
    outcome o = run(test_format("calibrate -p p5 %s -o %s", path, test_scratch_path("odd.yaml")));

    assert_int_equal(o.status, 0);
    assert_contains(o.err, "num_strange_layers");
    assert_null(strstr(strstr(o.err, "num_strange_layers") + 1, "num_strange_layers"));
}

static void published_steps_are_predicted(void **state)
{
    (void)state;
    json_t *groups =
        run_json(test_format("step --score --batch %s", test_shared_path("steps/steps.csv")));

    assert_int_equal(json_array_size(groups), 6);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        assert_true(number_of(json_array_get(groups, i), "median_error_percent") < 6);
        assert_true(number_of(json_array_get(groups, i), "p90_error_percent") < 20);
    }
    json_decref(groups);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_without_an_answer_keeps_its_place),
        cmocka_unit_test(a_question_passes_over_what_was_measured),
        cmocka_unit_test(misnamed_columns_are_refused),
        cmocka_unit_test(the_choice_of_algorithm_reaches_the_step),
        cmocka_unit_test(calibration_learns_a_slower_cluster),
        cmocka_unit_test(one_run_moves_the_answer_and_leaves_the_range_wide),
        cmocka_unit_test(memory_alone_leaves_the_range_of_the_time_as_it_was),
        cmocka_unit_test(impossible_steps_are_not_fitted),
        cmocka_unit_test(calibration_warns_once_of_a_doubtful_model),
        cmocka_unit_test(published_steps_are_predicted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

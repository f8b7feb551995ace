#include <string.h>

#include "tests/cli/support/program.h"

#define TACTIC "tactic allreduce "
#define B300 TACTIC "-p hgx-b300 -r 8 "
#define SM103_RULES " --rules sm103-no-symmetric"
#define HEADER "platform,nodes,ranks,collective,algorithm,bytes,time_us,library\n"

/* "TACTIC DECIDER WINDOW" for the first token count. */
static const char *decision(const char *arguments)
{
    json_t *rows = run_json(arguments);
    const json_t *row = json_array_get(rows, 0);
    const char *text =
        test_format("%s %s %s", text_of(row, "chosen_algorithm"), text_of(row, "decided_by"),
                    json_is_true(json_object_get(row, "output_window")) ? "window" : "plain");

    json_decref(rows);
    return text;
}

static const char *column(const char *arguments, const char *key)
{
    json_t *rows = run_json(arguments);
    const char *text = "";

    for (size_t i = 0; i < json_array_size(rows); i++)
        text = test_format("%s%s%s", text, i ? " " : "", text_of(json_array_get(rows, i), key));
    json_decref(rows);
    return text;
}

/* Each device has a cache in which nccl_symmetric wins at 1 token, and 2 tokens miss. */
static void the_sm103_rules_touch_only_auto_on_sm103(void **state)
{
    static const struct {
        const char *platform, *options;
        bool restricted;
    } cases[] = {
        {"hgx-b300", SM103_RULES, true},
        {"gb300-nvl72", SM103_RULES, true},
        {"hgx-b300", "", false},
        {"dgx-b200", SM103_RULES, false},
        {"dgx-b200", "", false},
        {"dgx-h100", SM103_RULES, false},
        {"hgx-b300", SM103_RULES " --unknown-capability", false},
        {"hgx-b300", " --unknown-capability", false},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *cache = test_write_file(
            "cache.csv", test_format(HEADER "%s,1,4,allreduce,nccl_symmetric,8192,3,trtllm\n"
                                            "%s,1,4,allreduce,oneshot,8192,5,trtllm\n",
                                     cases[i].platform, cases[i].platform));
        const char *ask = test_format(TACTIC "-p %s -r 4 --framework trtllm --cache %s%s --tokens",
                                      cases[i].platform, cache, cases[i].options);

        assert_string_equal(decision(test_format("%s 1", ask)),
                            cases[i].restricted ? "oneshot cache plain"
                                                : "nccl_symmetric cache window");
        assert_string_equal(decision(test_format("%s 2", ask)),
                            cases[i].restricted ? "nccl fallback plain"
                                                : "nccl_symmetric fallback window");
        assert_string_equal(decision(test_format("%s 2 --tactic nccl_symmetric", ask)),
                            "nccl_symmetric forced window");
    }
    assert_contains(run_ok(B300 SM103_RULES), "unnecessary");
}

static void explain_prices_a_rule(void **state)
{
    (void)state;
    const char *cache =
        test_write_file("cache.csv", HEADER "hgx-b300,1,8,allreduce,symmetric,8192,20,\n"
                                            "hgx-b300,1,8,allreduce,nccl,8192,25,\n");
    json_t *result =
        run_json(test_format(B300 SM103_RULES " --tokens 1 --explain --cache %s", cache));
    const json_t *rule = row_with(json_object_get(result, "rules"), "rule", "sm103-no-symmetric");

    assert_near(number_of(rule, "cost_us"), 5, 1e-6);
    assert_near(number_of(rule, "cost_percent"), 25, 1e-6);
    assert_contains(
        text_of(row_with(json_object_get(result, "candidates"), "tactic", "nccl_symmetric"),
                "reason"),
        "rule sm103-no-symmetric");
    json_decref(result);
}

static void the_cache_is_keyed_by_device_and_version(void **state)
{
    static const char *const strangers[][3] = {
        {"dgx-b200,1,8,allreduce,multimem,8192,1,vllm-0.24.0", "", "another device"},
        {"hgx-b300,1,8,allreduce,multimem,8192,1,vllm-0.24.0", "--set accelerator.sm=100",
         "another device"},
        {"hgx-b300,1,8,allreduce,multimem,8192,1,vllm-0.23.0", "", "whose library"},
        {"hgx-b300,1,8,allreduce,multimem,8192,1,sglang-0.24.0", "", "whose library"},
        {"hgx-b300,1,8,allreduce,,8192,1,vllm-0.24.0", "", "do not time one"},
        {"hgx-b300,1,6,allreduce,multimem,8192,1,vllm-0.24.0", "", ""},
        {"hgx-b300,1,8,allreduce,multimem,8191,1,vllm-0.24.0", "", ""},
        {"hgx-b300,1,8,allreduce,multimem,8192,1,vllm-0.24.0", "--fusion rmsnorm", ""},
    };
    const char *ask = test_format(B300 "--framework vllm-0.24.0 --tokens 1 --format csv --cache %s",
                                  test_scratch_path("c.csv"));

    (void)state;
    for (size_t i = 0; i < CP_COUNT(strangers); i++) {
        (void)test_write_file("c.csv", test_format(HEADER "%s\n", strangers[i][0]));

        outcome result = run(test_format("%s %s", ask, strangers[i][1]));
        assert_int_equal(result.status, 0);
        assert_contains(result.out, ",model,");
        assert_contains(result.err, strangers[i][2]);
    }
    (void)test_write_file("c.csv", HEADER "hgx-b300,1,8,allreduce,multimem,8192,99,vllm-0.24.0\n"
                                          "hgx-b300,1,8,allreduce,multimem,8192,42,vllm-0.24.0\n");
    assert_contains(run_ok(ask), ",multimem,simple,1,42,");
    (void)test_write_file("c.csv", HEADER "hgx-b300,1,8,allreduce,multimen,8192,1,\n");
    assert_refused(ask, "c.csv:2", "multimem");
}

/* With hidden 4096, 128 tokens are 1 MiB. */
static void defaults_follow_each_frameworks_thresholds(void **state)
{
    (void)state;
    assert_string_equal(
        column(B300 "--framework vllm --tokens 31,32,511,512,8192,8193", "default_tactic"),
        "oneshot_pull twoshot twoshot multimem multimem nccl");
    assert_string_equal(
        column(B300 "--framework vllm --fusion rmsnorm --tokens 256,257", "default_tactic"),
        "oneshot twoshot");
    assert_string_equal(
        column(B300 "--framework trtllm --tokens 128,256,976,977", "default_tactic"),
        "oneshot twoshot twoshot nccl");
    assert_string_equal(
        column(B300 "--framework sglang --tokens 64,65,2048,2049", "default_tactic"),
        "oneshot twoshot twoshot nccl");
    assert_string_equal(
        column(B300 "--framework sglang --launch eager --tokens 96,97", "default_tactic"),
        "oneshot twoshot");
    assert_string_equal(
        column(TACTIC "-p gb200-nvl72 -r 8 --framework trtllm --tokens 1", "default_tactic"),
        "mnnvl");
}

static void a_tactic_that_cannot_run_says_why(void **state)
{
    const char *pin = test_write_file(
        "pin.yaml",
        "format: 1\nrules: [{name: p, for: tactic, pin: twoshot, reason: r, source: s}]");
    const char *const cases[][2] = {
        {"--framework trtllm --tactic twoshot --tokens 7", "as many tokens as ranks"},
        {"--framework trtllm --tactic oneshot --tokens 977", "larger than its workspace"},
        {"--framework vllm --tactic multimem --dtype fp16", "it needs bf16"},
        {"--framework sglang --tactic mnnvl", "does not have it"},
        {"--tactic oneshot --hidden 7 --tokens 1", "multiple of 16 bytes"},
        {test_format("--rules %s", pin), "pins twoshot, which cannot run here"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        outcome result = run(test_format(B300 "%s", cases[i][0]));

        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][1]);
    }
    assert_string_equal(
        decision(B300 "--framework trtllm --tactic oneshot --tokens 977 --workspace 64M"),
        "oneshot forced plain");
    assert_refused(B300 "--dtype fp8", "--dtype");
    assert_refused(B300 "--tokens 1,,2", "--tokens");
    assert_refused(B300 "--framework vllm --export sglang", "--export");
    assert_refused(TACTIC "-p trn2", "does not run NCCL");
}

/* Measured so that pushing wins up to 64 KiB, pulling up to 1 MiB, and NCCL from there. */
static const char *ladder_cache(void)
{
    const char *text = HEADER;

    for (long bytes = 4096; bytes <= 1L << 30; bytes *= 2)
        text = test_format("%shgx-b300,1,8,allreduce,oneshot,%ld,%d,\n"
                           "hgx-b300,1,8,allreduce,twoshot,%ld,%d,\n"
                           "hgx-b300,1,8,allreduce,nccl,%ld,3,\n",
                           text, bytes, bytes <= 65536 ? 1 : 9, bytes, bytes <= 1048576 ? 2 : 8,
                           bytes);
    return test_write_file("ladder.csv", text);
}

static void exports_hold_the_crossovers(void **state)
{
    (void)state;
    const char *ask = test_format(B300 "--cache %s --export", ladder_cache());
    const char *table = run_ok(test_format("%s trtllm-table", ask));
    int rows = 0;

    assert_contains(run_ok(test_format("%s sglang", ask)), "PUSH_SIZE_KB=64\n");
    assert_contains(run_ok(test_format("%s sglang", ask)), "PULL_SIZE_KB=1024\n");
    assert_contains(run_ok(test_format("%s vllm", ask)), "(\"10.3\", {})[8] = 1048592");
    assert_contains(run_ok(test_format("%s vllm", ask)), "VLLM_CUSTOM_ALLREDUCE_ALGO=2stage");
    assert_contains(table, "{4, 4, 4, 4, 5, 5, 5, 5, 0, 0, 0, 0, 0, 0, 0}, // hidden 4096");
    for (const char *at = table; (at = strstr(at, "// hidden")); at++)
        rows++;
    assert_int_equal(rows, 3 * 4 * 7);

    const char *strategy = run_ok(B300 SM103_RULES " --export trtllm");
    assert_contains(strategy, "TLLM_NCCL_SYMMETRIC_ZERO_COPY=0");
    assert_null(strstr(strategy, "allreduce_strategy: AUTO"));
    assert_null(strstr(strategy, "allreduce_strategy: NCCL_SYMMETRIC"));
}

/* vLLM defines VLLM_FLASHINFER_ALLREDUCE_FUSION_THRESHOLDS_MB in 0.24, but never reads it. */
static void exports_name_only_what_the_frameworks_read(void **state)
{
    const char *fused = run_ok(TACTIC "-p p5en -r 8 --hidden 7168 --fusion rmsnorm --export vllm");
    const char *ladder = run_ok(test_format(B300 "--cache %s --export vllm", ladder_cache()));

    (void)state;
    assert_contains(fused, "--compilation-config '{\"pass_config\": {\"fuse_allreduce_rms\": true, "
                           "\"fi_allreduce_fusion_max_size_mb\": ");
    assert_null(strstr(fused, "THRESHOLDS_MB"));
    assert_contains(fused, "vLLM 0.24.0 and 0.36.0");
    assert_contains(ladder, "VLLM_ALLREDUCE_USE_SYMM_MEM=0");
    assert_contains(ladder, "max_size=1048592");
    assert_contains(run_ok(B300 "--export sglang"), "before 0.5.17 ignore these");
    assert_contains(run_ok(B300 "--export trtllm"), "TensorRT-LLM 1.3");
}

static double first_number(const char *arguments, const char *key)
{
    json_t *rows = run_json(arguments);
    double number = number_of(json_array_get(rows, 0), key);

    json_decref(rows);
    return number;
}

/* A made-up kernel: 10 us, and 7 S at 200 GB/s. */
static void calibrating_tactics_leaves_nccl_alone(void **state)
{
    const char *text = HEADER, *mine = test_scratch_path("mine.yaml");

    (void)state;
    for (int bytes = 1024; bytes <= 8 << 20; bytes += bytes / 4)
        text = test_format("%sp4d,1,8,allreduce,oneshot,%d,%d,\n", text, bytes,
                           10 + 7 * bytes / 200000);
    (void)run_ok(test_format("calibrate -p p4d %s -o %s", test_write_file("rows.csv", text), mine));

    const char *ask = "predict -n 1 -c allreduce -s 2000000 -p";
    assert_near(first_number(test_format("%s %s --algorithm oneshot", ask, mine), "predicted_us"),
                80, 4);
    assert_near(first_number(test_format("%s %s", ask, mine), "predicted_us"),
                first_number(test_format("%s p4d", ask), "predicted_us"), 0);
}

static void a_batch_feeds_calibrate(void **state)
{
    const char *text = "platform,framework,launch,ranks,bytes,time_us\n";

    (void)state;
    for (int bytes = 1024; bytes < 64 * 1024; bytes += 4096)
        text =
            test_format("%sp4d,sglang,graph,8,%d,5\np4d,vllm,graph,8,%d,9\n", text, bytes, bytes);

    const char *rows =
        run_ok(test_format(TACTIC "--batch %s", test_write_file("timings.csv", text)));
    const char *mine = test_scratch_path("mine.yaml");

    assert_contains(rows, "allreduce,oneshot_pull,,,1024,vllm,vllm,");
    assert_int_equal(run(test_format("calibrate -p p4d %s --name vllm -o %s",
                                     test_write_file("rows.csv", rows), mine))
                         .status,
                     0);
    assert_near(
        first_number(test_format(TACTIC "-p %s --framework vllm --tokens 4", mine), "predicted_us"),
        9, 0.5);
}

static void a_score_counts_the_loss_of_each_pick(void **state)
{
    (void)state;
    /* At 1 KiB one-shot is predicted to win; it takes 6 us to the best's 4. At 2 KiB it does win.
     */
    const char *rows =
        test_write_file("rows.csv", "ranks,tactic,bytes,time_us\n8,oneshot,1024,6\n8,nccl,1024,4\n"
                                    "8,oneshot,2048,6\n8,nccl,2048,30\n");

    assert_near(first_number(test_format(TACTIC "-p hgx-b300 --score --batch %s", rows),
                             "mean_loss_percent"),
                25, 1e-6);
    assert_refused(test_format(TACTIC "--score --batch %s", rows), "rows.csv:2: platform");
}

static const char *batch_of(const char *options, const char *rows)
{
    return test_format("predict %s --batch %s", options, test_write_file("rows.csv", rows));
}

static void predict_takes_a_tactic_or_a_framework_in_either_format(void **state)
{
    /* vLLM's own kernel is one-shot below 256 KiB; on SM103 it hands over to multimem at 4 MiB, and
     * that to NCCL at 64 MiB. */
    const char *calls = batch_of("", "platform,framework,version,launch,ranks,bytes\n"
                                     "hgx-b300,vllm,0.24.0,eager,8,8192\n"
                                     "hgx-b300,vllm,0.24.0,graph,8,16M\n"
                                     "hgx-b300,vllm,0.24.0,graph,8,1G\n");

    (void)state;
    assert_string_equal(column(calls, "chosen_algorithm"), "oneshot_pull multimem nccl");
    assert_near(first_number(calls, "predicted_us"),
                first_number(B300 "--framework vllm --launch eager --tokens 1", "default_us"),
                1e-3);
    assert_string_equal(
        column(batch_of("", HEADER "hgx-b300,1,8,allreduce,default,1M,,vllm-0.24.0\n"
                                   "hgx-b300,1,8,allreduce,,1M,,vllm-0.24.0\n"
                                   "hgx-b300,1,8,allreduce,ring,1M,,\n"),
               "chosen_algorithm"),
        test_format("twoshot %s ring",
                    column(B300 "--framework vllm --tokens 128", "chosen_algorithm")));
    assert_string_equal(column(batch_of("", "platform,nodes,ranks,collective,tactic,bytes\n"
                                            "hgx-b300,1,8,allreduce,multimem,4096\n"),
                               "chosen_algorithm"),
                        "multimem");

    outcome mixed =
        run(batch_of("-p hgx-b300", "ranks,tactic,bytes\n8,oneshut,4K\n8,twoshot,4K\n"));
    assert_int_equal(mixed.status, 2);
    assert_contains(mixed.out, "rows.csv:2: tactic");
    assert_contains(mixed.out, "\n8,twoshot,4K,twoshot,");
}

static void a_batch_reads_profiles_and_nccls_columns_as_predict_does(void **state)
{
    const char *path = test_write_file("rows.csv", "platform,ranks,tactic,bytes,profile,NCCL_ALGO\n"
                                                   "p5en,8,nccl,1M,2025.0,\n"
                                                   "p5en,8,nccl,1M,2205,\n"
                                                   "p5en,8,nccl,1M,,Tree\n"
                                                   "p5en,8,oneshot,4K,sglang-eager,Tree\n");
    const outcome got = run(test_format(TACTIC "--format json --batch %s", path));
    json_t *rows = json_loads(got.out, 0, NULL);

    (void)state;
    assert_int_equal(got.status, 2);
    assert_contains(got.err, "2 of 4 rows had no answer");
    assert_near(
        number_of(json_array_get(rows, 0), "predicted_us"),
        first_number(TACTIC "-p p5en --profile 2025 --tactic nccl --tokens 128", "predicted_us"),
        0);
    assert_contains(text_of(json_array_get(rows, 1), "note"),
                    "rows.csv:3: profile: unknown profile '2205'");
    assert_contains(text_of(json_array_get(rows, 2), "note"), "rows.csv:4: NCCL_ALGO");
    assert_string_equal(text_of(json_array_get(rows, 3), "chosen_algorithm"), "oneshot");
    json_decref(rows);
}

static void published_timings_are_predicted(void **state)
{
    (void)state;
    json_t *groups = run_json(
        test_format(TACTIC "--score --batch %s", test_shared_path("tactics/allreduce-auto.csv")));
    const char *forced = test_read_file(test_shared_path("tactics/allreduce-forced.csv"));
    const char *sm103 =
        test_write_bytes("sm103.csv", forced, (size_t)(strstr(forced, "\ngb200") - forced));
    const char *ask = test_format(TACTIC "-p hgx-b300 --score --batch %s", sm103);

    assert_int_equal(json_array_size(groups), 5);
    for (size_t i = 0; i < json_array_size(groups); i++)
        assert_true(number_of(json_array_get(groups, i), "median_error_percent") <= 12);
    assert_near(first_number(ask, "picks"), 14, 0);
    assert_true(first_number(ask, "median_error_percent") <= 12);
    assert_true(first_number(ask, "mean_loss_percent") <= 5);
    json_decref(groups);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sm103_rules_touch_only_auto_on_sm103),
        cmocka_unit_test(explain_prices_a_rule),
        cmocka_unit_test(the_cache_is_keyed_by_device_and_version),
        cmocka_unit_test(defaults_follow_each_frameworks_thresholds),
        cmocka_unit_test(a_tactic_that_cannot_run_says_why),
        cmocka_unit_test(exports_hold_the_crossovers),
        cmocka_unit_test(exports_name_only_what_the_frameworks_read),
        cmocka_unit_test(calibrating_tactics_leaves_nccl_alone),
        cmocka_unit_test(a_batch_feeds_calibrate),
        cmocka_unit_test(a_batch_reads_profiles_and_nccls_columns_as_predict_does),
        cmocka_unit_test(a_score_counts_the_loss_of_each_pick),
        cmocka_unit_test(predict_takes_a_tactic_or_a_framework_in_either_format),
        cmocka_unit_test(published_timings_are_predicted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

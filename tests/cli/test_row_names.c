/* What the profile and platform columns of timings mean to verify, calibrate, diagnose and import.
 */
#include <stdio.h>
#include <unistd.h>

#include "tests/cli/support/program.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,bytes,time_us,library,profile\n"
#define ANY_ERROR " --tolerance 100000"

/* Twelve sizes of a ring, whose rows take the two labels in turn. */
static const char *sweep(const char *platform, const char *label, const char *other_label)
{
    const char *text = HEADER;

    for (unsigned i = 0; i < 12; i++) {
        const unsigned long long bytes = 1024ULL << (2 * i);

        text = test_format("%s%s,2,16,allreduce,ring,%llu,%llu,,%s\n", text, platform, bytes,
                           200 + bytes / 100000, i % 2 ? other_label : label);
    }
    return test_write_file("rows.csv", text);
}

/* The profile of the one curve that the arguments of verify give. */
static const char *verified_profile(const char *arguments)
{
    json_t *report = run_json(test_format("verify %s" ANY_ERROR, arguments));
    const json_t *runs = json_object_get(report, "runs");

    assert_int_equal(json_array_size(runs), 1);
    const char *profile = test_format("%s", text_of(json_array_get(runs, 0), "profile"));

    json_decref(report);
    return profile;
}

/* The rows name their platform by a relative path, so this also moves to the copies' folder. */
static void copy_cases(void)
{
    static const char *const names[] = {"csv-platform-path.csv", "csv-platform-path.yaml",
                                        "csv-unknown-profile.csv"};

    for (size_t i = 0; i < CP_COUNT(names); i++)
        test_write_file(names[i], test_read_file(test_source_path(
                                      test_format("tests/cli/cases/%s", names[i]))));
    assert_int_equal(chdir(test_scratch_dir()), 0);
}

static void an_unknown_profile_is_refused_with_its_line(void **state)
{
    (void)state;
    copy_cases();
    assert_refused("verify -p p5en csv-unknown-profile.csv", "csv-unknown-profile.csv:3", "'2205'");
    assert_refused("diagnose -p p5en csv-unknown-profile.csv", "csv-unknown-profile.csv:3",
                   "'2205'");
    assert_refused("calibrate -p p5en csv-unknown-profile.csv -o never.yaml",
                   "csv-unknown-profile.csv:3", "'2025'", "'2205'");
    run_ok("verify -p p5en csv-unknown-profile.csv --profile 2026" ANY_ERROR);
}

static void import_keeps_a_new_label_and_mends_a_number(void **state)
{
    (void)state;
    copy_cases();
    const char *rows = run_ok("import -p p5en csv-unknown-profile.csv");

    assert_contains(line_of(rows, 1), ",2025,");
    assert_contains(line_of(rows, 2), ",2205,");
}

static void both_spellings_are_one_curve_of_one_profile(void **state)
{
    (void)state;
    const char *rows = sweep("p5en", "2025.0", "2025");

    assert_string_equal(verified_profile(test_format("-p p5en %s", rows)), "2025");
    assert_int_equal(count_lines(run(test_format("diagnose -p p5en %s --format csv", rows)).out),
                     2);
}

static void calibrate_takes_both_spellings_and_writes_the_number(void **state)
{
    (void)state;
    const char *made = test_scratch_path("number.yaml");
    const char *const cases[][3] = {{"2025.0", "2025", "p5en:2025"},
                                    {"2031.0", "2031", "p5en:2026"}};

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *rows = sweep("p5en", cases[i][0], cases[i][1]);
        const outcome fitted =
            run(test_format("calibrate -p p5en %s -o %s --format json", rows, made));
        json_t *report = json_loads(fitted.out, 0, NULL);
        const json_t *summary = json_object_get(report, "summary");

        assert_int_equal(fitted.status, 0);
        assert_near(number_of(summary, "rows"), 12, 0);
        assert_string_equal(text_of(summary, "profile"), cases[i][1]);
        assert_string_equal(text_of(summary, "parent"), cases[i][2]);
        assert_string_equal(verified_profile(test_format("-p %s %s", made, rows)), cases[i][1]);
        json_decref(report);
    }
}

static void a_profile_may_really_end_in_point_zero(void **state)
{
    (void)state;
    const char *made = test_scratch_path("version.yaml");
    const char *rows = sweep("p5en", "1.0", "1.0");

    assert_int_equal(run(test_format("calibrate -p p5en %s --name 1.0 -o %s", rows, made)).status,
                     0);
    assert_int_equal(run(test_format("calibrate -p %s %s -o %s", made, rows, made)).status, 0);
    assert_string_equal(verified_profile(test_format("-p %s %s", made, rows)), "1.0");
    assert_refused(test_format("platforms show %s --profile 1", made), "'1'");
}

static void a_tactic_profile_that_is_not_fitted_yet_is_a_warning(void **state)
{
    (void)state;
    const char *timings = test_write_file("timings.csv", "framework,launch,ranks,bytes,time_us\n"
                                                         "vllm,eager,8,4096,20\n"
                                                         "vllm,eager,8,8192,21\n");
    const char *rows = run_ok(test_format("tactic allreduce -p dgx-a100 --batch %s", timings));
    const outcome verified =
        run(test_format("verify -p dgx-a100 %s" ANY_ERROR, test_write_file("tactics.csv", rows)));

    assert_contains(rows, ",vllm-eager,");
    assert_int_equal(verified.status, 0);
    assert_int_equal(count_lines(verified.err), 1);
    assert_contains(verified.err, "tactics.csv:2: dgx-a100 has no profile 'vllm-eager' yet");
    assert_refused(test_format("verify -p dgx-a100 %s", sweep("dgx-a100", "vlm", "vlm")), "'vlm'");
}

static void rows_may_name_the_platform_file(void **state)
{
    (void)state;
    copy_cases();
    assert_int_equal(
        run("calibrate -p csv-platform-path.yaml csv-platform-path.csv -o out.yaml").status, 0);
    assert_string_equal(verified_profile("-p ./csv-platform-path.yaml csv-platform-path.csv"),
                        "2026");
    assert_string_equal(verified_profile("-p out.yaml csv-platform-path.csv"), "calibrated");
    assert_contains(run("diagnose -p out.yaml csv-platform-path.csv").out, "4 nodes, 32 ranks");
    assert_int_equal(count_lines(run_ok("import -p out.yaml csv-platform-path.csv")), 13);
    assert_int_equal(run("calibrate -p out.yaml csv-platform-path.csv -o again.yaml").status, 0);
}

static void rows_of_another_file_are_not_taken(void **state)
{
    (void)state;
    copy_cases();
    test_write_file("fewer.yaml", "format: 1\nname: lab\nextends: p5en\nnetwork: {nics: 4}\n");
    test_write_file("other.yaml", "format: 1\nname: other\nextends: p5en\nnetwork: {nics: 8}\n");
    assert_refused("verify -p fewer.yaml csv-platform-path.csv", "expected rows for 'lab'");
    assert_refused("verify -p other.yaml csv-platform-path.csv", "expected rows for 'other'");
    assert_refused("verify -p p5en csv-platform-path.csv", "expected rows for 'p5en'");
    assert_int_equal(rename("csv-platform-path.yaml", "moved.yaml"), 0);
    assert_refused("verify -p moved.yaml csv-platform-path.csv",
                   "not found from the current folder");
}

static void moe_timings_may_name_the_platform_file(void **state)
{
    (void)state;
    const char *text = "platform,framework,backend,dtype,tokens,hidden,intermediate,experts,topk,"
                       "time_us\n";

    copy_cases();
    for (unsigned tokens = 1; tokens <= 2048; tokens *= 2)
        text = test_format("%scsv-platform-path.yaml,vllm,triton,bf16,%u,2048,768,128,8,%u\n", text,
                           tokens, 100 + tokens / 4);
    test_write_file("moe.csv", text);
    assert_int_equal(run("calibrate -p csv-platform-path.yaml moe.csv -o moe.yaml").status, 0);
    run_ok("verify -p csv-platform-path.yaml moe.csv" ANY_ERROR);
    run_ok("verify -p moe.yaml moe.csv" ANY_ERROR);
    assert_refused("verify -p p5en moe.csv", "12 of other platforms");
    assert_contains(run("tactic moe --batch moe.csv --profile 2205").err, "unknown profile '2205'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_profile_is_refused_with_its_line),
        cmocka_unit_test(import_keeps_a_new_label_and_mends_a_number),
        cmocka_unit_test(both_spellings_are_one_curve_of_one_profile),
        cmocka_unit_test(calibrate_takes_both_spellings_and_writes_the_number),
        cmocka_unit_test(a_profile_may_really_end_in_point_zero),
        cmocka_unit_test(a_tactic_profile_that_is_not_fitted_yet_is_a_warning),
        cmocka_unit_test(rows_may_name_the_platform_file),
        cmocka_unit_test(rows_of_another_file_are_not_taken),
        cmocka_unit_test(moe_timings_may_name_the_platform_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

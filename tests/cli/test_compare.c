/* `compare` on made-up times, whose answers follow by hand, and on published logs. */
#include <string.h>
#include <sys/stat.h>

#include "tests/cli/support/program.h"

#define HEADER "platform,nodes,ranks,collective,bytes,time_us,algorithm,settings\n"

/* Writes rows that are given as "BYTES,US[,ALGORITHM[,SETTINGS]]", between spaces. */
static const char *csv(const char *name, const char *rows)
{
    const char *text = HEADER;

    for (const char *at = rows; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        int commas = 0;

        for (size_t i = 0; i < length; i++)
            commas += at[i] == ',';
        text =
            test_format("%slab,2,16,allreduce,%.*s%.*s\n", text, (int)length, at, 3 - commas, ",,");
        at += length;
    }
    return test_write_file(name, text);
}

/* Writes a log of five sizes from 1 MiB, on 16 ranks. The middle one is slowed, or is wrong. */
static const char *log_of(const char *name, double slowdown, int wrong)
{
    const char *text = "";

    for (int i = 0; i < 5; i++) {
        const int bytes = 1 << (20 + i);
        const double us = (100 + 10 * (1 << i)) * (i == 2 ? slowdown : 1), rate = bytes / us / 1e3;
        const char *half =
            test_format("%.2f %.2f %.2f %d", us, rate, rate * 30 / 16, i == 2 ? wrong : 0);

        text = test_format("%s %d %d float sum -1 %s %s\n", text, bytes, bytes / 4, half, half);
    }
    return test_write_file(name, text);
}

/* Checks the verdict and the exit status, and returns the answer. */
static json_t *judge(const char *arguments, const char *verdict, int status)
{
    const outcome result = run(test_format("compare %s --format json", arguments));
    json_t *answer = json_loads(result.out, 0, NULL);

    if (!answer)
        test_fail("%s", result.err);
    assert_string_equal(text_of(json_object_get(answer, "summary"), "verdict"), verdict);
    assert_int_equal(result.status, status);
    return answer;
}

static const char *sides(const char *before, const char *after)
{
    return test_format("%s %s", csv("before.csv", before), csv("after.csv", after));
}

static const json_t *row_at(const json_t *answer, const char *part, size_t index)
{
    return json_array_get(json_object_get(answer, part), index);
}

static void verdicts_follow_the_evidence(void **state)
{
    (void)state;
    static const struct {
        const char *before, *after, *options, *verdict;
        int status;
    } cases[] = {
        {"1M,100", "1M,105", "", "pass", 0},
        {"1M,100", "1M,106", "", "regression", 1},
        {"1M,100", "1M,106", "--tolerance 10%", "pass", 0},
        {"1M,100 2M,200", "1M,10 2M,220", "", "regression", 1},
        {"1M,90 1M,100 1M,110", "1M,100 1M,110 1M,120", "", "unsettled", 0},
        {"1M,99 1M,100 1M,101", "1M,109 1M,110 1M,111", "", "regression", 1},
        /* A stall neither makes a regression nor hides one. */
        {"1M,100 1M,101", "1M,100 1M,900", "", "pass", 0},
        {"1M,100 1M,900", "1M,120 1M,121", "", "regression", 1},
        {"1M,100 1M,101 1M,140", "1M,120 1M,121 1M,122", "", "regression", 1},
        {"1M,100 1M,101 1M,102", "1M,100 1M,200 1M,201", "", "regression", 1},
        {"1M,100 2M,200", "1M,100", "", "incomplete", 1},
        {"1M,100 2M,200", "1M,100", "--allow-missing", "pass", 0},
        {"1M,100", "1M,100 2M,200", "", "pass", 0},
        /* Choices are matched by name only if both sides have several. */
        {"1M,100,ring 1M,200,tree", "1M,200,Tree,graph=1 1M,100,RING,graph=1", "", "pass", 0},
        {"1M,100,ring 1M,200,tree", "1M,200,ring 1M,100,tree", "", "regression", 1},
        {"1M,100,ring 1M,200,tree", "1M,100,ring", "", "incomplete", 1},
        {"1M,100,ring", "1M,200,tree", "", "regression", 1},
        {"1M,100", "1M,90,ring 1M,200,tree", "", "regression", 1},
        {"1M,9,ring 1M,9,tree 2M,9,ring", "1M,9,ring 1M,9,tree 2M,9,tree", "", "incomplete", 1},
        /* Runs with other settings are not repeats. */
        {"1M,100 1M,50,,graph=1", "1M,100 1M,100,,graph=1", "", "regression", 1},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        json_decref(
            judge(test_format("%s %s", sides(cases[i].before, cases[i].after), cases[i].options),
                  cases[i].verdict, cases[i].status));
}

/* Each side scatters by 1%, so four standard errors are 4 * sqrt(2 / 3) %. */
static void gain_and_noise_are_given(void **state)
{
    (void)state;
    json_t *answer = judge(sides("1M,99 1M,100 1M,101", "1M,79.2 1M,80 1M,80.8"), "pass", 0);

    assert_near(number_of(row_at(answer, "cases", 0), "gain_percent"), 20, 1e-3);
    assert_near(number_of(row_at(answer, "cases", 0), "noise_percent"), 3.266, 1e-3);
    json_decref(answer);

    const char *out = run_ok(test_format("compare %s", sides("1M,100", "1M,99,,graph=1")));
    assert_contains(line_of(out, 0), "No regression");
    assert_contains(out, "noise is unknown");
    assert_contains(out, "graph=1");
}

static const char *noisy_sweep(test_rng *rng, double slowdown)
{
    const char *rows = "";

    for (int size = 0; size < 30; size++)
        for (int repeat = 0; repeat < 3; repeat++)
            rows =
                test_format("%s%d,%.2f ", rows, 1 << size,
                            100 * test_random_real(rng, 0.94, 1.06) * (size == 20 ? slowdown : 1) *
                                (repeat == 0 && size % 7 == 0 ? 5 : 1));
    return rows;
}

static void noise_and_stalls_fail_no_sweep(void **state)
{
    (void)state;
    test_rng rng = {16};

    for (int trial = 0; trial < 20; trial++) {
        const bool slowed = trial % 4 == 0;
        const char *before = noisy_sweep(&rng, 1);
        const char *after = noisy_sweep(&rng, slowed ? 1.4 : 1);

        assert_int_equal(run(test_format("compare %s", sides(before, after))).status, slowed);
    }
}

static void logs_are_screened(void **state)
{
    (void)state;
    const char *good = log_of("good.log", 1, 0), *folder = test_scratch_path("logs");

    json_decref(judge(test_format("%s %s", good, log_of("a.log", 3, 0)), "unsettled", 0));
    json_decref(
        judge(test_format("%s %s --allow-missing", good, log_of("a.log", 1, 7)), "failed", 1));

    const char *crashed = test_write_file(
        "crashed.log", test_format("%snode1: Test NCCL failure common.cu:9 'remote error'\n",
                                   test_read_file(good)));
    json_decref(judge(test_format("%s %s", good, crashed), "failed", 1));

    assert_int_equal(mkdir(folder, 0700), 0);
    assert_refused(test_format("compare %s %s", good, folder), "no files");
    log_of("logs/1.log", 3, 0);
    log_of("logs/2.log", 3.01, 0);
    json_decref(judge(test_format("%s %s", good, folder), "regression", 1));
    test_write_file("logs/3.log", "srun: error: Unable to allocate resources\n");
    assert_int_equal(run(test_format("compare %s %s", good, folder)).status, 2);

    assert_int_equal(run_with_input(test_format("compare - %s", good), test_read_file(good)).status,
                     0);
    assert_int_equal(run(test_format("compare %s %s -n 2", csv("one.csv", "1M,110"), good)).status,
                     0);
}

/* 2 MiB lies a third of the way from 1 MiB to 4 MiB: 200 us before, and 160 us after. */
static void a_workload_adds_up_what_is_covered(void **state)
{
    (void)state;
    const char *job =
        test_write_file("job.yaml", "collectives:\n"
                                    "  - {collective: allreduce, size: 1M, count: 2}\n"
                                    "  - {collective: allreduce, size: 2M, count: 4}\n"
                                    "  - {collective: allreduce, size: 8M}\n"
                                    "  - {collective: allreduce, size: 1M, count: 2, ranks: 8}\n"
                                    "  - {collective: allgather, size: 20M}\n");
    const char *both = sides("1M,100 4M,400", "1M,90 4M,300");
    json_t *answer = judge(test_format("%s --workload %s", both, job), "pass", 0);
    const json_t *step = json_object_get(answer, "workload");

    assert_near(number_of(step, "before_us"), 2 * 100 + 4 * 200, 1e-3);
    assert_near(number_of(step, "after_us"), 2 * 90 + 4 * 160, 1e-3);
    assert_near(number_of(step, "covered_calls_percent"), 60, 1e-3);
    assert_near(number_of(step, "covered_bytes_percent"), 25, 1e-3);
    assert_string_equal(text_of(row_at(answer, "calls", 1), "coverage"), "interpolated");
    json_decref(answer);
    assert_contains(run_ok(test_format("compare %s --workload %s --job-nodes 4", both, job)),
                    "cover none");
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    assert_refused(test_format("compare %s", sides("1M,100", "2M,100")), "no case in common");
    assert_refused(test_format("compare %s", sides("1M,1 1M,1,nccl", "1M,1,ring 1M,1,tree")),
                   "several choices");
    assert_refused("compare - -", "standard input");
    assert_refused(test_format("compare %s --tolerance 5", sides("1M,1", "1M,1")), "--tolerance");
    assert_refused(test_format("compare %s --steps 5", sides("1M,1", "1M,1")), "--workload");
    assert_refused(test_format("compare %s -n 5", sides("1M,1", "1M,1")), "describes a log");
}

static const char *sample(const char *name)
{
    return test_shared_path(test_format("samples/nccl-tests/%s.log", name));
}

static void the_published_regression_is_caught(void **state)
{
    (void)state;
    const char *good = sample("p5-8-nodes-before-regression");
    const char *bad = sample("p5-8-nodes-regression");
    json_t *answer = judge(test_format("%s %s", good, bad), "regression", 1);

    assert_near(number_of(row_at(answer, "cases", 0), "gain_percent"), 100 * (1 - 80945.0 / 30131),
                0.01);
    json_decref(answer);
    json_decref(judge(test_format("%s %s", bad, good), "pass", 0));
}

static void the_published_tuner_runs_differ_in_library_too(void **state)
{
    (void)state;
    json_t *answer =
        judge(test_format("%s %s", sample("p5-mpirun-debug"), sample("p5-mpirun-aws-tuner")),
              "regression", 1);
    const json_t *differences = json_object_get(answer, "differences");
    const json_t *summary = json_object_get(answer, "summary");

    assert_contains(text_of(row_with(differences, "difference", "tuner"), "after"),
                    "nccl_ofi_tuner");
    assert_string_equal(text_of(row_with(differences, "difference", "library"), "after"),
                        "nccl-2.20.3");
    assert_near(number_of(summary, "noise_unknown"), number_of(summary, "compared"), 0);
    json_decref(answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_follow_the_evidence),
        cmocka_unit_test(gain_and_noise_are_given),
        cmocka_unit_test(noise_and_stalls_fail_no_sweep),
        cmocka_unit_test(logs_are_screened),
        cmocka_unit_test(a_workload_adds_up_what_is_covered),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(the_published_regression_is_caught),
        cmocka_unit_test(the_published_tuner_runs_differ_in_library_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

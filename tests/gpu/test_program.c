/* `collplan run` with the GPU backends: over the doubles, and then on a GPU if there is one. The
 * program checks every result, so a row is a right answer. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/run/support/job.h"

#define ONCE " --iters 1 --runs 1 -w 0"

static void use_module_over_doubles(const char *name, int gpus)
{
    if (access(test_format("%s/%s.so", TEST_MODULES, name), F_OK) != 0)
        skip();
    setenv("COLLPLAN_MODULES", TEST_MODULES, 1);
    setenv("CUDA_DOUBLE_GPUS", test_format("%d", gpus), 1);
    setenv("NCCL_DOUBLE_FOLDER", test_scratch_dir(), 1);
}

static outcome run_rows(const char *arguments, size_t expected)
{
    outcome result = run(test_format("run %s --format json" ONCE, arguments));
    json_t *rows = rows_of(result);

    assert_int_equal(json_array_size(rows), expected);
    json_decref(rows);
    return result;
}

static void every_kernel_gives_right_sums(void **state)
{
    (void)state;
    use_module_over_doubles("cuda", 3);
    assert_string_equal(run_rows("--backend cuda --algorithm all -s 1030 -d bf16", 7).err, "");
    run_rows("--backend cuda -r 2 --algorithm oneshot -s 600 --graph --in-place", 1);
    run_rows("--backend cuda -r 1 --algorithm all -s 100 -d fp16", 6);
}

static void times_from_a_shared_gpu_cannot_calibrate(void **state)
{
    const char *file = test_scratch_path("shared.csv");

    (void)state;
    use_module_over_doubles("cuda", 1);
    assert_contains(
        run_rows(
            test_format("--backend cuda -r 2 -p dgx-h100 --algorithm oneshot -s 64 -o %s", file), 1)
            .err,
        "ranks share a GPU");
    assert_refused(test_format("calibrate -p dgx-h100 %s -o %s.yaml", file, file),
                   "a GPU for each rank");
}

static void our_own_ring_cannot_calibrate_nccls(void **state)
{
    const char *file = test_scratch_path("ring.csv");

    (void)state;
    use_module_over_doubles("cuda", 2);
    run_rows(test_format("--backend cuda -p dgx-h100 --algorithm ring -s 64 -o %s", file), 1);
    assert_refused(test_format("calibrate -p dgx-h100 %s -o %s.yaml", file, file), "not NCCL's");
}

static void a_sweep_of_our_kernels_is_read_without_its_ring(void **state)
{
    const char *file = test_scratch_path("all.csv");

    (void)state;
    use_module_over_doubles("cuda", 2);
    run_rows(test_format("--backend cuda -p dgx-h100 --algorithm all -s 64 -o %s", file), 7);

    outcome read = run(test_format("verify -p dgx-h100 %s --format csv", file));

    assert_contains(read.err, "left out 3 rows");
    assert_contains(read.out, ",twoshot,");
    assert_null(strstr(read.out, ",ring,"));
}

static void only_our_tactics_are_verified(void **state)
{
    const char *verify = "verify --backend cuda -p dgx-h100 -s 64 --format csv" ONCE;

    (void)state;
    use_module_over_doubles("cuda", 2);

    outcome all = run(verify);

    assert_contains(all.out, ",twoshot,");
    assert_null(strstr(all.out, ",ring,"));
    assert_refused(test_format("%s --algorithm ring", verify), "not NCCL's");
}

#define FUSED "--backend cuda --fusion rmsnorm "

static void fused_kernels_give_right_norms_of_whole_tokens(void **state)
{
    (void)state;
    use_module_over_doubles("cuda", 3);

    outcome all = run_rows(FUSED "--hidden 100 --algorithm all -b 8 -e 512 -f 64 -d bf16", 4);

    assert_string_equal(all.err, "");
    assert_contains(all.out, "\"bytes\": 400,");
    run_rows(FUSED "--hidden 7168 -r 2 -s 56K --graph --in-place", 1);
    run_rows(FUSED "--hidden 1023 -r 2 -s 8K -d fp16 --algorithm oneshot", 1);
}

static void what_cannot_fuse_says_so(void **state)
{
    (void)state;
    use_module_over_doubles("cuda", 2);
    assert_refused("run " FUSED "-s 1K", "go together");
    assert_refused("run --backend cuda --hidden 64", "go together");
    assert_refused("run " FUSED "--hidden 512 -s 1K", "too small to hold a token");
    assert_contains(run("run " FUSED "--hidden 64 -s 1K --algorithm ring").err, "cannot fuse");
    use_module_over_doubles("nccl", 2);
    assert_refused("run --backend nccl --fusion rmsnorm --hidden 64", "only the cuda backend");
}

static void fused_rows_answer_only_their_own_question(void **state)
{
    static const char *const others[] = {"--hidden 64 --launch graph",
                                         "--hidden 64 --launch eager --fusion rmsnorm",
                                         "--hidden 72 --launch graph --fusion rmsnorm"};
    const char *file = test_scratch_path("fused.csv");
    const char *sweep = test_format("-p dgx-h100 -s 512 -d bf16 --graph --resume -o %s", file);
    const char *ask =
        test_format("tactic allreduce -p dgx-h100 -r 2 --tokens 4 --format csv --cache %s", file);

    (void)state;
    use_module_over_doubles("cuda", 2);
    run_rows(test_format(FUSED "--hidden 64 %s", sweep), 1);
    run_rows(test_format(FUSED "--hidden 64 %s", sweep), 0);
    assert_contains(run(test_format("%s --hidden 64 --launch graph --fusion rmsnorm", ask)).out,
                    ",cache,");
    for (size_t i = 0; i < CP_COUNT(others); i++) {
        outcome missed = run(test_format("%s %s", ask, others[i]));

        assert_int_equal(missed.status, 0);
        assert_null(strstr(missed.out, ",cache,"));
    }
    run_rows(test_format("--backend cuda %s", sweep), 1);
    assert_contains(run(test_format("verify -p dgx-h100 %s", file)).out, "fusion=rmsnorm");
    assert_contains(run("verify " FUSED "-p dgx-h100 --hidden 64 -s 512 --format csv" ONCE).out,
                    ",twoshot,");
}

static void nccl_runs_every_collective(void **state)
{
    (void)state;
    use_module_over_doubles("nccl", 3);
    run_rows("--backend nccl -c all -s 1200 --root 1", 7);
    run_rows("--backend nccl -c all -s 1200 -d fp16 --in-place --graph", 7);
    run_rows("--backend nccl -c allgather -s 1200 --symmetric", 1);
    assert_contains(run("run --backend nccl -s 1200 --symmetric --algorithm ring").err,
                    "exclude each other; give --algorithm default");
}

/* The double allows the default, windows, and 5 pairs at each of 8 channel counts. */
static void a_sweep_times_only_what_nccl_allows_and_resumes(void **state)
{
    const char *sweep = test_format("--backend nccl --algorithm all -b 64 -o %s --resume",
                                    test_scratch_path("sweep.csv"));

    (void)state;
    use_module_over_doubles("nccl", 2);

    outcome first = run_rows(test_format("%s -e 64", sweep), 2 + 5 * 8);

    assert_contains(first.err, "NCCL does not allow ring/ll128 here");
    assert_null(strstr(first.out, "ll128"));
    run_rows(test_format("%s -e 128", sweep), 2 + 5 * 8);
    run_rows("--backend nccl --algorithm all --channels 0 -s 64", 2 + 5);
}

static const char *without_last_cell(const char *line)
{
    return test_format("%.*s", (int)(strrchr(line, ',') - line), line);
}

/* Makes a results file as it was before the columns of the settings and the network. */
static const char *without_settings(const char *rows)
{
    return test_format("%s\r\n%s\r\n", without_last_cell(without_last_cell(line_of(rows, 0))),
                       without_last_cell(without_last_cell(line_of(rows, 1))));
}

static void results_record_nccls_settings_and_resume_by_them(void **state)
{
    const char *path = test_scratch_path("settings.csv");
    const char *sweep =
        test_format("--backend nccl --algorithm default -b 64 -o %s --resume", path);

    (void)state;
    use_module_over_doubles("nccl", 2);
    run_rows(test_format("%s -e 64", sweep), 1);
    assert_contains(test_read_file(path), ",none\n");
    test_write_file("settings.csv", without_settings(test_read_file(path)));
    setenv("NCCL_BUFFSIZE", "1048576", 1);
    run_rows(test_format("%s -e 128", sweep), 1);
    setenv("NCCL_BUFFSIZE", "2097152", 1);
    run_rows(test_format("%s -e 128 --graph", sweep), 2);
    unsetenv("NCCL_BUFFSIZE");

    const char *rows = run(test_format("import %s", path)).out;

    assert_int_equal(count_lines(rows), 5);
    assert_null(strstr(line_of(rows, 1), "NCCL_BUFFSIZE"));
    assert_contains(line_of(rows, 2), ",NCCL_BUFFSIZE=1048576");
    assert_contains(line_of(rows, 4), ",NCCL_BUFFSIZE=2097152 graph=1");
}

/* With 2 GPUs of this platform, NCCL has 24 channels. */
static void a_limit_on_channels_is_priced_as_one(void **state)
{
    const char *verify = "verify --backend nccl -p dgx-h100 -s 64 --algorithm ring --protocol ll "
                         "--format csv" ONCE;

    (void)state;
    use_module_over_doubles("nccl", 2);
    assert_contains(run(test_format("%s --channels 8", verify)).out, ",ring,ll,8,");
    assert_contains(run(test_format("%s --channels 64", verify)).out, ",ring,ll,24,");
}

static void the_best_choice_is_the_one_that_runs(void **state)
{
    (void)state;
    use_module_over_doubles("nccl", 2);
    assert_contains(run_rows("--backend nccl -p dgx-h100 -s 64", 1).out, "\"ring/ll\"");
    use_module_over_doubles("cuda", 2);
    assert_contains(run_rows("--backend cuda -p dgx-h100 -s 64", 1).out, "\"oneshot/simple\"");
}

static void a_table_is_timed_beside_the_default(void **state)
{
    const char *rules = test_write_file("tuner.conf", "allreduce,0,4096,tree,simple,-1,-1,-1\n");
    const char *table = test_scratch_path("table.yaml");

    (void)state;
    use_module_over_doubles("nccl", 2);
    assert_int_equal(run(test_format("table import %s -o %s", rules, table)).status, 0);

    outcome result = run(test_format("verify --backend nccl --table %s -s 1K" ONCE, table));

    assert_int_equal(result.status, 0);
    assert_contains(result.out, "ring/simple/16  1 ms  tree/simple/16  1 ms");
}

/* The platform is sm_80, and the double is sm_90. */
static void rules_see_the_gpu_that_was_found(void **state)
{
    const char *rules = test_write_file(
        "rules.yaml", "format: 1\nrules:\n"
                      "- {name: r, reason: why, source: me, when: {sm: 90}, pin: tree/simple}\n");

    (void)state;
    use_module_over_doubles("nccl", 2);
    assert_contains(
        run_rows(test_format("--backend nccl -p dgx-a100 -s 64 --rules %s", rules), 1).out,
        "tree/simple");
}

static void nccl_needs_a_gpu_for_each_rank(void **state)
{
    (void)state;
    use_module_over_doubles("nccl", 1);

    outcome result = run("run --backend nccl -r 2");

    assert_int_equal(result.status, 3);
    assert_contains(result.err, "ranks 0 and 1 have the same one");
}

static void nccl_runs_under_a_launcher(void **state)
{
    const char *mpirun = "mpirun --allow-run-as-root --oversubscribe -n 2";

    (void)state;
    use_module_over_doubles("pmix", 2);
    use_module_over_doubles("nccl", 2);
    need_command(test_format("%s true", mpirun), "Open MPI cannot start jobs");

    json_t *rows =
        rows_of(job_finish(job_start(mpirun, "run --backend nccl -s 64 --format json" ONCE)));

    assert_int_equal(number_of(json_array_get(rows, 0), "ranks"), 2);
    json_decref(rows);
}

static void the_fabric_sums_gpu_buffers_with_our_kernels(void **state)
{
    (void)state;
    use_module_over_doubles("fabric", 3);
    setenv("COLLPLAN_FABRIC_GPUDIRECT", "false", 1);
    run_rows("--backend fabric --memory cuda -r 3 --algorithm ring -s 20002 -d bf16", 1);
    unsetenv("COLLPLAN_FABRIC_GPUDIRECT");
}

/* Without the hardware, this checks how the program says so, and then reports a skip. */
static void run_on_hardware(const char *module, const char *arguments)
{
    use_module(module);

    outcome result = run(test_format("run %s -b 24 -e 30M -f 33" ONCE, arguments));

    if (result.status == 3) {
        assert_int_equal(count_lines(result.err), 1);
        assert_string_equal(result.out, "");
        print_message("%s", result.err);
        skip();
    }
    if (result.status != 0)
        test_fail("%s", result.err);
}

static void cuda_on_a_gpu(void **state)
{
    (void)state;
    run_on_hardware("cuda", "--backend cuda -r 2 --algorithm all");
    run_on_hardware("cuda", "--backend cuda --algorithm all -d bf16 --graph");
    run_on_hardware("cuda", FUSED "--hidden 7168 -r 2 --algorithm all -d bf16");
}

static void nccl_on_gpus(void **state)
{
    (void)state;
    run_on_hardware("nccl", "--backend nccl -r 2 -c all");
    run_on_hardware("nccl", "--backend nccl --algorithm all --channels 2 --graph");
}

static void fabric_on_a_gpu(void **state)
{
    (void)state;
    use_module("fabric");
    setenv("COLLPLAN_FABRIC_GPUDIRECT", "false", 0); /* few builds of libfabric have CUDA */
    run_on_hardware("cuda_memory", "--backend fabric --memory cuda -r 2 --algorithm ring");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_right_sums),
        cmocka_unit_test(times_from_a_shared_gpu_cannot_calibrate),
        cmocka_unit_test(our_own_ring_cannot_calibrate_nccls),
        cmocka_unit_test(a_sweep_of_our_kernels_is_read_without_its_ring),
        cmocka_unit_test(only_our_tactics_are_verified),
        cmocka_unit_test(fused_kernels_give_right_norms_of_whole_tokens),
        cmocka_unit_test(what_cannot_fuse_says_so),
        cmocka_unit_test(fused_rows_answer_only_their_own_question),
        cmocka_unit_test(nccl_runs_every_collective),
        cmocka_unit_test(a_sweep_times_only_what_nccl_allows_and_resumes),
        cmocka_unit_test(results_record_nccls_settings_and_resume_by_them),
        cmocka_unit_test(a_limit_on_channels_is_priced_as_one),
        cmocka_unit_test(the_best_choice_is_the_one_that_runs),
        cmocka_unit_test(a_table_is_timed_beside_the_default),
        cmocka_unit_test(rules_see_the_gpu_that_was_found),
        cmocka_unit_test(nccl_needs_a_gpu_for_each_rank),
        cmocka_unit_test(nccl_runs_under_a_launcher),
        cmocka_unit_test(the_fabric_sums_gpu_buffers_with_our_kernels),
        cmocka_unit_test(cuda_on_a_gpu),
        cmocka_unit_test(nccl_on_gpus),
        cmocka_unit_test(fabric_on_a_gpu),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the readers of traces make of each format, of odd files and of their limits. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"
#include "base/units.h"
#include "hwdb/traces/store.h"
#include "hwdb/traces/timeline.h"
#include "policy/workload/trace/trace.h"
#include "tests/traces/support/diagnosis.h"
#include "tests/traces/support/writers.h"

static const made_group world = {"0", 16, 0, 1}, rail = {"3", 2, 1, 8};

static cp_traces read_trace(const char *path, cp_trace_format format)
{
    cp_traces traces = {0};
    cp_trace_file file;
    cp_error err;

    assert_ok(cp_trace_open(path, &file, &err), &err);
    require(file.format == format);
    assert_ok(cp_traces_read(&file, &traces, &err), &err);
    cp_trace_close(&file);
    return traces;
}

/* Compute runs from 0 to 100 and from 150 to 300, and NCCL from 80 to 200 and from 290 to 350. */
static const char *small_kineto(void)
{
    FILE *file = kineto_open("small.json", 1, 16);

    kineto_event(file, "user_annotation", "ProfilerStep#7", 0, 200);
    kineto_event(file, "user_annotation", "ProfilerStep#8", 200, 200);
    kineto_event(file, "gpu_user_annotation", "ProfilerStep#8", 200, 200);
    kineto_event(file, "kernel", "gemm", 150, 150);
    kineto_event(file, "kernel", "gemm", 0, 100);
    kineto_event(file, "kernel", "gemm on another stream", 20, 30);
    kineto_event(file, "cpu_op", "aten::mm", 0, 400);
    kineto_call(file, (made_call){&world, "_allgather_base", 100, 1600, 0, 80, 100, NULL});
    kineto_call(file, (made_call){&rail, "allreduce", 50, 0, 0, 160, 40,
                                  "ncclDevKernel_AllReduce_Sum_f32_TREE_LL(Args)"});
    kineto_call(file, (made_call){&world, "_reduce_scatter_base", 1600, 100, 0, 290, 50, NULL});
    kineto_event(file, "kernel", "ncclDevKernel_SendRecv(Args)", 340, 10);
    kineto_close(file);
    return test_scratch_path("small.json");
}

static void check_small_kineto(const char *path)
{
    cp_traces t = read_trace(path, CP_TRACE_KINETO);

    require(t.kind_count == 3 && t.process_count == 1);
    assert_near(t.processes->busy_us, 120 + 60, 1e-9);
    assert_near(t.processes->exposed_us, 50 + 50, 1e-9);
    assert_int_equal(t.processes->steps, 2);
    assert_int_equal(t.processes->rank, 1);
    assert_int_equal(t.undescribed, 1);
    assert_true(t.kinds[0].collective == CP_ALLGATHER && t.kinds[0].bytes == 6400);
    assert_true(t.kinds[2].collective == CP_REDUCESCATTER && t.kinds[2].bytes == 6400);
    assert_string_equal(t.kinds[0].algorithm, ""); /* the ring's kernel also runs NVLS */
    assert_string_equal(t.kinds[1].algorithm, "tree");
    assert_string_equal(t.kinds[1].protocol, "");
    cp_traces_free(&t);
}

static void a_trace_reads_alike_however_it_was_saved(void **state)
{
    const char *path = small_kineto(), *text = test_read_file(path);
    const size_t length = strlen(text);
    char *wide = calloc(2 * length + 3, 1);

    (void)state;
    require(wide);
    check_small_kineto(path);
    check_small_kineto(gzip_copy(path));
    check_small_kineto(test_write_file("marked.json", test_format("\xef\xbb\xbf\r\n%s", text)));
    wide[0] = '\xff';
    wide[1] = '\xfe';
    for (size_t i = 0; i < length; i++)
        wide[2 + 2 * i] = text[i];
    check_small_kineto(gzip_copy(test_write_bytes("wide.json", wide, 2 * length + 2)));
    free(wide);
    assert_contains(run_with_input("diagnose -p p5 - --format csv", text).out,
                    "kineto,3,,allreduce");
}

/* The figures are the sample's own note, and a sweep over its kernels in Python. */
static void the_real_trace_has_its_published_totals(void **state)
{
    cp_traces t =
        read_trace(test_shared_path("samples/traces/ddp-2-ranks.json.gz"), CP_TRACE_KINETO);
    uint64_t calls[CP_COLLECTIVE_COUNT] = {0};
    double us = 0;

    (void)state;
    for (size_t i = 0; i < t.kind_count; i++) {
        calls[t.kinds[i].collective] += t.kinds[i].count;
        us += t.kinds[i].total_us;
    }
    assert_int_equal(calls[CP_ALLREDUCE], 15);
    assert_int_equal(calls[CP_BROADCAST], 6);
    assert_near(us, 46876, 1);
    assert_near(t.processes->exposed_us, 39559.5, 0.5);
    assert_string_equal(t.library, "2.17.1");
    cp_traces_free(&t);
}

static void a_trace_is_a_workload_of_its_marked_steps(void **state)
{
    const char *path = small_kineto();
    cp_workload w;
    cp_error err;

    (void)state;
    assert_ok(cp_workload_read_any(path, NULL, &w, &err), &err);
    require(w.count == 3 && w.steps == 2);
    assert_true(w.calls[2].bytes == 200 && w.calls[2].ranks == 2 && w.calls[2].stride == 8);
    assert_contains(w.caveat, "not given: 1");
    cp_workload_free(&w);

    const char *whatif =
        test_format("whatif -p p5 -n 2 --against p5en --format csv --workload %s", path);
    assert_contains(run(whatif).out, ",allgather,6400,0.5,");
    assert_contains(run(test_format("%s --steps 1", whatif)).out, ",allgather,6400,1,");
    assert_contains(run(test_format("tune -p p5 -n 2 --workload %s", path)).out, "small.json");
    assert_refused(test_format("step -p p5 -n 2 --workload %s", path), "is a trace", "whatif");

    const char *rows = test_write_file("rows.csv", "platform,nodes,ranks,collective,bytes,time_us\n"
                                                   "p5,2,16,allgather,6400,50\n");
    assert_contains(run(test_format("compare %s %s --workload %s", rows, rows, path)).out,
                    "small.json");
}

static void too_many_sizes_are_merged_and_no_call_is_lost(void **state)
{
    const int calls = 40000;
    FILE *file = open_scratch("sizes.log");
    double count = 0, bytes = 0;
    cp_workload w;
    cp_error err;

    (void)state;
    for (int i = 1; i <= calls; i++)
        inspector_line(file, 0, (made_call){&world, "AllReduce", i, 0, i, 0, 10, NULL});
    require(fclose(file) == 0);
    assert_ok(cp_workload_read_any(test_scratch_path("sizes.log"), NULL, &w, &err), &err);
    for (size_t i = 0; i < w.count; i++) {
        count += w.calls[i].count;
        bytes += w.calls[i].count * (double)w.calls[i].bytes;
    }
    assert_near(count, calls, 0);
    assert_near(bytes / (4.0 * calls * (calls + 1) / 2), 1, 0.01);
    assert_contains(w.caveat, "nearby");
    cp_workload_free(&w);
}

static void inspector_is_read_in_each_of_its_forms(void **state)
{
    cp_traces t =
        read_trace(test_source_path("tests/fuzz/corpus/inspector/forms.log"), CP_TRACE_INSPECTOR);

    (void)state;
    require(t.kind_count == 3 && t.group_count == 1 && t.process_count == 2);
    /* An all-gather's size is one rank's share, of four. */
    assert_true(t.kinds[0].collective == CP_ALLGATHER && t.kinds[0].bytes == 4 * 8192);
    assert_true(t.kinds[0].count == 2 && t.kinds[0].timed == 1);
    assert_true(t.kinds[1].collective == CP_SENDRECV && t.kinds[1].count == 1);
    assert_string_equal(t.kinds[2].algorithm, "nvls_tree");
    assert_int_equal(t.calls[1].process, 1);
    assert_true(t.dropped == 3 && t.cut_short == 1);
    cp_traces_free(&t);
}

static void every_rank_keeps_the_same_sample(void **state)
{
    const uint64_t calls = CP_MAX_SAMPLED_CALLS;
    uint64_t sums[3] = {0};
    cp_traces t = {0};
    cp_error err;

    (void)state;
    for (int rank = 0; rank < 3; rank++)
        for (uint64_t i = 0; i < calls; i++)
            assert_ok(cp_traces_sample(&t, (cp_trace_call){.sequence = i, .process = rank}, &err),
                      &err);
    for (size_t i = 0; i < t.call_count; i++)
        sums[t.calls[i].process] += t.calls[i].sequence;
    assert_int_equal(t.thinning, 2);
    assert_near((double)t.call_count, 3.0 * (double)calls / 4, 0.01 * (double)calls);
    assert_true(sums[0] == sums[1] && sums[1] == sums[2]);
    cp_traces_free(&t);
}

/* In each step, 100 kernels of 9 us start 10 us apart. A call covers the last 50 and 200 us more.
 */
static void a_crowded_timeline_stays_close(void **state)
{
    const int steps = 2 * CP_MAX_BUSY_SPANS / 100;
    cp_busy_timeline compute = {0}, calls = {0};
    cp_error err;

    (void)state;
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < 100; i++)
            assert_ok(cp_busy_add(&compute, 1500.0 * step + 10 * i, 9, &err), &err);
        assert_ok(cp_busy_add(&calls, 1500.0 * step + 500, 700, &err), &err);
    }
    assert_near(cp_busy_settle(&compute), 900.0 * steps, 1e-3);
    assert_near(cp_busy_settle(&calls), 700.0 * steps, 1e-3);
    assert_true(compute.bridged_us > 0);
    assert_near(cp_busy_overlap(&calls, &compute) / steps, 450, 2);
    free(compute.spans);
    free(calls.spans);
}

static void the_reason_for_having_no_rows_fits_the_file(void **state)
{
    static const char *const cases[][2] = {
        {"{\"traceEvents\": []}", "needs CUDA activity"},
        {"{\"traceEvents\": [{\"cat\":\"kernel\",\"name\":\"nccl\",\"ts\":1,\"dur\":2}]}",
         "Old versions of PyTorch"},
        {"{\"pg_config\": {}}", "No collective between ranks"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_contains(run_with_input("diagnose -p p5 - --format json", cases[i][0]).out,
                        cases[i][1]);
}

static void refuse_text(const char *text, const char *place, const char *why)
{
    assert_refused(test_format("diagnose -p p5 %s", test_write_file("bad.json", text)), place, why);
}

static void bad_traces_are_refused_with_their_place(void **state)
{
    const char *path = small_kineto(), *text = test_read_file(path);
    char *packed = NULL;
    size_t length = 0;
    cp_error err;

    (void)state;
    refuse_text(test_format("%.900s", text), "bad.json:", "cut short");
    refuse_text("{\"traceEvents\": [\n{\"ts\": nan}]}", "bad.json:2", "not valid JSON");
    refuse_text(test_format("%s%s", text, text), "bad.json:", "trailing garbage");
    refuse_text("{\"traceEvents\": [\n\n{\"cat\": \"kernel\", \"ts\": 1, \"dur\": -2}]}",
                "bad.json:3", "dur: expected a number from 0");
    refuse_text(
        "{\"traceEvents\": [{\"cat\":\"kernel\",\"name\":\"nccl\",\"pid\":0,\"ts\":1,\"dur\":2},"
        "{\"cat\":\"kernel\",\"name\":\"nccl\",\"pid\":1,\"ts\":1,\"dur\":2}]}",
        "devices 0 and 1", "a file for each rank");
    refuse_text("{\"coll_perf\": {\"coll\": \"AllReduce\"}}", "bad.json:1", "before any 'header'");
    refuse_text("{\"deviceProperties\": [{\"computeMajor\": 9, \"warpSize\": 64}]}", "bad.json:1",
                "AMD");
    refuse_text("\x80\x02}q(X", "pickle", "json.dump(pickle.load");
    assert_refused(
        test_format("diagnose -p p5 %s", gzip_copy(test_write_file("a.log", "# nThread 1\n"))),
        "a.log", "not a trace; unpack it");
    assert_refused(test_format("diagnose -p p5 %s %s", path, path), "same steps of rank 1");
    assert_ok(cp_file_read(gzip_copy(path), CP_MIB, &packed, &length, &err), &err);
    assert_refused(test_format("diagnose -p p5 %s", test_write_bytes("cut.gz", packed, length - 6)),
                   "cut.gz", "cut short");
    packed[length - 6] ^= 1;
    assert_refused(test_format("diagnose -p p5 %s", test_write_bytes("sum.gz", packed, length)),
                   "sum.gz", "damaged");
    free(packed);
}

/* The filler is repeated inside a list, for so many mebibytes. */
static void refuse_bomb(const char *filler, int mebibytes, const char *why)
{
    static char block[CP_MIB];
    const char *path = test_scratch_path("bomb.gz");
    gzFile file = gzopen(path, "wb");

    require(file && gzputs(file, "{\"traceEvents\": [], \"more\": [") > 0);
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = filler[i % strlen(filler)];
    for (int i = 0; i < mebibytes; i++)
        require(gzwrite(file, block, sizeof block) > 0);
    require(gzclose(file) == Z_OK);
    assert_refused(test_format("diagnose -p p5 %s", path), why);
}

static void the_limits_hold(void **state)
{
    (void)state;
    refuse_bomb("[", 1, "limit of 64 levels");
    refuse_bomb("1", 5, "longer than the limit of 4 MiB");
    refuse_bomb("0,", 48, "limit of 500 times");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_reads_alike_however_it_was_saved),
        cmocka_unit_test(the_real_trace_has_its_published_totals),
        cmocka_unit_test(a_trace_is_a_workload_of_its_marked_steps),
        cmocka_unit_test(too_many_sizes_are_merged_and_no_call_is_lost),
        cmocka_unit_test(inspector_is_read_in_each_of_its_forms),
        cmocka_unit_test(every_rank_keeps_the_same_sample),
        cmocka_unit_test(a_crowded_timeline_stays_close),
        cmocka_unit_test(the_reason_for_having_no_rows_fits_the_file),
        cmocka_unit_test(bad_traces_are_refused_with_their_place),
        cmocka_unit_test(the_limits_hold),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

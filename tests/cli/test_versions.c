/* What the commands do with versions of NCCL and of a vendor's tuner. */
#include <string.h>

#include "tests/cli/support/program.h"

#define WARNING "collplan: warning: nccl-2.33.1 is not modelled: using nccl-2.32.7\n"
#define CALL "-p p5en -n 4 -c allgather -s 1M"

static void assert_warns_once(const char *arguments)
{
    const outcome result = run(arguments);
    const char *first = strstr(result.err, WARNING);

    if (!first || strstr(first + 1, WARNING))
        test_fail("'%s' said: %s", arguments, result.err);
}

/* Sizes double from 1 KiB, at 100 us and 100 GB/s. */
static const char *write_sweep(const char *name, const char *library)
{
    const char *text = "platform,nodes,ranks,collective,bytes,time_us,library\n";

    for (int bytes = 1024; bytes <= 1 << 29; bytes *= 2)
        text = test_format("%sp5en,4,32,allreduce,%d,%d,%s\n", text, bytes, 100 + bytes / 100000,
                           library);
    return test_write_file(name, text);
}

static void a_version_that_is_not_modelled_draws_one_warning(void **state)
{
    const char *rows = write_sweep("new.csv", "nccl-2.33.1");
    const char *table = test_scratch_path("new.table");
    const char *mine =
        test_write_file("mine.yaml", "extends: p5en\nprofiles: {mine: {library: 2.33.1}}\n");
    static const char *const questions[] = {
        "plan -p p5en -n 4 -c reduce", "predict " CALL, "simulate " CALL,
        "whatif -p p5en -n 4 -c reduce --sweep network.nics=8,16", "platforms show p5en"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(questions); i++)
        assert_warns_once(test_format("%s --library 2.33.1", questions[i]));
    assert_warns_once(test_format("predict -p %s -n 4 -c reduce -s 1M", mine));
    assert_warns_once(test_format("whatif -p %s -n 4 -c reduce --against p5", mine));
    assert_warns_once(test_format("predict --batch %s", rows));
    assert_warns_once(test_format("import %s", rows));
    assert_warns_once(test_format("verify -p p5en %s", rows));
    assert_warns_once(
        test_format("calibrate -p p5en %s -o %s", rows, test_scratch_path("fit.yaml")));
    assert_warns_once(test_format("table build -p p5en -n 4 --library 2.33.1 -o %s", table));
    assert_warns_once(test_format("table check %s", table));
    assert_warns_once(test_format("table export %s --to csv", table));
    assert_warns_once(test_format("table diff %s %s", table, table));
    assert_contains(run_ok("predict " CALL " --library 2.32.7"), "nccl-2.32.7");
}

static void pat_with_several_ranks_per_node_is_neither_simulated_nor_tabled(void **state)
{
    const char *table = test_scratch_path("pat.table");

    (void)state;
    assert_contains(run_ok("predict " CALL " --library 2.31.2 --algorithm pat"), "pat/simple");
    assert_refused("simulate " CALL " --library 2.31.2 --algorithm pat", "no schedule",
                   "several ranks");
    assert_int_equal(
        run(test_format("table build -p p5en -n 64 --library 2.31.2 -o %s", table)).status, 0);

    const char *rows = run(test_format("table export %s --to nccl-conf", table)).out;

    assert_contains(rows, ",64,512");
    for (int i = 0; i < count_lines(rows); i++)
        assert_false(strstr(line_of(rows, i), ",pat,") && strstr(line_of(rows, i), ",64,512"));
}

static void calibrate_records_the_version_of_the_vendors_tuner(void **state)
{
    const char *path = test_scratch_path("old.yaml");
    const char *fit = test_format("calibrate -p p5en %s -o %s", write_sweep("old.csv", ""), path);

    (void)state;
    assert_refused(test_format("%s --vendor-tuner 0.1", fit), "'0.1'", "aws-ofi-nccl-1.16.3");
    assert_int_equal(run(test_format("%s --vendor-tuner aws-ofi-nccl-1.16.3", fit)).status, 0);
    /* Version 1.21.1 picks nvls_tree here. */
    assert_contains(
        run_ok(test_format("predict -p %s -n 16 -c allreduce -s 256M --algorithm default", path)),
        "ring/ll128");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_that_is_not_modelled_draws_one_warning),
        cmocka_unit_test(pat_with_several_ranks_per_node_is_neither_simulated_nor_tabled),
        cmocka_unit_test(calibrate_records_the_version_of_the_vendors_tuner),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Result rows, however they were printed or saved. */
#include <string.h>

#include "tests/logs/reading.h"

/* 10^9 bytes in 4000 us are 250 GB/s, and on 16 ranks busbw is 15/8 of that. */
#define SIZE "  1000000000     250000000     float     sum"
#define SLOW "  5000.00  200.00  375.00       0"
#define FAST "  4000.00  250.00  468.75       0"
#define ROW SIZE "      -1" SLOW FAST
#define INFO "node0:12:34 [0] NCCL INFO Connected all rings\n"

static void check_the_row(const char *text)
{
    const reading *r = try_reading(text, (cp_log_options){.nodes = 2});

    if (r->status != CP_OK || r->count != 1)
        test_fail("%zu rows (%s) from: %s", r->count, r->status ? r->err.message : "", text);
    assert_int_equal(r->rows->collective, CP_ALLREDUCE);
    assert_int_equal(r->rows->ranks, 16);
    assert_int_equal(r->rows->bytes, 1000000000);
    assert_near(r->rows->time_us, 4000, 1e-9);
}

static void any_prefix_is_ignored(void **state)
{
    static const char *const prefixes[] = {"",
                                           " 0: ",
                                           "[1,0]<stdout>:",
                                           "[pod/launcher-7/mpi] ",
                                           "2026-01-02T03:04:05.678Z stdout F ",
                                           "Jan  2 03:04:05 node7 job[12]: ",
                                           "[2026-01-02 03:04:05] 12 ",
                                           "worker-1  | ",
                                           "\033[1;32m",
                                           "> "};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(prefixes); i++) {
        const char *p = prefixes[i];

        check_the_row(test_format("%s" HEADER "%s" ROW "\033[0m\r\n", p, p));
        check_the_row(test_format("%s" SIZE " -1" INFO "%s" SLOW INFO "%s" FAST "\n", p, p, p));
    }
    check_the_row("{\"log\":\"" ROW "\\n\",\"stream\":\"stdout\"}\n");
    check_the_row("[0]1000000000 250000000 float sum -1" SLOW FAST);
    check_the_row("| 1000000000 | 250000000 | float | sum | -1 |" SLOW " |" FAST " |");
}

static void every_age_of_columns_is_read(void **state)
{
    (void)state;
    check_the_row(SIZE "  5000.0  200.00  375.00  2e-07     4000  250.00  468.75  2e-07");
    check_the_row(SIZE "     4000  250.00  468.75  0e+00  5000.0  200.00  375.00  0e+00");
    check_the_row("# bytes N type op time algbw busbw res time algbw busbw res\n" SIZE
                  "  5.000  200.00  375.00  2e-07  4.000  250.00  468.75  2e-07");
    check_the_row(SIZE " -1  5.0e+03  200.00  375.00  N/A  4.0e+03  250.00  468.75  N/A");
    check_the_row(ROW "  2026-01-02 03:04:05");
    check_the_row(SIZE " -1" SLOW " 4990.0 5010.0 5009.0 0.12" FAST
                       " 3990.0 4010.0 4009.0 0.15  2026-01-02 03:04:05");
    check_the_row(SIZE " -1" FAST " 3990.0 4010.0 4009.0 0.15");
    check_the_row(ROW "   RING   SIMPLE   32");
}

static void the_hosts_time_is_not_the_devices(void **state)
{
    (void)state;
    check_the_row("# size count type redop root cputime algbw busbw #wrong\n" SIZE
                  " -1  9.10  200.00  375.00  0  9.20  250.00  468.75  0");
}

static void a_row_survives_other_output_within_it(void **state)
{
    (void)state;
    check_the_row(SIZE " -1[1,0]<stdout>:" SLOW "[1,0]<stdout>:" FAST "\n");
    check_the_row(SIZE " -1" SLOW "3f2a9c:1:1 [0] NCCL INFO 1.00 2.00 3.00 0\n" INFO FAST INFO);
    check_the_row(SIZE " -1\nlibfabric:77:efa: 12 34.5 6.7 0\n" SLOW FAST "\n");
    check_the_row(SIZE INFO SLOW FAST "\n");
}

static void skipped_rows_are_counted(void **state)
{
    const reading *r =
        read_on_two_nodes(START "0 0 float sum -1 1.00 0.00 0.00 0 1.00 0.00 0.00 0\n"
                                "0 0 float sum -1 1.00 0.00 0.00 0 1.00 0.00 0.00 0\n" ROW "\n"
                                "2000000000 500000000 float sum -1  8000.00  250.00  46");

    (void)state;
    assert_int_equal(r->count, 1);
    assert_contains(r->warnings, "run.log:2: skipped 2 rows of size 0");
    assert_contains(r->warnings, "run.log:5: skipped 1 row cut short");
    assert_contains(r->warnings, "the run is cut short");
}

static void wrong_values_never_become_rows(void **state)
{
    static const char *const counts[] = {"16", "1e+06", "4e+00"};
    const reading *r = NULL;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(counts); i++) {
        r = read_on_two_nodes(test_format(
            ROW
            "\n2000000000 500000000 float sum -1 8000.0 250.00 468.75 0 8000.0 250.00 468.75 %s",
            counts[i]));
        assert_int_equal(r->count, 1);
        assert_int_equal(r->logs.runs->state, CP_RUN_WRONG_VALUES);
        assert_contains(r->logs.runs->problem, "1 row, first on line 2");
    }

    r = read_on_two_nodes(ROW "\n# Out of bounds values : 3 FAILED\n");
    assert_int_equal(r->count, 0);
    assert_int_equal(r->logs.runs->state, CP_RUN_WRONG_VALUES);

    r = read_on_two_nodes(SIZE " -1  4000.0  250.00  468.75  N/A  4000.0  250.00  468.75  N/A");
    assert_contains(r->warnings, "validation was off");
}

static void a_warm_up_in_one_column_is_flagged(void **state)
{
    const reading *r = read_on_two_nodes(SIZE " -1  10000.0  100.00  187.50  0" FAST);

    (void)state;
    assert_near(r->rows->time_us, 4000, 0);
    assert_contains(r->warnings, "1 row with a warm-up or stall");
}

static void nccom_test_follows_its_header(void **state)
{
    const reading *r = read_with(
        "$ nccom-test -r 32 -d bf16 redsct\n"
        "size(B) count(elems) type time:p50(us) time:avg(us) algbw(GB/s) busbw(GB/s) algorithm\n"
        "64000000 32000000 bf16 990.00 1000.00 64.00 62.00 rdh\n",
        (cp_log_options){.nodes = 1});

    (void)state;
    assert_int_equal(r->rows->collective, CP_REDUCESCATTER);
    assert_int_equal(r->rows->ranks, 32);
    assert_near(r->rows->time_us, 1000, 0);
    assert_string_equal(r->rows->algorithm, "rdh");
}

static void the_locale_does_not_matter(void **state)
{
    (void)state;
    test_use_foreign_locale();
    check_the_row(ROW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_prefix_is_ignored),
        cmocka_unit_test(every_age_of_columns_is_read),
        cmocka_unit_test(the_hosts_time_is_not_the_devices),
        cmocka_unit_test(a_row_survives_other_output_within_it),
        cmocka_unit_test(skipped_rows_are_counted),
        cmocka_unit_test(wrong_values_never_become_rows),
        cmocka_unit_test(a_warm_up_in_one_column_is_flagged),
        cmocka_unit_test(nccom_test_follows_its_header),
        cmocka_unit_test(the_locale_does_not_matter),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

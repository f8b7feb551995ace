/* What is worked out about a run, and what is asked for instead of guessed. */
#include <string.h>

#include "model/comm.h"
#include "tests/logs/reading.h"

#define GB 1e9
#define SAYS(text) "node0:12:34 [0] NCCL INFO " text "\n"

static const cp_log_options nothing;

/* A gigabyte in 4000 us on 16 ranks. */
static const char *row_of(int parts, const char *columns, double factor, const char *out_of_place,
                          const char *in_place)
{
    return test_format("1024000000 %d float %s%s%s\n", 256000000 / parts, columns,
                       timing_text(1.024e9, 4000, factor, out_of_place),
                       timing_text(1.024e9, 4000, factor, in_place));
}

static void the_columns_give_the_collective(void **state)
{
    const struct {
        cp_collective collective;
        const char *row;
    } cases[] = {
        {CP_ALLREDUCE, row_of(1, "sum -1", 30.0 / 16, "0", "0")},
        {CP_REDUCESCATTER, row_of(16, "sum -1", 15.0 / 16, "0", "0")},
        {CP_ALLGATHER, row_of(16, "none -1", 15.0 / 16, "0", "0")},
        {CP_ALLGATHER, row_of(16, "", 15.0 / 16, "0e+00", "0e+00")},
        {CP_ALLTOALL, row_of(16, "none -1", 15.0 / 16, "0", "N/A")},
        {CP_BROADCAST, row_of(1, "none 0", 1, "0", "0")},
        {CP_BROADCAST, row_of(1, "3", 1, "0e+00", "0e+00")},
        {CP_REDUCE, row_of(1, "sum 0", 1, "0", "0")},
        {CP_SENDRECV, row_of(1, "sum -1", 1, "0", "N/A")},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const reading *r = read_log(test_format("%s%s", rank_list("ab", 1), cases[i].row));

        assert_int_equal(r->rows->collective, cases[i].collective);
        assert_int_equal(r->rows->ranks, 16);
        assert_int_equal(r->rows->nodes, 2);
    }
}

static void what_is_ambiguous_names_its_option(void **state)
{
    const char *unchecked = row_of(16, "none -1", 15.0 / 16, "N/A", "N/A");
    const cp_log_options alltoall = {
        .nodes = 2, .collective_given = true, .collective = CP_ALLTOALL};

    (void)state;
    assert_contains(refusal(unchecked, nothing),
                    "allgather or alltoall; say which with --collective");
    assert_int_equal(read_with(unchecked, alltoall)->rows->collective, CP_ALLTOALL);
    assert_contains(refusal(allreduce_row(GB, 4000, 16), alltoall), "this run is of allreduce");
    assert_contains(refusal(allreduce_row(GB, 4000, 16), nothing), "pass --nodes or -p");
    assert_contains(refusal(allreduce_row(GB, 40000, 1024), nothing), "pass --ranks");
    assert_contains(refusal(row_of(1, "none 0", 1, "0", "0"), nothing), "pass --ranks");
    assert_contains(refusal(allreduce_row(GB, 4000, 16), (cp_log_options){.ranks = 32}),
                    "--ranks is 32, but busbw/algbw fits 16 ranks");
}

static void a_platform_gives_the_nodes_aloud(void **state)
{
    cp_platform *platform = NULL;
    cp_error err;

    (void)state;
    assert_ok(cp_platform_load("p4d", NULL, 0, cp_model_schema(), &platform, &err), &err);

    const cp_log_options options = {.platform = platform};
    const reading *r = read_with(allreduce_row(GB, 4000, 32), options);
    assert_int_equal(r->rows->nodes, 4);
    assert_contains(r->warnings, "taking 32 ranks to be on 4 nodes of p4d");
    assert_contains(refusal(allreduce_row(GB, 4000, 12), options), "pass --nodes");

    r = read_with(test_format("%s%s", rank_list("a", 1), allreduce_row(GB, 4000, 8)), options);
    assert_contains(r->warnings, "accelerator is NVIDIA H100, but p4d has A100");
    cp_platform_free(platform);
}

static void split_groups_are_found(void **state)
{
    const char *row = allreduce_row(GB, 40000, 4);
    const reading *r = read_log(test_format("%s%s", rank_list("abcd", 8), row));

    (void)state;
    assert_int_equal(r->rows->ranks, 4);
    assert_int_equal(r->rows->nodes, 4);
    assert_int_equal(r->rows->groups, 8);

    const char *unlisted = test_format("%s%s", rank_list("abcd", 1), row);
    assert_contains(refusal(unlisted, nothing),
                    "the log has 32 ranks, but busbw/algbw fits 4 ranks");
    assert_int_equal(read_with(unlisted, (cp_log_options){.groups = 8})->rows->ranks, 4);
}

static void runs_in_one_file_are_kept_apart(void **state)
{
    const reading *r = read_log(
        test_format("+ NCCL_ALGO=Tree ./all_reduce_perf\n" START "%s" HEADER "%s" /* cut short */
                    "+ NCCL_ALGO=NVLSTree NCCL_PROTO=Simple ./all_reduce_perf\n" START "%s" HEADER
                    "%s" FOOTER START "%s" HEADER "%s" FOOTER,
                    rank_list("ab", 1), allreduce_row(GB, 5000, 16), rank_list("abc", 1),
                    allreduce_row(GB, 6000, 24), rank_list("a", 1), allreduce_row(GB, 4000, 8)));

    (void)state;
    require(r->count == 3 && r->logs.run_count == 3);
    assert_string_equal(r->rows[0].algorithm, "tree");
    assert_string_equal(r->logs.runs[0].hosts.names[1].text, "node-b");
    assert_string_equal(r->rows[1].algorithm, "nvls_tree");
    assert_string_equal(r->rows[1].protocol, "simple");
    assert_int_equal(r->rows[1].nodes, 3);
    assert_string_equal(r->rows[2].algorithm, "default");
    assert_contains(r->warnings, "the run before was forced");

    r = read_on_two_nodes(test_format("%s%s%s", allreduce_row(GB, 5000, 16),
                                      allreduce_row(GB / 2, 3000, 8), allreduce_row(GB, 6000, 8)));
    require(r->count == 3 && r->logs.run_count == 2);
    assert_int_equal(r->rows[1].ranks, 8);
}

static void nccls_lines_give_the_version_and_settings(void **state)
{
    const reading *r =
        read_log(test_format(START "NCCL version 2.27.5+cuda12.9\n" SAYS(
                                 "comm 0x1 rank 0 nRanks 16 nNodes 4 localRanks 4")
                                 SAYS("NCCL_ALGO set by environment to tree;allreduce:ring")
                                     SAYS("NCCL_PROTO set by environment to ^LL128")
                                         SAYS("NCCL_MAX_NCHANNELS set by environment to 4.")
                                             SAYS("AllReduce: 2000000000 Bytes -> Algo RING proto "
                                                  "LL channel{Lo..Hi}={0..3}") "%s%s",
                             allreduce_row(GB, 5000, 16), allreduce_row(2 * GB, 9000, 16)));

    (void)state;
    assert_string_equal(r->rows->library, "nccl-2.27.5");
    assert_int_equal(r->rows->nodes, 4);
    assert_int_equal(r->rows->channels, 4);
    assert_string_equal(r->rows->algorithm, "ring");
    assert_string_equal(r->rows[0].protocol, "default");
    assert_string_equal(r->rows[1].protocol, "ll");
    assert_contains(r->warnings, "NCCL_PROTO=^LL128 does not force one choice");
}

static void settings_that_were_taken_back_force_nothing(void **state)
{
    static const char *const scripts[][2] = {
        {"export NCCL_ALGO=Ring # NCCL_ALGO=Tree\n", "ring"},
        {"root@node0:/opt# export NCCL_ALGO=Ring\n", "ring"},
        {"root@node0:/opt# NCCL_ALGO=Ring ./run\n", "ring"},
        {"# export NCCL_ALGO=Ring\n", "default"},
        {" 0: ##NCCL_ALGO=Ring\n", "default"},
        {"  # -x NCCL_DEBUG=INFO -x NCCL_ALGO=Ring \\\n", "default"},
        {"+ export NCCL_ALGO=Ring\n+ unset NCCL_PROTO NCCL_ALGO\n", "default"},
        {"unset NCCL_ALGO; export NCCL_ALGO=Tree\n", "tree"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(scripts); i++) {
        const char *log = test_format("%s" START "%s", scripts[i][0], allreduce_row(GB, 5000, 16));

        assert_string_equal(read_on_two_nodes(log)->rows->algorithm, scripts[i][1]);
    }
}

static void a_root_is_not_taken_for_a_time(void **state)
{
    /* 1 us at 40 GB/s would be this size too, within rounding. */
    const char *timing = timing_text(32768, 40, 1, "0");
    const reading *r = read_log(
        test_format("%s32768 8192 float none 1%s%s\n", rank_list("ab", 1), timing, timing));

    (void)state;
    assert_int_equal(r->rows->collective, CP_BROADCAST);
    assert_near(r->rows->time_us, 40, 1e-9);
}

static void stray_lines_do_not_split_or_rename_a_run(void **state)
{
    const reading *r = read_on_two_nodes(
        test_format("NCCL version 2.27.5\nSize Latency\nNCCL_ALGO=Ring\n"
                    "all_gather_perf.log:# Collective test starting: alltoall_perf\n" START "%s",
                    row_of(16, "none -1", 15.0 / 16, "N/A", "N/A")));

    (void)state;
    assert_int_equal(r->logs.run_count, 1);
    assert_int_equal(r->rows->collective, CP_ALLTOALL);
    assert_string_equal(r->rows->algorithm, "default");
}

static void runs_that_went_wrong_say_how(void **state)
{
    const char *alone = "#  Rank  0 Group  0 Pid 7 on a device 0 [0x10] H100\n";
    const char *row = allreduce_row(GB, 500, 1);
    const reading *r = read_log(test_format(START START "%s%s%s%s", alone, alone, row, row));

    (void)state;
    assert_int_equal(r->count, 0);
    assert_contains(r->logs.runs->problem, "not one run but 2 one-rank jobs");
    assert_int_equal(read_log(row)->logs.runs->state, CP_RUN_ONE_RANK);
    assert_int_equal(read_log(row_of(16, "none 0", 15.0 / 16, "0", "0"))->logs.runs->state,
                     CP_RUN_NOT_MODELLED);

    r = read_log(START "a:1:1 [0] net.cc:9 NCCL WARN Cuda failure 'out of memory'\n");
    assert_int_equal(r->logs.runs->state, CP_RUN_NO_RESULTS);
    assert_contains(r->logs.runs->problem, "line 2: Cuda failure 'out of memory'");
}

static void our_own_table_is_not_taken_for_nccls(void **state)
{
    const char *run = test_format(START "%s", allreduce_row(GB, 500, 16));
    const char *ours = "# collplan run on nccl: ranks share a GPU, algorithm tree: NCCL\n";
    const reading *r =
        read_with(test_format("%s%s%s%s", run, ours, run, run), (cp_log_options){.nodes = 2});

    (void)state;
    assert_int_equal(r->logs.run_count, 3);
    assert_int_equal(r->count, 2);
    assert_int_equal(r->logs.runs[1].row_count, 0);
    assert_contains(r->logs.runs[1].problem, "--format csv");
}

static void other_files_are_told_by_their_content(void **state)
{
    static char endless[CP_MAX_LOG_LINE + 2];
    const reading *r = read_log("Sweep of May\n\nplatform;nodes;ranks;collective;bytes;time_us\n"
                                "p5;2;16;allreduce;8;61,5\n");

    (void)state;
    assert_near(r->rows->time_us, 61.5, 0);
    assert_int_equal(r->rows->line, 4);
    assert_int_equal(r->logs.run_count, 0);
    assert_contains(refusal("platform,nodes,ranks,collective,bytes\n", nothing),
                    "no column 'time_us'");
    assert_contains(refusal("\n \n", nothing), "the file is empty");
    assert_contains(refusal("Dear all,\n", nothing), "found no results");
    assert_contains(refusal("\x1f\x8b\x08", nothing), "gzip");
    memset(endless, 'x', sizeof endless - 1);
    assert_contains(refusal(endless, nothing), "run.log:1: the line is longer than the limit");
}

/* Any cut leaves rows that are true, or an error. */
static void a_log_may_end_anywhere(void **state)
{
    const char *log = test_format(START HEADER "%s%s" FOOTER, allreduce_row(GB, 5000, 16),
                                  allreduce_row(2 * GB, 10000, 16));

    (void)state;
    for (int length = 0; log[length]; length++) {
        const reading *r =
            try_reading(test_format("%.*s", length, log), (cp_log_options){.nodes = 2});

        for (size_t i = 0; i < r->count; i++) {
            assert_near(r->rows[i].time_us, (double)r->rows[i].bytes / 200e3, 1e-9);
            assert_int_equal(r->rows[i].ranks, 16);
        }
    }
}

/* The first launch printed nothing, and the second was cut off in the middle of a line. The
 * network plugin sets a buffer size in each. */
static void a_scripts_launches_are_kept_apart(void **state)
{
    const char *run = test_format(
        START "%sh:1:1 [0] NCCL INFO NCCL_BUFFSIZE set by environment to 8388608.\n" HEADER "%s",
        rank_list("ab", 1), allreduce_row(1048576, 100, 16));
    const reading *r = read_log(
        test_format("# collplan launch: NCCL_ALGO=Tree NCCL_BUFFSIZE=1048576 on mine\n"
                    "# collplan launch failed: exit status 127\n"
                    "# collplan launch: NCCL_PROTO=LL register=local on mine\n%s  2097152  524\n"
                    "# collplan launch:  on mine\n%s" FOOTER
                    "# collplan launch:  on mine\n%sh:1:1 [0] NCCL INFO TUNER/collplan: a table\n",
                    run, run, run));

    (void)state;
    assert_int_equal(r->logs.run_count, 4);
    assert_contains(r->logs.runs[0].problem, "line 2: failed: exit status 127");
    assert_contains(r->logs.runs[3].problem, "collplan's tuner was loaded");
    assert_int_equal(r->count, 2);
    assert_string_equal(r->rows[0].platform, "mine");
    assert_string_equal(r->rows[0].algorithm, "default");
    assert_string_equal(r->rows[0].protocol, "ll");
    assert_string_equal(r->rows[0].settings, "register=local");
    assert_string_equal(r->rows[1].protocol, "default");
    assert_string_equal(r->rows[1].settings, "");
    assert_null(strstr(r->warnings, "the run before"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_columns_give_the_collective),
        cmocka_unit_test(what_is_ambiguous_names_its_option),
        cmocka_unit_test(a_platform_gives_the_nodes_aloud),
        cmocka_unit_test(split_groups_are_found),
        cmocka_unit_test(runs_in_one_file_are_kept_apart),
        cmocka_unit_test(nccls_lines_give_the_version_and_settings),
        cmocka_unit_test(settings_that_were_taken_back_force_nothing),
        cmocka_unit_test(a_root_is_not_taken_for_a_time),
        cmocka_unit_test(stray_lines_do_not_split_or_rename_a_run),
        cmocka_unit_test(runs_that_went_wrong_say_how),
        cmocka_unit_test(our_own_table_is_not_taken_for_nccls),
        cmocka_unit_test(a_scripts_launches_are_kept_apart),
        cmocka_unit_test(other_files_are_told_by_their_content),
        cmocka_unit_test(a_log_may_end_anywhere),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

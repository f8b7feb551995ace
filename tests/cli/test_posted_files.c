/* Files as people post them: other tools' tables, shortened lists and pasted topologies. */
#include <string.h>

#include "tests/cli/support/program.h"

#define RANK(rank, host, device)                                                                   \
    "#  Rank " #rank " Group 0 Pid 7 on " host " device " #device " [0x10] NVIDIA H100\n"
/* The ratio of busbw to algbw is 2 x 31 / 32. */
#define ROW_OF_32 "1000000000 250000000 float sum -1 10000 100.00 193.75 0 10000 100.00 193.75 0\n"
#define RCCL(name, shape, in_place, time, algbw, busbw)                                            \
    "{\"numCycle\":0, \"name\":\"" name "\", " shape ", \"size\":1000000, \"type\":\"float\", "    \
    "\"redop\":\"sum\", \"inPlace\":" #in_place ", \"time\":" #time ", \"algBw\":" #algbw          \
    ", \"busBw\":" #busbw ", \"wrong\":\"0\"}"
#define MPI_16 "\"nodes\":1, \"ranks\":16, \"ranksPerNode\":16, \"gpusPerRank\":1"
#define ON_A_NODE "import -n 1 -r 8 -c allreduce"

static const char *with_case(const char *command, const char *name)
{
    return test_format("%s %s", command, test_source_path(test_format("tests/cli/cases/%s", name)));
}

static const char *with_text(const char *command, const char *text)
{
    return test_format("%s %s", command, test_write_file("posted", text));
}

static void rccl_results_are_rows(void **state)
{
    (void)state;
    const char *rows = run_ok(with_case("import", "rccl-results.json"));

    assert_int_equal(count_lines(rows), 3);
    assert_contains(rows, "unknown,1,4,1,allreduce,default,default,0,1024,19.2,");
    assert_contains(rows, "unknown,1,4,1,allreduce,default,default,0,2048,19.4,");
}

static void an_rccl_array_has_runs_with_two_timings(void **state)
{
    (void)state;
    static const char array[] = "[\n" RCCL("AllReduce", MPI_16, 0, 100, 10, 18.75) ",\n" RCCL(
        "AllReduce", MPI_16, 1, 80, 12.5, 23.4375) ",\n" RCCL("AllGather", MPI_16, 0, 50, 20,
                                                              18.75) "\n]\n";
    const char *rows = run_ok(with_text("import -n 2", array));

    assert_int_equal(count_lines(rows), 3);
    assert_contains(rows, ",2,16,1,allreduce,default,default,0,1000000,80,");
    assert_contains(rows, ",2,16,1,allgather,default,default,0,1000000,50,");
    assert_refused(with_text("import", array), "does not say on how many nodes");
    assert_refused(with_text("import", "[\n{\"size\": 1}\n]\n"), ":2:", "result of rccl-tests");
    assert_refused(with_text("import", "[\n]\n"), "no results");
}

static void rccl_columns_say_what_ran(void **state)
{
    (void)state;
    const char *rows = run_ok(with_case("import", "rccl-algo-columns.log"));

    assert_contains(rows, ",2,16,1,allreduce,ring,simple,32,2097152,86.5,");
    assert_contains(rows, ",2,16,1,allreduce,ring,simple,32,268435456,1376.1,");
    rows = run_ok(with_text("import -n 1 -r 2",
                            "1000 250 float sum -1 10 0.10 0.10 0 10 0.10 0.10 0 TREE LL 4\n"
                            "2000 500 float sum -1 10 0.20 0.20 0 10 0.20 0.20 0 MSCCL LL 8\n"));
    assert_contains(rows, ",tree,ll,0,1000,10,");
    assert_contains(rows, ",default,default,0,2000,10,");
}

static void bus_bandwidth_gives_the_time(void **state)
{
    static const double mebibytes[] = {1, 16, 64}, busbw[] = {49.49, 277.52, 425.06};
    json_t *rows = run_json(with_case(ON_A_NODE, "markdown-busbw.md"));

    (void)state;
    assert_int_equal(json_array_size(rows), 3);
    for (size_t i = 0; i < 3; i++)
        assert_near(number_of(json_array_get(rows, i), "time_us"),
                    mebibytes[i] * 1048576 * (2 * 7.0 / 8) / (busbw[i] * 1000), 0.01);
    json_decref(rows);
    assert_refused(with_case("import -n 1 -r 8", "markdown-busbw.md"), "say which with");
    assert_refused(with_case("import -n 1 -c allreduce", "markdown-busbw.md"), "--ranks");
}

static void markdown_tables_are_read_by_their_units(void **state)
{
    /* Each is 1,000,000 bytes in 10 us, which on 8 ranks is a busbw of 175 GB/s. */
    static const char *const tables[] = {
        "Our results:\n\n| Message size (B) | Bus BW (Gb/s) |\n|:-:|--:|\n| 1,000,000 | 1400.0 |\n",
        "payload | busbw\n--- | ---\n**1000000** | 175.00GBps\n... | ...\n",
        "| size | time (ms) | busbw GB/s |\n|-|-|-|\n| 1000000 | 0.010 | 175 |\n| Avg | | 175 |\n",
        "| size | algbw (GB/s) |\n|-|-|\n| 1000000 | 100.0 |\n",
        "| size | busbw out-of-place (GB/s) | busbw in-place (GB/s) |\n|1000000|170.0|175.0|\n",
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(tables); i++)
        assert_contains(run_ok(with_text(ON_A_NODE, tables[i])), ",1000000,10,");
    assert_contains(run(with_text(ON_A_NODE, "|Size (MB)|busbw|\n|2|175.0|\n")).out, ",2097152,");
    assert_contains(run(with_text(ON_A_NODE, "|Size|busbw|\n|2M|175.0|\n")).err, "taking GB/s");
    /* A page's later commands are not those of its table. */
    assert_contains(run(with_text(ON_A_NODE, "export NCCL_ALGO=Tree\n|Size|busbw|\n|2M|175.0|\n"
                                             "export NCCL_PROTO=LL\n"))
                        .out,
                    ",tree,default,");
}

static void markdown_that_could_be_misread_is_refused(void **state)
{
    (void)state;
    assert_refused(with_text(ON_A_NODE, "|size|busbw before|busbw after|\n|1M|10.0|20.0|\n"),
                   ":1:", "several columns");
    assert_refused(
        with_text(ON_A_NODE, "|size|busbw|\n|1M|10.0|\nLater:\n|size|busbw|\n|1M|9.0|\n"),
        ":4:", "a second table");
    assert_refused(with_text(ON_A_NODE, "|size|busbw|\n|1M|49,49|\n"), ":2:", "'49,49'");
    /* A summary does not displace the benchmark's own rows. */
    assert_int_equal(
        count_lines(run_ok(with_text("import -n 4", "|size|busbw|\n|1M|?1|\n" ROW_OF_32))), 2);
}

static void a_shortened_list_of_ranks_gives_the_nodes(void **state)
{
    (void)state;
    assert_contains(run_ok(with_case("import", "elided-rank-list.log")), "unknown,2,16,1,");
    assert_contains(run_ok(with_case("import -p dgx-a100", "elided-rank-list.log")), ",2,16,1,");
    assert_contains(run_ok(with_text("import", RANK(0, "a", 0) RANK(1, "a", 1) "...\n" RANK(
                                                   30, "h", 2) RANK(31, "h", 3) ROW_OF_32)),
                    "unknown,8,32,1,");
    /* Here 2, 4, 8 or 16 ranks could share a node. */
    assert_refused(with_text("import", RANK(0, "a", 0) RANK(1, "a", 0) RANK(31, "h", 0) ROW_OF_32),
                   "does not say on how many nodes");
    /* Here the bandwidths show that rank 15 was not the last. */
    assert_refused(with_text("import", RANK(0, "a", 0) RANK(15, "b", 7) ROW_OF_32),
                   "does not say on how many nodes");
}

static void amd_topologies_are_refused(void **state)
{
    (void)state;
    assert_refused(with_case("platforms import", "rccl-xgmi.xml"), "xml:3:", "AMD GPUs");
    assert_refused(with_text("platforms import",
                             "<system><cpu><pci class='0x120000'>"
                             "<gpu sm='304' gcn='gfx942'/></pci></cpu></system>"),
                   "AMD GPUs");
    assert_refused(with_text("platforms import", "     GPU0 GPU1\nGPU0 0 XGMI\nGPU1 XGMI 0\n"),
                   "AMD GPUs");
}

static void a_pcie_6_tree_is_blackwell(void **state)
{
    (void)state;
    const char *file = run(with_case("platforms import", "b300-pci-tree.xml")).out;

    assert_contains(file, "  sm: 100\n");
    assert_contains(file, "  bandwidth: 900 GB/s\n");
    assert_contains(file, "assumed, Blackwell");
}

static void a_matrix_is_found_below_other_text(void **state)
{
    static const char matrix[] = "\tGPU0\tGPU1\tGPU2\nGPU0 X PIX SYS\nGPU1 PIX X SYS\n";
    const char *above = "GPU0 GPU1 share a switch.\nGPU0 is slow, we think.\n";

    (void)state;
    assert_contains(run(with_case("platforms import", "topo-after-sketch.md")).out, "  count: 2\n");
    assert_contains(
        run(with_text("platforms import", test_format("%s%sGPU2 SYS SYS X\n", above, matrix))).out,
        "  count: 3\n");
    assert_refused(with_text("platforms import", test_format("%s%s", above, matrix)),
                   ":3: GPU2 has a column but no row");
}

static void a_rule_on_registered_buffers_can_be_skipped(void **state)
{
    (void)state;
    const outcome done =
        run(with_case("table import --skip-unsupported -o -", "tuner-regbuff.conf"));

    assert_int_equal(done.status, 0);
    assert_contains(done.err, "conf:1: skipped: regBuff");
    assert_contains(done.out, "allgather");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rccl_results_are_rows),
        cmocka_unit_test(an_rccl_array_has_runs_with_two_timings),
        cmocka_unit_test(rccl_columns_say_what_ran),
        cmocka_unit_test(bus_bandwidth_gives_the_time),
        cmocka_unit_test(markdown_tables_are_read_by_their_units),
        cmocka_unit_test(markdown_that_could_be_misread_is_refused),
        cmocka_unit_test(a_shortened_list_of_ranks_gives_the_nodes),
        cmocka_unit_test(amd_topologies_are_refused),
        cmocka_unit_test(a_pcie_6_tree_is_blackwell),
        cmocka_unit_test(a_matrix_is_found_below_other_text),
        cmocka_unit_test(a_rule_on_registered_buffers_can_be_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

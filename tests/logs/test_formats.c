/* nccl-tests' JSON, and link tests. */
#include "tests/logs/reading.h"

/* Two processes of eight GPUs, of which the list has only the first. */
#define JSON_START                                                                                 \
    "{\"version\":2,\"args\":[\"./build/all_gather_perf\",\"-g\",\"8\"],"                          \
    "\"env\":[\"A={[\\\"\",\"NCCL_PROTO=LL128\",\"OFI_NCCL_ALGO=x\"],\"nccl_version\":22809,"      \
    "\"config\":{\"nthreads\":1,\"ngpus\":8,\"devices\":[{\"rank\":0,\"group\":0,\"hostname\":"    \
    "\"a\"},{\"rank\":8,\"group\":0,\"hostname\":\"b\"}]},\"results\":["
#define JSON_RESULT(wrong)                                                                         \
    "{\"size\":1024000000,\"count\":16000000,\"type\":\"float\",\"redop\":\"none\",\"root\":"      \
    "\"    -1\",\"out_of_place\":{\"time\":4000.000000,\"alg_bw\":256.000000,\"bus_bw\":"          \
    "240.000000,\"nwrong\":" wrong "},\"out_of_place_per_iter\":{\"times_us\":[1.0,2.0]},"         \
    "\"in_place\":{\"time\":3200.0,\"alg_bw\":320.0,\"bus_bw\":300.0,\"nwrong\":null}}"
#define JSON_END "],\"out_of_bounds\":{\"count\":0,\"okay\":true},\"errors\":[\"\"]}"

static const cp_log_options nothing;

static void json_gives_what_text_does(void **state)
{
    const reading *r = read_log(JSON_START JSON_RESULT("0.0") JSON_END);

    (void)state;
    require(r->count == 1);
    assert_int_equal(r->rows->collective, CP_ALLGATHER);
    assert_int_equal(r->rows->ranks, 16);
    assert_int_equal(r->rows->nodes, 2);
    assert_near(r->rows->time_us, 3200, 0);
    assert_string_equal(r->rows->algorithm, "default");
    assert_string_equal(r->rows->protocol, "ll128");
    assert_string_equal(r->rows->library, "nccl-2.28.9");
    assert_string_equal(r->warnings, "");

    r = read_log(JSON_START JSON_RESULT("0.0") JSON_END "\n" JSON_START JSON_RESULT("7.0")
                     JSON_END);
    require(r->count == 1 && r->logs.run_count == 2);
    assert_int_equal(r->logs.runs[1].state, CP_RUN_WRONG_VALUES);
    assert_int_equal(r->logs.runs[1].line, 2);
}

static void json_that_is_cut_keeps_its_whole_results(void **state)
{
    const reading *r = read_log(JSON_START JSON_RESULT("0.0") ",{\"size\":2048000000,\"cou");

    (void)state;
    assert_int_equal(r->count, 1);
    assert_contains(r->warnings, "cut short");
    assert_contains(refusal(JSON_START, nothing), "cut short before its first result");
}

static void other_json_is_refused(void **state)
{
    (void)state;
    assert_contains(refusal("{\"a\":1}", nothing), "not from nccl-tests");
    assert_contains(refusal("{\n\"a\":}", nothing), "run.log:2: not valid JSON");
    assert_contains(refusal("{\"a\":[[[[[[[[[[[[[[[[[[[[", nothing), "nested deeper");
    assert_contains(refusal("{\"results\":[{\"size\":-8}]}", nothing),
                    "results[0]: expected a size");
}

static void osu_gives_latency_and_one_way_rate(void **state)
{
    const reading *r =
        read_log("# OSU MPI-CUDA Latency Test v7.4\n# Datatype: MPI_CHAR.\n"
                 "# Size  Avg Latency(us)\n1  10.00\n2  90.00\n4  12.00\n4096  30.00\n"
                 "0: # OSU MPI Bandwidth Test v7.4\n0: # Size  Bandwidth (MB/s)\n"
                 "0: 1024  99000.00\n0: 1048576  11000.00\n0: 2097152  12000.00\n"
                 "# OSU MPI Bi-Directional Bandwidth Test v7.4\n"
                 "# Size  Bandwidth (MB/s)\n4194304  20000.00\n");

    (void)state;
    require(r->logs.link_count == 3);
    assert_near(cp_link_latency(&r->logs.links[0]), 12, 0);
    assert_near(cp_link_rate(&r->logs.links[0]), 0, 0);
    assert_near(cp_link_rate(&r->logs.links[1]), 12 * CP_GB_PER_S, 1e-6);
    assert_near(cp_link_rate(&r->logs.links[2]), 10 * CP_GB_PER_S, 1e-6);
    assert_contains(
        try_reading("# OSU MPI Allreduce Latency Test v7.4\n# Size Avg Latency(us)\n", nothing)
            ->warnings,
        "does not test one link");
    assert_contains(try_reading("# Size  Bandwidth (MB/s)\n1 2.00\n", nothing)->warnings,
                    "without the title");
}

static void a_streams_gap_is_no_latency(void **state)
{
    const char *table =
        "bytes iters total time MB/sec usec/xfer Mxfers/sec\n"
        "64 10k 1.2m 0.30s 4.27 15.00 0.07\n1m 100 100m 0.01s 10485.76 100.00 0.01\n";
    const reading *r = read_log(table);

    (void)state;
    assert_near(cp_link_latency(r->logs.links), 0, 0);
    assert_near(cp_link_rate(r->logs.links), 10485.76, 1e-6);
    r = read_log(test_format("$ fi_rdm_pingpong -p efa\n%s", table));
    assert_near(cp_link_latency(r->logs.links), 15, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_gives_what_text_does),
        cmocka_unit_test(json_that_is_cut_keeps_its_whole_results),
        cmocka_unit_test(other_json_is_refused),
        cmocka_unit_test(osu_gives_latency_and_one_way_rate),
        cmocka_unit_test(a_streams_gap_is_no_latency),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

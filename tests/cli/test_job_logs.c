/* `diagnose` on the logs of jobs that are no benchmarks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"

#define HOSTS 4
#define NICS_4 "[0]mlx5_0:1/IB [1]mlx5_1:1/IB [2]mlx5_2:1/IB [3]mlx5_3:1/IB"
#define DIGEST(last)                                                                               \
    "TUNER/collplan: 32 ranks on 4 nodes: table digest 0123456789abcdef; 5 of 5 collectives, "     \
    "decisions ccc8647f6639dcd" last

/* The start of one rank of a sound job on four nodes, in NCCL 2.27's words. A # is the rank. */
static const char *const start[] = {
    "cudaDriverVersion 12090",
    "NCCL version 2.27.5+cuda12.9",
    "NCCL_SOCKET_IFNAME set by environment to eth#",
    ("NET/IB : Using " NICS_4 " " NICS_4 " [RO]; OOB eth0:192.0.2.#<0>"),
    "Using network IB",
    "ncclCommInitRank comm 0x5 rank # nranks 32 cudaDev 0 busId 1 commId 0xabc - Init START",
    "NVLS multicast support is available on dev 0",
    "comm 0x5 rank # nRanks 32 nNodes 4 localRanks 8 localRank 0 MNNVL 0",
    "NCCL_BUFFSIZE set by environment to 4194304.",
    "16 coll channels, 16 collnet channels, 16 nvls channels, 16 p2p channels",
    "TUNER/Plugin: Using collplan (v4)",
    (DIGEST("6")),
    "ncclCommInitRank comm 0x5 rank # nranks 32 cudaDev 0 busId 1 commId 0xabc - Init COMPLETE",
    "Channel 00/0 : #[0] -> 8[0] [send] via NET/IB/0/GDRDMA",
};

/* For the ranks from first to last, the lines that contain from become to, or go if that is NULL.
 */
typedef struct {
    int first, last;
    const char *from, *to;
} edit;

static void write_line(FILE *out, int rank, size_t line, edit change)
{
    const bool edited = change.from && rank >= change.first && rank <= change.last &&
                        strstr(start[line], change.from);
    const char *text = edited ? change.to : start[line];

    if (!text)
        return;
    (void)fprintf(out, "%2d: node%d:%d:%d [%d] NCCL INFO ", rank, rank / 8, 100 + rank % 8,
                  200 + (int)line, rank % 8);
    for (; *text; text++)
        (void)(*text == '#' ? fprintf(out, "%d", rank) : fputc(*text, out));
    (void)fputc('\n', out);
}

/* The ranks' lines are interleaved, as a launcher gives them. */
static const char *ranks_log(int first, int last, edit change)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    require(out);
    for (size_t line = 0; line < CP_COUNT(start); line++)
        for (int rank = first; rank <= last; rank++)
            write_line(out, rank, line, change);
    require(fclose(out) == 0);

    const char *kept = test_format("%s", text);
    free(text);
    return kept;
}

static const char *job_log(edit change)
{
    return ranks_log(0, 8 * HOSTS - 1, change);
}

static const char *everywhere(const char *from, const char *to)
{
    return job_log((edit){0, 8 * HOSTS - 1, from, to});
}

/* The document lives until the next is made. */
static const json_t *report(const char *arguments, int status)
{
    static json_t *document;
    const outcome done = run(test_format("diagnose --format json %s", arguments));

    if (done.status != status)
        test_fail("exit status %d: %s%s", done.status, done.out, done.err);
    json_decref(document);
    document = json_loads(done.out, 0, NULL);
    require(document);
    return document;
}

static const json_t *report_on(const char *text, int status)
{
    return report(test_format("-p dgx-h100 %s", test_write_file("job.log", text)), status);
}

static const char *case_file(const char *name)
{
    return test_source_path(test_format("tests/cli/cases/job-%s.log", name));
}

static const char *fact(const json_t *document, const char *subject)
{
    return text_of(row_with(json_object_get(document, "job_facts"), "subject", subject), "fact");
}

static const json_t *fault(const json_t *document, const char *key)
{
    return row_with(json_object_get(document, "job_faults"), "fault", key);
}

static size_t count_of(const json_t *document, const char *list)
{
    return json_array_size(json_object_get(document, list));
}

static const json_t *only_suspect(const json_t *document, const char *host)
{
    assert_int_equal(count_of(document, "suspects"), 1);
    return row_with(json_object_get(document, "suspects"), "host", host);
}

static void a_job_without_a_fault_passes(void **state)
{
    const char *said = run_ok(test_format("diagnose -p dgx-a100 %s", case_file("healthy")));

    (void)state;
    assert_contains(said, "no fault found");
    assert_contains(said, "job log");
    assert_contains(said, "IB, with GPUDirect RDMA");

    const json_t *d = report_on(job_log((edit){0}), 0);
    assert_int_equal(count_of(d, "job_faults") + count_of(d, "suspects"), 0);
    assert_near(number_of(json_object_get(d, "job"), "hosts"), HOSTS, 0);
    assert_near(number_of(json_object_get(d, "job"), "processes"), 8 * HOSTS, 0);
    assert_string_equal(text_of(json_array_get(json_object_get(d, "runs"), 0), "verdict"),
                        "healthy");
    assert_contains(fact(d, "NICs"), "lists 8");
    assert_contains(fact(d, "tuner"), "32 ranks on 4 nodes: ccc8647f6639dcd6");
}

static void sockets_are_named(void **state)
{
    const json_t *d = report(test_format("-p dgx-a100 %s", case_file("sockets")), 1);

    (void)state;
    assert_contains(text_of(fault(d, "sockets"), "evidence"), ":3 says 'Using network Socket'");
    assert_true(number_of(fault(d, "sockets"), "time_ratio") > 2);
    assert_int_equal(count_of(d, "job_faults"), 1);
    assert_contains(
        run(test_format("diagnose -p dgx-a100 --format csv %s", case_file("sockets"))).out,
        ",slow,,,,,,sockets,");
}

static void sockets_do_not_matter_on_one_node(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= 8; ranks *= 8)
        assert_contains(
            fact(report_on(test_format("n:1:1 [0] NCCL INFO Using network Socket\nn:1:1 [0] NCCL "
                                       "INFO comm 0x1 rank 0 nRanks %d nNodes 1 localRanks %d\n",
                                       ranks, ranks),
                           0),
                 "network"),
            "a job on one node does not use it");
}

/* A job of two ranks in NCCL 2.10's words, which give no count of nodes. */
static const char *old_job(const char *first, const char *second)
{
    return test_format("%s:1:1 [0] NCCL INFO Using network Socket\n"
                       "%s:1:1 [0] NCCL INFO comm 0x1 rank 0 nranks 2 cudaDev 0 - Init COMPLETE\n"
                       "%s:2:2 [1] NCCL INFO comm 0x1 rank 1 nranks 2 cudaDev 1 - Init COMPLETE\n",
                       first, first, second);
}

static void one_node_is_told_without_a_count_of_nodes(void **state)
{
    const char *cut = test_write_file("cut.log", "a:1:1 [0] NCCL INFO Using network Socket\n");

    (void)state;
    report_on(test_format("%s%s", old_job("a", "a"), old_job("b", "b")), 0);
    report_on(old_job("a", "b"), 1);
    assert_contains(text_of(fault(report(test_format("-p p5 %s", cut), 0), "sockets"), "evidence"),
                    "only if the job has several nodes");
    report(test_format("-p p5 -n 2 %s", cut), 1);
    assert_contains(
        fact(report(test_format("-p p5 -n 1 -r 8 %s", case_file("sockets")), 1), "given"),
        "not used");
}

static void the_tolerance_replaces_the_limits(void **state)
{
    const char *path = test_write_file(
        "ring.log", everywhere("BUFFSIZE", "NCCL_MAX_NCHANNELS set by environment to 8."));
    const double ratio = number_of(
        fault(report(test_format("-p dgx-h100 --tolerance 900%% %s", path), 0), "few_channels"),
        "time_ratio");

    (void)state;
    report(test_format("-p dgx-h100 --tolerance %f%% %s", 100 * (ratio - 1) + 1, path), 0);
    report(test_format("-p dgx-h100 --tolerance %f%% %s", 100 * (ratio - 1) - 1, path), 1);
    assert_refused(test_format("diagnose -p dgx-h100 --tolerance some %s", path), "--tolerance");
}

static double predicted(const char *options)
{
    json_t *d = json_loads(
        run(test_format("predict --format json -p p5en -n 64 -c allgather -s 1711308800 --library "
                        "nccl-2.27.5 --algorithm default %s",
                        options))
            .out,
        0, NULL);
    const double us = number_of(
        json_array_get(json_is_array(d) ? d : json_object_get(d, "prediction"), 0), "predicted_us");

    json_decref(d);
    return us;
}

static void each_fault_has_the_cost_that_predict_gives(void **state)
{
    const json_t *d = report(test_format("-p p5en %s", case_file("misconfigured")), 1);
    const json_t *channels = fault(d, "few_channels"), *protocol = fault(d, "poor_algorithm");

    (void)state;
    assert_near(number_of(channels, "without_us") / predicted(""), 1, 1e-4);
    assert_near(number_of(channels, "with_us") / predicted("--settings NCCL_MAX_NCHANNELS=4"), 1,
                1e-4);
    assert_near(number_of(protocol, "with_us") / predicted("--settings NCCL_PROTO=simple"), 1,
                1e-4);
    assert_true(number_of(fault(d, "sockets"), "time_ratio") > 2);
    assert_string_equal(text_of(channels, "verdict"), "slow");
}

static void faults_of_every_host_have_no_suspect(void **state)
{
    static const char *const cases[][3] = {
        {"GDRDMA", "Channel 00/0 : #[0] -> 8[0] [send] via NET/IB/0", "gpudirect_off"},
        {"NET/IB : Using", "NET/IB : Using [0]mlx5_0:1/IB [RO]; OOB eth0", "nics_missing"},
        {"GDRDMA", "Channel 00 : 0[0] -> 1[1] via SHM/direct/direct", "slow_scale_up"},
        {"BUFFSIZE", "NCCL_MAX_CTAS set by environment to 2.", "few_channels"},
        {"BUFFSIZE", "NCCL_PROTO set by environment to LL", "poor_algorithm"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const json_t *d = report_on(everywhere(cases[i][0], cases[i][1]), 1);

        assert_contains(text_of(fault(d, cases[i][2]), "evidence"), "on each of the 4 hosts");
        assert_true(number_of(fault(d, cases[i][2]), "time_ratio") > 1.1);
        assert_int_equal(count_of(d, "suspects"), 0);
    }
    /* Many sound jobs force Simple, which is what large calls use anyway. */
    assert_string_equal(
        text_of(
            fault(report_on(everywhere("BUFFSIZE", "NCCL_PROTO set by environment to Simple"), 0),
                  "poor_algorithm"),
            "verdict"),
        "healthy");
}

static void the_host_that_differs_is_the_suspect(void **state)
{
    static const char *const cases[][3] = {
        {"NCCL version", "NCCL version 2.26.2+cuda12.9", "version"},
        {"Using network", "Using network Socket", "network"},
        {"NET/IB : Using", "NET/IB : Using " NICS_4 " [RO]; OOB eth0", "nics"},
        {"GDRDMA", "Channel 00/0 : #[0] -> 8[0] [send] via NET/IB/0", "gpudirect"},
        {"NVLS", "NVLS multicast support is not available on dev 0", "nvls"},
        {"BUFFSIZE", "NCCL_BUFFSIZE set by environment to 8388608.", "setting"},
        {"BUFFSIZE", NULL, "setting"},
        {"IFNAME", "NCCL_ALGO set by environment to Ring", "setting"},
        {"TUNER/Plugin", NULL, "tuner"},
        {"TUNER/collplan", DIGEST("7"), "tuner"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const json_t *d = report_on(job_log((edit){16, 23, cases[i][0], cases[i][1]}), 1);

        assert_string_equal(text_of(only_suspect(d, "node2"), "symptom"), cases[i][2]);
        assert_int_equal(json_is_true(json_object_get(only_suspect(d, "node2"), "drain")),
                         strcmp(cases[i][2], "nics") == 0);
    }
    assert_near(
        number_of(
            only_suspect(report_on(job_log((edit){9, 9, "collplan:", DIGEST("7")}), 1), "node1"),
            "rank"),
        9, 0);
    assert_int_equal(
        count_of(report_on(job_log((edit){0, 15, "collplan:", DIGEST("7")}), 1), "suspects"),
        HOSTS);
}

static void a_host_that_lacks_only_a_spare_nic_is_not_drained(void **state)
{
    const char *nine = "NET/IB : Using " NICS_4 " " NICS_4 " [8]mlx5_8:1/RoCE [RO]; OOB eth0";
    const json_t *d = report_on(job_log((edit){0, 23, "NET/IB : Using", nine}), 1);

    (void)state;
    assert_true(json_is_false(json_object_get(only_suspect(d, "node3"), "drain")));
}

static void what_cannot_be_heeded_is_refused(void **state)
{
    const char *amd = test_write_file("amd.log", "a:1:1 [0] NCCL INFO Using network IB\n"
                                                 "a:1:1 [0] NCCL INFO ROCr version 1.18\n");

    (void)state;
    assert_refused(test_format("diagnose -p p5 %s", amd), "amd.log:2", "AMD");
    assert_refused(test_format("diagnose -p p5 --algorithm ring %s", case_file("healthy")),
                   "--algorithm");
}

static void harmless_differences_pass(void **state)
{
    (void)state;
    report_on(job_log((edit){0, 7, "cudaDriver", "cudaDriverVersion 12080"}), 0);
    report_on(
        job_log((edit){0, 7, "NET/IB : Using",
                       "NET/IB : Using " NICS_4 " " NICS_4 " [8]mlx5_8:1/RoCE [RO]; OOB eth0"}),
        0);
    /* Ray leaves out lines that it takes for repeats. */
    report_on(
        job_log((edit){16, 23, "BUFFSIZE", "Connected all rings [repeated 7x across cluster]"}), 0);
    /* It also breaks lines where its buffer ends. */
    report_on("a:1:1 [0] NCCL INFO Using network IBext [repeated 7x across cluster]\n"
              "b:1:1 [0] NCCL INFO Using network IBe\n",
              0);
    report_on(everywhere("Using network", "Using network IB\", \"insertId\": \"#\"}"), 0);
    report_on(everywhere("NET/IB : Using", "NET/IB : Using [0]mlx5_#:1/IB [RO]; OOB eth0"), 0);
    report_on(everywhere("IFNAME", "NCCL_MNNVL_CLIQUE_ID set by environment to #."), 0);
    report_on("Found NCCL version 22705\nNCCL version 2.27.5+cuda12.9\nNCCL version 2.2\n", 0);
    report_on("NCCL version 2.18.1+cuda12.1\nNCCL watchdog thread terminated with exception: CUDA "
              "error: driver shutting down\n",
              0);
    /* NCCL logs some variables on one rank only. */
    report_on(job_log((edit){0, 0, "IFNAME", "NCCL_CROSS_NIC set by environment to 1."}), 0);
}

static void files_are_compared_with_one_another(void **state)
{
    const edit older = {27, 27, "NCCL version", "NCCL version 2.26.2+cuda12.9"};
    const char *files = test_write_file("empty.err", "");

    (void)state;
    for (int rank = 0; rank < 8 * HOSTS; rank += 3)
        files =
            test_format("%s %s", files,
                        test_write_file(test_format("%d.log", rank), ranks_log(rank, rank, older)));

    const json_t *d = report(test_format("-p dgx-h100 %s", files), 1);
    assert_contains(text_of(only_suspect(d, "node3"), "evidence"), "27.log:2");
    assert_contains(fact(d, "logs"), "1 more without any line");
}

static void separate_jobs_are_not_compared(void **state)
{
    const char *other =
        "old:7:7 [0] NCCL INFO NCCL version 2.21.5+cuda12.4\n"
        "old:7:7 [0] NCCL INFO comm 0x9 rank 0 nranks 8 cudaDev 0 commId 0xdef - Init COMPLETE\n";

    (void)state;
    assert_contains(fact(report_on(test_format("%s%s", other, job_log((edit){0})), 0), "logs"),
                    "2 separate jobs");
}

/* Each tear cuts a line at a random place, where another rank's line or a progress bar goes on. */
static void torn_lines_raise_no_alarm(void **state)
{
    const char *sound = job_log((edit){0});
    const size_t length = strlen(sound);
    char *torn = malloc(length + 1);
    test_rng rng = {18};

    (void)state;
    require(torn);
    for (int trial = 0; trial < 40; trial++) {
        size_t used = 0;

        for (const char *line = sound; *line; line = strchr(line, '\n') + 1) {
            const int whole = (int)strcspn(line, "\n"), fate = test_random_int(&rng, 0, 49);
            const int kept = fate < 2 ? test_random_int(&rng, 1, whole - 5) : whole;

            used += (size_t)sprintf(torn + used, "%.*s%s", kept, line,
                                    fate == 0   ? ""
                                    : fate == 1 ? "it/s\n"
                                                : "\n");
        }
        assert_near(number_of(json_object_get(report_on(torn, 0), "job"), "hosts"), HOSTS, 0);
    }
    free(torn);
}

static void a_quiet_log_says_how_little_it_shows(void **state)
{
    const char *warning =
        "\n[2025-01-02 03:04:05] node1:7:9 [0] transport/net_ib.cc:103 NCCL WARN ";
    const json_t *d =
        report_on("export NCCL_ALGO=Tree\nNCCL version 2.27.5+cuda12.9\nloss 6.9\n", 0);

    (void)state;
    assert_contains(text_of(json_object_get(d, "job"), "reason"), "NCCL_DEBUG=INFO");
    assert_string_equal(fact(d, "software"), "NCCL 2.27.5");
    d = report_on("0: NCCL version 2.27.5+cuda12.9\n8: NCCL version 2.26.2+cuda12.9\n", 1);
    assert_contains(text_of(fault(d, "ranks_differ"), "evidence"), "2.26.2");
    d = report_on(test_format("%sNET/IB : mlx5_1:1 Got async event : port active\n", warning), 0);
    assert_contains(fact(d, "warning"), "port active");
    d = report_on(test_format("%s%sNET/IB : mlx5_1:1 async fatal event: device fatal\n",
                              job_log((edit){0}), warning),
                  1);
    assert_string_equal(text_of(only_suspect(d, "node1"), "symptom"), "failed");
}

static void an_error_that_is_survived_is_a_warning(void **state)
{
    const char *error = "node0:100:100 [0] nvls.cc:9 NCCL WARN Cuda failure 801 'not supported'\n";

    (void)state;
    assert_contains(fact(report_on(test_format("%s%s", error, job_log((edit){0})), 0), "warning"),
                    "801");
    assert_contains(
        text_of(fault(report_on(test_format("%s%s", job_log((edit){0}), error), 1), "failure"),
                "evidence"),
        "801");
}

static void a_job_that_stopped_is_wrong(void **state)
{
    const json_t *d = report_on("[rank3]:[E ProcessGroupNCCL.cpp:616] [Rank 3] Watchdog caught "
                                "collective operation timeout: WorkNCCL(SeqNum=9)\n",
                                1);

    (void)state;
    assert_contains(text_of(fault(d, "failure"), "evidence"), "Watchdog");
    d = report_on("a:1:1 [0] NCCL INFO comm 0x1 rank 0 nranks 16 cudaDev 0 - Init START\n"
                  "a:2:2 [1] NCCL INFO comm 0x1 rank 1 nranks 16 cudaDev 1 - Init START\n",
                  1);
    assert_contains(text_of(fault(d, "failure"), "evidence"),
                    "2 of 16 ranks; the first without it is rank 2");
}

static void errors_in_other_words_end_a_job_too(void **state)
{
    static const char *const errors[] = {
        "node1:100:9 [0] f():46 NCCL WARN NET/OFI Request 0x7f45 completed with error. RC: 103.",
        "node1:100:9 [0] p2p.cc:9 NCCL WARN NET/IB: Got CQE with error (devIndex=0)",
        "node1:100:9 [0] socket.cc:9 NCCL WARN socketStartConnect: Connect to 192.0.2.1<4> failed",
        "[rank3]:[F ProcessGroupNCCL.cpp:9] ProcessGroupNCCL's watchdog got stuck for 600 seconds",
        "RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)",
        "  what():  NCCL Error 1: unhandled cuda error",
        "XlaRuntimeError: INTERNAL: NCCL operation ncclGroupEnd() failed: internal error",
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(errors); i++)
        fault(report_on(test_format("%s%s\n", job_log((edit){0}), errors[i]), 1), "failure");
}

static void a_benchmark_that_stopped_is_no_job(void **state)
{
    static const char *const signs[] = {"# nThread 1 nGpus 1 minBytes 8 maxBytes 8\n",
                                        "+ srun ./all_reduce_perf -b 8\n",
                                        "node0: Test NCCL failure common.cu:1 'internal error'\n"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(signs); i++) {
        const json_t *d = report_on(test_format("%s%s", job_log((edit){0}), signs[i]), 1);

        assert_null(json_object_get(d, "job"));
        assert_string_equal(text_of(json_array_get(json_object_get(d, "runs"), 0), "verdict"),
                            "wrong");
    }
    assert_refused(test_format("import %s", case_file("healthy")), "'collplan diagnose' reads");
}

static void a_jobs_own_output_is_no_benchmark(void **state)
{
    const char *before = "{'lr': 0.1}\nSmoke test starting\nRank 3 runs on node0 with device 3\n";
    const char *after = "embedding 32000 4096 bfloat16\nnorm 1 4096 float32\n| step | time |\n";
    const json_t *d = report_on(test_format("%s%s%s", before, job_log((edit){0}), after), 0);

    (void)state;
    assert_near(number_of(json_object_get(d, "job"), "hosts"), HOSTS, 0);
}

static void whatif_warns_that_the_job_ran_another_pick(void **state)
{
    (void)state;
    assert_contains(run(test_format("whatif -p p5en -n 64 --algorithm default --workload %s",
                                    case_file("misconfigured")))
                        .err,
                    "ring/simple on 4 channels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_without_a_fault_passes),
        cmocka_unit_test(sockets_are_named),
        cmocka_unit_test(sockets_do_not_matter_on_one_node),
        cmocka_unit_test(one_node_is_told_without_a_count_of_nodes),
        cmocka_unit_test(the_tolerance_replaces_the_limits),
        cmocka_unit_test(each_fault_has_the_cost_that_predict_gives),
        cmocka_unit_test(faults_of_every_host_have_no_suspect),
        cmocka_unit_test(the_host_that_differs_is_the_suspect),
        cmocka_unit_test(a_host_that_lacks_only_a_spare_nic_is_not_drained),
        cmocka_unit_test(what_cannot_be_heeded_is_refused),
        cmocka_unit_test(harmless_differences_pass),
        cmocka_unit_test(files_are_compared_with_one_another),
        cmocka_unit_test(separate_jobs_are_not_compared),
        cmocka_unit_test(torn_lines_raise_no_alarm),
        cmocka_unit_test(a_quiet_log_says_how_little_it_shows),
        cmocka_unit_test(an_error_that_is_survived_is_a_warning),
        cmocka_unit_test(a_job_that_stopped_is_wrong),
        cmocka_unit_test(errors_in_other_words_end_a_job_too),
        cmocka_unit_test(a_benchmark_that_stopped_is_no_job),
        cmocka_unit_test(a_jobs_own_output_is_no_benchmark),
        cmocka_unit_test(whatif_warns_that_the_job_ran_another_pick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

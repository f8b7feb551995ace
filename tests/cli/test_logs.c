/* `import`, `verify`, `diagnose`, and logs as input to `calibrate` and `table build`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"
#include "tests/logs/fixture.h"

#define SIZES 24 /* 1 KiB to 8 GiB */
#define SAYS(text) "a:1:1 [0] NCCL INFO " text "\n"

typedef struct {
    double us[SIZES];
} sweep;

/* The model's all-reduce on p5, which stands in for a cluster. */
static sweep modelled(int nodes, const char *algorithm, const char *options)
{
    const char *questions = "platform,nodes,ranks,collective,algorithm,bytes\n";
    sweep s;

    for (int i = 0; i < SIZES; i++)
        questions = test_format("%sp5,%d,%d,allreduce,%s,%.0f\n", questions, nodes, 8 * nodes,
                                algorithm, ldexp(1024, i));

    json_t *rows = run_json(
        test_format("predict --batch %s%s", test_write_file("questions.csv", questions), options));
    for (size_t i = 0; i < SIZES; i++)
        s.us[i] = number_of(json_array_get(rows, i), "predicted_us");
    json_decref(rows);
    return s;
}

static sweep scaled(sweep s, int first, int end, double factor)
{
    for (int i = first; i < end; i++)
        s.us[i] *= factor;
    return s;
}

static const char *write_log(const char *name, const char *hosts, const char *debug, sweep s)
{
    const char *log = test_format(START "%s%s" HEADER, rank_list(hosts, 1), debug);

    for (int i = 0; i < SIZES; i++)
        log = test_format("%s%s", log,
                          allreduce_row(ldexp(1024, i), s.us[i], 8 * (int)strlen(hosts)));
    return test_write_file(name, test_format("%s" FOOTER, log));
}

static json_t *json_of(const char *arguments, int status)
{
    const outcome o = run(test_format("%s --format json", arguments));
    json_t *json = json_loads(o.out, 0, NULL);

    if (o.status != status || !json)
        test_fail("%s: status %d: %s", arguments, o.status, o.err);
    return json;
}

static double summary_of(const char *arguments, int status, const char *key)
{
    json_t *json = json_of(arguments, status);
    const double value = number_of(json_object_get(json, "summary"), key);

    json_decref(json);
    return value;
}

static void what_import_prints_verify_reads(void **state)
{
    const char *log = write_log("a.log", "ab", "", modelled(2, "default", ""));
    const char *csv = run_ok(test_format("import %s", log));

    (void)state;
    assert_string_equal(line_of(csv, 0),
                        "platform,nodes,ranks,groups,collective,algorithm,protocol,"
                        "channels,bytes,time_us,library,profile,source");
    assert_contains(line_of(csv, 1), "unknown,2,16,1,allreduce,default,default,0,1024,");
    assert_int_equal(count_lines(csv), SIZES + 1);
    assert_int_equal(run_with_input("verify -p p5 - --tolerance 0.1%", csv).status, 0);
    assert_string_equal(run_with_input("import -", csv).out, csv);
    assert_refused(test_format("verify -p p5 %s -n 2", test_write_file("a.csv", csv)),
                   "--nodes describes a log");
}

static void verify_gates_on_the_tolerance(void **state)
{
    const sweep healthy = modelled(2, "default", "");
    const char *verify = test_format("verify -p p5 %s",
                                     write_log("a.log", "ab", "", scaled(healthy, 0, SIZES, 1.25)));

    (void)state;
    /* Predicted over measured is 1 / 1.25. */
    assert_near(summary_of(verify, 0, "median_error_percent"), 20, 0.05);
    assert_int_equal(run(test_format("%s --tolerance 19%%", verify)).status, 1);
    assert_int_equal(run(test_format("%s --tolerance 21", verify)).status, 0);
    assert_int_equal(run(test_format("%s --tolerance 0.19", verify)).status, 1);
    assert_refused(test_format("%s --tolerance much", verify), "--tolerance", "15%");

    /* Half the bandwidth leaves the median of the sweep as it was. */
    verify =
        test_format("verify -p p5 %s", write_log("a.log", "ab", "", scaled(healthy, 17, SIZES, 2)));
    assert_near(summary_of(verify, 1, "median_error_percent"), 0, 0.05);
    assert_near(summary_of(verify, 1, "flagged_rows"), 0, 0);
}

static void stalls_are_flagged_and_fail_nothing(void **state)
{
    const sweep stalled = scaled(scaled(modelled(2, "default", ""), 0, 1, 6), 20, 21, 9);
    const char *log = write_log("a.log", "ab", "", stalled);
    json_t *json = json_of(test_format("verify -p p5 %s --tolerance 1%%", log), 0);
    const json_t *rows = json_object_get(json, "rows");

    (void)state;
    assert_string_equal(text_of(json_array_get(rows, 0), "flag"), "warm-up");
    assert_string_equal(text_of(json_array_get(rows, 20), "flag"), "stall");
    assert_near(number_of(json_object_get(json, "summary"), "flagged_rows"), 2, 0);
    json_decref(json);
    assert_near(
        summary_of(test_format("calibrate -p p5 %s -o %s", log, test_scratch_path("a.yaml")), 0,
                   "rows"),
        SIZES - 2, 0);
}

static void winners_are_compared_among_what_was_measured(void **state)
{
    /* The tree must win by the model at 8 B on 512 ranks, and at 8 GiB the ring does. */
    const char *csv = test_write_file("a.csv", "platform,nodes,ranks,collective,algorithm,protocol,"
                                               "bytes,time_us\n"
                                               "p5,64,512,allreduce,tree,ll,8,300\n"
                                               "p5,64,512,allreduce,ring,ll,8,200\n"
                                               "p5,64,512,allreduce,tree,ll,8G,900000\n"
                                               "p5,64,512,allreduce,ring,simple,8G,50000\n");
    json_t *json = json_of(test_format("verify -p p5 %s", csv), 1);
    const json_t *missed = json_array_get(json_object_get(json, "winners"), 0);
    const json_t *summary = json_object_get(json, "summary");

    (void)state;
    assert_string_equal(text_of(missed, "predicted_winner"), "tree/ll");
    assert_string_equal(text_of(missed, "measured_winner"), "ring/ll");
    assert_near(number_of(missed, "cost_percent"), 50, 1e-6);
    assert_near(number_of(summary, "winners_agreed"), 1, 0);
    assert_near(number_of(summary, "mean_cost_percent"), 25, 1e-6);
    json_decref(json);
}

static void wrong_values_fail_both_checks(void **state)
{
    const char *log = test_write_file(
        "a.log", test_format("%s8 2 float sum -1 60.0 0.00 0.00 2 60.0 0.00 0.00 0\n%s",
                             rank_list("ab", 1), allreduce_row(1 << 30, 4600, 16)));

    (void)state;
    assert_near(summary_of(test_format("verify -p p5 %s", log), 1, "wrong_runs"), 1, 0);
    assert_contains(run(test_format("diagnose -p p5 %s", log)).out, "wrong values in 1 row");
    assert_int_equal(count_lines(run(test_format("import %s", log)).out), 2);
}

static const char *cause_of(const char *debug, sweep s)
{
    json_t *json =
        json_of(test_format("diagnose -p p5 %s", write_log("a.log", "abcd", debug, s)), 1);
    const char *cause =
        test_format("%s", text_of(json_array_get(json_object_get(json, "runs"), 0), "cause"));

    json_decref(json);
    return cause;
}

static void nccls_lines_settle_the_cause(void **state)
{
    const sweep slow = scaled(modelled(4, "default", ""), 0, SIZES, 3);

    (void)state;
    assert_string_equal(cause_of("", slow), "cause not determined");
    assert_string_equal(cause_of(SAYS("Using network Socket"), slow), "sockets");
    assert_string_equal(cause_of(SAYS("NET/OFI Selected Provider is tcp (found 1 nics)")
                                     SAYS("Using network Libfabric"),
                                 slow),
                        "sockets");
    assert_string_equal(
        cause_of(SAYS("Channel 00/0 : 7[7] -> 8[0] [send] via NET/Libfabric/0"), slow),
        "gpudirect_off");
    assert_string_equal(cause_of(SAYS("NET/OFI Selected provider is efa (found 32 nics)")
                                     SAYS("NET/OFI Selected provider is efa (found 8 nics)"),
                                 slow),
                        "nics_missing");
    assert_string_equal(cause_of(SAYS("NCCL_MAX_NCHANNELS set by environment to 2."), slow),
                        "few_channels");
    /* That is a fault, but it cannot cost a factor of three. */
    assert_string_equal(cause_of(SAYS("NCCL_NVLS_ENABLE set by environment to 0."), slow),
                        "cause not determined");
}

static const char *diagnosis_of_one_size(double busbw_gb_per_s)
{
    const double us = 4e9 * 15 / 8 / busbw_gb_per_s / 1e3;
    const char *log = test_format("%s%s", rank_list("ab", 1), allreduce_row(4e9, us, 16));

    return run(test_format("diagnose -p p5 %s", test_write_file("a.log", log))).out;
}

static void one_size_names_a_cause_only_if_the_run_collapsed(void **state)
{
    (void)state;
    assert_contains(diagnosis_of_one_size(4), "Cause: TCP sockets");
    assert_contains(diagnosis_of_one_size(120), "cause not determined");
}

static void a_forced_run_is_judged_by_its_algorithm(void **state)
{
    const sweep ring = modelled(1, "ring", "");
    const char *forced =
        write_log("a.log", "a", SAYS("NCCL_ALGO set by environment to Ring"), ring);
    const char *silent = write_log("b.log", "a", "", ring);

    (void)state;
    assert_contains(run_ok(test_format("diagnose -p p5 %s", forced)), "judged by what was forced");
    assert_contains(run(test_format("diagnose -p p5 %s", silent)).out, "ring is forced");
    assert_contains(run_ok(test_format("diagnose -p p5 %s --algorithm ring", silent)), "healthy");
}

static void the_tuners_picks_are_checked(void **state)
{
    const char *debug =
        "NCCL INFO TUNER/Plugin: Using other (v4)\n"
        "NCCL INFO NET/OFI Tuner choosing algo 0 proto 0 with cost 0 for coll 4 size 1024.\n"
        "NCCL INFO NET/OFI Tuner choosing algo 1 proto 0 with cost 0 for coll 4 size 2048.\n"
        "NCCL INFO AllReduce: 1024 Bytes -> Algo TREE proto LL channel{Lo..Hi}={0..0}\n"
        "NCCL INFO 2048 Bytes -> Algo 0 proto 0 time 9.0\n";
    const char *log = write_log("a.log", "ab", debug, modelled(2, "default", ""));
    const char *out = run_ok(test_format("diagnose -p p5 %s", log));

    (void)state;
    assert_contains(out, "Using other (v4)");
    assert_contains(out, "pick ran at 1 of the 2 sizes");
}

static void pairs_show_the_bad_node(void **state)
{
    const sweep fast = modelled(2, "default", "");
    const sweep slow = scaled(fast, 12, SIZES, 2);
    const outcome o =
        run(test_format("diagnose -p p5 %s %s %s", write_log("1.log", "ab", "", fast),
                        write_log("2.log", "ac", "", slow), write_log("3.log", "cb", "", slow)));

    (void)state;
    assert_int_equal(o.status, 1);
    assert_contains(o.out, "Bad node: node-c");
}

static void a_log_leads_to_a_better_model_and_a_table(void **state)
{
    const char *cluster = " --set network.latency=35us --set network.oversubscription=1.3";
    const char *fitted = write_log("2.log", "ab", "", modelled(2, "default", cluster));
    const char *unseen = write_log("4.log", "abcd", "", modelled(4, "default", cluster));
    const char *platform = test_scratch_path("mine.yaml");
    const double before = summary_of(test_format("verify -p p5 %s --tolerance 99", unseen), 0,
                                     "median_error_percent");

    (void)state;
    assert_int_equal(run(test_format("calibrate -p p5 %s -o %s", fitted, platform)).status, 0);
    assert_true(summary_of(test_format("verify -p %s %s", platform, unseen), 0,
                           "median_error_percent") < before / 2);

    const char *table = test_scratch_path("mine.table");
    const char *ring = write_log("ring.log", "ab", "", modelled(2, "ring", cluster));
    assert_int_equal(
        run(test_format("table build -p %s -n 2 --measurements %s --log-algorithm ring "
                        "--log-protocol simple -o %s",
                        platform, ring, table))
            .status,
        0);
    assert_contains(test_read_file(table), "24 rows of ring.log");
}

static void link_tests_set_latency_and_efficiency(void **state)
{
    const char *log = test_write_file("osu.log", "# OSU MPI Latency Test v7\n# Size Latency (us)\n"
                                                 "8 24.00\n# OSU MPI Bandwidth Test v7\n"
                                                 "# Size Bandwidth (MB/s)\n4194304 22500.00\n");
    const char *platform = test_scratch_path("links.yaml");
    const char *calibrate = test_format("calibrate -p p5 %s -o %s", log, platform);

    (void)state;
    assert_refused(calibrate, "22.5 GB/s is more than 1 NIC", "--link-nics");
    (void)run_ok(test_format("%s --link-nics 2", calibrate));
    assert_contains(test_read_file(platform), "latency: 24 us");
    assert_contains(test_read_file(platform), "net.efficiency: 0.9\n");
}

/* file, platform, verdict, collective, nodes, ranks */
static bool next_sample(char **at, const char *cells[6])
{
    char *line = strchr(*at, '\n');

    if (!line || !line[1])
        return false;
    for (size_t i = 0; i < 6; i++) {
        cells[i] = ++line;
        line += strcspn(line, ",");
        *line = '\0';
    }
    *at = line + 1;
    return true;
}

static void check_sample(const char *const cells[6])
{
    const char *path = test_shared_path(test_format("samples/%s", cells[0]));
    const char *platform = *cells[1] ? cells[1] : "trn1";
    outcome o = run(test_format("import -p %s %s", platform, path));

    if (o.status == 2 && strstr(o.err, " --"))
        o = run(test_format("import -p %s %s -c %s -r %s", platform, path, cells[3], cells[5]));
    if (strcmp(cells[3], "scatter") == 0 || strcmp(cells[2], "wrong") == 0)
        assert_contains(o.err, *cells[2] ? "one-rank jobs" : "scatter");
    else if (*cells[3])
        assert_contains(o.out, test_format(",%s,%s,1,%s,", cells[4], cells[5], cells[3]));
    else
        assert_int_equal(o.status, 0);
    if (!*cells[2])
        return;

    json_t *json =
        json_of(test_format("diagnose -p %s %s", platform, path), strcmp(cells[2], "healthy") != 0);
    const json_t *verdict = row_with(json_object_get(json, "runs"), "verdict", cells[2]);
    if (strstr(path, "sockets") || strstr(path, "nvls-off"))
        assert_string_equal(text_of(verdict, "cause"),
                            strstr(path, "sockets") ? "sockets" : "nvls_off");
    json_decref(json);
}

static void the_samples_agree_with_their_index(void **state)
{
    char *index = strdup(test_read_file(test_shared_path("samples/index.csv")));
    const char *cells[6];
    int checked = 0;

    (void)state;
    require(index);
    for (char *at = index; next_sample(&at, cells);) {
        if (strstr(cells[0], ".log")) {
            check_sample(cells);
            checked++;
        }
    }
    free(index);
    assert_true(checked > 0);
}

static void symmetric_rows_without_a_model_are_left_out(void **state)
{
    const char *header = "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us\n";
    const char *unmodelled = "p5en,1,8,allgather,nccl_symmetric,simple,1048576,20\n"
                             "p5en,1,8,reducescatter,nccl_symmetric,simple,1048576,20\n";
    const char *only = test_write_file("only.csv", test_format("%s%s", header, unmodelled));
    const char *file = test_write_file(
        "symmetric.csv", test_format("%s%sp5en,1,8,allgather,ring,simple,1048576,30\n"
                                     "p5en,1,8,allreduce,nccl_symmetric,simple,1048576,30\n",
                                     header, unmodelled));
    const outcome verified =
        run(test_format("verify -p p5en %s --tolerance 1000%% --format csv", file));

    (void)state;
    assert_int_equal(verified.status, 0);
    assert_contains(verified.err, "left out 2 rows of nccl_symmetric");
    assert_contains(verified.out, "nccl_symmetric");
    assert_contains(run(test_format("diagnose -p p5en %s", file)).err, "left out 2 rows");
    assert_contains(run(test_format("import %s", file)).out, "reducescatter,nccl_symmetric");
    assert_int_equal(run(test_format("verify -p p5en %s", only)).status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_import_prints_verify_reads),
        cmocka_unit_test(verify_gates_on_the_tolerance),
        cmocka_unit_test(stalls_are_flagged_and_fail_nothing),
        cmocka_unit_test(winners_are_compared_among_what_was_measured),
        cmocka_unit_test(wrong_values_fail_both_checks),
        cmocka_unit_test(nccls_lines_settle_the_cause),
        cmocka_unit_test(one_size_names_a_cause_only_if_the_run_collapsed),
        cmocka_unit_test(a_forced_run_is_judged_by_its_algorithm),
        cmocka_unit_test(the_tuners_picks_are_checked),
        cmocka_unit_test(pairs_show_the_bad_node),
        cmocka_unit_test(a_log_leads_to_a_better_model_and_a_table),
        cmocka_unit_test(link_tests_set_latency_and_efficiency),
        cmocka_unit_test(the_samples_agree_with_their_index),
        cmocka_unit_test(symmetric_rows_without_a_model_are_left_out),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `collplan tune` on timings that are written out here, so that the right verdict is plain. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "policy/table/file.h"
#include "tests/tune/support/cluster.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,protocol,bytes,settings,time_us\n"
#define SIZE "1073741824"
#define JOB "tune -p dgx-h100 -n 4 -c allgather -b 1G -e 1G"

/* NCCL's own pick for this job is ring/simple. */
#define RUN(nodes, ranks, protocol, settings, us)                                                  \
    "dgx-h100," #nodes "," #ranks ",allgather,ring," protocol "," SIZE "," settings "," #us "\n"
#define USUAL(us) RUN(4, 32, "simple", "", us)
#define RIVAL(us) RUN(4, 32, "ll128", "", us)
#define WIDER(us) RUN(4, 32, "simple", "NCCL_MIN_NCHANNELS=32", us)

static const char *measured(const char *rows)
{
    return test_format(JOB " --measurements %s",
                       test_write_file("rows.csv", test_format(HEADER "%s", rows)));
}

static const char *verdict_on(const char *rows)
{
    const outcome result = run(test_format("%s -o %s", measured(rows), test_scratch_path("out")));

    assert_int_equal(result.status, 0);
    return result.out;
}

static const char *environment(void)
{
    return test_read_file(test_scratch_path("out/env.sh"));
}

static void assert_kept(const char *rows)
{
    assert_contains(line_of(verdict_on(rows), 0), "Keep the default");
    assert_null(strstr(environment(), "export"));
}

static const char *table_pick(void)
{
    cp_table table;
    cp_error err;

    assert_ok(cp_table_load(test_scratch_path("out/tuner.table"), &table, &err), &err);

    const cp_band *band = cp_table_find(&table, CP_ALLGATHER, 4, 8);
    require(band);
    const cp_candidate pick = cp_band_region_at(&table, band, CP_GIB)->picks[0];
    const char *name = pick.algorithm ? cp_protocol_name(pick.protocol) : "nccl";

    cp_table_free(&table);
    return name;
}

static void deploys_a_pick_that_beat_a_confirmed_default(void **state)
{
    (void)state;
    const char *out = verdict_on(USUAL(3000) USUAL(3000) RIVAL(2400));

    assert_contains(line_of(out, 0), "Deploy: measurements show 20.0% less time");
    assert_contains(environment(), "out/libnccl-tuner-tuned.so'\n");
    assert_string_equal(table_pick(), "ll128");
    assert_contains(test_read_file(test_scratch_path("out/report.html")), "Deploy: ");
    assert_int_equal(
        run(test_format("platforms check %s", test_scratch_path("out/platform.yaml"))).status, 0);
}

static void keeps_the_default_without_sure_evidence(void **state)
{
    (void)state;
    assert_kept(RIVAL(2400) RIVAL(2400));                         /* the default's run failed */
    assert_kept(USUAL(3600) RIVAL(3100) RIVAL(3100));             /* it may have stalled */
    assert_kept(USUAL(9000) USUAL(9000) USUAL(3000) RIVAL(3100)); /* it did, twice */
    assert_kept(USUAL(3000) USUAL(3060) RIVAL(2950));             /* within the noise */
    assert_kept(USUAL(3000) USUAL(3000) WIDER(2400));             /* a setting that ran once */
    assert_kept(WIDER(2400) WIDER(2400));                         /* or with no baseline */
    assert_kept(RUN(2, 16, "simple", "", 3000) RUN(2, 16, "simple", "", 3000)
                    RUN(2, 16, "ll128", "", 2000));
    assert_kept(USUAL(3000) USUAL(3000) RUN(4, 32, "ll128", "graph=1", 2000));
    assert_string_equal(table_pick(), "nccl");
}

/* The default stalled alike at 512 MiB and at 1 GiB, and ran well between them. */
static void two_stalls_do_not_confirm_each_other(void **state)
{
    (void)state;
    assert_kept("dgx-h100,4,32,allgather,ring,simple,536870912,,4700\n"
                "dgx-h100,4,32,allgather,ring,simple,805306368,,2280\n" USUAL(9000) RIVAL(3300)
                    RIVAL(3300));
}

static void asks_again_for_a_default_that_a_win_rests_on(void **state)
{
    (void)state;
    const outcome next = run(test_format("%s --next 20", measured(USUAL(3600) RIVAL(3100))));

    assert_contains(next.out, "4,32,1,allgather,ring,simple,0," SIZE ",,");
}

/* The pick that won under the job's own settings lost under the new one. */
static void writes_the_table_for_the_settings_that_won(void **state)
{
    (void)state;
    const char *rows = USUAL(3000) USUAL(3000) RIVAL(2700) RIVAL(2700) WIDER(2100) WIDER(2100)
        RUN(4, 32, "ll128", "NCCL_MIN_NCHANNELS=32", 2600);

    assert_contains(verdict_on(rows), "30.0% less time");
    assert_contains(environment(), "export NCCL_MIN_NCHANNELS='32'\n");
    assert_null(strstr(environment(), "NCCL_TUNER_PLUGIN"));
    assert_string_equal(table_pick(), "nccl");

    const char *whatif = test_format("whatif -p dgx-h100 -n 4 -c allgather -s 1G --table %s",
                                     test_scratch_path("out/tuner.table"));

    assert_contains(run(whatif).err, "made for the settings NCCL_MIN_NCHANNELS=32");
    assert_string_equal(run(test_format("%s --against-settings NCCL_MIN_NCHANNELS=32", whatif)).err,
                        "");

    json_t *result = run_json(measured(rows));
    const json_t *change =
        row_with(json_object_get(result, "changes"), "change", "NCCL_MIN_NCHANNELS=32");

    assert_near(number_of(change, "gain_percent"), 20, 1e-3);
    assert_near(number_of(change, "sms"), 32 - 16, 0);
    assert_near(number_of(change, "memory_bytes"), 16.0 * 4 * 4 * CP_MIB, 0);
    json_decref(result);
}

static void leaves_registration_to_the_job(void **state)
{
    (void)state;
    const char *out = verdict_on(USUAL(3000) USUAL(3000) RUN(
        4, 32, "simple", "register=local", 2400) RUN(4, 32, "simple", "register=local", 2400));

    assert_contains(out, "register=local");
    assert_contains(out, "the job's code");
    assert_null(strstr(environment(), "export"));
}

static void names_stay_text(void **state)
{
    (void)state;
    const char *folder = test_scratch_path("it's$HOME`x`");
    const char *value = "<b>'$HOME`x`";
    const char *setting = test_format(RUN(4, 32, "simple", "NCCL_ODD=%s", 2400), value);
    const char *pick = test_format(RUN(4, 32, "ll128", "NCCL_ODD=%s", 2000), value);
    const char *rows =
        test_format(USUAL(3000) USUAL(3000) "%s%s%s%s", setting, setting, pick, pick);

    assert_int_equal(run(test_format("%s -o %s", measured(rows), folder)).status, 0);
    assert_null(strstr(test_read_file(test_format("%s/report.html", folder)), "<b>"));

    const char *script = test_write_file(
        "check.sh",
        test_format("%s\nprintf '%%s\\n' \"$NCCL_ODD\" >%s\ntest -f \"$NCCL_TUNER_PLUGIN\"\n",
                    test_read_file(test_format("%s/env.sh", folder)), test_scratch_path("value")));

    /* NOLINTNEXTLINE(cert-env33-c): it is a shell that must read the file. */
    assert_int_equal(system(test_format("sh %s", script)), 0);
    assert_string_equal(test_read_file(test_scratch_path("value")), test_format("%s\n", value));
}

static void keeps_other_files_in_the_folder(void **state)
{
    (void)state;
    (void)mkdir(test_scratch_path("out"), 0777);
    (void)test_write_file("out/notes", "mine");
    (void)verdict_on(USUAL(3000) USUAL(3000) RIVAL(2400));
    assert_kept(USUAL(3000));
    assert_string_equal(test_read_file(test_scratch_path("out/notes")), "mine");
    assert_refused(test_format(JOB " -o %s", test_scratch_path("out/notes")), "expected a folder");
}

static void asks_only_for_listed_runs_that_can_be_made(void **state)
{
    (void)state;
    const char *list = test_write_file(
        "list.csv", HEADER USUAL(0) RIVAL(0) "dgx-h100,4,32,allgather,tree,ll,1024,,0\n");
    const outcome next = run(test_format(JOB " --next 20 --from %s", list));

    assert_int_equal(count_lines(next.out), 1 + 2);
    assert_contains(next.out, "ring,simple,0," SIZE);
    assert_contains(next.out, "ring,ll128,0," SIZE);
    assert_contains(next.err, "1 of 3 listed runs cannot be made; the first: ");
    assert_contains(next.err, "list.csv:4");

    const outcome done =
        run(test_format("%s --next 20 --from %s", measured(USUAL(3000) RIVAL(3900)), list));

    assert_int_equal(count_lines(done.out), 1);
    assert_contains(done.err, "not worth it");
    assert_contains(run(test_format("tune -p dgx-h100 -n 8 --next 5 --from %s", list)).err,
                    "no listed run has");
}

static void does_not_ask_again_for_what_was_tried(void **state)
{
    (void)state;
    const char *tried = test_write_file("tried.csv", HEADER USUAL(0) RIVAL(0));
    const char *next = test_format("%s --next 50", measured(USUAL(3000)));
    const char *rival = "ring,ll128,0," SIZE ",,";

    assert_contains(run(next).out, rival);
    assert_null(strstr(run(test_format("%s --tried %s", next, tried)).out, rival));

    const outcome blank = run(test_format("%s --next 50", measured(USUAL(3000) RIVAL())));

    assert_int_equal(blank.status, 0);
    assert_null(strstr(blank.out, rival));
    assert_kept(USUAL() RIVAL(2400) RIVAL(2400));
}

static void never_deploys_a_pick_that_gave_wrong_values(void **state)
{
    (void)state;
    const char *log = test_write_file(
        "wrong.log",
        "# Collective test starting: all_gather_perf\n"
        "n0:1:1 [0] NCCL INFO NCCL_ALGO set by environment to Ring\n"
        "n0:1:1 [0] NCCL INFO NCCL_PROTO set by environment to LL128\n"
        "n0:1:1 [0] NCCL INFO comm 0x1 rank 0 nRanks 32 nNodes 4\n"
        "1073741824 8388608 float none -1 2400 447.39 433.41 7 2400 447.39 433.41 7\n");
    const outcome result =
        run(test_format("%s %s", measured(USUAL(3000) USUAL(3000) RIVAL(2400)), log));

    assert_int_equal(result.status, 0);
    assert_contains(result.out, "Keep the default");
    assert_contains(result.err, "wrong.log");
}

/* A log that is not from our scripts, with two unforced all-reduces or all-gathers of one size. */
static const char *foreign_log(const char *collective, const char *said, double bytes, double us)
{
    const double algbw = bytes / us / 1000;
    const double busbw = algbw * (strcmp(collective, "all_reduce") == 0 ? 2 : 1) * 31 / 32;
    const char *time = test_format("%.1f %.2f %.2f 0", us, algbw, busbw);
    const char *run = test_format("# Collective test starting: %s_perf\n%s"
                                  "n0:1:1 [0] NCCL INFO comm 0x1 rank 0 nRanks 32 nNodes 4\n"
                                  "%.0f %.0f float none -1 %s %s\n# Avg bus bandwidth : %.2f\n",
                                  collective, said, bytes, bytes / 4, time, time, busbw);

    return test_write_file("foreign.log", test_format("%s%s", run, run));
}

#define INFO(text) "n0:1:1 [0] NCCL INFO " text "\n"
#define SIZES_SET                                                                                  \
    INFO("NCCL_BUFFSIZE set by environment to 8388608.")                                           \
    INFO("NCCL_NVLS_CHUNKSIZE set by environment to 524288.")
#define BY_PLUGIN                                                                                  \
    INFO("NET/OFI Adding NCCL_BUFFSIZE=8388608 to environment")                                    \
    INFO("NET/OFI Setting NCCL_NVLS_CHUNKSIZE to 512KiB")

static outcome against_log(const char *said)
{
    return run(test_format("%s %s", measured(RIVAL(2400) RIVAL(2400)),
                           foreign_log("all_gather", said, CP_GIB, 3000)));
}

static void takes_the_network_plugins_sizes_for_the_platforms(void **state)
{
    (void)state;
    assert_contains(against_log(BY_PLUGIN SIZES_SET).out, "Deploy: measurements show 20.0%");
    assert_contains(against_log(SIZES_SET).out, "Keep the default");

    const char *sizes = "'NCCL_BUFFSIZE=8388608 NCCL_NVLS_CHUNKSIZE=524288'";

    assert_contains(run(test_format(JOB " --measurements %s",
                                    foreign_log("all_gather", SIZES_SET, CP_GIB, 3000)))
                        .err,
                    sizes);
    assert_null(
        strstr(run(test_format(JOB " --settings NCCL_BUFFSIZE=8M --measurements %s",
                               foreign_log("all_gather", BY_PLUGIN SIZES_SET, CP_GIB, 3000)))
                   .err,
               "no run has"));
}

static void takes_no_other_run_for_the_default(void **state)
{
    (void)state;
    assert_contains(against_log(INFO("Using network Socket")).out, "Keep the default");
    assert_contains(against_log(INFO("TUNER/collplan: table x")).out, "Keep the default");
    assert_contains(against_log(INFO("TUNER/Plugin: Using nccl_ofi_tuner (v3)")).err,
                    "foreign.log:2: a tuner was loaded, but dgx-h100 has no vendor_tuner");
}

static void credits_a_run_without_a_tuner_to_stock_nccl(void **state)
{
    (void)state;
    json_t *result = run_json(test_format(
        "tune -p p5en -n 4 -b 1G -e 1G --measurements %s",
        foreign_log("all_reduce", INFO("TUNER/Plugin: Could not find: libnccl-tuner.so"), CP_GIB,
                    6900)));
    const json_t *times = json_object_get(result, "times");

    assert_near(number_of(row_with(times, "tuner", "nccl"), "measured_percent"), 100, 0);
    assert_near(number_of(row_with(times, "tuner", "default"), "measured_percent"), 0, 0);
    json_decref(result);
}

static void exports_nothing_that_old_runs_happened_to_have(void **state)
{
    (void)state;
    const char *rows = RUN(4, 32, "simple", "NCCL_P2P_DISABLE=1", 9000);

    assert_kept(rows);
    assert_contains(run(measured(rows)).err, "every run has NCCL_P2P_DISABLE=1");
}

static void keeps_the_jobs_limit_on_channels(void **state)
{
    (void)state;
    const outcome next = run(JOB " --settings NCCL_MAX_NCHANNELS=4 --next 50");

    assert_contains(next.out, "NCCL_MAX_NCHANNELS=4");
    assert_null(strstr(next.out, "NCCL_MIN_"));
}

static void starts_a_large_job_on_few_nodes_and_on_its_own_calls(void **state)
{
    (void)state;
    const char *job = test_write_file("job.yaml", "model: llama-3-70b\nsequence: 8192\nbatch: 512\n"
                                                  "layout: {tp: 1, sharding: fsdp}\n");
    const outcome next = run(test_format("tune -p p5en -n 64 --workload %s --next 20", job));

    assert_contains(next.out, "p5en,4,32,1,allgather,");
    assert_contains(next.out, "p5en,4,32,1,reducescatter,");
    assert_contains(next.out, "NCCL_MIN_NCHANNELS=32");
    assert_null(strstr(next.out, "allreduce"));
    assert_contains(next.err, "node-hours");
}

static void refuses_what_cannot_be_tuned(void **state)
{
    (void)state;
    assert_refused("tune -p trn2 -n 4 --next 5", "Neuron", "collplan plan");
    assert_refused("tune -p p5en -n 1 -r 1 --next 5", "one rank");
    assert_refused("tune -p p5en -n 4 --next 5 -o x", "--output cannot go with --next");
    assert_refused("tune -p p5en -n 4 --from x", "--from needs --next");
    assert_refused("tune -p p5en -n 4 --workload tp8-decode -c allreduce", "cannot go with");
    assert_refused("tune -p p5en -n 4 -b 2G -e 1G", "--min-size");
    assert_refused(test_format("tune -p p5en -n 4 --measurements %s",
                               test_write_file("other.csv", HEADER USUAL(3000))),
                   "other.csv:2", "dgx-h100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deploys_a_pick_that_beat_a_confirmed_default),
        cmocka_unit_test(keeps_the_default_without_sure_evidence),
        cmocka_unit_test(two_stalls_do_not_confirm_each_other),
        cmocka_unit_test(asks_again_for_a_default_that_a_win_rests_on),
        cmocka_unit_test(writes_the_table_for_the_settings_that_won),
        cmocka_unit_test(leaves_registration_to_the_job),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(keeps_other_files_in_the_folder),
        cmocka_unit_test(asks_only_for_listed_runs_that_can_be_made),
        cmocka_unit_test(does_not_ask_again_for_what_was_tried),
        cmocka_unit_test(never_deploys_a_pick_that_gave_wrong_values),
        cmocka_unit_test(takes_the_network_plugins_sizes_for_the_platforms),
        cmocka_unit_test(takes_no_other_run_for_the_default),
        cmocka_unit_test(credits_a_run_without_a_tuner_to_stock_nccl),
        cmocka_unit_test(exports_nothing_that_old_runs_happened_to_have),
        cmocka_unit_test(keeps_the_jobs_limit_on_channels),
        cmocka_unit_test(starts_a_large_job_on_few_nodes_and_on_its_own_calls),
        cmocka_unit_test(refuses_what_cannot_be_tuned),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

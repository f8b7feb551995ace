/* `collplan table`, as a user runs it. */
#include <stdlib.h>
#include <string.h>

#include "policy/table/import/conf.h"
#include "tests/tuner/support/session.h"

#define BAND "allreduce per_node 8 nodes 4\n"

static void the_same_inputs_give_the_same_bytes(void **state)
{
    const char *path = table_built("a", "-p p5en -n 2,16-20 --set network.nics=8");
    const char *text = test_read_file(path);

    (void)state;
    assert_string_equal(run("table build -p p5en -n 2,16-20 --set network.nics=8 -o -").out, text);
    assert_contains(text, "\nformat: 2\n");
    assert_contains(text, "\nplatform: p5en\n");
    assert_contains(text, "\nset: network.nics=8\n");
    assert_contains(text, "\nreduce per_node 3 nodes 2\n");
    assert_contains(run_ok(test_format("table check %s", path)), "No problems");
}

static void build_reports_its_gain_and_refuses_bad_requests(void **state)
{
    const char *start = test_format("table build -o %s", test_scratch_path("t"));
    json_t *usual = run_json(test_format("%s -p p5en -n 16 --margin 0 --baseline nccl", start));
    json_t *timid = run_json(test_format("%s -p p5en -n 16 --margin 100000%%", start));
    const json_t *gain =
        row_with(json_object_get(usual, "expected_gain"), "collective", "allreduce");
    const json_t *none =
        row_with(json_object_get(timid, "expected_gain"), "collective", "allreduce");

    (void)state;
    assert_near(number_of(gain, "cases"), 25, 0);
    assert_true(number_of(gain, "mean_gain_percent") > 0);
    assert_near(number_of(none, "mean_gain_percent"), 0, 0);
    json_decref(usual);
    json_decref(timid);

    assert_refused("table build -p p5en", "--output");
    assert_refused(test_format("%s -p trn2", start), "no way to force an algorithm");
    assert_refused(test_format("%s -p p5en --margin 5", start), "--margin", "5%");
    assert_refused(test_format("%s -p p5en -n 0", start), "--nodes");
    assert_refused(test_format("%s -p p5en --measurements %s", start,
                               test_write_file("m.csv", "platform,nodes,ranks,collective,bytes,"
                                                        "time_us\np5,2,16,allreduce,8,30\n")),
                   "m.csv:2", "it is for p5");
}

/* A log of 4 x 8 ranks that forced a pair, with one size. */
static const char *log_of(const char *algorithm, const char *protocol, int us, int wrong)
{
    const char *text = "# Collective test starting: all_reduce_perf\n"
                       "# nThread 1 nGpus 1 minBytes 1048576 maxBytes 1048576 step: 2(factor) "
                       "warmup iters: 5 iters: 20 validation: 1\n";

    text = test_format("%sh:1:1 [0] NCCL INFO NCCL_ALGO set by environment to %s\n"
                       "h:1:1 [0] NCCL INFO NCCL_PROTO set by environment to %s\n",
                       text, algorithm, protocol);
    text = test_format(
        "%s# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n", text);
    text = test_format("%s1048576 262144 float sum -1", text);
    for (int half = 0; half < 2; half++)
        text = test_format("%s %d.0 %.2f %.2f %d", text, us, 1048.576 / us, 1048.576 / us * 62 / 32,
                           wrong);
    return test_format("%s\n# Out of bounds values : %d %s\n# Avg bus bandwidth : 1\n", text, wrong,
                       wrong ? "FAILED" : "OK");
}

static void a_run_with_wrong_values_never_wins(void **state)
{
    (void)state;
    for (int wrong = 0; wrong <= 1; wrong++) {
        const char *log =
            test_write_file("runs.log", test_format("%s%s%s", log_of("Ring", "LL128", 20, wrong),
                                                    log_of("Ring", "Simple", 30, 0),
                                                    log_of("Tree", "Simple", 90, 0)));
        const char *text = test_read_file(table_built(
            "t", test_format("-p p5en -n 4 --log-nodes 4 --log-ranks 32 --measurements %s", log)));

        assert_contains(text,
                        wrong ? "  741456..1482911 ring/simple" : "  741456..1482911 ring/ll128");
    }
}

static void measurements_that_force_nothing_only_warn(void **state)
{
    const char *rows = test_write_file(
        "m.csv", "platform,nodes,ranks,collective,bytes,time_us\np5en,2,16,allreduce,8,30\n");
    const char *warning =
        run(test_format("table build -p p5en -n 2 -o - --measurements %s", rows)).err;

    (void)state;
    assert_contains(warning, "1 of 1 measurements are not used");
    assert_contains(warning, "forces none");
    assert_contains(
        test_read_file(table_built("t", test_format("-p p5en -n 2 --measurements %s", rows))),
        "measurements: 0 rows");
}

static void a_rule_keeps_its_pair_from_being_left_to_nccl(void **state)
{
    const char *path = table_built("t", "-p p5en -n 16 --rules no-ll128");
    const char *conf = run(test_format("table export %s --to nccl-conf --per-node 8", path)).out;
    const char *catch_alls = strstr(conf, "# Catch-all");

    (void)state;
    require(catch_alls);
    assert_true(strstr(conf, "ll128") > catch_alls);
}

static void an_edit_fails_the_check_until_it_is_resealed(void **state)
{
    const char *path = test_write_file(
        "e", test_format("%s# ours\nallreduce per_node 8 nodes 99\n0..max ring/ll\n",
                         test_read_file(table_built("e", "-p p5en -n 4 --baseline nccl"))));
    outcome check = run(test_format("table check %s", path));

    (void)state;
    assert_int_equal(check.status, 1);
    assert_contains(check.out, "--reseal");
    assert_contains(run_ok(test_format("table check %s --reseal", path)), "sealed");
    assert_contains(run_ok(test_format("table check %s", path)), "No problems");
    assert_contains(test_read_file(path), "# ours\n");
}

static void an_unsafe_table_is_not_sealed(void **state)
{
    const char *text = "format: 1\nplatform: p4d\n" BAND "0..max ring/ll128\n";
    const char *path = test_write_file("u", text);
    outcome check = run(test_format("table check %s --reseal", path));

    (void)state;
    assert_int_equal(check.status, 1);
    assert_contains(check.out, "u:3: ring/ll128, from size 0, cannot run on p4d");
    assert_string_equal(test_read_file(path), text);
    assert_contains(run_ok(test_format("table check %s --reseal -p p5en", path)), "sealed");
    assert_refused(test_format("table check %s", test_write_file("n", "a,b\n")), "not a collplan");
}

static void diff_lists_only_what_differs(void **state)
{
    const char *a = test_write_file(
        "a",
        test_read_file(table_with("reduce per_node 8 nodes 2-9\n0..1K nccl\n1K..max ring/ll\n")));
    const char *b = table_with("reduce per_node 8 nodes 2-4\n0..1K nccl\n1K..max ring/ll\n"
                               "reduce per_node 8 nodes 5-10\n0..2K nccl\n2K..max ring/ll\n");

    (void)state;
    assert_string_equal(run_ok(test_format("table diff %s %s --format csv", a, b)),
                        "collective,per_node,nodes,min_bytes,max_bytes,a,b\n"
                        "reduce,8,5-9,1024,2047,ring/ll,nccl\n"
                        "reduce,8,10,0,2047,(no band),nccl\n"
                        "reduce,8,10,2048,,(no band),ring/ll\n");
    assert_int_equal(run(test_format("table diff %s %s --exit-code", a, b)).status, 1);
    assert_contains(run_ok(test_format("table diff %s %s --exit-code", a, a)), "alike");
}

static void diff_compares_tables_of_both_formats(void **state)
{
    const char *old = table_with("reduce per_node 8 nodes 2\n0..max nccl\n");
    const char *marked = test_write_file("marked", "format: 2\nbaseline: nccl\n"
                                                   "reduce per_node 8 nodes 2\n"
                                                   "0..max baseline nccl\n");

    (void)state;
    (void)run_ok(test_format("table check %s --reseal -p p5en", marked));
    assert_contains(run_ok(test_format("table diff %s %s --exit-code", old, marked)), "alike");
}

static void an_exported_table_passes_its_check_when_imported(void **state)
{
    const char *conf = test_scratch_path("round.conf");
    const char *imported = test_scratch_path("round.table");

    (void)state;
    assert_int_equal(run(test_format("table export %s --to nccl-conf -o %s",
                                     table_built("t", "-p p5en -n 2,16"), conf))
                         .status,
                     0);
    (void)run_ok(test_format("table import %s -o %s", conf, imported));
    assert_contains(run_ok(test_format("table check %s -p p5en", imported)), "No problems");
}

/* As the example tuner does: one channel, unless a rule matches a pair that is enabled. */
static int example_tuner_channels(const cp_conf *conf, const cp_plugin_call *call, int nodes)
{
    for (const cp_conf_rule *rule = conf->rules; rule < conf->rules + conf->count; rule++)
        if (rule->collective == call->collective && call->bytes >= rule->first &&
            call->bytes <= rule->last && (!rule->nodes || rule->nodes == nodes) &&
            call->costs[rule->pick.algorithm->nccl][rule->pick.protocol] >= 0)
            return rule->pick.channels;
    return 1;
}

static void an_exported_file_never_falls_to_one_channel(void **state)
{
    const char *table = table_with(BAND "0..1M nccl\n1M..max tree/ll128:4 ring/simple\n");
    outcome exported = run(test_format("table export %s --to nccl-conf -p p5en", table));
    cp_conf conf;
    cp_error err;

    (void)state;
    assert_contains(exported.err, "cannot defer");
    assert_contains(exported.err, "fp8");
    assert_contains(exported.out,
                    "\nallreduce,1048576,18446744073709551615,tree,ll128,4,4,32,-1,-1\n"
                    "allreduce,1048576,18446744073709551615,ring,simple,0,4,32,");
    assert_ok(cp_conf_read(&(cp_conf_request){.path = test_write_file("x.conf", exported.out)},
                           &conf, &err),
              &err);
    assert_int_equal(conf.open_channels, 0);
    /* Each collective, with each pair that it has as the only one enabled, listed shape or not. */
    for (int i = 0; i < CP_TUNED_COLLECTIVES * 21 * 2; i++) {
        cp_plugin_call call = {.collective = (cp_collective)(i % 5), .bytes = (uint64_t)i * 9000};
        int pair = i / 5 % 21;
        const cp_algorithm *algorithm = cp_tuned_algorithm((cp_nccl_algorithm)(pair / 3));

        for (int k = 0; k < 21; k++)
            call.costs[k / 3][k % 3] = k == pair ? 1 : -1;
        if (algorithm->collectives & CP_BIT(call.collective) &&
            algorithm->protocols & CP_BIT(pair % 3))
            assert_int_not_equal(example_tuner_channels(&conf, &call, 4 + i / 105), 1);
    }
    free(conf.rules);
}

static void import_and_the_other_exports_keep_the_picks(void **state)
{
    const char *table = test_scratch_path("i");
    outcome imported =
        run(test_format("table import %s -o %s",
                        test_write_file("i.conf", "allreduce,10,99,tree,ll,-1,4,32\n"), table));

    (void)state;
    assert_int_equal(imported.status, 0);
    assert_contains(imported.err, "one channel");
    assert_contains(run_ok(test_format("table export %s --to csv", table)),
                    "\nallreduce,8,8,4,4,0,9,nccl,,0,,baseline\n"
                    "allreduce,8,8,4,4,10,99,tree,ll,0,,override\n"
                    "allreduce,8,8,4,4,100,,nccl,,0,,baseline\n");

    outcome env = run(test_format("table export %s --to env -n 4 -s 50 -p p5en", table));
    assert_contains(env.out, "export NCCL_ALGO='allreduce:Tree;allgather:Ring;");
    assert_contains(env.out, "export NCCL_PROTO='allreduce:LL;");
    assert_refused(test_format("table export %s --to env -n 4 -s 50 -p p4d", table), "in order");
    assert_refused(test_format("table export %s --to env -n 4", table), "needs -p");
    assert_refused(test_format("table export %s --to cvs", table), "csv");
}

static outcome audit_with_fault(const char *fault)
{
    set_variable("FAULT", fault);
    return run("table audit " FAULTY_PLUGIN " -p p5en -n 16 --per-node 8");
}

static void audit_reports_what_would_break_a_job(void **state)
{
    static const char *const cases[][2] = {
        {"crash", "in getCollInfo, for allreduce of 4 KiB on 16 x 8 ranks"},
        {"exit", "ended the process"},
        {"init", "init failed with status 5 for 16 x 8 ranks: no configuration"},
        {"pat", "enables a pair that NCCL has disabled"},
        {"channels", "out of range"},
        {"error", "fails the collective"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        outcome audit = audit_with_fault(cases[i][0]);

        assert_int_equal(audit.status, 1);
        assert_contains(test_format("%s%s", audit.out, audit.err), cases[i][1]);
    }
    assert_refused("table audit " FAULTY_PLUGIN " -p p5en --api 5", "ncclTunerPlugin_v5");
    assert_refused("table audit absent.so -p p5en", "cannot load");
}

static double predicted(const char *options)
{
    json_t *answer = run_json(test_format("predict -p p5en -n 16 -c allreduce -s 16G%s", options));
    double us = number_of(json_array_get(answer, 0), "predicted_us");

    json_decref(answer);
    return us;
}

static void audit_prices_a_plugin_or_a_file_as_predict_does(void **state)
{
    const char *file = test_write_file(
        "d.csv", "platform,nodes,ranks,collective,bytes,algorithm,protocol,channels\n"

                 "p5en,16,128,allreduce,16G,ring,simple,1\n");
    double want =
        100 * (predicted(" --algorithm ring --protocol simple --channels 1") / predicted("") - 1);
    json_t *report = run_json(test_format("table audit %s -p p5en", file));
    const json_t *summary = json_object_get(report, "summary");

    (void)state;
    assert_near(number_of(summary, "decisions"), 1, 0);
    assert_near(number_of(summary, "mean_loss_percent"), want, want * 1e-3);
    json_decref(report);
    assert_refused(test_format("table audit %s -p p5", file), "no row is for p5");
    assert_contains(audit_with_fault("one-channel").out, "ring/simple:1");

    const char *table = table_built("t", "-p p5en -n 16");
    configure_tuner(table, NULL);
    report = run_json(test_format("table audit " PLUGIN " -p p5en -n 16 --against %s", table));
    summary = json_object_get(report, "summary");
    assert_near(number_of(summary, "api"), 7, 0);
    assert_near(number_of(summary, "most_loss_percent"), 0, 0);
    assert_true(number_of(summary, "changed") > 0 && number_of(summary, "call_ns") > 0);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_inputs_give_the_same_bytes),
        cmocka_unit_test(build_reports_its_gain_and_refuses_bad_requests),
        cmocka_unit_test(a_run_with_wrong_values_never_wins),
        cmocka_unit_test(measurements_that_force_nothing_only_warn),
        cmocka_unit_test(a_rule_keeps_its_pair_from_being_left_to_nccl),
        cmocka_unit_test(an_edit_fails_the_check_until_it_is_resealed),
        cmocka_unit_test(an_unsafe_table_is_not_sealed),
        cmocka_unit_test(diff_lists_only_what_differs),
        cmocka_unit_test(diff_compares_tables_of_both_formats),
        cmocka_unit_test(an_exported_table_passes_its_check_when_imported),
        cmocka_unit_test(an_exported_file_never_falls_to_one_channel),
        cmocka_unit_test(import_and_the_other_exports_keep_the_picks),
        cmocka_unit_test(audit_reports_what_would_break_a_job),
        cmocka_unit_test(audit_prices_a_plugin_or_a_file_as_predict_does),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

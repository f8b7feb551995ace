/* A table repeats its baseline, whether that is a vendor's tuner, a file or a plugin. */
#include <string.h>

#include "model/candidate.h"
#include "tests/table/support/built.h"
#include "tests/tuner/support/session.h"

#define NO_OVERRIDES "--margin 100000%%" /* a format */
#define HEADER "platform,nodes,ranks,collective,bytes,algorithm,protocol,channels\n"

static cp_error err;

static void check_repeats(const built *b, const cp_comm *comm, cp_collective collective,
                          uint64_t bytes)
{
    cp_region region = region_in(&b->table, collective, comm->topology.domains,
                                 comm->topology.ranks_per_domain, bytes);

    assert_true(region.baseline);
    assert_true(
        cp_same_candidate(outcome_of_pick(comm, collective, bytes, region.picks[0]).candidate,
                          outcome_of(comm, collective, bytes, CP_PICK_DEFAULT).candidate));
}

static void check_shape(const built *b, int nodes, int per_node, test_rng *rng)
{
    cp_tuner_comm assumed;

    assert_ok(cp_tuner_comm_init(&b->tuning, nodes, per_node, &assumed, &err), &err);
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        const cp_band *band = cp_table_find(&b->table, c, nodes, per_node);

        for (uint64_t power = 1; power < CP_TIB; power *= 2)
            check_repeats(b, &assumed.comm, c, power + test_random(rng) % power);
        for (size_t i = 1; band && i < band->count; i++) {
            check_repeats(b, &assumed.comm, c, b->table.regions[band->first + i].from - 1);
            check_repeats(b, &assumed.comm, c, b->table.regions[band->first + i].from);
        }
    }
}

static void a_vendor_is_repeated_to_the_byte_on_shapes_that_are_not_listed(void **state)
{
    static const char *const platforms[] = {"p5", "p5en", "p6-b200", "p6-b300"};
    static const int node_counts[] = {2, 3, 5, 9, 16, 33, 48, 100, 333, 511, 8192};
    test_rng rng = {3};
    built b;

    (void)state;
    for (size_t p = 0; p < CP_COUNT(platforms); p++) {
        open_built(platforms[p], test_format("-n 16 " NO_OVERRIDES), &b);
        assert_contains(cp_table_baseline(&b.table), "aws-ofi-nccl-");
        for (size_t n = 0; n < CP_COUNT(node_counts); n++)
            for (int per_node = 1; per_node <= 8; per_node++)
                check_shape(&b, node_counts[n], per_node, &rng);
        close_built(&b);
    }
}

static void a_baseline_is_named_or_refused(void **state)
{
    const char *start = "table build -p p5en -n 2 -o - --baseline";
    const char *stock = run_ok(test_format("%s NCCL", start));

    (void)state;
    assert_contains(stock, "\nbaseline: nccl\n");
    assert_null(strstr(stock, "nodes 3\n"));
    assert_contains(run_ok(test_format("%s 1.16.3", start)), "\nbaseline: aws-ofi-nccl-1.16.3\n");
    assert_refused(test_format("%s 0.1", start), "--baseline", "aws-ofi-nccl-1.21.1",
                   "nccl or a file");
    assert_refused(test_format("%s ./absent.csv", start), "absent.csv");
    assert_refused(test_format("%s absent.so", start), "cannot load");
}

static const char *picked(const built *b, int nodes, uint64_t bytes)
{
    return test_format(
        "%s", cp_pick_name(region_in(&b->table, CP_ALLREDUCE, nodes, 8, bytes).picks[0]).text);
}

static void a_decision_in_a_file_holds_half_way_to_the_next(void **state)
{
    const char *rows = HEADER "p5en,16,128,allreduce,4G,ring,simple,2\n"
                              "p5en,4,32,allreduce,1G,ring,ll,64\n"
                              "p5en,4,32,allreduce,4G,tree,ll,0\n"
                              "p5en,4,32,allreduce,4G,tree,ll,0\n";
    built b;

    (void)state;
    open_built("p5en",
               test_format(NO_OVERRIDES " -n 4 --baseline %s", test_write_file("d.csv", rows)), &b);
    assert_string_equal(cp_table_baseline(&b.table), "file d.csv");
    assert_string_equal(picked(&b, 4, CP_GIB / 2), "nccl");
    assert_string_equal(picked(&b, 4, 2 * CP_GIB - 1), "ring/ll");
    assert_string_equal(picked(&b, 4, 2 * CP_GIB), "tree/ll");
    assert_string_equal(picked(&b, 4, 8 * CP_GIB), "nccl");
    assert_string_equal(picked(&b, 3, 4 * CP_GIB), "nccl");
    assert_string_equal(picked(&b, 8, 4 * CP_GIB), "tree/ll");
    assert_string_equal(picked(&b, 9, 4 * CP_GIB), "ring/simple:2");
    assert_string_equal(picked(&b, 17, 4 * CP_GIB), "nccl");
    close_built(&b);

    assert_refused(
        test_format(
            "table build -p p5en -o - --baseline %s",
            test_write_file("d.csv", test_format("%sp5en,4,32,allreduce,1G,tree,ll,0\n", rows))),
        "d.csv", "1 GiB on 4 x 8 ranks is listed as both");
}

static void the_published_decisions_of_aws_are_repeated(void **state)
{
    const char *path = test_shared_path("peers/aws-tuner-1.21.1-choices.csv");
    const char *table =
        table_built("t", test_format("-p p5en " NO_OVERRIDES " -n 2 --baseline %s", path));
    outcome audit = run(test_format(
        "table audit %s -p p5en --against %s --threshold 1%% --format json", path, table));
    json_t *report = json_loads(audit.out, 0, NULL);
    const json_t *summary = json_object_get(report, "summary");

    (void)state;
    assert_true(number_of(summary, "decisions") > 2000);
    assert_near(number_of(summary, "mean_loss_percent"), 0, 0.1);
    json_decref(report);
}

/* Our own plugin serves as the other tuner, with edges that lie on no grid. */
static void a_plugin_is_repeated_to_the_byte(void **state)
{
    (void)state;
    configure_tuner(
        table_with("allreduce per_node 4 nodes 5-100\n0..777 tree/ll\n777..1000003 nccl\n"
                   "1000003..1000004 tree/simple\n1000004..max ring/simple:2\n"),
        NULL);
    const char *text = run_ok("table build -p hgx-h100-4 -n 2 -o - --baseline " PLUGIN);

    assert_contains(text, "\nbaseline: plugin libnccl-tuner-collplan.so\n");
    assert_contains(text, "\nallreduce per_node 4 nodes 5-100\n  0..777 baseline tree/ll\n"
                          "  777..1000003 baseline nccl\n  1000003..1000004 baseline tree/simple\n"
                          "  1000004..max baseline ring/simple:2\n");
    configure_tuner(NULL, NULL);
}

static void a_faulty_plugin_is_no_baseline(void **state)
{
    static const char *const faults[][2] = {{"crash", "crashed"},
                                            {"pat", "enables a pair that NCCL has disabled"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(faults); i++) {
        set_variable("FAULT", faults[i][0]);
        outcome made = run("table build -p p5en -o - --baseline " FAULTY_PLUGIN);

        assert_int_equal(made.status, 1);
        assert_string_equal(made.out, "");
        assert_contains(made.err, faults[i][1]);
    }
}

static void the_report_says_whether_to_deploy(void **state)
{
    const char *start = test_format("table build -p p5en -n 16 -o %s", test_scratch_path("t"));
    const char *idle = run_ok(test_format("%s " NO_OVERRIDES, start));

    (void)state;
    assert_contains(idle, "not worth deploying. It only repeats aws-ofi-nccl-");
    assert_null(strstr(idle, "To load it"));
    assert_contains(run_ok(test_format("%s --format csv " NO_OVERRIDES, start)),
                    ",not_worth_deploying\n");
    const char *ruled = run_ok(test_format("%s --rules no-ll128", start));

    assert_contains(ruled, "for its rules");
    assert_contains(ruled, "To load it, run 'collplan table pack");
    assert_contains(ruled, "--next-tuner");
    assert_contains(run_ok(test_format("%s --format csv --margin 0 --baseline nccl", start)),
                    ",worth_deploying\n");
}

static void an_export_keeps_to_the_listed_node_counts(void **state)
{
    outcome exported =
        run(test_format("table export %s --to nccl-conf", table_built("t", "-p p5en -n 16")));

    (void)state;
    assert_int_equal(exported.status, 0);
    assert_contains(exported.out, ",16,128,-1,-1\n");
    assert_null(strstr(exported.out, ",17,136,-1,-1\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vendor_is_repeated_to_the_byte_on_shapes_that_are_not_listed),
        cmocka_unit_test(a_baseline_is_named_or_refused),
        cmocka_unit_test(a_decision_in_a_file_holds_half_way_to_the_next),
        cmocka_unit_test(the_published_decisions_of_aws_are_repeated),
        cmocka_unit_test(a_plugin_is_repeated_to_the_byte),
        cmocka_unit_test(a_faulty_plugin_is_no_baseline),
        cmocka_unit_test(the_report_says_whether_to_deploy),
        cmocka_unit_test(an_export_keeps_to_the_listed_node_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

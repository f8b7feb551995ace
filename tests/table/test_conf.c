/* Importing the example tuner's rules, against a plain scan of them. */
#include <stdlib.h>
#include <string.h>

#include "model/candidate.h"
#include "policy/table/check.h"
#include "policy/table/import/conf.h"
#include "policy/table/words.h"
#include "tests/cli/support/program.h"

static cp_candidate first_match(const cp_conf *conf, cp_collective collective, int nodes,
                                int per_node, uint64_t bytes)
{
    const cp_band shape = {
        .collective = collective, .per_node = {per_node, per_node}, .nodes = {nodes, nodes}};

    for (const cp_conf_rule *rule = conf->rules; rule < conf->rules + conf->count; rule++)
        if (rule->collective == collective && bytes >= rule->first && bytes <= rule->last &&
            (!rule->nodes || rule->nodes == nodes) &&
            (!rule->ranks || rule->ranks == nodes * per_node) &&
            !cp_pick_impossible(&shape, rule->pick))
            return rule->pick;
    return (cp_candidate){0};
}

static void compare_at(const cp_conf *conf, const cp_table *table, cp_collective collective,
                       int nodes, int per_node)
{
    const cp_band *band = cp_table_find(table, collective, nodes, per_node);

    for (const cp_conf_rule *rule = conf->rules; rule < conf->rules + conf->count; rule++) {
        const uint64_t sizes[] = {rule->first - 1, rule->first, rule->last, rule->last + 1};

        for (size_t i = 0; i < CP_COUNT(sizes); i++)
            assert_true(cp_same_candidate(
                band ? cp_band_region_at(table, band, sizes[i])->picks[0] : (cp_candidate){0},
                first_match(conf, collective, nodes, per_node, sizes[i])));
    }
}

static void compare_with_scan(const char *path, size_t rules)
{
    cp_table table = {0};
    cp_conf conf;
    cp_error err;

    assert_ok(cp_conf_read(&(cp_conf_request){.path = path}, &conf, &err), &err);
    assert_in_range(conf.count, rules, CP_CONF_MAX_RULES);
    assert_ok(cp_conf_to_table(&conf, &table, &err), &err);
    assert_ok(cp_table_check_overlaps(&table, path, NULL, &err), &err);
    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++)
        for (int nodes = 1; nodes <= 9; nodes++)
            for (int per_node = 1; per_node <= 9; per_node++)
                compare_at(&conf, &table, c, nodes, per_node);
    cp_table_free(&table);
    free(conf.rules);
}

static void overlapping_rules_and_wildcards_keep_their_meaning(void **state)
{
    static const char *const pairs[] = {"ring,ll", "ring,simple", "tree,ll128", "tree,simple"};
    test_rng rng = {7};

    (void)state;
    for (int file = 0; file < 8; file++) {
        const char *text = "allgather,5,500,pat,simple,0,-1,-1\n";

        for (int i = 0; i < 12; i++) {
            int first = test_random_int(&rng, 0, 1000);
            int last = first + test_random_int(&rng, 0, 600);
            int nodes = test_random_int(&rng, 1, 4);
            int ranks = nodes * test_random_int(&rng, 1, 8);
            int kind = test_random_int(&rng, 0, 15);

            text = test_format("%sallreduce,%d,%d,%s,%d,%d,%d\n", text, first, last,
                               pairs[kind % 4], i, kind & 4 ? -1 : nodes, kind & 8 ? -1 : ranks);
        }
        compare_with_scan(test_write_file("rules.conf", text), 13);
    }
}

static void published_files_keep_their_meaning(void **state)
{
    (void)state;
    compare_with_scan(test_shared_path("samples/tuner-conf/a100.conf"), 3);
    compare_with_scan(test_shared_path("samples/tuner-conf/rccl.conf"), 100);
}

static void what_the_example_tuner_would_misread_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"allreduse,0,9,ring,ll,1,2,16", "c:2: collective: unknown collective 'allreduse'"},
        {"allreduce,0,9,rng,ll,1,2,16", "c:2: algorithm"},
        {"allreduce,0,9,ring,ll12,1,2,16", "c:2: protocol"},
        {"allreduce,0,4M,ring,ll,1,2,16", "c:2: max_bytes: expected a whole number"},
        {"allreduce,0,99999999999999999999,ring,ll,1,2,16", "c:2: max_bytes"},
        {"allreduce,9,0,ring,ll,1,2,16", "below min_bytes"},
        {"allreduce,0,9,ring,ll,999,2,16", "c:2: channels"},
        {"allreduce,0,9,ring,ll,1,0,16", "c:2: nNodes"},
        {"allreduce,0,9,ring,ll,1,3,16", "got 16 on 3 nodes"},
        {"allreduce,0,9,ring,ll,1,2", "got 7"},
        {"allreduce,0,9,ring,ll,1,2,16,-1,1", "c:2: regBuff"},
        {"allgather,0,9,tree,ll,1,2,16", "does not implement"},
        {"", "at least one rule"},
    };
    cp_conf conf;
    cp_error err;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *path = test_write_file("c", test_format("# rules\n%s\n", cases[i][0]));

        assert_int_equal(cp_conf_read(&(cp_conf_request){.path = path}, &conf, &err), CP_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

static void rules_that_a_table_cannot_hold_are_skipped_and_listed(void **state)
{
    const char *path =
        test_write_file("tuner-regbuff.conf", "allreduce,0,65536,tree,simple,2,1,-1,-1,1\n"
                                              "allgather,0,1048576,ring,simple,4,2,-1\n"
                                              "reduce,0,9,ring,ll,1,3,16\n"
                                              "reduce,0,9,ring,ll,1,2,16,4\n");
    const char *start = test_format("table import %s -o -", path);
    outcome skipped = run(test_format("%s --skip-unsupported", start));

    (void)state;
    assert_refused(start, "tuner-regbuff.conf:1: regBuff", "--skip-unsupported");
    assert_int_equal(skipped.status, 0);
    assert_int_equal(count_lines(skipped.err), 3);
    assert_contains(skipped.err, "conf:1: skipped: regBuff");
    assert_contains(skipped.err, "conf:3: skipped: expected the same");
    assert_contains(skipped.err, "conf:4: skipped: numPipeOps");
    assert_contains(skipped.out,
                    "nodes 2\n  0..1048577 ring/simple:4\n  1048577..max baseline nccl\n");
    assert_null(strstr(skipped.out, "reduce"));

    /* A slip is still an error, and so is a file of which nothing is left. */
    test_write_file("tuner-regbuff.conf", "allreduce,0,4M,tree,simple,2,1,-1,-1,1\n");
    assert_refused(test_format("%s --skip-unsupported", start), "max_bytes");
    test_write_file("tuner-regbuff.conf", "allreduce,0,9,tree,simple,2,1,-1,-1,1\n");
    assert_int_equal(run(test_format("%s --skip-unsupported", start)).status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_rules_and_wildcards_keep_their_meaning),
        cmocka_unit_test(published_files_keep_their_meaning),
        cmocka_unit_test(what_the_example_tuner_would_misread_is_refused),
        cmocka_unit_test(rules_that_a_table_cannot_hold_are_skipped_and_listed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What-if questions, asked of the library. */
#include "policy/whatif/caps.h"
#include "policy/whatif/compare.h"
#include "policy/whatif/question.h"
#include "policy/whatif/sensitivity.h"
#include "tests/support/support.h"

static cp_error err;
static cp_platform *platforms[CP_SCENARIO_COUNT];
static cp_whatif question;
static const char *heard;

static void record_warning(void *context, const char *message)
{
    (void)context;
    heard = test_format("%s%s\n", heard, message);
}

static const cp_warnings warnings = {record_warning, NULL};

static int forget(void **state)
{
    (void)state;
    cp_whatif_free(&question);
    for (int which = 0; which < CP_SCENARIO_COUNT; which++) {
        cp_platform_free(platforms[which]);
        platforms[which] = NULL;
    }
    return 0;
}

/* Compares four nodes of p5en with another platform, which has one change unless that is NULL. */
static void ask(const char *against, const char *change)
{
    forget(NULL);
    heard = "";
    question = (cp_whatif){.compares = true};
    for (int which = 0; which < CP_SCENARIO_COUNT; which++) {
        const cp_overrides changes = {&change, which == CP_AFTER && change, "changes="};

        assert_ok(cp_platform_open(which == CP_AFTER ? against : "p5en", changes, cp_model_schema(),
                                   &platforms[which], &err),
                  &err);
        question.scenarios[which] = (cp_scenario){.platform = platforms[which],
                                                  .shape = {4, 0, 1},
                                                  .query = cp_query_best(CP_ALLREDUCE, 1)};
    }
}

static void messages_use_the_callers_name_for_changes(void **state)
{
    cp_goal goals[CP_VARIED_FIGURES];
    cp_comm comms[CP_SCENARIO_COUNT];
    size_t count = 0;

    (void)state;
    ask("p6e-gb200", NULL);
    cp_whatif_time_collective(&question, CP_ALLREDUCE, CP_MIB);
    assert_int_equal(cp_goals_find(&question.scenarios[CP_AFTER], question.subjects,
                                   "scale_up.between_nodes", 10, false, goals, &count, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message, "give one with changes=");

    for (int which = 0; which < CP_SCENARIO_COUNT; which++)
        assert_ok(cp_scenario_comm(&question.scenarios[which], &comms[which], &err), &err);
    cp_whatif_warn_of_differences(&question, comms, &warnings);
    assert_contains(heard, "32 ranks against 16");
    assert_contains(heard, "changes= compares the hardware alone");

    /* An axis is no such change, so its message starts with its key. */
    assert_int_equal(cp_whatif_add_axis(&question, "network.nics=8,many", &err), CP_ERR_INPUT);
    assert_memory_equal(err.message, "network.nics: ", 14);
}

static void count_point(void *context, const cp_sweep_point *point)
{
    ((int *)context)[point->refusal != NULL]++;
}

static void a_sweep_visits_every_point_before_it_fails(void **state)
{
    int points[2] = {0, 0};

    (void)state;
    ask("p5en", NULL);
    assert_ok(cp_whatif_add_axis(&question, "nodes=2,3,4", &err), &err);
    assert_int_equal(question.scenarios[CP_BEFORE].shape.nodes, 2);
    assert_int_equal(cp_whatif_add_axis(&question, "nodes=8", &err), CP_ERR_INPUT);
    assert_contains(err.message, "swept twice");

    /* 16 ranks do not spread over 3 nodes, at any of the three usual sizes. */
    question.scenarios[CP_AFTER].shape.ranks = 16;
    cp_whatif_time_collective(&question, CP_ALLREDUCE, 0);
    assert_int_equal(cp_whatif_sweep(&question, count_point, points, &err), CP_ERR_INPUT);
    assert_int_equal(points[0], 6);
    assert_int_equal(points[1], 3);
    assert_contains(err.message, "no answer at 3 points");
}

static void a_workload_keeps_its_accelerators(void **state)
{
    static cp_whatif_job job;
    cp_workload workload = {0};

    (void)state;
    ask("gb200-nvl72", "accelerator.memory=1GiB");
    assert_ok(cp_workload_read("tp8-decode", NULL, &workload, &err), &err);
    cp_whatif_time_workload(&question, &workload, 1);
    assert_ok(cp_whatif_time_job(&question, &warnings, &job, &err), &err);
    /* 4 nodes of 8 become 8 nodes of 4. An eighth of 70 billion weights needs far over 1 GiB. */
    assert_int_equal(job.calls[CP_AFTER].accelerators, 32);
    assert_contains(heard, "but gb200-nvl72 has 1 GiB");
    cp_workload_step_free(&job.calls[CP_BEFORE]);
    cp_workload_step_free(&job.calls[CP_AFTER]);
    cp_workload_free(&workload);
}

static void nics_beyond_their_pcie_link_are_capped(void **state)
{
    const char *change = "network.bandwidth=800Gb/s";

    (void)state;
    ask("p5en", change);
    assert_int_equal(cp_caps_warn(&platforms[CP_BEFORE]->hardware, &warnings), 0);
    /* Each GPU has two NICs of 100 GB/s, behind one PCIe 5 link. */
    assert_int_equal(cp_caps_warn(&platforms[CP_AFTER]->hardware, &warnings), 1);
    assert_contains(heard, "200 GB/s, is capped at");
    assert_string_equal(cp_cap_on_changes(&platforms[CP_AFTER]->hardware, &change, 1),
                        "host.pcie_bandwidth");
}

static void a_comparison_lists_each_winning_pair_once(void **state)
{
    static cp_comparison c;

    (void)state;
    ask("p5en", "network.bandwidth=100Gb/s");
    assert_ok(
        cp_query_choose("ring", "simple", CP_PICK_BEST, &question.scenarios[CP_BEFORE].query, &err),
        &err);
    assert_ok(
        cp_query_choose("tree", "ll", CP_PICK_BEST, &question.scenarios[CP_AFTER].query, &err),
        &err);
    assert_ok(cp_compare(question.scenarios, CP_ALLREDUCE, CP_KIB, CP_MIB, 4, &c, &err), &err);
    require(c.pair_count == 2);
    assert_string_equal(c.pairs[0].pair.algorithm->name, "ring");
    assert_int_equal(c.pairs[0].spans[CP_BEFORE].min_bytes, CP_KIB);
    assert_int_equal(c.pairs[0].spans[CP_BEFORE].max_bytes, CP_MIB);
    assert_int_equal(c.pairs[0].spans[CP_AFTER].max_bytes, 0);
    assert_int_equal(c.pairs[1].spans[CP_AFTER].max_bytes, CP_MIB);
    /* The sizes are 1, 4, 16, 64, 256 and 1024 KiB, and changed hardware was never fitted. */
    assert_int_equal(c.confidence[CP_AFTER].sizes[CP_BASIS_DATASHEET], 6);

    cp_prediction prediction;
    cp_query query = cp_query_best(CP_ALLGATHER, CP_MIB);

    assert_true(cp_predict_pair(&c.comms[CP_BEFORE], &query, c.pairs[0].pair, &prediction));
    assert_true(cp_same_pair(prediction.candidate, c.pairs[0].pair));
    assert_false(cp_predict_pair(&c.comms[CP_BEFORE], &query, c.pairs[1].pair, &prediction));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_use_the_callers_name_for_changes),
        cmocka_unit_test(a_sweep_visits_every_point_before_it_fails),
        cmocka_unit_test(a_workload_keeps_its_accelerators),
        cmocka_unit_test(nics_beyond_their_pcie_link_are_capped),
        cmocka_unit_test(a_comparison_lists_each_winning_pair_once),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}

/* What the commands say of switch tiers. */
#include <string.h>

#include "tests/cli/support/program.h"

#define ALLTOALL "-p dgx-h100 -n 2 -c alltoall -s 1G"
#define OVERSUBSCRIBED " --set network.oversubscription=2"
#define DIFFERENT_LEAVES "assumes that the nodes are under different leaves"

static double predicted(const char *arguments)
{
    json_t *rows = run_json(test_format("predict %s", arguments));
    double us = number_of(json_array_get(rows, 0), "predicted_us");

    json_decref(rows);
    return us;
}

static void every_command_says_what_oversubscription_alone_assumes(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "predict " ALLTOALL OVERSUBSCRIBED,
        "simulate " ALLTOALL OVERSUBSCRIBED,
        "plan -p dgx-h100 -n 2" OVERSUBSCRIBED,
        "plan -p trn2 -n 2" OVERSUBSCRIBED,
        "whatif " ALLTOALL " --sweep network.oversubscription=1,2",
        "whatif " ALLTOALL " --sensitivity",
    };

    for (size_t i = 0; i < CP_COUNT(commands); i++) {
        assert_contains(run(commands[i]).out, DIFFERENT_LEAVES);
        assert_contains(run(test_format("%s --format csv", commands[i])).out, DIFFERENT_LEAVES);
    }
    assert_contains(run("whatif " ALLTOALL OVERSUBSCRIBED).out, DIFFERENT_LEAVES);
    assert_contains(run("whatif " ALLTOALL OVERSUBSCRIBED " --format csv").err, DIFFERENT_LEAVES);
    assert_null(strstr(run_ok("predict " ALLTOALL), "assumes"));
}

static void each_row_of_a_batch_has_its_own_note(void **state)
{
    (void)state;
    outcome batch =
        run_with_input("predict --batch - --set network.nodes_per_leaf=4" OVERSUBSCRIBED,
                       "platform,nodes,ranks,collective,bytes\n"
                       "p5en,8,64,alltoall,1M\np5en,4,32,alltoall,1M\n"
                       "p5en,1,8,alltoall,1M\n");

    assert_contains(line_of(batch.out, 1), ",datasheet,");
    assert_contains(line_of(batch.out, 1), "assumes that the ranks fill one leaf after");
    assert_contains(line_of(batch.out, 2), "assumes that the nodes share one leaf");
    assert_null(strstr(line_of(batch.out, 3), "assumes"));
}

static void nodes_under_one_leaf_pay_nothing(void **state)
{
    (void)state;
    double free_us = predicted(ALLTOALL);

    assert_near(predicted(ALLTOALL OVERSUBSCRIBED) / free_us, 2, 0.1);
    assert_near(predicted(ALLTOALL OVERSUBSCRIBED " --set network.nodes_per_leaf=2"), free_us, 0);
}

static double step_us(const char *call, const char *changes)
{
    const char *path = test_write_file(
        "groups.yaml",
        test_format("format: 1\ncollectives:\n- {collective: alltoall, size: 1G, %s}\n", call));
    outcome swept = run(test_format("whatif -p dgx-h100 -n 32 --workload %s --format json "
                                    "--set network.bandwidth=1GB/s %s",
                                    path, changes));
    json_t *rows = json_loads(swept.out, 0, NULL);
    double us = number_of(json_array_get(rows, 0), "time_us");

    json_decref(rows);
    return us;
}

static void a_workloads_groups_share_the_uplinks(void **state)
{
    (void)state;
    const char *flat = "--sweep network.oversubscription=1";
    const char *tiered = "--set network.nodes_per_leaf=8 --sweep network.oversubscription=4";

    /* Eight neighbouring nodes share a leaf. Of eight that are four apart, two do: they send to 6
     * of their 7 others, through a quarter of uplinks that carry two adapters. */
    assert_near(step_us("ranks: 64", tiered) / step_us("ranks: 64", flat), 1, 1e-9);
    assert_near(step_us("stride: 32", tiered) / step_us("stride: 32", flat), 2 * 6.0 / 7 / 0.5,
                0.05);
}

static void platforms_show_has_the_tiers(void **state)
{
    (void)state;
    json_t *shown =
        run_json("platforms show dgx-h100 --set network.nodes_per_leaf=4" OVERSUBSCRIBED);
    const json_t *sixteen = json_array_get(json_object_get(shown, "communicators"), 2);

    /* A node has 400 GB/s. Four of 16 send 12/15 of that out, through two nodes' rate. */
    assert_near(number_of(sixteen, "network_gb_per_s"), 400, 1e-6);
    assert_near(number_of(sixteen, "alltoall_network_gb_per_s"), 400 * 2 / (4 * 12.0 / 15), 1e-6);
    json_decref(shown);
}

static void a_table_overrides_nothing_across_unmeasured_tiers(void **state)
{
    (void)state;
    outcome built = run(test_format("table build -p p5en -n 16 -o %s "
                                    "--set network.nodes_per_leaf=4" OVERSUBSCRIBED,
                                    test_write_file("tiers.table", "")));

    assert_int_equal(built.status, 0);
    assert_contains(built.out, "only repeats");
}

static void impossible_tiers_are_refused(void **state)
{
    (void)state;
    assert_refused("predict " ALLTOALL " --set network.nodes_per_leaf=0", "nodes_per_leaf", "1 to");
    assert_refused("predict " ALLTOALL " --set network.placement=random", "placement", "scattered");
    assert_refused("plan -p gb200-nvl72 -n 2 --set network.nodes_per_leaf=32", "scale_up.nodes");
    assert_refused("plan -p trn2 -n 2 --set network.rail_only=true", "runtime.kind");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_says_what_oversubscription_alone_assumes),
        cmocka_unit_test(each_row_of_a_batch_has_its_own_note),
        cmocka_unit_test(nodes_under_one_leaf_pay_nothing),
        cmocka_unit_test(a_workloads_groups_share_the_uplinks),
        cmocka_unit_test(platforms_show_has_the_tiers),
        cmocka_unit_test(a_table_overrides_nothing_across_unmeasured_tiers),
        cmocka_unit_test(impossible_tiers_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

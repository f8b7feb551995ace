/* Reading a tuner's decisions, and judging them. */
#include <math.h>
#include <stdlib.h>

#include "policy/audit/audit.h"
#include "tests/support/support.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,protocol,bytes,profile\n"

static cp_error err;
static cp_platform *platform;
static cp_tuning tuning;
static cp_plugin_decisions decisions;

static int set_up(void **state)
{
    (void)state;
    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_tuning_init(platform, NULL, NULL, &tuning, &err), &err);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    free(decisions.items);
    cp_platform_free(platform);
    return 0;
}

static cp_status read_rows(const char *rows)
{
    decisions.count = 0;
    return cp_decisions_read(test_write_file("d.csv", test_format(HEADER "%s", rows)), &tuning,
                             false, &(const cp_warnings){0}, &decisions, &err);
}

static void a_profile_must_be_one_of_the_platform(void **state)
{
    (void)state;
    assert_ok(read_rows("p5en,16,128,allreduce,ring,ll,1M,2025.0\n"
                        "p5,16,128,allreduce,ring,ll,1M,2205\n"),
              &err);
    assert_int_equal(decisions.count, 1);
    assert_int_equal(decisions.items[0].per_node, 8);
    assert_string_equal(tuning.profile->name, "2025");
    assert_int_equal(read_rows("p5en,16,128,allreduce,ring,ll,1M,2205\n"), CP_ERR_INPUT);
    assert_contains(err.message, "d.csv:2: ");
    assert_contains(err.message, "2205");
}

static void neighbours_merge_and_faults_come_first(void **state)
{
    /* Against an empty table, our pick is NCCL's own. */
    static const cp_table empty;
    const cp_audit_request request = {&tuning, &decisions, &empty, CP_AUDIT_THRESHOLD};
    cp_audit audit;

    (void)state;
    assert_ok(read_rows("p5en,16,128,allgather,nccl,,1M,\n"
                        "p5en,16,128,allgather,ring,ll,8G,\n"
                        "p5en,16,128,allgather,ring,ll,16G,\n"
                        "p5en,16,128,allreduce,collnet_chain,simple,1M,\n"),
              &err);
    assert_ok(cp_audit_decisions(&request, &audit, &err), &err);
    assert_int_equal(audit.count, 2);
    assert_int_equal(audit.faults, 1);
    assert_int_equal(audit.slower, 2);
    assert_int_equal(audit.faster, 0);

    /* EFA cannot reduce, so CollNet cannot run. */
    assert_ptr_equal(audit.ranges[0].first, &decisions.items[3]);
    assert_true(isnan(audit.ranges[0].loss));
    assert_int_equal(cp_audit_require_safe(&audit, &err), CP_ERR_FAILED);

    /* Half of what LL sends is flags, so large messages take about twice as long or more. The mean
     * is over those two losses and the 0 of NCCL's own pick. */
    assert_ptr_equal(audit.ranges[1].first, &decisions.items[1]);
    assert_ptr_equal(audit.ranges[1].last, &decisions.items[2]);
    assert_true(audit.ranges[1].loss > 0.8);
    assert_near(audit.most_loss, audit.ranges[1].loss, 0);
    assert_true(audit.mean_loss > audit.most_loss / 2 &&
                audit.mean_loss <= audit.most_loss * 2 / 3);
    free(audit.ranges);
}

static void a_plugin_is_told_by_its_name_or_its_first_bytes(void **state)
{
    (void)state;
    assert_true(cp_is_plugin_file("libtuner.so"));
    assert_true(cp_is_plugin_file("lib/libtuner.so.1.2"));
    assert_true(cp_is_plugin_file(test_write_file("tuner", "\177ELF")));
    assert_false(cp_is_plugin_file(test_write_file("rows", HEADER)));
    assert_false(cp_is_plugin_file("a.so/rows.csv"));
    assert_false(cp_is_plugin_file("-"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profile_must_be_one_of_the_platform),
        cmocka_unit_test(neighbours_merge_and_faults_come_first),
        cmocka_unit_test(a_plugin_is_told_by_its_name_or_its_first_bytes),
    };

    return cmocka_run_group_tests(tests, set_up, tear_down);
}

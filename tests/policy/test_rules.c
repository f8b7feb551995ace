#include <string.h>

#include "base/units.h"
#include "policy/plan/ranges.h"
#include "policy/rules.h"
#include "tests/support/support.h"

static cp_error err;
static cp_platform *platform;
static cp_comm comm; /* 16 nodes of p5en */
static cp_rules *rules;
static cp_policy policy;
static cp_filter filter;

static int set_up(void **state)
{
    const cp_profile *profile = NULL;

    (void)state;
    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_platform_profile(platform, NULL, &profile, &err), &err);
    assert_ok(cp_comm_init(platform, profile, (cp_shape){16, 0, 1}, "2.28.9", &comm, &err), &err);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    cp_rules_free(rules);
    cp_platform_free(platform);
    return 0;
}

/* A file with a rule for each body, named r1, r2 and r3. */
static const char *file_of(const char *const bodies[3])
{
    const char *text = "format: 1\nrules:\n";

    for (int i = 0; i < 3 && bodies[i]; i++)
        text =
            test_format("%s- {name: r%d, reason: why, source: me, %s}\n", text, i + 1, bodies[i]);
    return test_write_file("rules.yaml", text);
}

#define FILE_OF(...) file_of((const char *[3]){__VA_ARGS__})

static void use(const char *list)
{
    cp_rules_free(rules);
    rules = NULL;
    assert_ok(cp_rules_load(list, &rules, &err), &err);
    policy = (cp_policy){.rules = rules};
    filter = cp_policy_filter(&policy);
}

/* "tree/ll", or the error. */
static const char *choice(cp_collective collective, uint64_t bytes)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_candidate candidate;
    double us = 0;

    query.filter = &filter;
    if (cp_choose(&comm, &query, &candidate, &us, &err) != CP_OK)
        return err.message;
    return test_format("%s/%s", candidate.algorithm->name, cp_protocol_name(candidate.protocol));
}

static bool fires(const char *conditions, cp_job job)
{
    cp_situation situation = cp_situation_of(&comm, CP_ALLREDUCE, CP_MIB);
    cp_ruling ruling;

    use(test_format("none,%s", FILE_OF(test_format("%s, exclude: ring", conditions))));
    policy.job = job;
    assert_ok(cp_policy_rule(&policy, &situation, &ruling, &err), &err);
    return ruling.count == 1;
}

static void conditions_test_each_fact(void **state)
{
    static const struct {
        const char *key, *holds, *fails;
    } cases[] = {
        {"sm", "[90, 103]", "100.."},
        {"nodes", "16..16", "..15"},
        {"ranks", "128", "129.."},
        {"ranks_per_node", "2 .. 8", "1..7"},
        {"size", "..1M", "1048577.."},
        {"size", "..<1025K", "..<1M"},
        {"collective", "AllReduce", "[allgather, reduce]"},
        {"nccl_version", "..2.28", "2.28.10.."},
        {"scale_up.kind", "nvswitch", "pcie"},
        {"scale_up.reduces", "true", "false"},
        {"network.kind", "efa", "roce"},
        {"network.ordered", "true", "false"},
        {"network.gpudirect", "true", "false"},
        {"network.reduces", "false", "true"},
        {"host.cpu", "intel", "arm"},
        {"framework", "vllm", "sglang"},
        {"framework_version", "0.20", "0.21..1"},
        {"dtype", "bfloat16", "fp16"},
        {"trait", "[graph, refit]", "graph"},
    };
    cp_job job = {0};

    (void)state;
    assert_ok(cp_job_set_framework(&job, "vLLM-0.20.1rc3", &err), &err);
    assert_ok(cp_job_set_dtype(&job, "bf16", &err), &err);
    assert_ok(cp_job_add_traits(&job, "fused,refit", &err), &err);
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        if (!fires(test_format("when: {%s: %s}", cases[i].key, cases[i].holds), job) ||
            fires(test_format("when: {%s: %s}", cases[i].key, cases[i].fails), job))
            test_fail("%s", cases[i].key);
    assert_false(fires("when: {sm: 90, nodes: 2}", job));
    assert_false(fires("when: {sm: 90}, unless: {nodes: 16}", job));
    job.sm = 103;
    assert_true(fires("when: {sm: 103}", job));
    assert_false(fires("when: {sm: 90}", job));
}

static void nothing_holds_of_the_unknown(void **state)
{
    (void)state;
    assert_false(fires("when: {framework_version: ..0.19}", (cp_job){0}));
    assert_true(fires("unless: {framework_version: ..0.19}", (cp_job){0}));
}

static void exclusions_and_pins_narrow_the_choice(void **state)
{
    (void)state;
    use(FILE_OF("exclude: [tree, nvls_tree, ll, ring/simple]"));
    assert_string_equal(choice(CP_ALLREDUCE, 8), "ring/ll128");
    use(FILE_OF("pin: ring", "pin: simple"));
    assert_string_equal(choice(CP_ALLREDUCE, 8), "ring/simple");
    use(FILE_OF("pin: ring", "pin: tree/simple, overrides: r1, when: {size: ..1K}"));
    assert_string_equal(choice(CP_ALLREDUCE, CP_KIB), "tree/simple");
    assert_contains(choice(CP_ALLREDUCE, CP_KIB + 1), "ring/");
}

static void impossible_rules_say_why(void **state)
{
    (void)state;
    use(FILE_OF("pin: pat"));
    assert_contains(choice(CP_ALLGATHER, 8),
                    "rules.yaml:3) pins pat, which cannot run here: needs one rank per node");
    assert_contains(choice(CP_ALLREDUCE, 8), "does not implement this collective");
    use(FILE_OF("pin: ring", "pin: tree"));
    assert_contains(choice(CP_ALLREDUCE, 8), "rules conflict: r1 (");
    assert_contains(err.message, "but r2 (");
    use(FILE_OF("pin: ring/ll", "exclude: ll"));
    assert_contains(choice(CP_ALLREDUCE, 8), "says 'exclude ll'");
    use(FILE_OF("exclude: ring"));
    assert_contains(choice(CP_BROADCAST, 8), "rules exclude all that can run this broadcast");
    use(FILE_OF("exclude: ring, fallback: ring", "exclude: ring"));
    assert_contains(choice(CP_BROADCAST, 8), "rules conflict");
}

static void fp8_keeps_ring_as_a_last_resort(void **state)
{
    (void)state;
    use(NULL);
    assert_ok(cp_job_set_dtype(&policy.job, "fp8", &err), &err);
    assert_int_equal(strncmp(choice(CP_ALLREDUCE, 16 * CP_GIB), "tree/", 5), 0);
    assert_int_equal(strncmp(choice(CP_REDUCE, CP_GIB), "ring/", 5), 0);
}

static void default_rules_are_silent_about_an_unknown_job(void **state)
{
    (void)state;
    use(NULL);
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        cp_situation situation = cp_situation_of(&comm, c, CP_MIB);
        cp_ruling ruling;

        assert_ok(cp_policy_rule(&policy, &situation, &ruling, &err), &err);
        assert_int_equal(ruling.count, 0);
    }
}

static void ranges_find_a_narrow_rule_to_the_byte(void **state)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    cp_ranges ranges;
    int found = 0;

    (void)state;
    use(FILE_OF("when: {size: 5000..5003}, pin: ring/simple"));
    query.filter = &filter;
    assert_ok(cp_ranges_find(&comm, &query, 1, 64 * CP_KIB, &ranges, &err), &err);
    for (size_t i = 0; i < ranges.count; i++)
        found += ranges.items[i].min_bytes == 5000 && ranges.items[i].max_bytes == 5003;
    assert_int_equal(found, 1);
    cp_ranges_free(&ranges);
}

static void shipped_sets_load_alone_and_together(void **state)
{
    const char *all = "";

    (void)state;
    for (size_t i = 0; cp_rules_shipped(i); i++) {
        use(test_format("none,%s", cp_rules_shipped(i)));
        all = test_format("%s,%s", all, cp_rules_shipped(i));
    }
    use(all);
    assert_contains(cp_rules_names(rules), "default,");
    use("no-ll128,none,no-ll128");
    assert_string_equal(cp_rules_names(rules), "none,no-ll128");
    assert_string_equal(cp_rules_at(rules, 0)->name, "no-ll128");
    assert_null(cp_rules_at(rules, 1));
}

static void bad_rules_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"exclude: rnig", "'ring'"},
        {"exclude: ring/ll256", "protocol"},
        {"exlude: ring", "'exclude'"},
        {"exclude: []", "expected 1 to 16 items"},
        {"pin: [ring, tree]", "pin"},
        {"when: {sm: 90}", "expected exclude, pin"},
        {"when: {}, pin: ring", "expected a condition"},
        {"exclude: , pin: ring", "exclude: expected a value"},
        {"for: , pin: ring", "found nothing"},
        {"when: ~, pin: ring", "expected a condition"},
        {"when: {sm: ~}, pin: ring", "when.sm: expected a value"},
        {"when: {sm: 10.3}, pin: ring", "such as 90 or 103"},
        {"when: {ranks: '>8'}, pin: ring", "LOW..HIGH"},
        {"when: {ranks: 8..2}, pin: ring", "rises"},
        {"when: {nccl_version: 2.x}, pin: ring", "expected a version"},
        {"when: {tokens: 1}, pin: ring", "never known"},
        {"when: {dtype: fp9}, pin: ring", "fp9"},
        {"for: tactic, pin: ring", "tactic"},
        {"pin: oneshot", "algorithm"},
        {"forbid: symmetric_window", "for: tactic"},
        {"overrides: r1", "earlier rule"},
        {"overrides: trtllm-cache-miss", "for: tactic"},
    };
    cp_rules *unused = NULL;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        assert_int_equal(cp_rules_load(FILE_OF(cases[i][0]), &unused, &err), CP_ERR_INPUT);
        assert_contains(err.message, "rules.yaml:3: ");
        assert_contains(err.message, cases[i][1]);
    }
    assert_int_equal(cp_rules_load("sm103-no-symetric", &unused, &err), CP_ERR_INPUT);
    assert_contains(err.message, "sm103-no-symmetric");
    assert_null(unused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_test_each_fact),
        cmocka_unit_test(nothing_holds_of_the_unknown),
        cmocka_unit_test(exclusions_and_pins_narrow_the_choice),
        cmocka_unit_test(impossible_rules_say_why),
        cmocka_unit_test(fp8_keeps_ring_as_a_last_resort),
        cmocka_unit_test(default_rules_are_silent_about_an_unknown_job),
        cmocka_unit_test(ranges_find_a_narrow_rule_to_the_byte),
        cmocka_unit_test(shipped_sets_load_alone_and_together),
        cmocka_unit_test(bad_rules_are_refused),
    };

    return cmocka_run_group_tests(tests, set_up, tear_down);
}

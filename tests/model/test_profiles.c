/* The shipped profiles keep to the rules against overfitting. */
#include "hwdb/shared_values.h"
#include "model/parameters.h"
#include "tests/model/cluster.h"

static void a_profile_frees_one_parameter_for_ten_rows_at_most(void **state)
{
    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        const cp_platform *platform = LOAD(cp_platform_builtin(i));

        for (size_t p = 0; p < platform->profile_count; p++) {
            int freed = 0;

            for (size_t j = 0; j < cp_model_schema()->count; j++)
                freed += platform->profiles[p].fitted[j] ? 1 : 0;
            if (freed * 10 > platform->profiles[p].rows)
                test_fail("%s:%s frees %d", platform->name, platform->profiles[p].name, freed);
        }
    }
}

static void every_parameter_is_documented_and_starts_within_its_bounds(void **state)
{
    (void)state;
    const cp_profile_schema *schema = cp_model_schema();

    for (const cp_parameter *p = schema->parameters; p < schema->parameters + schema->count; p++)
        require(p->name && p->help && 0 < p->min && p->min <= p->initial && p->initial <= p->max);
}

static void p5en_defaults_to_2026_which_has_the_nvls_tree_of_2025(void **state)
{
    (void)state;
    const cp_platform *p5en = LOAD("p5en");
    const cp_profile *usual = NULL;
    const cp_profile *older = NULL;
    cp_error err;

    assert_ok(cp_platform_profile(p5en, NULL, &usual, &err), &err);
    assert_ok(cp_platform_profile(p5en, "2025", &older, &err), &err);
    assert_string_equal(usual->name, "2026");
    assert_near(usual->values[CP_NVLS_TREE_LATENCY], older->values[CP_NVLS_TREE_LATENCY], 0);
    assert_near(usual->values[CP_NVLS_TREE_RATE], older->values[CP_NVLS_TREE_RATE], 0);
}

/* What no software changes is the same wherever the hardware that owns it is. */
static void platforms_share_what_belongs_to_their_gpu_or_network(void **state)
{
    (void)state;
    const cp_profile_schema *schema = cp_model_schema();
    double shared[CP_MAX_PARAMETERS];
    cp_error err;

    for (size_t i = 0; cp_platform_builtin(i); i++) {
        const cp_platform *platform = LOAD(cp_platform_builtin(i));

        assert_ok(cp_shared_values(&platform->hardware, schema, shared, &err), &err);
        for (const cp_profile *p = platform->profiles;
             p < platform->profiles + platform->profile_count; p++)
            for (size_t j = 0; j < schema->count && p->published; j++)
                if (schema->parameters[j].owner != CP_OF_PROFILE && !schema->parameters[j].varies &&
                    p->values[j] != shared[j])
                    test_fail("%s:%s has its own %s", platform->name, p->name,
                              schema->parameters[j].name);
    }
}

static void the_best_pick_searches_the_channels_of_pat(void **state)
{
    (void)state;
    const cp_comm comm = comm_with(LOAD("p5"), (cp_shape){18, 18, 8}, NULL);
    const double best = answer(comm, cp_query_best(CP_REDUCESCATTER, 8047073)).cost.us;
    cp_query pat = query_for(CP_REDUCESCATTER, 8047073, "pat", "simple");

    for (pat.channels = 1; pat.channels <= 4; pat.channels *= 2)
        assert_true(best <= answer(comm, pat).cost.us);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profile_frees_one_parameter_for_ten_rows_at_most),
        cmocka_unit_test(every_parameter_is_documented_and_starts_within_its_bounds),
        cmocka_unit_test(p5en_defaults_to_2026_which_has_the_nvls_tree_of_2025),
        cmocka_unit_test(platforms_share_what_belongs_to_their_gpu_or_network),
        cmocka_unit_test(the_best_pick_searches_the_channels_of_pat),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

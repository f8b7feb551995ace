/* A stored calibration keeps its meaning when the model gains terms or the shared values move. */
#include "model/parameters.h"
#include "model/row.h"
#include "tests/model/cluster.h"

static const cp_profile *default_of(const cp_platform *platform)
{
    return &platform->profiles[platform->default_profile];
}

static void model_1_has_no_later_term_and_shares_nothing(void **state)
{
    (void)state;
    const cp_profile_schema *schema = cp_model_schema();
    const cp_profile *profile = default_of(LOAD(test_source_path("tests/compat/v1/platform.yaml")));

    for (size_t i = 0; i < schema->count; i++) {
        assert_false(profile->shared[i]);
        if (schema->parameters[i].since > 1)
            assert_near(profile->values[i], 0, 0);
    }
}

static cp_basis basis_of_tree(const cp_platform *platform, const char *settings)
{
    const cp_measurement row = {.nodes = 2,
                                .ranks = 16,
                                .groups = 1,
                                .collective = CP_ALLREDUCE,
                                .algorithm = "tree",
                                .protocol = "ll",
                                .bytes = CP_MIB,
                                .library = "",
                                .profile = "",
                                .settings = settings};
    cp_question question;
    cp_error err;

    assert_ok(cp_row_resolve(&(cp_row_context){.platform = platform}, &row, &question, &err), &err);
    return answer(question.comm, question.query).basis;
}

/* The second line of its coverage has the digest of graph=1. */
static void model_2_keeps_its_values_and_the_settings_that_it_covers(void **state)
{
    (void)state;
    const cp_platform *platform = LOAD(test_source_path("tests/compat/v2/calibration.yaml"));
    const cp_profile *profile = default_of(platform);

    assert_string_equal(profile->vendor_tuner, "1.21.1");
    assert_true(profile->published && profile->coverage[0].unforced);
    assert_near(profile->skew, 0.25, 1e-12);
    assert_near(profile->values[CP_LAUNCH_GRAPH], 3, 1e-12);
    assert_near(profile->values[CP_PAT_OVERLAP], 0.5, 1e-12);
    assert_int_equal(basis_of_tree(platform, "graph=1"), CP_BASIS_CALIBRATED);
    assert_int_equal(basis_of_tree(platform, ""), CP_BASIS_EXTRAPOLATED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(model_1_has_no_later_term_and_shares_nothing),
        cmocka_unit_test(model_2_keeps_its_values_and_the_settings_that_it_covers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The joint fit, on made-up runs of two platforms with one generation of GPU. */
#include "model/calibrate/joint/joint.h"
#include "model/parameters.h"
#include "tests/model/cluster.h"

#define SIZES 30
#define ROWS ((size_t)2 * 3 * SIZES)
#define TRUE_RATE 12000.0 /* bytes per microsecond */

static const char *const names[] = {"dgx-h100", "dgx-h200"};
static cp_platform *platforms[2];
static cp_joint_row rows[ROWS];
static cp_prediction predictions[ROWS];
static cp_joint_result result;

/* Both have the initial values but for a channel's rate. Each has the launch that is given. */
static void fit(const double launch_us[2], size_t folds)
{
    const cp_profile_schema *schema = cp_model_schema();
    cp_joint_problem problem = {
        .rows = rows, .row_count = ROWS, .fold_count = folds, .profile_count = 2};
    cp_joint_row *row = rows;
    cp_error err;

    for (size_t p = 0; p < 2; p++) {
        cp_platform_free(platforms[p]);
        assert_ok(cp_platform_load(names[p], NULL, 0, schema, &platforms[p], &err), &err);
        cp_profile *profile = &platforms[p]->profiles[platforms[p]->default_profile];

        for (size_t i = 0; i < schema->count; i++)
            profile->values[i] = schema->parameters[i].initial;
        profile->values[CP_RING_RATE + CP_LL128] = TRUE_RATE;
        profile->values[CP_LAUNCH] = launch_us[p];
        problem.profiles[p] = profile;
        problem.hardware[p] = &platforms[p]->hardware;
        for (int ranks = 2; ranks <= 8; ranks *= 2) {
            for (int size = 0; size < SIZES; size++) {
                cp_comm comm = comm_on(platforms[p], 1, ranks);
                cp_query query = query_for(CP_ALLGATHER, (uint64_t)8 << size, "ring", "ll128");

                *row++ =
                    (cp_joint_row){{comm, query, answer(comm, query).cost.us}, p, p % folds, 1};
            }
        }
    }
    result = (cp_joint_result){.predictions = predictions};
    assert_ok(cp_fit_jointly(&problem, &result, &err), &err);
}

static void what_platforms_have_in_common_goes_to_their_class(void **state)
{
    (void)state;
    fit((const double[]){5, 15}, 1);

    for (size_t p = 0; p < 2; p++) {
        assert_false(result.profiles[p].fitted[CP_RING_RATE + CP_LL128]);
        assert_near(result.profiles[p].values[CP_RING_RATE + CP_LL128] / TRUE_RATE, 1, 0.05);
        assert_true(result.profiles[p].published);
    }
    assert_near(result.profiles[1].values[CP_LAUNCH] - result.profiles[0].values[CP_LAUNCH], 10, 2);
}

/* The first row of each platform is its smallest, and nearly all launch. */
static void a_platform_that_is_left_out_is_predicted_from_the_other(void **state)
{
    (void)state;
    fit((const double[]){5, 15}, 2);

    assert_near(predictions[0].cost.us / rows[ROWS / 2].observation.us, 1, 0.15);
    assert_near(predictions[ROWS / 2].cost.us / rows[0].observation.us, 1, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_platforms_have_in_common_goes_to_their_class),
        cmocka_unit_test(a_platform_that_is_left_out_is_predicted_from_the_other),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

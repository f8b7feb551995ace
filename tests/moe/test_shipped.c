/* The shipped MoE fits, against physics and against the published timings. */
#include <stdlib.h>

#include "model/moe/calibrate/calibrate.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static cp_error err;
static cp_moe_fits shipped;

/* The caller frees the platform. */
static cp_platform *load(const char *name)
{
    cp_platform *platform = NULL;

    assert_ok(cp_platform_open(name, (cp_overrides){0}, cp_model_schema(), &platform, &err), &err);
    require(platform);
    assert_ok(cp_moe_fits_load(platform, NULL, &shipped, &err), &err);
    return platform;
}

static void no_kernel_beats_its_datasheet_and_few_values_are_free(void **state)
{
    static const char *const families[] = {"dgx-h200", "gb300-nvl72"};
    int freed = 0;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(families); i++) {
        cp_platform_free(load(families[i]));
        assert_true(shipped.count > 10);
        for (const cp_moe_fit *fit = shipped.fits; fit < shipped.fits + shipped.count; fit++) {
            assert_true(fit->values[CP_MOE_MEMORY_EFFICIENCY] <= 1);
            assert_true(fit->values[CP_MOE_COMPUTE_EFFICIENCY] <= 1);
            assert_false(fit->borrowed);
            freed += fit->freed;
        }
    }
    assert_in_range(freed, 1, 500);
}

static void the_fit_of_hopper_comes_from_the_published_timings(void **state)
{
    const char *paths[] = {test_shared_path("tactics/moe.csv"),
                           test_shared_path("tactics/experts.csv")};
    cp_platform *platforms[] = {load("dgx-h100"), load("dgx-h200")};
    cp_moe_timings timings = {0};
    cp_score whole, dispatched;
    static cp_moe_fits again;

    (void)state;
    for (size_t i = 0; i < 4; i++)
        assert_ok(cp_moe_timings_load(paths[i % 2], platforms[i / 2], &timings, &err), &err);
    assert_ok(cp_moe_cross_validate(&timings, CP_MOE_LEAVE_OUT_NOTHING, &again, &err), &err);
    cp_moe_predict_timings(&shipped, &timings);
    for (const cp_moe_timing *row = timings.rows; row < timings.rows + timings.count; row++)
        assert_near(cp_moe_predict(&again, row->kernel, &row->layer, &row->demand).cost.us /
                        row->predicted_us,
                    1, 0.03);
    assert_ok(cp_moe_score_of(&timings,
                              (cp_moe_subset){CP_MOE_EVERY_KERNEL, .arrival = CP_MOE_WHOLE_BATCH},
                              &whole, &err),
              &err);
    assert_ok(cp_moe_score_of(&timings,
                              (cp_moe_subset){CP_MOE_EVERY_KERNEL, .arrival = CP_MOE_DISPATCHED},
                              &dispatched, &err),
              &err);
    assert_true(whole.rows == 7590 && whole.error.median < 0.07 && whole.error.p90 < 0.23);
    assert_true(dispatched.rows == 385 && dispatched.error.median < 0.07 &&
                dispatched.error.p90 < 0.23);
    free(timings.rows);
    cp_platform_free(platforms[0]);
    cp_platform_free(platforms[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kernel_beats_its_datasheet_and_few_values_are_free),
        cmocka_unit_test(the_fit_of_hopper_comes_from_the_published_timings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

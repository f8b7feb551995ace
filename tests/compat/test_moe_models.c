/* Stored MoE fits keep their meaning, whichever model they are of. */
#include "base/units.h"
#include "model/moe/fits.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static cp_error err;
static cp_moe_fits fits;

/* The caller frees the platform. */
static cp_platform *load(const char *name)
{
    cp_platform *platform = NULL;

    assert_ok(cp_platform_load(test_source_path(name), NULL, 0, cp_model_schema(), &platform, &err),
              &err);
    require(platform);
    assert_ok(cp_moe_fits_load(platform, NULL, &fits, &err), &err);
    return platform;
}

/* The times are those that the last program with only the first model printed. */
static void fits_of_the_first_model_predict_what_they_did(void **state)
{
    static const char *const names[] = {"tests/compat/v1/moe-calibration.yaml",
                                        "tests/compat/v1.1/moe-profiles.yaml"};
    static const struct {
        int dtype;
        cp_moe_layer layer;
        double us;
    } rows[] = {
        {CP_MOE_BF16, {1, 2048, 768, 128, 8, 1, .ep = 1}, 53.6467},
        {CP_MOE_BF16, {300, 2880, 2880, 128, 4, 8, 4, .skew = 1.2}, 136.3097},
        {CP_MOE_FP8, {4096, 7168, 2048, 256, 8, 1, .ep = 8}, 1116.505},
    };
    static cp_moe_router router;

    (void)state;
    for (size_t n = 0; n < CP_COUNT(names); n++) {
        cp_platform *platform = load(names[n]);

        for (size_t i = 0; i < CP_COUNT(rows); i++) {
            const cp_moe_kernel kernel = {CP_MOE_VLLM, CP_MOE_TRITON, rows[i].dtype};
            const cp_moe_layer *layer = &rows[i].layer;
            cp_moe_demand demand;

            assert_ok(cp_moe_demand_of(&platform->hardware, NULL, layer, kernel.dtype,
                                       cp_moe_route(&router, layer), &demand, &err),
                      &err);
            assert_near(cp_moe_predict(&fits, kernel, layer, &demand).cost.us, rows[i].us, 1e-3);
        }
        /* They knew no backend that follows a dispatch, so the shipped fits stand in. */
        assert_non_null(cp_moe_fit_of(
            &fits, (cp_moe_kernel){CP_MOE_SGLANG, CP_MOE_DEEPGEMM_MASKED, CP_MOE_FP8_BLOCK}));
        cp_platform_free(platform);
    }
}

static void fits_of_the_second_model_keep_their_values(void **state)
{
    static const double added[] = {32, 0.25, 1.5, 0.125, 0.75, 2, 0.375};
    cp_platform *platform = load("tests/compat/v2/moe-profiles.yaml");
    const cp_moe_fit *fit = fits.fits;

    (void)state;
    assert_true(fits.count == 1 && fit->model == 2 && fit->freed == 7 && !fit->borrowed);
    assert_true(fit->values[CP_MOE_LAUNCH] == 14 && !fit->fitted[CP_MOE_LAUNCH]);
    for (size_t i = 0; i < CP_COUNT(added); i++)
        assert_near(fit->values[CP_MOE_LEAST_TILE + i], added[i], 0);
    assert_true(fit->dispatched_ep.min == 2 && fit->dispatched_ep.max == 64 && fit->max_ep == 0);
    assert_near(fit->memory_bandwidth.max, 3000 * CP_GB_PER_S, 1e-6);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_of_the_first_model_predict_what_they_did),
        cmocka_unit_test(fits_of_the_second_model_keep_their_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* MoE fits that are stored as profiles load with the values that they state. */
#include "base/units.h"
#include "model/moe/fits.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static void moe_profiles_keep_their_fits(void **state)
{
    static const double values[] = {14, 0.9, 0.5, 2, 0.25, 1.5, 0.75, 4, 1.25, 1.125, 0.625};
    static cp_moe_fits fits;
    const char *path = test_source_path("tests/compat/v1.1/moe-profiles.yaml");
    const cp_moe_fit *fit = &fits.fits[2];
    cp_platform *platform = NULL;
    cp_error err;

    (void)state;
    assert_ok(cp_platform_load(path, NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_moe_fits_load(platform, NULL, &fits, &err), &err);
    assert_int_equal(fits.count, 3);
    assert_true(fits.gpu.sm == 90 && fits.gpu.fp4_flops == 0);
    assert_near(fits.gpu.memory_bandwidth / CP_GB_PER_S, 3000, 1e-9);
    assert_near(fits.gpu.bf16_flops / CP_TFLOPS, 800, 1e-9);
    assert_near(fits.gpu.fp8_flops / CP_TFLOPS, 1600, 1e-9);
    assert_string_equal(fits.fitted_to, "layers.csv");
    assert_near(fits.held_out_error.median, 0.08, 1e-12);
    assert_near(fits.held_out_error.p90, 0.25, 1e-12);
    assert_true(fits.fits[0].kernel.backend == CP_MOE_ANY && fits.fits[0].values[0] == 12);
    assert_true(fits.fits[1].borrowed && fits.fits[1].values[0] == 13);
    assert_string_equal(cp_moe_frameworks[fit->kernel.framework], "vllm");
    assert_string_equal(cp_moe_backends[fit->kernel.backend], "triton");
    assert_string_equal(cp_moe_dtypes[fit->kernel.dtype], "bf16");
    assert_true(fit->rows == 20 && fit->freed == 2 && !fit->borrowed);
    assert_true(fit->min_tokens == 1 && fit->max_tokens == 512);
    assert_true(fit->min_expert == 1000 && fit->max_expert == 9000);
    assert_true(fit->min_ep == 4 && fit->max_ep == 4);
    for (size_t i = 0; i < CP_COUNT(values); i++)
        assert_near(fit->values[i], values[i], 1e-12);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(moe_profiles_keep_their_fits)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

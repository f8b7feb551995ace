/* Saving and loading MoE fits, in the layout of profiles and in the first one. */
#include <string.h>

#include "model/moe/fits.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static cp_error err;
static cp_moe_fits before, after;

static cp_platform *open_platform(const char *name)
{
    cp_platform *platform = NULL;

    assert_ok(cp_platform_open(name, (cp_overrides){0}, cp_model_schema(), &platform, &err), &err);
    require(platform);
    return platform;
}

static void load(const char *name, cp_moe_fits *fits)
{
    cp_platform *platform = open_platform(name);

    assert_ok(cp_moe_fits_load(platform, NULL, fits, &err), &err);
    cp_platform_free(platform);
}

static void save(const char *name, const cp_moe_fits *fits, const char *path)
{
    cp_platform *platform = open_platform(name);

    assert_ok(cp_moe_fits_save(platform, fits, path, &err), &err);
    cp_platform_free(platform);
}

static void assert_same_fits(const cp_moe_fits *a, const cp_moe_fits *b)
{
    require(a->count > 0 && a->count == b->count);
    assert_string_equal(a->fitted_to, b->fitted_to);
    assert_near(a->held_out_error.median, b->held_out_error.median, 1e-12);
    assert_near(a->held_out_error.p90, b->held_out_error.p90, 1e-12);
    for (size_t i = 0; i < a->count; i++) {
        const cp_moe_fit *x = &a->fits[i], *y = &b->fits[i];

        assert_true(cp_moe_kernel_equal(x->kernel, y->kernel));
        assert_true(x->rows == y->rows && x->freed == y->freed && x->borrowed == y->borrowed);
        assert_true(x->min_tokens == y->min_tokens && x->max_tokens == y->max_tokens);
        assert_true(x->min_expert == y->min_expert && x->max_expert == y->max_expert);
        assert_true(x->model == y->model && x->dispatched_ep.max == y->dispatched_ep.max);
        assert_true(x->min_ep == y->min_ep && x->max_ep == y->max_ep);
        for (size_t k = 0; k < CP_MOE_PARAMETER_COUNT; k++)
            assert_near(x->values[k], y->values[k], 0);
    }
}

static void a_file_in_the_first_layout_is_converted_in_place(void **state)
{
    const char *text = test_read_file(test_source_path("tests/compat/v1/moe-calibration.yaml"));
    const char *path = test_write_file("old.yaml", test_format("# Ours.\n%s", text));

    (void)state;
    test_write_file("platform.yaml",
                    test_read_file(test_source_path("tests/compat/v1/platform.yaml")));
    load(path, &before);
    save(path, &before, path);
    load(path, &after);
    assert_same_fits(&before, &after);
    assert_contains(test_read_file(path), "# Ours.\n");
    assert_contains(test_read_file(path), "\n  profiles:\n");
    assert_null(strstr(test_read_file(path), "kernels:"));
}

/* p5 has the H100 of dgx-h100, whose fits are shipped. Nothing was timed on an L40S. */
static void shipped_fits_are_saved_whole_and_stay_borrowed(void **state)
{
    const char *path = test_scratch_path("ours.yaml");
    const char *const names[] = {"p5", "pcie-l40s"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(names); i++) {
        load(names[i], &before);
        save(names[i], &before, path);
        load(path, &after);
        assert_same_fits(&before, &after);
        assert_int_equal(after.fits[0].borrowed, i == 1);
    }
}

static void values_are_saved_to_four_figures(void **state)
{
    const char *path = test_scratch_path("ours.yaml");

    (void)state;
    load("p5", &before);
    before.fits[0].values[CP_MOE_LAUNCH] = 12.3456;
    save("p5", &before, path);
    load(path, &after);
    assert_near(after.fits[0].values[CP_MOE_LAUNCH], 12.35, 0);
}

static void a_child_with_another_gpu_borrows_its_parents_fits(void **state)
{
    (void)state;
    load("p5", &before);
    save("p5", &before, test_scratch_path("ours.yaml"));
    load(test_write_file("child.yaml",
                         "extends: ours.yaml\naccelerator: {memory_bandwidth: 2000 GB/s}\n"),
         &after);
    assert_true(!before.fits[0].borrowed && after.fits[0].borrowed);
}

static void mistakes_are_located(void **state)
{
    static const char *const cases[][3] = {
        {"profiles: {tritn: {}}", "profiles.tritn: ", "'triton'"},
        {"profiles: {triton: {}, Triton: {}}", "profiles.Triton: ", "twice"},
        {"profiles: {any: {fitted: {overlap: 0}}}", "profiles.any.fitted.overlap: ", "1 to 12"},
        {"profiles: {any: {coverage: {ep: 4..2}}}", "profiles.any.coverage.ep: ", "LOW..HIGH"},
        {"profiles: {any: {coverage: {token: 1}}}", "profiles.any.coverage.token: ", "'tokens'"},
        {"profiles: {any: {model: 3}}, novelty: 1", "profiles.any.model: ", "newer"},
        {"profiles: {any: {model: 2, fitted: {memory_efficiency: 1.2}}}",
         "profiles.any: ", "at most 1"},
        {"profiles: {any: {fitted: {rereads: 0.2}}}", "profiles.any: ", "'model: 2'"},
        {"profiles: {}, kernels: {}", "kernels: ", "unknown key"},
        {"fitted_on: {network.nics: 8}", "fitted_on.network.nics: ", "unknown key"},
        {"fitted_on: {accelerator.sm: }", "fitted_on.accelerator.sm: ", "found nothing"},
        {"kernels: {any: {values: {overlap: }}}", "kernels.any.values.overlap: ", "found nothing"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_platform *platform = open_platform(
            test_write_file("a.yaml", test_format("extends: p5\nmoe: {%s}\n", cases[i][0])));

        assert_int_equal(cp_moe_check_section(platform, &err), CP_ERR_INPUT);
        assert_contains(err.message, test_format("a.yaml:2: moe.%s", cases[i][1]));
        assert_contains(err.message, cases[i][2]);
        cp_platform_free(platform);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_in_the_first_layout_is_converted_in_place),
        cmocka_unit_test(shipped_fits_are_saved_whole_and_stay_borrowed),
        cmocka_unit_test(values_are_saved_to_four_figures),
        cmocka_unit_test(a_child_with_another_gpu_borrows_its_parents_fits),
        cmocka_unit_test(mistakes_are_located),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

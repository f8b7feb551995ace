/* Stored profiles, runs and layouts of training steps load with the values that they state. */
#include <stdlib.h>

#include "base/units.h"
#include "model/step/calibrate/from_files.h"
#include "policy/workload/workload.h"
#include "tests/support/support.h"

static cp_error err;

static const char *stored(const char *name)
{
    return test_source_path(test_format("tests/compat/v1.1/%s", name));
}

static void profiles_keep_their_values(void **state)
{
    static cp_step_profiles profiles;
    cp_platform *platform = NULL;

    (void)state;
    assert_ok(
        cp_platform_load(stored("step-profiles.yaml"), NULL, 0, cp_model_schema(), &platform, &err),
        &err);
    assert_ok(cp_step_profiles_load(platform, &profiles, &err), &err);

    const cp_step_profile *p = cp_step_profile_named(&profiles, "ours-1.0", true);
    require(p && p->rows == 12 && !p->borrowed);
    assert_near(p->held_out_error.p90, 0.07, 1e-12);
    assert_true(p->values[CP_SP_MATMUL_SM90] == 0.75 && p->values[CP_SP_LAUNCH] == 2500);
    assert_true(p->values[CP_SP_LOGIT_BYTES] == 8 && p->values[CP_SP_DP] == 1.25);
    assert_true(p->fitted[CP_SP_LAUNCH] && !p->fitted[CP_SP_DP]);
    assert_true(p->extents[CP_STEP_ACCELERATORS].min == 16 && p->extents[CP_STEP_BITS].max == 16);
    cp_platform_free(platform);
}

static void runs_keep_their_layouts(void **state)
{
    cp_step_samples samples = {0};
    size_t others = 0;

    (void)state;
    assert_ok(cp_step_samples_load(stored("step-runs.csv"), NULL, &samples, &others, &err), &err);
    require(samples.count == 1);

    const cp_step_sample *s = samples.items;
    assert_string_equal(
        cp_format_layout(s->demand.arranged.layout, s->recipe.micro_batch).text,
        "tp=2,pp=4,vp=2,cp=2,ep=8,dp=4,sharding=optimizer,recompute=full,micro_batch=2");
    assert_true(s->us == 2.5e6 && s->memory_bytes == 40.5 * (double)CP_GIB);
    assert_true(s->recipe.precision == CP_FP8 && s->recipe.stack.version == 1);
    free(samples.items);
}

static void a_workload_keeps_its_layout(void **state)
{
    cp_workload w = {0};
    const cp_recipe *r = &w.recipe;

    (void)state;
    assert_ok(cp_workload_read(stored("workload-layout.yaml"), NULL, &w, &err), &err);
    assert_string_equal(cp_format_layout(r->layout, r->micro_batch).text,
                        "tp=2,pp=4,vp=2,cp=2,ep=8,hsdp=4,recompute=selective,micro_batch=2");
    assert_string_equal(r->stack.name, "nanotron-0.4");
    assert_true(r->precision == CP_FP8 && r->activation_bytes == 2);
    assert_int_equal(r->exchange, CP_EXCHANGE_DEEPEP_NORMAL);
    cp_workload_free(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(profiles_keep_their_values),
                                       cmocka_unit_test(runs_keep_their_layouts),
                                       cmocka_unit_test(a_workload_keeps_its_layout)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The subsets in which MoE timings are scored. */
#include "model/moe/calibrate/check.h"
#include "tests/support/support.h"

static cp_moe_timing timing(int hidden, int ep, bool kernel_known, double predicted_us)
{
    return (cp_moe_timing){.kernel = cp_moe_kernel_at(0),
                           .layer = {.hidden = hidden, .ep = ep},
                           .us = 100,
                           .predicted_us = predicted_us,
                           .kernel_known = kernel_known};
}

static void each_subset_has_its_own_rows(void **state)
{
    (void)state;
    cp_moe_timing rows[] = {timing(1024, 1, true, 110), timing(1024, 8, true, 130),
                            timing(2048, 1, false, 50)};
    const cp_moe_timings timings = {.rows = rows, .count = CP_COUNT(rows)};
    /* The errors are 10%, 30% and 50%. The subsets are: ep 1, all, the same two of known kernels,
     * and the two shapes. */
    const double medians[] = {0.3, 0.3, 0.1, 0.2, 0.2, 0.5};
    const size_t counts[] = {2, 3, 1, 2, 2, 1};
    cp_moe_scores scores;
    cp_error err;

    assert_ok(cp_moe_score_subsets(&timings, &scores, &err), &err);
    assert_int_equal(scores.count, CP_COUNT(medians));
    for (size_t i = 0; i < CP_COUNT(medians); i++) {
        assert_int_equal(scores.subsets[i].score.rows, counts[i]);
        assert_near(scores.subsets[i].score.error.median, medians[i], 1e-12);
    }
    rows[2].kernel_known = true;
    assert_ok(cp_moe_score_subsets(&timings, &scores, &err), &err);
    assert_int_equal(scores.count, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_subset_has_its_own_rows)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

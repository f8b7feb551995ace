/* cp_verify(), on rows whose times are set multiples of the model's. */
#include "exec/verify/verify.h"
#include "model/parameters.h"
#include "tests/support/support.h"

static const cp_warnings silent;

static int load_platform(void **state)
{
    cp_error err;

    return (int)cp_platform_load("p5en", NULL, 0, cp_model_schema(), (cp_platform **)state, &err);
}

static int free_platform(void **state)
{
    cp_platform_free(*state);
    return 0;
}

/* A row that took factor times as long as predicted. */
static cp_measurement row_of(const cp_platform *platform, const char *algorithm, uint64_t bytes,
                             double factor)
{
    const cp_row_context context = {.platform = platform};
    cp_measurement row = {"p5en", 16, 128, 1,  CP_ALLREDUCE, algorithm, "simple", 0,
                          bytes,  1,  "",  "", "",           "rows",    1,        ""};
    cp_observation asked;
    cp_candidate candidate;
    cp_error err;

    assert_ok(cp_observe(&context, &row, &asked, &err), &err);
    assert_ok(cp_choose(&asked.comm, &asked.query, &candidate, &row.time_us, &err), &err);
    row.time_us *= factor;
    return row;
}

static cp_verification verify(const cp_platform *platform, cp_measurement *rows, size_t count,
                              size_t wrong_runs)
{
    const cp_measurement_set set = {.rows = rows, .count = count};
    const cp_verify_request request = {{.platform = platform}, &set, 0.25, wrong_runs};
    cp_verification result;
    cp_error err;

    assert_ok(cp_verify(&request, &silent, &result, &err), &err);
    return result;
}

static void slow_large_sizes_fail_a_curve_whose_median_passes(void **state)
{
    cp_measurement rows[] = {row_of(*state, "ring", 8, 1), row_of(*state, "ring", 16, 1),
                             row_of(*state, "ring", 16 * CP_GIB, 2)};
    cp_verification result = verify(*state, rows, CP_COUNT(rows), 0);

    /* The errors are 0, 0 and 1/2, and the 90th percentile is 0.8 of the way up the last step. */
    assert_near(result.error.median, 0, 1e-12);
    assert_near(result.error.p90, 0.4, 1e-12);
    assert_near(result.curves->large_error, 0.5, 1e-12);
    assert_near(result.share_in_range, 2.0 / 3, 1e-12);
    assert_true(result.curves->slower);
    assert_false(result.passed);
    cp_verification_free(&result);
}

static void a_wrong_run_fails_rows_that_agree(void **state)
{
    cp_measurement rows[] = {row_of(*state, "ring", 8, 1)};

    for (size_t wrong_runs = 0; wrong_runs < 2; wrong_runs++) {
        cp_verification result = verify(*state, rows, 1, wrong_runs);

        assert_int_equal(result.failed_curves, 0);
        assert_int_equal(result.passed, wrong_runs == 0);
        cp_verification_free(&result);
    }
}

/* On 16 nodes a tree has far fewer steps than a ring, so it is the predicted winner of both. */
static void following_a_wrong_pick_costs_the_measured_difference(void **state)
{
    cp_measurement rows[] = {row_of(*state, "tree", 8, 1), row_of(*state, "ring", 8, 1),
                             row_of(*state, "tree", 16, 1), row_of(*state, "ring", 16, 1)};

    rows[0].time_us = 150;
    rows[1].time_us = 100;
    rows[2].time_us = 90;
    rows[3].time_us = 100;
    cp_verification result = verify(*state, rows, CP_COUNT(rows), 0);

    assert_int_equal(result.regret.picks, 2);
    assert_int_equal(result.regret.agreed, 1);
    assert_near(result.regret.worst, 0.5, 1e-12);
    assert_near(result.regret.mean, 0.25, 1e-12);
    assert_ptr_equal(result.picks[0].measured_winner->row, &rows[1]);
    cp_verification_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_large_sizes_fail_a_curve_whose_median_passes),
        cmocka_unit_test(a_wrong_run_fails_rows_that_agree),
        cmocka_unit_test(following_a_wrong_pick_costs_the_measured_difference),
    };

    return cmocka_run_group_tests(tests, load_platform, free_platform);
}

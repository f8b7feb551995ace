/* The solver and the cross-validation, on a model with one parameter: a constant time. */
#include "model/calibrate/fitter.h"
#include "model/calibrate/solver.h"
#include "tests/support/support.h"

static cp_error err;

static double miss(void *us, size_t row)
{
    return cp_residual(*(double *)us, row ? 25 : 24);
}

static cp_status solve(double *us, size_t rows)
{
    static const cp_parameter parameter = {"time", .unit = CP_UNIT_TIME, 10, 1, 100, "a time"};
    static const size_t first = 0;

    *us = parameter.initial;
    return cp_solve(&(cp_least_squares){.parameters = &parameter,
                                        .values = us,
                                        .prior = &parameter.initial,
                                        .prior_width = 1000,
                                        .free = &first,
                                        .free_count = 1,
                                        .row_count = rows,
                                        .context = us,
                                        .residual = miss},
                    &err);
}

static void the_solver_finds_the_geometric_mean_without_being_given_slopes(void **state)
{
    double us = 0;

    (void)state;
    assert_ok(solve(&us, 2), &err);
    assert_near(us, 24.495, 0.01); /* the square root of 24 * 25 */
}

/* Lets an allocation fail under AddressSanitizer as it does without it. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is ASan's. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* No machine has the 8 PiB that these rows need, and GSL's own handler would abort. */
static void an_error_of_gsl_is_returned(void **state)
{
    double us = 0;

    (void)state;
    assert_int_equal(solve(&us, (size_t)1 << 50), CP_ERR_FAILED);
    assert_contains(err.message, "out of memory for a fit");
}

#define ROWS 4

/* The model is a mask of the rows that it was fitted to. */
static cp_status note_rows(const void *context, const size_t *rows, size_t count, void *model,
                           cp_error *error)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        *(unsigned *)model |= 1U << rows[i];
    return count > 1 ? CP_OK : cp_fail(error, CP_ERR_INPUT, "too few");
}

static void keep_model(void *seen, const void *model, size_t row)
{
    ((unsigned *)seen)[row] = *(const unsigned *)model;
}

static cp_status validate(const unsigned char *folds, size_t fold_count, void *seen, void *model)
{
    const cp_fitter fitter = {ROWS, folds,     fold_count, sizeof(unsigned),
                              seen, note_rows, keep_model};

    return cp_cross_validate(&fitter, model, &err);
}

static void each_row_is_predicted_by_the_fit_without_its_fold(void **state)
{
    unsigned seen[ROWS] = {0}, model = 0x10;

    (void)state;
    assert_ok(validate((const unsigned char[]){0, 1, 0, 2}, 3, seen, &model), &err);
    assert_true(seen[0] == 0x1a && seen[1] == 0x1d && seen[2] == 0x1a && seen[3] == 0x17);
    assert_int_equal(model, 0x1f);
}

static void one_fold_holds_nothing_out(void **state)
{
    unsigned seen[ROWS] = {0}, model = 0;

    (void)state;
    assert_ok(validate((const unsigned char[ROWS]){0}, 1, seen, &model), &err);
    assert_int_equal(seen[0] | seen[1] | seen[2] | seen[3], 0);
    assert_int_equal(model, 0xf);
}

static void a_failed_fold_leaves_the_model_as_it_was(void **state)
{
    unsigned seen[ROWS] = {0}, model = 0x10;

    (void)state;
    assert_int_equal(validate((const unsigned char[]){1, 1, 1, 0}, 2, seen, &model), CP_ERR_INPUT);
    assert_string_equal(err.message, "too few");
    assert_int_equal(model, 0x10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_finds_the_geometric_mean_without_being_given_slopes),
        cmocka_unit_test(an_error_of_gsl_is_returned),
        cmocka_unit_test(each_row_is_predicted_by_the_fit_without_its_fold),
        cmocka_unit_test(one_fold_holds_nothing_out),
        cmocka_unit_test(a_failed_fold_leaves_the_model_as_it_was),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

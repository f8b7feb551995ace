#include "base/numeral.h"

#include "tests/support/support.h"

static const char *plain(const char *text, bool whole, cp_numeral_style style)
{
    cp_numeral room;
    cp_error err;
    const char *result = NULL;

    return test_format("%s", cp_numeral_plain(text, whole, &style, &room, &result, &err) == CP_OK
                                 ? result
                                 : err.message);
}

static const cp_numeral_style unknown = {0};
static const cp_numeral_style semicolons = {.comma_is_usual = true};
static const cp_numeral_style commas = {.mark = ','};
static const cp_numeral_style points = {.mark = '.'};

static void numbers_with_one_reading_are_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"12,5", "12.5"},         {"-0,125", "-0.125"},
                                           {"1234,567", "1234.567"}, {"1,5E+03", "1.5E+03"},
                                           {"1,5 MiB", "1.5 MiB"},   {"1.234", "1.234"},
                                           {"1,234.5", "1234.5"},    {"1.234,567", "1234.567"},
                                           {"1,048,576", "1048576"}, {"1.048.576", "1048576"}};

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_string_equal(plain(cases[i][0], false, unknown), cases[i][1]);
}

static void other_text_is_left_for_the_parser(void **state)
{
    (void)state;
    static const char *const cases[] = {"", "abc", "1,2,3", "1.23,4", "12,34,567", "1,234,5"};

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_string_equal(plain(cases[i], false, unknown), cases[i]);
}

static void a_comma_before_three_digits_needs_evidence(void **state)
{
    (void)state;
    assert_contains(plain("1,234", false, unknown), "decimal mark or a thousands separator");
    assert_contains(plain("1,234", false, points), "decimal mark or a thousands separator");
    assert_string_equal(plain("1,234", false, semicolons), "1.234");
    assert_string_equal(plain("1,234", false, commas), "1.234");
}

static void whole_numbers_have_no_fraction(void **state)
{
    (void)state;
    assert_string_equal(plain("16,384", true, semicolons), "16384");
    assert_string_equal(plain("16.384", true, unknown), "16384");
    assert_string_equal(plain("1.024 MiB", true, unknown), "1.024 MiB");
    assert_string_equal(plain("2,000", true, points), "2000");
    assert_contains(plain("2,000", true, semicolons), "thousands separator");
    assert_contains(plain("2.000", true, unknown), "thousands separator");
}

static void a_column_keeps_to_one_mark(void **state)
{
    (void)state;
    assert_contains(plain("1.234", false, commas), "does not fit the decimal commas");
    assert_contains(plain("12,5", false, points), "does not fit the decimal points");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_with_one_reading_are_read),
        cmocka_unit_test(other_text_is_left_for_the_parser),
        cmocka_unit_test(a_comma_before_three_digits_needs_evidence),
        cmocka_unit_test(whole_numbers_have_no_fraction),
        cmocka_unit_test(a_column_keeps_to_one_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

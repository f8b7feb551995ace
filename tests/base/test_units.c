#include "base/units.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/support.h"

static double parsed(cp_status (*parse)(const char *, double *, cp_error *), const char *text)
{
    double value = NAN;
    cp_error err;

    assert_ok(parse(text, &value, &err), &err);
    return value;
}

static void assert_refused(cp_status (*parse)(const char *, double *, cp_error *), const char *text,
                           const char *why)
{
    double value = 7;
    cp_error err;

    assert_int_equal(parse(text, &value, &err), CP_ERR_INPUT);
    assert_contains(err.message, why);
    assert_contains(err.message, text);
    assert_near(value, 7, 0);
}

static uint64_t size_of(const char *text)
{
    uint64_t bytes = 0;
    cp_error err;

    assert_ok(cp_parse_size(text, &bytes, &err), &err);
    return bytes;
}

static void numbers_are_read_as_strtod_reads_them(void **state)
{
    (void)state;
    test_rng rng = {1};
    char text[128];

    for (int i = 0; i < 100000; i++) {
        const double value = ldexp(test_random_real(&rng, -1, 1), test_random_int(&rng, -120, 120));

        (void)snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", test_random_int(&rng, 0, 20),
                       value);
        assert_near(parsed(cp_parse_number, text), strtod(text, NULL), 0);
    }
    assert_near(parsed(cp_parse_number, " +.5 "), 0.5, 0);
    assert_near(parsed(cp_parse_number, "5."), 5, 0);
    assert_near(parsed(cp_parse_number, "1e-99999999999"), 0, 0);
}

static void only_finite_decimals_are_numbers(void **state)
{
    (void)state;
    static const char *const bad[] = {"",     ".",   "-",  "nan", "inf",   "1e999", "1e99999999999",
                                      "0x10", "1,5", "1e", "1 2", "1.2.3", "--1",   "e5"};
    double value = 0;
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(bad); i++)
        assert_refused(cp_parse_number, bad[i], "expected a finite number");
    assert_int_equal(cp_parse_number(test_format("0.%0900d", 1), &value, &err), CP_ERR_INPUT);
}

static void integers_keep_to_their_range(void **state)
{
    (void)state;
    static const char *const bad[] = {"0", "65", "-1", "1.5", "4294967297", "1e30", "8x", ""};
    int value = 0;
    cp_error err;

    assert_ok(cp_parse_int("1", 1, 64, &value, &err), &err);
    assert_int_equal(value, 1);
    assert_ok(cp_parse_int("64.0", 1, 64, &value, &err), &err);
    for (size_t i = 0; i < CP_COUNT(bad); i++) {
        assert_int_equal(cp_parse_int(bad[i], 1, 64, &value, &err), CP_ERR_INPUT);
        assert_contains(err.message, "a whole number from 1 to 64");
    }
    assert_int_equal(value, 64);
}

static void booleans_have_the_usual_spellings(void **state)
{
    (void)state;
    static const char *const texts[] = {"False", "TRUE", "no", "Yes", "off", "on", "0", "1"};
    bool value = true;
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(texts); i++) {
        assert_ok(cp_parse_bool(texts[i], &value, &err), &err);
        assert_int_equal(value, i % 2);
    }
    assert_int_equal(cp_parse_bool("-1", &value, &err), CP_ERR_INPUT);
    assert_int_equal(cp_parse_bool("maybe", &value, &err), CP_ERR_INPUT);
}

static void sizes_are_binary(void **state)
{
    (void)state;
    static const char *const bad[] = {"",       "-1", "1.5",   "0.0001K", "1X",
                                      "1 MiBs", "K",  "1025T", "1e30",    "18446744073709551617",
                                      "1 GB/s"};
    uint64_t bytes = 7;
    cp_error err;

    assert_int_equal(size_of("0"), 0);
    assert_int_equal(size_of("512 B"), 512);
    assert_int_equal(size_of("64k"), 65536);
    assert_int_equal(size_of("1M"), 1048576);
    assert_int_equal(size_of("1MB"), 1048576);
    assert_int_equal(size_of("1.5 MiB"), 1572864);
    assert_int_equal(size_of("0.1K"), 102);
    assert_int_equal(size_of("8G"), 8589934592);
    assert_int_equal(size_of("1024 TiB"), 1125899906842624);
    assert_int_equal(size_of("1125899906842623"), 1125899906842623);
    for (size_t i = 0; i < CP_COUNT(bad); i++)
        assert_int_equal(cp_parse_size(bad[i], &bytes, &err), CP_ERR_INPUT);
    assert_int_equal(bytes, 7);
}

static void rates_tell_bits_from_bytes(void **state)
{
    (void)state;
    assert_near(parsed(cp_parse_rate, "450 GB/s"), 450e9 / 1e6, 0);
    assert_near(parsed(cp_parse_rate, "200 Gb/s"), 200e9 / 8 / 1e6, 0);
    assert_near(parsed(cp_parse_rate, "3.2Tbps"), 3.2e12 / 8 / 1e6, 0);
    assert_near(parsed(cp_parse_rate, "100 Mbit/s"), 12.5, 0);
    assert_refused(cp_parse_rate, "450", "with its unit");
    assert_refused(cp_parse_rate, "450 gb/s", "(bits)");
    assert_refused(cp_parse_rate, "450 GiB/s", "with its unit");
    assert_refused(cp_parse_rate, "1e308 TB/s", "expected a rate");
    assert_refused(cp_parse_rate, "0 GB/s", "above zero");
    assert_refused(cp_parse_rate, "-1 GB/s", "above zero");
}

static void times_need_a_unit(void **state)
{
    (void)state;
    assert_near(parsed(cp_parse_time, "18 us"), 18, 0);
    assert_near(parsed(cp_parse_time, "18 \u00b5s"), 18, 0);
    assert_near(parsed(cp_parse_time, "1.5ms"), 1500, 0);
    assert_near(parsed(cp_parse_time, "700 ns"), 0.7, 0);
    assert_near(parsed(cp_parse_time, "2 s"), 2e6, 0);
    assert_near(parsed(cp_parse_time, "0 us"), 0, 0);
    assert_refused(cp_parse_time, "18", "with its unit");
    assert_refused(cp_parse_time, "-1 us", "zero or more");
}

static void numbers_print_plainly(void **state)
{
    (void)state;
    assert_string_equal(cp_format_number(1234.5678, 6).text, "1234.57");
    assert_string_equal(cp_format_number(1234567, 3).text, "1230000");
    assert_string_equal(cp_format_number(-0.00012345, 2).text, "-0.00012");
    assert_string_equal(cp_format_number(0.5, 6).text, "0.5");
    assert_string_equal(cp_format_number(999.96, 4).text, "1000");
    assert_string_equal(cp_format_number(-0.0, 4).text, "0");
    assert_string_equal(cp_format_number(0.1, 17).text, "0.10000000000000001");
    assert_string_equal(cp_format_number(-DBL_MAX, 17).text, "-1.7976931348623157e308");
    assert_string_equal(cp_format_number(1e-300, 3).text, "1e-300");
    assert_string_equal(cp_format_number(NAN, 3).text, "nan");
    assert_string_equal(cp_format_number(-INFINITY, 3).text, "-inf");
}

static void assert_rounds_as_printf(double value, int digits)
{
    char want[40];

    (void)snprintf(want, sizeof want, "%.*e", digits - 1, value);
    assert_near(strtod(cp_format_number(value, digits).text, NULL), strtod(want, NULL), 0);
}

static void numbers_round_as_printf_rounds_them(void **state)
{
    (void)state;
    test_rng rng = {2};

    for (int i = 0; i < 50000; i++) {
        const int digits = test_random_int(&rng, 1, 17);
        const double power = pow(10, test_random_int(&rng, -10, 24));

        assert_rounds_as_printf(
            ldexp(test_random_real(&rng, -1, 1), test_random_int(&rng, -150, 150)), digits);
        assert_rounds_as_printf((test_random_int(&rng, 100, 999) + 0.5) * power, 3);
        assert_rounds_as_printf(nextafter(power, i % 2 ? 0 : INFINITY), digits);
    }
}

static void quantities_print_for_people(void **state)
{
    (void)state;
    assert_string_equal(cp_format_size(0).text, "0 B");
    assert_string_equal(cp_format_size(1023).text, "1023 B");
    assert_string_equal(cp_format_size(1048575).text, "1 MiB");
    assert_string_equal(cp_format_size(1572864).text, "1.5 MiB");
    assert_string_equal(cp_format_rate(450000).text, "450 GB/s");
    assert_string_equal(cp_format_rate(12.5).text, "12.5 MB/s");
    assert_string_equal(cp_format_time(12.34).text, "12.3 us");
    assert_string_equal(cp_format_time(999.9).text, "1 ms");
    assert_string_equal(cp_format_time(4560).text, "4.56 ms");
    assert_string_equal(cp_format_time(2.5e6).text, "2.5 s");
    for (int shift = 0; shift <= 50; shift++)
        assert_int_equal(size_of(cp_format_size((uint64_t)1 << shift).text), (uint64_t)1 << shift);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state)
{
    (void)state;
    test_use_foreign_locale();
    assert_near(parsed(cp_parse_number, "1.5"), 1.5, 0);
    assert_near(parsed(cp_parse_number, "3.14159265358979323846"), M_PI, 0);
    assert_refused(cp_parse_number, "1,5", "expected");
    assert_string_equal(cp_format_number(1.5, 3).text, "1.5");
    assert_string_equal(cp_format_number(M_PI, 16).text, "3.141592653589793");
    assert_int_equal(size_of("1.5 MIB"), 1572864);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(only_finite_decimals_are_numbers),
        cmocka_unit_test(integers_keep_to_their_range),
        cmocka_unit_test(booleans_have_the_usual_spellings),
        cmocka_unit_test(sizes_are_binary),
        cmocka_unit_test(rates_tell_bits_from_bytes),
        cmocka_unit_test(times_need_a_unit),
        cmocka_unit_test(numbers_print_plainly),
        cmocka_unit_test(numbers_round_as_printf_rounds_them),
        cmocka_unit_test(quantities_print_for_people),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

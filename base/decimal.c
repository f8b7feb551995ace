/* Integers up to 2^53 and powers of ten up to 10^22 are exact doubles, so one multiplication or
 * division of them is correctly rounded. That covers nearly every real input. The rest go through
 * libc, in forms where the locale's decimal point plays no part. */
#include "base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 15,
    EXACT_POWER = 22,
    MAX_DIGITS = 400,
    HUGE_EXPONENT = 10000
};

static const double powers_of_ten[EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static double scale(double value, int exponent)
{
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

/* Adds an exponent such as "e-3" to *exponent, if text starts with one. */
static const char *scan_exponent(const char *text, int *exponent)
{
    if (*text != 'e' && *text != 'E')
        return text;

    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    int written = 0;

    if (!is_digit(*at))
        return text;
    for (; is_digit(*at); at++)
        if (written < HUGE_EXPONENT)
            written = written * 10 + (*at - '0');
    *exponent += text[1] == '-' ? -written : written;
    return at;
}

/* Hands strtod() "15e-1" for "1.5". */
static double convert_with_libc(const char *digits, int count, int exponent)
{
    char plain[MAX_DIGITS + 16];

    for (int i = 0; i < count; digits++)
        if (*digits != '.')
            plain[i++] = *digits;
    (void)snprintf(plain + count, sizeof plain - (size_t)count, "e%d", exponent);
    return strtod(plain, NULL);
}

const char *cp_decimal_scan(const char *text, double *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const char *at = digits;
    uint64_t significand = 0;
    int count = 0;
    int exponent = 0;

    for (; is_digit(*at) && count <= MAX_DIGITS; at++, count++)
        significand = significand * 10 + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at) && count <= MAX_DIGITS; at++, count++, exponent--)
            significand = significand * 10 + (uint64_t)(*at - '0');
    if (count == 0 || count > MAX_DIGITS)
        return NULL;
    at = scan_exponent(at, &exponent);

    const double magnitude =
        count <= EXACT_DIGITS && exponent >= -EXACT_POWER && exponent <= EXACT_POWER
            ? scale((double)significand, exponent)
            : convert_with_libc(digits, count, exponent);
    if (!isfinite(magnitude))
        return NULL;
    *value = *text == '-' ? -magnitude : magnitude;
    return at;
}

static cp_decimal round_with_libc(double value, int digits)
{
    char text[48];
    cp_decimal rounded = {0, 1 - digits};
    const char *at = text;

    (void)snprintf(text, sizeof text, "%.*e", digits - 1, value);
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            rounded.significand = rounded.significand * 10 + (uint64_t)(*at - '0');
    (void)scan_exponent(at, &rounded.exponent);
    return rounded;
}

cp_decimal cp_decimal_round(double value, int digits)
{
    if (digits < 1 || digits > EXACT_DIGITS || value < 1e-6 || value >= 1e22)
        return round_with_libc(value, digits);

    /* Find the shift that leaves just the wanted digits before the point. */
    int shift = digits - 1;
    if (value >= 1)
        for (int power = 1; power < EXACT_POWER && value >= powers_of_ten[power]; power++)
            shift--;
    else
        while (shift < EXACT_POWER && scale(value, shift) < powers_of_ten[digits - 1])
            shift++;

    const double scaled = scale(value, shift);
    const uint64_t whole = (uint64_t)scaled;
    const double fraction = scaled - (double)whole;

    /* Scaling can round a value onto a tie, though never across one. */
    if (fraction == 0.5)
        return round_with_libc(value, digits);
    return (cp_decimal){whole + (fraction > 0.5), -shift};
}

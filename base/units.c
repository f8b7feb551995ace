#include "base/units.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"
#include "base/names.h"

typedef struct {
    const char *name;
    double factor;
} unit;

/* In bytes per microsecond. Case matters: it is all that tells bits from bytes. */
static const unit rate_units[] = {
    {"GB/s", 1e3},   {"Gb/s", 125},     {"TB/s", 1e6},     {"Tb/s", 125e3}, {"MB/s", 1},
    {"Mb/s", 0.125}, {"kB/s", 1e-3},    {"KB/s", 1e-3},    {"Gbps", 125},   {"Tbps", 125e3},
    {"Mbps", 0.125}, {"Tbit/s", 125e3}, {"Mbit/s", 0.125}, {"Gbit/s", 125}, {"GBps", 1e3}};

static const unit flops_units[] = {
    {"TFLOP/s", 1e6}, {"PFLOP/s", 1e9}, {"TFLOPS", 1e6}, {"PFLOPS", 1e9}};

/* The micro sign and the Greek letter look alike, so both are read. */
static const unit time_units[] = {{"us", 1},  {"ms", 1e3},    {"ns", 1e-3},
                                  {"s", 1e6}, {"\u00b5s", 1}, {"\u03bcs", 1}};

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Reads a number, and returns the unit after it, which may be ""; or NULL. */
static const char *scan_quantity(const char *text, double *value)
{
    const char *rest = cp_decimal_scan(skip_blanks(text), value);

    return rest ? skip_blanks(rest) : NULL;
}

static bool scan_number(const char *text, double *value)
{
    const char *rest = scan_quantity(text, value);

    return rest && !*rest;
}

static bool scan_with_unit(const char *text, const unit *units, size_t count, double *value)
{
    const char *rest = scan_quantity(text, value);

    for (size_t i = 0; rest && i < count; i++) {
        const size_t length = strlen(units[i].name);
        const double factor = units[i].factor;

        if (strncmp(rest, units[i].name, length) == 0 && !*skip_blanks(rest + length)) {
            /* A thousandth is not an exact double, and a thousand is. */
            *value = factor < 1 ? *value / (1 / factor) : *value * factor;
            return isfinite(*value);
        }
    }
    return false;
}

static cp_status refuse(const char *expected, const char *text, cp_error *err)
{
    if (!*text)
        return cp_fail(err, CP_ERR_INPUT, "expected %s, got nothing", expected);
    return cp_fail(err, CP_ERR_INPUT, "expected %s, got '%.80s'", expected, text);
}

cp_status cp_parse_bool(const char *text, bool *value, cp_error *err)
{
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};

    for (size_t i = 0; i < CP_COUNT(names) && !strchr(text, '-'); i++) {
        if (cp_name_equal(text, names[i])) {
            *value = i % 2 == 1;
            return CP_OK;
        }
    }
    return refuse("true or false", text, err);
}

cp_status cp_parse_int(const char *text, int min, int max, int *value, cp_error *err)
{
    double number = 0;

    if (scan_number(text, &number) && number >= min && number <= max && number == (int)number) {
        *value = (int)number;
        return CP_OK;
    }

    char expected[64];
    (void)snprintf(expected, sizeof expected, "a whole number from %d to %d", min, max);
    return refuse(expected, text, err);
}

cp_status cp_refuse_newer(const char *text, int newest, cp_error *err)
{
    cp_error ignored;
    int version = 0;

    if (cp_parse_int(text, newest + 1, INT_MAX, &version, &ignored) != CP_OK)
        return CP_OK;
    return cp_fail(err, CP_ERR_INPUT, "version %d needs a newer collplan; this one reads up to %d",
                   version, newest);
}

cp_status cp_parse_number(const char *text, double *value, cp_error *err)
{
    double number = 0;

    if (!scan_number(text, &number))
        return refuse("a finite number such as 1.5", text, err);
    *value = number;
    return CP_OK;
}

/* The bytes in a unit of size, or 0 if name is not one. */
static double size_factor(const char *name)
{
    static const char prefixes[] = "kKmMgGtTpP";

    if (!*name || cp_name_equal(name, "b") || cp_name_equal(name, "bytes"))
        return 1;

    const char *prefix = strchr(prefixes, *name++);
    if (!prefix)
        return 0;
    name += *name == 'i' || *name == 'I';
    name += *name == 'b' || *name == 'B';
    return *skip_blanks(name) ? 0 : (double)(CP_KIB << (10 * ((prefix - prefixes) / 2)));
}

cp_status cp_parse_size(const char *text, uint64_t *bytes, cp_error *err)
{
    double number = 0;
    const char *rest = scan_quantity(text, &number);
    const double factor = rest ? size_factor(rest) : 0;
    const double exact = number * factor;

    if (factor == 0 || exact < 0)
        return refuse("a size such as 4096, 64K or 1.5 MiB", text, err);
    if (exact > (double)CP_MAX_SIZE)
        return refuse("a size of at most 1 PiB", text, err);

    const uint64_t rounded = (uint64_t)(exact + 0.5);
    if ((double)rounded != exact && (factor == 1 || rounded == 0))
        return refuse("a whole number of bytes", text, err);
    *bytes = rounded;
    return CP_OK;
}

cp_status cp_parse_rate(const char *text, double *rate, cp_error *err)
{
    double value = 0;

    if (!scan_with_unit(text, rate_units, CP_COUNT(rate_units), &value))
        return refuse("a rate with its unit, such as 450 GB/s (bytes) or 200 Gb/s (bits)", text,
                      err);
    if (value <= 0)
        return refuse("a rate above zero", text, err);
    *rate = value;
    return CP_OK;
}

cp_status cp_parse_flops(const char *text, double *flops, cp_error *err)
{
    double value = 0;

    if (!scan_with_unit(text, flops_units, CP_COUNT(flops_units), &value) || value <= 0)
        return refuse("a rate above zero with its unit, such as 989 TFLOP/s", text, err);
    *flops = value;
    return CP_OK;
}

cp_status cp_parse_time(const char *text, double *us, cp_error *err)
{
    double value = 0;

    if (!scan_with_unit(text, time_units, CP_COUNT(time_units), &value))
        return refuse("a time with its unit (ns, us, ms or s), such as 18 us", text, err);
    if (value < 0)
        return refuse("a time of zero or more", text, err);
    *us = fabs(value);
    return CP_OK;
}

/* Writes number, which is above zero, into out, which is zeroed. */
static void write_decimal(cp_decimal number, char *out, size_t size)
{
    char buffer[20];
    char *digits = buffer + sizeof buffer;

    for (; number.significand % 10 == 0; number.significand /= 10)
        number.exponent++;
    for (; number.significand; number.significand /= 10)
        *--digits = (char)('0' + number.significand % 10);

    const int count = (int)(buffer + sizeof buffer - digits);
    const int point = count + number.exponent; /* digits before the decimal point */

    if (point >= (int)size || 2 - number.exponent >= (int)size) {
        (void)snprintf(out, size, "%c%s%.*se%d", digits[0], count > 1 ? "." : "", count - 1,
                       digits + 1, point - 1);
        return;
    }
    for (int i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
        if (i == point)
            *out++ = '.';
        *out++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
}

cp_text cp_format_number(double value, int digits)
{
    const size_t unit_room = 6;
    cp_text out = {{0}};

    if (isnan(value))
        return (cp_text){"nan"};
    if (isinf(value))
        return value < 0 ? (cp_text){"-inf"} : (cp_text){"inf"};
    if (value == 0)
        return (cp_text){"0"};
    digits = digits < 1 ? 1 : digits;
    digits = digits > 17 ? 17 : digits;
    out.text[0] = '-';
    write_decimal(cp_decimal_round(fabs(value), digits), out.text + (value < 0),
                  sizeof out.text - 1 - unit_room);
    return out;
}

static cp_text format_with_unit(double value, int digits, const char *name)
{
    cp_text out = cp_format_number(value, digits);
    const size_t length = strlen(out.text);

    (void)snprintf(out.text + length, sizeof out.text - length, " %s", name);
    return out;
}

cp_text cp_format_size(uint64_t bytes)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double value = (double)bytes;
    size_t power = 0;

    for (; value >= 1023.5 && power + 1 < CP_COUNT(names); power++)
        value /= 1024;
    return format_with_unit(value < 1 && power ? 1 : value, 4, names[power]);
}

cp_text cp_format_rate(double rate)
{
    if (rate > 0 && rate < 0.1 * CP_GB_PER_S)
        return format_with_unit(rate, 3, "MB/s");
    return format_with_unit(rate / CP_GB_PER_S, 4, "GB/s");
}

cp_text cp_format_flops(double flops)
{
    return format_with_unit(flops / CP_TFLOPS, 6, "TFLOP/s");
}

cp_text cp_format_time(double us)
{
    if (fabs(us) >= 999.5e3)
        return format_with_unit(us / 1e6, 3, "s");
    if (fabs(us) >= 999.5)
        return format_with_unit(us / 1e3, 3, "ms");
    return format_with_unit(us, 3, "us");
}

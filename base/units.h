/* Numbers and their units, read and written the same way in every locale.
 *
 * Throughout collplan, sizes are bytes, times are microseconds and rates are bytes per
 * microsecond, in one direction. A parser's error says what was expected and what was found; the
 * caller adds where. Outputs change only on success. */
#ifndef COLLPLAN_BASE_UNITS_H
#define COLLPLAN_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define CP_KIB ((uint64_t)1 << 10)
#define CP_MIB ((uint64_t)1 << 20)
#define CP_GIB ((uint64_t)1 << 30)
#define CP_TIB ((uint64_t)1 << 40)
#define CP_MAX_SIZE (1024 * CP_TIB)
#define CP_GB_PER_S 1000.0 /* in bytes per microsecond */
#define CP_TFLOPS 1e6      /* in operations per microsecond */

cp_status cp_parse_bool(const char *text, bool *value, cp_error *err);
cp_status cp_parse_int(const char *text, int min, int max, int *value, cp_error *err);

/* Fails if text is a whole number above newest: the version of a format that is yet to come. */
cp_status cp_refuse_newer(const char *text, int newest, cp_error *err);

/* Reads any finite decimal number. */
cp_status cp_parse_number(const char *text, double *value, cp_error *err);

/* Reads a size such as "4096", "64K" or "1.5 MiB", from 0 to CP_MAX_SIZE. M, MB and MiB all mean
 * 2^20, as in nccl-tests, and a fraction of them is rounded to the nearest byte. */
cp_status cp_parse_size(const char *text, uint64_t *bytes, cp_error *err);

/* Reads a rate above zero, such as "450 GB/s" or "200 Gb/s". The unit is required, and decimal. */
cp_status cp_parse_rate(const char *text, double *rate, cp_error *err);

/* Reads a rate above zero, such as "989 TFLOP/s" or "2.25 PFLOP/s". The unit is required. */
cp_status cp_parse_flops(const char *text, double *flops, cp_error *err);

/* Reads a time of zero or more, such as "18 us" or "1.5ms". The unit is required. */
cp_status cp_parse_time(const char *text, double *us, cp_error *err);

/* Short text, returned by value so that it can be an argument: cp_format_size(n).text. */
typedef struct {
    char text[40];
} cp_text;

/* Writes value rounded to digits (1 to 17) significant figures, with no trailing zeros, and no
 * exponent unless the text would not fit without one. */
cp_text cp_format_number(double value, int digits);

/* These write a value for people to read, such as "1.5 MiB", "450 GB/s" or "4.56 ms". The parsers
 * above can read it back. */
cp_text cp_format_size(uint64_t bytes);
cp_text cp_format_rate(double rate);
cp_text cp_format_flops(double flops);
cp_text cp_format_time(double us);

#endif

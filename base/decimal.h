/* Exact conversion between doubles and decimal digits, whatever the locale. base/units.h is the
 * interface that most code wants. */
#ifndef COLLPLAN_BASE_DECIMAL_H
#define COLLPLAN_BASE_DECIMAL_H

#include <stdint.h>

/* Reads a number such as "-1.5e3" from the start of text into the nearest double, and returns what
 * follows it; or NULL if there is no finite number of at most 400 digits. */
const char *cp_decimal_scan(const char *text, double *value);

/* The value is significand * 10^exponent. */
typedef struct {
    uint64_t significand;
    int exponent;
} cp_decimal;

/* Rounds a finite value above zero to 1 to 17 significant digits, as printf() does. */
cp_decimal cp_decimal_round(double value, int digits);

#endif

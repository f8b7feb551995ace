/* Numbers as spreadsheets write them, with decimal commas or thousands separators. */
#ifndef COLLPLAN_BASE_NUMERAL_H
#define COLLPLAN_BASE_NUMERAL_H

#include <stdbool.h>

#include "base/error.h"

/* What is known of how one column writes its numbers. It starts zeroed. */
typedef struct {
    char mark;           /* the decimal mark of its earlier numbers, or 0 */
    bool comma_is_usual; /* "1,234" is a fraction until shown otherwise */
} cp_numeral_style;

typedef struct {
    char text[64];
} cp_numeral;

/* Gives text as base/units.h reads it: "1.234,5 KiB" becomes "1234.5 KiB". *plain is text itself,
 * or points into room. whole says that a number without a unit cannot have a fraction.
 *
 * Fails where the value would be a guess. Text that is no number is left for a parser to refuse. */
cp_status cp_numeral_plain(const char *text, bool whole, cp_numeral_style *style, cp_numeral *room,
                           const char **plain, cp_error *err);

#endif

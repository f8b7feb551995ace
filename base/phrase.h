/* Short text that is returned by value, so that it can be an argument: cp_counted(n, "row").text.
 */
#ifndef COLLPLAN_BASE_PHRASE_H
#define COLLPLAN_BASE_PHRASE_H

#include "base/error.h"

typedef struct {
    char text[256];
} cp_phrase;

/* Formats as printf() does, and cuts the text to fit. */
cp_phrase cp_phrase_of(const char *format, ...) CP_PRINTF(1, 2);

/* Gives "1 node" or "16 nodes". */
cp_phrase cp_counted(int count, const char *noun);

/* Adds to the text in a buffer of this size, after the separator unless the text is empty. What
 * does not fit is cut. */
void cp_append(char *text, size_t size, const char *separator, const char *format, ...)
    CP_PRINTF(4, 5);

#endif

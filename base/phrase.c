#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

cp_phrase cp_phrase_of(const char *format, ...)
{
    cp_phrase phrase;
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

cp_phrase cp_counted(int count, const char *noun)
{
    return cp_phrase_of("%d %s%s", count, noun, count == 1 ? "" : "s");
}

void cp_append(char *text, size_t size, const char *separator, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;

    if (used > 0) {
        (void)snprintf(text + used, size - used, "%s", separator);
        used = strlen(text);
    }
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

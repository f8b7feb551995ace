#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>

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

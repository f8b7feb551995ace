#include "policy/tuner/summary.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cp_summary_add(cp_tuner_summary *summary, const char *format, ...)
{
    size_t used = strlen(summary->text);
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(summary->text + used, sizeof summary->text - used, format, arguments);
    va_end(arguments);
}

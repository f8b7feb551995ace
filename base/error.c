#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote users' files, which must not be able to drive the terminal. */
static void blank_controls(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = '?';
}

void cp_error_set(cp_error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    blank_controls(err->message);
}

void cp_error_locate(cp_error *err, const char *format, ...)
{
    const cp_error cause = *err;
    char location[sizeof err->message];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(location, sizeof location, format, arguments);
    va_end(arguments);
    cp_error_set(err, "%s: %s", location, cause.message);
}

void cp_warn(const cp_warnings *warnings, const char *format, ...)
{
    cp_error warning;
    va_list arguments;

    if (!warnings->warn)
        return;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    blank_controls(warning.message);
    warnings->warn(warnings->context, warning.message);
}

cp_reason cp_errno_reason(int number)
{
    cp_reason reason;

    if (strerror_r(number, reason.text, sizeof reason.text) != 0)
        (void)snprintf(reason.text, sizeof reason.text, "system error %d", number);
    return reason;
}

#include "base/progress.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/phrase.h"

void cp_progress_report(const cp_progress *progress, const char *format, ...)
{
    cp_phrase line;
    va_list arguments;

    if (!progress || !progress->show)
        return;
    va_start(arguments, format);
    (void)vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    progress->show(progress->context, line.text);
}

void cp_progress_end(const cp_progress *progress)
{
    if (progress && progress->show)
        progress->show(progress->context, "");
}

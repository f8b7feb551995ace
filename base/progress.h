/* Library code tells its caller how far long work has come. The caller decides what to show. */
#ifndef COLLPLAN_BASE_PROGRESS_H
#define COLLPLAN_BASE_PROGRESS_H

#include "base/error.h"

/* Receives a line of text as the work goes on, and "" when it ends. show may be NULL. */
typedef struct {
    void (*show)(void *context, const char *text);
    void *context;
} cp_progress;

/* Formats a line as printf() does, and hands it over. It takes about a microsecond, so a tight loop
 * reports only now and then. progress may be NULL. */
void cp_progress_report(const cp_progress *progress, const char *format, ...) CP_PRINTF(2, 3);

/* Work that has reported must call this before anything else is printed, also if it failed. */
void cp_progress_end(const cp_progress *progress);

#endif

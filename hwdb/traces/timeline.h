/* The times at which a GPU was busy with one kind of work, in bounded memory. Private to this
 * folder. */
#ifndef COLLPLAN_HWDB_TRACES_TIMELINE_H
#define COLLPLAN_HWDB_TRACES_TIMELINE_H

#include <stdbool.h>

#include "base/error.h"

#define CP_MAX_BUSY_SPANS (1 << 18)

typedef struct {
    double start, end;
    double busy; /* less than its length only if it bridges gaps */
} cp_busy_span;

/* It starts zeroed, and its owner frees the spans. When they are too many, the closest are joined,
 * and their busy time is then taken to be spread evenly. */
typedef struct {
    cp_busy_span *spans;
    size_t count, room;
    double bridged_us; /* the longest gap that may lie inside a span */
} cp_busy_timeline;

/* Work may come in any order, and may overlap. */
cp_status cp_busy_add(cp_busy_timeline *timeline, double start, double us, cp_error *err);

/* Sorts the spans, joins those that overlap, and returns the busy time. */
double cp_busy_settle(cp_busy_timeline *timeline);

/* Returns the time for which two settled timelines were both busy. */
double cp_busy_overlap(const cp_busy_timeline *a, const cp_busy_timeline *b);

#endif

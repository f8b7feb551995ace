/* The events to come, earliest first: a binary heap with room for one event for each lane. */
#ifndef COLLPLAN_MODEL_SIMULATOR_CALENDAR_H
#define COLLPLAN_MODEL_SIMULATOR_CALENDAR_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double us;
    uint32_t lane;
} cp_event;

typedef struct {
    cp_event *events;
    size_t count;
} cp_calendar;

static inline void cp_calendar_lift(cp_calendar *calendar, size_t hole, cp_event event)
{
    for (; hole > 0 && event.us < calendar->events[(hole - 1) / 2].us; hole = (hole - 1) / 2)
        calendar->events[hole] = calendar->events[(hole - 1) / 2];
    calendar->events[hole] = event;
}

static inline void cp_calendar_add(cp_calendar *calendar, cp_event event)
{
    cp_calendar_lift(calendar, calendar->count++, event);
}

/* The hole sinks to a leaf first, which takes no branch that the CPU could guess wrong. */
static inline cp_event cp_calendar_take(cp_calendar *calendar)
{
    cp_event *events = calendar->events;
    cp_event earliest = events[0];
    size_t hole = 0;

    calendar->count--;
    for (size_t child = 1; child < calendar->count; child = 2 * hole + 1) {
        child += events[child + 1].us < events[child].us;
        if (child == calendar->count)
            break;
        events[hole] = events[child];
        hole = child;
    }
    cp_calendar_lift(calendar, hole, events[calendar->count]);
    return earliest;
}

#endif

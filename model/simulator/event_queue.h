/* The events to come, earliest first: a binary heap with room for one event for each lane. */
#ifndef COLLPLAN_MODEL_SIMULATOR_EVENT_QUEUE_H
#define COLLPLAN_MODEL_SIMULATOR_EVENT_QUEUE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double us;
    uint32_t lane;
} cp_event;

typedef struct {
    cp_event *events;
    size_t count;
} cp_event_queue;

static inline void cp_event_sift_up(cp_event_queue *queue, size_t hole, cp_event event)
{
    for (; hole > 0 && event.us < queue->events[(hole - 1) / 2].us; hole = (hole - 1) / 2)
        queue->events[hole] = queue->events[(hole - 1) / 2];
    queue->events[hole] = event;
}

static inline void cp_event_push(cp_event_queue *queue, cp_event event)
{
    cp_event_sift_up(queue, queue->count++, event);
}

/* The hole sinks to a leaf first, which takes no branch that the CPU could guess wrong. */
static inline cp_event cp_event_pop(cp_event_queue *queue)
{
    cp_event *events = queue->events;
    cp_event earliest = events[0];
    size_t hole = 0;

    queue->count--;
    for (size_t child = 1; child < queue->count; child = 2 * hole + 1) {
        child += events[child + 1].us < events[child].us;
        if (child == queue->count)
            break;
        events[hole] = events[child];
        hole = child;
    }
    cp_event_sift_up(queue, hole, events[queue->count]);
    return earliest;
}

#endif

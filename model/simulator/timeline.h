/* A run's messages as a timeline in the Trace Event format, which Perfetto opens. Each endpoint is
 * a process, and each message a slice from its posting to its arrival, on its lane's track. */
#ifndef COLLPLAN_MODEL_SIMULATOR_TIMELINE_H
#define COLLPLAN_MODEL_SIMULATOR_TIMELINE_H

#include <stdio.h>

#include "model/simulator/engine.h"

#define CP_TIMELINE_MAX_MESSAGES 500000

/* An open timeline points into itself, so it must not be moved or copied. */
typedef struct {
    cp_observer observer; /* hand this to the run */
    FILE *stream;
    char *text;
    size_t length;
    uint64_t messages;
} cp_timeline;

cp_status cp_timeline_open(const cp_topology *topology, cp_timeline *timeline, cp_error *err);

/* Writes the whole timeline to path, unless that is NULL, and releases it. */
cp_status cp_timeline_close(cp_timeline *timeline, const char *path, cp_error *err);

#endif

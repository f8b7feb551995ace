/* The discrete-event run of a schedule, whose elements are bytes, over a network.
 *
 * An event is a lane posting the sends of a round. All that it sends to one peer in that round is
 * one message. A lane works on the data as it sends, and goes on once its own messages are on their
 * way and those for it have come. A sender may be only a window of messages ahead of its receiver.
 */
#ifndef COLLPLAN_MODEL_SIMULATOR_ENGINE_H
#define COLLPLAN_MODEL_SIMULATOR_ENGINE_H

#include "base/progress.h"
#include "model/simulator/network.h"

#define CP_MAX_CONNECTIONS 3000000 /* between pairs of lanes */

typedef struct {
    int from, lane, to;
    uint64_t bytes;
    double posted_us, arrived_us;
    bool remote, eager;
} cp_message;

/* An observer sees every message, in the order that they are posted. */
typedef struct {
    void (*message)(void *context, const cp_message *message);
    void *context;
} cp_observer;

typedef struct {
    double us;         /* from the common start until the last rank is done */
    double first_us;   /* from the common start until the first lane is done */
    double lane_us;    /* the working time of the busiest lane */
    double transit_us; /* an average lane's messages, sent one by one on idle links */
    double window_us;  /* the slowest lane's network messages, sent a window at a time */
    uint64_t events, messages;
} cp_run_totals;

/* Runs the schedule to its end. The load of each link stays in the network. observer and progress
 * may be NULL. */
cp_status cp_engine_run(const cp_schedule *schedule, cp_network *network,
                        const cp_observer *observer, const cp_progress *progress,
                        cp_run_totals *totals, cp_error *err);

#endif

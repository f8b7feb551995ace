/* The host runtime, which is collplan's own fabric backend: CPUs that run the schedules of
 * model/schedule/ in rounds. A round moves its messages and then adds them up, with no overlap. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_HOST_ROUNDS_H
#define COLLPLAN_MODEL_ALGORITHMS_HOST_ROUNDS_H

#include "model/algorithms/step_timing.h"

#define CP_HOST_CHUNK (512.0 * 1024) /* the backend's default */

/* These are the members that all of the host runtime's rows have alike. */
#define CP_HOST_ALGORITHM                                                                          \
    .runtime = CP_RUNTIME_HOST, .nccl = CP_NCCL_NONE, .protocols = CP_BIT(CP_SIMPLE),              \
    .channels = cp_host_channels, .step_timing = cp_host_step_timing

int cp_host_channels(const cp_comm *comm);
const char *cp_host_no_obstacle(const cp_call *call);
cp_step_timing cp_host_step_timing(const cp_timed_call *call);

/* What carries a rank's messages. */
typedef struct {
    const cp_call *call;
    double latency_us, rate;
} cp_host_link;

/* Returns the link between two ranks of one node. */
cp_host_link cp_host_local_link(const cp_call *call);

/* Returns the communicator's slowest link, when senders ranks of each node use the network at
 * once. */
cp_host_link cp_host_outer_link(const cp_call *call, int senders);

/* What a round asks of its busiest rank, over all channels. */
typedef struct {
    double messages; /* of each channel */
    double moved;    /* bytes in, or out if they are more */
    double added;
} cp_host_round;

/* Adds count rounds that are alike. */
void cp_host_add_rounds(const cp_host_link *link, double count, cp_host_round round, cp_cost *cost);

/* Sending what a rank has just written, rather than its input, moves those lines between caches
 * twice. That counts only on one node, where the caches are the link. */
void cp_host_add_forwarding(const cp_call *call, double bytes, cp_cost *cost);

/* Adds a rank's copy of bytes from its input to its output. */
void cp_host_add_copy(const cp_call *call, double bytes, cp_cost *cost);

#endif

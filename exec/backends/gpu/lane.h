/* One rank's stream on its GPU: the buffers of a case, and the timing of work on them. */
#ifndef COLLPLAN_EXEC_BACKENDS_GPU_LANE_H
#define COLLPLAN_EXEC_BACKENDS_GPU_LANE_H

#include "exec/backends/gpu/runtime.h"

typedef cp_status cp_lane_hook(cp_session *session, cp_error *err);

typedef struct {
    const cp_team *team;
    cp_session *session;
    bool graph;
    double timeout_us;
    /* Queues something that ends on all ranks at once. A host barrier alone lets them go many calls
     * apart, and the early ones would time that. */
    cp_lane_hook *line_up;
    cp_lane_hook *watch; /* fails if queued work has */

    cudaStream_t stream;
    cudaEvent_t start, stop;
    char *buffers[2]; /* by cp_case_buffer */
} cp_lane;

/* The caller has set the first group of members, and zeroed the rest. Selects the device for the
 * calling thread. Closing is safe after a failure, and waits for the stream. */
cp_status cp_lane_open(cp_lane *lane, int device, cp_error *err);
void cp_lane_close(cp_lane *lane);

/* The sizes of the two blocks of memory that a case needs; in place, the second is 0. */
void cp_lane_block_sizes(const cp_case *call, size_t bytes[2]);
void cp_lane_place_buffers(cp_lane *lane, const cp_case *call, void *const blocks[2]);

cp_status cp_lane_write(cp_lane *lane, cp_case_buffer buffer, uint64_t offset, const void *data,
                        size_t bytes, cp_error *err);
cp_status cp_lane_read(cp_lane *lane, cp_case_buffer buffer, uint64_t offset, void *data,
                       size_t bytes, cp_error *err);

/* Until the stream is idle, the job ends or the time is up. */
cp_status cp_lane_wait(cp_lane *lane, cp_error *err);

/* Times that many of what queue puts on the stream, between two events. All ranks take part. */
cp_status cp_lane_time(cp_lane *lane, cp_lane_hook *queue, int calls, double *us, cp_error *err);

#endif

/* One rank's context on its GPU: its stream, the buffers of a case, and the timing of work on
 * them. */
#ifndef COLLPLAN_EXEC_BACKENDS_GPU_CONTEXT_H
#define COLLPLAN_EXEC_BACKENDS_GPU_CONTEXT_H

#include "exec/backends/gpu/runtime.h"

typedef cp_status cp_gpu_hook(cp_session *session, cp_error *err);

typedef struct {
    const cp_team *team;
    cp_session *session;
    bool graph;
    double timeout_us;
    /* Queues work that ends on all ranks at once. A host barrier alone releases them many calls
     * apart, and the early ones would time that. */
    cp_gpu_hook *queue_barrier;
    cp_gpu_hook *check_queued; /* fails if queued work has failed */

    cudaStream_t stream;
    cudaEvent_t start, stop;
    char *buffers[CP_CASE_BUFFER_COUNT]; /* by cp_case_buffer */
} cp_gpu_context;

/* The caller has set the first group of members, and zeroed the rest. Selects the device for the
 * calling thread. Closing is safe after a failure, and waits for the stream. */
cp_status cp_gpu_context_open(cp_gpu_context *gpu, int device, cp_error *err);
void cp_gpu_context_close(cp_gpu_context *gpu);

/* Gives the sizes of the two blocks of memory that a case needs. In place, the second is 0. */
void cp_gpu_context_block_sizes(const cp_case *call, size_t bytes[2]);
void cp_gpu_context_place_buffers(cp_gpu_context *gpu, const cp_case *call, void *const blocks[2]);

cp_status cp_gpu_context_write(cp_gpu_context *gpu, cp_case_buffer buffer, uint64_t offset,
                               const void *data, size_t bytes, cp_error *err);
cp_status cp_gpu_context_read(cp_gpu_context *gpu, cp_case_buffer buffer, uint64_t offset,
                              void *data, size_t bytes, cp_error *err);

/* Waits until the stream is idle. Fails if the job ends or the time is up first. */
cp_status cp_gpu_context_wait(cp_gpu_context *gpu, cp_error *err);

/* Calls queue that many times, and times its work between two events. All ranks take part. */
cp_status cp_gpu_context_time(cp_gpu_context *gpu, cp_gpu_hook *queue, int calls, double *us,
                              cp_error *err);

#endif

#include "exec/backends/gpu/lane.h"

#include "exec/launch/wait.h"

cp_status cp_lane_open(cp_lane *lane, int device, cp_error *err)
{
    cp_status status = CP_CUDA(err, cudaSetDevice, device);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaStreamCreateWithFlags, &lane->stream, cudaStreamNonBlocking);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventCreate, &lane->start);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventCreate, &lane->stop);
    return status;
}

void cp_lane_close(cp_lane *lane)
{
    if (lane->stream) {
        (void)cudaStreamSynchronize(lane->stream);
        (void)cudaStreamDestroy(lane->stream);
    }
    if (lane->start)
        (void)cudaEventDestroy(lane->start);
    if (lane->stop)
        (void)cudaEventDestroy(lane->stop);
}

void cp_lane_block_sizes(const cp_case *call, size_t bytes[2])
{
    bytes[0] = call->in_place ? call->bytes : call->input_bytes;
    bytes[1] = call->in_place ? 0 : call->output_bytes;
}

void cp_lane_place_buffers(cp_lane *lane, const cp_case *call, void *const blocks[2])
{
    const uint64_t bytes[] = {call->input_bytes, call->output_bytes};

    for (int i = 0; i < 2; i++) {
        lane->buffers[i] = blocks[call->in_place ? 0 : i];
        if (call->in_place && bytes[i] < call->bytes)
            lane->buffers[i] += (uint64_t)lane->team->rank * bytes[i];
    }
}

static cp_status copy(cp_lane *lane, void *to, const void *from, size_t bytes, cp_error *err)
{
    cp_status status =
        CP_CUDA(err, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, lane->stream);

    return status == CP_OK ? CP_CUDA(err, cudaStreamSynchronize, lane->stream) : status;
}

cp_status cp_lane_write(cp_lane *lane, cp_case_buffer buffer, uint64_t offset, const void *data,
                        size_t bytes, cp_error *err)
{
    return copy(lane, lane->buffers[buffer] + offset, data, bytes, err);
}

cp_status cp_lane_read(cp_lane *lane, cp_case_buffer buffer, uint64_t offset, void *data,
                       size_t bytes, cp_error *err)
{
    return copy(lane, data, lane->buffers[buffer] + offset, bytes, err);
}

cp_status cp_lane_wait(cp_lane *lane, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    for (;;) {
        cudaError_t state = cudaStreamQuery(lane->stream);
        cp_status status = lane->team->check(lane->team, err);

        if (status == CP_OK)
            status = lane->watch(lane->session, err);
        if (status != CP_OK)
            return status;
        if (state != cudaErrorNotReady)
            return cp_cuda_status(state, "the GPU's work failed", err);
        if (!cp_wait_more(&wait, lane->timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "the GPU did not finish within %.0f ms",
                           lane->timeout_us / 1e3);
    }
}

static cp_status queue_calls(cp_lane *lane, cp_lane_hook *queue, int calls, cp_error *err)
{
    cp_status status = CP_OK;

    for (int call = 0; call < calls && status == CP_OK; call++)
        status = queue(lane->session, err);
    return status;
}

/* The caller destroys *replay if it is set, even after a failure. */
static cp_status capture(cp_lane *lane, cp_lane_hook *queue, int calls, cudaGraphExec_t *replay,
                         cp_error *err)
{
    cudaGraph_t graph = NULL;
    cp_status status =
        CP_CUDA(err, cudaStreamBeginCapture, lane->stream, cudaStreamCaptureModeThreadLocal);

    if (status != CP_OK)
        return status;
    status = queue_calls(lane, queue, calls, err);

    cudaError_t ended = cudaStreamEndCapture(lane->stream, &graph);

    if (status == CP_OK)
        status = cp_cuda_status(ended, "cudaStreamEndCapture", err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaGraphInstantiate, replay, graph, 0);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaGraphUpload, *replay, lane->stream);
    if (graph)
        (void)cudaGraphDestroy(graph);
    return status;
}

cp_status cp_lane_time(cp_lane *lane, cp_lane_hook *queue, int calls, double *us, cp_error *err)
{
    cudaGraphExec_t replay = NULL;
    float ms = 0;
    cp_status status = lane->graph ? capture(lane, queue, calls, &replay, err) : CP_OK;

    if (status == CP_OK)
        status = cp_team_barrier(lane->team, err);
    if (status == CP_OK)
        status = lane->line_up(lane->session, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventRecord, lane->start, lane->stream);
    if (status == CP_OK)
        status = replay ? CP_CUDA(err, cudaGraphLaunch, replay, lane->stream)
                        : queue_calls(lane, queue, calls, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventRecord, lane->stop, lane->stream);
    if (status == CP_OK)
        status = cp_lane_wait(lane, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventElapsedTime, &ms, lane->start, lane->stop);
    if (replay)
        (void)cudaGraphExecDestroy(replay);
    *us = 1e3 * (double)ms;
    return status;
}

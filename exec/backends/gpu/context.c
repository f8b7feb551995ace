#include "exec/backends/gpu/context.h"

#include "exec/launch/wait.h"

cp_status cp_gpu_context_open(cp_gpu_context *gpu, int device, cp_error *err)
{
    cp_status status = CP_CUDA(err, cudaSetDevice, device);

    if (status == CP_OK)
        status = CP_CUDA(err, cudaStreamCreateWithFlags, &gpu->stream, cudaStreamNonBlocking);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventCreate, &gpu->start);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventCreate, &gpu->stop);
    return status;
}

void cp_gpu_context_close(cp_gpu_context *gpu)
{
    if (gpu->stream) {
        (void)cudaStreamSynchronize(gpu->stream);
        (void)cudaStreamDestroy(gpu->stream);
    }
    if (gpu->start)
        (void)cudaEventDestroy(gpu->start);
    if (gpu->stop)
        (void)cudaEventDestroy(gpu->stop);
}

void cp_gpu_context_block_sizes(const cp_case *call, size_t bytes[2])
{
    bytes[0] = call->in_place ? call->bytes : call->input_bytes;
    bytes[1] = call->in_place ? 0 : call->output_bytes;
}

void cp_gpu_context_place_buffers(cp_gpu_context *gpu, const cp_case *call, void *const blocks[2])
{
    const uint64_t bytes[] = {call->input_bytes, call->output_bytes};

    for (int i = 0; i < 2; i++) {
        gpu->buffers[i] = blocks[call->in_place ? 0 : i];
        if (call->in_place && bytes[i] < call->bytes)
            gpu->buffers[i] += (uint64_t)gpu->team->rank * bytes[i];
    }
}

static cp_status copy(cp_gpu_context *gpu, void *to, const void *from, size_t bytes, cp_error *err)
{
    cp_status status =
        CP_CUDA(err, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, gpu->stream);

    return status == CP_OK ? CP_CUDA(err, cudaStreamSynchronize, gpu->stream) : status;
}

cp_status cp_gpu_context_write(cp_gpu_context *gpu, cp_case_buffer buffer, uint64_t offset,
                               const void *data, size_t bytes, cp_error *err)
{
    return copy(gpu, gpu->buffers[buffer] + offset, data, bytes, err);
}

cp_status cp_gpu_context_read(cp_gpu_context *gpu, cp_case_buffer buffer, uint64_t offset,
                              void *data, size_t bytes, cp_error *err)
{
    return copy(gpu, data, gpu->buffers[buffer] + offset, bytes, err);
}

cp_status cp_gpu_context_wait(cp_gpu_context *gpu, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    for (;;) {
        cudaError_t state = cudaStreamQuery(gpu->stream);
        cp_status status = gpu->team->check(gpu->team, err);

        if (status == CP_OK)
            status = gpu->check_queued(gpu->session, err);
        if (status != CP_OK)
            return status;
        if (state != cudaErrorNotReady)
            return cp_cuda_status(state, "the GPU's work failed", err);
        if (!cp_wait_more(&wait, gpu->timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "the GPU did not finish within %.0f ms",
                           gpu->timeout_us / 1e3);
    }
}

static cp_status queue_calls(cp_gpu_context *gpu, cp_gpu_hook *queue, int calls, cp_error *err)
{
    cp_status status = CP_OK;

    for (int call = 0; call < calls && status == CP_OK; call++)
        status = queue(gpu->session, err);
    return status;
}

/* The caller destroys *replay if it is set, even after a failure. */
static cp_status capture(cp_gpu_context *gpu, cp_gpu_hook *queue, int calls,
                         cudaGraphExec_t *replay, cp_error *err)
{
    cudaGraph_t graph = NULL;
    cp_status status =
        CP_CUDA(err, cudaStreamBeginCapture, gpu->stream, cudaStreamCaptureModeThreadLocal);

    if (status != CP_OK)
        return status;
    status = queue_calls(gpu, queue, calls, err);

    cudaError_t ended = cudaStreamEndCapture(gpu->stream, &graph);

    if (status == CP_OK)
        status = cp_cuda_status(ended, "cudaStreamEndCapture", err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaGraphInstantiate, replay, graph, 0);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaGraphUpload, *replay, gpu->stream);
    if (graph)
        (void)cudaGraphDestroy(graph);
    return status;
}

cp_status cp_gpu_context_time(cp_gpu_context *gpu, cp_gpu_hook *queue, int calls, double *us,
                              cp_error *err)
{
    cudaGraphExec_t replay = NULL;
    float ms = 0;
    cp_status status = gpu->graph ? capture(gpu, queue, calls, &replay, err) : CP_OK;

    if (status == CP_OK)
        status = cp_team_barrier(gpu->team, err);
    if (status == CP_OK)
        status = gpu->queue_barrier(gpu->session, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventRecord, gpu->start, gpu->stream);
    if (status == CP_OK)
        status = replay ? CP_CUDA(err, cudaGraphLaunch, replay, gpu->stream)
                        : queue_calls(gpu, queue, calls, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventRecord, gpu->stop, gpu->stream);
    if (status == CP_OK)
        status = cp_gpu_context_wait(gpu, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaEventElapsedTime, &ms, gpu->start, gpu->stop);
    if (replay)
        (void)cudaGraphExecDestroy(replay);
    *us = 1e3 * (double)ms;
    return status;
}

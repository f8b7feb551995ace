/* The cuda backend: our own all-reduce kernels, with a thread for each rank. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/backends/cuda/choices.h"
#include "exec/backends/cuda/workspace.h"
#include "exec/backends/gpu/context.h"

/* Ranks that share a GPU share its launch queue. One that ran far ahead could fill it with kernels
 * that wait for launches which no longer fit. */
#define SHARED_LAUNCHES_AHEAD 16

struct cp_session {
    cp_gpu_context gpu;
    void *blocks[CP_CASE_BUFFER_COUNT];
    unsigned launches;
};

/* This is the state that all ranks' kernels touch. Rank 0 makes it, between barriers. After a
 * failure ranks close without a barrier, and the others' kernels may still be running, so the last
 * to leave frees it. */
static struct {
    pthread_mutex_t lock;
    int sessions;
    cp_gpu_group group;
    cp_gpu_workspace queue_barrier, work;
} common = {.lock = PTHREAD_MUTEX_INITIALIZER};

static cp_status launch(cp_session *session, const cp_gpu_workspace *workspace, cp_error *err)
{
    cp_gpu_call call = workspace->call;

    call.rank = session->gpu.team->rank;
    call.input = session->gpu.buffers[CP_CASE_INPUT];
    call.output = session->gpu.buffers[CP_CASE_OUTPUT];
    call.residual = session->gpu.buffers[CP_CASE_RESIDUAL];
    call.residual_out = session->gpu.buffers[CP_CASE_RESIDUAL_OUT];
    call.weight = session->gpu.buffers[CP_CASE_WEIGHT];
    call.epsilon = CP_NORM_EPSILON;
    return CP_CUDA(err, cp_gpu_allreduce, &call, session->gpu.stream);
}

static cp_status queue_barrier(cp_session *session, cp_error *err)
{
    return launch(session, &common.queue_barrier, err);
}

static cp_status queue_allreduce(cp_session *session, cp_error *err)
{
    cp_status status = launch(session, &common.work, err);

    if (status == CP_OK && common.group.devices < common.group.ranks &&
        ++session->launches % SHARED_LAUNCHES_AHEAD == 0)
        status = cp_team_barrier(session->gpu.team, err);
    return status;
}

static cp_status check_queued(cp_session *session, cp_error *err)
{
    (void)session;
    return cp_gpu_group_check(&common.group, err);
}

static cp_status allocate_blocks(cp_session *session, const cp_case *call, cp_error *err)
{
    size_t bytes[CP_CASE_BUFFER_COUNT];
    cp_status status = CP_OK;

    cp_gpu_context_block_sizes(call, bytes);
    for (cp_case_buffer i = CP_CASE_RESIDUAL; i < CP_CASE_BUFFER_COUNT; i++)
        bytes[i] = cp_case_buffer_bytes(call, i);
    for (int i = 0; i < CP_CASE_BUFFER_COUNT && status == CP_OK; i++) {
        if (bytes[i] > 0)
            status = CP_CUDA(err, cudaMalloc, &session->blocks[i], bytes[i]);
        session->gpu.buffers[i] = session->blocks[i];
    }
    return status;
}

static void free_blocks(cp_session *session)
{
    for (int i = 0; i < CP_CASE_BUFFER_COUNT; i++) {
        if (session->blocks[i])
            (void)cudaFree(session->blocks[i]);
        session->blocks[i] = NULL;
    }
}

static cp_status discover(const cp_run_job *job, cp_setup *setup, cp_error *err)
{
    (void)job;
    return cp_gpu_describe(0, setup, err);
}

static void close_session(cp_session *session)
{
    if (session->gpu.stream && cudaStreamQuery(session->gpu.stream) != cudaSuccess)
        cp_gpu_group_cancel(&common.group);
    cp_gpu_context_close(&session->gpu);
    free_blocks(session);
    free(session);

    (void)pthread_mutex_lock(&common.lock);
    if (--common.sessions == 0) {
        cp_gpu_workspace_destroy(&common.work);
        cp_gpu_workspace_destroy(&common.queue_barrier);
        cp_gpu_group_close(&common.group);
    }
    (void)pthread_mutex_unlock(&common.lock);
}

static cp_status open_common(const cp_run_job *job, const cp_team *team, cp_error *err)
{
    /* With nothing to sum, one-shot is only its barriers. */
    cp_gpu_shape nothing = {.kernel = CP_GPU_PULL, .element = CP_ELEMENT_FP32};
    cp_status status = cp_gpu_group_open(&common.group, team->ranks, job, err);

    if (status == CP_OK)
        status = cp_gpu_workspace_create(&common.queue_barrier, &common.group, nothing, err);
    return status;
}

static cp_status describe(const cp_run_job *job, int device, cp_setup *setup, cp_error *err)
{
    if (job->hidden)
        (void)snprintf(setup->settings.text, sizeof setup->settings.text,
                       "%sfusion=rmsnorm hidden=%d", job->graph ? "graph=1 " : "", job->hidden);
    setup->shared_device = common.group.devices < common.group.ranks;
    (void)snprintf(setup->transport, sizeof setup->transport, "CUDA %d.%d, %s",
                   CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10,
                   common.group.devices > 1 ? "peer access" : "one GPU");
    return cp_gpu_describe(device, setup, err);
}

static cp_status open_session(const cp_run_job *job, const cp_team *team, cp_session **opened,
                              cp_setup *setup, cp_error *err)
{
    if (!team->threads && team->ranks > 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "the cuda backend runs on one machine, without mpirun or srun");
    if (job->table || job->provider)
        return cp_fail(err, CP_ERR_INPUT, "the cuda backend takes no table and no provider");

    cp_session *session = calloc(1, sizeof *session);

    if (!session)
        return cp_out_of_memory(err);
    /* The kernels time out before the host does, as they can name the rank that they waited for. */
    session->gpu = (cp_gpu_context){.team = team,
                                    .session = session,
                                    .graph = job->graph,
                                    .timeout_us = 2 * job->timeout_us,
                                    .queue_barrier = queue_barrier,
                                    .check_queued = check_queued};
    (void)pthread_mutex_lock(&common.lock);
    common.sessions++;
    (void)pthread_mutex_unlock(&common.lock);

    cp_status status = team->rank == 0 ? open_common(job, team, err) : CP_OK;

    if (status == CP_OK)
        status = cp_team_barrier(team, err);
    if (status == CP_OK)
        status = describe(job, cp_gpu_group_device(&common.group, team->rank), setup, err);
    if (status == CP_OK)
        status =
            cp_gpu_context_open(&session->gpu, cp_gpu_group_device(&common.group, team->rank), err);
    if (status == CP_OK)
        *opened = session;
    else
        close_session(session);
    return status;
}

static cp_status prepare(cp_session *session, const cp_case *call, cp_outcome *outcome,
                         cp_error *err)
{
    const cp_team *team = session->gpu.team;
    cp_gpu_shape shape;

    if (!cp_cuda_shape_of(call, &shape, outcome))
        return CP_OK;

    cp_status status = allocate_blocks(session, call, err);

    if (status == CP_OK)
        cp_gpu_context_place_buffers(&session->gpu, call, session->blocks);
    if (status == CP_OK && team->rank == 0)
        status = cp_gpu_workspace_create(&common.work, &common.group, shape, err);
    status = cp_gpu_refuse_unavailable(status, outcome, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaSetDevice, cp_gpu_group_device(&common.group, team->rank));
    return status == CP_OK ? cp_team_barrier(team, err) : status;
}

static cp_status write_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                              const void *data, size_t bytes, cp_error *err)
{
    return cp_gpu_context_write(&session->gpu, buffer, offset, data, bytes, err);
}

static cp_status read_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                             void *data, size_t bytes, cp_error *err)
{
    return cp_gpu_context_read(&session->gpu, buffer, offset, data, bytes, err);
}

static cp_status run(cp_session *session, int calls, double *us, cp_error *err)
{
    return cp_gpu_context_time(&session->gpu, queue_allreduce, calls, us, err);
}

static cp_status finish(cp_session *session, cp_outcome *outcome, cp_error *err)
{
    cp_status status = cp_team_barrier(session->gpu.team, err);

    (void)outcome;
    if (status != CP_OK)
        return status;
    if (session->gpu.team->rank == 0)
        cp_gpu_workspace_destroy(&common.work);
    free_blocks(session);
    return CP_OK;
}

const cp_backend cp_backend_module = {
    .version = CP_BACKEND_VERSION,
    .threads = true,
    .fuses = true,
    .discover = discover,
    .choices = cp_cuda_choices,
    .open = open_session,
    .close = close_session,
    .prepare = prepare,
    .write = write_buffer,
    .read = read_buffer,
    .run = run,
    .finish = finish,
};

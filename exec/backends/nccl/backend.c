/* The nccl backend: the installed NCCL, with a process for each rank. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec/backends/gpu/context.h"
#include "exec/backends/nccl/choices.h"
#include "exec/backends/nccl/collectives.h"
#include "exec/backends/nccl/network.h"

#define SYMMETRIC_WINDOW 1 /* NCCL_WIN_COLL_SYMMETRIC */
#define WINDOW_ALIGNMENT 4096

struct cp_session {
    const cp_option_names *names;
    bool names_network; /* NCCL_NET is the backend's doing, and so is no setting of the run */
    cp_communicator comm;
    cp_gpu_context gpu;
    void *token; /* one element, which the ranks sum as a barrier */
    void *notes; /* room for a cudaUUID_t from every rank */

    cp_case call;
    cp_nccl_pick pick;
    void *blocks[2], *windows[2];
    size_t block_bytes[2];
};

static cp_status queue_barrier(cp_session *session, cp_error *err)
{
    cp_plugins_steer(CP_NO_PICK);
    return CP_LIBNCCL(err, &session->comm.nccl, ncclAllReduce, session->token, session->token, 1,
                      ncclInt32, ncclSum, session->comm.handle, session->gpu.stream);
}

static cp_status queue_call(cp_session *session, cp_error *err)
{
    cp_plugins_steer(session->pick);
    return cp_libnccl_queue(&session->comm, &session->call, session->gpu.buffers[CP_CASE_INPUT],
                            session->gpu.buffers[CP_CASE_OUTPUT], session->gpu.stream, err);
}

static cp_status check_queued(cp_session *session, cp_error *err)
{
    const cp_libnccl *nccl = &session->comm.nccl;
    ncclResult_t state = ncclSuccess;
    cp_status status = CP_LIBNCCL(err, nccl, ncclCommGetAsyncError, session->comm.handle, &state);

    return status == CP_OK ? cp_libnccl_status(nccl, state, "a collective failed", err) : status;
}

static cp_status allocate_blocks(cp_session *session, cp_error *err)
{
    cp_status status = CP_OK;

    cp_gpu_context_block_sizes(&session->call, session->block_bytes);
    for (int i = 0; i < 2 && status == CP_OK && session->block_bytes[i] > 0; i++) {
        size_t *bytes = &session->block_bytes[i];

        if (session->call.choice.symmetric) {
            *bytes = (*bytes + WINDOW_ALIGNMENT - 1) / WINDOW_ALIGNMENT * WINDOW_ALIGNMENT;
            if (CP_LIBNCCL(err, &session->comm.nccl, ncclMemAlloc, &session->blocks[i], *bytes))
                status = CP_ERR_UNAVAILABLE;
        } else {
            status = CP_CUDA(err, cudaMalloc, &session->blocks[i], *bytes);
        }
    }
    if (status == CP_OK)
        cp_gpu_context_place_buffers(&session->gpu, &session->call, session->blocks);
    return status;
}

static void free_blocks(cp_session *session)
{
    for (int i = 0; i < 2; i++) {
        if (session->blocks[i] && session->call.choice.symmetric)
            (void)session->comm.nccl.ncclMemFree(session->blocks[i]);
        else if (session->blocks[i])
            (void)cudaFree(session->blocks[i]);
        session->blocks[i] = NULL;
    }
}

static cp_status identify(cp_libnccl *nccl, cp_setup *setup, cp_error *err)
{
    cp_status status = cp_gpu_describe(0, setup, err);

    if (status == CP_OK)
        status = cp_libnccl_load(nccl, err);
    if (status == CP_OK)
        (void)snprintf(setup->library, sizeof setup->library, "%s", nccl->name);
    return status;
}

static cp_status discover(const cp_run_job *job, cp_setup *setup, cp_error *err)
{
    cp_libnccl nccl;

    (void)job;
    return identify(&nccl, setup, err);
}

/* Ranks compare their GPUs' UUIDs. Counting GPUs is not enough, since a launcher may show each rank
 * only its own. */
static cp_status check_gpu_is_own(cp_session *session, int device, cp_error *err)
{
    const cp_team *team = session->gpu.team;
    const cudaUUID_t *all = session->notes;
    struct cudaDeviceProp mine;
    cp_status status = CP_CUDA(err, cudaGetDeviceProperties, &mine, device);

    if (status == CP_OK)
        status = team->allgather(team, &mine.uuid, sizeof mine.uuid, session->notes, err);
    for (int rank = 0; rank < team->rank && status == CP_OK; rank++) {
        if (memcmp(&all[rank], &mine.uuid, sizeof mine.uuid) == 0)
            status =
                cp_fail(err, CP_ERR_UNAVAILABLE,
                        "NCCL needs a GPU for each rank, but ranks %d and %d have the same one",
                        rank, team->rank);
    }
    return status;
}

/* By now the environment also has what nccl.conf and the network plugin set. */
static void list_settings(const cp_session *session, cp_setup *setup)
{
    cp_run_settings_text *settings = &setup->settings;
    cp_error why;

    (void)snprintf(settings->text, sizeof settings->text, "%s",
                   session->gpu.graph ? "graph=1" : "");
    for (char **entry = environ; *entry; entry++) {
        const char *value = strchr(*entry, '=');

        if (session->names_network && strncmp(*entry, "NCCL_NET=", 9) == 0)
            continue;
        if (strncmp(*entry, "NCCL_", 5) == 0 && value && value[1] &&
            !cp_run_setting_is_harmless(*entry) &&
            cp_run_settings_merge(*entry, settings->text, settings, &why) != CP_OK)
            (void)snprintf(setup->warning, sizeof setup->warning,
                           "%.200s; the results leave that setting out", why.message);
    }
}

static void describe(const cp_session *session, cp_setup *setup)
{
    const char *tuner = session->comm.site_tuner, *slash = strrchr(tuner, '/');
    const char *algorithms = getenv("NCCL_ALGO"), *protocols = getenv("NCCL_PROTO");

    (void)snprintf(setup->transport, sizeof setup->transport, "%s, default tuner: %.64s",
                   session->comm.nccl.name,
                   slash    ? slash + 1
                   : *tuner ? tuner
                            : "none");
    if (algorithms || protocols)
        (void)snprintf(setup->warning, sizeof setup->warning,
                       "NCCL_ALGO=%.64s and NCCL_PROTO=%.64s limit every choice, the default too",
                       algorithms ? algorithms : "", protocols ? protocols : "");
    list_settings(session, setup);
}

/* Aborting also drops the windows. */
static void close_session(cp_session *session)
{
    cp_communicator_abort(&session->comm);
    cp_gpu_context_close(&session->gpu);
    free_blocks(session);
    if (session->token)
        (void)cudaFree(session->token);
    free(session->notes);
    free(session);
}

static cp_status join(cp_session *session, const cp_run_job *job, cp_setup *setup, cp_error *err)
{
    const cp_team *team = session->gpu.team;
    cp_status status = CP_OK;

    setup->networked = team->machines > 1;
    session->names_network = setup->networked && !getenv("NCCL_NET");
    if (setup->networked)
        status = cp_network_pin(team, job->timeout_us, setup, err);
    if (status == CP_OK)
        status = identify(&session->comm.nccl, setup, err);
    if (status != CP_OK)
        return status;
    session->notes = calloc((size_t)team->ranks, sizeof(cudaUUID_t));
    if (!session->notes)
        return cp_out_of_memory(err);

    int device = team->local_rank % setup->devices;

    status = cp_gpu_context_open(&session->gpu, device, err);
    if (status == CP_OK)
        status = check_gpu_is_own(session, device, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaMalloc, &session->token, sizeof(int32_t));
    if (status == CP_OK)
        status = cp_communicator_open(&session->comm, job->table, err);
    if (status == CP_OK)
        describe(session, setup);
    return status;
}

static cp_status open_session(const cp_run_job *job, const cp_team *team, cp_session **opened,
                              cp_setup *setup, cp_error *err)
{
    if (job->provider)
        return cp_fail(err, CP_ERR_INPUT, "NCCL chooses its own network; set FI_PROVIDER instead");

    cp_session *session = calloc(1, sizeof *session);

    if (!session)
        return cp_out_of_memory(err);
    session->names = &job->names;
    session->comm.team = team;
    session->gpu = (cp_gpu_context){.team = team,
                                    .session = session,
                                    .graph = job->graph,
                                    .timeout_us = job->timeout_us,
                                    .queue_barrier = queue_barrier,
                                    .check_queued = check_queued};

    cp_status status = join(session, job, setup, err);

    if (status == CP_OK)
        *opened = session;
    else
        close_session(session);
    return status;
}

static bool can_try(cp_session *session, cp_outcome *outcome)
{
    const cp_communicator *comm = &session->comm;
    const cp_choice *choice = &session->call.choice;

    if (comm->team->ranks < 2)
        cp_gpu_refuse(outcome, "with one rank NCCL only copies");
    else if (choice->symmetric && !comm->nccl.ncclCommWindowRegister)
        cp_gpu_refuse(outcome, "%s has no symmetric windows, which came in 2.27", comm->nccl.name);
    else if (choice->table && !*comm->table_tuner)
        cp_gpu_refuse(outcome, "no table was given");
    else
        return cp_libnccl_pick_of(&session->call, comm->team->ranks, session->names, &session->pick,
                                  outcome);
    return false;
}

static cp_status all_are_ready(cp_session *session, bool mine, bool *all, cp_error *err)
{
    const cp_team *team = session->gpu.team;
    cp_status status = team->allgather(team, &mine, sizeof mine, session->notes, err);

    *all = status == CP_OK && !memchr(session->notes, false, (size_t)team->ranks);
    return status;
}

/* Makes one call, untimed, to see what NCCL does with it. */
static cp_status try_out(cp_session *session, cp_outcome *outcome, cp_error *err)
{
    const cp_choice *choice = &session->call.choice;
    cp_tuner_kind tuner = choice->table ? CP_TUNER_TABLE : CP_TUNER_SITE;

    if (choice->symmetric || cp_is_forced(session->pick))
        tuner = CP_TUNER_STEERING;

    cp_status status = cp_communicator_use(&session->comm, tuner, err);

    for (int i = 0; i < 2 && status == CP_OK && choice->symmetric && session->blocks[i]; i++)
        status = CP_LIBNCCL(err, &session->comm.nccl, ncclCommWindowRegister, session->comm.handle,
                            session->blocks[i], session->block_bytes[i], &session->windows[i],
                            SYMMETRIC_WINDOW);
    if (status != CP_OK)
        return status;
    cp_plugins_start_watching();
    status = queue_call(session, err);
    if (status == CP_OK)
        status = cp_gpu_context_wait(&session->gpu, err);

    cp_nccl_trace trace = cp_plugins_stop_watching();

    if (status == CP_OK)
        cp_libnccl_confirm(&session->call, session->pick, session->comm.tuner == CP_TUNER_STEERING,
                           trace, outcome);
    return status;
}

static cp_status prepare(cp_session *session, const cp_case *call, cp_outcome *outcome,
                         cp_error *err)
{
    cp_status status = CP_OK;
    bool ready = false;

    session->call = *call;
    session->call.choice = cp_libnccl_plain_choice(call->choice);
    if (can_try(session, outcome))
        status = cp_gpu_refuse_unavailable(allocate_blocks(session, err), outcome, err);
    if (status == CP_OK)
        status = all_are_ready(session, !*outcome->refusal, &ready, err);
    if (ready && !cp_is_point_to_point(call->collective))
        status = try_out(session, outcome, err);
    return status;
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
    return cp_gpu_context_time(&session->gpu, queue_call, calls, us, err);
}

static cp_status finish(cp_session *session, cp_outcome *outcome, cp_error *err)
{
    /* Another rank's kernel may still be reading our windows. */
    cp_status status = cp_team_barrier(session->gpu.team, err);

    (void)outcome;
    for (int i = 0; i < 2 && status == CP_OK; i++) {
        if (session->windows[i])
            status = CP_LIBNCCL(err, &session->comm.nccl, ncclCommWindowDeregister,
                                session->comm.handle, session->windows[i]);
        session->windows[i] = NULL;
    }
    if (status == CP_OK)
        free_blocks(session);
    return status;
}

const cp_backend cp_backend_module = {
    .version = CP_BACKEND_VERSION,
    .discover = discover,
    .choices = cp_libnccl_choices,
    .open = open_session,
    .close = close_session,
    .prepare = prepare,
    .write = write_buffer,
    .read = read_buffer,
    .run = run,
    .finish = finish,
};

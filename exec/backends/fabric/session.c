#include "exec/backends/fabric/session.h"

#include <stdio.h>
#include <stdlib.h>

#include "exec/backends/fabric/gpus.h"
#include "exec/launch/module.h"

/* A domain is a machine's ranks, if all machines have as many. Ranks that talk through network
 * interfaces on one machine are standing in for machines, so each is then a domain. */
static cp_status find_shape(cp_session *session, cp_error *err)
{
    const cp_team *team = session->team;
    const cp_rank_place mine = {team->machine, team->local_rank};
    int per_domain = team->local_ranks;

    session->places = calloc((size_t)team->ranks, sizeof mine);
    if (!session->places)
        return cp_out_of_memory(err);
    cp_status status = team->allgather(team, &mine, sizeof mine, session->places, err);

    if (team->ranks != per_domain * team->machines ||
        (team->machines == 1 && !session->provider.is_shm))
        per_domain = 1;
    for (int rank = 0; rank < team->ranks; rank++)
        if (session->places[rank].local_rank != rank % per_domain)
            per_domain = 1;
    session->shape = (cp_fabric_shape){team->ranks, per_domain, session->options.chunk_size,
                                       session->transport.eager_limit};
    return status;
}

static void describe(const cp_session *session, cp_setup *setup)
{
    const cp_provider *provider = &session->provider;
    const cp_gpu *gpu = &session->gpu;
    const char *memory = provider->gpudirect ? ", GPUDirect" : ", staged through the host";

    snprintf(setup->transport, sizeof setup->transport,
             "libfabric %u.%u, provider %.24s, %s%s%s%.16s", FI_MAJOR(fi_version()),
             FI_MINOR(fi_version()), provider->name,
             provider->writes ? "RDMA write" : "send and receive", gpu->ops ? memory : "",
             *provider->fabric ? CP_FABRIC_LABEL : "", provider->fabric);
    snprintf(setup->warning, sizeof setup->warning, "%s", provider->warning);
    setup->rails = session->transport.rails.count;
    setup->networked = !provider->is_shm;
    snprintf(setup->network, sizeof setup->network, "%s", provider->name);
    if (gpu->ops) {
        snprintf(setup->device, sizeof setup->device, "%s", gpu->all[gpu->index].name);
        setup->devices = gpu->count;
        setup->shared_device = gpu->shared;
    }
}

static cp_status start_profiler(cp_session *session, const cp_setup *setup, cp_error *err)
{
    const cp_fabric_options *options = &session->options;
    cp_status status = cp_profile_writer_open(
        session->team, setup, options->profile ? options->profile_path : "",
        options->profile ? options->trace_path : "", &session->profile_writer, err);

    if (status != CP_OK || !(options->profile || session->profile_writer))
        return status;
    return cp_profiler_create(session->team->ranks, setup->rails, options->profile_every,
                              &session->profiler, err);
}

static cp_status start(cp_session *session, const cp_device *device, const cp_run_job *job,
                       cp_setup *setup, cp_error *err)
{
    const cp_team *team = session->team;
    const cp_gpu *gpu = device ? &session->gpu : NULL;
    cp_status status = cp_fabric_options_init(job, session->settings, &session->options, err);

    session->memory = cp_memory_make(device, &session->transport.regions);
    if (status == CP_OK && device)
        status = cp_choose_gpu(device, team, &session->gpu, err);
    if (status == CP_OK)
        status = cp_provider_choose(&session->options, team, gpu, &session->provider, err);
    if (status == CP_OK)
        status = cp_transport_open(&session->provider, &session->options, team, gpu,
                                   &session->transport, err);
    if (status == CP_OK)
        status = find_shape(session, err);
    if (status != CP_OK)
        return status;
    describe(session, setup);
    return start_profiler(session, setup, err);
}

cp_status cp_fabric_open_on(const cp_device *device, const char *const *environment,
                            const cp_run_job *job, const cp_team *team, cp_session **session,
                            cp_setup *setup, cp_error *err)
{
    if (job->graph)
        return cp_fail(err, CP_ERR_INPUT, "the fabric backend cannot replay a CUDA graph");
    cp_session *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    made->team = team;
    cp_status status = cp_settings_load(CP_SETTINGS_PROGRAM, environment, &made->settings, err);

    if (status == CP_OK)
        status = start(made, device, job, setup, err);
    if (status == CP_OK)
        *session = made;
    else
        cp_fabric_close(made);
    return status;
}

static cp_status load_device(const void **device, cp_error *err)
{
    static const cp_module module = {"cuda_memory", "the CUDA toolkit", "cp_device_module",
                                     CP_DEVICE_VERSION};
    cp_settings *settings = NULL;
    cp_status status = cp_settings_load(CP_SETTINGS_PROGRAM, NULL, &settings, err);

    if (status != CP_OK)
        return status;
    status = cp_module_load(&module, cp_settings_text(settings, CP_SETTING_MODULES), device, err);
    cp_settings_free(settings);
    return status;
}

cp_status cp_fabric_open(const cp_run_job *job, const cp_team *team, cp_session **session,
                         cp_setup *setup, cp_error *err)
{
    const void *device = NULL;
    cp_status status = job->cuda_memory ? load_device(&device, err) : CP_OK;

    return status == CP_OK ? cp_fabric_open_on(device, NULL, job, team, session, setup, err)
                           : status;
}

void cp_fabric_close(cp_session *session)
{
    cp_error ignored;

    cp_transport_close(&session->transport);
    cp_executor_free(&session->executor);
    cp_memory_free(&session->memory);
    cp_provider_free(&session->provider);
    (void)cp_profile_writer_close(session->profile_writer, &ignored);
    cp_profiler_free(session->profiler);
    cp_settings_free(session->settings);
    free(session->places);
    free(session);
}

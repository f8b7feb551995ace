#include "model/comm.h"

#include <string.h>

#include "model/candidate.h"
#include "model/nccl/version.h"
#include "model/tactic.h"

/* Returns the profile that the platform uses for everything but the tactics. */
static const cp_profile *main_profile(const cp_platform *platform)
{
    const cp_profile *profile = &platform->profiles[platform->default_profile];
    cp_error unused; /* the datasheet is always found */

    if (cp_is_tactic_profile(profile))
        (void)cp_platform_profile(platform, "datasheet", &profile, &unused);
    return profile;
}

cp_status cp_comm_init(const cp_platform *platform, const cp_profile *profile, cp_shape shape,
                       const char *library, cp_comm *comm, cp_error *err)
{
    const char *framework = cp_framework_of(library);
    const cp_profile *tactics = profile;

    if (cp_is_tactic_profile(profile))
        profile = main_profile(platform);
    else if (strcmp(profile->name, "datasheet") != 0)
        tactics = cp_tactic_profile(platform, framework);

    const char *named = library && *library && !framework ? library : profile->library;
    int version = CP_NCCL_DEFAULT;
    const cp_vendor_tuner *tuner = NULL;
    cp_topology topology;
    cp_status status = *named ? cp_nccl_parse_version(named, &version, err) : CP_OK;

    if (status == CP_OK && platform->tuner_count > 0 &&
        cp_platform_tuner(platform, profile->vendor_tuner, &tuner, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "profile %s: vendor_tuner", profile->name);
    if (status == CP_OK)
        status = cp_topology_init(&platform->hardware, shape, &topology, err);
    if (status != CP_OK)
        return status;

    if (platform->hardware.runtime.kind == CP_RUNTIME_NCCL &&
        cp_nccl_modelled_version(version) != version)
        cp_warn_of_library(&platform->warnings, named);
    comm->platform = platform;
    comm->profile = profile;
    comm->tactics = tactics;
    comm->framework = framework;
    comm->vendor_tuner = tuner;
    comm->topology = topology;
    comm->settings = (cp_run_settings){0};
    comm->settings_digest = 0;
    cp_nccl_setup_init(&topology, version, &comm->nccl);
    return CP_OK;
}

/* NCCL_ALGO and NCCL_PROTO change only which candidate runs. Settings that are not modelled count
 * as part of the cluster that was measured, since users seldom repeat them in a question. */
static bool settings_change_times(const cp_comm *comm)
{
    const cp_run_settings *settings = &comm->settings;

    return settings->gpus_per_thread > 1 || settings->graph || settings->fused ||
           settings->registration != CP_REGISTER_NONE || comm->nccl.changed;
}

void cp_comm_configure(cp_comm *comm, const cp_run_settings *settings)
{
    if (cp_runs_nccl(comm)) {
        comm->settings = *settings;
        cp_nccl_setup_apply(&comm->topology, settings, &comm->nccl);
    } else if (settings->given) {
        comm->settings =
            (cp_run_settings){.given = true, .unmodelled = "settings on a platform without NCCL"};
    } else {
        comm->settings = (cp_run_settings){0};
    }
    comm->settings_digest =
        settings_change_times(comm) ? cp_run_settings_digest(&comm->settings) : 0;
}

/* Compares what the settings do apart from NCCL's counts and sizes. */
static bool run_alike(const cp_comm *comm, const cp_run_settings *b)
{
    const cp_run_settings *a = &comm->settings;

    return a->gpus_per_thread == b->gpus_per_thread && a->graph == b->graph &&
           a->fused == b->fused && a->registration == b->registration &&
           strcmp(a->unmodelled, b->unmodelled) == 0 &&
           memcmp(a->algorithms_off, b->algorithms_off, sizeof a->algorithms_off) == 0 &&
           (comm->nccl.simple_only ||
            memcmp(a->protocols_off, b->protocols_off, sizeof a->protocols_off) == 0);
}

bool cp_comm_settings_differ(const cp_comm *comm)
{
    static const cp_run_settings none;

    return comm->nccl.changed || !run_alike(comm, &none);
}

bool cp_comm_runs_as_with(const cp_comm *comm, const cp_run_settings *settings)
{
    cp_comm other = *comm;

    cp_comm_configure(&other, settings);
    return cp_nccl_same_sizes(&comm->nccl, &other.nccl) && run_alike(comm, &other.settings);
}

bool cp_comm_resize(const cp_comm *comm, int nodes, cp_comm *resized)
{
    const cp_shape shape = {nodes, nodes * comm->topology.ranks_per_node,
                            comm->topology.shape.groups};
    const cp_run_settings settings = comm->settings;
    const cp_vendor_tuner *tuner = comm->vendor_tuner;
    cp_error unused;

    *resized = *comm;
    if (nodes == comm->topology.shape.nodes)
        return true;
    if (shape.ranks <= 1 || cp_comm_init(comm->platform, comm->profile, shape,
                                         cp_library_name(comm).text, resized, &unused) != CP_OK)
        return false;
    resized->vendor_tuner = tuner;
    cp_comm_configure(resized, &settings);
    return true;
}

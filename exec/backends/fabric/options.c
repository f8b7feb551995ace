#include "exec/backends/fabric/options.h"

#define MAX_EAGER_LIMIT 65536
#define MIN_STRIPE_SIZE 1024
#define MIN_CHUNK_SIZE 1024
#define MAX_CHUNK_SIZE (64 << 20)

static cp_status check_sizes(const cp_fabric_options *options, cp_error *err)
{
    const char *eager = cp_setting_at(CP_SETTING_FABRIC_EAGER_LIMIT)->name;
    const char *stripe = cp_setting_at(CP_SETTING_FABRIC_STRIPE_SIZE)->name;

    if (options->eager_limit > MAX_EAGER_LIMIT)
        return cp_fail(err, CP_ERR_INPUT, "%s: want at most 64K, got %zu bytes", eager,
                       options->eager_limit);
    if (options->stripe_size < MIN_STRIPE_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "%s: want at least 1K, got %zu bytes", stripe,
                       options->stripe_size);
    if (options->chunk_size < MIN_CHUNK_SIZE || options->chunk_size > MAX_CHUNK_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "%s: want 1K to 64M, got %zu bytes",
                       cp_setting_at(CP_SETTING_FABRIC_CHUNK_SIZE)->name, options->chunk_size);
    if (options->eager_limit > options->stripe_size)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s (%zu bytes) is above %s (%zu bytes), but eager messages are not striped",
                       eager, options->eager_limit, stripe, options->stripe_size);
    return CP_OK;
}

cp_status cp_fabric_options_init(const cp_run_job *job, cp_settings *settings,
                                 cp_fabric_options *options, cp_error *err)
{
    const char *profile_path = cp_settings_text(settings, CP_SETTING_PROFILER_JSON);
    const char *trace_path = cp_settings_text(settings, CP_SETTING_PROFILER_TRACE);
    bool wanted = job->profile || *profile_path || *trace_path;
    cp_status status = cp_settings_set(settings, CP_SETTING_PROFILER, CP_FROM_LAYER, "the job",
                                       wanted ? "true" : NULL, err);

    if (status != CP_OK)
        return status;
    *options = (cp_fabric_options){
        .provider = job->provider,
        .interfaces = cp_settings_text(settings, CP_SETTING_FABRIC_INTERFACES),
        .max_rails = job->rails > 0 && job->rails < CP_MAX_RAILS ? job->rails : CP_MAX_RAILS,
        .mode = (cp_transfer_mode)cp_settings_int(settings, CP_SETTING_FABRIC_TRANSFER),
        .eager_limit = cp_settings_size(settings, CP_SETTING_FABRIC_EAGER_LIMIT),
        .stripe_size = cp_settings_size(settings, CP_SETTING_FABRIC_STRIPE_SIZE),
        .chunk_size = cp_settings_size(settings, CP_SETTING_FABRIC_CHUNK_SIZE),
        .low_latency_class = cp_settings_bool(settings, CP_SETTING_FABRIC_LOW_LATENCY),
        .gpudirect = cp_settings_bool(settings, CP_SETTING_FABRIC_GPUDIRECT),
        .dmabuf = cp_settings_bool(settings, CP_SETTING_FABRIC_DMABUF),
        .timeout_us = job->timeout_us,
        .profile = cp_settings_bool(settings, CP_SETTING_PROFILER),
        .profile_every = cp_settings_int(settings, CP_SETTING_PROFILER_EVERY),
        .profile_path = profile_path,
        .trace_path = trace_path,
    };
    return check_sizes(options, err);
}

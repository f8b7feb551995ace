/* Reads a question about all-reduce tactics. */
#include "api/tactic.h"

#include <limits.h>

#define MOST_TOKENS (1 << 24)
#define USUAL_TOKENS "1,2,4,8,16,32,64,128,256,512,1024,2048,4096,8192,16384"

static cp_status settle_job(const cp_options *options, cp_job *job, cp_error *err)
{
    job->dtype = job->dtype ? job->dtype : cp_dtype_names[CP_BF16];
    if (!(CP_DTYPE_BIT(cp_dtype_named(job->dtype)) & CP_DTYPES_BETWEEN(CP_FP32, CP_BF16)))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: expected the activations' type, bf16, fp16 or fp32, got '%s'",
                       cp_option_name(options, "dtype").text, job->dtype);
    if (job->traits & (CP_BIT(CP_TRAIT_GRAPH) | CP_BIT(CP_TRAIT_FUSED)))
        return cp_fail(err, CP_ERR_INPUT, "%s: graph and fused follow from %s and %s",
                       cp_option_name(options, "trait").text,
                       cp_option_name(options, "launch").text,
                       cp_option_name(options, "fusion").text);
    return CP_OK;
}

cp_status cp_read_tactic_query(const cp_options *options, cp_tactic_query *query, cp_error *err)
{
    static const char *const misses[] = {"model", "fallback"};
    const char *tactic = cp_option_text(options, "tactic");
    const char *fusion = cp_option_text(options, "fusion");
    const char *launch = cp_option_text(options, "launch");
    const char *miss = cp_option_text(options, "on-miss");
    size_t on_miss = cp_option_given(options, "cache");

    query->hidden = CP_DEFAULT_HIDDEN;
    query->forced = tactic && !cp_name_equal(tactic, "auto");
    if (settle_job(options, &query->policy.job, err) ||
        cp_option_int(options, "hidden", 1, 1 << 20, &query->hidden, err) ||
        cp_option_size(options, "workspace", &query->workspace, err) ||
        cp_option_blame(options, "fusion", cp_parse_fusion(fusion, &query->fusion, err), err) ||
        cp_option_blame(options, "launch", cp_parse_launch(launch, &query->graph, err), err))
        return CP_ERR_INPUT;
    if (query->forced && cp_parse_tactic(tactic, &query->tactic, err) != CP_OK)
        return cp_option_blame(options, "tactic", CP_ERR_INPUT, err);
    if (miss && cp_parse_name(miss, "choice", misses, CP_COUNT(misses), &on_miss, err) != CP_OK)
        return cp_option_blame(options, "on-miss", CP_ERR_INPUT, err);
    query->fall_back = on_miss == 1;
    if (cp_option_given(options, "workspace") && query->workspace == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected at least 1 byte, got 0",
                       cp_option_name(options, "workspace").text);
    return CP_OK;
}

cp_status cp_read_tactic_comm(const cp_options *options, const cp_platform *platform,
                              const char *profile, int nodes, int ranks, cp_comm *comm,
                              cp_tactic_query *query, bool *paced, cp_error *err)
{
    const char *library = cp_option_text(options, "library");
    const cp_shape shape = {nodes ? nodes : (ranks - 1) / platform->hardware.accelerator.count + 1,
                            ranks, 1};
    const cp_profile *found = NULL;
    cp_status status = cp_platform_profile(platform, profile, &found, err);

    *paced = true;
    if (status == CP_OK && platform->hardware.runtime.kind != CP_RUNTIME_NCCL)
        status = cp_fail(err, CP_ERR_INPUT, "%s does not run NCCL, so it has no tactics",
                         platform->name);
    if (status == CP_OK && cp_framework_of(library))
        status = cp_fail(err, CP_ERR_INPUT, "%s: expected NCCL's version; use %s",
                         cp_option_name(options, "library").text,
                         cp_option_name(options, "framework").text);
    if (status == CP_OK)
        status = cp_comm_init(platform, found, shape, library, comm, err);
    if (status != CP_OK)
        return status;
    if (comm->tactics != found || !profile)
        comm->tactics =
            cp_launch_profile(platform, query->policy.job.framework, query->graph, paced);
    query->comm = comm;
    query->sm =
        cp_option_given(options, "unknown-capability") ? 0 : platform->hardware.accelerator.sm;
    return CP_OK;
}

static cp_status load_cache(const cp_warnings *warnings, const cp_options *options,
                            cp_tactic_study *study, cp_error *err)
{
    cp_tactic_cache *cache = &study->cache;
    const char *path = NULL;

    for (size_t i = 0; (path = cp_option_text_at(options, "cache", i)); i++) {
        const cp_status status =
            cp_tactic_cache_load(cache, path, &study->comm, &study->query.policy.job, err);

        if (status != CP_OK)
            return status;
    }
    study->query.cache = cache;
    if (cache->other_device)
        cp_warn(warnings, "not used: %zu of the cache's rows, from another device",
                cache->other_device);
    if (cache->other_version)
        cp_warn(warnings,
                "not used: %zu of the cache's rows, whose library is not that of %s or %s",
                cache->other_version, cp_option_name(options, "framework").text,
                cp_option_name(options, "library").text);
    if (cache->other_kind)
        cp_warn(warnings,
                "not used: %zu of the cache's rows, which do not time one all-reduce tactic",
                cache->other_kind);
    return CP_OK;
}

static cp_status open_comm(const cp_options *options, cp_tactic_study *study, bool *paced,
                           cp_error *err)
{
    const cp_platform *platform = study->lease.platform;
    int nodes = 0;

    if (cp_option_int(options, "nodes", 1, CP_MAX_NODES, &nodes, err) != CP_OK)
        return CP_ERR_INPUT;

    int ranks = (nodes ? nodes : 1) * platform->hardware.accelerator.count;
    if (cp_option_int(options, "ranks", 2, INT_MAX, &ranks, err) != CP_OK)
        return CP_ERR_INPUT;
    return cp_read_tactic_comm(options, platform, cp_option_text(options, "profile"), nodes, ranks,
                               &study->comm, &study->query, paced, err);
}

cp_status cp_tactic_study_open(cp_context *context, const cp_options *options,
                               const cp_policy *policy, cp_tactic_study *study, cp_error *err)
{
    const cp_warnings *warnings = cp_context_warnings(context);
    bool paced = true;

    *study = (cp_tactic_study){.query.policy = *policy,
                               .usual_tokens = !cp_option_given(options, "tokens")};

    cp_status status = cp_read_tactic_query(options, &study->query, err);
    if (status == CP_OK)
        status = cp_option_counts(options, "tokens", USUAL_TOKENS, MOST_TOKENS, study->tokens,
                                  CP_MAX_TOKEN_COUNTS, &study->token_count, err);
    if (status == CP_OK)
        status = cp_lease_named(context, options, CP_PLATFORM_ALONE, &study->lease, err);
    if (status == CP_OK)
        status = open_comm(options, study, &paced, err);
    if (status == CP_OK)
        status = cp_framework_load(policy->job.framework, &study->framework, err);
    if (status == CP_OK)
        status = load_cache(warnings, options, study, err);
    study->query.framework = study->framework;
    if (status == CP_OK && !paced)
        cp_warn(warnings,
                "no eager timings are known for this framework and platform, so the times leave "
                "out the host's launches, which take 20 to 70 us elsewhere");
    return status;
}

void cp_tactic_study_free(cp_tactic_study *study)
{
    cp_tactic_cache_free(&study->cache);
    cp_framework_free(study->framework);
    cp_lease_close(&study->lease);
}

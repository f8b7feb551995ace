#include "policy/tactic/choose.h"

#include <stdio.h>
#include <string.h>

#include "model/nccl/version.h"
#include "model/parameters.h"
#include "policy/tactic/cache.h"

#define VECTOR_BYTES 16 /* the custom kernels' unit of access */
#define NVFP4_BLOCK 16
#define CLEAR_GAIN (1 - 1e-9) /* more than rounding error */

static const char *const fusions[] = {"none", "rmsnorm", "rmsnorm_fp8", "rmsnorm_nvfp4"};

const char *cp_fusion_name(cp_fusion fusion)
{
    return fusions[fusion];
}

cp_status cp_parse_fusion(const char *text, cp_fusion *fusion, cp_error *err)
{
    static const char *const in_trtllm[] = {"", "residual_rms_norm", "residual_rms_norm_quant_fp8",
                                            "residual_rms_norm_quant_nvfp4"};
    size_t index = 0;

    while (text && index < CP_FUSION_COUNT && !cp_name_equal(text, in_trtllm[index]))
        index++;
    if (index == CP_FUSION_COUNT &&
        cp_parse_name(text, "fusion", fusions, CP_FUSION_COUNT, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *fusion = (cp_fusion)index;
    return CP_OK;
}

cp_status cp_parse_launch(const char *text, bool *graph, cp_error *err)
{
    static const char *const launches[] = {"graph", "eager"};
    size_t index = 0;

    if (text && *text && cp_parse_name(text, "launch", launches, CP_COUNT(launches), &index, err))
        return CP_ERR_INPUT;
    *graph = index == 0;
    return CP_OK;
}

cp_text cp_launch_profile_name(const char *framework, bool graph)
{
    cp_text name;

    (void)snprintf(name.text, sizeof name.text, "%s%s", framework ? framework : CP_TACTIC_PROFILE,
                   graph ? "" : "-eager");
    return name;
}

int cp_launch_profile_index(const char *name)
{
    int index = 0;

    /* The NULL that ends the frameworks stands for the profiles of no framework. */
    for (const char *const *framework = cp_frameworks;; framework++) {
        for (int graph = 0; graph < 2; graph++, index++)
            if (cp_name_equal(name, cp_launch_profile_name(*framework, graph).text))
                return index;
        if (!*framework)
            return -1;
    }
}

const cp_profile *cp_launch_profile(const cp_platform *platform, const char *framework, bool graph,
                                    bool *paced)
{
    const cp_profile *eager = NULL;
    cp_text name = cp_launch_profile_name(framework, graph);
    cp_error unused;

    *paced = graph || cp_platform_profile(platform, name.text, &eager, &unused) == CP_OK;
    return eager ? eager : cp_tactic_profile(platform, framework);
}

double cp_tactic_time(const cp_tactic_option *option)
{
    return option->cached_us > 0 ? option->cached_us : option->prediction.cost.us;
}

uint64_t cp_tactic_element_bytes(const cp_tactic_query *query)
{
    return (uint64_t)cp_dtypes[cp_dtype_named(query->policy.job.dtype)].bytes;
}

cp_tactic_query cp_tactic_at_tokens(const cp_tactic_query *query, int tokens)
{
    cp_tactic_query sized = *query;

    sized.tokens = tokens;
    sized.bytes = (uint64_t)tokens * (uint64_t)query->hidden * cp_tactic_element_bytes(query);
    return sized;
}

cp_text cp_tactic_library(const cp_tactic_query *query)
{
    const cp_job *job = &query->policy.job;
    int version = job->framework_version;
    cp_text name = cp_nccl_version_name(query->comm->nccl.version);

    if (job->framework)
        (void)snprintf(name.text, sizeof name.text, version ? "%s-%d.%d.%d" : "%s", job->framework,
                       version / 10000, version / 100 % 100, version % 100);
    return name;
}

/* A query, with what follows from it. */
typedef struct {
    const cp_tactic_query *query;
    cp_policy policy;
    cp_situation situation;
    bool window;
} question;

static bool is_nccl(cp_tactic tactic)
{
    return tactic == CP_TACTIC_NCCL || tactic == CP_TACTIC_NCCL_SYMMETRIC;
}

static const char *obstacle_to(const cp_tactic_query *query, cp_tactic tactic, cp_offer offer)
{
    const cp_call call = {query->comm, CP_ALLREDUCE, query->bytes, CP_SIMPLE, 1};
    const char *obstacle =
        tactic == CP_TACTIC_NCCL ? NULL : cp_obstacle(cp_tactic_algorithm(tactic), &call);
    uint64_t workspace = query->workspace ? query->workspace : offer.workspace;

    if (obstacle || offer.obstacle || is_nccl(tactic))
        return offer.obstacle ? offer.obstacle : obstacle;
    if (workspace && query->bytes > workspace)
        return "the message is larger than its workspace";
    if (query->bytes % VECTOR_BYTES)
        return "needs a multiple of 16 bytes";
    if (offer.splits_tokens && query->tokens && query->tokens < query->comm->topology.shape.ranks)
        return "needs at least as many tokens as ranks";
    return NULL;
}

static bool fuses(const cp_tactic_query *query, cp_tactic tactic, cp_offer offer)
{
    const char *dtype = query->policy.job.dtype;

    if (tactic == CP_TACTIC_MNNVL && query->fusion != CP_FUSION_RMSNORM)
        return false;
    if (query->fusion == CP_FUSION_RMSNORM_NVFP4 &&
        (query->hidden % NVFP4_BLOCK || (dtype && strcmp(dtype, "fp32") == 0)))
        return false;
    return offer.fuses;
}

/* Turns a prediction for the bare all-reduce into one for the framework's whole call. */
static void adjust(const question *q, cp_tactic tactic, cp_offer offer, double bytes,
                   cp_prediction *p)
{
    const cp_tactic_query *query = q->query;
    const cp_cost bare = p->cost;
    bool in_window = tactic == CP_TACTIC_NCCL_SYMMETRIC && q->window;

    p->cost.us = 0;
    p->cost.term_count = 0;
    for (const cp_term *term = bare.terms; term < bare.terms + bare.term_count; term++)
        if (term->name != cp_host_wait_name && !(in_window && term->name == cp_staging_name))
            cp_cost_add(&p->cost, term->name, term->us);
    if (query->fusion != CP_FUSION_NONE)
        cp_add_norm(query->comm, fuses(query, tactic, offer), bytes, &p->cost);
    cp_cost_add(&p->cost, cp_host_wait_name, cp_tactic_host_wait(query->comm, p->cost.us));
    p->low_us *= p->cost.us / bare.us;
    p->high_us *= p->cost.us / bare.us;
    if (p->basis == CP_BASIS_CALIBRATED && (in_window || query->fusion != CP_FUSION_NONE))
        p->basis = CP_BASIS_EXTRAPOLATED;
}

static cp_status predict(const question *q, cp_tactic tactic, cp_offer offer, uint64_t bytes,
                         cp_prediction *prediction, cp_error *err)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, bytes);

    query.algorithm = cp_tactic_algorithm(tactic);
    query.pick = query.algorithm ? CP_PICK_FORCED : CP_PICK_NCCL;

    cp_status status = cp_predict(q->query->comm, &query, prediction, err);
    if (status == CP_OK)
        adjust(q, tactic, offer, (double)bytes, prediction);
    return status;
}

static cp_status weigh(const question *q, const cp_ruling *ruling, cp_tactic tactic,
                       cp_tactic_option *option, cp_error *err)
{
    const cp_tactic_query *query = q->query;
    cp_offer offer = cp_framework_offer(query->framework, tactic, &q->policy.job, &q->situation);
    cp_prediction there;

    *option =
        (cp_tactic_option){.obstacle = obstacle_to(query, tactic, offer),
                           .against = cp_ruling_against(ruling, cp_tactic_name(tactic), CP_SIMPLE)};
    if (option->obstacle)
        return CP_OK;

    const cp_tactic_entry *entry =
        query->cache ? cp_tactic_cache_find(query->cache, query, tactic) : NULL;
    cp_status status = predict(q, tactic, offer, query->bytes, &option->prediction, err);

    if (status == CP_OK && entry &&
        (status = predict(q, tactic, offer, entry->bytes, &there, err)) == CP_OK)
        option->cached_us = entry->us * (option->prediction.cost.us / there.cost.us);
    return status;
}

/* The fastest tactic that is allowed, among the measured ones or all; or CP_TACTIC_COUNT. */
static cp_tactic fastest(const cp_tactic_option *options, bool measured)
{
    cp_tactic best = CP_TACTIC_COUNT;

    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &options[t];

        if (!option->obstacle && !option->against && (!measured || option->cached_us > 0) &&
            (best == CP_TACTIC_COUNT ||
             cp_tactic_time(option) < cp_tactic_time(&options[best]) * CLEAR_GAIN))
            best = t;
    }
    return best;
}

static cp_status obey(const cp_rule *rule, const cp_pattern *pattern, cp_tactic_choice *choice,
                      cp_error *err)
{
    cp_status status = cp_parse_tactic(pattern->name, &choice->chosen, err);

    choice->by = pattern == &rule->pin ? CP_BY_PIN : CP_BY_FALLBACK;
    if (status == CP_OK && choice->options[choice->chosen].obstacle)
        return cp_rule_refuse(rule, pattern, choice->options[choice->chosen].obstacle, err);
    return status;
}

static cp_status decide(const cp_tactic_query *query, cp_tactic_choice *choice, cp_error *err)
{
    const cp_rule *pin = cp_ruling_pin(&choice->ruling), *fallback = NULL;

    if (pin)
        return obey(pin, &pin->pin, choice, err);
    choice->by = CP_BY_CACHE;
    choice->chosen = fastest(choice->options, true);
    if (choice->chosen != CP_TACTIC_COUNT)
        return CP_OK;

    choice->by = CP_BY_MODEL;
    choice->chosen = fastest(choice->options, false);
    if ((query->fall_back || choice->chosen == CP_TACTIC_COUNT) &&
        cp_ruling_fallback(&choice->ruling, &fallback, err) != CP_OK)
        return CP_ERR_INPUT;
    if (fallback)
        return obey(fallback, &fallback->fallback, choice, err);
    if (choice->chosen == CP_TACTIC_COUNT)
        return cp_fail(err, CP_ERR_INPUT, "rules exclude every tactic that can run; nccl by %s",
                       choice->options[CP_TACTIC_NCCL].against->veto);
    return CP_OK;
}

static question question_of(const cp_tactic_query *query)
{
    question q = {query, query->policy, cp_situation_of(query->comm, CP_ALLREDUCE, query->bytes),
                  false};

    q.policy.job.traits |= query->graph ? CP_BIT(CP_TRAIT_GRAPH) : 0;
    q.policy.job.traits |= query->fusion != CP_FUSION_NONE ? CP_BIT(CP_TRAIT_FUSED) : 0;
    q.situation.decision = CP_DECIDE_TACTIC;
    q.situation.sm = query->sm;
    q.situation.tokens = query->tokens;
    q.situation.hidden = query->hidden;
    return q;
}

cp_status cp_tactic_choose(const cp_tactic_query *query, cp_tactic_choice *choice, cp_error *err)
{
    question q = question_of(query);
    cp_status ruled = cp_policy_rule(&q.policy, &q.situation, &choice->ruling, err);
    unsigned eligible = 0;

    /* The window is asked for before AUTO has chosen, so whatever it goes on to choose. */
    q.window = cp_framework_has_window(query->framework) &&
               (query->forced ? is_nccl(query->tactic)
                              : !cp_ruling_forbids(&choice->ruling, CP_FEATURE_SYMMETRIC_WINDOW));
    choice->window = q.window;
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++) {
        if (weigh(&q, &choice->ruling, t, &choice->options[t], err) != CP_OK)
            choice->options[t].obstacle = "the model has no answer";
        eligible |= choice->options[t].obstacle ? 0 : CP_BIT(t);
    }
    choice->usual = cp_framework_default(query->framework, eligible, &q.policy.job, &q.situation);
    if (choice->options[CP_TACTIC_NCCL].obstacle)
        return cp_fail(err, CP_ERR_INPUT, "%s does not run NCCL, so it has no tactics",
                       query->comm->platform->name);
    if (!query->forced)
        return ruled == CP_OK ? decide(query, choice, err) : ruled;

    choice->chosen = query->tactic;
    choice->by = CP_BY_USER;
    if (choice->options[query->tactic].obstacle)
        return cp_fail(err, CP_ERR_INPUT, "%s cannot run: %s", cp_tactic_name(query->tactic),
                       choice->options[query->tactic].obstacle);
    return CP_OK;
}

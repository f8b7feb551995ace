/* `collplan tactic allreduce`: the best tactic at each token count, beside the framework's own. */
#include "cli/commands/tactic/allreduce.h"

#include <string.h>

#include "cli/print/answer.h"
#include "policy/tactic/cache.h"

#define MAX_TOKEN_COUNTS 256
#define MOST_TOKENS (1 << 24)
#define USUAL_MOST_TOKENS 16384

static const cli_option options[] = {
    {"ranks", "RANKS", "the tensor-parallel size (default: one node's accelerators)", 'r', false},
    {"nodes", "NODES", "how many nodes they are on (default: the fewest)", 'n', false},
    {"hidden", "H", "elements in a token (default: 4096)", 0, false},
    {"tokens", "LIST", "such as 1,48,256 (default: the powers of two up to 16384)", 0, false},
    {"fusion", "F", "none, rmsnorm, rmsnorm_fp8 or rmsnorm_nvfp4", 0, false},
    {"launch", "HOW", "graph (the default) or eager", 0, false},
    {"tactic", "T", "auto (the default), or one to force, such as oneshot or nccl", 0, false},
    {"workspace", "SIZE", "the custom kernels' largest message (default: the framework's)", 0,
     false},
    {"cache", "FILE", "measured times, which win over the model; may be repeated", 0, true},
    {"on-miss", "WHAT", "model, or the rules' fallback (the default with --cache)", 0, false},
    {"unknown-capability", NULL, "choose as if the compute capability could not be found", 0,
     false},
    {"explain", NULL, "list every tactic, and what each rule costs", 0, false},
    {"export", "TARGET", "print settings for trtllm, vllm or sglang, or trtllm-table", 0, false},
    {"batch", "FILE", "predict each row of a file of a framework's all-reduce calls", 0, false},
    {"score", NULL, "with --batch, print the errors against the rows' time_us instead", 0, false},
    {0}};

typedef struct {
    cp_tactic_query query;
    int tokens[MAX_TOKEN_COUNTS];
    size_t token_count;
    bool paced;
} request;

cp_status cli_tactic_comm(const cli_args *args, const cp_platform *platform, int nodes, int ranks,
                          cp_comm *comm, cp_tactic_query *query, bool *paced, cp_error *err)
{
    const cp_profile *profile = NULL;
    cp_shape shape = {nodes ? nodes : (ranks - 1) / platform->hardware.accelerator.count + 1, ranks,
                      1};
    cp_status status = cp_platform_profile(platform, cli_text(args, "profile"), &profile, err);

    *paced = true;
    if (status == CP_OK && platform->hardware.runtime.kind != CP_RUNTIME_NCCL)
        status = cp_fail(err, CP_ERR_INPUT, "%s does not run NCCL, so it has no tactics",
                         platform->name);
    if (status == CP_OK && cp_framework_of(cli_text(args, "library")))
        status = cp_fail(err, CP_ERR_INPUT, "--library: expected NCCL's version; use --framework");
    if (status == CP_OK)
        status = cp_comm_init(platform, profile, shape, cli_text(args, "library"), comm, err);
    if (status != CP_OK)
        return status;
    if (comm->tactics != profile || !cli_has(args, "profile"))
        comm->tactics =
            cp_launch_profile(platform, query->policy.job.framework, query->graph, paced);
    query->comm = comm;
    query->sm = cli_has(args, "unknown-capability") ? 0 : platform->hardware.accelerator.sm;
    return CP_OK;
}

static cp_status read_tokens(const char *list, request *r, cp_error *err)
{
    for (int tokens = 1; !list && tokens <= USUAL_MOST_TOKENS; tokens *= 2)
        r->tokens[r->token_count++] = tokens;
    for (const char *item = list; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
        cp_phrase number = cp_phrase_of("%.*s", (int)strcspn(item, ","), item);

        if (r->token_count == MAX_TOKEN_COUNTS)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %d counts", MAX_TOKEN_COUNTS);
        if (cp_parse_int(number.text, 1, MOST_TOKENS, &r->tokens[r->token_count++], err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static cp_status read_job(const cli_args *args, cp_job *job, cp_error *err)
{
    const char *target = NULL;

    job->dtype = job->dtype ? job->dtype : "bf16";
    if (strcmp(job->dtype, "bf16") != 0 && strcmp(job->dtype, "fp16") != 0 &&
        strcmp(job->dtype, "fp32") != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "--dtype: expected the activations' type, bf16, fp16 or fp32, got '%s'",
                       job->dtype);
    if (job->traits & (CP_BIT(CP_TRAIT_GRAPH) | CP_BIT(CP_TRAIT_FUSED)))
        return cp_fail(err, CP_ERR_INPUT,
                       "--trait: graph and fused follow from --launch and --fusion");
    if (!cli_has(args, "export"))
        return CP_OK;
    if (cli_export_framework(cli_text(args, "export"), &target, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "export", err);
    if (job->framework && strcmp(job->framework, target) != 0)
        return cp_fail(err, CP_ERR_INPUT, "--export is for %s, but --framework is %s", target,
                       job->framework);
    job->framework = target;
    return CP_OK;
}

static cp_status check_modes(const cli_args *args, cp_error *err)
{
    static const char *const clashes[][2] = {
        {"batch", "ranks"},   {"batch", "nodes"},   {"batch", "tokens"},   {"batch", "tactic"},
        {"batch", "cache"},   {"batch", "on-miss"}, {"batch", "explain"},  {"batch", "export"},
        {"export", "tactic"}, {"export", "tokens"}, {"export", "explain"}, {"export", "format"},
        {"export", "on-miss"}};

    for (size_t i = 0; i < CP_COUNT(clashes); i++)
        if (cli_has(args, clashes[i][0]) && cli_has(args, clashes[i][1]))
            return cp_fail(err, CP_ERR_INPUT, "--%s cannot be used with --%s", clashes[i][1],
                           clashes[i][0]);
    return cli_has(args, "score") ? cli_require(args, "batch", err) : CP_OK;
}

static cp_status read_request(const cli_args *args, request *r, cp_error *err)
{
    static const char *const misses[] = {"model", "fallback"};
    const char *tactic = cli_text(args, "tactic"), *miss = cli_text(args, "on-miss");
    cp_tactic_query *q = &r->query;
    size_t on_miss = cli_has(args, "cache") && !cli_has(args, "export");

    q->hidden = CLI_DEFAULT_HIDDEN;
    q->forced = tactic && !cp_name_equal(tactic, "auto");

    bool bad =
        check_modes(args, err) || read_job(args, &q->policy.job, err) ||
        cli_int(args, "hidden", 1, 1 << 20, &q->hidden, err) ||
        cli_size(args, "workspace", &q->workspace, err) ||
        cli_blame(read_tokens(cli_text(args, "tokens"), r, err), "tokens", err) ||
        cli_blame(cp_parse_fusion(cli_text(args, "fusion"), &q->fusion, err), "fusion", err) ||
        cli_blame(cp_parse_launch(cli_text(args, "launch"), &q->graph, err), "launch", err) ||
        (q->forced && cli_blame(cp_parse_tactic(tactic, &q->tactic, err), "tactic", err)) ||
        (miss && cli_blame(cp_parse_name(miss, "choice", misses, CP_COUNT(misses), &on_miss, err),
                           "on-miss", err));

    q->fall_back = on_miss == 1;
    if (!bad && cli_has(args, "workspace") && q->workspace == 0)
        return cp_fail(err, CP_ERR_INPUT, "--workspace: expected at least 1 byte, got 0");
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status load_cache(const cli_args *args, cp_tactic_query *query, cp_tactic_cache *cache,
                            cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; status == CP_OK && cli_text_at(args, "cache", i); i++)
        status = cp_tactic_cache_load(cache, cli_text_at(args, "cache", i), query->comm,
                                      &query->policy.job, err);
    if (status != CP_OK)
        return status;
    query->cache = cache;
    if (cache->other_device)
        cli_warn("not used: %zu of the cache's rows, from another device", cache->other_device);
    if (cache->other_version)
        cli_warn("not used: %zu of the cache's rows, whose library is not that of --framework or "
                 "--library",
                 cache->other_version);
    if (cache->other_kind)
        cli_warn("not used: %zu of the cache's rows, which do not time one all-reduce tactic",
                 cache->other_kind);
    return CP_OK;
}

static cp_status answer_on(const cli_args *args, const cp_platform *platform, request *r,
                           cp_error *err)
{
    cp_tactic_query query = r->query;
    cp_tactic_cache cache = {0};
    cp_framework *framework = NULL;
    cp_comm comm;
    int nodes = 0, ranks = 0;
    cp_status status = cli_int(args, "nodes", 1, CP_MAX_NODES, &nodes, err);

    ranks = (nodes ? nodes : 1) * platform->hardware.accelerator.count;
    if (status == CP_OK)
        status = cli_int(args, "ranks", 2, INT_MAX, &ranks, err);
    if (status == CP_OK)
        status = cli_tactic_comm(args, platform, nodes, ranks, &comm, &query, &r->paced, err);
    if (status == CP_OK)
        status = cp_framework_load(query.policy.job.framework, &framework, err);
    if (status == CP_OK)
        status = load_cache(args, &query, &cache, err);
    query.framework = framework;
    if (status == CP_OK && !r->paced)
        cli_warn("no eager timings are known for this framework and platform, so the times leave "
                 "out the host's launches, which take 20 to 70 us elsewhere");
    if (status == CP_OK)
        status = cli_has(args, "export")
                     ? cli_tactic_export(args, &query, err)
                     : cli_tactic_sweep(args, &query, r->tokens, r->token_count, err);
    cp_tactic_cache_free(&cache);
    cp_framework_free(framework);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    cli_policy policy;
    cp_status status = cli_policy_load(args, &policy, err);
    request r = {.query.policy = policy.policy};

    if (status == CP_OK)
        status = read_request(args, &r, err);
    if (status == CP_OK && cli_has(args, "batch"))
        status = cli_tactic_batch(args, &r.query, err);
    else if (status == CP_OK && (status = cli_load_platform(args, NULL, &platform, err)) == CP_OK)
        status = answer_on(args, platform, &r, err);
    cp_platform_free(platform);
    cli_policy_free(&policy);
    return status;
}

const cli_command cli_tactic_allreduce = {
    .name = "allreduce",
    .summary = "choose the all-reduce tactic at each token count, beside the framework's own",
    .usage = "-p P [-r RANKS] [OPTION...]\n--batch FILE [--score] [OPTION...]",
    .details =
        "The tactics are nccl, nccl_symmetric, oneshot (Lamport), oneshot_pull, twoshot,\n"
        "twoshot_symm_mem, multimem and mnnvl. A cache is a file of measurements. A batch has the\n"
        "columns ranks and bytes, and may have platform, framework, version, launch, fusion, "
        "tactic\n"
        "and time_us.",
    .example =
        "collplan tactic allreduce -p hgx-b300 -r 8 --hidden 7168 --framework vllm\n"
        "collplan tactic allreduce -p hgx-b300 -r 8 --rules sm103-no-symmetric --export trtllm",
    .options = {cli_platform_options, options, CLI_POLICY_OPTIONS, cli_set_options,
                cli_profile_options, cli_format_options},
    .run = run,
};

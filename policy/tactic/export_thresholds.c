/* The settings of vLLM and SGLang. Both try their kernels in order, each up to a threshold in size,
 * and end in NCCL. The thresholds are found from the end of that chain to its start. */
#include <math.h>

#include "policy/tactic/export_writer.h"

#define SIZES 19 /* 4 KiB to 1 GiB, doubling */
#define SMALLEST (4 * CP_KIB)
#define SYMM_MEM (CP_BIT(CP_TACTIC_TWOSHOT_SYMM_MEM) | CP_BIT(CP_TACTIC_MULTIMEM))

typedef struct {
    cp_tactic_times sizes[SIZES];
    double next_us[SIZES]; /* the time of the stages so far, which a new one falls back on */
} dispatch_chain;

static cp_status start_chain(const cp_tactic_query *query, dispatch_chain *chain, cp_error *err)
{
    cp_tactic_query sized = *query;

    for (unsigned i = 0; i < SIZES; i++) {
        sized.bytes = SMALLEST << i;
        sized.tokens =
            (int)ceil((double)sized.bytes / query->hidden / (double)cp_tactic_element_bytes(query));
        if (cp_tactic_times_at(&sized, &chain->sizes[i], err) != CP_OK)
            return CP_ERR_INPUT;
        chain->next_us[i] = chain->sizes[i].us[CP_TACTIC_NCCL];
        if (isinf(chain->next_us[i]))
            return cp_fail(err, CP_ERR_INPUT, "the rules exclude nccl, which thresholds end in");
    }
    return CP_OK;
}

/* Puts a stage ahead of those so far, and returns the largest size that it should take, or 0. It
 * needs more than a tie to take a size that it does not have by default. */
static uint64_t add_stage(dispatch_chain *chain, unsigned tactics)
{
    double saved = 0, most_saved = 0;
    unsigned taken = 0;

    for (unsigned i = 0; i < SIZES; i++) {
        const cp_tactic_times *times = &chain->sizes[i];
        double margin = tactics & CP_BIT(times->usual) ? 0 : CP_DEFAULT_TIE_MARGIN;

        saved += (chain->next_us[i] - cp_fastest_time(times, tactics) * (1 + margin)) /
                 cp_fastest_time(times, ~0U);
        if (saved > most_saved) {
            most_saved = saved;
            taken = i + 1;
        }
    }
    for (unsigned i = 0; i < taken; i++)
        chain->next_us[i] = cp_fastest_time(&chain->sizes[i], tactics);
    return taken ? SMALLEST << (taken - 1) : 0;
}

/* vLLM's own two kernels share one stage. It switches between them at a fixed size, unless the
 * environment names one; *algorithm is that name, or NULL. */
static uint64_t add_custom_stage(const dispatch_chain *start, int ranks, const char **algorithm)
{
    static const char *const algorithms[] = {NULL, "1stage", "2stage"};
    double least = INFINITY;
    uint64_t limit = 0;

    for (size_t a = 0; a < CP_COUNT(algorithms); a++) {
        dispatch_chain chain = *start;
        double total = 0;

        for (cp_tactic_times *times = chain.sizes; times < chain.sizes + SIZES; times++) {
            bool one_stage = a ? a == 1 : ranks == 2 || times->usual == CP_TACTIC_ONESHOT_PULL;

            times->us[one_stage ? CP_TACTIC_TWOSHOT : CP_TACTIC_ONESHOT_PULL] = INFINITY;
        }

        uint64_t bytes =
            add_stage(&chain, CP_BIT(CP_TACTIC_ONESHOT_PULL) | CP_BIT(CP_TACTIC_TWOSHOT));
        for (unsigned i = 0; i < SIZES; i++)
            total += chain.next_us[i] / cp_fastest_time(&start->sizes[i], ~0U);
        if (total < least - CP_DEFAULT_TIE_MARGIN) {
            least = total;
            limit = bytes;
            *algorithm = algorithms[a];
        }
    }
    return limit;
}

/* FlashInfer's fused kernels are put in by a pass of the compiler, which has its own limit. */
static void write_fusion(FILE *stream, dispatch_chain *chain)
{
    (void)add_stage(chain, SYMM_MEM);

    uint64_t limit = add_stage(chain, CP_BIT(CP_TACTIC_ONESHOT) | CP_BIT(CP_TACTIC_TWOSHOT));
    (void)fputs("# On the command line: --compilation-config '{\"pass_config\": ", stream);
    if (limit)
        (void)fprintf(stream,
                      "{\"fuse_allreduce_rms\": true, \"fi_allreduce_fusion_max_size_mb\": %s}}'\n",
                      cp_format_number((double)limit / (double)CP_MIB, 9).text);
    else
        (void)fputs("{\"fuse_allreduce_rms\": false}}'\n", stream);
}

cp_status cp_export_vllm(const cp_framework_export *request, FILE *stream, cp_error *err)
{
    const cp_tactic_query *query = request->query;
    int ranks = query->comm->topology.shape.ranks,
        sm = query->comm->platform->hardware.accelerator.sm;
    cp_tactic_query plain = *query;
    const char *algorithm = NULL;
    dispatch_chain chain, fused;

    plain.fusion = CP_FUSION_NONE;
    if (start_chain(&plain, &chain, err) || start_chain(query, &fused, err))
        return CP_ERR_INPUT;

    uint64_t symmetric = add_stage(&chain, SYMM_MEM);
    uint64_t custom = add_custom_stage(&chain, ranks, &algorithm);

    cp_write_export_origin(stream, query, "#");
    (void)fputs("# Checked against the source of vLLM 0.24.0 and 0.36.0. Ahead of these limits, "
                "0.36.0 runs\n"
                "# FlashInfer's unfused kernels, which are not modelled, unless "
                "VLLM_ALLREDUCE_USE_FLASHINFER=0.\n",
                stream);
    (void)fprintf(stream,
                  "# In vllm/distributed/device_communicators/all_reduce_utils.py. The first limit "
                  "is strict.\n"
                  "CUSTOM_ALL_REDUCE_MAX_SIZES.setdefault(\"%d.%d\", {})[%d] = %llu  # up to %s\n",
                  sm / 10, sm % 10, ranks, (unsigned long long)custom + 16,
                  cp_format_size(custom).text);
    if (symmetric)
        (void)fprintf(
            stream,
            "SYMM_MEM_ALL_REDUCE_MAX_SIZES.setdefault(\"%d.%d\", {})[%d] = %llu  # up to %s\n",
            sm / 10, sm % 10, ranks, (unsigned long long)symmetric, cp_format_size(symmetric).text);
    else
        (void)fprintf(stream,
                      "# In the environment: VLLM_ALLREDUCE_USE_SYMM_MEM=0\n"
                      "# vLLM then ignores that table, so in custom_all_reduce.py give "
                      "CustomAllreduce max_size=%llu.\n",
                      (unsigned long long)custom + 16);
    if (algorithm)
        (void)fprintf(stream, "# In the environment: VLLM_CUSTOM_ALLREDUCE_ALGO=%s\n", algorithm);
    if (query->fusion == CP_FUSION_NONE)
        return CP_OK;
    write_fusion(stream, &fused);
    return CP_OK;
}

cp_status cp_export_sglang(const cp_framework_export *request, FILE *stream, cp_error *err)
{
    const cp_tactic_query *query = request->query;
    dispatch_chain chain;

    if (start_chain(query, &chain, err) != CP_OK)
        return CP_ERR_INPUT;

    uint64_t pull = add_stage(&chain, CP_BIT(CP_TACTIC_TWOSHOT));
    uint64_t push = add_stage(&chain, CP_BIT(CP_TACTIC_ONESHOT));

    cp_write_export_origin(stream, query, "#");
    (void)fprintf(
        stream,
        "# Checked against the source of SGLang 1.0.1. Releases before 0.5.17 ignore these.\n"
        "# For %d ranks. NCCL takes what is larger than both.\n"
        "export SGLANG_FORCE_CUSTOM_ALL_REDUCE_V2_PUSH_SIZE_KB=%llu\n"
        "export SGLANG_FORCE_CUSTOM_ALL_REDUCE_V2_PULL_SIZE_KB=%llu\n",
        query->comm->topology.shape.ranks, (unsigned long long)(push / CP_KIB),
        (unsigned long long)(pull / CP_KIB));
    return CP_OK;
}

/* Settings to paste into a framework. Its switches are coarser than a choice at every size, so
 * each export is the setting that loses least, with every power of two in size counting alike. */
#include <math.h>
#include <string.h>

#include "cli/commands/tactic/allreduce.h"
#include "cli/print/answer.h"

#define SIZES 19 /* 4 KiB to 1 GiB */
#define SMALLEST (4 * CP_KIB)
#define TOKEN_BUCKETS 15
#define ANY_NCCL (CP_BIT(CP_TACTIC_NCCL) | CP_BIT(CP_TACTIC_NCCL_SYMMETRIC))
#define SYMM_MEM (CP_BIT(CP_TACTIC_TWOSHOT_SYMM_MEM) | CP_BIT(CP_TACTIC_MULTIMEM))

/* At one size: the time of each tactic, infinite unless it can run and the rules allow it. */
typedef struct {
    double us[CP_TACTIC_COUNT];
    bool runs[CP_TACTIC_COUNT]; /* whatever the rules say */
    cp_tactic usual;
    bool window, restricted;
} point;

static cp_status weigh(const cp_tactic_query *query, point *p, cp_error *err)
{
    cp_tactic_choice choice;

    if (cp_tactic_choose(query, &choice, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "at %s", cp_format_size(query->bytes).text);
    *p = (point){.usual = choice.usual, .window = choice.window};
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &choice.options[t];
        bool ruled_out = option->against && t != choice.chosen;

        p->us[t] = option->obstacle || ruled_out ? INFINITY : cp_tactic_time(option);
        p->runs[t] = !option->obstacle;
        p->restricted = p->restricted || (!option->obstacle && ruled_out);
    }
    return CP_OK;
}

static cp_tactic best_of(const point *p, unsigned tactics)
{
    cp_tactic best = CP_TACTIC_COUNT;

    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
        if ((tactics & CP_BIT(t)) &&
            (best == CP_TACTIC_COUNT || p->us[t] < p->us[best] * (1 - 1e-9)))
            best = t;
    return best;
}

static double time_of(const point *p, unsigned tactics)
{
    return p->us[best_of(p, tactics)];
}

static void print_origin(const cp_tactic_query *query, const char *comment)
{
    (void)printf("%s From collplan's predictions for %s, profile %s, rules %s.\n", comment,
                 query->comm->platform->name, query->comm->tactics->name,
                 cp_rules_names(query->policy.rules));
}

/* TensorRT-LLM */

/* What runs under a pinned strategy: two-shot gives way to one-shot, and either to NCCL. */
static double pinned_time(const point *p, cp_tactic pinned)
{
    if (pinned == CP_TACTIC_TWOSHOT && !p->runs[pinned])
        pinned = CP_TACTIC_ONESHOT;
    return p->us[p->runs[pinned] ? pinned : CP_TACTIC_NCCL];
}

static cp_status export_trtllm(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    static const struct {
        const char *name;
        cp_tactic tactic;
    } strategies[] = {{"AUTO", CP_TACTIC_COUNT},      {"NCCL", CP_TACTIC_NCCL},
                      {"ONESHOT", CP_TACTIC_ONESHOT}, {"TWOSHOT", CP_TACTIC_TWOSHOT},
                      {"MNNVL", CP_TACTIC_MNNVL},     {"NCCL_SYMMETRIC", CP_TACTIC_NCCL_SYMMETRIC}};
    double losses[CP_COUNT(strategies)] = {0};
    bool window = true;
    size_t best = 0;

    (void)args;
    for (int bucket = 0; bucket < TOKEN_BUCKETS; bucket++) {
        cp_tactic_query sized = cp_tactic_at_tokens(query, 1 << bucket);
        point p;

        if (weigh(&sized, &p, err) != CP_OK)
            return CP_ERR_INPUT;
        window = window && p.window;
        for (size_t i = 0; i < CP_COUNT(strategies); i++) {
            /* AUTO's tuner knows nothing of the rules. */
            double us = i              ? pinned_time(&p, strategies[i].tactic)
                        : p.restricted ? INFINITY
                                       : p.us[p.usual];

            losses[i] += (us / time_of(&p, ~0U) - 1) / TOKEN_BUCKETS;
        }
    }
    for (size_t i = 1; i < CP_COUNT(strategies); i++)
        best = losses[i] < losses[best] - 1e-9 ? i : best;
    if (isinf(losses[best]))
        return cp_fail(err, CP_ERR_INPUT, "no one strategy keeps to the rules; try trtllm-table");
    print_origin(query, "#");
    (void)printf(
        "# For %d ranks and hidden %d. From 1 to 16384 tokens it is %.0f%% slower on average than\n"
        "# the best tactic at each; --export trtllm-table gives those.\n",
        query->comm->topology.shape.ranks, query->hidden, 100 * losses[best]);
    if (!window)
        (void)puts("# A rule forbids the output window: also set TLLM_NCCL_SYMMETRIC_ZERO_COPY=0.");
    (void)printf("allreduce_strategy: %s\n", strategies[best].name);
    return CP_OK;
}

static cp_status write_cells(FILE *text, const cp_tactic_query *query, cp_error *err)
{
    static const int codes[CP_TACTIC_COUNT] = {
        [CP_TACTIC_ONESHOT] = 4, [CP_TACTIC_TWOSHOT] = 5, [CP_TACTIC_NCCL_SYMMETRIC] = 8};

    for (int bucket = 0; bucket < TOKEN_BUCKETS; bucket++) {
        cp_tactic_query sized = cp_tactic_at_tokens(query, 1 << bucket);
        point p;

        if (weigh(&sized, &p, err) != CP_OK)
            return CP_ERR_INPUT;

        cp_tactic best =
            best_of(&p, ANY_NCCL | CP_BIT(CP_TACTIC_ONESHOT) | CP_BIT(CP_TACTIC_TWOSHOT));
        if (isinf(p.us[best]))
            return cp_fail(err, CP_ERR_INPUT, "the rules leave no tactic that the table can name");
        (void)fprintf(text, "%s%d", bucket ? ", " : "            {", codes[best]);
    }
    (void)fprintf(text, "}, // hidden %d\n", query->hidden);
    return CP_OK;
}

static cp_status write_ranks(FILE *text, const cli_args *args, cp_tactic_query query, int ranks,
                             cp_error *err)
{
    cp_comm comm;
    bool paced = false;
    cp_status status =
        cli_tactic_comm(args, query.comm->platform, 0, ranks, &comm, &query, &paced, err);

    (void)fprintf(text, "    { // %d ranks\n", ranks);
    for (query.fusion = 0; status == CP_OK && query.fusion < CP_FUSION_COUNT; query.fusion++) {
        (void)fprintf(text, "        { // fusion %s\n", cp_fusion_name(query.fusion));
        for (query.hidden = 128; status == CP_OK && query.hidden <= 8192; query.hidden *= 2)
            status = write_cells(text, &query, err);
        (void)fputs("        },\n", text);
    }
    (void)fputs("    },\n", text);
    return status;
}

static cp_status export_trtllm_table(const cli_args *args, const cp_tactic_query *query,
                                     cp_error *err)
{
    char table[16384] = "";
    FILE *text = fmemopen(table, sizeof table, "w");
    cp_status status = CP_OK;

    if (!text)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (int ranks = 2; status == CP_OK && ranks <= 8; ranks *= 2)
        status = write_ranks(text, args, *query, ranks, err);
    (void)fclose(text);
    if (status != CP_OK)
        return status;
    print_origin(query, "//");
    (void)printf("// For customAllReduceUtils.h; read when TLLM_DISABLE_ALLREDUCE_AUTOTUNE=1. A "
                 "row is 1, 2, 4\n"
                 "// ... 16384 tokens. 0 NCCL, 4 ONESHOT, 5 TWOSHOT, 8 NCCL_SYMMETRIC.\n"
                 "inline AllReduceBestStrategyTableType AllReduceBestStrategyTableSM%d = {\n%s};\n",
                 query->comm->platform->hardware.accelerator.sm < 100 ? 90 : 100, table);
    return CP_OK;
}

/* vLLM and SGLang, which try their kernels in order, each up to a size. */

typedef struct {
    point points[SIZES];
    double next_us[SIZES]; /* of whatever takes the sizes that the rung in hand leaves */
} ladder;

static cp_status start_ladder(const cp_tactic_query *query, ladder *l, cp_error *err)
{
    cp_tactic_query sized = *query;

    for (unsigned i = 0; i < SIZES; i++) {
        sized.bytes = SMALLEST << i;
        sized.tokens =
            (int)ceil((double)sized.bytes / query->hidden / (double)cp_tactic_element_bytes(query));
        if (weigh(&sized, &l->points[i], err) != CP_OK)
            return CP_ERR_INPUT;
        l->next_us[i] = l->points[i].us[CP_TACTIC_NCCL];
        if (isinf(l->next_us[i]))
            return cp_fail(err, CP_ERR_INPUT, "the rules exclude nccl, which thresholds end in");
    }
    return CP_OK;
}

/* Puts a rung ahead of those so far, and returns the largest size that it should take, or 0. It
 * needs more than a tie to take a size that it does not have by default. */
static uint64_t add_rung(ladder *l, unsigned tactics)
{
    double saved = 0, most_saved = 0;
    unsigned taken = 0;

    for (unsigned i = 0; i < SIZES; i++) {
        const point *p = &l->points[i];
        double margin = tactics & CP_BIT(p->usual) ? 0 : CP_DEFAULT_TIE_MARGIN;

        saved += (l->next_us[i] - time_of(p, tactics) * (1 + margin)) / time_of(p, ~0U);
        if (saved > most_saved) {
            most_saved = saved;
            taken = i + 1;
        }
    }
    for (unsigned i = 0; i < taken; i++)
        l->next_us[i] = time_of(&l->points[i], tactics);
    return taken ? SMALLEST << (taken - 1) : 0;
}

/* vLLM's own two kernels share one rung. It switches between them at a fixed size, unless the
 * environment names one; *algorithm is that name, or NULL. */
static uint64_t add_custom_rung(const ladder *start, int ranks, const char **algorithm)
{
    static const char *const algorithms[] = {NULL, "1stage", "2stage"};
    double least = INFINITY;
    uint64_t limit = 0;

    for (size_t a = 0; a < CP_COUNT(algorithms); a++) {
        ladder l = *start;
        double total = 0;

        for (point *p = l.points; p < l.points + SIZES; p++) {
            bool one_stage = a ? a == 1 : ranks == 2 || p->usual == CP_TACTIC_ONESHOT_PULL;

            p->us[one_stage ? CP_TACTIC_TWOSHOT : CP_TACTIC_ONESHOT_PULL] = INFINITY;
        }

        uint64_t bytes = add_rung(&l, CP_BIT(CP_TACTIC_ONESHOT_PULL) | CP_BIT(CP_TACTIC_TWOSHOT));
        for (unsigned i = 0; i < SIZES; i++)
            total += l.next_us[i] / time_of(&start->points[i], ~0U);
        if (total < least - CP_DEFAULT_TIE_MARGIN) {
            least = total;
            limit = bytes;
            *algorithm = algorithms[a];
        }
    }
    return limit;
}

static cp_status export_vllm(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    int ranks = query->comm->topology.shape.ranks,
        sm = query->comm->platform->hardware.accelerator.sm;
    cp_tactic_query plain = *query;
    const char *algorithm = NULL;
    ladder l, fused;

    (void)args;
    plain.fusion = CP_FUSION_NONE;
    if (start_ladder(&plain, &l, err) || start_ladder(query, &fused, err))
        return CP_ERR_INPUT;

    uint64_t symmetric = add_rung(&l, SYMM_MEM);
    uint64_t custom = add_custom_rung(&l, ranks, &algorithm);

    print_origin(query, "#");
    (void)printf("# In vllm/distributed/device_communicators/all_reduce_utils.py. The first limit "
                 "is strict.\n"
                 "CUSTOM_ALL_REDUCE_MAX_SIZES.setdefault(\"%d.%d\", {})[%d] = %llu  # up to %s\n",
                 sm / 10, sm % 10, ranks, (unsigned long long)custom + 16,
                 cp_format_size(custom).text);
    if (symmetric)
        (void)printf(
            "SYMM_MEM_ALL_REDUCE_MAX_SIZES.setdefault(\"%d.%d\", {})[%d] = %llu  # up to %s\n",
            sm / 10, sm % 10, ranks, (unsigned long long)symmetric, cp_format_size(symmetric).text);
    else
        (void)puts("# In the environment: VLLM_ALLREDUCE_USE_SYMM_MEM=0");
    if (algorithm)
        (void)printf("# In the environment: VLLM_CUSTOM_ALLREDUCE_ALGO=%s\n", algorithm);
    if (query->fusion == CP_FUSION_NONE)
        return CP_OK;
    (void)add_rung(&fused, SYMM_MEM);

    uint64_t flashinfer = add_rung(&fused, CP_BIT(CP_TACTIC_ONESHOT) | CP_BIT(CP_TACTIC_TWOSHOT));
    (void)printf(
        "# In the environment: VLLM_FLASHINFER_ALLREDUCE_FUSION_THRESHOLDS_MB='{\"%d\": %s}'\n",
        ranks, cp_format_number((double)flashinfer / (double)CP_MIB, 9).text);
    return CP_OK;
}

static cp_status export_sglang(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    ladder l;

    (void)args;
    if (start_ladder(query, &l, err) != CP_OK)
        return CP_ERR_INPUT;

    uint64_t pull = add_rung(&l, CP_BIT(CP_TACTIC_TWOSHOT));
    uint64_t push = add_rung(&l, CP_BIT(CP_TACTIC_ONESHOT));

    print_origin(query, "#");
    (void)printf("# For %d ranks. NCCL takes what is larger than both.\n"
                 "export SGLANG_FORCE_CUSTOM_ALL_REDUCE_V2_PUSH_SIZE_KB=%llu\n"
                 "export SGLANG_FORCE_CUSTOM_ALL_REDUCE_V2_PULL_SIZE_KB=%llu\n",
                 query->comm->topology.shape.ranks, (unsigned long long)(push / CP_KIB),
                 (unsigned long long)(pull / CP_KIB));
    return CP_OK;
}

static const struct {
    const char *name, *framework;
    cp_status (*print)(const cli_args *args, const cp_tactic_query *query, cp_error *err);
} targets[] = {
    {"trtllm", "trtllm", export_trtllm},
    {"trtllm-table", "trtllm", export_trtllm_table},
    {"vllm", "vllm", export_vllm},
    {"sglang", "sglang", export_sglang},
};

static cp_status find_target(const char *text, size_t *index, cp_error *err)
{
    const char *names[CP_COUNT(targets)];

    for (size_t i = 0; i < CP_COUNT(targets); i++)
        names[i] = targets[i].name;
    return cp_parse_name(text, "target", names, CP_COUNT(names), index, err);
}

cp_status cli_export_framework(const char *target, const char **framework, cp_error *err)
{
    size_t index = 0;
    cp_status status = find_target(target, &index, err);

    *framework = cp_framework_of(targets[index].framework);
    return status;
}

cp_status cli_tactic_export(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    size_t index = 0;
    cp_status status = find_target(cli_text(args, "export"), &index, err);

    return status == CP_OK ? targets[index].print(args, query, err) : status;
}

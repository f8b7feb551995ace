/* TensorRT-LLM's settings: one all-reduce strategy, or its whole table of strategies by size. */
#include <math.h>

#include "model/nccl/version.h"
#include "policy/tactic/export_writer.h"

#define TOKEN_BUCKETS 15 /* 1 to 16384 tokens, doubling */
#define HIDDEN_BUCKETS 7 /* 128 to 8192, doubling */
#define RANK_BUCKETS 3   /* 2, 4 and 8 ranks */
#define LEAST_HIDDEN 128
#define CHECKED "TensorRT-LLM 1.3"
#define ANY_NCCL (CP_BIT(CP_TACTIC_NCCL) | CP_BIT(CP_TACTIC_NCCL_SYMMETRIC))

/* Returns the time of what runs under a pinned strategy. Where it cannot run, two-shot gives way to
 * one-shot, and either gives way to NCCL. */
static double pinned_time(const cp_tactic_times *times, cp_tactic pinned)
{
    if (pinned == CP_TACTIC_TWOSHOT && !times->runs[pinned])
        pinned = CP_TACTIC_ONESHOT;
    return times->us[times->runs[pinned] ? pinned : CP_TACTIC_NCCL];
}

cp_status cp_export_trtllm(const cp_framework_export *request, FILE *stream, cp_error *err)
{
    const cp_tactic_query *query = request->query;
    static const struct {
        const char *name;
        cp_tactic tactic;
    } strategies[] = {{"AUTO", CP_TACTIC_COUNT},      {"NCCL", CP_TACTIC_NCCL},
                      {"ONESHOT", CP_TACTIC_ONESHOT}, {"TWOSHOT", CP_TACTIC_TWOSHOT},
                      {"MNNVL", CP_TACTIC_MNNVL},     {"NCCL_SYMMETRIC", CP_TACTIC_NCCL_SYMMETRIC}};
    double losses[CP_COUNT(strategies)] = {0};
    bool window = true;
    size_t best = 0;

    for (int bucket = 0; bucket < TOKEN_BUCKETS; bucket++) {
        cp_tactic_query sized = cp_tactic_at_tokens(query, 1 << bucket);
        cp_tactic_times times;

        if (cp_tactic_times_at(&sized, &times, err) != CP_OK)
            return CP_ERR_INPUT;
        window = window && times.window;
        for (size_t i = 0; i < CP_COUNT(strategies); i++) {
            /* AUTO's tuner knows nothing of the rules. */
            double us = i                  ? pinned_time(&times, strategies[i].tactic)
                        : times.restricted ? INFINITY
                                           : times.us[times.usual];

            losses[i] += (us / cp_fastest_time(&times, ~0U) - 1) / TOKEN_BUCKETS;
        }
    }
    for (size_t i = 1; i < CP_COUNT(strategies); i++)
        best = losses[i] < losses[best] - 1e-9 ? i : best;
    if (isinf(losses[best]))
        return cp_fail(err, CP_ERR_INPUT, "no one strategy keeps to the rules; try trtllm-table");
    cp_write_export_origin(stream, query, "#");
    (void)fprintf(
        stream,
        "# For %d ranks and hidden %d. From 1 to 16384 tokens it is %.0f%% slower on average than\n"
        "# the best tactic at each; %s gives those.\n",
        query->comm->topology.shape.ranks, query->hidden, 100 * losses[best],
        request->table_label ? request->table_label : "the target trtllm-table");
    (void)fputs("# Checked against the source of " CHECKED ".\n", stream);
    if (best == 0)
        (void)fputs("# That figure is for AUTO's fixed table, which "
                    "TLLM_DISABLE_ALLREDUCE_AUTOTUNE=1 selects.\n",
                    stream);
    if (!window)
        (void)fputs(
            "# A rule forbids the output window: also set TLLM_NCCL_SYMMETRIC_ZERO_COPY=0.\n",
            stream);
    (void)fprintf(stream, "allreduce_strategy: %s\n", strategies[best].name);
    return CP_OK;
}

/* The part of the table for one count of ranks, as TensorRT-LLM's codes for its strategies. */
typedef struct {
    int codes[CP_FUSION_COUNT][HIDDEN_BUCKETS][TOKEN_BUCKETS];
} table_block;

static cp_status fill_row(const cp_tactic_query *query, int row[TOKEN_BUCKETS], cp_error *err)
{
    static const int codes[CP_TACTIC_COUNT] = {
        [CP_TACTIC_ONESHOT] = 4, [CP_TACTIC_TWOSHOT] = 5, [CP_TACTIC_NCCL_SYMMETRIC] = 8};

    for (int bucket = 0; bucket < TOKEN_BUCKETS; bucket++) {
        cp_tactic_query sized = cp_tactic_at_tokens(query, 1 << bucket);
        cp_tactic_times times;

        if (cp_tactic_times_at(&sized, &times, err) != CP_OK)
            return CP_ERR_INPUT;

        cp_tactic best = cp_fastest_tactic(&times, ANY_NCCL | CP_BIT(CP_TACTIC_ONESHOT) |
                                                       CP_BIT(CP_TACTIC_TWOSHOT));
        if (isinf(times.us[best]))
            return cp_fail(err, CP_ERR_INPUT, "the rules leave no tactic that the table can name");
        row[bucket] = codes[best];
    }
    return CP_OK;
}

/* The ranks go on the fewest nodes, with the profiles and NCCL version of the query's own. */
static cp_status fill_block(cp_tactic_query query, int ranks, table_block *block, cp_error *err)
{
    const cp_comm *given = query.comm;
    const cp_shape shape = {(ranks - 1) / given->platform->hardware.accelerator.count + 1, ranks,
                            1};
    cp_comm comm;
    cp_status status = cp_comm_init(given->platform, given->profile, shape,
                                    cp_nccl_version_name(given->nccl.version).text, &comm, err);

    comm.tactics = given->tactics;
    comm.framework = given->framework;
    query.comm = &comm;
    for (query.fusion = 0; query.fusion < CP_FUSION_COUNT; query.fusion++) {
        for (int h = 0; h < HIDDEN_BUCKETS && status == CP_OK; h++) {
            query.hidden = LEAST_HIDDEN << h;
            status = fill_row(&query, block->codes[query.fusion][h], err);
        }
    }
    return status;
}

static void write_block(FILE *stream, int ranks, const table_block *block)
{
    (void)fprintf(stream, "    { // %d ranks\n", ranks);
    for (cp_fusion fusion = 0; fusion < CP_FUSION_COUNT; fusion++) {
        (void)fprintf(stream, "        { // fusion %s\n", cp_fusion_name(fusion));
        for (int h = 0; h < HIDDEN_BUCKETS; h++) {
            for (int t = 0; t < TOKEN_BUCKETS; t++)
                (void)fprintf(stream, "%s%d", t ? ", " : "            {",
                              block->codes[fusion][h][t]);
            (void)fprintf(stream, "}, // hidden %d\n", LEAST_HIDDEN << h);
        }
        (void)fputs("        },\n", stream);
    }
    (void)fputs("    },\n", stream);
}

cp_status cp_export_trtllm_table(const cp_framework_export *request, FILE *stream, cp_error *err)
{
    const cp_tactic_query *query = request->query;
    table_block blocks[RANK_BUCKETS] = {0};
    cp_status status = CP_OK;

    for (int r = 0; r < RANK_BUCKETS && status == CP_OK; r++)
        status = fill_block(*query, 2 << r, &blocks[r], err);
    if (status != CP_OK)
        return status;
    cp_write_export_origin(stream, query, "//");
    (void)fprintf(stream,
                  "// Checked against the source of " CHECKED ".\n"
                  "// For customAllReduceUtils.h; read when TLLM_DISABLE_ALLREDUCE_AUTOTUNE=1. A "
                  "row is 1, 2, 4\n"
                  "// ... 16384 tokens. 0 NCCL, 4 ONESHOT, 5 TWOSHOT, 8 NCCL_SYMMETRIC.\n"
                  "inline AllReduceBestStrategyTableType AllReduceBestStrategyTableSM%d = {\n",
                  query->comm->platform->hardware.accelerator.sm < 100 ? 90 : 100);
    for (int r = 0; r < RANK_BUCKETS; r++)
        write_block(stream, 2 << r, &blocks[r]);
    (void)fputs("};\n", stream);
    return CP_OK;
}

#include "model/step/recipe.h"

#include <stdio.h>
#include <string.h>

#include "base/pairs.h"
#include "base/units.h"

#define USUAL_NODE 8 /* accelerators */

const char *const cp_sharding_names[CP_SHARDING_COUNT] = {"none", "optimizer", "fsdp", "hsdp",
                                                          "gradients"};
const char *const cp_recompute_names[CP_RECOMPUTE_COUNT] = {"none", "selective", "full"};
const char *const cp_recipe_settings[CP_RECIPE_SETTING_COUNT] = {"micro_batch", "recompute",
                                                                 "precision", "stack", "exchange"};

cp_recipe cp_recipe_default(void)
{
    return (cp_recipe){.layout = {.tp = 1, .pp = 1, .ep = 1, .cp = 1, .vp = 1},
                       .micro_batch = 1,
                       .sequence_parallel = true,
                       .precision = CP_BF16,
                       .exchange = CP_EXCHANGE_BACKEND_COUNT,
                       .activation_bytes = 2,
                       .weight_bytes = 2,
                       .dispatch_bytes = 2};
}

/* Reading and writing */

static cp_status parse_sharding(const char *text, cp_sharding *sharding, cp_error *err)
{
    static const struct {
        const char *name;
        cp_sharding sharding;
    } spellings[] = {{"zero0", CP_SHARD_NONE},
                     {"ddp", CP_SHARD_NONE},
                     {"zero1", CP_SHARD_OPTIMIZER},
                     {"zero2", CP_SHARD_GRADIENTS},
                     {"zero3", CP_SHARD_FSDP}};
    size_t index = 0;

    for (size_t i = 0; i < CP_COUNT(spellings); i++)
        if (cp_name_equal(text, spellings[i].name))
            text = cp_sharding_names[spellings[i].sharding];
    if (cp_parse_name(text, "sharding", cp_sharding_names, CP_SHARDING_COUNT, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *sharding = (cp_sharding)index;
    return CP_OK;
}

static cp_status parse_recompute(const char *text, cp_recompute *recompute, cp_error *err)
{
    size_t index = 0;

    if (cp_parse_name(text, "recomputation", cp_recompute_names, CP_RECOMPUTE_COUNT, &index, err))
        return CP_ERR_INPUT;
    *recompute = (cp_recompute)index;
    return CP_OK;
}

static cp_status parse_precision(const char *text, cp_dtype *precision, cp_error *err)
{
    const unsigned allowed = CP_DTYPES_BETWEEN(CP_FP32, CP_FP8) | CP_DTYPE_BIT(CP_NVFP4);
    bool scaled = cp_name_equal(text, "mxfp8") || cp_dtype_named(text) == CP_FP8_BLOCK;

    return cp_parse_dtype(scaled ? "fp8" : text, allowed, precision, err);
}

static cp_status set_replicas(cp_parallelism *layout, const char *text, cp_error *err)
{
    if (layout->dp)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected either dp or fsdp, once; hybrid sharding over N ranks is hsdp=N");
    return cp_parse_int(text, 1, CP_MAX_DEGREE, &layout->dp, err);
}

cp_status cp_recipe_set(cp_recipe *recipe, const char *key, const char *text, cp_error *err)
{
    enum {
        DP = 5,
        FSDP,
        HSDP,
        SHARDING,
        RECOMPUTE,
        MICRO_BATCH,
        PRECISION,
        STACK
    };
    static const char *const keys[] = {"tp",          "pp",        "vp",    "cp",       "ep",
                                       "dp",          "fsdp",      "hsdp",  "sharding", "recompute",
                                       "micro_batch", "precision", "stack", "exchange"};
    cp_parallelism *l = &recipe->layout;
    int *const degrees[DP] = {&l->tp, &l->pp, &l->vp, &l->cp, &l->ep};
    size_t index = 0;

    if (cp_parse_name(key, "key", keys, CP_COUNT(keys), &index, err) != CP_OK)
        return CP_ERR_INPUT;
    if (index < DP)
        return cp_parse_int(text, 1, CP_MAX_DEGREE, degrees[index], err);
    switch (index) {
    case DP:
        return set_replicas(l, text, err);
    case FSDP:
        l->sharding = CP_SHARD_FSDP;
        return set_replicas(l, text, err);
    case HSDP:
        l->sharding = CP_SHARD_HSDP;
        return cp_parse_int(text, 1, CP_MAX_DEGREE, &l->shards, err);
    case SHARDING:
        return parse_sharding(text, &l->sharding, err);
    case RECOMPUTE:
        return parse_recompute(text, &l->recompute, err);
    case MICRO_BATCH:
        return cp_parse_int(text, 1, CP_MAX_MICRO_BATCH, &recipe->micro_batch, err);
    case PRECISION:
        return parse_precision(text, &recipe->precision, err);
    case STACK:
        return cp_stack_parse(text, &recipe->stack, err);
    default:
        return cp_exchange_parse_backend(text, &recipe->exchange, err);
    }
}

/* These keys say how a layout runs, and leave its degrees alone. */
static bool is_setting(const char *key)
{
    for (size_t i = 0; i < CP_RECIPE_SETTING_COUNT; i++)
        if (cp_name_equal(key, cp_recipe_settings[i]))
            return true;
    return false;
}

typedef struct {
    cp_recipe recipe;
    bool afresh; /* the degrees that it came with are gone */
} relayout;

static cp_status set_afresh(void *target, const char *key, const char *value, cp_error *err)
{
    relayout *read = target;

    if (!read->afresh && !is_setting(key)) {
        const cp_parallelism before = read->recipe.layout;

        read->recipe.layout = cp_recipe_default().layout;
        read->recipe.layout.sharding = before.sharding;
        read->recipe.layout.recompute = before.recompute;
        read->afresh = true;
    }
    return cp_recipe_set(&read->recipe, key, value, err);
}

cp_status cp_recipe_parse_layout(const char *text, cp_recipe *recipe, cp_error *err)
{
    relayout read = {.recipe = *recipe};

    if (cp_parse_pairs(text, CP_LAYOUT_EXAMPLE, set_afresh, &read, err) != CP_OK)
        return CP_ERR_INPUT;
    *recipe = read.recipe;
    return CP_OK;
}

cp_layout_text cp_format_layout(cp_parallelism l, int micro_batch)
{
    const struct {
        const char *key;
        int degree;
    } degrees[] = {{"tp", l.tp}, {"pp", l.pp}, {"vp", l.vp},
                   {"cp", l.cp}, {"ep", l.ep}, {"dp", l.dp}};
    cp_layout_text made;
    size_t size = sizeof made.text;
    size_t at = 0;

    for (size_t i = 0; i < CP_COUNT(degrees); i++)
        if (degrees[i].degree > 1)
            at += (size_t)snprintf(made.text + at, size - at, "%s=%d,", degrees[i].key,
                                   degrees[i].degree);
    if (l.sharding == CP_SHARD_HSDP && l.shards)
        at += (size_t)snprintf(made.text + at, size - at, "hsdp=%d", l.shards);
    else
        at += (size_t)snprintf(made.text + at, size - at, "sharding=%s",
                               cp_sharding_names[l.sharding]);
    (void)snprintf(made.text + at, size - at, ",recompute=%s,micro_batch=%d",
                   cp_recompute_names[l.recompute], micro_batch);
    return made;
}

/* Checking */

cp_status cp_recipe_check_model(const cp_transformer *m, cp_error *err)
{
    if (!m->layers || !m->heads || !m->vocabulary || m->moe_layers > m->layers ||
        (!m->intermediate && m->dense_layers))
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a model that gives its heads, its vocabulary and the "
                       "intermediate size of each kind of layer");
    return CP_OK;
}

/* The embeddings and the head may each take the place of a layer in an interleaved pipeline. */
static cp_status check_model(const cp_transformer *m, cp_parallelism l, cp_error *err)
{
    if (m->heads % l.tp != 0 || (m->kv_heads % l.tp != 0 && l.tp % m->kv_heads != 0))
        return cp_fail(err, CP_ERR_INPUT, "tp=%d does not split %d heads with %d key-value heads",
                       l.tp, m->heads, m->kv_heads);
    if (l.pp > m->layers)
        return cp_fail(err, CP_ERR_INPUT, "pp=%d is more than the %d layers", l.pp, m->layers);
    if (l.pp > CP_MAX_PIPELINE)
        return cp_fail(err, CP_ERR_INPUT, "expected a pp of at most %d", CP_MAX_PIPELINE);
    if (l.vp > 1 && (long long)l.pp * l.vp > m->layers + m->mtp_layers + 3)
        return cp_fail(err, CP_ERR_INPUT, "pp=%d and vp=%d make %lld chunks of only %d layers",
                       l.pp, l.vp, (long long)l.pp * l.vp, m->layers);
    if (l.ep > 1 && (!m->experts || m->experts % l.ep != 0))
        return cp_fail(err, CP_ERR_INPUT, "ep=%d does not divide the %d experts", l.ep, m->experts);
    return CP_OK;
}

static cp_status check_phase(const cp_recipe *r, cp_parallelism l, cp_error *err)
{
    if (r->decode && l.sharding != CP_SHARD_NONE)
        return cp_fail(err, CP_ERR_INPUT, "sharding=%s is for training; expected none in decode",
                       cp_sharding_names[l.sharding]);
    if (r->decode && (l.cp > 1 || l.vp > 1 || l.recompute != CP_RECOMPUTE_NONE))
        return cp_fail(err, CP_ERR_INPUT, "cp, vp and recompute are for training, not decode");
    if (!r->decode && r->sequence % l.cp != 0)
        return cp_fail(err, CP_ERR_INPUT, "cp=%d does not divide a sequence of %d tokens", l.cp,
                       r->sequence);
    return CP_OK;
}

static cp_text cp_clause(cp_parallelism l)
{
    cp_text clause = {""};

    if (l.cp > 1)
        (void)snprintf(clause.text, sizeof clause.text, " cp=%d,", l.cp);
    return clause;
}

static cp_status check_job(cp_parallelism l, int accelerators, cp_error *err)
{
    long long replica = (long long)l.tp * l.pp * l.cp;

    if (accelerators % replica != 0 || accelerators / l.pp % l.ep != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "tp=%d,%s pp=%d and ep=%d do not fit %d accelerators; expected a multiple "
                       "of %lld",
                       l.tp, cp_clause(l).text, l.pp, l.ep, accelerators,
                       accelerators % replica ? replica : (long long)l.ep * l.pp);
    if (l.dp && l.dp * replica != accelerators)
        return cp_fail(err, CP_ERR_INPUT, "tp=%d,%s pp=%d and dp=%d make %lld accelerators, not %d",
                       l.tp, cp_clause(l).text, l.pp, l.dp, l.dp * replica, accelerators);
    return CP_OK;
}

/* Returns the largest divisor of ranks that is at most limit, or 1. */
static int divisor_within(int ranks, int limit)
{
    int divisor = limit < ranks ? limit : ranks;

    while (divisor > 1 && ranks % divisor != 0)
        divisor--;
    return divisor > 1 ? divisor : 1;
}

static cp_status set_shards(cp_arrangement *a, cp_error *err)
{
    cp_parallelism *l = &a->layout;

    if (l->sharding != CP_SHARD_HSDP) {
        l->shards = l->sharding == CP_SHARD_NONE ? 1 : a->replicas;
        a->expert_shards = l->sharding == CP_SHARD_NONE ? 1 : a->expert_replicas;
        return CP_OK;
    }
    if (!l->shards)
        l->shards = divisor_within(a->replicas, USUAL_NODE / l->tp);
    if (a->replicas % l->shards != 0)
        return cp_fail(err, CP_ERR_INPUT, "hsdp=%d does not divide the %d data-parallel ranks",
                       l->shards, a->replicas);
    a->expert_shards =
        l->ep > 1 ? divisor_within(a->expert_replicas, l->shards * l->tp / l->ep) : l->shards;
    return CP_OK;
}

cp_status cp_recipe_arrange(const cp_recipe *r, int accelerators, cp_arrangement *arranged,
                            cp_error *err)
{
    cp_parallelism l = r->layout;

    l.cp = l.cp ? l.cp : 1;
    l.vp = l.vp && l.pp > 1 ? l.vp : 1;
    if (check_model(&r->model, l, err) || check_phase(r, l, err) || check_job(l, accelerators, err))
        return CP_ERR_INPUT;
    l.dp = accelerators / (l.tp * l.pp * l.cp);

    long long at_once = (long long)l.dp * (r->decode ? 1 : r->micro_batch);
    if (r->batch % at_once != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "a batch of %d does not split over dp=%d; expected a multiple of %lld",
                       r->batch, l.dp, at_once);

    int stack_gradients = r->stack.gradient_bytes ? r->stack.gradient_bytes : 4;
    bool as_stack = r->exchange == CP_EXCHANGE_BACKEND_COUNT;
    cp_arrangement a = {.layout = l,
                        .micro_batches = r->decode ? 1 : (int)(r->batch / at_once),
                        .replicas = l.dp * l.cp,
                        .expert_replicas = l.ep > 1 ? accelerators / l.pp / l.ep : l.dp * l.cp,
                        .sequence_parallel =
                            r->sequence_parallel && !r->stack.whole_activations && !r->decode,
                        .gradient_bytes = r->gradient_bytes ? r->gradient_bytes : stack_gradients,
                        .exchange = as_stack ? r->stack.exchange : r->exchange,
                        .exchange_in_domain = as_stack ? r->stack.exchange_in_domain : r->exchange};

    if (l.vp > 1 && a.micro_batches < l.pp)
        return cp_fail(err, CP_ERR_INPUT,
                       "vp=%d needs a micro-batch for each of the %d stages, and there are %d",
                       l.vp, l.pp, a.micro_batches);
    if (set_shards(&a, err) != CP_OK)
        return CP_ERR_INPUT;
    *arranged = a;
    return CP_OK;
}

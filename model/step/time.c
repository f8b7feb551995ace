/* The time of a step. Every formula rises with the time of each resource, so that better hardware
 * is never slower, and no efficiency passes 1. */
#include <math.h>
#include <string.h>

#include "model/step/demand.h"

typedef struct {
    double us[CP_STEP_TERM_COUNT];
} timing;

/* The microseconds of one operation or byte. */
typedef struct {
    double matmul, bf16_matmul, attention, byte;
} costs;

static double total(const timing *t)
{
    double us = 0;

    for (int i = 0; i < CP_STEP_TERM_COUNT; i++)
        us += t->us[i];
    return us;
}

static void add_terms(timing *sum, const timing *t, double times)
{
    for (int i = 0; i < CP_STEP_TERM_COUNT; i++)
        sum->us[i] += times * t->us[i];
}

/* Returns how much longer than the first two activities take when they run side by side. Their
 * 4-norm is near the longer one, and allows for each holding up the other at times. */
static double overhang(double first, double second)
{
    double a = first * first, b = second * second;

    return cp_max(sqrt(sqrt(a * a + b * b)) - first, 0);
}

/* Chips that are not NVIDIA's take the middle generation's efficiencies. */
static int generation(int sm)
{
    return sm >= 100 ? 2 : sm >= 90 || sm == 0 ? 1 : 0;
}

static costs costs_of(const cp_step_device *device, const double *v)
{
    int era = generation(device->sm);
    bool ultra = device->sm == 103;
    double matmul = v[CP_SP_MATMUL_SM80 + era] * (ultra ? v[CP_SP_MATMUL_SM103] : 1);
    double attention = v[CP_SP_ATTENTION_SM80 + era] * (ultra ? v[CP_SP_ATTENTION_SM103] : 1);
    double wide = 1 / cp_min(device->bf16_flops, device->flops);
    double narrow = (1 - v[CP_SP_UNSCALED]) / device->flops + v[CP_SP_UNSCALED] * wide;

    matmul = cp_min(matmul, 1) * v[CP_SP_MATMUL];
    attention = cp_min(attention, 1) * v[CP_SP_ATTENTION];
    return (costs){.matmul = narrow / matmul,
                   .bf16_matmul = wide / matmul,
                   .attention = wide / attention,
                   .byte = 1 / device->memory_bandwidth};
}

/* Adds the exposed part of some calls. However well they overlap, the work that they belong to
 * cannot end before they do. */
static void expose(timing *t, cp_step_term term, double share, double calls_us)
{
    if (calls_us <= 0)
        return;
    t->us[term] += share * calls_us;

    double us = total(t);
    t->us[term] += cp_max(cp_smooth_max(us, calls_us) - us, 0);
}

/* Returns the operations of a dense matmul that takes as long as a layer's experts. */
static double expert_flops(const cp_layer_work *w, const double *v)
{
    double filling = w->expert_rows > 0 ? 1 + v[CP_SP_EXPERT_ROWS] / w->expert_rows : 1;

    return w->expert_flops * w->expert_padding * filling / v[CP_SP_EXPERTS];
}

/* Returns the time of one micro-batch in one layer, forward and backward. */
static timing layer_time(const cp_step_demand *d, const double *v, const costs *c,
                         cp_layer_kind kind)
{
    const cp_layer_work *w = &d->work.layers[kind];
    const cp_recompute recompute = d->arranged.layout.recompute;
    const double rounds = (double)d->arranged.micro_batches * d->layers;
    bool moe = kind == CP_LAYER_MOE;
    double values = (w->hidden_values + w->inner_values) * v[CP_SP_PASSES] +
                    w->expert_values * v[CP_SP_EXPERT_PASSES];
    double launch = v[CP_SP_LAUNCH] * w->blocks / 2 + (moe ? v[CP_SP_EXPERT_LAUNCH] : 0);
    timing t = {0};

    t.us[CP_STEP_MATMULS] = (w->matmul_flops + (moe ? expert_flops(w, v) : 0)) * c->matmul;
    t.us[CP_STEP_ATTENTION] =
        (w->attention_flops + w->score_flops * v[CP_SP_SOFTMAX]) * c->attention;
    t.us[CP_STEP_MEMORY_TRAFFIC] =
        (values * d->value_bytes + (w->weights + w->expert_weights) * v[CP_SP_WEIGHT_TRAFFIC]) *
        c->byte;
    if (recompute == CP_RECOMPUTE_FULL) {
        t.us[CP_STEP_RECOMPUTATION] = total(&t) * v[CP_SP_RECOMPUTE];
        launch *= 1 + v[CP_SP_RECOMPUTE];
    } else if (recompute == CP_RECOMPUTE_SELECTIVE) {
        t.us[CP_STEP_RECOMPUTATION] = 2 * w->cheap_values * d->value_bytes * c->byte;
    }
    expose(&t, CP_STEP_TP, v[CP_SP_TP], d->calls_us[CP_ROLE_TENSOR] / rounds);
    expose(&t, CP_STEP_CP, v[CP_SP_CP], d->calls_us[CP_ROLE_CONTEXT] / rounds);
    if (moe && d->moe_layers)
        expose(&t, CP_STEP_EP, v[cp_hides_exchange(&d->arranged) ? CP_SP_EXCHANGE : CP_SP_ALLTOALL],
               d->calls_us[CP_ROLE_EXPERT] / d->arranged.micro_batches / d->moe_layers);
    t.us[CP_STEP_LAUNCH] = overhang(total(&t), launch);
    return t;
}

/* Returns the time of one micro-batch in a stage. */
static timing stage_time(const cp_step_demand *d, const double *v, const costs *c,
                         const timing layers[CP_LAYER_KINDS], const cp_stage_kind *stage)
{
    double shards = d->calls_us[CP_ROLE_SHARDS] / d->arranged.micro_batches;
    timing t = {0};

    for (int kind = 0; kind < CP_LAYER_KINDS; kind++)
        add_terms(&t, &layers[kind], stage->layers[kind]);
    t.us[CP_STEP_MATMULS] += stage->heads * d->work.head_flops * c->bf16_matmul;
    t.us[CP_STEP_MEMORY_TRAFFIC] +=
        (stage->heads * d->work.logits * v[CP_SP_LOGIT_TRAFFIC] +
         stage->tables * d->work.table_weights * v[CP_SP_WEIGHT_TRAFFIC]) *
        c->byte;
    expose(&t, CP_STEP_DP, v[CP_SP_SHARDS], shards);
    expose(&t, CP_STEP_PP, v[CP_SP_PP], d->calls_us[CP_ROLE_PIPELINE] / d->arranged.micro_batches);
    return t;
}

double cp_step_time_of(const cp_step_demand *d, const double *v, double terms[CP_STEP_TERM_COUNT])
{
    const costs c = costs_of(&d->device, v);
    const timing layers[CP_LAYER_KINDS] = {layer_time(d, v, &c, CP_LAYER_DENSE),
                                           layer_time(d, v, &c, CP_LAYER_MOE)};
    timing slowest = {0}, step = {0};
    double most = 0, all = 0, owned = 0;

    for (const cp_stage_kind *s = d->stages.kinds; s < d->stages.kinds + d->stages.count; s++) {
        timing t = stage_time(d, v, &c, layers, s);
        double us = total(&t);

        all += s->count * us;
        owned = cp_max(owned, cp_stage_weights_of(d, s).owned);
        if (us > most) {
            most = us;
            slowest = t;
        }
    }
    add_terms(&step, &slowest, d->arranged.micro_batches);
    step.us[CP_STEP_BUBBLE] = (all - most) / d->arranged.layout.vp;
    expose(&step, CP_STEP_DP, v[CP_SP_DP], d->calls_us[CP_ROLE_REPLICAS]);
    step.us[CP_STEP_OPTIMIZER] = owned * v[CP_SP_OPTIMIZER_TRAFFIC] * c.byte;
    step.us[CP_STEP_LAUNCH] += v[CP_SP_STEP];
    memcpy(terms, step.us, sizeof step.us);
    return total(&step);
}

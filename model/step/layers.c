/* A matmul takes 2 operations a weight and token forward, and twice that backward. Flash attention
 * takes 2.5 times its forward pass backward, because it computes the scores again. */
#include "model/step/layers.h"

#include <math.h>

#include "model/cost.h"
#include "model/transformer/weights.h"

#define MATMUL_PASSES 6.0
#define ATTENTION_PASSES 7.0
#define EXPERT_TILE 256.0 /* the side of what a grouped matmul computes at once */
#define USEFUL_ATTENTION_PASSES 6.0

/* Returns how many keys a token attends to, on average over the sequence and the layers. */
static double mean_span(const cp_transformer *m, double sequence)
{
    double window = cp_min(m->window, sequence);
    double windowed = m->attention_layers ? (double)m->window_layers / m->attention_layers : 0;

    return (1 - windowed) * sequence / 2 + windowed * window * (1 - window / (2 * sequence));
}

/* Returns the part of every layer that mixes tokens. */
static cp_layer_work mixing(const cp_recipe *r, const cp_weight_counts *w, double tokens, int tp)
{
    const cp_transformer *m = &r->model;
    double attention = (double)m->attention_layers / m->layers;
    double mixer = (double)m->mixer_layers / m->layers;
    double width = m->head_size + m->rope_size + m->value_size;
    double weights = (attention * w->attention + mixer * w->mixer) / tp;
    double scores =
        ATTENTION_PASSES * tokens * attention * m->heads * mean_span(m, r->sequence) / tp;
    /* Queries and outputs are as wide as keys and values. A mixer stores about two values for each
     * row of its projections. */
    double projected = attention * width * (m->heads + (m->kv_rank ? m->heads : m->kv_heads));
    double latent = m->kv_rank ? projected - attention * m->heads * m->value_size : 0;

    return (cp_layer_work){.blocks = attention + mixer,
                           .weights = weights,
                           .matmul_flops = MATMUL_PASSES * tokens * weights,
                           .attention_flops = scores * width,
                           .score_flops = scores,
                           .inner_values =
                               tokens * (projected + mixer * 2 * w->mixer / m->hidden) / tp,
                           .cheap_values = tokens * latent / tp};
}

static void add_mlp(const cp_transformer *m, double weights, double tokens, int tp,
                    cp_layer_work *layer)
{
    double inner = tokens * weights / m->hidden / tp; /* one vector for each matrix */

    layer->weights += weights / tp;
    layer->matmul_flops += MATMUL_PASSES * tokens * weights / tp;
    layer->inner_values += inner;
    layer->cheap_values += inner / m->mlp_matrices;
}

static double padding(double side)
{
    return side > 0 ? ceil(side / EXPERT_TILE) * EXPERT_TILE / side : 1;
}

/* Without expert parallelism, experts are split by tp like any other weights. */
static void add_experts(const cp_transformer *m, const cp_weight_counts *w, cp_parallelism l,
                        double tokens, cp_layer_work *layer)
{
    double copies = tokens * m->topk / l.tp;

    add_mlp(m, w->shared_experts, tokens, l.tp, layer);
    layer->blocks += 1;
    layer->weights += w->router + w->latent;
    layer->matmul_flops += MATMUL_PASSES * tokens * (w->router + w->latent) / l.tp;
    layer->expert_weights = w->expert * m->experts / (l.ep > 1 ? l.ep : l.tp);
    layer->expert_flops = MATMUL_PASSES * copies * w->expert;
    layer->expert_rows =
        m->experts ? (l.ep > 1 ? copies * l.ep : tokens * m->topk) / m->experts : 0;
    layer->expert_padding =
        padding(m->expert_hidden) * padding((double)m->expert_intermediate / (l.ep > 1 ? 1 : l.tp));
    layer->expert_values =
        copies * (2.0 * m->expert_hidden + (double)m->mlp_matrices * m->expert_intermediate);
    layer->cheap_values += copies * m->expert_intermediate;
}

static cp_layer_kind last_kind(const cp_transformer *m)
{
    return m->moe_layers ? CP_LAYER_MOE : CP_LAYER_DENSE;
}

static double useful_flops(const cp_transformer *m, const cp_model_work *work)
{
    double flops = (1 + m->mtp_layers) * work->head_flops;
    double counts[CP_LAYER_KINDS] = {m->layers - m->moe_layers, m->moe_layers};

    counts[last_kind(m)] += m->mtp_layers;
    for (int kind = 0; kind < CP_LAYER_KINDS; kind++) {
        const cp_layer_work *layer = &work->layers[kind];

        flops +=
            counts[kind] * (layer->matmul_flops + layer->expert_flops +
                            layer->attention_flops * USEFUL_ATTENTION_PASSES / ATTENTION_PASSES);
    }
    return flops;
}

cp_model_work cp_model_work_of(const cp_recipe *r, const cp_arrangement *a)
{
    const cp_transformer *m = &r->model;
    const cp_parallelism l = a->layout;
    const cp_weight_counts w = cp_transformer_weights(m);
    double tokens =
        r->decode ? (double)r->batch / l.dp : (double)r->micro_batch * r->sequence / l.cp;
    /* A hybrid may have layers without an MLP, or dense MLPs beside its experts. */
    double alone = cp_min(m->dense_layers / cp_max(m->layers - m->moe_layers, 1), 1);
    double beside =
        cp_max(m->dense_layers + m->moe_layers - m->layers, 0) / cp_max(m->moe_layers, 1);
    cp_model_work work = {.tokens = tokens,
                          .input_values = tokens * m->hidden / (a->sequence_parallel ? l.tp : 1),
                          .table_weights = w.embeddings / l.tp,
                          .head_flops = MATMUL_PASSES * tokens * w.embeddings / l.tp,
                          .logits = tokens * m->vocabulary / l.tp};
    cp_layer_work *dense = &work.layers[CP_LAYER_DENSE];
    cp_layer_work *moe = &work.layers[CP_LAYER_MOE];

    *dense = *moe = mixing(r, &w, tokens, l.tp);
    add_mlp(m, alone * w.dense_mlp, tokens, l.tp, dense);
    dense->blocks += alone;
    add_mlp(m, beside * w.dense_mlp, tokens, l.tp, moe);
    add_experts(m, &w, l, tokens, moe);
    for (int kind = 0; kind < CP_LAYER_KINDS; kind++) {
        cp_layer_work *layer = &work.layers[kind];

        layer->hidden_values = 2 * layer->blocks * work.input_values;
        layer->cheap_values += layer->hidden_values / 2;
    }
    work.model_flops = useful_flops(m, &work) * l.tp * l.cp * l.dp * a->micro_batches;
    return work;
}

/* Stages */

/* Where layers do not divide evenly, the last stage has fewer, since it also has the head. Once it
 * is down to one, the first stages have one fewer each, since they hold the most activations. */
int cp_even_share(int layers, int pp, int stage)
{
    int most = (layers + pp - 1) / pp;
    int missing = most * pp - layers;
    int from_last = missing < most ? missing : most - 1;

    return most - (stage == pp - 1 ? from_last : stage < missing - from_last);
}

/* A stage takes layers until it has reached its share of the weights, in which the head counts. */
static int weighted_share(const cp_transformer *m, int pp, int stage, int placed)
{
    double layer = m->hidden * (4.0 * m->heads * m->head_size + 3.0 * m->intermediate);
    double total = m->layers + (double)m->vocabulary * m->hidden / layer;
    int end = (int)ceil(total * (stage + 1) / pp);

    if (end <= placed)
        end = placed + 1;
    return (stage == pp - 1 || end > m->layers ? m->layers : end) - placed;
}

static bool same_stage(const cp_stage_kind *a, const cp_stage_kind *b)
{
    return a->layers[0] == b->layers[0] && a->layers[1] == b->layers[1] && a->tables == b->tables &&
           a->heads == b->heads;
}

static void add_stage(cp_stages *stages, const cp_stage_kind *stage)
{
    size_t at = 0;

    while (at < stages->count && !same_stage(&stages->kinds[at], stage))
        at++;
    if (at < stages->count)
        stages->kinds[at].count++;
    else if (stages->count < CP_MAX_STAGE_KINDS)
        stages->kinds[stages->count++] = *stage;
}

/* Dense layers come before those with experts, and the last stage has any that predict further
 * tokens. */
void cp_stages_of(const cp_recipe *r, const cp_arrangement *a, cp_stages *stages)
{
    const cp_transformer *m = &r->model;
    int pp = a->layout.pp;
    int all = m->layers + m->mtp_layers;
    int dense = m->moe_layers ? m->layers - m->moe_layers : all;
    int placed = 0;

    stages->count = 0;
    for (int s = 0; s < pp; s++) {
        bool last = s == pp - 1;
        int held = r->stack.balances_weights
                       ? weighted_share(m, pp, s, placed) + (last ? m->mtp_layers : 0)
                       : cp_even_share(all, pp, s);
        int plain = dense <= placed ? 0 : dense - placed < held ? dense - placed : held;
        const cp_stage_kind stage = {.first = s,
                                     .count = 1,
                                     .layers = {plain, held - plain},
                                     .tables = pp == 1 && m->tied_embeddings ? 1 : (s == 0) + last,
                                     .heads = last ? 1 + m->mtp_layers : 0};

        add_stage(stages, &stage);
        placed += held;
    }
}

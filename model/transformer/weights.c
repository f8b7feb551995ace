#include "model/transformer/weights.h"

static double attention_weights(const cp_transformer *m)
{
    double hidden = m->hidden;
    double queries = (double)m->heads * (m->head_size + m->rope_size);
    double to_queries = m->query_rank ? m->query_rank * (hidden + queries) : hidden * queries;
    double key_and_value = m->head_size + m->value_size;
    double to_cache =
        m->kv_rank ? hidden * (m->kv_rank + m->rope_size) + key_and_value * m->heads * m->kv_rank
                   : hidden * m->kv_heads * (key_and_value + m->rope_size);

    return to_queries + to_cache + hidden * m->heads * m->value_size + m->attention_extra;
}

cp_weight_counts cp_transformer_weights(const cp_transformer *model)
{
    double hidden = model->hidden, matrices = model->mlp_matrices;
    bool latent = model->experts && model->expert_hidden != model->hidden;
    cp_weight_counts w = {.attention = attention_weights(model),
                          .mixer = model->mixer_weights,
                          .dense_mlp = matrices * hidden * model->intermediate,
                          .expert = matrices * model->expert_hidden * model->expert_intermediate,
                          .shared_experts = matrices * hidden * model->shared_intermediate,
                          .router = hidden * model->experts,
                          .latent = latent ? 2 * hidden * model->expert_hidden : 0,
                          .embeddings = hidden * model->vocabulary,
                          .head = model->tied_embeddings ? 0 : hidden * model->vocabulary};
    double moe = w.router + w.latent + w.shared_experts + w.expert * model->experts;
    double idle = w.expert * (model->experts - model->topk);

    w.mtp_layer = w.attention + (model->experts ? moe : w.dense_mlp) + 2 * hidden * hidden;
    w.mtp_layer_active = w.mtp_layer - idle;
    w.total = w.embeddings + w.head + w.attention * model->attention_layers +
              w.mixer * model->mixer_layers + w.dense_mlp * model->dense_layers +
              moe * model->moe_layers;
    w.active = w.total - idle * model->moe_layers;
    return w;
}

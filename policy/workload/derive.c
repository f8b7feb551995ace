/* From a model and its layout to the collectives of one step. The tensor-parallel calls are those
 * of Megatron-LM, and the sharded ones those of ZeRO. */
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "model/transformer/weights.h"
#include "policy/workload/workload.h"

#define OPTIMIZER_BYTES 12 /* Adam's two moments and a master copy, all in fp32 */

typedef struct {
    const char *name;
    int ranks, stride;
} group;

/* Weights that are synchronised in one call, as one accelerator holds them before sharding. */
typedef struct {
    const char *purpose;
    double weights;
    int count;
    group replicas;
} bucket;

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

static void add(cp_derivation *d, group among, const char *purpose, cp_collective collective,
                double bytes, double count)
{
    if (among.ranks < 2 || count <= 0 || bytes <= 0)
        return;

    cp_workload_call *call = &d->calls[d->count++];
    *call = (cp_workload_call){.purpose = purpose,
                               .collective = collective,
                               .bytes = (uint64_t)ceil(fmin(bytes, 2.0 * (double)CP_MAX_SIZE)),
                               .count = count,
                               .ranks = among.ranks,
                               .stride = among.stride};
    (void)snprintf(call->group, sizeof call->group, "%s", among.name);
}

static void add_bucket(const cp_recipe *r, bucket b, cp_derivation *d)
{
    cp_sharding sharding = d->layout.sharding;
    double gradients = b.weights * r->gradient_bytes;
    double weights = b.weights * r->weight_bytes;
    double optimizer = b.weights * OPTIMIZER_BYTES;
    bool fsdp = sharding == CP_SHARD_FSDP;
    double rounds = (double)b.count * (fsdp ? d->micro_batches : 1);

    if (r->decode) {
        d->state_bytes += b.count * weights;
        return;
    }
    d->state_bytes += b.count * ((weights + gradients) / (fsdp ? b.replicas.ranks : 1) +
                                 optimizer / (sharding == CP_SHARD_NONE ? 1 : b.replicas.ranks));
    if (sharding == CP_SHARD_NONE) {
        add(d, b.replicas, b.purpose, CP_ALLREDUCE, gradients, rounds);
        return;
    }
    add(d, b.replicas, b.purpose, CP_REDUCESCATTER, gradients, rounds);
    add(d, b.replicas, b.purpose, CP_ALLGATHER, weights, fsdp ? 2 * rounds : rounds);
}

/* Without expert parallelism, experts are split by tp like any other weights. A hybrid's attention
 * and other mixers are spread evenly over its layers. */
static void add_weights(const cp_recipe *r, cp_derivation *d)
{
    const cp_transformer *m = &r->model;
    cp_parallelism l = d->layout;
    cp_weight_counts w = cp_transformer_weights(m);
    int sparse = divide_up(m->moe_layers, l.pp);
    double mixing = (w.attention * m->attention_layers + w.mixer * m->mixer_layers) / m->layers;
    int beside = m->dense_layers + m->moe_layers - m->layers; /* MLPs in layers with experts */
    double mlp_beside = beside > 0 ? w.dense_mlp * beside / m->moe_layers : 0;
    double mlp = w.dense_mlp * fmin(m->dense_layers / fmax(m->layers - m->moe_layers, 1), 1);
    group dp = {"dp", l.dp, l.tp};
    const bucket buckets[] = {
        {"dense layers", (mixing + mlp) / l.tp, divide_up(m->layers, l.pp) - sparse, dp},
        {"MoE layers", (mixing + mlp_beside + w.shared_experts) / l.tp + w.router + w.latent,
         sparse, dp},
        {"embeddings", w.embeddings / l.tp, l.pp == 1 && !m->tied_embeddings ? 2 : 1, dp},
        {"experts", w.expert * m->experts / (l.ep > 1 ? l.ep : l.tp), sparse,
         l.ep > 1 ? (group){"expert dp", l.tp * l.dp / l.ep, l.ep} : dp},
    };

    for (size_t i = 0; i < CP_COUNT(buckets); i++)
        add_bucket(r, buckets[i], d);
}

/* In training the stages work side by side, so one of them counts. A decoded token crosses all. */
static void add_activations(const cp_recipe *r, cp_derivation *d)
{
    const cp_transformer *m = &r->model;
    cp_parallelism l = d->layout;
    int layers = r->decode ? m->layers : divide_up(m->layers, l.pp);
    int sparse = r->decode ? m->moe_layers : divide_up(m->moe_layers, l.pp);
    int blocks = m->attention_layers + m->mixer_layers + m->dense_layers + m->moe_layers;
    int split_blocks =
        divide_up(layers * blocks, m->layers) - (l.ep > 1 && !m->shared_intermediate ? sparse : 0);
    double tokens = r->decode ? (double)r->batch / l.dp : (double)r->micro_batch * r->sequence;
    double bytes = tokens * m->hidden * r->activation_bytes;
    double routed = tokens / l.tp * m->topk * m->expert_hidden;
    double passes = r->decode ? 1 : 2.0 * d->micro_batches;
    group tp = {"tp", l.tp, 1};
    group ep = {"ep", l.ep, 1};

    if (r->sequence_parallel && !r->decode) {
        add(d, tp, "activations", CP_ALLGATHER, bytes, passes * split_blocks);
        add(d, tp, "activations", CP_REDUCESCATTER, bytes, passes * split_blocks);
    } else {
        add(d, tp, "activations", CP_ALLREDUCE, bytes, passes * split_blocks);
    }
    add(d, tp, "logits", CP_ALLGATHER, tokens * m->vocabulary * r->activation_bytes, r->decode);
    add(d, ep, "dispatch", CP_ALLTOALL, routed * r->dispatch_bytes, passes * sparse);
    add(d, ep, "combine", CP_ALLTOALL, routed * r->activation_bytes, passes * sparse);
    add(d, (group){"pp", l.pp, l.tp * l.dp}, "activations", CP_SENDRECV, bytes / l.tp,
        r->decode ? l.pp - 1 : passes);
}

static cp_status check_model(const cp_transformer *m, cp_parallelism l, cp_error *err)
{
    if (m->heads % l.tp != 0 || (m->kv_heads % l.tp != 0 && l.tp % m->kv_heads != 0))
        return cp_fail(err, CP_ERR_INPUT, "tp=%d does not split %d heads with %d key-value heads",
                       l.tp, m->heads, m->kv_heads);
    if (l.pp > m->layers)
        return cp_fail(err, CP_ERR_INPUT, "pp=%d is more than the %d layers", l.pp, m->layers);
    if (l.ep > 1 && (!m->experts || m->experts % l.ep != 0))
        return cp_fail(err, CP_ERR_INPUT, "ep=%d does not divide the %d experts", l.ep, m->experts);
    return CP_OK;
}

cp_status cp_recipe_derive(const cp_recipe *recipe, int accelerators, cp_derivation *derived,
                           cp_error *err)
{
    cp_parallelism l = recipe->layout;
    long long replica = (long long)l.tp * l.pp;

    if (check_model(&recipe->model, l, err) != CP_OK)
        return CP_ERR_INPUT;
    if (recipe->decode && l.sharding != CP_SHARD_NONE)
        return cp_fail(err, CP_ERR_INPUT, "sharding=%s is for training; expected none in decode",
                       cp_sharding_names[l.sharding]);
    if (accelerators % replica != 0 || accelerators / l.pp % l.ep != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "tp=%d, pp=%d and ep=%d do not fit %d accelerators; expected a multiple of "
                       "%lld",
                       l.tp, l.pp, l.ep, accelerators,
                       accelerators % replica ? replica : (long long)l.ep * l.pp);
    if (l.dp && l.dp * replica != accelerators)
        return cp_fail(err, CP_ERR_INPUT, "tp=%d, pp=%d and dp=%d make %lld accelerators, not %d",
                       l.tp, l.pp, l.dp, l.dp * replica, accelerators);
    l.dp = (int)(accelerators / replica);

    long long at_once = (long long)l.dp * (recipe->decode ? 1 : recipe->micro_batch);
    if (recipe->batch % at_once != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "a batch of %d does not split over dp=%d; expected a multiple of %lld",
                       recipe->batch, l.dp, at_once);
    *derived = (cp_derivation){
        .layout = l, .micro_batches = recipe->decode ? 1 : (int)(recipe->batch / at_once)};
    add_activations(recipe, derived);
    add_weights(recipe, derived);
    return CP_OK;
}

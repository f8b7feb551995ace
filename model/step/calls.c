/* From a model and its layout to the collectives of one step. The tensor-parallel calls are those
 * of Megatron-LM, and the sharded ones those of ZeRO. */
#include "model/step/calls.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "model/step/layers.h"

typedef struct {
    const char *name;
    int ranks, stride;
    cp_call_role role;
} group;

typedef struct {
    const cp_recipe *recipe;
    cp_arrangement arranged;
    cp_model_work work;
    cp_derivation *out;
} derivation;

/* Weights that are synchronised in one call, as one accelerator holds them before sharding. */
typedef struct {
    const char *purpose;
    double weights;
    int count;
    bool experts; /* they have replicas of their own */
} bucket;

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

/* Returns the call, or NULL if there is nothing to send. */
static cp_workload_call *add(cp_derivation *d, group among, const char *purpose,
                             cp_collective collective, double bytes, double count)
{
    if (among.ranks < 2 || count <= 0 || bytes <= 0)
        return NULL;

    cp_workload_call *call = &d->calls[d->count++];
    *call = (cp_workload_call){.purpose = purpose,
                               .collective = collective,
                               .bytes = (uint64_t)ceil(cp_min(bytes, 2.0 * (double)CP_MAX_SIZE)),
                               .count = count,
                               .ranks = among.ranks,
                               .stride = among.stride,
                               .role = among.role};
    memcpy(call->group, among.name, strlen(among.name) + 1);
    return call;
}

static void add_bucket(const derivation *v, bucket b)
{
    const cp_arrangement *a = &v->arranged;
    const cp_parallelism l = a->layout;
    cp_derivation *d = v->out;
    double gradients = b.weights * a->gradient_bytes;
    double weights = b.weights * v->recipe->weight_bytes;

    if (v->recipe->decode) {
        d->state_bytes += b.count * weights;
        return;
    }

    int shards = b.experts ? a->expert_shards : l.shards;
    int stride = b.experts ? l.ep : l.tp;
    bool gathers = cp_shards_weights(l.sharding);
    bool scatters = gathers || l.sharding == CP_SHARD_GRADIENTS;
    double every = (double)b.count * a->micro_batches;
    group once = {b.experts ? "expert dp" : "dp", shards, stride, CP_ROLE_REPLICAS};
    group often = {once.name, shards, stride, CP_ROLE_SHARDS};
    group across = {shards == 1 ? once.name
                    : b.experts ? "expert replicas"
                                : "replicas",
                    (b.experts ? a->expert_replicas : a->replicas) / shards, stride * shards,
                    CP_ROLE_REPLICAS};

    d->state_bytes +=
        b.count * (weights / (gathers ? shards : 1) + gradients / (scatters ? shards : 1) +
                   b.weights * CP_OPTIMIZER_BYTES / shards);
    add(d, scatters ? often : once, b.purpose, CP_REDUCESCATTER, gradients,
        scatters ? every : b.count);
    add(d, gathers ? often : once, b.purpose, CP_ALLGATHER, weights, gathers ? 2 * every : b.count);
    add(d, across, b.purpose, CP_ALLREDUCE, gradients / shards, b.count);
}

static void add_weights(const derivation *v)
{
    const cp_transformer *m = &v->recipe->model;
    const cp_parallelism l = v->arranged.layout;
    const cp_layer_work *moe = &v->work.layers[CP_LAYER_MOE];
    int sparse = divide_up(m->moe_layers, l.pp);
    const bucket buckets[] = {
        {"dense layers", v->work.layers[CP_LAYER_DENSE].weights,
         divide_up(m->layers, l.pp) - sparse, false},
        {"MoE layers", moe->weights, sparse, false},
        {"embeddings", v->work.table_weights, l.pp == 1 && !m->tied_embeddings ? 2 : 1, false},
        {"experts", moe->expert_weights, sparse, l.ep > 1},
    };

    for (size_t i = 0; i < CP_COUNT(buckets); i++)
        add_bucket(v, buckets[i]);
}

static void add_exchange(const derivation *v, cp_exchange_phase phase, int width, double count)
{
    const cp_transformer *m = &v->recipe->model;
    const cp_parallelism l = v->arranged.layout;
    double tokens = v->work.tokens / l.tp;
    /* An exchange has no type of four bytes, so such values count as twice as many. */
    int halves = width > 2 ? width / 2 : 1;
    cp_workload_call *call =
        add(v->out, (group){"ep", l.ep, 1, CP_ROLE_EXPERT}, cp_exchange_phases[phase], CP_ALLTOALL,
            tokens * m->topk * m->expert_hidden * width, count);

    if (!call)
        return;
    call->exchange_in_domain = v->arranged.exchange_in_domain;
    call->exchange = (cp_exchange){.backend = v->arranged.exchange,
                                   .phase = phase,
                                   .tokens = tokens,
                                   .hidden = m->expert_hidden * halves,
                                   .experts = m->experts,
                                   .topk = m->topk,
                                   .expert_groups = m->expert_groups,
                                   .topk_groups = m->topk_groups,
                                   .dtype = width == 1 ? CP_FP8 : CP_BF16};
}

/* Every pass gathers the sequence's keys and values, and the backward one scatters their
 * gradients. A ring of sends moves as much. */
static void add_context(const derivation *v, double passes)
{
    const cp_recipe *r = v->recipe;
    const cp_transformer *m = &r->model;
    const cp_parallelism l = v->arranged.layout;
    double heads = cp_max((double)(m->kv_rank ? m->heads : m->kv_heads) / l.tp, 1);
    double bytes = v->work.tokens * l.cp * heads * (m->head_size + m->rope_size + m->value_size) *
                   r->activation_bytes;
    int layers = divide_up(m->attention_layers, l.pp);
    group cp = {"cp", l.cp, l.tp, CP_ROLE_CONTEXT};

    add(v->out, cp, "keys and values", CP_ALLGATHER, bytes, passes * layers);
    add(v->out, cp, "keys and values", CP_REDUCESCATTER, bytes,
        (double)v->arranged.micro_batches * layers);
}

static void add_activations(const derivation *v)
{
    const cp_recipe *r = v->recipe;
    const cp_transformer *m = &r->model;
    const cp_parallelism l = v->arranged.layout;
    cp_derivation *d = v->out;
    int blocks = m->attention_layers + m->mixer_layers + m->dense_layers + m->moe_layers;
    int split_blocks = divide_up(d->layers * blocks, m->layers) -
                       (l.ep > 1 && !m->shared_intermediate ? d->moe_layers : 0);
    double tokens = v->work.tokens;
    double bytes = tokens * m->hidden * r->activation_bytes;
    double crossings = r->decode ? 1 : 2.0 * d->micro_batches;
    double passes = crossings * (l.recompute == CP_RECOMPUTE_FULL ? 1.5 : 1);
    group tp = {"tp", l.tp, 1, CP_ROLE_TENSOR};

    if (v->arranged.sequence_parallel) {
        add(d, tp, "activations", CP_ALLGATHER, bytes, passes * split_blocks);
        add(d, tp, "activations", CP_REDUCESCATTER, bytes, passes * split_blocks);
    } else {
        add(d, tp, "activations", CP_ALLREDUCE, bytes, passes * split_blocks);
    }
    add(d, tp, "logits", CP_ALLGATHER, tokens * m->vocabulary * r->activation_bytes, r->decode);
    add_context(v, passes);
    add_exchange(v, CP_DISPATCH, r->dispatch_bytes, passes * d->moe_layers);
    add_exchange(v, CP_COMBINE, r->activation_bytes, passes * d->moe_layers);
    add(d, (group){"pp", l.pp, l.tp * v->arranged.replicas, CP_ROLE_PIPELINE}, "activations",
        CP_SENDRECV, bytes / l.tp, r->decode ? l.pp - 1 : crossings * l.vp);
}

/* In training the stages work side by side, so one of them counts. A decoded token crosses all. */
cp_status cp_recipe_derive(const cp_recipe *recipe, int accelerators, cp_derivation *derived,
                           cp_error *err)
{
    derivation v = {.recipe = recipe, .out = derived};

    if (cp_recipe_arrange(recipe, accelerators, &v.arranged, err) != CP_OK)
        return CP_ERR_INPUT;

    int stages = recipe->decode ? 1 : v.arranged.layout.pp;
    v.work = cp_model_work_of(recipe, &v.arranged);
    derived->layout = v.arranged.layout;
    derived->micro_batches = v.arranged.micro_batches;
    derived->layers = divide_up(recipe->model.layers, stages);
    derived->moe_layers = divide_up(recipe->model.moe_layers, stages);
    derived->state_bytes = 0;
    derived->count = 0;
    add_activations(&v);
    add_weights(&v);
    return CP_OK;
}
